"""Run one shot, and name the cause of what goes wrong in it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from carom.hunt.court import Court
from carom.hunt.shots import Shot
from carom.referee import Finding, Referee
from carom.referee.patterns import patterns
from carom.referee.records import Contact
from carom.referee.turns import at_corner
from carom.run import Run, Simulation, simulate
from carom.run.solver_call import NotLoaded
from carom.run.world import AnySolver
from carom.tolerances import TOLERANCES

ORBITS = ("loop", "stall")
_FRAMES_TO_TURN = 2
"""A game may take so long to turn a ball that is beyond a wall."""

FreshSolver = Callable[[], AnySolver]
"""Gives the solver for one run. A user's file may keep state, so it is loaded again each time."""

_NUDGE = 0.37
"""Of a step: any part of one moves the touch off the end of a frame."""
_FLIGHT_FRAMES = (1800, 6000)
_FIRST_STRIDE = 60
_ENDS_A_FLIGHT = ("stuck", "slide", "escape", "error")
"""These keep the ball from the paddle too, and say better why."""


class Cause(NamedTuple):
    """Faults with the same cause need only one example."""

    kind: str
    name: str = ""
    """The referee's, or "long-frame", or for an error its line."""
    surface: str = ""
    part: str = ""
    """If the referee names no cause: "face", "corner", or a paddle's "end"."""
    is_note: bool = False
    """An orbit or a stall that `exact` has too. It comes from the level, not from the solver."""

    @property
    def in_words(self) -> str:
        """All but its kind."""
        if self.is_note:
            return "a note: exact does it too"
        return ", ".join(filter(None, (f"{self.surface} {self.part}".strip(), self.name)))


class Outcome(NamedTuple):
    shot: Shot
    cause: Cause
    finding: Finding


def examine(shot: Shot, solver: FreshSolver) -> Outcome | None:
    """The shot's first fault. It is put down to a long frame, or to an exact touch, only if the
    shot is clean without that; else the outcome is that of the plainer shot.
    """
    found = outcome_of(shot, solver())
    if found and shot.usual:
        plainer = examine(shot.usual, solver)
        return plainer if plainer and not plainer.cause.is_note else found
    if found and found.cause.name == "exact-touch":
        ball = shot.scene.balls[0]
        nearer = shot.scene.replace(balls=(ball.at(ball.position + ball.velocity * _NUDGE),))
        plainer = outcome_of(shot._replace(scene=nearer), solver()) if shot.admits(nearer) else None
        return plainer if plainer and plainer.cause.kind == found.cause.kind else found
    return found


def outcome_of(shot: Shot, solver: AnySolver) -> Outcome | None:
    run, court = simulate(shot.scene, solver), shot.court if shot.is_flight else None
    if isinstance(run.error, NotLoaded):
        raise run.error
    if court:
        _fly_on(run, court)
    fault, referee = fault_in(run)
    if fault and _may_yet_turn(fault, run):
        run.extend(fault.frame + _FRAMES_TO_TURN)
        fault, referee = fault_in(run)
        if fault and _may_yet_turn(fault, run):  # it turned, and is now beyond another wall
            fault = None
    if (frames := run.last_frame + bool(run.error)) > shot.scene.frames:
        shot = shot._replace(scene=shot.scene.replace(frames=frames))
    if court and not (fault and fault.kind in _ENDS_A_FLIGHT) and (orbit := _orbit(run, court)):
        again = simulate(run.scene_at(orbit.frame - 1), "exact", 0)
        _fly_on(again, court)
        under_exact = _orbit(again, court)
        cause = Cause(orbit.kind, is_note=bool(under_exact and under_exact.kind == orbit.kind))
        if not (fault and cause.is_note):
            return Outcome(shot, cause, orbit)
    return Outcome(shot, _cause(fault, referee, shot, run), fault) if fault else None


def fault_in(run: Run) -> tuple[Finding | None, Referee]:
    """The first, and the referee that found it."""
    referee = Referee(run)
    referee.advance(run.last_frame)
    fault = next((f for f in referee.findings(whole=False) if f.severity == "fault"), None)
    return fault, referee


def _may_yet_turn(fault: Finding, run: Run) -> bool:
    is_recent = fault.frame + _FRAMES_TO_TURN > run.last_frame
    return fault.kind == "escape" and is_recent and not run.error


def _cause(fault: Finding, referee: Referee, shot: Shot, run: Run) -> Cause:
    if fault.kind == "error":
        line = run.error and "endless loop" not in run.error.cause and run.error.line
        return Cause("error", f"line {line}" if line else "")
    surface = "wall" if fault.blocks and fault.blocks[0] in shot.walls else fault.surface
    if shot.long_frame > 1:
        return Cause(fault.kind, "long-frame", surface)
    # A solver that misses a still paddle's end also misses a moving one's, for the same reason.
    if fault.cause and fault.cause != "block-moves":
        return Cause(fault.kind, fault.cause, surface)
    contact = None if surface == "wall" else referee.contact_of(fault)
    return Cause(fault.kind, "", surface, _part(contact) if contact else "")


def _part(contact: Contact) -> str:
    block = contact.block
    if not block.paddle:
        return "corner" if at_corner(contact) else "face"
    across = contact.normal[int(block.height > block.width)]
    if block.outline:
        across = abs(contact.normal.dot(block.outline.long_axis)) > math.sqrt(0.5)
    is_at_an_end = at_corner(contact) or across
    return "end" if is_at_an_end else "face"


def _fly_on(run: Simulation, court: Court) -> None:
    """Until the ball breaks a block, comes to a paddle or is lost; or else long enough to stall."""
    way = 1.25 * TOLERANCES.stall_crossings * max(court.bounds[2:])
    frames = way / (run.scene.balls[0].velocity.length or 1.0)
    most, stride = min(max(math.ceil(frames), _FLIGHT_FRAMES[0]), _FLIGHT_FRAMES[1]), _FIRST_STRIDE
    while run.last_frame < most and not run.error:
        first = run.last_frame + 1
        run.extend(min(most, run.last_frame + stride))
        stride += stride // 2
        has_scored = max(run.history.damaged, default=0) >= first
        if has_scored or _leaves_the_field(run, court, first, run.last_frame):
            return


def _leaves_the_field(run: Run, court: Court, first: int, last: int) -> bool:
    """Does it leave the level in these frames, or come within a step of a paddle's lane?"""
    ball, states = run.scene.balls[0], run.states[first : last + 1, 0]
    places, (x, y, width, height) = states[:, :2], court.bounds.grown(ball.width, ball.height)
    if ((places < (x, y)) | (places > (x + width, y + height))).any():
        return True
    for lane in court.lanes:
        across, rect = 1 - lane.along, lane.paddle.rect
        reach = (rect[2 + across] + ball.rect[2 + across]) / 2 + np.abs(states[:, 2 + across])
        if (np.abs(places[:, across] - rect.centre[across]) <= reach).any():
            return True
    return False


def _orbit(run: Run, court: Court) -> Finding | None:
    """One that the player cannot end."""
    for found in patterns(run, 0, run.last_frame):
        is_wanted = found.kind in ORBITS and found.kind not in run.scene.rules.ignore
        if is_wanted and not _leaves_the_field(run, court, found.frame, found.last_frame):
            return found
    return None
