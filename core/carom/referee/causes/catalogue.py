"""The causes that Carom can tell. Each gives its evidence and its fix, or else None."""

from collections.abc import Callable

import numpy as np

from carom.geometry import rect_hits_rect
from carom.referee.causes import normals
from carom.referee.causes.evidence import (
    Evidence,
    approach_at_turn,
    ends_touching,
    first_overlap,
    speed_toward,
)
from carom.referee.messages import face, name, names
from carom.referee.records import Encounter
from carom.referee.rules import Ruling
from carom.referee.turns import reversals
from carom.run.run import get_steps
from carom.tolerances import TOLERANCES
from carom.wording import block_name, number

Cause = Callable[[Ruling, Encounter, Evidence], str | None]

_PASSES = ("no-bounce", "tunnel", "escape")
_FRAMES_ABOUT = 30


def long_frame(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    run, frame = fault.step.run, fault.contact.frame if fault.contact else fault.frame
    about = get_steps(run).paces(
        max(0, frame - _FRAMES_ABOUT), min(run.last_frame, frame + _FRAMES_ABOUT)
    )
    ratio = float(get_steps(run).paces(frame - 1, frame - 1)[0] / np.median(about))
    if ratio < TOLERANCES.long_frame:
        return None
    return f"That frame was {ratio:.2g} times as long as usual. Use a fixed step, or limit dt."


def flips_cancel(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    step = fault.step
    hits = len(step.run.hits.get(fault.key_frame or step.frame, ()))
    if fault.kind != "no-bounce" or not hits or hits % 2 or reversals(step):
        return None
    return "Two flips in one frame cancel: flip once, however many blocks are hit."


def two_at_once(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if fault.kind not in _PASSES or not (missed := fault.contact):
        return None
    for turn in encounter.turns:
        others = [c.block for c in turn.bounced_off if c.block.id != missed.block.id]
        if others and any(c.block.id == missed.block.id for c in turn.reached):
            return (
                f"It touched {name(missed)} and {names(turn.step, others)} at once, and bounced "
                "off one. Handle every block that it overlaps, not only the first."
            )
    return None


def one_bounce(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if not (fault.contact and fault.contact.follows_a_bounce):
        return None
    return "After each bounce, sweep again with the time that is left."


def centre_only(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    good = evidence.approaches
    inside = sum(approach.to_block == 0 for approach in good)
    if fault.kind == "stuck" or inside < max(TOLERANCES.several, 0.9 * len(good)):
        return None
    if np.median([speed_toward(contact) for _, contact in evidence.good]) > fault.step.radius:
        return None  # so fast a ball has its centre inside at the first overlap
    axis = evidence.only_axis
    return (
        f"Only the centre is tested: in {inside} of {len(good)} good bounces off a "
        f"{evidence.surface}, the ball did not turn until its centre was inside"
        + (f", and every hit flips {axis}" if axis else "")
        + ". Test the whole ball, and bounce off the face that it touches first."
    )


def centre_distance(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if (
        evidence.surface in ("wall", "")
        or fault.kind == "stuck"
        or fault.blocks[0].shape == "round"
    ):
        return None
    if not (limit := evidence.turning_distance):
        return None
    return (
        f"The test is a distance between centres: the ball turns about {number(round(limit, 1))} "
        f"px from the middle of a {evidence.surface}, from whichever side it comes. "
        "Test the ball against the block's rectangle."
    )


def misses_the_ends(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    good, at_ends = evidence.approaches, evidence.passes_at_the_ends
    if len(good) < 2 * TOLERANCES.several or not (here := at_ends.get(fault)):
        return None
    if all(approach.past_end > 0 for approach in at_ends.values()):
        return (
            f"Only the centre is tested against the {evidence.surface}'s length: here it stayed "
            f"{number(here.past_end)} px beyond the end, and in all {len(good)} good bounces it "
            "was within. Add the ball's radius at each end."
        )
    return (
        f"The test misses the {evidence.surface}'s ends: all {len(good)} good bounces were within "
        f"{number(max(approach.to_centre for approach in good))} px of its middle, and here the "
        f"ball came no nearer than {number(here.to_centre)}. It is a distance between centres, or "
        "too short a span. Test the whole ball against the rectangle."
    )


def above_a_speed(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if fault.kind not in _PASSES or len(evidence.good) < TOLERANCES.several:
        return None
    passes = [f.contact for f in evidence.faults if f.kind in _PASSES and f.contact]
    speeds = [speed_toward(contact) * contact.is_flat for contact in passes]
    if not fault.contact or min(speeds) <= evidence.fastest_bounce * (1 + TOLERANCES.pace):
        return None
    return (
        f"It passes only above a speed: at {number(min(speeds))} px a frame toward the face or "
        f"more, while all {len(evidence.good)} good bounces were at "
        f"{number(evidence.fastest_bounce)} or less. Sweep the path, with no fixed margin."
    )


def past_a_margin(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    """A side counts only within k px of its edge, so a step of k or more can cross that band."""
    if fault.kind != "no-bounce" or len(evidence.good) < 3 * TOLERANCES.several:
        return None
    passes = [f.contact for f in evidence.faults if f.kind == "no-bounce" and f.contact]
    depths = [first_overlap(contact) for contact in passes if contact.is_flat]
    deepest = evidence.deepest_bounce
    if not depths or len(depths) < len(passes) or min(depths) <= deepest + fault.step.touch:
        return None
    return (
        f"It passes only above a speed: here one step took it {number(min(depths))} px or more "
        f"into the {evidence.surface}, and no good bounce of {len(evidence.good)} was deeper than "
        f"{number(deepest)}. Do not choose the side by a fixed margin: sweep the path."
    )


def tests_the_end(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    return "Sweep the path instead of testing its end." if fault.kind == "tunnel" else None


def exact_touch(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    contact = fault.contact
    if fault.kind != "no-bounce" or not contact or contact.first_sunk != contact.frame + 1:
        return None
    passes = [f.contact for f in evidence.faults if f.kind == "no-bounce" and f.contact]
    if not all(map(ends_touching, passes)) or any(ends_touching(good) for _, good in evidence.good):
        return None
    return (
        f"It ended frame {contact.frame} exactly touching: "
        "let a step that starts on the face (ratio 0) count."
    )


def block_moves(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    contact = fault.contact
    if fault.kind != "no-bounce" or not contact:
        return None
    if contact.block.velocity.dot(contact.normal) <= 0 or speed_toward(contact) > 0:
        return None
    return (
        "The block ran into the ball, which was not moving toward it. "
        "Test with the ball's velocity less the block's, and push the ball out."
    )


def turns_while_leaving(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if fault.kind != "stuck" or not fault.turn:
        return None
    return "Bounce only while the ball moves toward the face."


def one_axis(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    count = len(evidence.turns)
    if fault.kind != "wrong-side" or count < TOLERANCES.several or not evidence.only_axis:
        return None
    return (
        f"All {count} turns on a {evidence.surface} flipped {evidence.only_axis}, whichever face "
        "was struck. The axis must depend on the face: vx at the sides, vy at the top and bottom."
    )


def face_behind_a_seam(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if fault.kind != "wrong-side" or not fault.turn:
        return None
    for contact in fault.turn.reached:
        if contact.hidden and contact.normal in fault.turn.unexplained:
            return (
                f"That turn fits {face(contact)}, which lies behind the seam. "
                "Of all the blocks in reach, bounce off the one touched first."
            )
    return None


def first_in_the_list(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    faults = [other for other in evidence.faults if other.kind == "wrong-block"]
    if fault.kind != "wrong-block" or not all(
        other.step.blocks.after(other.blocks[0], other.blocks[1:]) for other in faults[:50]
    ):
        return None
    if not any(d.block is fault.blocks[0] and d.in_reach for d in encounter.damage):
        return None
    return (
        "Both were in reach, and the damaged one comes first in the list. "
        "Damage the one that is touched first."
    )


def broken_block(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    step, run = fault.step, fault.step.run
    if fault.kind != "phantom" or not (fault.turn and run.house_rules.broken_blocks_may_stand):
        return None
    area = step.ball.rect.grown(2 * step.v0.length)
    for part in run.parts:
        for at in part.candidates(area.left, area.top, area.right, area.bottom):
            block = part.blocks[at]
            is_gone = run.history.is_gone(block, step.frame - 1)
            if is_gone and step.depth_along(block, step.p0 + step.v0) > -step.slack:
                name = block_name(block, step.y_up)
                gone = max(f for f in run.history.change_frames(block.id) if f < step.frame)
                fact = f"That is where {name} stood until frame {gone}. "
                if run.house_rules.measured and run.house_rules.measured.broken_bricks_stand:
                    fact = f"There {name} is gone from the screen, and still solid. "
                return fact + ("Take a broken block out of the list that is tested.")
    return None


def square_hitbox(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    step = fault.step
    if fault.kind != "phantom" or not (fault.turn and fault.blocks):
        return None
    block = fault.blocks[0]
    boxes = (step.ball.at(at).rect for at in (step.p0, step.p0 + step.v0))
    is_round = "round" in (step.ball.shape, block.shape) and not block.outline
    if not (is_round and any(rect_hits_rect(box, block.end_rect) for box in boxes)):
        return None
    if approach_at_turn(step, block).to_block <= step.radius and block.shape == "box":
        return None
    return "Their bounding boxes did overlap, so the hitbox is square. Test the round shape."


def no_restitution(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if fault.kind != "slide":
        return None
    if fault.turn and fault.turn.is_slanted:
        return (
            "Its speed toward the face is removed, as v − (v·n)n does. "
            "Take it away twice, to reverse it: v − 2(v·n)n."
        )
    return (
        "Its speed toward the face is removed. Reverse it instead; in a physics "
        "engine, set restitution to 1 and its speed threshold to 0."
    )


# The first that fits is taken. Those that rest on the whole run come before the rest.
CAUSES: tuple[Cause, ...] = (
    one_bounce,
    long_frame,
    normals.balls_cling,
    normals.snag_at_a_join,
    normals.axis_for_normal,
    normals.edge_for_normal,
    normals.wrong_normal,
    normals.gains_height,
    normals.normal_not_unit,
    normals.bounding_box,
    flips_cancel,
    centre_only,
    centre_distance,
    two_at_once,
    misses_the_ends,
    above_a_speed,
    past_a_margin,
    one_axis,
    tests_the_end,
    exact_touch,
    block_moves,
    turns_while_leaving,
    face_behind_a_seam,
    first_in_the_list,
    broken_block,
    square_hitbox,
    no_restitution,
)
