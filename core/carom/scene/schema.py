"""The keys and types of a scene file, and plain words for a value that does not fit them."""

import contextlib
import re
from collections.abc import Mapping
from typing import Any, TypeVar, get_args

import msgspec
from msgspec import Struct

from carom.errors import CaromError, unknown
from carom.scene.tuning import DEFAULT_TUNING

FORMAT = 1

Pair = tuple[float, float]
Four = tuple[float, float, float, float]


class Table(Struct, forbid_unknown_fields=True, kw_only=True):
    """A misspelled key is refused, never passed over."""


class BallTable(Table):
    position: Pair
    velocity: Pair = (0.0, 0.0)
    radius: float | None = None
    size: Pair | None = None


class KindTable(Table):
    health: int | None = None
    velocity: Pair = (0.0, 0.0)
    paddle: bool = False
    steer: float = 0.0
    color: str | None = None


class BlockTable(KindTable):
    id: str | int | None = None
    rect: Four | None = None
    circle: tuple[float, float, float] | None = None
    points: list[Pair] | None = None
    angle: float = 0.0
    radius: float = 0.0


class ArenaTable(Table):
    rect: Four
    open: tuple[str, ...] = ()
    thickness: float | None = None


class GridTable(Table):
    cell: Pair
    rows: list[str] | str
    legend: dict[str, Any] = {}
    origin: Pair = (0.0, 0.0)


class RulesTable(Table):
    speed: str = "constant"
    ignore: tuple[str, ...] = ()


class TuningTable(Table):
    threshold: float = DEFAULT_TUNING.threshold
    distance: float = DEFAULT_TUNING.distance
    flip: str = DEFAULT_TUNING.flip


class ArrangementTable(Table):
    pane: Pair
    title_room: float = 0.0
    columns: int = 1
    labels: list[dict[str, tuple[float, float, float, float, float, float]]] = []


class ViewTable(Table):
    frame: int | None = None
    area: Four | None = None
    layers: tuple[str, ...] | None = None
    compare: tuple[str, ...] = ()
    stage: int | None = None
    t: float | None = None
    made_by: str | None = None
    arrangement: ArrangementTable | None = None


class ScopeTable(Table, kw_only=True):
    frame: int | None = None
    stage: int | None = None
    pane: int | None = None


class NoteTable(ScopeTable):
    text: str
    at: Pair
    arrow: Pair | None = None


class DrawingTable(ScopeTable):
    kind: str
    points: list[Pair | str]
    name: str | None = None
    text: str = ""
    offset: float | None = None


class MarkTable(Table):
    name: str
    pane: int | None = None
    hidden: bool = False
    text: str | None = None
    color: str | None = None
    pin: Pair | None = None


class FigureTable(Table):
    labels: str = "auto"
    symbols: dict[str, Any] = {}
    titles: tuple[str, ...] = ()
    columns: int | None = None
    caption: str = ""
    table: bool = False
    theme: str | None = None
    legend: bool | None = None
    decimals: int | None = None


class AnimationTable(Table):
    speed: float | None = None
    pause: float | None = None
    pause_at: tuple[int, ...] | None = None
    stages: bool = False


class ExcerptTable(Table):
    data: str


class SceneTable(Table):
    format: int = FORMAT
    title: str = ""
    description: str = ""
    solver: str = "exact"
    rounding: str = "none"
    y_axis: str = "down"
    frames: int = 60
    gravity: Pair = (0.0, 0.0)
    balls_collide: bool = False
    arena: ArenaTable | None = None
    balls: list[BallTable] = []
    blocks: list[BlockTable] = []
    grid: GridTable | None = None
    tuning: TuningTable | None = None
    rules: RulesTable | None = None
    view: ViewTable | None = None
    notes: list[NoteTable] = []
    figure: FigureTable = msgspec.field(default_factory=FigureTable)
    animation: AnimationTable = msgspec.field(default_factory=AnimationTable)
    marks: list[MarkTable] = []
    drawings: list[DrawingTable] = []
    excerpt: ExcerptTable | None = None


_Shape = TypeVar("_Shape", bound=Struct)
_TYPE_WORDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


SCENE_ONLY_KEYS = ("figure", "animation", "marks", "drawings", "excerpt")
"""A game's log or level may well use these words for something else."""


def check_format(data: Mapping[str, Any]) -> None:
    """Call it before all else, since a later format may have keys that this one does not know."""
    version = data.get("format", FORMAT)
    if isinstance(version, int) and version != FORMAT:
        raise CaromError(
            f"format: this is format {version}, and this Carom reads format {FORMAT}"
            + ("; upgrade Carom to open it" if version > FORMAT else "")
        )


def convert(data: object, shape: type[_Shape], key: str = "") -> _Shape:
    """Check `data`, which stands at `key` in its file, against a table's keys and types."""
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        # A dict from Python may hold numpy's numbers and arrays.
        with contextlib.suppress(
            ValueError,
            TypeError,
            AttributeError,
            OverflowError,
            RecursionError,
            msgspec.ValidationError,
        ):
            return msgspec.convert(msgspec.to_builtins(data, enc_hook=lambda n: n.tolist()), shape)
        raise CaromError(_reword(str(error), data, shape, key)) from None
    except (UnicodeError, OverflowError) as error:
        raise CaromError(f"{key or 'scene'}: {error}") from None


def _reword(message: str, data: Any, shape: Any, key: str) -> str:
    cause, _, path = message.partition(" - at `$")
    path = path.rstrip("`")
    for name, number in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        data = data[name] if name else list(data)[int(number)]
        shape = _table_in(_type_of(shape, name)) if name and shape else shape
    if match := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        cause = unknown("key", match[1], shape.__struct_fields__)
    elif match := re.fullmatch(r"Object missing required field `(.*)`", cause):
        cause = f"the key {match[1]!r} is missing"
    elif match := re.match(r"Expected `array` of length (\d+)", cause):
        cause = f"must be {match[1]} numbers, not {_brief(data)}"
    elif match := re.match(r"Expected `(.*?)`, got", cause):
        wanted = [_TYPE_WORDS[word] for word in match[1].split(" | ") if word in _TYPE_WORDS]
        cause = f"must be {' or '.join(wanted)}, not {_brief(data)}"
    place = (key + path).lstrip(".")
    return f"{place}: {cause}" if place else cause


def _type_of(shape: Any, name: str) -> Any:
    return next((key.type for key in msgspec.structs.fields(shape) if key.name == name), None)


def _table_in(annotation: Any) -> Any:
    """The table in an annotation such as `list[BallTable]` or `ArenaTable | None`."""
    if hasattr(annotation, "__struct_fields__"):
        return annotation
    return next(filter(None, map(_table_in, get_args(annotation))), None)


def _brief(value: object) -> str:
    import reprlib

    return "a table" if isinstance(value, Mapping) else reprlib.repr(value)
