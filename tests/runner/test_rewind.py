"""A rewound game gives the answers of a new replay. Where it cannot, it is replayed."""

from contextlib import closing

import pytest

from carom_games.recording.log_lines import frames_of
from carom_games.replay.paused_game import PausedGame
from paused_games import compare_with_replays, moves_to, paddle_after, replayer_of
from watched_games import write

_GAME = """\
import pygame
{before}
def main():
    screen, clock = pygame.display.set_mode((320, 240)), pygame.time.Clock()
    ball, dx, dy = pygame.Rect(100, 150, 10, 10), 5, 3
    bricks = [pygame.Rect(10 + 50 * n, 20, 45, 20) for n in range(6)]
    paddle = pygame.Rect(130, 225, 60, 8)
    {loop}
        pygame.event.get()
        keys = pygame.key.get_pressed()
        paddle.x += 6 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
        ball.move_ip(dx, dy)
        dx = abs(dx) if ball.left < 0 else -abs(dx) if ball.right > 320 else dx
        dy = abs(dy) if ball.top < 0 else -abs(dy) if ball.bottom > 240 else dy
        dy = -abs(dy) if ball.colliderect(paddle) else dy
        if (n := ball.collidelist(bricks)) >= 0:
            del bricks[n]
            dy = abs(dy)
            ball.x += int({on_hit}) % 7
        {each}
        screen.fill("black")
        for rect in (ball, paddle, *bricks):
            pygame.draw.rect(screen, "white", rect)
        pygame.display.flip()
        clock.tick(60)
main()
"""


def record(cli, before="", on_hit="0", each="pass", loop="while True:"):
    write(_GAME.format(before=before, on_hit=on_hit, each=each, loop=loop))
    status, _, err = cli(
        "record", "--no-shots", "game.py", "--auto", "--frames", 300, "--blocks", "bricks"
    )
    assert status == 0, err


@pytest.mark.parametrize("name", ["rects", "sprites", "dicts_menu", "multiball", "zero"])
def test_games_in_many_styles_are_rewound_with_their_bricks(recorded, name):
    recorded(name)
    game = compare_with_replays(frame=100)
    assert (game.replays, game.why_replays) == (1, "")


EVERY_KIND_OF_STATE = """
import array, builtins, collections, enum, io, itertools, random, threading, time, numpy
import unicodedata  # a C module of Python's, which is not the game's state
Kind, flag, text = enum.Enum("Kind", "RED"), threading.Event(), io.StringIO()
Kind.RED.hits = builtins.shared = 0
own, rng, old = random.Random(), numpy.random.default_rng(), numpy.random.RandomState(1)
grid, ring, seen = numpy.zeros(3), collections.deque([0]), set()
raw, numbers, order = bytearray(1), array.array("i", [0]), collections.OrderedDict(a=1, b=2)
ids, colours, mask = itertools.count(), itertools.cycle((1, 2, 4)), pygame.Mask((9, 9))
pulse = itertools.chain([1, 2], reversed([3, 5, 8]), itertools.count())
tile = pygame.Surface((4, 4))
class Slotted:
    __slots__ = ("n", "late")
    total = 0
thing = Slotted()
thing.n = 0
def counter():
    n = 0
    def count(calls=[]):
        nonlocal n
        n += 1
        calls.append(n)
        return n + len(calls)
    return count
count = counter()
def hit():
    global made_late
    import late
    made_late = globals().get("made_late", 0) + 1
    late.n += 1
    thing.n += 1
    Kind.RED.hits += 1
    builtins.shared += 1
    was_set = flag.is_set()
    flag.set(), text.write("x")
    thing.late = getattr(thing, "late", 0) + 1
    Slotted.total += 1
    grid[1] += 1
    raw[0] += 1
    ring.append(1), seen.add(len(seen)), numbers.append(1), order.move_to_end(next(iter(order)))
    mask.set_at((mask.count() % 9, 0)), tile.fill((tile.get_at((0, 0)).r + 1, 0, 0))
    state = (
        Kind.RED.hits, shared, was_set, text.tell(),
        made_late, late.n, thing.n, thing.late, Slotted.total, grid[1], raw[0], len(ring),
        len(seen), len(numbers), list(order) == ["a", "b"], mask.count(),
        tile.get_at((0, 0)).r, count(), next(ids), next(pulse),
        next(colours), own.random(), rng.random(),
        old.rand(), numpy.random.rand(), random.random(), time.time(), pygame.time.get_ticks(),
    )
    return hash(state)
"""


def test_every_kind_of_state_is_put_back(cli):
    write("n = 0", "late.py")
    record(cli, EVERY_KIND_OF_STATE, "hit()", "ball.y += random.randrange(2)")
    game = compare_with_replays()
    assert (game.replays, game.why_replays) == (1, "")


GAME_OVER = """
def game_over():
    while True:
        pygame.event.get(), pygame.display.flip(), pygame.time.Clock().tick(60)
"""


@pytest.mark.parametrize(
    ("game", "why"),
    [
        ({"loop": "for frame in range(9999):", "on_hit": "frame"}, "inside a `for` loop"),
        ({"before": "g = (n * n for n in range(999))", "on_hit": "next(g)"}, "generator"),
        (
            {
                "before": "import ctypes; c = ctypes.c_int()",
                "on_hit": "setattr(c, 'value', c.value + 1) or c.value",
            },
            "whose state cannot be saved",
        ),
        (
            {
                "before": "import os; os.n = 0",  # no snapshot reaches into a library
                "each": "os.n += 1; ball.y += os.n % 7 == 0",
            },
            "went another way",
        ),
        (
            {"before": "import os; os.n = 0", "on_hit": "setattr(os, 'n', os.n + 1) or os.n"},
            "went another way",
        ),
        ({"before": GAME_OVER, "on_hit": "ball.x < 60 and game_over()"}, "another loop"),
        ({"on_hit": "ball.x < 60 and exit()"}, "has ended"),
    ],
    ids=["for", "generator", "C object", "library", "library, at a hit", "another loop", "exit"],
)
def test_what_cannot_be_rewound_is_replayed(cli, game, why):
    record(cli, **game)
    assert why in compare_with_replays(frame=10, frames=8).why_replays


def test_a_paused_game_takes_input(recorded):
    recorded("rects")
    left, right, still = paddle_after(replayer_of(), 100, (["left"], ["right"], []))
    assert still - left == right - still > 0


@pytest.mark.parametrize("rewinds", [True, False])
def test_the_same_question_gets_the_same_answer_in_any_order(cli, rewinds):
    record(cli, "import random", "0", "ball.x += random.randint(-2, 2)")
    replayer, answers = replayer_of(), {}
    with closing(PausedGame(replayer, rewinds)) as game:
        for frame in (100, 200, 100, 35, 200, 35):
            (path,) = moves_to(game, replayer, frame, [(99, 99)])
            log = frames_of(game.ask(path, frame + 50), replayer.layout, frame)
            assert answers.setdefault(frame, log) == log
    assert (game.replays == 2) == rewinds  # frame 35 is before every snapshot
