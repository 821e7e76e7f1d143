"""The marks of a trace. They are drawn by role; nothing here knows one solver from another."""

from collections.abc import Iterator

from carom.geometry import Rect, Vec
from carom.scene import Ball
from carom.trace import Bounce, Check, Mark
from carom.wording import surface_name
from carom_visualizer.figure.draw_velocity import is_close_up, is_split
from carom_visualizer.figure.formulas import FIELD, label_lines, symbols_in, verdict_role
from carom_visualizer.figure.marks import slug
from carom_visualizer.figure.moment import CheckKey, Moment
from carom_visualizer.figure.notation import SYMBOL, shown
from carom_visualizer.figure.pen import DASHED, DOTTED
from carom_visualizer.figure.primitives import Spot
from carom_visualizer.figure.shown_checks import Checks, all_checks, deciding_checks, main_checks
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.slow_bounce import ball_on_show, is_slow, way_out

NORMAL_LENGTH = 40
_LONGEST_NORMAL = 150
_BAR_GAP = 7
_MOST_CONTACTS = 40

# A role in a trace: the name of its mark, the kind of mark that it is, and its layers.
_KINDS = {
    "clamp": ("clamp", "clamp", {"clamp", "gap"}),
    "normal": ("n", "normal", {"normals"}),
    "faces": ("face-normals", "normal", {"normals"}),
    "plane": ("plane", "plane", {"planes"}),
    "lead": ("lead", "lead", {"lead"}),
    "on-plane": ("m", "plane", {"lead"}),
    "dot1": ("dot1", "dot", {"dots"}),
    "dot2": ("dot2", "dot", {"dots"}),
}
_NAMED_POINTS = ("lead", "on-plane")
"""The roles of the points from which the dot products are measured."""
_SHADOWS = {"block-shadow": "dot2", "ball-shadow": "ball"}
"""The colours of the two projections on a separating axis."""


def _kind_of(mark: Mark) -> tuple[str, str, set[str]]:
    name, kind, layers = _KINDS.get(mark.role) or (slug(mark.role) or "guide", "guide", {"guides"})
    is_named = mark.kind == "point" and SYMBOL.fullmatch(mark.label)
    return slug(mark.label) if is_named else name, kind, layers


def _checks_to_draw(sketch: Sketch, moment: Moment, in_a_story: bool) -> Checks:
    if in_a_story or not is_close_up(sketch, moment) or (moment.rivals and moment.stage is None):
        checks = {}
    elif sketch.shows("story") and moment.stage is None:
        checks = deciding_checks(moment)
    else:
        checks = all_checks(moment)
    if moment.focus and (pointed_at := moment.checks.get(moment.focus)) and pointed_at.marks:
        checks[moment.focus] = pointed_at
    return checks


def draw_trace(sketch: Sketch, moment: Moment, in_a_story: bool) -> None:
    checks, close = _checks_to_draw(sketch, moment, in_a_story), is_close_up(sketch, moment)
    is_spare = sketch.shows("story") and moment.stage is None
    # Lengths along two normals at once are a tangle, so one test has them: the one that decides.
    measured = [key for key, check in checks.items() if any(m.role == "dot1" for m in check.marks)]
    measured.sort(key=lambda key: key != moment.focus)
    normals = {m.points for check in checks.values() for m in check.marks if m.role == "normal"}
    drawn: set[Mark] = set()
    # On a slow ball these points would pile up, so there they wait to be asked for.
    names_points = sketch.shows("dots") and not is_slow(moment)
    own_names = {one.text for one in sketch.look.markup.drawings if sketch.shows("notes")}

    def is_wanted(mark: Mark, key: CheckKey) -> bool:
        if mark.role in (*_NAMED_POINTS, "dot1", "dot2") and measured and key != measured[0]:
            return False
        is_a_name = mark.role in _NAMED_POINTS and mark.kind == "point"
        if is_a_name and mark.label in own_names:
            return False  # the author has marked it
        if mark.role == "faces" and (sketch.shows("story") or mark.points in normals):
            return False
        if mark.role == "normal" and is_spare and moment.bounces and checks[key].passed:
            return False  # it is drawn at the contact
        is_shown = _kind_of(mark)[2] & sketch.look.layers or (key == moment.focus and is_spare)
        is_new = mark.label or mark not in drawn
        drawn.add(mark)
        return bool((is_shown or (is_a_name and names_points)) and is_new)

    has_normal = False
    for key, check in checks.items():
        marks = [mark for mark in check.marks[:200] if is_wanted(mark, key)]
        has_normal |= bool(check.passed) and any(mark.role == "normal" for mark in marks)
        _CheckPainter(sketch, moment, key, check).draw(marks)
    if is_spare and close and sketch.shows("clamp"):
        for key, check in list(main_checks(moment).items())[:4]:
            marks = [mark for mark in check.marks if mark.role == "clamp" and key not in checks]
            _CheckPainter(sketch, moment, key, check).draw(marks)
    if in_a_story:
        _draw_bounding_boxes(sketch, moment)
        return
    # The parts of v on a slant make no sense without its normal, however small the ball is.
    close |= is_split(sketch, moment) and moment.is_slanted(moment.bounces[0])
    _draw_contacts(sketch, moment, close and sketch.shows("normals") and not has_normal)


