"""The coming bounce off the chosen block, so that it stays in sight as the block is turned."""

from carom_visualizer.figure.draw_trace import draw_normal_at
from carom_visualizer.figure.draw_velocity import arrow_stretch, draw_split
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.pen import DASHED
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.workbench.bench import Workbench

_LOOK_AHEAD = 300


def draw_next_bounce(sketch: Sketch, bench: Workbench) -> None:
    """Draw n and the parts of v there, if the step on show has no bounce of its own."""
    block, run, number = bench.selection.block, bench.run, bench.selection.ball
    # A solver file would have to be asked for a second trace at each move.
    if not (block and run.can_rerun and sketch.shows("split")) or bench.revision.plugin:
        return
    if sketch.tells_a_story or bench.playhead.stage is not None or bench.moment().bounces:
        return
    ahead = range(bench.frame + 1, min(run.last_frame, bench.frame + _LOOK_AHEAD) + 1)
    frames = (n for n in ahead if block in run.hits.get(n, ()) and number in run.bends.get(n, ()))
    if (frame := next(frames, None)) is None:
        return
    moment = Moment(run, frame, ball=number)
    bounce = next((one for one in moment.bounces if one.block == block), None)
    if not (bounce and (ball := moment.before(number))):
        return
    ball = ball.at(bounce.centre).going(bounce.before)
    with sketch.mark("ball-next", "guide"):
        sketch.ball(ball, edge="muted", width=1.2, dash=DASHED, ink=0.6)
        at, rim = sketch.at(ball.position), sketch.rim(ball)
        sketch.tag(f"in frame {frame}", at, "muted", True, clearance=rim, optional=True)
    draw_normal_at(sketch, bounce, shows_value=True)
    stretch = arrow_stretch(ball, sketch.camera, 1.5 * sketch.scale)
    now = bench.moment().setting_out(number)
    draw_split(sketch, bounce, stretch, names_v=not (now and now.velocity == bounce.before))
