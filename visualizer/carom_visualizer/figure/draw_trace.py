"""The marks of a trace. They are drawn by role; nothing here knows one solver from another."""

from carom.geometry import Rect, Vec
from carom.trace import Check, Mark
from carom.wording import surface_name
from carom_visualizer.figure.formulas import label_lines, verdict_role
from carom_visualizer.figure.moment import CheckKey, Moment
from carom_visualizer.figure.primitives import Spot
from carom_visualizer.figure.sketch import DASHED, DOTTED, Sketch

NORMAL_LENGTH = 40
_MOST_IN_DETAIL = 4
_MOST_CONTACTS = 40
_SMALLEST_BALL = 26
"""With a ball smaller than this on the screen, its tests would be one blot."""

_LAYER_OF = {
    "clamp": "clamp",
    "normal": "normals",
    "faces": "normals",
    "plane": "planes",
    "lead": "lead",
    "dot1": "dots",
    "dot2": "dots",
}


def layer_of(mark: Mark) -> str:
    return _LAYER_OF.get(mark.role, "guides")


def shown_checks(moment: Moment) -> dict[CheckKey, Check]:
    """Little by default: the tests that decided the step, and the one that is pointed at."""
    marked = {key: check for key, check in moment.checks.items() if check.marks}
    wanted = [key for key, check in marked.items() if not check.minor]
    if moment.rivals and moment.stage is None:
        wanted = []  # among several balls, one solver's tests would be a tangle
    elif moment.stage is not None:
        wanted = [key for key in wanted if key[0] == moment.stage] or wanted[-1:]
    # A passed test says more than the failed ones of its stage.
    decided = {key[0] for key in wanted if marked[key].passed}
    wanted.sort(key=lambda key: marked[key].passed is False and key[0] in decided)
    keys = sorted(wanted[:_MOST_IN_DETAIL]) + ([moment.focus] if moment.focus in marked else [])
    return {key: marked[key] for key in keys if key}


def is_close_up(sketch: Sketch, moment: Moment) -> bool:
    ball = moment.before(moment.ball)
    size = max(ball.width, ball.height, ball.velocity.length / 2) if ball else 0
    return size * sketch.camera.zoom >= _SMALLEST_BALL * sketch.scale


def draw_trace(sketch: Sketch, moment: Moment) -> None:
    checks = shown_checks(moment)
    if not is_close_up(sketch, moment):
        checks = {key: check for key, check in checks.items() if key == moment.focus}
    # Lengths along two normals at once are a tangle, so one test has them: the one that decides.
    measured = [key for key, check in checks.items() if any(m.role == "dot1" for m in check.marks)]
    measured.sort(key=lambda key: (key != moment.focus, not checks[key].passed))
    named = {
        mark.points for check in checks.values() for mark in check.marks if mark.role == "normal"
    }
    drawn: set[Mark] = set()
    for key, check in checks.items():
        painter = _CheckPainter(sketch, moment, key, check)
        for count, mark in enumerate(check.marks[:200]):
            lengths = mark.role in ("lead", "dot1", "dot2")
            if (lengths and measured and key != measured[0]) or (
                mark.role == "faces" and mark.points in named
            ):
                continue
            if sketch.shows(layer_of(mark)) and (mark.label or mark not in drawn):
                drawn.add(mark)
                painter.draw(count, mark)


def draw_contacts(sketch: Sketch, moment: Moment) -> None:
    close = is_close_up(sketch, moment)
    has_normal = sketch.shows("normals") and any(
        mark.role == "normal" and check.passed
        for check in shown_checks(moment).values()
        for mark in check.marks
    )
    for count, bounce in enumerate(moment.bounces[:_MOST_CONTACTS]):
        at = sketch.at(bounce.point)
        if close and sketch.shows("normals") and not has_normal:
            n = sketch.camera.turned(bounce.normal)
            _draw_normal(sketch, at, n, 1.0, ("bounce", count) if count < 2 else None)
        if sketch.shows("contact"):
            sketch.target(at, "text")
        if sketch.view.contains(at):
            sketch.keep_clear(Rect(*at, 0, 0).grown(8 * sketch.scale))
            sketch.figure.contacts.append(at)


def _draw_normal(sketch: Sketch, at: Vec, n: Vec, alpha: float, key: object) -> None:
    tip = at + n * (NORMAL_LENGTH * sketch.scale * (1 if key else 0.6))
    sketch.arrow(at, tip, "normal", 2.0 if key else 1.4, alpha)
    if key:
        sketch.label(("n", key), "n", tip, "normal", toward=n, rank=4)


