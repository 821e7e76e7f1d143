"""Where the user was before something else was opened, to go back to."""

from typing import NamedTuple

from carom import Rect
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.selection import Selection

_MOST_PLACES = 12


class _Place(NamedTuple):
    name: str
    document: Document
    frame: int
    area: Rect
    layers: frozenset[str]
    compared: tuple[str, ...]
    selection: Selection


class History:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._places: list[_Place] = []

    @property
    def previous(self) -> str:
        """The name of the place that `go_back` leads to. Empty if there is none."""
        return self._places[-1].name if self._places else ""

    def remember(self, name: str) -> None:
        bench = self._bench
        view = bench.frame, bench.viewport.area, bench.look.layers, bench.compared
        others = [place for place in self._places if place.document is not bench.document]
        self._places = [
            *others[1 - _MOST_PLACES :],
            _Place(name, bench.document, *view, bench.selection),
        ]

    def go_back(self) -> None:
        if not self._places:
            return
        bench, place = self._bench, self._places.pop()
        if bench.document is not place.document:
            bench.open(place.document)
        bench.restyle(layers=place.layers)
        bench.compare(place.compared, bench.split)
        bench.select(**place.selection._asdict())
        bench.go(place.frame)
        bench.show(place.area)
