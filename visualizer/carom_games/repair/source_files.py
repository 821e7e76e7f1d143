"""Read a game's source once, and write a patch over it only if it is still what was read."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from carom.errors import CaromError
from carom.files import backups, disk
from carom_games.game import Game

_LARGEST = 5_000_000


def read_sources(game: Game) -> dict[str, bytes]:
    """Give the bytes of each of its files, by real path."""
    sources = {}
    for file in game.runtime.list_files(game):
        with suppress(OSError, CaromError):  # the game will say so, if it needs the file
            sources[os.path.realpath(file)] = disk.read_bytes(file, _LARGEST, "file")
    return sources


def as_it_is_now(game: Game) -> Game:
    """Give a game whose code stays the same, whatever is saved while it is played and tested."""
    return game.with_sources(read_sources(game))


def write_patch(
    game: Game, sources: Mapping[str, bytes], files: Mapping[str, bytes], backs_up: bool = True
) -> list[Path]:
    """Replace the files, and give their backups. All are drafted before any is replaced."""
    now = read_sources(game)
    for file in (file for file in files if now.get(file) != sources[file]):
        raise CaromError(
            f"{game.label(file)} has changed since it was read, so nothing was written"
        )
    with ExitStack() as stack:
        for file, source in files.items():
            draft = stack.enter_context(disk.replacing(file))
            draft.write(source)
            draft.flush()
        return [backups.back_up(Path(file)) for file in files if backs_up]
