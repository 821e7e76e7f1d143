"""What a story says of its fault, and of the blocks in it."""

from carom.run import Run
from carom.run.run import blocks_in_motion
from carom.scene import Ball, Block
from carom_visualizer.figure.draw_blocks import Remark
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.notation import number
from carom_visualizer.figure.story import Story, reversals

_WHAT_HAPPENED = {
    "tunnel": "passed through in one step",
    "no-bounce": "struck it, and went on",
    "wrong-side": "turned the wrong way",
    "phantom": "turned with nothing there",
    "teleport": "jumped in one frame",
    "escape": "got out through a wall",
    "slide": "slid along, and did not bounce",
    "drift": "each step loses its fractions",
}
_BY_CAUSE = {
    "axis-for-normal": "flipped along an axis, on a slant",
    "edge-for-normal": "reflected about the edge",
    "wrong-normal": "reflected about the wrong normal",
    "snag-at-a-join": "snagged at the join",
    "gains-height": "bounces higher than it fell",
    "bounding-box": "turned at the bounding box",
}


def remarks_on_blocks(story: Story) -> dict[str, Remark]:
    finding = story.finding
    if finding.kind == "wrong-block" and len(finding.blocks) == 2:
        damaged, struck = finding.blocks
        return {
            damaged: Remark("took the damage", "fail"),
            struck: Remark("should have taken it", "reference"),
        }
    return dict.fromkeys(finding.blocks[:2], Remark())


def what_happened(look: Look, run: Run, story: Story) -> str:
    finding = story.finding
    if finding.cause in _BY_CAUSE:
        return _BY_CAUSE[finding.cause]
    if finding.cause == "balls-cling":
        return f"they cling for {finding.last_frame - finding.frame + 1:,} frames"
    if finding.kind == "stuck":
        axis, times = reversals(run, finding)
        if times > 1:
            return f"{look.notation.name('v' + 'xy'[axis])} reverses {times:,} times"
        return f"held for {finding.last_frame - finding.frame + 1:,} frames"
    if finding.kind == "loop":
        return f"repeats every {finding.key_frame - finding.frame:,} frames"
    if finding.kind == "stall" and finding.blocks:
        return "left the wall along an axis"
    if finding.kind == "stall":
        return f"{finding.last_frame - finding.frame + 1:,} frames with no score"
    before, after = (run.ball_at(n, finding.ball) for n in (finding.frame - 1, finding.last_frame))
    if finding.kind == "speed" and before and after:
        speeds = (number(ball.velocity.length, look.decimals) for ball in (before, after))
        return "went from " + " to ".join(speeds)
    damaged = run.history.damaged.get(finding.key_frame, ())
    if finding.kind == "no-bounce" and set(damaged) & set(finding.blocks):
        return f"damaged {'both' if len(set(damaged)) == 2 else 'it'}, and went on"
    blocks = filter(None, map(blocks_in_motion(run, finding.frame - 1).get, finding.blocks))
    if finding.kind == "no-bounce" and before and any(_outruns(block, before) for block in blocks):
        return "was run over"
    return _WHAT_HAPPENED.get(finding.kind, "")


def _outruns(block: Block, ball: Ball) -> bool:
    """It comes at the ball, faster than the ball goes."""
    toward = block.grown_by(ball).outward(ball.position)
    return block.velocity.dot(toward) > max(0.7 * block.velocity.length, ball.velocity.length)