class _CheckPainter:
    def __init__(self, sketch: Sketch, moment: Moment, key: CheckKey, check: Check) -> None:
        self.sketch, self.moment, self.key, self.check = sketch, moment, key, check
        self.lit = key == moment.focus
        pointed_at = moment.checks.get(moment.focus) if moment.focus else None
        self.alpha = 0.45 if pointed_at and pointed_at.marks and not self.lit else 1.0
        self.weight = 1.5 if self.lit else 1.0

    def draw(self, count: int, mark: Mark) -> None:
        sketch = self.sketch
        points = [sketch.at(point) for point in mark.points]
        if not all(abs(x) + abs(y) < 1e18 for x, y in points):
            return
        if mark.kind == "point":
            role = self._point(mark, points[0])
            anchor, toward = points[0], Vec(0, 0)
        elif mark.kind in ("box", "circle"):
            role, anchor, toward = self._box(mark, Rect.around(*points))
        else:
            role, middle, toward = self._line(mark, *points)
            if middle is None:
                return
            anchor = middle
        if mark.label:
            name, newline, values = mark.label.partition("\n")
            name = surface_name(name, sketch.camera.y_up and mark.role == "plane")
            lines = label_lines(name + newline + values, self.check, role, sketch.look.decimals)
            if mark.role == "plane":
                lines[0] = [span._replace(bold=True) for span in lines[0]]
            sketch.label(
                (self.check.name, mark.role, count),
                lines,
                anchor,
                small=mark.role in ("lead", "dot1", "dot2"),
                toward=toward,
                rank={"plane": 0, "dot1": 1, "dot2": 1, "lead": 6}.get(mark.role, 2),
                optional=mark.role == "lead",
                clearance=4 * sketch.scale * (mark.kind == "point"),
                spot=self.key,
            )

    def _point(self, mark: Mark, at: Vec) -> str:
        if mark.role == "lead":
            self.sketch.diamond(at, "text", self.alpha)
            self.sketch.keep_clear(Rect(*at, 0, 0).grown(4 * self.sketch.scale))
            return "muted"
        role = "clamp" if mark.role == "clamp" else verdict_role(self.check)
        self.sketch.dot(at, role, 3.6 * self.weight, alpha=self.alpha)
        self.sketch.figure.spots.append(Spot(self.key, line=(at, at)))
        return role

    def _box(self, mark: Mark, rect: Rect) -> tuple[str, Vec, Vec]:
        radius = rect.width / 2 if mark.kind == "circle" else 0.0
        if mark.role == "overlap":
            self.sketch.box(
                rect,
                radius,
                "dot1",
                0.35 * self.alpha,
                "dot1",
                1.4 * self.weight,
                self.alpha,
                ink=1,
            )
            return "dot1", rect.centre, Vec(0, 0)
        self.sketch.box(
            rect,
            radius,
            edge="clamp",
            width=self.weight,
            alpha=0.7 * self.alpha,
            dash=DOTTED,
            ink=0.4,
        )
        return "clamp", Vec(rect.centre.x, rect.top), Vec(0, -1)

    def _line(self, mark: Mark, a: Vec, b: Vec) -> tuple[str, Vec | None, Vec]:
        sketch, alpha, weight = self.sketch, self.alpha, self.weight
        along = (b - a).unit()
        role, toward, share = "clamp", along.perpendicular(), 0.5
        if mark.role in ("normal", "faces"):
            main = mark.role == "normal" and (self.check.passed is not False or self.lit)
            _draw_normal(
                sketch, a, along, alpha * (1 if main else 0.55), self.key if main else None
            )
            return "normal", a, along
        if mark.role == "plane":
            role, toward = verdict_role(self.check), self._away_from_ball(a, toward)
            far = along * (sketch.view.width + sketch.view.height + (a - sketch.view.centre).length)
            sketch.stroke([a - far, a + far], role, weight, 0.55 * alpha, DASHED, ink=0.5)
            sketch.stroke([a, b], role, 3.0 * weight if self.check.passed else 2.0 * weight, alpha)
        elif mark.role in ("dot1", "dot2"):
            # Side by side, so that neither hides the other or the leading point.
            role, side = mark.role, self._behind_the_ball(along.perpendicular())
            shift = side * ((7 if role == "dot1" else -7) * sketch.scale)
            a, b, toward = a + shift, b + shift, shift.unit() * 3
            share = 0.5 if role == "dot1" else 0.7
            if not along.length:
                return role, None, toward
            sketch.bar(a, b, role, 3.0 * weight, alpha)
        elif mark.role == "lead":
            sketch.stroke([a, b], "text", 1.0, 0.5 * alpha, DOTTED, ink=0.4)
        elif mark.role == "push":
            role = verdict_role(self.check)
            sketch.arrow(a, b, role, 1.8 * weight, alpha)
        else:
            sketch.stroke([a, b], role, 1.6 * weight, alpha, ink=1.5)
        sketch.figure.spots.append(Spot(self.key, line=(a, b)))
        return role, sketch.visible_middle(a, b, share), toward

    def _away_from_ball(self, on_line: Vec, side: Vec) -> Vec:
        ball = self.moment.before(self.moment.ball)
        return (
            -side if ball and side.dot(self.sketch.at(ball.position) - on_line) > 0 else side
        ) * 2

    def _behind_the_ball(self, side: Vec) -> Vec:
        ball = self.moment.before(self.moment.ball)
        heading = self.sketch.camera.turned(ball.velocity) + (1e-9, 1e-9) if ball else side
        return -side if side.dot(heading) > 0 else side