def _draw_bounding_boxes(sketch: Sketch, moment: Moment) -> None:
    """A story has no tests, but a box that is tested in place of the true shape is its cause."""
    if not sketch.shows("guides"):
        return
    found = {
        mark: (key, check)
        for key, check in sorted(moment.checks.items(), key=lambda pair: not pair[1].passed)
        for mark in check.marks
        if mark.role == "bounds" and not check.minor
    }
    for mark, (key, check) in list(found.items())[:2]:
        _CheckPainter(sketch, moment, key, check).draw([mark])


def _draw_contacts(sketch: Sketch, moment: Moment, with_normals: bool) -> None:
    bounces = moment.bounces[:_MOST_CONTACTS]
    for count, bounce in enumerate(bounces if with_normals else ()):
        ball = ball_on_show(moment) if sketch.is_spread else None
        draw_normal_at(sketch, bounce, count < 2, moment.is_slanted(bounce), ball)
    with sketch.mark("contact", "contact"):
        for bounce in bounces:
            at = sketch.at(bounce.point)
            if sketch.shows("contact"):
                sketch.target(at, "text")
            if sketch.view.contains(at):
                sketch.keep_clear(Rect(*at, 0, 0).grown(8 * sketch.scale))
                sketch.figure.contacts.append(at)


def draw_normal_at(
    sketch: Sketch,
    bounce: Bounce,
    is_labelled: bool = True,
    shows_value: bool = False,
    past: Ball | None = None,
) -> None:
    length = _normal_length(sketch, bounce, past) if is_labelled else None
    with sketch.mark("n", "normal"):
        _draw_normal(sketch, sketch.at(bounce.point), bounce.normal, length, 1.0, shows_value)


def _normal_length(sketch: Sketch, bounce: Bounce, past: Ball | None) -> float:
    """Make it pass through the ball's centre, where v and v' meet; or right `past` that ball."""
    zoom = sketch.camera.zoom / sketch.scale
    if (
        past
        and 0 < (far := way_out(past, bounce.point, bounce.normal) * zoom) < 2 * _LONGEST_NORMAL
    ):
        return far + 0.7 * NORMAL_LENGTH
    height = (bounce.centre - bounce.point).dot(bounce.normal) * zoom
    return NORMAL_LENGTH + (height if 0 < height < _LONGEST_NORMAL else 0)


def _draw_normal(
    sketch: Sketch, at: Vec, n: Vec, length: float | None, alpha: float, shows_value: bool = False
) -> None:
    """With no length it is small, and has no label."""
    way = sketch.camera.turned(n)
    tip = at + way * ((length or 0.6 * NORMAL_LENGTH) * sketch.scale)
    sketch.arrow(at, tip, "normal", 2.0 if length else 1.4, alpha)
    if length:
        sketch.term("n", n, tip, "normal", is_name=not shows_value, toward=way, rank=4)


