"""Commands that move through time, or move the camera."""

from bisect import bisect_left, bisect_right

from carom import Finding, Rect
from carom.names import WHOLE_RUN_NOTES
from carom_visualizer.figure import framing
from carom_visualizer.figure.moment import in_step
from carom_visualizer.key_labels import key_label
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.revision import Revision
from carom_visualizer.workbench.viewport import Outlook

_LOOK_AHEAD = 3000
_HANDLE_ROOM = 24
_MOST_WIDENINGS = 3


def go_to_frame(bench: Workbench, frame: int) -> None:
    first = bench.run.first_frame
    if frame < first == bench.frame and bench.revision.earlier:
        bench.messages.say(
            f"The frames before {first} led up to your edit. "
            f"To go back to them, undo it with {key_label('Ctrl+Z')}."
        )
    bench.go(frame)
    keep_ball_in_view(bench)


def step(bench: Workbench, frames: int) -> None:
    go_to_frame(bench, bench.frame + frames)


def restart(bench: Workbench) -> None:
    go_to_frame(bench, bench.run.first_frame)


def go_to_end(bench: Workbench) -> None:
    go_to_frame(bench, bench.length)


def toggle_play(bench: Workbench) -> None:
    head, first = bench.playhead, bench.part.first
    if head.playing:
        go_to_frame(bench, head.frame)
        return
    if bench.frame >= bench.last_to_play:
        go_to_frame(bench, first)
    elif head.t is None and head.frame > first and not head.stops.any:
        bench.set_playhead(t=0.0)  # play the step on show, from where its ball is drawn
    bench.set_playhead(playing=bench.last_to_play > first)


def show_stage(bench: Workbench, stage: int | None) -> None:
    bench.set_playhead(playing=False, stage=stage, t=None)


def show_time(bench: Workbench, t: float | None) -> None:
    bench.set_playhead(playing=False, stage=None, t=t)


def place_after(now: int | None, by: int, count: int) -> int | None:
    """Step among a frame's stages or lines. Past either end is None, for the whole frame."""
    stops = [None, *range(count)]
    return stops[((stops.index(now) if now in stops else 0) + by) % len(stops)]


def step_stage(bench: Workbench, by: int) -> None:
    """Through the solver's stages, and past either end to the whole frame."""
    now = bench.playhead.stage
    show_stage(bench, None)
    trace = bench.moment().trace
    show_stage(bench, place_after(now, by, len(trace.stages) if trace else 0))


def jump_to_event(bench: Workbench, by: int) -> None:
    """To the next hit or fault, or the one before."""
    events = bench.analysis.events()
    if by > 0 and bisect_right(events, bench.frame) == len(events):
        bench.analysis.work(bench.frame + _LOOK_AHEAD, bench.length, 0.1)
        events = bench.analysis.events()
    place = bisect_right(events, bench.frame) if by > 0 else bisect_left(events, bench.frame) - 1
    if not 0 <= place < len(events):
        bench.messages.say(f"There is no hit {'after' if by > 0 else 'before'} this frame.")
        return
    turned = bench.run.bends.get(events[place], {})
    if turned and bench.selection.ball not in turned:
        bench.select(ball=min(turned))
    go_to_frame(bench, events[place])


def go_to_finding(bench: Workbench, finding: Finding) -> None:
    bench.go(finding.key_frame)
    bench.select(ball=finding.ball)
    is_local = finding.point and finding.kind not in WHOLE_RUN_NOTES
    zoom_to_contact(bench) if is_local else fit(bench)


def fit(bench: Workbench) -> None:
    bench.show(framing.scene_area(bench.run, bench.frame))


def zoom_to_contact(bench: Workbench) -> None:
    bench.show(framing.contact_area(bench.moment(), bench.look.layers))


def toggle_story(bench: Workbench) -> None:
    """A story takes more room than its step, so a view that fits the one then fits the other."""
    fits = bench.viewport.area == framing.contact_area(bench.moment(), bench.look.layers)
    bench.restyle(layers=bench.look.layers ^ {"story"})
    if fits:
        zoom_to_contact(bench)


def zoom(bench: Workbench, factor: float) -> None:
    bench.viewport.move(bench.camera.zoomed(factor, bench.camera.viewport.centre))


def _balls_on_show(bench: Workbench) -> list[Rect]:
    """The chosen ball, wherever it is drawn in this step."""
    moment, number = bench.moment(), bench.selection.ball
    ball = moment.before(number) or moment.after(number)
    if ball is None:
        return []
    if bench.playhead.playing:
        return [ball.at(moment.place_at(number, moment.t or 0) or ball.position).rect]
    return [ball.at(waypoint.at).rect for waypoint in moment.waypoints(number)]


def is_ball_in_view(bench: Workbench) -> bool:
    return any(bench.camera.area.contains(rect.centre) for rect in _balls_on_show(bench))


def keep_ball_in_view(bench: Workbench) -> None:
    """Among walls there is always something near, so the view just follows. Elsewhere it widens."""
    balls, arena = _balls_on_show(bench), bench.scene.arena
    if not balls:
        return
    is_in_the_open = arena is None or not arena.rect.contains(balls[-1].centre)
    if arena and is_in_the_open and bench.playhead.playing:
        return  # a ball that is lost is not worth leaving the level for
    step = Rect.around(*(corner for rect in balls for corner in rect.corners()))
    bench.viewport.follow(step, balls[0].centre, is_in_the_open, smoothly=bench.playhead.playing)


def keep_handles_in_view(bench: Workbench) -> None:
    """Widen the view until the ball, the tip of its arrow and the chosen block can be dragged."""
    for _ in range(_MOST_WIDENINGS):  # a wider view may draw the arrow longer
        ball, camera = bench.chosen_ball, bench.camera
        if ball is None:
            return
        ball = in_step(bench.run, ball)
        tip = ball.position + ball.velocity * bench.stretch_of(bench.selection.ball, ball)
        handles = [ball.position, *[tip] * ("velocity" in bench.look.layers)]
        if block := bench.moment().blocks.get(bench.selection.block or ""):
            handles.append(block.nearest(camera.centre))
        room = _HANDLE_ROOM * bench.look.scale / camera.zoom
        if all(map(camera.area.grown(-room / 2).contains, handles)):
            return
        wanted = Rect.around(*handles).grown(max(2 * room, ball.width))
        bench.show(Rect.around(*bench.viewport.area.corners(), *wanted.corners()))


class HandleKeeper:
    """Calls `keep_handles_in_view` once after each edit, when its drag has ended.

    Undo and redo bring back the view that went with their revision.
    """

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._revision = bench, bench.revision
        self._outlooks: dict[int, tuple[Revision, Outlook]] = {}
        """By the id of each revision, which is held so that its id stays its own."""
        self.tick()

    def tick(self) -> None:
        bench, revision = self._bench, self._bench.revision
        if bench.gesture is not None:
            return
        if revision is not self._revision:
            self._revision = revision
            if known := self._outlooks.get(id(revision)):
                bench.viewport.return_to(known[1])
            else:
                keep_handles_in_view(bench)
        self._outlooks[id(revision)] = revision, bench.viewport.outlook


def play(bench: Workbench, seconds: float) -> bool:
    """`Workbench.tick`, with the view on the ball unless the user has moved it away."""
    follows = bench.playhead.playing and (bench.viewport.is_following or is_ball_in_view(bench))
    busy = bench.tick(seconds)
    if follows:
        keep_ball_in_view(bench)
    return busy
