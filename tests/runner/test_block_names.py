"""A brick is called by the game's own index, however the game keeps it."""

import json
import re
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from carom_games.blame.block_names import name_blocks
from carom_games.layout import BallLayout, Body, Layout, Sum, column_of
from carom_games.protocol import Advance, Job, Tracing
from carom_games.recording.log_lines import frames_of, recording_of
from carom_games.recording.watched_run import with_block_names
from carom_games.replay.paused_game import PausedGame, ScriptedPath
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game
from carom_visualizer.sources import open_source
from paused_games import replayer_of
from watched_games import bouncing

PRELUDE = """
from collections import deque
def rect(n, width=30): return pygame.Rect(40 * n, 20, width, 10)
class Brick(pygame.sprite.Sprite):
    def __init__(self, n):
        super().__init__()
        self.rect, self.hp = rect(n), 1
class Hard(Brick): pass
class Holder:
    def __init__(self, **parts): vars(self).update(parts)
class FromOne(list):
    def __getitem__(self, n): return super().__getitem__(n - 1)
"""
RECTS, OBJECTS = "bricks = [rect(n) for n in range(4)]", "bricks = [Brick(n) for n in range(4)]"
ALIVE = {"alive": ((".hp", True),)}


def body(table, **options):
    stem = ".rect" if table.endswith(("[Brick]", "[Hard]")) else ""
    x, y, width, height = (column_of(f"{stem}.{part}") for part in "xywh")
    box = x.plus(width, 0.5), y.plus(height, 0.5), width, height
    return Body(table if ":" in table else f"__main__:{table}", "", box, **options)


def names_in_frames(made, change, bodies, hint=None):
    """Make the change in frame 2. Give the names in it and in the next, by a brick's place."""
    file = bouncing(PRELUDE + made, f"if frame == 2: {change}")
    layout = Layout((BallLayout(body("ball")),), tuple(bodies))
    game = find_game(file, hints={"blocks": hint} if hint else {})
    with RunningGame(game, Job("auto", 0)) as running:
        tracing = Tracing([2, 3], [], [one.table for one in bodies])
        assert running.ask(Advance(5, tracing=tracing)), running.output
        capture = running.finish()
    run = recording_of(layout, frames_of(capture, layout))
    assert sum(not block.wall for block in run.blocks_at(1)) > 1
    return [
        {
            round(run.blocks_at(frame - 1).get(block).x / 40): name
            for block, name in name_blocks(capture, layout, frame, run).items()
        }
        for frame in (2, 3)
    ]


def test_an_index_is_that_of_the_start_of_the_frame():
    before, after = names_in_frames(RECTS, "bricks.pop(1)", [body("bricks[Rect]")])
    assert before == {n: f"bricks[{n}]" for n in range(4)}
    assert after == {0: "bricks[0]", 2: "bricks[1]", 3: "bricks[2]"}


STYLES = {
    "flagged": (OBJECTS, "bricks[1].hp = 0", [body("bricks[Brick]", **ALIVE)], "[0] - [2] [3]"),
    "holes": (RECTS, "bricks[1] = None", [body("bricks[Rect]")], "[0] - [2] [3]"),
    "reordered": (RECTS, "bricks.reverse()", [body("bricks[Rect]")], "[3] [2] [1] [0]"),
    "deque": (
        "bricks = deque(map(rect, range(3)))",
        "bricks.popleft()",
        [body("bricks[Rect]")],
        "- [0] [1]",
    ),
    "mixed classes": (
        "bricks = [Brick(0), Hard(1), Brick(2), Hard(3)]",
        "del bricks[0]",
        [body("bricks[Brick]"), body("bricks[Hard]")],
        "- [0] [1] [2]",
    ),
    "nested": (
        "bricks = [[rect(0), rect(1)], [], [rect(2), rect(3)]]",
        "bricks[2][0] = None",
        [body("bricks[Rect]")],
        "[0][0] [0][1] - [2][1]",
    ),
    "keys": (
        "bricks = {7: rect(0), (2, -5): rect(1), 'typed': rect(2), (1, 'a'): rect(3), 0: rect(4)}",
        "del bricks[7]",
        [body("bricks[Rect]")],
        "- [2,-5] - - [0]",
    ),
    "long name": (
        "game = Holder(level=Holder(bricks=[rect(0), rect(1)]))",
        "pass",
        [body("game.level.bricks[Rect]")],
        "[0] [1]",
    ),
    "by size": (
        "bricks = [rect(0, 12), rect(1), rect(2, 12), rect(3)]",
        "pass",
        [body("bricks[Rect]", size=(30, 10))],
        "- [1] - [3]",
    ),
    "by row": (RECTS, "pass", [body("bricks[Rect]", row=n) for n in (3, 1)], "- [1] - [3]"),
    "round": (RECTS, "pass", [body("bricks[Rect]", is_round=True)], "[0] [1] [2] [3]"),
    "late": (RECTS, "del bricks[0]", [body("bricks[Rect]", lag=1)], "- [0] [1] [2]"),
    "sliding": (
        RECTS,
        "[b.move_ip(3, 0) for b in bricks]",
        [body("bricks[Rect]")],
        "[0] [1] [2] [3]",
    ),
    "stacked": (RECTS + " + [rect(1)]", "pass", [body("bricks[Rect]")], "[0] - [2] [3]"),
    "group": (
        "bricks = pygame.sprite.Group(*map(Brick, range(4)))",
        "pass",
        [body("bricks[Brick]")],
        "",
    ),
    "set": ("bricks = set(map(Brick, range(4)))", "pass", [body("bricks[Brick]")], ""),
    "own indices": ("bricks = FromOne(map(rect, range(4)))", "pass", [body("bricks[Rect]")], ""),
}