def _grouped(marks: list[Mark]) -> Iterator[list[Mark]]:
    """Shapes of one name, with one label among them, are one mark of the figure."""
    group: list[Mark] = []
    for mark in marks:
        has_label = mark.label and any(other.label for other in group)
        if group and (has_label or _kind_of(mark)[0] != _kind_of(group[0])[0]):
            yield group
            group = []
        group.append(mark)
    yield from [group] if group else []


class _CheckPainter:
    def __init__(self, sketch: Sketch, moment: Moment, key: CheckKey, check: Check) -> None:
        self.sketch, self.moment, self.key, self.check = sketch, moment, key, check
        self.lit = key == moment.focus
        pointed_at = moment.checks.get(moment.focus) if moment.focus else None
        self.alpha = 0.45 if pointed_at and pointed_at.marks and not self.lit else 1.0
        self.weight = 1.5 if self.lit else 1.0
        self.other_anchor: Vec | None = None
        """A second place for the label of the shape that was drawn last."""

    def draw(self, marks: list[Mark]) -> None:
        has_bars = any(mark.role == "dot1" for mark in marks)
        for group in _grouped(marks):
            with self.sketch.mark(*_kind_of(group[0])[:2]):
                for mark in group:
                    self._draw(mark, has_bars)

    def _draw(self, mark: Mark, has_bars: bool) -> None:
        sketch = self.sketch
        points = [sketch.at(point) for point in mark.points]
        if not all(abs(x) + abs(y) < 1e18 for x, y in points):
            return
        anchor: Vec | None
        self.other_anchor = None
        if mark.kind == "point":
            role, anchor, toward = self._point(mark, points[0]), points[0], Vec(0, 0)
        elif mark.kind in ("box", "circle"):
            role, anchor, toward = self._box(mark, Rect.around(*points))
        else:
            role, anchor, toward = self._line(mark, *points)
        if not mark.label:
            return
        text, values = self._text(mark, has_bars), self.check.values
        lines = label_lines(text, self.check, role, sketch.look.notation)
        if mark.role == "plane":
            lines[0] = [lines[0][0]._replace(bold=True), *lines[0][1:]] if lines[0] else []
        symbols = symbols_in(text, self.check)
        fields = [name for name in FIELD.findall(text) if name in values] or symbols
        for count, place in enumerate(filter(None, (anchor, self.other_anchor))):
            sketch.tag(
                lines,
                place,
                small=mark.role in _NAMED_POINTS,
                value=shown(values[fields[-1]], sketch.look.decimals) if fields else "",
                symbols=symbols,
                toward=toward,
                rank={"plane": 2, "dot1": 0, "dot2": 0, "lead": -1, "on-plane": -1}.get(
                    mark.role, 2
                ),
                optional=mark.role in _NAMED_POINTS and not self.lit,
                clearance=4 * sketch.scale * (mark.kind == "point"),
                spot=self.key,
                second_choice=count > 0,
            )

    def _text(self, mark: Mark, has_bars: bool) -> str:
        """Where the dot products are drawn as bars, their numbers stand there, and only there."""
        if mark.role in ("dot1", "dot2") and mark.label in self.check.values:
            return f"{{{mark.label}}}"
        if mark.role != "plane":
            return mark.label
        name, *lines = mark.label.split("\n")
        name = surface_name(name, self.sketch.camera.y_up)
        rest = [line for line in lines if FIELD.findall(line) != ["dot1", "dot2"]]
        if has_bars and len(rest) == 1 < len(lines):
            return f"{name}:  {rest[0]}"
        return "\n".join([name, *lines])

    def _point(self, mark: Mark, at: Vec) -> str:
        if mark.role in _NAMED_POINTS:
            self.sketch.diamond(at, "text", self.alpha)
            self.sketch.keep_clear(Rect(*at, 0, 0).grown(4 * self.sketch.scale))
            return "muted"
        role = "clamp" if mark.role == "clamp" else verdict_role(self.check)
        self.sketch.dot(at, role, 3.6 * self.weight, alpha=self.alpha)
        self.sketch.figure.spots.append(Spot(self.key, line=(at, at)))
        return role

    def _box(self, mark: Mark, rect: Rect) -> tuple[str, Vec | None, Vec]:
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
        if mark.role == "bounds":
            return self._bounds(rect)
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

    def _bounds(self, rect: Rect) -> tuple[str, Vec | None, Vec]:
        """Its label stands on a side that is in view, since a long slant's box is mostly not."""
        sketch, corners = self.sketch, rect.corners()
        sketch.stroke(corners, "normal", 1.4 * self.weight, self.alpha, DASHED, True, ink=0.6)
        for face in rect.faces():
            if middle := sketch.visible_middle(face.start, face.end, 0.75):
                return "normal", middle, face.normal
        return "normal", None, Vec(0, 0)

    def _line(self, mark: Mark, a: Vec, b: Vec) -> tuple[str, Vec | None, Vec]:
        sketch, alpha, weight = self.sketch, self.alpha, self.weight
        along = (b - a).unit()
        role, toward, share = "clamp", along.perpendicular(), 0.5
        if mark.role in ("normal", "faces"):
            main = mark.role == "normal" and (self.check.passed is not False or self.lit)
            n, length = (mark.points[1] - mark.points[0]).unit(), NORMAL_LENGTH if main else None
            _draw_normal(sketch, a, n, length, alpha * (1 if main else 0.55))
            return "normal", a, along
        if mark.role == "plane":
            role, toward = verdict_role(self.check), self._away_from_ball(a, toward)
            far = along * (sketch.view.width + sketch.view.height + (a - sketch.view.centre).length)
            sketch.stroke([a - far, a + far], role, weight, 0.55 * alpha, DASHED, ink=0.6)
            ball = self.moment.before(self.moment.ball)
            is_a_near = ball and (sketch.at(ball.position) - (a + b) / 2).dot(along) < 0
            self.other_anchor = sketch.visible_middle(a, b, 0.85 if is_a_near else 0.15)
            sketch.stroke([a, b], role, 3.0 * weight if self.check.passed else 2.0 * weight, alpha)
        elif mark.role in ("dot1", "dot2"):
            given = self.check.values.get("n")
            way = sketch.camera.turned(given).unit() if isinstance(given, Vec) else along
            across = way.perpendicular()
            role, shift = mark.role, self._beside(mark.role, across)
            if shift.length > 2 * _BAR_GAP * sketch.scale and role == "dot2":
                sketch.stroke([a, a + shift], "muted", 1.0, 0.7, DOTTED, ink=0.3)
            other = self._beside("dot2" if role == "dot1" else "dot1", across)
            a, b, toward = a + shift, b + shift, (shift - other).unit() * 3
            share = 0.5 if role == "dot1" else 0.7
            self.other_anchor = b
            if not along.length:
                return role, a, toward
            sketch.bar(a, b, role, 3.0 * weight, alpha)
        elif mark.role == "lead":
            sketch.stroke([a, b], "text", 1.0, 0.5 * alpha, DOTTED, ink=0.4)
        elif mark.role in _SHADOWS:
            role = _SHADOWS[mark.role]
            sketch.bar(a, b, role, 3.5 * weight, alpha)
        elif mark.role in ("axis", "drop"):
            role, dash = "muted", DOTTED if mark.role == "drop" else None
            sketch.stroke([a, b], role, weight, 0.7 * alpha, dash, ink=0.3)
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

    def _beside(self, role: str, side: Vec) -> Vec:
        """How far a bar is moved: off the other, and off a ball that is slow or comes head on."""
        sketch, ball = self.sketch, self.moment.before(self.moment.ball)
        heading = sketch.camera.turned(ball.velocity) + (1e-9, 1e-9) if ball else side
        side = -side if side.dot(heading) > 0 else side
        is_in_the_way = abs(side.dot(heading.unit())) < 0.35 or sketch.is_spread
        clear = sketch.rim(ball) + 2.2 * _BAR_GAP * sketch.scale if ball and is_in_the_way else 0.0
        gap = _BAR_GAP * sketch.scale * (1 if role == "dot1" else -1)
        return side * (clear + gap)
