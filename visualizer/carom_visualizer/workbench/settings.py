"""What the window remembers from one start to the next."""

import contextlib
import zlib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from carom import CaromError
from carom.files import disk
from carom.files.home import home

_MOST_RECENT = 8
_Side = Annotated[int, msgspec.Meta(ge=1, le=16_384)]


class Settings(msgspec.Struct):
    theme: Literal["dark", "light", "print"] = "dark"
    size: tuple[_Side, _Side] | None = None
    layout: str = ""
    layout_sum: int = 0
    """ImGui trusts its layout text, so one that has been changed is not handed to it."""
    panels: list[str] | None = None
    recent: list[str] = []

    @staticmethod
    def load() -> "Settings":
        """A damaged file is as good as none."""
        try:
            settings = msgspec.json.decode(
                disk.read_bytes(home() / "settings.json", 1_000_000, "file"), type=Settings
            )
        except (OSError, CaromError, msgspec.DecodeError, RecursionError, UnicodeError):
            return Settings()
        if settings.layout_sum != zlib.crc32(settings.layout.encode()):
            settings.layout = ""
        return settings

    def save(self) -> None:
        with contextlib.suppress(OSError, CaromError, UnicodeError):
            self.layout_sum = zlib.crc32(self.layout.encode())
            home().mkdir(parents=True, exist_ok=True)
            disk.write_bytes(home() / "settings.json", msgspec.json.encode(self))

    def note_recent(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([str(path), *self.recent]))[:_MOST_RECENT]
        self.save()
