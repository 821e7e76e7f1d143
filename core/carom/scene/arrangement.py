"""Where a figure's labels lay. A picture stores this, so that it can be drawn again as it was."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from carom import limits
from carom.geometry import Rect, Vec
from carom.scene import schema
from carom.scene.checks import check_numbers, check_range


class LabelBox(NamedTuple):
    """The label called `name`, with its `anchor` in the scene. `box` is from there, with y down."""

    name: str
    anchor: Vec
    box: Rect


LabelBoxes = tuple[LabelBox, ...]


@dataclass(frozen=True)
class Arrangement:
    """The layout of a figure of the scene's view.

    Attributes:
        pane: The size of each pane, when the type has its usual size on the canvas.
        title_room: How much of that height is kept for a title.
        columns: How many panes stand in a row.
        labels: The boxes of the labels in each pane.
    """

    pane: Vec
    title_room: float
    columns: int
    labels: tuple[LabelBoxes, ...]


def read_arrangement(table: schema.ArrangementTable) -> Arrangement:
    key = "view.arrangement"
    for side in table.pane:
        check_range(f"{key}.pane", side, 1, limits.COORDINATE)
    check_range(f"{key}.title_room", table.title_room, 0, table.pane[1] / 2)
    check_range(f"{key}.columns", table.columns, 1, limits.PANES)
    for boxes in table.labels:
        for box in boxes.values():
            check_numbers(f"{key}.labels", *box)
    labels = tuple(
        tuple(LabelBox(name, Vec(*box[:2]), Rect(*box[2:])) for name, box in boxes.items())
        for boxes in table.labels
    )
    return Arrangement(Vec(*table.pane), table.title_room, table.columns, labels)


def write_arrangement(arrangement: Arrangement) -> dict[str, Any]:
    labels = [{name: (*anchor, *box) for name, anchor, box in one} for one in arrangement.labels]
    return asdict(arrangement) | {"labels": labels}
