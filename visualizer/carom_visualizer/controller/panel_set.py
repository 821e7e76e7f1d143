"""Which panels are open, and which of those can be seen. A game's run has a set of its own."""

from collections.abc import Collection
from typing import Literal

Layout = Literal["scene", "game"]

NAMES: dict[Layout, tuple[str, ...]] = {
    "scene": (
        *("Presets", "Layers", "Edit", "Inspector", "Compare", "Hunt"),
        *("Figure", "Findings", "Code", "Plot", "Export"),
    ),
    "game": ("Faults", "Parts", "Hunt", "Code", "Layers", "Edit", "Figure", "Plot", "Export"),
}
OPEN_AT_FIRST: dict[Layout, tuple[str, ...]] = {
    "scene": ("Presets", "Layers", "Edit", "Inspector", "Findings"),
    "game": ("Faults", "Parts", "Hunt", "Code"),
}


class PanelSet:
    def __init__(self, remembered: Collection[str] | None) -> None:
        """`remembered` are the scene's."""
        self.layout: Layout = "scene"
        self.open_in = {layout: set(names) for layout, names in OPEN_AT_FIRST.items()}
        if remembered is not None:
            self.open_in["scene"] = set(remembered).intersection(NAMES["scene"])
        self.hidden = False
        self.visible: set[str] = set()
        """Those that are not behind another tab."""
        self.asked_for: set[str] = set()
        """Those that have been brought forward. A lesson does not hide them."""
        self.resets = dict.fromkeys(NAMES, 0)
        """How often the first places have been asked for."""
        self._to_bring_forward: list[str] = []

    @property
    def open(self) -> set[str]:
        return self.open_in[self.layout]

    def use(self, layout: Layout) -> None:
        if layout != self.layout:
            self.open.discard("Export")
            self.layout, self.visible, self._to_bring_forward = layout, set(), []

    def toggle(self, name: str) -> None:
        if name in self.visible:
            self.close(name)
        else:
            self.reveal(name)

    def close(self, name: str) -> None:
        self.open.discard(name)
        self.visible.discard(name)

    def reveal(self, name: str) -> None:
        self.open.add(name)
        self.asked_for.add(name)
        self.hidden = False
        self._to_bring_forward.append(name)

    def toggle_hidden(self) -> None:
        self.hidden = not self.hidden

    def reset(self) -> None:
        self.open_in[self.layout], self.hidden = set(OPEN_AT_FIRST[self.layout]), False
        self.resets[self.layout] += 1

    def next_to_bring_forward(self) -> str | None:
        return self._to_bring_forward.pop(0) if self._to_bring_forward else None

    def note_visible(self, names: set[str]) -> None:
        self.visible = names
