"""Which of a player's keys and events must be kept out of a recording that may be shared."""

from __future__ import annotations

from typing import Any, Iterable

from ...tape import has_text

_PUBLIC_KEYS = (
    *("LEFT", "RIGHT", "UP", "DOWN", "SPACE", "RETURN", "KP_ENTER", "ESCAPE"),
    *(f"F{number}" for number in range(1, 16)),
)
_BLANK = " \r\n\x1b"
"""The text of those keys."""


class PrivacyRule:
    """Any key that is not listed is private, so that a letter of any alphabet is."""

    def __init__(self, pygame: Any) -> None:
        self._pygame = pygame
        self._public = frozenset(getattr(pygame, f"K_{name}") for name in _PUBLIC_KEYS)
        self._devices = pygame.JOYDEVICEADDED, pygame.CONTROLLERDEVICEADDED

    def has_private_key(self, codes: Iterable[int]) -> bool:
        return not self._public.issuperset(codes)

    def has_private_modifier(self, modifiers: int) -> bool:
        return bool(modifiers & ~(self._pygame.KMOD_NUM | self._pygame.KMOD_CAPS))

    def has_private_event(self, events: list[Any]) -> bool:
        return any(self._is_private(kind, values) for kind, values in events)

    def _is_private(self, kind: int, values: dict[str, Any]) -> bool:
        pygame = self._pygame
        if kind in (pygame.KEYDOWN, pygame.KEYUP) and values.get("key") not in self._public:
            return True
        if kind in self._devices:  # its only text is the code of the model
            return False
        return has_text([v.strip(_BLANK) if isinstance(v, str) else v for v in values.values()])
