"""A scene's notes and markup, to and from the tables of its file."""

import re
from dataclasses import asdict
from typing import Any

from carom import limits
from carom.errors import CaromError, unknown
from carom.geometry import Vec
from carom.scene import schema
from carom.scene.checks import check_count, check_numbers, check_range, is_color, named
from carom.scene.markup import (
    ANCHORS,
    COLOR_NAMES,
    LABEL_MODES,
    PARTS,
    POINT_COUNTS,
    THEME_NAMES,
    Drawing,
    MarkStyle,
    Markup,
)
from carom.scene.parts import Note

_SYMBOL = re.compile(r"[A-Za-z_][A-Za-z_0-9]*'?")
_MARK_NAME = re.compile(r"[\w.-]{1,80}")


def read_note(key: str, table: schema.NoteTable) -> Note:
    check_numbers(key, *table.at, *(table.arrow or ()))
    arrow = Vec(*table.arrow) if table.arrow else None
    return Note(table.text, Vec(*table.at), arrow, *_read_scope(key, table))


def _read_scope(key: str, table: schema.ScopeTable) -> tuple[int | None, int | None, int | None]:
    check_range(f"{key}.frame", table.frame, 0, limits.BALL_FRAMES)
    check_range(f"{key}.stage", table.stage, 0, limits.STAGES)
    check_range(f"{key}.pane", table.pane, 0, limits.STAGES)
    return table.frame, table.stage, table.pane


def read_markup(table: schema.SceneTable) -> Markup:
    figure, animation = table.figure, table.animation
    check_count("marks", len(table.marks), limits.MARKS)
    check_count("drawings", len(table.drawings), limits.DRAWINGS)
    markup = Markup(
        tuple(_read_style(f"marks[{n}]", style) for n, style in enumerate(table.marks)),
        tuple(_read_drawing(n, drawing) for n, drawing in enumerate(table.drawings)),
        tuple(figure.symbols.items()),
        named("figure.labels", "choice", figure.labels, LABEL_MODES),
        figure.titles,
        figure.columns,
        animation.speed,
        animation.pause,
        animation.pause_at,
        animation.stages,
        figure.caption,
        figure.table,
        None if figure.theme is None else named("figure.theme", "theme", figure.theme, THEME_NAMES),
        figure.legend,
        figure.decimals,
    )
    _check_once_each("marks", [(style.name, style.pane) for style in markup.marks])
    _check_once_each("drawings", [(drawing.name, None) for drawing in markup.drawings])
    check_settings(markup, "figure.", "animation.")
    return markup


def check_settings(markup: Markup, figure: str = "", animation: str = "") -> None:
    """`figure` and `animation` go before the names of their keys in a message."""
    for symbol, name in markup.symbols:
        if not (isinstance(symbol, str) and _SYMBOL.fullmatch(symbol)):
            raise CaromError(f"{figure}symbols: {symbol!r:.40} is not a symbol such as n or dot1")
        if not (isinstance(name, str) and 0 < len(name) <= limits.SYMBOL_LETTERS):
            raise CaromError(
                f"{figure}symbols: the new name of {symbol} must be text "
                f"of 1 to {limits.SYMBOL_LETTERS} letters"
            )
    check_range(f"{figure}columns", markup.columns, 1, limits.PANES)
    check_range(f"{figure}decimals", markup.decimals, 0, 10)
    check_range(f"{animation}speed", markup.speed, 0.1, 1000)
    check_range(f"{animation}pause", markup.pause, 0, 60)
    for frame in markup.pause_at or ():
        check_range(f"{animation}pause_at", frame, 0, limits.BALL_FRAMES)


def _check_once_each(key: str, names: list[tuple[str, int | None]]) -> None:
    first: dict[tuple[str, int | None], int] = {}
    for number, name in enumerate(names):
        if first.setdefault(name, number) != number:
            raise CaromError(f"{key}[{number}].name: {name[0]!r} is already {key}[{first[name]}]")


def _read_name(key: str, name: str) -> str:
    if not _MARK_NAME.fullmatch(name):
        raise CaromError(f'{key}.name: must be letters, digits, "-", "_" and ".", not {name!r:.40}')
    return name


def read_color(key: str, color: str) -> str:
    if is_color(color) or color.lower() in COLOR_NAMES:
        return color.lower()
    raise CaromError(
        f'{key}: must look like "#99aacc", or be one of {", ".join(COLOR_NAMES)}; not {color!r:.40}'
    )


def _read_style(key: str, table: schema.MarkTable) -> MarkStyle:
    check_numbers(f"{key}.pin", *(table.pin or ()))
    check_range(f"{key}.pane", table.pane, 0, limits.STAGES)
    color = None if table.color is None else read_color(f"{key}.color", table.color)
    pin = Vec(*table.pin) if table.pin else None
    return MarkStyle(_read_name(key, table.name), table.pane, table.hidden, table.text, color, pin)


def _read_drawing(number: int, table: schema.DrawingTable) -> Drawing:
    key = f"drawings[{number}]"
    kind = named(f"{key}.kind", "kind", table.kind, POINT_COUNTS)
    if len(table.points) != POINT_COUNTS[kind]:
        raise CaromError(
            f"{key}.points: the kind {kind!r} takes {POINT_COUNTS[kind]}, not {len(table.points)}"
        )
    check_numbers(f"{key}.offset", table.offset or 0)
    return Drawing(
        f"{kind}-{number + 1}" if table.name is None else _read_name(key, table.name),
        kind,
        tuple(_read_point(f"{key}.points[{n}]", point) for n, point in enumerate(table.points)),
        table.text,
        table.offset,
        *_read_scope(key, table),
    )


def _read_point(key: str, point: schema.Pair | str) -> Vec | str:
    if not isinstance(point, str):
        check_numbers(key, *point)
        return Vec(*point)
    owner, _, part = point.rpartition(".")
    if part not in (PARTS if owner else ANCHORS):
        known = unknown("part", part, PARTS) if owner else unknown("place", part, ANCHORS)
        raise CaromError(f"{key}: {known}")
    return point


def write_markup(markup: Markup) -> dict[str, Any]:
    """What is None is left out of the file."""
    figure = {
        "labels": None if markup.labels == "auto" else markup.labels,
        "symbols": dict(markup.symbols) or None,
        "titles": markup.titles or None,
        "columns": markup.columns,
        "caption": markup.caption or None,
        "table": markup.table or None,
        "theme": markup.theme,
        "legend": markup.legend,
        "decimals": markup.decimals,
    }
    animation = {
        "speed": markup.speed,
        "pause": markup.pause,
        "pause_at": markup.pause_at,
        "stages": markup.stages or None,
    }
    return {
        "figure": unless_empty(**figure),
        "animation": unless_empty(**animation),
        "marks": [asdict(s) | {"hidden": s.hidden or None} for s in markup.marks] or None,
        "drawings": [asdict(d) | {"text": d.text or None} for d in markup.drawings] or None,
    }


def unless_empty(**table: Any) -> dict[str, Any] | None:
    return table if any(value is not None for value in table.values()) else None
