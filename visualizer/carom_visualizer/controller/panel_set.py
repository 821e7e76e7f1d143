"""Which panels are open, and which of those can be seen."""

from collections.abc import Collection

NAMES = (
    "Presets",
    "Layers",
    "Edit",
    "Inspector",
    "Compare",
    "Hunt",
    "Figure",
    "Findings",
    "Code",
    "Plot",
    "Export",
)
OPEN_AT_FIRST = ("Presets", "Layers", "Edit", "Inspector", "Findings")


class PanelSet:
    def __init__(self, remembered: Collection[str] | None) -> None:
        self.open = set(OPEN_AT_FIRST if remembered is None else remembered).intersection(NAMES)
        self.hidden = False
        self.visible: set[str] = set()
        """Those that are not behind another tab."""
        self.asked_for: set[str] = set()
        """Those that have been brought forward. A lesson does not hide them."""
        self.resets = 0
        """How often the first layout has been asked for."""
        self._to_bring_forward: list[str] = []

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
        self.open, self.hidden = set(OPEN_AT_FIRST), False
        self.resets += 1

    def next_to_bring_forward(self) -> str | None:
        return self._to_bring_forward.pop(0) if self._to_bring_forward else None

    def note_visible(self, names: set[str]) -> None:
        self.visible = names
