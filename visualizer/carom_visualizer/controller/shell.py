"""What the controller needs from the window that it runs in."""

from typing import Protocol


class Shell(Protocol):
    def clipboard(self) -> str: ...

    def set_clipboard(self, text: str) -> None: ...

    def set_fullscreen(self, on: bool) -> None: ...
