"""The options of the commands that run the user's game."""

import sys
import threading
from contextlib import suppress
from typing import Annotated

import typer

from carom import CaromError
from carom_games.exit_messages import as_typed
from carom_games.game import Game
from carom_games.runtimes import find_game, is_browser_game

_WAIT_FOR_TYPED = 0.5
GAME_HELP = "The .py file that you run, its .html page, or its dev server's address."

Args = Annotated[
    list[str] | None, typer.Argument(metavar="[-- ARGS]", help="The game's own arguments.")
]
ReplayArgs = Annotated[
    list[str] | None,
    typer.Argument(metavar="[-- ARGS]", help="With --game: its arguments, if not those recorded."),
]
Ball = Annotated[
    str | None,
    typer.Option(
        "--ball", metavar="EXPR", help='If it is not found: game.ball, or "(x, y, radius)".'
    ),
]
Blocks = Annotated[
    str | None, typer.Option("--blocks", metavar="EXPR", help="The bricks, such as level.bricks.")
]
Paddles = Annotated[
    str | None,
    typer.Option("--paddles", metavar="EXPR", help='The paddles, such as "[left, right]".'),
]
Keys = Annotated[
    str | None,
    typer.Option("--keys", metavar="KEYS", help="The controls for the autopilot, such as a,d."),
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="For the game's random numbers. Default: 0.")
]
Python = Annotated[
    str | None,
    typer.Option("--python", metavar="PATH", help="The game's own Python, or its environment."),
]
Browser = Annotated[
    str | None,
    typer.Option("--browser", metavar="PATH", help="For a browser game: Chrome, Edge or Chromium."),
]
GameFile = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help="Replay a run of `carom record` on this code, as it is now.",
    ),
]


def program_for(game: str | None, python: str | None, browser: str | None) -> str | None:
    """Give the one of the two options that fits the game."""
    for option in ["--python"] * bool(python) + ["--browser"] * bool(browser):
        if not game:
            raise CaromError(f"{option} is for --game")
        if is_browser_game(game) != (option == "--browser"):
            kind = "a browser" if option == "--browser" else "a Python"
            raise CaromError(f"{option} is for {kind} game, and {game} is not one")
    return python or browser


def game_of(
    file: str,
    args: list[str] | None,
    program: str | None,
    ball: str | None,
    blocks: str | None,
    paddles: str | None,
    keys: str | None,
) -> Game:
    hints = {"ball": ball, "blocks": blocks, "paddles": paddles}
    return find_game(file, args or (), program, hints, keys)


def offer_fix(game: Game, run: str | None = None) -> str:
    """Give the line that offers `carom fix`. A run has its own options, so it is named if known."""
    file = game.address or game.label(str(game.file))
    hints = (word for role, text in game.hints.items() for word in (f"--{role}", text))
    keys = ["--keys", ",".join(game.keys)] if game.keys else []
    words = (
        [run, "--game", file]
        if run
        else [file, *hints, *keys, *["--"] * bool(game.args), *game.args]
    )
    return f"`{as_typed(['carom', 'fix', *words])}` tries to write the patch."


def split_source(
    source: str | None, args: list[str] | None, words: list[str]
) -> tuple[str | None, list[str] | None]:
    """Tell a source from the game's first argument, which takes its place if it is left out."""
    after_dashes = words[words.index("--") + 1 :] if "--" in words else []
    if any(word.startswith("--game") for word in words) and [source, *(args or ())] == after_dashes:
        return None, after_dashes
    return source, args


def require_game(game: str | None, args: list[str] | None) -> None:
    if args and not game:
        raise CaromError(f"{args[0]}: give only one source")


def typed_lines(game: Game) -> list[str]:
    """What was piped in, for a game that asks. Each of its plays is given all of it."""
    lines: list[str] = []
    if sys.stdin is None or sys.stdin.isatty() or not game.inputs.reads_typed_lines:
        return lines

    def read() -> None:
        # Unbuffered, since Python cannot exit while a thread holds the lock of a buffer.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:
            while len(lines) < 1000 and (line := pipe.readline(10_000)):
                lines.append(line.decode(errors="replace").rstrip("\r\n"))

    reader = threading.Thread(target=read, daemon=True)  # the pipe may never be closed
    reader.start()
    reader.join(_WAIT_FOR_TYPED)
    return lines[:]
