"""A pen for one pane: it takes the scene's places, and puts down named marks and their labels."""

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from carom.geometry import Point, Rect, Vec, clamp
from carom.scene import Ball, Block, MarkStyle
from carom.scene.arrangement import LabelBox
from carom.trace import Value
from carom_visualizer.figure import clipping, leaders
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.contours import contour_of
from carom_visualizer.figure.kept_labels import LabelMemory
from carom_visualizer.figure.label_layout import Placed
from carom_visualizer.figure.labels import Label
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.marks import colour_role, marked, styles_in
from carom_visualizer.figure.notation import SYMBOL, shown
from carom_visualizer.figure.pen import Pen
from carom_visualizer.figure.picking import ground_under
from carom_visualizer.figure.primitives import (
    Box,
    Clip,
    Dots,
    Figure,
    Fill,
    Group,
    MarkLabel,
    Primitive,
    Spot,
    Stroke,
)
from carom_visualizer.figure.text import (
    Line,
    Span,
    block_size,
    line_width,
    set_lines,
    split_outside_code,
    unset_formulas,
    with_maths,
    wrap,
)

TYPE_SIZE = 14.4
_WIDEST_LABEL = 330
_MOST_LINED_UP = 3
_ANCHOR_SLACK = 60
"""A label stays in its earlier box until its anchor has moved so far. Then it goes along."""
_LINE_BREAK = " // "
"""In a label that is typed on one line."""


