"""Other solvers' paths, over this one's."""

from carom.run import Run
from carom.run.comparing import first_difference
from carom_visualizer.figure.draw_motion import draw_path
from carom_visualizer.figure.marks import slug
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import Span
from carom_visualizer.figure.theme import series

_RIVAL_DASHES = (7.0, 4.0), (2.0, 3.0), (12.0, 4.0), None


def draw_rivals(sketch: Sketch, moment: Moment) -> None:
    """Each other solver in its own colour and dash, named at its ball."""
    runs = [moment.run, *moment.rivals]
    for count, run in enumerate(runs):
        with sketch.mark(f"solver-{slug(run.solver)}", "rival"):
            _draw_rival(sketch, moment, run, count)
    parted = first_difference(runs)
    if parted and (ball := moment.run.ball_at(parted - 1, moment.ball)):
        with sketch.mark("parted", "rival"):
            sketch.diamond(at := sketch.at(ball.position), "text")
            words = f"they differ from frame {parted}"
            sketch.tag(words, at, "muted", True, clearance=sketch.rim(ball))


def _draw_rival(sketch: Sketch, moment: Moment, run: Run, count: int) -> None:
    frame, role, look = min(moment.frame, run.last_frame), series(count), sketch.look
    ball = run.ball_at(frame, moment.ball)
    if ball is None:
        return
    if count:
        first, last = max(0, frame - look.trail), frame + look.path_ahead * sketch.shows("ahead")
        dash = _RIVAL_DASHES[(count - 1) % 4]
        draw_path(sketch, run, moment.ball, first, last, role, 0.8, 1.5, dash)
        if moment.t is not None:
            place = Moment(run, frame, traced=False).place_at(moment.ball, moment.t)
            ball = ball.at(place or ball.position)
        sketch.ball(ball, fill=role, fill_alpha=0.12, edge=role, width=1.6, ink=0.8)
    name = [[Span(run.solver, role, True)]]
    sketch.tag(name, sketch.at(ball.position), rank=2, clearance=sketch.rim(ball))
