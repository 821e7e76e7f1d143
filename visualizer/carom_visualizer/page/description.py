"""A figure in words, for a reader who cannot see it."""

from carom import Ball, Block, Rect
from carom.scene.shaping import own_rect
from carom.trace import Bounce
from carom.wording import counted
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.notation import shown

_MOST_BLOCKS, _MOST_BOUNCES, _MOST_BALLS, _MOST_POINTS = 4, 4, 3, 8


def describe(moment: Moment, area: Rect, decimals: int) -> str:
    before, after = moment.before(moment.ball), moment.after(moment.ball)
    said = [f"Frame {moment.frame}."]
    said.append(_ball(before, decimals) if before else "No ball is in play.")
    if any(gravity := moment.run.scene.gravity):
        said.append(f"Gravity adds {shown(gravity, decimals)} to the velocity in each frame.")
    if moment.run.scene.balls_collide:
        numbers = (n for n in range(moment.run.states.shape[1]) if n != moment.ball)
        others = [(n, b) for n in numbers if (b := moment.before(n)) and area.contains(b.position)]
        said += [
            f"Ball {n} starts at {shown(ball.position, decimals)}, with velocity "
            f"{shown(ball.velocity, decimals)}."
            for n, ball in others[:_MOST_BALLS]
        ]
    blocks = [block for block in moment.blocks.near(area) if not block.wall]
    if before:
        blocks.sort(key=lambda block: block.grown_by(before).distance(before.position))
    said += [_block(block, decimals) for block in blocks[:_MOST_BLOCKS]]
    if len(blocks) > _MOST_BLOCKS:
        said.append(f"The picture has {counted(len(blocks) - _MOST_BLOCKS, 'more block')}.")
    said += [_bounce(bounce, decimals) for bounce in moment.bounces[:_MOST_BOUNCES]]
    if after:
        ends = "The ball ends the frame" if moment.stage is None else "This stage leaves the ball"
        place, v = shown(after.position, decimals), shown(after.velocity, decimals)
        said.append(f"{ends} at {place}, with velocity {v}.")
    return " ".join(said)


def _ball(ball: Ball, decimals: int) -> str:
    size = f"of radius {shown(ball.radius, decimals)}"
    if ball.shape != "round":
        size = f"of {shown(ball.width, decimals)} by {shown(ball.height, decimals)}"
    place, v = shown(ball.position, decimals), shown(ball.velocity, decimals)
    return f"A ball {size} starts at {place}, with velocity {v}."


def _block(block: Block, decimals: int) -> str:
    if block.outline:
        return _shape(block, decimals)
    rect, kind = block.rect, "round block" if block.shape == "round" else "block"
    left, right, top, bottom = (
        shown(n, decimals) for n in (rect.left, rect.right, rect.top, rect.bottom)
    )
    return f"The {kind} “{block.id}” spans x from {left} to {right}, and y from {top} to {bottom}."


def _shape(block: Block, decimals: int) -> str:
    points = [shown(point, decimals) for point in block.points]
    radius = shown(block.radius, decimals)
    rounded = f", rounded by a radius of {radius}" * bool(block.radius)
    if rect := own_rect(block):
        size = f"{shown(rect.width, decimals)} by {shown(rect.height, decimals)}"
        turned = f", turned by {shown(block.angle, decimals)} degrees" * bool(block.angle)
        place = shown(rect.centre, decimals)
        return f"The block “{block.id}” is {size}, with its centre at {place}{turned}{rounded}."
    if len(points) == 2:
        kind = "capsule" if block.radius else "segment"
        return f"The {kind} “{block.id}” runs from {points[0]} to {points[1]}{rounded}."
    more = f" and {len(points) - _MOST_POINTS} more" * (len(points) > _MOST_POINTS)
    corners = ", ".join(points[:_MOST_POINTS])
    return f"The polygon “{block.id}” has the corners {corners}{more}{rounded}."


def _bounce(bounce: Bounce, decimals: int) -> str:
    point, normal = shown(bounce.point, decimals), shown(bounce.normal, decimals)
    return f"The ball bounces off “{bounce.block}” at {point}, where the normal is {normal}."
