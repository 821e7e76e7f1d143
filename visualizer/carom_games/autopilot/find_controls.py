"""Get to know a game before it is played: start it, try its keys, and watch what moves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from carom_games.autopilot.paddle_controls import Control, find_controls, player_plan, plays_itself
from carom_games.capture import Capture
from carom_games.game import Game
from carom_games.key_names import ARROWS, keys_in, uses_mouse
from carom_games.layout import Layout
from carom_games.parts import discover
from carom_games.runtimes.python.process import GameProcess, Output

_FRAMES = (500, 1500, 1500, 2500, 2500)
"""Of each try."""
_USUAL_KEYS = (*ARROWS, "a", "d", "w", "s")
_NOT_CONTROLS = ("space", "return", "p", "r", "n", "y", "m")
_SOON = 8
"""A game that ends this few frames after a gesture was ended by it."""


class Survey(NamedTuple):
    capture: Capture
    output: Output
    layout: Layout | None
    controls: list[Control]
    plan: dict[str, Any]

    @property
    def merit(self) -> tuple[bool, int, bool, int]:
        has_paddles = bool(self.layout and self.layout.paddles)
        return self.layout is not None, len(self.controls), has_paddles, self.capture.count


def survey(game: Game, seed: int, typed: Sequence[str] = ()) -> Survey:
    """Tries again, in other ways, until it has a ball and a paddle that it can move."""
    mentioned = keys_in(game.source)
    usual = [key for key in _USUAL_KEYS if key in mentioned]
    unusual = [key for key in mentioned if key not in (*_USUAL_KEYS, *_NOT_CONTROLS)][:12]
    start_keys = [key for key in dict.fromkeys((*game.keys, *mentioned, *ARROWS)) if key != "q"]
    start_keys = [key for key in start_keys if key not in ("space", "return")]
    plan: dict[str, Any] = {
        "keys": list(game.keys) or (usual if usual[1:] else usual + unusual) or list(_USUAL_KEYS),
        # P most often pauses, so it is tried only when nothing else starts the game.
        "start_keys": [key for key in start_keys if key != "p"][:16],
        "clicks": uses_mouse(game.source),
        "banned": [],
        "insists": False,
        "serves": False,
        "ball": None,
    }
    tries: list[Survey] = []
    for frames in _FRAMES:
        tries.append(last := _try(game, plan, seed + len(tries), frames, typed))
        ending, (frame, gesture) = last.capture.ending, last.capture.last_gesture
        was_ended = bool(gesture) and last.capture.count - frame <= _SOON
        if last.layout and _has_all_controls(last, [*usual, *unusual, *game.keys]):
            break
        if ending and ending.reason == "hang":  # each try would wait as long again
            break
        # What flies with no paddle in sight may only decorate a menu.
        has_begun = last.layout and last.layout.paddles
        if ending and ending.reason in ("exit", "crash") and was_ended and not has_begun:
            plan = plan | {"banned": [*plan["banned"], gesture]}
        elif not last.layout and ending and ending.reason != "done":
            if len(tries) > 1 or last.capture.count < 3 or ending.reason != "exit":
                break
        elif not last.layout or (not has_begun and not plan["insists"] and not game.keys):
            if plan["serves"]:
                break
            # Scenery that moves hides that the ball waits, so last the serve is tried all along.
            more = {"insists": not plan["insists"], "serves": plan["insists"]}
            plan = plan | more | {"clicks": True, "start_keys": start_keys[:24]}
        elif len(tries) > 2 or (game.keys and len(tries) > 1):
            break
        else:
            risky = [key for key in _NOT_CONTROLS[2:] if key in mentioned and len(tries) > 1]
            others = [key for key in unusual + risky if key not in plan["keys"] and not game.keys]
            ball = msgspec.to_builtins(last.layout.balls[0].body) if has_begun else None
            plan = plan | {"keys": others + plan["keys"][::-1], "ball": ball, "insists": False}
    return max(tries, key=lambda one: one.merit)


def _has_all_controls(found: Survey, keys: list[str]) -> bool:
    """`keys` are those that the game's source mentions."""
    assert found.layout
    if not found.controls:
        return not keys and not found.plan["clicks"] and found.capture.count > _FRAMES[0]
    moved = {control.paddle for control in found.controls}
    others = (body for n, body in enumerate(found.layout.paddles) if n not in moved)
    is_one_idle = not all(plays_itself(found.capture, body) for body in others)
    return not (is_one_idle and len(moved) == 1 and len(set(keys)) >= 3)


def _try(game: Game, plan: dict[str, Any], seed: int, frames: int, typed: Sequence[str]) -> Survey:
    job = {"mode": "auto", "seed": seed, "plan": plan, "last_frame": frames, "typed": list(typed)}
    with GameProcess(game, job) as process:
        capture, output = process.finish(), process.output
    layout = discover(capture)
    controls = find_controls(capture, layout) if layout else []
    return Survey(
        capture, output, layout, controls, player_plan(plan, layout, controls) if layout else plan
    )
