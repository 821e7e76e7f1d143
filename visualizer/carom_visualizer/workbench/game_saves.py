"""Notice when one of a game's files is saved."""

import time

from carom.files import disk
from carom_games.game import Game

_LOOK_EVERY = 0.25


class GameSaves:
    def __init__(self, game: Game) -> None:
        self._game, self._next_look = game, 0.0
        self._used = self._seen = self._stamps()

    def has_new(self) -> bool:
        """Have they changed since this was made? Call it often."""
        if time.monotonic() < self._next_look:
            return False
        self._next_look = time.monotonic() + _LOOK_EVERY
        before, self._seen = self._seen, self._stamps()
        # The same at two looks, since an editor may empty a file before it writes it.
        return before == self._seen != self._used

    def _stamps(self) -> object:
        return [(file, disk.stamp_of(file)) for file in self._game.runtime.list_files(self._game)]