def spelt_out(indices):
    """Read the indices of the bricks from left to right, with "-" for none."""
    return {n: f"bricks{i.replace(',', ', ')}" for n, i in enumerate(indices.split()) if i != "-"}


@pytest.mark.parametrize("style", STYLES)
def test_each_style_gives_its_own_indices_or_none(style):
    *game, indices = STYLES[style]
    assert names_in_frames(*game)[1] == spelt_out(indices)


@pytest.mark.parametrize(
    ("hint", "table", "indices"),
    [
        ("[b for b in bricks if b.hp]", "hints:blocks[Brick]", "[0] - [2] [3]"),
        ("[b.rect for b in bricks[::-1] if b.hp]", "hints:blocks[Rect]", "[0] - [2] [3]"),
        ("[b.rect for b in self.bricks if b.hp]", "hints:blocks[Rect]", "[0] - [2] [3]"),
        ("[Rect(b.rect) for b in bricks if b.hp]", "hints:blocks[tuple]", ""),
    ],
)
def test_a_hint_gives_the_games_index_and_not_its_own(hint, table, indices):
    held = body(table)
    if table.endswith("[tuple]"):
        held = replace(held, box=(column_of("[0]"), column_of("[1]"), Sum(30), Sum(10)))
    made = OBJECTS + "\nself = Holder(bricks=bricks)"
    assert names_in_frames(made, "bricks[1].hp = 0", [held], hint)[1] == spelt_out(indices)


def test_lists_that_end_alike_keep_their_whole_names():
    made = "left, right = Holder(bricks=[rect(0)]), Holder(bricks=[rect(1)])"
    bodies = [body(f"{side}.bricks[Rect]") for side in ("left", "right")]
    assert names_in_frames(made, "pass", bodies)[1] == {0: "left.bricks[0]", 1: "right.bricks[0]"}


def test_a_message_is_rewritten_by_whole_ids():
    names = {"1": "bricks[0]", "12": r"b\1[11]", "1,2.5,30,10": "wall[3]"}
    message = "block 1, block 12. block 123 (26), block 1,2.5,30,10 and block 1,2.5,30,10 #2"
    assert with_block_names(message, names) == (
        r"bricks[0], b\1[11]. block 123 (26), wall[3] and block 1,2.5,30,10 #2"
    )


def test_a_fault_is_told_in_the_index_that_its_line_has_in_play_and_in_shots(cli):
    cli("example")
    cli("record", "breakout.py", "--auto", "--frames", 200)
    assert "face of bricks[11] at" in cli("check", "run.jsonl")[1]
    findings = json.loads(cli("check", "run.jsonl", "--json")[1])["findings"]
    faults = {f["frame"]: f for f in findings if f["kind"] == "wrong-side"}
    assert faults[37]["blocks"] == ["12"]
    assert {bool(fault["shot"]) for fault in faults.values()} == {False, True}

    replayer, run = replayer_of(), open_source("run.jsonl").recording
    with closing(PausedGame(replayer)) as game:
        for frame, fault in faults.items():
            line = replayer.run.code["wrong-side", frame, 0][0]
            capture = game.ask(ScriptedPath(line.frame, {}), line.frame, in_full=True)
            names = name_blocks(capture, replayer.layout, line.frame, run)
            values = [ran.values for ran in capture.trace_of(line.frame)]
            struck = next(own["struck"] for own in reversed(values) if "struck" in own)
            assert line.blocks[fault["blocks"][0]] == f"bricks[{struck}]"
            assert line.blocks.items() < names.items()

    stored = Path("run.jsonl").read_text("utf-8")
    Path("old.jsonl").write_text(re.sub(r',"blocks":\{.*?\}', "", stored), "utf-8")
    assert "face of block 12 at" in cli("check", "old.jsonl")[1]
