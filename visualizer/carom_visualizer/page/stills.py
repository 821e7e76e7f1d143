"""A figure's frames and stages, drawn beforehand so that they step with no Python."""

import json
import re
import zlib
from collections.abc import Callable, Iterator

from carom_visualizer.page.session import LAYOUTS, Session

Still = dict[str, str]
"""Its regions."""
FIRST = "reset"
"""The act that leads to the figure as it opens."""

_STEP = re.compile(r'data-act="((?:go|line) (\d+)[^"]*)"')
_MOST_STILLS = 400


class Stills:
    """By the act that leads to each."""

    def __init__(
        self, session: Session, frames: tuple[int, int], more: Callable[[], Still] = dict
    ) -> None:
        """`more` gives further regions for the state on show."""
        self._session, self._frames, self._more = session, frames, more
        self._opening, self._waiting = session.bench.frame, [FIRST]
        self.by_act: dict[str, Still] = {}

    @property
    def is_whole(self) -> bool:
        return not self._waiting

    def drawing(self, most_bytes: int) -> Iterator[float]:
        """Draw the first, and more up to this compressed size. Yields the fraction done."""
        (first, last), waiting = self._frames, self._waiting
        known, packer, size = set[str](), zlib.compressobj(), 0
        while waiting and len(self.by_act) < _MOST_STILLS and (most_bytes > 0 or not self.by_act):
            still = self._draw(waiting[0])
            new = json.dumps([html for html in still.values() if html not in known]).encode()
            size += len(packer.compress(new) + packer.flush(zlib.Z_SYNC_FLUSH))
            if size > most_bytes and self.by_act:
                break
            self.by_act[waiting.pop(0)] = still
            known.update(still.values())
            for act, frame in _STEP.findall(still["controls"]):
                if first <= int(frame) <= last and act not in self.by_act and act not in waiting:
                    waiting.append(act)
            waiting.sort(key=self._rank)
            yield len(self.by_act) / (len(self.by_act) + len(waiting))

    def _rank(self, act: str) -> tuple[bool, int]:
        """The opening frame's stages, then whole frames, then their stages: the nearest first."""
        _, frame, *stage = act.split()
        distance = abs(int(frame) - self._opening)
        return bool(stage and distance), distance

    def _draw(self, act: str) -> Still:
        session, still = self._session, Still()
        for layout in LAYOUTS:
            session.layout = layout
            if act != FIRST:
                session.act(act)
            while session.tick(0.0):
                pass
            still |= session.regions()
        return still | self._more()
