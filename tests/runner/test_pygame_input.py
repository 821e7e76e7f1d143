"""What a player presses in a pygame window: how it is taped, kept private, and taken over."""

import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent

import pygame
import pytest

from carom_games.protocol import Advance, Controls, Job, Rewind, Snapshot
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game
from carom_games.runtimes.python.agent.libraries.pygame.privacy import PrivacyRule
from watched_games import replay_of, run, start_carom, wait_until, write


@pytest.fixture(autouse=True)
def _quiet(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("PYGAME_HIDE_SUPPORT_PROMPT", "1")


@pytest.mark.parametrize(
    ("kind", "values", "is_private"),
    [
        *((pygame.KEYUP, {"key": ord(key)}, True) for key in "a1,\b\t\x7féж"),
        (pygame.KEYDOWN, {"key": pygame.K_KP4}, True),
        (pygame.KEYDOWN, {"key": 0, "scancode": 4}, True),
        (pygame.KEYDOWN, {"key": pygame.K_SPACE, "unicode": "^"}, True),
        (pygame.TEXTINPUT, {"text": "a"}, True),
        (pygame.TEXTEDITING, {"text": "に", "start": 0}, True),
        (pygame.DROPFILE, {"file": "diary.txt"}, True),
        (pygame.USEREVENT, {"chat": ["hello"]}, True),
        *((pygame.KEYDOWN, {"key": ord(key), "unicode": key}, False) for key in " \r\x1b"),
        (pygame.KEYDOWN, {"key": pygame.K_LEFT, "unicode": ""}, False),
        (pygame.KEYUP, {"key": pygame.K_F9}, False),
        (pygame.TEXTINPUT, {"text": " "}, False),
        (pygame.MOUSEBUTTONDOWN, {"pos": [1, 2], "button": 1, "window": None}, False),
        (pygame.JOYDEVICEADDED, {"guid": "030000005e04"}, False),
    ],
)
def test_which_events_are_private(kind, values, is_private):
    assert PrivacyRule(pygame).has_private_event([[kind, values]]) == is_private


def xdotool(*words):
    """Act in the newest window."""
    search = ["xdotool", "search", "--onlyvisible", "--maxdepth", "1", "--class", ""]
    window = subprocess.run(search, capture_output=True, text=True, check=True).stdout.split()[-1]
    words = [window if word == "WINDOW" else word for word in words]
    subprocess.run(["xdotool", "windowfocus", "--sync", window, "sleep", "0.1", *words], check=True)


TYPED_IN = """
import pygame
{opening}
clock, ball, dx, dy, frame = pygame.time.Clock(), pygame.Rect(100, 100, 10, 10), 5, 3, 0
while True:
    for event in pygame.event.get():
        if event.type == pygame.TEXTINPUT:
            ball.y += ord(event.text) % 5 * (event.window is window)
        if event.type == pygame.KEYUP and event.key == pygame.K_ESCAPE:
            raise SystemExit
    keys, frame = pygame.key.get_pressed(), frame + 1
    ball.move_ip(dx + keys[pygame.K_z] + keys[pygame.K_LEFT] + pygame.key.get_mods() % 2, dy)
    dx = abs(dx) if ball.left < 0 else -abs(dx) if ball.right > screen.get_width() else dx
    dy = abs(dy) if ball.top < 0 else -abs(dy) if ball.bottom > 240 else dy
    if frame == 100 or (ball.right > 340 and dx < 0):
        open("flying" if frame == 100 else "wider", "w").close()
    pygame.draw.rect(screen, "white", ball)
    {flip}()
    clock.tick(200)
"""
WINDOWS = {
    "pygame.display.flip": "window, screen = None, pygame.display.set_mode((320, 240), 16)",
    "window.flip": "window = pygame.Window(size=(320, 240), resizable=True)\n"
    "screen = window.get_surface()",
}


@pytest.mark.skipif(sys.platform == "win32", reason="it types with xdotool")
@pytest.mark.parametrize("flip", WINDOWS)
def test_a_typed_word_is_replayed_but_is_not_in_the_recording(cli, screen, monkeypatch, flip):
    monkeypatch.delenv("SDL_VIDEODRIVER", raising=False)
    carom = start_carom(
        "record", "--no-shots", write(TYPED_IN.format(opening=WINDOWS[flip], flip=flip))
    )
    try:
        wait_until(Path("flying").exists)
        xdotool("type", "--delay", "60", "Zq7 z")
        xdotool("windowsize", "WINDOW", "400", "240")
        wait_until(Path("wider").exists)
        xdotool("key", "--delay", "60", "Left", "Escape")
        err = carom.communicate(timeout=60)[1]
    finally:
        carom.kill()
    assert carom.returncode == 0, err
    lines = map(json.loads, Path("run.jsonl").read_text(encoding="utf-8").splitlines())
    shared = [line["input"] for line in lines if "input" in line]

    def values(channel):
        return [value for frame in shared for _, value in frame.get(channel, ())]

    events = [attributes for some in values("events") for _, attributes in some]
    public = {pygame.K_SPACE, pygame.K_LEFT, pygame.K_ESCAPE}
    assert {pygame.K_LEFT} <= {event["key"] for event in events if "key" in event} <= public
    assert {event.get("text", " ") for event in events} <= {" ", ""}
    assert {key for held in values("pressed") for key in held} <= public
    assert replay_of(cli) == {"differs_from": None, "new_faults": [], "error": None}


def looping(before, each):
    """Write a game of 50 frames a second. Frame 0 has no input, and is left out."""
    lines = (
        "import pygame\npygame.init()\npygame.display.set_mode((320, 240))",
        dedent(before),
        "clock, frame = pygame.time.Clock(), 0\nwhile True:",
        "    clock.tick(50), pygame.display.flip()",
        "    events, frame = pygame.event.get(), frame + 1",
        indent(dedent(each), "    "),
    )
    write("\n".join(lines))


def start(mode, **job):
    return RunningGame(find_game("game.py"), Job(mode, 0, may_rewind=True, **job))


def hold(game, *keys, until, **controls):
    game.ask(Advance(until, controls=Controls(frozenset(keys), **controls)))


def test_carom_presses_keys_as_a_player_does_and_keeps_nothing_private():
    looping(
        "pygame.key.set_repeat(90, 50)",
        """
        for event in events:
            print(frame, pygame.event.event_name(event.type), *sorted(event.dict.items()))
        assert pygame.key.get_pressed()[pygame.K_a] == (frame < 10)
        """,
    )
    with start("auto") as game:
        hold(game, "a", until=9)
        hold(game, "lshift", "b", until=10, mouse=(3, 4), button=True)
        play, lines = game.finish().plays[0], game.output.out.splitlines()
    assert not play.private
    key = "KeyDown ('key', 97) ('mod', 0) ('scancode', 4) ('unicode', 'a') ('window', None)"
    text = "TextInput ('text', 'a') ('window', None)"
    assert lines[0].startswith("1 ActiveEvent")
    assert lines[1:5] == [f"1 {key}", f"1 {text}", f"6 {key}", f"6 {text}"]
    assert "10 TextInput ('text', 'B') ('window', None)" in lines
    assert "('pos', (3, 4)) ('touch', False)" in lines[-1]


def test_taking_over_from_the_tape_releases_its_keys_and_keeps_timers_and_sounds_going():
    looping(
        """
        pygame.time.set_timer(pygame.USEREVENT, 90)
        pygame.mixer.Sound(buffer=bytes(4 * 4000)).play(1).set_endevent(pygame.USEREVENT + 1)
        """,
        """
        for event in events:
            print(frame, pygame.event.event_name(event.type), getattr(event, "key", event.type))
        assert pygame.mouse.get_pos() == (3, 4)
        """,
    )
    with start("auto") as game:
        hold(game, "left", until=20, mouse=(3, 4), button=True)
        tape, played = game.finish().plays[0].tape, game.output.out.splitlines()
    with start("replay", tape=tape) as game:
        game.ask(Advance(6)), game.ask(Snapshot(0))
        for _ in range(2):
            hold(game, until=20)
            assert not game.ask(Rewind(0)).refusal
        game.ask(Advance(20)), game.finish()
        lines = game.output.out.splitlines()
    before, after = played[:5], played[5:]
    assert len(after) == 4  # three of the timer's, and the sound's end
    released = [f"7 KeyUp {pygame.K_LEFT}", f"7 MouseButtonUp {pygame.MOUSEBUTTONUP}"]
    assert lines == before + 2 * (released + after) + after


def test_the_state_that_calls_set_is_rewound():
    looping(
        """
        import datetime, os, random, numpy.random
        from pygame import event, key, mixer, mouse
        sound = mixer.Sound(buffer=bytes(40000))
        """,
        """
        print(os.urandom(4), random.Random().random(), numpy.random.RandomState().rand(), input())
        print(datetime.datetime.now(), event.custom_type(), event.get_blocked(pygame.QUIT))
        print(key.get_repeat(), mouse.get_pos(), mouse.get_visible(), sound.get_num_channels())
        print(sound.get_volume(), mixer.music.get_volume(), mixer.get_num_channels())
        if frame == 2:
            event.set_blocked(None), key.set_repeat(9), mouse.set_pos(1, 1), mouse.set_visible(0)
            sound.play(), sound.set_volume(0), mixer.music.set_volume(0), mixer.set_num_channels(2)
        if frame == 4:
            pygame.display.set_mode((400, 300))
        """,
    )
    with start("auto", typed=list("abcdefgh")) as game:
        game.ask(Advance(0)), game.ask(Snapshot(0))
        game.ask(Advance(3))
        assert not game.ask(Rewind(0)).refusal
        game.ask(Advance(5))
        assert "resized a window" in game.ask(Rewind(0)).refusal
        game.finish()
        lines = game.output.out.splitlines()
    assert lines[:12] == lines[12:24] != []


DRAWN = {
    "surface": ("screen = window.get_surface()", "screen.fill('red', ball); window.flip()"),
    "renderer": (
        "shown = video.Renderer(window); shown.draw_color = 255, 0, 0, 255",
        "shown.fill_rect(ball); shown.present()",
    ),
}


@pytest.mark.parametrize("way", DRAWN)
def test_a_window_object_is_recorded_pictured_and_rewound(way):
    write(f"""
        import pygame
        from pygame._sdl2 import video
        window, ball = video.Window("Own", (320, 240)), pygame.Rect(0, 0, 10, 10)
        pygame.display.set_mode((1, 1), pygame.HIDDEN)  # as games do, for `convert`
        {DRAWN[way][0]}
        while not pygame.event.get(pygame.QUIT):
            ball.x += 10
            {DRAWN[way][1]}
        """)
    tape = run("auto", last_frame=9)[0].plays[0].tape
    with start("replay", tape=tape) as game:
        game.ask(Advance(1)), game.ask(Snapshot(0)), game.ask(Advance(4))
        assert not game.ask(Rewind(0)).refusal
        game.ask(Advance(8, picture=8))
        picture = game.capture.picture
    assert (picture.width, picture.height) == (320, 240)
    assert picture.rgb[3 * 99 : 3 * 101] == bytes([255, 0, 0, 0, 0, 0])
