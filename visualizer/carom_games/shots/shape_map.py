"""Measure what is solid about a slanted wall or a turned brick, along the normal of each face."""

from functools import partial
from itertools import islice
from statistics import median

from carom.geometry import Vec
from carom.run.measured import Outline
from carom.wording import number
from carom_games.recording.stored_shots import Steps
from carom_games.shapes import is_slanted_way
from carom_games.shots.field import Brick, Paddle, rect_of
from carom_games.shots.hitboxes import Hitbox
from carom_games.shots.probing import Prober, Reaction, find_edge, search_together
from carom_games.shots.rig import Rig
from carom_games.shots.setups import is_damaged
from carom_games.shots.slanted_targets import longest_faces, places_on

_MOST_PLACES = 4
_WAYS = ((1, 1), (1, -1), (-1, 1), (-1, -1))


def measure_shape(rig: Rig, setup: Steps, thing: Brick | Paddle) -> tuple[Outline, Hitbox]:
    field, prober = rig.field(setup), Prober(rig, setup)
    block, radius = field.shapes[thing.box], min(field.half)
    layout, before = rig.shooter.layout, rig.shooter.state(setup)
    places = [
        (centre - field.ball.reach(face.normal), face.normal)
        for face in longest_faces(block)
        if not (isinstance(thing, Paddle) and face.normal[thing.across] * thing.out > -0.1)
        for centre in islice(places_on(field, thing.box, face), 2)
    ]
    places = [*places[::2], *places[1::2]][:_MOST_PLACES]

    def are_solid(points: list[Vec]) -> list[bool | None]:
        # A game with a wrong normal may take a ball that comes in for one that leaves.
        answers = prober.probe([(point, way) for point in points for way in _WAYS])
        solid = list(map(has_hit, answers))
        by_point = (solid[n : n + len(_WAYS)] for n in range(0, len(solid), len(_WAYS)))
        return [any(own) or (None if None in own else False) for own in by_point]

    def has_hit(answer: Reaction | None) -> bool | None:
        if answer and isinstance(thing, Brick) and is_damaged(layout, thing, before, answer.after):
            return True
        return answer.has_reacted if answer else None

    limits, stride = (-radius, 2.5 * radius), max(1.0, min(radius / 2, 3.0))
    searches = [find_edge(partial(_along, *place), radius + 2, limits, stride) for place in places]
    edges = zip(places, search_together(searches, are_solid), strict=True)
    gaps = [(normal, edge.at) for (_, normal), edge in edges if edge and edge.is_sure]
    name = "the paddle" if isinstance(thing, Paddle) else "a brick"
    name = "a slanted wall" if thing in field.slants else name
    hitbox = _describe(gaps, field.half, 1.5 + prober.step, name)
    growth = median(gap for _, gap in gaps) if gaps else radius
    points = [
        corner + face.normal * growth for face in block.faces() for corner in (face.start, face.end)
    ]
    x, y, width, height = rect_of(thing.box)
    outline = Outline(
        "paddle" if isinstance(thing, Paddle) else "brick",
        (x, y, width, height),
        hitbox.form,
        tuple((round(x, 1), round(y, 1)) for x, y in points) if gaps else (),
        hitbox.fact,
    )
    return outline, hitbox


def _along(start: Vec, normal: Vec, gap: float) -> Vec:
    return start + normal * gap


def _describe(gaps: list[tuple[Vec, float]], half: Vec, error: float, name: str) -> Hitbox:
    """`gaps` are from a face to the ball's centre, where the game reacts.

    There are none if the game sweeps the ball's path, and so ignores a ball that is put there.
    """
    if not gaps:
        return Hitbox("whole")
    radius = min(half)
    as_round = median(gap - radius for _, gap in gaps)
    as_box = median(gap - abs(n.x) * half.x - abs(n.y) * half.y for n, gap in gaps)
    allowed, excess = max(error, radius / 2), min(as_round, as_box, key=abs)
    if abs(excess) <= allowed:
        can_tell = any(is_slanted_way(normal) for normal, _ in gaps)
        # A test that is made before the move reacts a step late, so only an early one tells.
        is_round = (as_round <= abs(as_box) or as_round <= error) if can_tell else None
        return Hitbox("whole", "", min(excess, radius / 2) * (excess > error - 1), is_round)
    if abs(as_round + radius) <= allowed:
        return Hitbox("centre-only", f"Only the ball's centre is tested against {name}.")
    where = f"{number(round(abs(excess)))} px {'before it touches' if excess > 0 else 'inside'}"
    return Hitbox("other-size", f"The ball turns {where} {name}.")
