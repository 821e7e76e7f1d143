"""What to tell the user about how a game ended, and about what was found in it."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from carom.wording import counted, listed, side_name
from carom_games.capture import Capture, Ending
from carom_games.game import Game
from carom_games.layout import Layout
from carom_games.runtimes.python.process import TIMEOUT

_MISSING_FILE = re.compile(r"FileNotFoundError|No such file|No file|[Cc]ouldn't open|not found")
_PACKAGES = {"pgzrun": "pgzero", "PIL": "pillow", "_tkinter": "Tk", "tkinter": "Tk"}
_MISSING_MODULE = re.compile(r"No module named '(\w+)")
_NO_DISPLAY = re.compile(r"no display name|couldn't connect to display|NoSuchDisplayException")
_LIBRARIES = "pygame, Pygame Zero, turtle, tkinter and pyglet"


def as_typed(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def what_was_taken(layout: Layout, hints: Mapping[str, str]) -> str:
    options = {f"--{role}": text for role, text in hints.items()}

    def names(word: str, found: Sequence[str]) -> str:
        # What an option gave has a name such as "--paddles[0]".
        typed = (options.get(name.partition("[")[0], name) for name in found)
        return f"{word}: {', '.join(dict.fromkeys(typed)) or 'none'}"

    walls = listed(layout.walls) or "the window's edges"
    if layout.open:
        walls += f", open at the {listed([side_name(s, layout.y_up) for s in layout.open])}"
    parts = (
        names("ball", [ball.body.name for ball in layout.balls]),
        names("bricks", [body.name for body in layout.blocks]),
        names("paddles", [body.name for body in layout.paddles]),
        f"walls: {walls}",
    )
    return "; ".join(parts)


def trouble_with(game: Game, ending: Ending | None, frames: int) -> str:
    """Empty if it ended as games do. `frames` are those that it had shown."""
    reason, detail, status = ending or Ending("exit")
    when = f"after {counted(frames, 'frame')}" if frames else "before its first frame"
    where = f" at {detail}" if detail else ""
    if reason == "crash":
        advice = _advice_on(game, detail, frames)
        return f"{game.name} crashed {when}: {detail.rstrip('.') if advice else detail}{advice}"
    if reason == "hang":
        return (
            f"{game.name} hangs{where}, {when}: it showed no frame for {TIMEOUT:g} s, and was "
            "stopped. Look there for a loop that never ends, or for a wait"
        )
    if reason == "typed":
        return (
            f"{game.name} waits for typed input{where}. Pipe the answers in, as in "
            f"`echo 1 | carom record {game.name} --auto`, or play it by hand, without --auto"
        )
    if reason == "waits":
        return (
            f"{game.name} waits for a key{where}, and the autopilot did not find it. "
            "Name it with --keys, or play by hand, without --auto"
        )
    if reason == "interrupt":
        return f"{game.name} was stopped{where}, {when}"
    if reason == "killed":
        how = f"by signal {-status}" if status < 0 else f"with status {status}"
        return f"{game.name} was ended {how}, {when}"
    return ""


def shows_no_frame(game: Game, capture: Capture) -> str:
    """While it is played by hand."""
    if capture.errors:
        return f"{game.name} stands still after an error. Close it: what was recorded is kept"
    typed = "If it waits for typed input, type it here. " if game.reads_typed_input else ""
    return (
        f"{game.name} has shown no frame for {TIMEOUT:g} s. {typed}If it hangs, "
        "press Ctrl+C here: what was recorded is kept"
    )


def caught_errors(game: Game, capture: Capture) -> str:
    """Tk prints an error in a callback, and goes on."""
    if not capture.errors or (capture.ending and capture.ending.reason == "crash"):
        return ""
    count = counted(len(capture.errors), "error")
    first = ", the first" * (len(capture.errors) > 1)
    return f"Tk caught {count} in {game.name}{first}: {capture.errors[0]}"


def _advice_on(game: Game, error: str, frames: int) -> str:
    if error.startswith("EOFError") and "reading a line" in error:
        return ". It waits for typed input: run Carom in a terminal, or pipe the answers in"
    if _NO_DISPLAY.search(error):
        return ". It needs a display, even with --auto. Install Xvfb, and use --auto"
    module = _MISSING_MODULE.search(error)
    if frames or not (module or _MISSING_FILE.search(error)):
        return ""
    folder = _folder_for(game, error)
    if module and not (folder and (folder / module[1]).exists()):
        package = _PACKAGES.get(module[1], module[1])
        if game.python != sys.executable:
            return f". Install {package} for {game.python}, or name another with --python PATH"
        return f". Install {package} beside Carom, or name the game's own Python with --python PATH"
    if folder is None:
        return ". If it needs another folder, go there first"
    return (
        f". It may need another folder: go there with `cd {as_typed([game.label(str(folder))])}`, "
        f"and name it as {as_typed([os.path.relpath(game.file, folder)])}"
    )


def _folder_for(game: Game, error: str) -> Path | None:
    """One from which a name that the error quotes can be found; or else the game's own."""
    folders = [folder for folder in game.file.parents[:3] if folder != game.folder]
    for name in re.findall(r"""['"]([^'"]+)['"]""", error):
        for folder in folders:
            if not os.path.isabs(name) and os.path.exists(folder / name):
                return folder
    return game.file.parent if game.file.parent != game.folder else None


def why_no_ball(game: Game, capture: Capture, by_hand: bool) -> str:
    if not capture.count:
        return f"{game.name} showed no frame. Carom watches games in {_LIBRARIES}"
    if "ball" in game.hints and "ball" not in capture.hint_errors:
        return (
            f"--ball {game.hints['ball']} does not move as a ball does. Give a rect, a sprite, "
            "a list of them, (x, y, radius) or (x, y, width, height)"
        )
    start = "play until it flies" if by_hand else "if it never started, name its keys with --keys"
    return (
        f"no ball was found in {counted(capture.count, 'frame')} of {game.name}. Name it, "
        f'as in --ball game.ball or --ball "(x, y, radius)"; or {start}'
    )


def trouble_with_hints(game: Game, capture: Capture, layout: Layout | None) -> list[str]:
    found = {"blocks": layout.blocks, "paddles": layout.paddles} if layout else {}
    said = []
    for role, text in game.hints.items():
        if role in capture.hint_errors:
            said.append(f"--{role} {text}: {capture.hint_errors[role]}")
        elif role in found and not any(body.table.startswith("hints:") for body in found[role]):
            said.append(f"--{role} {text}: this gives nothing that has a place and a size")
    return said
