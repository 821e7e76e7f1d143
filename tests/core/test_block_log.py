"""Whatever ids a log gives its blocks, the history is the one that true ids would give."""

import tracemalloc
from random import Random

import numpy as np
import pytest

import carom
from carom import Block, Rect
from carom.run.block_history import BlockHistory, BlockHistoryAt
from carom.run.block_log import BlockLog
from helpers import ROOT

ARENA = Rect(0, 0, 640, 480)
MOTIONS = {
    "still": lambda frame, row: (0, 0),
    "slides": lambda frame, row: (1.5 * frame, 0),
    "rows apart": lambda frame, row: ((row - 1.3) * frame, 0),
    "to and fro": lambda frame, row: (abs(frame * (row + 1) % 20 - 10), 0),
    "whole pixels": lambda frame, row: (int(0.7 * frame * (row + 1)), 0),
    "long steps": lambda frame, row: (30 * abs(frame // 3 % 4 - 2) * (-1) ** row, 0),
    "descends by a cell": lambda frame, row: (0, 20 * (frame // 4)),
    "marches and descends": lambda frame, row: (2 * frame, 20 * (frame // 5)),
}
IDS = {
    "none": lambda place: "",
    "from 0": str,
    "from 1": lambda place: str(place + 1),
    "after a word": lambda place: f"brick-{place}",
}


def log_of(lists, arena=ARENA):
    log = BlockLog()
    log.hidden.arena = arena
    for frame, blocks in enumerate(lists):
        log.add_frame(frame, blocks, None)
    return log


def story(log, frames):
    """All that the history says, with each block's number in the index for its id."""
    index, history = log.index(), log.history
    return (
        {frame: [index.numbers[n] for n in names] for frame, names in history.damaged.items()},
        history.added,
        index.movable,
        [np.nan_to_num(history.rects(b, 0, frames - 1), nan=-1).tolist() for b in index.blocks],
    )


def game(motion, swap, seed, frames=24):
    """A wall of touching bricks, of which one breaks in about every third frame."""
    random, standing = Random(seed), list(range(32))
    for frame in range(frames):
        if frame and random.random() < 0.35:
            place = random.randrange(len(standing))
            if swap:
                standing[place], place = standing[-1], -1
            del standing[place]
        moves = [MOTIONS[motion](frame, n // 8) for n in standing]
        yield [
            Block(f"true {n + 5}", 100 + n % 8 * 40 + dx, 40 + n // 8 * 20 + dy, 40, 20)
            for n, (dx, dy) in zip(standing, moves, strict=True)
        ]


def with_ids(lists, name):
    return [[b.replace(id=name(place)) for place, b in enumerate(blocks)] for blocks in lists]


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize("motion", MOTIONS)
def test_the_history_is_that_of_true_ids(motion, ids, swap):
    for seed in range(5):
        lists = list(game(motion, swap, seed))
        true, log = log_of(lists), log_of(with_ids(lists, IDS[ids]))
        assert story(log, len(lists)) == story(true, len(lists)), seed
        assert (true.ids_are_places, true.slides_without_ids) == (False, False)
        assert log.ids_are_places == (ids != "none")
        assert log.slides_without_ids == (ids == "none" and motion != "still")


def row(*places, y=40, **more):
    return [Block("", x, y, 40, 20, **more) for x in places]


def test_the_case_of_places_for_ids_has_nothing_that_moves():
    run = carom.load_recording(ROOT / "tests/data/cases/index-as-id.jsonl")
    assert (run.block_log.ids_are_places, run.parts[0].movable) == (True, [])
    assert len({name for names in run.hits.values() for name in names}) == len(run.history.gone) > 3


def test_true_ids_that_count_up_stay_true_when_the_last_breaks():
    log = log_of(with_ids([row(0, 40, 80), row(30, 70, 110), row(60, 100)], str))
    assert (log.ids_are_places, log.history.damaged) == (False, {2: ["2"]})


def test_true_ids_win_when_two_blocks_change_places():
    log = log_of(with_ids([row(0, 40), row(40, 0)], str))
    assert (log.index().movable, log.history.damaged) == ([0, 1], {})


def test_a_removed_id_is_a_place_in_the_list_before():
    lists = with_ids([row(0, 40, 80, 120), row(40, 80, 120), row(80, 120)], str)
    log = log_of(lists[:2])
    log.add_frame(2, lists[2], None, {"0"})
    assert (log.history.damaged, log.history.gone) == ({1: ["0"]}, {"0": 1, "1": 2})


def test_a_wall_that_descends_and_gains_a_row_damages_nothing():
    before = row(0, 40, 80, health=2) + row(0, 40, 80, y=60, health=1)
    after = row(0, 40, 80, health=3) + [block.replace(y=block.y + 20) for block in before]
    log = log_of([before, after])
    assert (log.history.damaged, log.history.added) == ({}, {1: 3})
    assert BlockHistoryAt(log.history, 1).get("0,60,40,20", before[3]).y == 80


def test_a_brick_that_breaks_as_another_appears_elsewhere_has_not_moved():
    log = log_of([row(0, 40, 80), row(0, 200, 80)])
    assert (log.history.damaged, log.history.added) == ({1: ["40,40,40,20"]}, {1: 1})


def test_a_brick_that_is_listed_twice_is_one_brick():
    log = log_of([row(0, 0, 40), row(0, 0), row(0), []])
    assert log.history.damaged == {1: ["40,40,40,20"], 3: ["0,40,40,20"]}


@pytest.mark.parametrize("arena", [ARENA, None])
@pytest.mark.parametrize("name", [str, IDS["none"]])
def test_bricks_that_wrap_round_the_screen_are_not_broken(name, arena):
    lists = [row(*((x + 4 * n + 40) % 680 - 40 for x in range(0, 600, 50))) for n in range(200)]
    log = log_of(with_ids(lists, name), arena)
    assert (log.history.damaged, log.history.added) == ({}, {})


@pytest.mark.parametrize("arena", [ARENA, None])
@pytest.mark.parametrize("name", [str, IDS["none"]])
@pytest.mark.parametrize("speed", [0, 2])
@pytest.mark.parametrize("away", [{"x": 1000, "y": 1000}, {"x": 3000, "y": 3000}, {"x": -100}])
def test_a_brick_that_is_moved_off_the_screen_is_broken(away, speed, name, arena):
    hidden = [(), (), (1,), (1,), (0, 1), (0, 1), (0,)]
    lists = [
        [
            block.replace(**away) if number in gone else block
            for number, block in enumerate(row(*(x + speed * frame for x in (10, 50, 90))))
        ]
        for frame, gone in enumerate(hidden)
    ]
    log = log_of(with_ids(lists, name), arena)
    assert story(log, 7)[:2] == ({2: [1], 4: [0]}, {6: 1})
    assert speed or log.index().movable == []


def test_a_block_that_jumps_within_the_arena_or_marches_out_is_not_broken():
    lists = [row(10), row(500), row(550), row(600), row(650), row(700)]
    assert log_of(with_ids(lists, str)).history.damaged == {}


def test_a_track_gives_back_what_was_recorded():
    history, first = BlockHistory(extrapolates=False), Block("a", 0, 0, 4, 2, health=2)
    changes = {2: first.replace(x=1), 3: first.replace(x=2, width=5), 5: None}
    changes |= {6: first.replace(health=1), 8: first.replace(health=1, y=7)}
    history.record(2, "a", None)
    for frame, block in changes.items():
        history.record(frame, "a", block)
    states = [first]
    for frame in range(1, 10):
        states.append(changes.get(frame, states[-1]))
    assert [BlockHistoryAt(history, frame).get("a", first) for frame in range(10)] == states
    assert list(history.change_frames("a")) == list(changes)
    assert [history.changes_up_to(frame) for frame in (1, 4)] == [{}, {"a": changes[3]}]
    rects = [block.rect if block else (np.nan,) * 4 for block in states]
    for start in range(10):
        for last in range(start, 10):
            np.testing.assert_equal(history.rects(first, start, last), rects[start : last + 1])


@pytest.mark.parametrize("name", [str, IDS["none"]])
def test_a_move_takes_under_60_bytes(name):
    lists = (with_ids([row(*(x + n / 7 for x in range(0, 500, 50)))], name)[0] for n in range(1000))
    tracemalloc.start()
    log = log_of(lists)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(log.history.tracks) == 10
    assert size < 60 * 10 * 1000