class Sketch(Pen):
    def __init__(self, figure: Figure, camera: Camera, look: Look, pane: int = 0) -> None:
        super().__init__(figure, camera.viewport, look.scale)
        self.camera, self.look, self.at, self.pane = camera, look, camera.to_screen, pane
        self.size = TYPE_SIZE * look.scale
        self.styles = styles_in(look.markup, pane)
        self.busy_ground = False
        """Something is drawn all over, so every label needs a plate."""
        self.shows_through = False
        """There is a picture underneath, so blocks are only outlined."""
        self.tells_a_story = False
        """A fault's paths are drawn in place of the step."""
        self.is_spread = False
        """A slow bounce is drawn with its arrows outside the ball."""
        self.roles: dict[str, str] = {}
        """The kinds of mark that are drawn, each with the author's colour for it, or ""."""
        self._labels: list[Label] = []
        self._mark, self._names = "", set[str]()
        self._lines_of: dict[str, slice] = {}
        """Each mark's part of the obstacles' lines."""
        self._boxes = {one.name: one for boxes in look.boxes[pane : pane + 1] for one in boxes}
        self._first_item = len(figure.items)
        self.add(Clip(self.view))

    def shows(self, layer: str) -> bool:
        return layer in self.look.layers

    @contextmanager
    def mark(self, name: str, role: str) -> Iterator[None]:
        """What is drawn and labelled within is one mark. A second "n" in a pane is "n-2"."""
        stem, count = name, 1
        while name in self._names:
            name = f"{stem}-{(count := count + 1)}"
        self._mark, style, figure = name, self.styles.get(name), self.figure
        lists: list[list[Any]] = [self._labels, figure.spots, figure.labels, figure.dropped]
        lists += [self.obstacles.lines, self.obstacles.areas, self.obstacles.forbidden]
        lists += [self.obstacles.texts, self.obstacles.leaders]
        lengths, start = [len(one) for one in lists], len(figure.items)
        first_line = len(self.obstacles.lines)
        with marked(figure, name, role, style):
            yield
            if style and style.text and len(self._labels) == lengths[0]:
                self._label_anew(figure.items[start:])
            if len(self._labels) > lengths[0] or len(figure.items) > start:
                self._names.add(name)
                figure.marks[name] = role
        if style and style.hidden:
            for one, length in zip(lists, lengths, strict=True):
                del one[length:]
        elif len(figure.items) > start:
            self.roles.setdefault(role, colour_role(style) or "")
        self._lines_of[name] = slice(first_line, len(self.obstacles.lines))
        self._mark = ""

    def _label_anew(self, items: list[Primitive]) -> None:
        """For a mark that has no label until its author gives it one."""
        for item in items:
            if isinstance(item, Box):
                rect = Rect(*item[:4])
                reach = min(rect.width, rect.height, 120 * self.scale) / 2
                self.tag("", rect.centre, item.edge or item.fill or "text", clearance=reach)
                return
            if isinstance(item, Stroke | Fill | Dots):
                half = len(item.points) // 2
                ends = Vec(*item.points[half - 1]), Vec(*item.points[half])
                if middle := self.visible_middle(*ends):
                    self.tag("", middle, item.role)
                    return

    def ball(self, ball: Ball, **style: Any) -> None:
        rect = self.camera.rect_to_screen(ball.rect)
        rect = rect.grown(max(0.0, 2 * self.scale - min(rect.width, rect.height) / 2))
        self.box(rect, rect.width / 2 if ball.shape == "round" else 0.0, **style)

    def block(
        self,
        block: Block,
        fill: str | None = None,
        fill_alpha: float = 1.0,
        edge: str | None = None,
        width: float = 1.5,
        alpha: float = 1.0,
        dash: tuple[float, float] | None = None,
        ink: float = 0.0,
        grown_by: Ball | None = None,
    ) -> None:
        """Draw a block of any shape, or its Minkowski sum with the ball `grown_by`."""
        if not block.outline:
            grown = grown_by and block.grown_by(grown_by)
            rect, radius = (grown.bounds, grown.radius) if grown else (block.rect, block.radius)
            rect, radius = self.camera.rect_to_screen(rect), radius * self.camera.zoom
            self.box(rect, radius, fill, fill_alpha, edge, width, alpha, dash, ink)
            return
        ring, stretches = contour_of(block, self.camera, grown_by)
        if fill:
            self.fill(ring, fill, fill_alpha, convex=stretches is None)
        if edge and len(ring) > 1:
            is_line = len(ring) == 2
            width += 1.0 * is_line  # it has no fill to show it by
            for points in stretches or [ring]:
                self.stroke(points, edge, width, alpha, dash, not (stretches or is_line), ink)

    def sweep(self, ball: Ball, start: Point, end: Point, role: str, alpha: float) -> None:
        """All that `ball` covers on its way from `start` to `end`."""
        a, b = self.at(start), self.at(end)
        half = Vec(ball.width, ball.height) * (self.camera.zoom / 2)
        if ball.shape == "round":
            side = math.atan2(b.y - a.y, b.x - a.x) + math.pi / 2
            points = clipping.arc(a, half.x, side, math.pi, self.view)
            points += clipping.arc(b, half.x, side + math.pi, math.pi, self.view)
        else:
            # Clockwise, each corner comes from the end at which its two faces lead.
            points = []
            for corner in Rect(0, 0, 0, 0).grown(*half).corners():
                normals = [(corner.x, 0.0), (0.0, corner.y)][
                    :: 1 if corner.x * corner.y > 0 else -1
                ]
                ends = [b if (b - a).dot(normal) > 0 else a for normal in normals]
                points += [end + corner for end in dict.fromkeys(ends)]
        self.fill(points, role, alpha)

    def visible_middle(self, a: Vec, b: Vec, share: float = 0.5) -> Vec | None:
        part = clipping.clip_segment(a, b, self.view.grown(-10 * self.scale))
        return part and Vec(*part[0]) + (Vec(*part[1]) - part[0]) * share

    def rim(self, ball: Ball) -> float:
        """How far a label stands off a ball's centre."""
        return min(max(ball.width, ball.height) * self.camera.zoom / 2, 90 * self.scale)

    def term(
        self,
        formula: str,
        value: Value,
        anchor: Vec | None,
        role: str,
        is_name: bool = False,
        more: str = "",
        **how: Any,
    ) -> None:
        """A label such as "v = (3, 4)", in the author's notation, and then `more`."""
        written, symbols = shown(value, self.look.decimals), tuple(SYMBOL.findall(formula))
        text = self.look.notation.term(formula, written, is_name) + more
        self.tag(text, anchor, role, value=written, symbols=symbols, **how)

    def tag(
        self,
        text: str | list[Line],
        anchor: Vec | None,
        role: str = "text",
        small: bool = False,
        value: str = "",
        key: Hashable = 0,
        **how: Any,
    ) -> None:
        """Label the mark that is being drawn. A new text may keep `value`, the number in it.

        A mark with several labels gives each a `key`. Those cannot be pinned or renamed.
        """
        style = self.styles.get(self._mark) or MarkStyle(self._mark)
        if anchor is None or not self.view.contains(anchor) or style.text == "":
            return
        size = self.size * (0.9 if small else 1)
        lines = (
            [[Span(one, role)] for one in split_outside_code(text, _LINE_BREAK)]
            if isinstance(text, str)
            else text
        )
        template = _LINE_BREAK.join("".join(span.text for span in line) for line in lines)
        if value:
            template = re.sub(rf"(?<![\w.−]){re.escape(value)}(?![\w.])", "{}", template, count=1)
        if style.text and not key:
            template, how["optional"] = style.text, False
            # Each line keeps the colour and the weight that it had.
            looks = [line[0] for line in lines if line] or [Span("", role)]
            lines = [
                [looks[min(n, len(looks) - 1)]._replace(text=self.look.notation.filled(one, value))]
                for n, one in enumerate(split_outside_code(template, _LINE_BREAK)[:6])
            ]
        if colour := colour_role(style):
            lines = [[span._replace(role=colour) for span in line] for line in lines]
        if style.pin is not None and not key:
            if how.get("second_choice") and self._labels and self._labels[-1].mark == self._mark:
                return
            how["pin"], how["second_choice"] = style.pin * self.scale, False
        room = min(_WIDEST_LABEL * self.scale, self.view.width - 16 * self.scale)
        lines = [part for line in lines for part in self.set_in(line, size, room, 6)]
        self._labels.append(
            Label((self._mark, key), lines, anchor, size, mark=self._mark, template=template, **how)
        )

    def set_in(self, spans: Line, size: float, width: float, most_lines: int) -> list[Line]:
        """Text that may hold maths, wrapped to a width."""
        for span in spans:
            self.figure.dropped += unset_formulas(span.text)
        line, size, width = with_maths(spans), size / self.scale, width / self.scale
        fits = all(span.text.isprintable() for span in line) and line_width(line, size) <= width
        return [line] if fits else wrap(line, size, width, most_lines)

    def measure(self, lines: Sequence[Line], size: float) -> Vec:
        """Give the room that `write_scaled` takes."""
        return Vec(*block_size(lines, size / self.scale)) * self.scale

    def write_scaled(self, lines: Sequence[Line], x: float, top: float, size: float) -> None:
        """Write text as at scale 1, and enlarge it, so that it has the same shape at any scale."""
        k = self.scale
        for item in set_lines(lines, 0, 0, size / k):
            self.add(item._replace(x=x + item.x * k, y=top + item.y * k, size=item.size * k))

    def keep_clear(self, rect: Rect) -> None:
        self.obstacles.forbidden.append(rect)

    def take_room(self, rect: Rect) -> None:
        """For text that lies where it is put."""
        self.keep_clear(rect)
        self.obstacles.texts.append(rect)
        self.figure.labels.append(rect)

    def earlier_box(self, name: str, anchor: Vec) -> Rect | None:
        """Give where this lay in the figure that the look wants to be like."""
        if (earlier := self._boxes.get(name)) is None:
            return None
        if ((was := self.at(earlier.anchor)) - anchor).length < _ANCHOR_SLACK * self.scale:
            anchor = was
        else:
            self.figure.moved.append(name)
        x, y, width, height = (length * self.camera.zoom for length in earlier.box)
        return Rect(anchor.x + x, anchor.y + y, width, height)

    def note_box(self, name: str, anchor: Vec, rect: Rect) -> None:
        """Store where this lies, for `earlier_box` in a later figure."""
        box = rect.x - anchor.x, rect.y - anchor.y, rect.width, rect.height
        box = Rect(*(length / self.camera.zoom for length in box))
        boxes = self.figure.boxes.setdefault(self.pane, [])
        boxes.append(LabelBox(name, self.camera.to_scene(anchor), box))

    def finish(self, memory: LabelMemory, keep: bool = False) -> None:
        """Lay out the labels, now that all the ink is down."""
        bounds, figure, scale = self.view.grown(-4 * self.scale), self.figure, self.scale
        if min(bounds.width, bounds.height) < 20:
            return
        for label in self._labels:
            self._prepare(label, bounds)
        placed, dropped = memory.place(self._labels, bounds, self.obstacles, scale, keep)
        figure.dropped += [
            f"There is no room for the label of {label.mark}."
            for label in dropped
            if not label.optional
        ]
        figure.moved += [one.label.name for one in placed if one.has_moved]
        figure.moved += [label.name for label in dropped if label.box]
        texts = [*self.obstacles.texts, *(one.rect for one in placed)]
        if self.obstacles.leaders:
            start = self._first_item
            figure.items[start:] = leaders.with_parted_arrows(figure.items[start:], texts)
        for one in placed:
            self._draw_label(one, texts)
        self.add(Group())

    def _prepare(self, label: Label, bounds: Rect) -> None:
        if (texts := self.obstacles.texts) and not label.optional:
            own = self.obstacles.lines[self._lines_of.get(label.mark, slice(0))]
            seen = (clipping.clip_segment(line[:2], line[2:4], bounds) for line in own)
            anchor = leaders.uncovered(label.anchor, filter(None, seen), texts, self.scale)
            if anchor != label.anchor:
                label.anchor, label.clearance = anchor, 0.0
        label.box = self.earlier_box(label.name, label.anchor)

    def _draw_label(self, placed: Placed, texts: Sequence[Rect]) -> None:
        (label, rect, leader, on_ink, _), figure, scale = placed, self.figure, self.scale
        self.add(Group(label.mark, figure.marks.get(label.mark, ""), is_label=True))
        if leader:
            role = label.lines[0][0].role if label.lines[0] else "muted"
            for stretch in leaders.outside(leader, (text for text in texts if text is not rect)):
                self.add(Stroke(stretch, role, 0.9 * scale, 0.8))
        if self.busy_ground or (on_ink and not label.optional):
            ground = ground_under(figure.items[self._first_item :], rect.grown(-3 * scale))
            self.add(Box(*rect.grown(-scale), 3 * scale, ground, 0.82))
        self._write_label(label, rect.grown(-3 * scale, -scale))
        figure.labels.append(rect)
        self.note_box(label.name, label.anchor, rect)
        if label.key == (label.mark, 0):
            where = label.mark, self.pane, rect, self._first_anchor(label)
            figure.mark_labels.append(
                MarkLabel(*where, len(label.lines), label.template, label.symbols)
            )
        if label.spot is not None:
            figure.spots.append(Spot(label.spot, rect))

    def _write_label(self, label: Label, room: Rect) -> None:
        """Line a few lines up toward the anchor, so that a leader ends at words, not at a gap."""
        if not 1 < len(label.lines) <= _MOST_LINED_UP:
            self.write_scaled(label.lines, room.x, room.y, label.size)
            return
        third = clamp((label.anchor.x - room.x) * 3 // max(room.width, 1), 0, 2)
        share, top = third / 2, room.y
        for line in label.lines:
            width, height = self.measure([line], label.size)
            self.write_scaled([line], room.x + (room.width - width) * share, top, label.size)
            top += height

    def _first_anchor(self, label: Label) -> Vec:
        return next(other.anchor for other in self._labels if other.key == label.key)
