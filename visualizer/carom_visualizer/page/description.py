"""A figure in words, for a reader who cannot see it."""

from carom import Ball, Block, Rect
from carom.trace import Bounce
from carom.wording import counted
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.notation import shown

_MOST_BLOCKS, _MOST_BOUNCES = 4, 4


def describe(moment: Moment, area: Rect, decimals: int) -> str:
    before, after = moment.before(moment.ball), moment.after(moment.ball)
    said = [f"Frame {moment.frame}."]
    said.append(_ball(before, decimals) if before else "No ball is in play.")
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
    rect, kind = block.rect, "round block" if block.shape == "round" else "block"
    left, right, top, bottom = (
        shown(n, decimals) for n in (rect.left, rect.right, rect.top, rect.bottom)
    )
    return f"The {kind} “{block.id}” spans x from {left} to {right}, and y from {top} to {bottom}."


def _bounce(bounce: Bounce, decimals: int) -> str:
    point, normal = shown(bounce.point, decimals), shown(bounce.normal, decimals)
    return f"The ball bounces off “{bounce.block}” at {point}, where the normal is {normal}."
