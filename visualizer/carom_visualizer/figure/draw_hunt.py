"""The fault map and the aim fan."""

from collections.abc import Iterable, Sequence

import numpy as np

from carom.geometry import Rect
from carom.hunt.aim_fan import Ray
from carom.hunt.fault_map import INSIDE, VERDICTS, FaultMap
from carom.hunt.parallel import CLEAN
from carom_visualizer.figure.glossary import Entry
from carom_visualizer.figure.pen import DASHED
from carom_visualizer.figure.primitives import Raster
from carom_visualizer.figure.sketch import Sketch

VERDICT_ROLES = {
    CLEAN: "series3",
    "no-bounce": "series5",
    "tunnel": "series4",
    "wrong-side": "series2",
    "wrong-block": "series0",
    "stuck": "series1",
    "phantom": "series6",
}
_OTHER_FAULT = "series7"


def role_of(verdict: str) -> str:
    return VERDICT_ROLES.get(verdict, _OTHER_FAULT)


def draw_fault_map(sketch: Sketch, fault_map: FaultMap, area: Rect) -> None:
    """`area` is where in the scene the map lies."""
    palette = np.zeros((len(VERDICTS), 4), dtype=np.uint8)
    for code in range(VERDICTS.index(INSIDE) + 1, len(VERDICTS)):
        palette[code] = (
            *sketch.look.theme.rgb(role_of(VERDICTS[code])),
            38 if VERDICTS[code] == CLEAN else 125,
        )
    rect = sketch.camera.rect_to_screen(area)
    sketch.busy_ground = True
    if max(rect.width, rect.height) < 1e5:
        sketch.add(Raster(rect, palette[fault_map.codes[:: -1 if sketch.camera.y_up else 1]]))


def draw_fan(sketch: Sketch, rays: Sequence[Ray]) -> None:
    for ray in rays:
        points, clean = [sketch.at(point) for point in ray.path], ray.verdict == CLEAN
        if len(points) > 1:
            sketch.stroke(
                points,
                role_of(ray.verdict),
                1.0 if clean else 1.5,
                0.5 if clean else 0.95,
                None if clean else DASHED,
                ink=0.15,
            )
            sketch.dots(
                [points[-1]] if sketch.view.contains(points[-1]) else [], role_of(ray.verdict), 2.5
            )


def verdict_key(verdicts: Iterable[str]) -> list[Entry]:
    """Legend entries for the verdicts that appear."""
    present = set(verdicts)
    shown = [verdict for verdict in VERDICTS[VERDICTS.index(CLEAN) :] if verdict in present]
    return [
        Entry("no fault" if v == CLEAN else v, role_of(v), "band" if v == CLEAN else "patch", "")
        for v in shown
    ]
