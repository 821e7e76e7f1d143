"""The keys that a watched run adds to a log. `docs/logs.md` describes them."""

import msgspec
from msgspec import Raw, Struct

from carom_games.layout import Layout
from carom_games.recording.stored_shots import StoredShots
from carom_games.recording.watched_run import CodeLine, FaultKey


class Setup(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Paths are relative to the recording, so that the two can be moved together."""

    game: str
    is_elsewhere: bool = False
    """The way to the game would show the user's name, so `game` is only the file's name."""
    folder: str = ""
    private: str = ""
    """The name of its private file."""
    has_args: bool = False
    args: tuple[str, ...] = ()
    """Stored runs may have these. They are never used."""
    hints: dict[str, str]
    by_hand: bool
    frames: int = 0
    """How many there were at the last whole save, so that each save has another first line."""
    layout: Layout
    code: list[tuple[FaultKey, list[CodeLine]]]
    fingerprint: str = ""
    shots: StoredShots | None = None


class Replay(Struct, frozen=True):
    seed: int
    last_input: Raw
    has_files: bool = False
    setup: Setup | msgspec.UnsetType = msgspec.UNSET


class Extras(Struct, omit_defaults=True):
    """What is added to a frame."""

    values: list[list[float | None]]
    input: Raw = Raw()
    withheld: bool = False
    """Its input is in the private file."""
