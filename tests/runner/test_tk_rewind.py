"""Games in tkinter and turtle are rewound in place, with all that their canvas holds."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from carom_games.protocol import Advance, Controls, Job, Rewind, Snapshot
from carom_games.recording.log_lines import frames_of
from carom_games.replay.paused_game import PausedGame, ScriptedPath
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game
from paused_games import compare_with_replays, replayer_of
from watched_games import write

HERE = Path(__file__).parent
GAMES = "games/tk_breakout games/turtle_breakout games/turtle_pong styles/tags styles/pieces"
LEFT = Controls(frozenset(["left"]))


def record(cli, name):
    game = shutil.copy(HERE / f"{name}.py", "game.py")
    status, _, err = cli("record", "--no-shots", game, "--auto", "--frames", 300)
    assert status == 0, err


def start(file="game.py", mode="auto", **job):
    return RunningGame(find_game(str(file), ()), Job(mode, 0, may_rewind=True, **job))


def shoot(game, since, until, controls=None):
    """Give the globals' last numbers after these frames, and go back to the snapshot."""
    before, game.capture = game.capture, game.capture.copy()
    game.ask(Advance(until, controls=controls))
    table = game.capture.tables["__main__:"]
    numbers = {name: game.capture.series("__main__:", name)[until, 0] for name in table.columns}
    game.capture = before
    return numbers, game.ask(Rewind(since)).refusal


@pytest.mark.parametrize("name", GAMES.split())
def test_answers_after_rewinds_are_those_of_new_replays(cli, screen, name):
    record(cli, name)
    game = compare_with_replays()
    assert (game.replays, game.why_replays) == (1, "")


def test_frames_are_asked_for_in_any_order_with_one_replay(cli, screen):
    record(cli, "games/tk_breakout")
    replayer, answers = replayer_of(), {}
    with closing(PausedGame(replayer)) as game:
        for frame in (40, 200, 40, 130, 200, 130):
            capture = game.ask(ScriptedPath(frame, {}), frame + 50)
            log = frames_of(capture, replayer.layout, frame)
            assert answers.setdefault(frame, log) == log
    assert game.replays == 1


def test_items_variables_timers_and_bindings_come_back(screen):
    busy = HERE / "tk_programs" / "busy.py"
    with start(busy) as game:
        game.ask(Advance(150, controls=LEFT))
        wanted = {
            name: game.capture.series("__main__:", name)[:, 0]
            for name in ("digest", "traces", "alarms", "presses")
        }
        assert game.output.errors == ""
    assert all(numbers[-1] for numbers in wanted.values())
    with start(busy) as game:
        for since in range(0, 120, 10):
            game.ask(Advance(since, controls=LEFT))
            assert game.ask(Snapshot(since)).refusal == ""
            for until in (since + 30, since + 1, since + 7):
                numbers, refusal = shoot(game, since, until, LEFT)
                assert refusal == ""
                assert all(numbers[name] == wanted[name][until] for name in wanted)
        game.ask(Rewind(0))
        assert shoot(game, 0, 150, LEFT)[0]["digest"] == wanted["digest"][150]


_SMALL = """
    import tkinter as tk
    root = tk.Tk()
    canvas, entry, picture = tk.Canvas(root), tk.Entry(root), tk.PhotoImage(width=2, height=2)
    frames = way = 0
    def steer(new):
        global way
        way = new
    def step():
        global frames
        frames += 1
        if frames == 9:
            {change}
        root.after(16, step)
    root.bind("<Left>", lambda event: steer(-1))
    root.bind("<KeyRelease-Left>", lambda event: steer(0))
    step()
    root.mainloop()
    """


@pytest.mark.parametrize(
    "change",
    ["entry.insert(0, 'a')", "canvas.destroy()", "picture.put('red')", "root.eval('set a 1')"],
)
def test_a_change_that_cannot_be_undone_is_refused(screen, change):
    with start(write(_SMALL.format(change=change))) as game:
        game.ask(Advance(2)), game.ask(Snapshot(0))
        assert shoot(game, 0, 5)[1] == ""
        assert "cannot be undone" in shoot(game, 0, 12)[1]


def test_a_key_that_the_tape_left_down_is_released_when_carom_takes_over(screen):
    with start(write(_SMALL.format(change="pass"))) as game:
        game.ask(Advance(9, controls=LEFT))
        tape = game.finish().plays[0].tape
    with start(mode="replay", tape=tape) as game:
        game.ask(Advance(4)), game.ask(Snapshot(0))
        for controls, way in [(Controls(), 0), (None, -1), (LEFT, -1), (Controls(), 0)]:
            assert shoot(game, 0, 7, controls) == ({"frames": 9, "way": way}, "")


def test_a_loop_that_updates_twice_is_rewound_from_either_update(screen):
    with start(HERE / "styles" / "pieces.py") as game:
        game.ask(Advance(10)), game.ask(Snapshot(0))
        paused, places = game.capture, []
        for until in (13, 14, 13):
            game.capture = paused.copy()
            game.ask(Advance(until))
            places.append(game.capture.series("__main__:ball", ".cy")[13, 0])
            assert (game.ask(Rewind(0)).refusal, game.capture.count) == ("", until + 1)
    assert len(set(places)) == 1
