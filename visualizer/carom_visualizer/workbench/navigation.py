"""Commands that move through time, or move the camera."""

from bisect import bisect_left, bisect_right

from carom import Finding, Rect
from carom.names import WHOLE_RUN_NOTES
from carom_visualizer.figure import framing
from carom_visualizer.workbench.bench import Workbench

_LOOK_AHEAD = 3000


def step(bench: Workbench, frames: int) -> None:
    bench.go(bench.frame + frames)
    keep_ball_in_view(bench)


def toggle_play(bench: Workbench) -> None:
    head = bench.playhead
    if head.playing:
        head.go(head.frame)
        keep_ball_in_view(bench)
        return
    if bench.frame >= bench.length:
        step(bench, -bench.frame)
    elif (
        head.t is None
        and head.frame
        and not (head.stop_at_hit or head.stop_at_fault or head.stop_at_block)
    ):
        head.t = 0.0  # play the step on show, from where its ball is drawn
    bench.opening, head.playing = False, bench.length > 0


def step_stage(bench: Workbench, by: int) -> None:
    """Through the solver's stages, and past either end to the whole frame."""
    head = bench.playhead
    head.playing, head.t = False, None
    trace = bench.moment().trace
    stops = [None, *range(len(trace.stages) if trace else 0)]
    head.stage = stops[((stops.index(head.stage) if head.stage in stops else 0) + by) % len(stops)]


def jump_to_event(bench: Workbench, by: int) -> None:
    """To the next hit or fault, or the one before."""
    events = bench.analysis.events()
    if by > 0 and bisect_right(events, bench.frame) == len(events):
        bench.analysis.work(bench.frame + _LOOK_AHEAD, bench.length, 0.1)
        events = bench.analysis.events()
    place = bisect_right(events, bench.frame) if by > 0 else bisect_left(events, bench.frame) - 1
    if not 0 <= place < len(events):
        bench.say(f"There is no hit {'after' if by > 0 else 'before'} this frame.")
        return
    bench.go(events[place])
    turned = bench.run.bends.get(bench.frame, {})
    if turned and bench.ball not in turned:
        bench.ball = min(turned)
    keep_ball_in_view(bench)


def go_to_finding(bench: Workbench, finding: Finding) -> None:
    bench.go(finding.key_frame)
    bench.ball = finding.ball
    is_local = finding.point and finding.kind not in WHOLE_RUN_NOTES
    zoom_to_contact(bench) if is_local else fit(bench)


def fit(bench: Workbench) -> None:
    bench.show(framing.scene_area(bench.run, bench.frame))


def zoom_to_contact(bench: Workbench) -> None:
    bench.show(framing.contact_area(bench.moment()))


def zoom(bench: Workbench, factor: float) -> None:
    bench.move_camera(bench.camera.zoomed(factor, bench.camera.viewport.centre))


def keep_ball_in_view(bench: Workbench) -> None:
    """Stepping never leaves the user looking at nothing.

    In the open, the view widens to hold both the ball and what it left, and narrows again as the
    ball comes back. Among walls there is always something near, so the view just follows.
    """
    ball, home = bench.chosen_ball, bench.home
    if ball is None:
        return
    if bench.framed and not bench.scene.arena:
        bench.framed = home
        bench.set_viewport(bench.camera.viewport)
        if not bench.camera.area.contains(ball.position):
            bench.framed = Rect.around(*home.corners(), *ball.rect.grown(home.width / 10).corners())
    elif not bench.camera.area.contains(ball.position):
        bench.move_camera(bench.camera._replace(centre=ball.position))
