"""Commands, and the keys that give them. A chord is written as "Ctrl+Shift+S"."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from carom_visualizer.controller.prompts import Action
from carom_visualizer.key_labels import key_label


class Command(NamedTuple):
    title: str
    keys: tuple[str, ...]
    action: Action
    repeats: bool = False
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] | None = None
    more_keys: tuple[str, ...] = ()
    """These work too, but are not listed."""
    submenu: "Callable[[], Menu] | None" = None
    tip: str = ""
    aside: str = ""
    """Shown where a key would be."""
    offered: Callable[[], bool] | None = None
    """While this is false, its menu leaves it out, and its keys do nothing."""

    @property
    def is_offered(self) -> bool:
        return self.offered is None or self.offered()

    @property
    def key_labels(self) -> list[str]:
        return [key_label(chord) for chord in self.keys]


Menu = list[Command | None]
"""None is a rule between two groups."""


def key_of(chord: str) -> str:
    return chord.removeprefix("Ctrl+").removeprefix("Shift+")


def chord_of(key: str, ctrl: bool, shift: bool) -> str:
    return "Ctrl+" * ctrl + "Shift+" * shift + key


def bindings(menus: Iterable[Menu]) -> dict[str, Command]:
    commands = (command for menu in menus for command in menu if command)
    return {chord: c for c in commands for chord in (*c.keys, *c.more_keys)}
