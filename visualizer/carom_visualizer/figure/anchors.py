"""The live places that a drawing can be tied to."""

from collections.abc import Iterator

from carom.geometry import Rect, Vec, clamp_point, rotate
from carom.scene import Block
from carom.scene.markup import ANCHORS, PARTS
from carom.scene.shaping import own_rect
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.shown_checks import deciding_checks


def place_of(moment: Moment, point: Vec | str) -> Vec | None:
    """None if this step has no such place."""
    if not isinstance(point, str):
        return point
    owner, _, part = point.rpartition(".")
    if not owner:
        return _places_of_the_step(moment).get(point)
    body = moment.before(moment.ball) if owner == "ball" else None
    if body is None and (block := moment.blocks.get(owner)):
        return _part_of_block(moment, block.after(moment.t or 0), part)
    return _part(moment, body.rect, body.shape == "round", part) if body else None


def places_near(moment: Moment, area: Rect) -> Iterator[tuple[str, Vec]]:
    """Every named place in `area`. Of two at one place, the first is the better name."""
    names = [*ANCHORS, *(f"ball.{part}" for part in PARTS if "-" not in part)]
    blocks = [block for block in moment.blocks.near(area) if not block.wall]
    names += [f"{block.id}.{part}" for block in blocks[:12] for part in PARTS]
    of_the_step = _places_of_the_step(moment)
    for name in sorted(names, key=lambda name: name in ("q", "m", "e0", "e1")):  # words first
        place = of_the_step.get(name) if name in ANCHORS else place_of(moment, name)
        if place and area.contains(place):
            yield name, place


def nearest_block(moment: Moment) -> Block | None:
    """The one that the ball strikes, or else the nearest to it."""
    struck = (moment.blocks.get(bounce.block) for bounce in moment.bounces)
    ball = moment.after(moment.ball) or moment.before(moment.ball)
    block = next(filter(None, struck), None)
    return block if block or ball is None else moment.blocks.nearest(ball.position)


def _part_of_block(moment: Moment, block: Block, part: str) -> Vec:
    """A rect's parts turn with it. A polygon's are its points nearest to its bounding box's."""
    if not block.outline:
        return _part(moment, block.rect, block.shape == "round", part)
    if rect := own_rect(block):
        return rotate(_part(moment, rect, False, part), block.angle, rect.centre)
    return block.nearest(_part(moment, block.rect, False, part))


def _part(moment: Moment, rect: Rect, is_round: bool, part: str) -> Vec:
    """Top is the top as it is drawn."""
    row, column = divmod(PARTS.index(part), 3)
    way = Vec(column - 1, 1 - row if moment.run.scene.y_axis == "up" else row - 1)
    way = way.unit() if is_round else way
    return rect.centre + (way.x * rect.width / 2, way.y * rect.height / 2)


def _places_of_the_step(moment: Moment) -> dict[str, Vec]:
    before, after = moment.setting_out(moment.ball), moment.after(moment.ball)
    places: dict[str, Vec] = {}
    if before:
        tested = moment.stages[0].ball.position if moment.stages else before.position
        places |= {"ball": before.position, "tested": tested}
        places["v"] = before.position + before.velocity
        if block := nearest_block(moment):
            places["q"] = (
                block.nearest(tested) if block.outline else clamp_point(tested, block.rect)
            )
    if after:
        places |= {"after": after.position, "v-after": after.position + after.velocity}
    for bounce in moment.bounces[:1]:
        leaves = moment.leaves_from if len(moment.bounces) == 1 else None
        leaves, up = leaves or bounce.centre, bounce.normal * bounce.before.length
        places |= {"bounce": bounce.centre, "leaves": leaves, "contact": bounce.point}
        if bounce.before.dot(bounce.normal) < 0:  # a ball that was leaving has no angle in
            places |= {"in": bounce.centre - bounce.before, "normal": bounce.centre + up}
            places |= {"out": leaves + bounce.after, "out-normal": leaves + up}
    for check in reversed(deciding_checks(moment).values()):
        places |= {
            name: at for name in ("m", "e0", "e1") if isinstance(at := check.values.get(name), Vec)
        }
    return places
