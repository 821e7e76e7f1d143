"""Colours by role. The hues are Okabe and Ito's, lightened or darkened to read on each ground."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

RGB = tuple[int, int, int]

# role: dark, light, print
_COLOURS = {
    "background": ("#12151b", "#ffffff", "#ffffff"),
    "panel": ("#1b1f27", "#f1f3f6", "#f2f2f2"),
    "control": ("#2a303c", "#dfe3ea", "#dfdfdf"),
    "text": ("#e6e9ef", "#1c2330", "#000000"),
    "muted": ("#97a1b3", "#5f6979", "#555555"),
    "grid": ("#262c37", "#e3e7ed", "#e2e2e2"),
    "block": ("#28303e", "#e9edf3", "#ececec"),
    "block-edge": ("#71809a", "#77839a", "#444444"),
    "wall": ("#222833", "#e4e7ec", "#e0e0e0"),
    "paddle": ("#27404d", "#d7eaf5", "#f3f3f3"),
    "ball": ("#56b4e9", "#0072b2", "#000000"),
    "after": ("#b3a5ff", "#6a3fc8", "#000000"),
    "normal": ("#f0a92e", "#b86e00", "#000000"),
    "clamp": ("#d5dbe6", "#39424f", "#333333"),
    "dot1": ("#f0e442", "#857400", "#000000"),
    "dot2": ("#e690c1", "#b0468a", "#5a5a5a"),
    "pass": ("#35d0a0", "#00805d", "#000000"),
    "fail": ("#ff7d4d", "#c94a00", "#444444"),
    "reference": ("#35d0a0", "#00805d", "#5a5a5a"),
    "solid": ("#f08fd0", "#b5338a", "#333333"),
    "series0": ("#56b4e9", "#0072b2", "#000000"),
    "series1": ("#f0a92e", "#b86e00", "#555555"),
    "series2": ("#e690c1", "#b0468a", "#333333"),
    "series3": ("#35d0a0", "#00805d", "#666666"),
    "series4": ("#f0e442", "#857400", "#222222"),
    "series5": ("#ff7d4d", "#c94a00", "#444444"),
    "series6": ("#a99bff", "#5b47c9", "#5f5f5f"),
    "series7": ("#d5dbe6", "#39424f", "#111111"),
}


def series(number: int) -> str:
    return f"series{number % 8}"


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    colours: Mapping[str, str]

    @property
    def tint(self) -> float:
        """The share of a colour in a tint of it. The rest is the background."""
        return 0.5 if self.name == "dark" else 0.38

    @lru_cache(maxsize=4096)  # noqa: B019 (there are three themes, and they live for ever)
    def rgb(self, role: str) -> RGB:
        """A role's colour. "#99aacc" is a scene's own colour, and "~#99aacc" a tint of it."""
        if role.startswith("~"):
            return mix(self.rgb("background"), self.rgb(role[1:]), self.tint)
        code = role[1:] if role.startswith("#") else self.colours[role][1:]
        code = code if len(code) == 6 else "".join(digit * 2 for digit in code)
        red, green, blue = bytes.fromhex(code)
        if self.name == "print":
            red = green = blue = round(0.3 * red + 0.59 * green + 0.11 * blue)
        return red, green, blue

    def hex(self, role: str) -> str:
        return "#" + bytes(self.rgb(role)).hex()


def mix(a: RGB, b: RGB, share: float) -> RGB:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


THEMES = {
    name: Theme(name, {role: codes[column] for role, codes in _COLOURS.items()})
    for column, name in enumerate(("dark", "light", "print"))
}
