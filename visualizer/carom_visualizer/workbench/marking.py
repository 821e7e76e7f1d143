"""Commands that change a figure's marks, and that add the author's own."""

import itertools
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from carom import CaromError, Drawing, Markup, Rect, Scene, limits
from carom.scene.checks import check_count
from carom.scene.markup import renamed, restyled
from carom.scene.markup_files import check_settings
from carom_visualizer.figure.anchors import nearest_block, place_of
from carom_visualizer.figure.clipping import all_inside
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.editing import annotate

_RANGE_OFFSET = 22.0
_RANGE_ROOM = 130.0
"""For a dimension and its label, beside a block."""


def change_markup(
    bench: Workbench, change: Callable[[Markup], Markup], gesture: Hashable | None = None
) -> None:
    def changed(scene: Scene) -> Scene:
        check_settings(markup := change(scene.markup))
        check_count("marks", len(markup.marks), limits.MARKS)
        check_count("drawings", len(markup.drawings), limits.DRAWINGS)
        return scene.replace(markup=markup)

    annotate(bench, changed, gesture)


def choose(bench: Workbench, gesture: Hashable | None = None, **settings: Any) -> None:
    change_markup(bench, lambda markup: replace(markup, **settings), gesture)


def restyle(
    bench: Workbench,
    name: str,
    pane: int | None = None,
    gesture: Hashable | None = None,
    **changes: Any,
) -> None:
    change_markup(bench, lambda markup: restyled(markup, name, pane, **changes), gesture)


def show(bench: Workbench, name: str) -> None:
    """In every pane."""

    def shown(markup: Markup) -> Markup:
        for pane in [style.pane for style in markup.marks if style.name == name]:
            markup = restyled(markup, name, pane, hidden=False)
        return markup

    change_markup(bench, shown)


def _unstyled(markup: Markup, name: str) -> Markup:
    return replace(markup, marks=tuple(style for style in markup.marks if style.name != name))


def reset(bench: Workbench, name: str) -> None:
    change_markup(bench, lambda markup: _unstyled(markup, name))


def rename_symbol(bench: Workbench, symbol: str, name: str) -> None:
    change_markup(bench, lambda markup: renamed(markup, symbol, name.strip()))


def drawing_named(bench: Workbench, name: str | None) -> Drawing | None:
    return next((one for one in bench.scene.markup.drawings if one.name == name), None)


def add_drawings(bench: Workbench, *drawings: Drawing) -> str | None:
    """Each gets a free name that begins with its own. Gives the last one's, if they were added."""

    def added(markup: Markup) -> Markup:
        for drawing in drawings:
            taken, stem = {one.name for one in markup.drawings}, drawing.name.rstrip("-0123456789")
            numbered = (f"{stem}-{number}" for number in itertools.count(1))
            name = next(n for n in itertools.chain([drawing.name], numbered) if n not in taken)
            markup = replace(markup, drawings=(*markup.drawings, replace(drawing, name=name)))
        return markup

    before = bench.revision
    change_markup(bench, added)
    if bench.revision is before:
        return None
    bench.restyle(layers=bench.look.layers | {"notes"})
    return bench.scene.markup.drawings[-1].name


def change_drawing(
    bench: Workbench, name: str, gesture: Hashable | None = None, **changes: Any
) -> None:
    def changed(markup: Markup) -> Markup:
        each = (replace(one, **changes) if one.name == name else one for one in markup.drawings)
        return replace(markup, drawings=tuple(each))

    change_markup(bench, changed, gesture)


def delete_drawing(bench: Workbench, name: str) -> None:
    def deleted(markup: Markup) -> Markup:
        kept = tuple(one for one in markup.drawings if one.name != name)
        return replace(_unstyled(markup, name), drawings=kept)

    change_markup(bench, deleted)


def _add_once(bench: Workbench, *drawings: Drawing) -> None:
    known = {(one.kind, one.points) for one in bench.scene.markup.drawings}
    if new := [one for one in drawings if (one.kind, one.points) not in known]:
        add_drawings(bench, *new)
    else:
        bench.messages.say(f"{drawings[0].name} is in this scene already.")


def add_angles(bench: Workbench) -> None:
    with bench.messages.reporting():
        if place_of(bench.moment(), "in") is None:
            raise CaromError("In this step the ball does not come in and bounce. N goes to a hit.")
        _add_once(
            bench,
            Drawing("angle-in", "angle", ("in", "bounce", "normal"), r"$\theta_{in}$ = {}", 80),
            Drawing(
                "angle-out", "angle", ("out-normal", "leaves", "out"), r"$\theta_{out}$ = {}", 70
            ),
        )


def add_radius(bench: Workbench) -> None:
    """Of a box ball, half its width. It points away from where the ball is going."""
    ball = bench.chosen_ball
    side = "ball.left" if ball is None or ball.vx >= 0 else "ball.right"
    _add_once(bench, Drawing("radius", "dimension", ("ball", side), "r = {}"))


def add_clamp_ranges(bench: Workbench) -> None:
    """Along the two sides of the nearest block that are away from the ball."""
    with bench.messages.reporting():
        block, ball = nearest_block(bench.moment()), bench.chosen_ball
        if block is None or block.wall or ball is None:
            raise CaromError("There is no block near the ball.")
        if block.outline:
            raise CaromError("Only an upright block has ranges of x and y to clamp to.")
        away = bench.camera.turned(block.rect.centre - ball.position)
        row, column = "bottom" if away.y > 0 else "top", "right" if away.x > 0 else "left"
        # Each runs from its least value to its greatest.
        rows = ("bottom", "top") if bench.camera.y_up else ("top", "bottom")
        across = tuple(f"{block.id}.{row}-{end}" for end in ("left", "right"))
        down = tuple(f"{block.id}.{end}-{column}" for end in rows)
        offsets = (
            _RANGE_OFFSET * (1 if away.y > 0 else -1),
            _RANGE_OFFSET * (1 if (away.x > 0) == bench.camera.y_up else -1),
        )
        room = block.rect.grown(_RANGE_ROOM * bench.look.scale / bench.camera.zoom)
        if not all_inside(room.corners(), bench.camera.area):
            bench.show(Rect.around(*bench.viewport.area.corners(), *room.corners()))
        _add_once(
            bench,
            Drawing("x-range", "dimension", across, "{x1} ≤ x ≤ {x2}", offsets[0]),
            Drawing("y-range", "dimension", down, "{y1} ≤ y ≤ {y2}", offsets[1]),
        )
