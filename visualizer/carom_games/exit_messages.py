"""What to tell the user about how a game ended, and about what was found in it."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence

from carom.wording import counted, listed, side_name
from carom_games.capture import Capture, Ending
from carom_games.game import TIMEOUT, Game
from carom_games.layout import Body, Layout

_MOST_HELD_BACK = 6


def as_typed(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def name_parts(layout: Layout, hints: Mapping[str, str]) -> dict[str, str]:
    """Say what was taken for the "ball", the "bricks", the "paddles" and the "walls"."""
    options = {f"--{role}": text for role, text in hints.items()}

    def names(bodies: Iterable[Body]) -> str:
        # What an option gave has a name such as "--paddles[0]".
        typed = (options.get(body.name.partition("[")[0], body.name) for body in bodies)
        return ", ".join(dict.fromkeys(typed)) or "none"

    slants = [body.name for body in layout.blocks if body.is_wall]
    walls = listed(list(dict.fromkeys([*(layout.walls or ["the window's edges"]), *slants])))
    if layout.open:
        walls += f", open at the {listed([side_name(s, layout.y_up) for s in layout.open])}"
    return {
        "ball": names(ball.body for ball in layout.balls),
        "bricks": names(body for body in layout.blocks if not body.is_wall),
        "paddles": names(layout.paddles),
        "walls": walls,
    }


def what_was_taken(layout: Layout, hints: Mapping[str, str]) -> str:
    return "; ".join(f"{part}: {names}" for part, names in name_parts(layout, hints).items())


def trouble_with(game: Game, ending: Ending | None, frames: int) -> str:
    """Say how a game failed after so many frames. Empty if it ended as games do."""
    reason, detail, status = ending or Ending("exit")
    when = f"after {counted(frames, 'frame')}" if frames else "before its first frame"
    where = f" at {detail}" if detail else ""
    if reason == "crash":
        advice = game.runtime.advise_on_crash(game, detail, frames)
        said = f"{detail.rstrip('.')}. {advice}" if advice else detail
        return f"{game.name} crashed {when}: {said}"
    if reason == "unsupported":
        return (
            f"{game.name} uses {detail}, which is not supported. "
            "Such a game can write a log with carom.Recorder"
        )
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


def trouble_in(game: Game, capture: Capture) -> str:
    """Say how a play crashed or hung, or what its library caught. A stop is no trouble."""
    is_stopped = capture.ending and capture.ending.reason == "interrupt"
    ended = "" if is_stopped else trouble_with(game, capture.ending, capture.count)
    return ended or caught_errors(game, capture)


def place_of_trouble(game: Game, trouble: str) -> tuple[str, int] | None:
    """Find the file and the line that a sentence on a crash or a hang names."""
    for file in game.runtime.list_files(game):
        if found := re.search(rf" at {re.escape(file.name)}:(\d+)", trouble):
            return str(file), int(found[1])
    return None


def shows_no_frame(game: Game, capture: Capture) -> str:
    """While it is played by hand."""
    if capture.errors:
        return f"{game.name} stands still after an error. Close it: what was recorded is kept"
    typed = "If it waits for typed input, type it here. " if game.inputs.reads_typed_lines else ""
    return (
        f"{game.name} has shown no frame for {TIMEOUT:g} s. {typed}If it hangs, "
        "press Ctrl+C here: what was recorded is kept"
    )


def caught_errors(game: Game, capture: Capture) -> str:
    """Say what went wrong in callbacks, where a library prints the error and goes on."""
    if not capture.errors or (capture.ending and capture.ending.reason == "crash"):
        return ""
    count = counted(len(capture.errors), "error")
    first = ", the first" * (len(capture.errors) > 1)
    return f"{game.name} went on after {count}{first}: {capture.errors[0]}"


def what_was_held_back(game: Game, things: Iterable[str], is_replay: bool = False) -> str:
    """Say in one line what an unattended run was kept from. Empty if there was nothing."""
    names = list(dict.fromkeys(things))
    more = len(names) - _MOST_HELD_BACK
    names[_MOST_HELD_BACK:] = [f"{more} more"] if more > 0 else []
    run = f"Carom's replay of {game.name}" if is_replay else f"the automatic play of {game.name}"
    return f"held back in {run}: {listed(names)}" if names else ""


def why_no_ball(game: Game, capture: Capture, by_hand: bool) -> str:
    if not capture.count:
        return f"{game.name} showed no frame. {game.runtime.explain_no_frames(game)}"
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
    if game.has_no_bricks:
        found.pop("blocks", None)
    said = []
    for role, text in game.hints.items():
        if role in capture.hint_errors:
            said.append(f"--{role} {text}: {capture.hint_errors[role]}")
        elif role in found and not any(body.table.startswith("hints:") for body in found[role]):
            said.append(f"--{role} {text}: this gives nothing that has a place and a size")
    return said
