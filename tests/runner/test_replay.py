"""A replay of unchanged code is the same as the recording, frame for frame."""

from itertools import pairwise

import pytest

from carom_games.autopilot.find_start import find_start
from carom_games.runtimes import find_game
from own_games import edit
from watched_games import bouncing, replay_of, run, saved_frames, write


@pytest.fixture(autouse=True)
def _no_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


def replays_alike(mode, **job):
    """Gives what the game printed, if a replay prints the same."""
    capture, output = run(mode, **job)
    again, printed = run("replay", tape=capture.plays[0].tape, **job)
    assert (printed, again.count) == (output, capture.count)
    return output.out.splitlines()


@pytest.mark.parametrize("name", ["turtle_breakout", "tk_breakout", "pyglet_shapes", "zero"])
def test_an_automatic_game(cli, recorded, screen, name):
    game = recorded(name)
    assert replay_of(cli, game) == {"differs_from": None, "new_faults": [], "error": None}


OUTSIDE = {
    "time": ("from time import time; began = time()", "ball.x += int((time() - began) * 1e5) % 2"),
    "tick": ("", "ball.x += clock.get_time() % 2 + pygame.time.get_ticks() % 2"),
    "random": ("import random; own = random.Random()", "ball.x += own.random() < random.random()"),
    "busy wait": (
        "import time",
        "began, turns = time.perf_counter(), 0\n"
        "while time.perf_counter() < began + 0.002: turns += 1\n"
        "ball.x += turns % 2",
    ),
    "timers and posts": (
        "pygame.init(); pygame.time.set_timer(pygame.USEREVENT, 7)",
        "ball.x += sum(event.type == pygame.USEREVENT for event in events) % 2\n"
        "if frame % 9 == 0: pygame.event.post(pygame.event.Event(pygame.USEREVENT))",
    ),
}


@pytest.mark.parametrize("name", OUTSIDE)
def test_what_comes_from_outside_by_hand(cli, name):
    before, each = OUTSIDE[name]
    bouncing(before, each)
    assert cli("record", "--no-shots", "game.py", "--ball", "ball")[0] == 0
    assert replay_of(cli)["differs_from"] is None


def test_what_is_not_taped_is_said_to_differ(cli):
    bouncing("import os", "if frame >= 100: ball.x += 2 * os.path.exists('run.jsonl.note')")
    cli("record", "--no-shots", "game.py")
    write("", "run.jsonl.note")
    assert replay_of(cli)["differs_from"] == 100


@pytest.mark.parametrize(
    "each",
    ["pygame.display.update(ball)", "for n in range(3): pygame.display.update()"],
)
def test_several_updates_in_a_lap_make_one_frame(cli, each):
    bouncing(each=each)
    cli("record", "--no-shots", "game.py")
    places = [tuple(frame["balls"][0]["position"]) for frame in saved_frames()]
    assert len(places) == 150
    assert all(a != b for a, b in pairwise(places))


def test_a_loop_that_waits_for_a_key_takes_as_long_in_the_replay():
    bouncing(
        after="""
        while not pygame.key.get_pressed()[pygame.K_SPACE]:
            pygame.event.pump()
        print(pygame.time.get_ticks())
        """,
        frames=2,
    )
    found = find_start(find_game("game.py"), 0)
    assert found.capture.ending.reason == "exit"
    assert run("replay", tape=found.capture.plays[0].tape)[1] == found.output


def test_asyncio_sleeps_in_the_games_time():
    write("""
        import asyncio, time
        async def main():
            began = time.monotonic()
            await asyncio.sleep(1000)
            print(round(time.monotonic() - began))
        asyncio.run(main())
        """)
    assert replays_alike("auto") == ["1000"]


def test_a_loop_in_a_thread_that_outlives_the_main_one():
    write("""
        import threading, pygame
        def play(main):
            main.join()
            pygame.display.set_mode((200, 200))
            for frame in range(5):
                pygame.display.flip()
                print(pygame.time.Clock().tick(50))
        threading.Thread(target=play, args=[threading.current_thread()]).start()
        """)
    capture, _ = run("auto")
    assert (capture.count, capture.ending.reason) == (5, "exit")


def test_timers_of_one_name_keep_their_order(screen, capfd):
    write("""
        import time, tkinter
        root = tkinter.Tk()
        def step(name, wait, left):
            print(name)
            if left:
                root.after(wait, step, name, wait, left - 1)
        root.after(30, step, "slow", 30, 2)
        time.sleep(0.05)
        root.after(1, step, "fast", 1, 2)
        root.after(400, root.destroy)
        root.mainloop()
        """)
    capture, _ = run("hand")
    played = capfd.readouterr().out.split()
    _, output = run("replay", tape=capture.plays[0].tape, has_real_time=True)
    assert (output.out.split(), played[0]) == (played, "slow")


def test_a_run_that_cannot_be_replayed_says_why_its_lines_are_missing(cli, recorded):
    recorded("rects")
    edit("run.jsonl", '"replay":{"seed":0,', '"replay":{"seed":"zero",')
    status, out, err = cli("check", "run.jsonl")
    assert (status, "wrong-side" in out, "dy = -dy" in out) == (1, True, False)
    assert ("lines at fault are not shown" in err, "`$.replay.seed`" in err) == (True, True)
