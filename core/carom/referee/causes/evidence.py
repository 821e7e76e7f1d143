"""Measures of a game's bounces, good and bad, on one kind of surface."""

import math
from functools import cached_property
from typing import NamedTuple

from carom.geometry import Vec, distance_to_rect
from carom.names import FAULTS
from carom.referee.records import Contact, Encounter, Turn
from carom.referee.rules import Ruling
from carom.referee.steps import BallStep
from carom.referee.turns import reversals
from carom.scene import Block
from carom.tolerances import TOLERANCES

_MOST_BOUNCES = 200
_MOST_FRAMES = 60


class Case(NamedTuple):
    """An encounter, and what the rules made of it."""

    encounter: Encounter
    rulings: list[Ruling]

    @property
    def fault(self) -> Ruling | None:
        return self.rulings[0] if self.rulings and self.rulings[0].kind in FAULTS else None


class Approach(NamedTuple):
    """The nearest that the ball's centre was seen to come."""

    to_block: float
    to_centre: float
    past_end: float
    """How far beyond the end of the block's long side."""


def surface_of(block: Block) -> str:
    return "wall" if block.wall else "paddle" if block.paddle else "brick"


def approach(places: list[tuple[Vec, Block]]) -> Approach:
    def past_end(at: Vec, block: Block) -> float:
        if block.outline:
            along = [block.outline.long_axis.dot(point - at) for point in block.points]
            return max(min(along), -max(along)) - block.radius
        axis = int(block.height > block.width)
        return abs(at[axis] - block.rect.centre[axis]) - block.rect[2 + axis] / 2

    return Approach(
        min(_distance(at, block) for at, block in places),
        min(math.dist(at, block.rect.centre) for at, block in places),
        min(past_end(at, block) for at, block in places),
    )


def _distance(at: Vec, block: Block) -> float:
    return math.dist(at, block.nearest(at)) if block.outline else distance_to_rect(at, block.rect)


def approach_at_turn(step: BallStep, block: Block) -> Approach:
    """The game tested the ball at one end of the step, or where it meant to go."""
    now = step.run.blocks_at(step.frame).get(block.id) or block
    is_turned_first = math.dist(step.p1, step.p0 + step.v1) <= step.slack
    return approach([(step.p0 if is_turned_first else step.p0 + step.v0, now), (step.p1, now)])


def approach_in_passing(contact: Contact) -> Approach:
    """Over the frames that the ball ended in the block."""
    step, run = contact.step, contact.step.run
    last = min(contact.left.frame if contact.left else run.last_frame, step.frame + _MOST_FRAMES)
    places = []
    for frame in range(step.frame, last + 1):
        ball, block = run.ball_at(frame, step.number), run.blocks_at(frame).get(contact.block.id)
        if ball and step.gap(block or contact.block, ball.position) < 0:
            places.append((ball.position, block or contact.block))
    return approach(places or [(contact.centre, contact.block)])


def speed_toward(contact: Contact) -> float:
    return -contact.step.v0.dot(contact.normal)


def ends_touching(contact: Contact) -> bool:
    return abs(contact.step.gap(contact.block, contact.step.p1)) <= contact.step.touch


def first_overlap(contact: Contact) -> float:
    """How deep the first step that crosses the face would take the ball."""
    beyond = (1 - contact.t) % 1
    return speed_toward(contact) * (beyond if beyond > 1e-9 else 1.0)


class Evidence:
    """The faults on one surface, and a sample of the good bounces on it."""

    def __init__(self, surface: str, cases: list[Case]) -> None:
        self.surface, self._cases = surface, cases

    @cached_property
    def faults(self) -> list[Ruling]:
        faults = (case.fault for case in self._cases)
        return [f for f in faults if f and f.blocks and surface_of(f.blocks[0]) == self.surface]

    @cached_property
    def good(self) -> list[tuple[Turn, Contact]]:
        bounces = [
            (turn, turn.bounced_off[0])
            for case in self._cases
            if not case.fault
            for turn in case.encounter.turns
            if len({contact.block.id for contact in turn.bounced_off}) == 1
            and surface_of(turn.bounced_off[0].block) == self.surface
        ]
        return bounces[:: len(bounces) // _MOST_BOUNCES + 1]

    @cached_property
    def approaches(self) -> list[Approach]:
        return [approach_at_turn(turn.step, contact.block) for turn, contact in self.good]

    @cached_property
    def passes_at_the_ends(self) -> dict[Ruling, Approach]:
        """Those that kept further from the block's middle, along it, than any good bounce did."""
        widest = max((approach.past_end for approach in self.approaches), default=math.inf)
        passes = ((f, f.contact) for f in self.faults if f.kind == "no-bounce" and f.contact)
        found = ((f, approach_in_passing(contact)) for f, contact in passes if f.key_frame)
        return {fault: here for fault, here in found if widest <= 0 and here.past_end > widest}

    @cached_property
    def turns(self) -> list[Turn]:
        """Good and bad."""
        return [turn for turn, _ in self.good] + [f.turn for f in self.faults if f.turn]

    @cached_property
    def only_axis(self) -> str:
        """The one component that every turn here reverses, if there is one."""
        names = {"vx" if way.x else "vy" for turn in self.turns for way in reversals(turn.step)}
        return names.pop() if len(names) == 1 else ""

    @cached_property
    def fastest_bounce(self) -> float:
        return max((speed_toward(contact) for _, contact in self.good), default=math.inf)

    @cached_property
    def deepest_bounce(self) -> float:
        return max((first_overlap(contact) for _, contact in self.good), default=math.inf)

    @cached_property
    def turning_distance(self) -> float | None:
        """The distance between centres at which the ball turns, if one fits nearly every turn.

        Then each turn comes within it, and a step earlier the ball was still outside it.
        """
        early = [(f.step, f.blocks[0]) for f in self.faults if f.kind == "phantom" and f.turn]
        spans, gaps, longest_step = [], [], 0.0
        for step, block in [(turn.step, contact.block) for turn, contact in self.good] + early:
            nearest, travel = approach_at_turn(step, block), (step.v0 - block.velocity).length
            spans.append((nearest.to_centre, nearest.to_centre + travel))
            gaps.append(nearest.to_block)
            longest_step = max(longest_step, travel)
        if not spans or max(gaps) - min(gaps) <= longest_step:
            return None  # a test of the block's outline fits as well
        limit = max((low for low, _ in spans), key=lambda d: sum(a <= d <= b for a, b in spans))
        fits = sum(low <= limit <= high for low, high in spans)
        return limit if fits >= max(3 * TOLERANCES.several, 0.9 * len(spans)) else None
