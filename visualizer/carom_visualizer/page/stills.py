"""A figure's frames and stages, drawn beforehand so that they step with no Python."""

import json
import re
import zlib
from collections.abc import Iterator

import msgspec

from carom_visualizer.page.session import LAYOUTS, Session
from carom_visualizer.page.stepping import Place

Still = dict[str, str]
"""Its regions. One that meets a lesson's task also has the `record` of that, as JSON."""
FIRST = "reset"
"""The act that leads to the figure as it opens."""

_STEP = re.compile(r'data-act="((?:go|near|line) [^"]*)"')
_MOST_STILLS = 400
_FRAMES_FOR_A_FAULT = 3
"""Each further fault is drawn when the frames are this much further from the opening."""
_MOST_LINES, _LINES_FOR_A_FRAME = 40, 4
"""Of the author's solver. They are drawn only for the opening frame and the first fault's."""


class Stills:
    """By the act that leads to each."""

    def __init__(self, session: Session, frames: tuple[int, int]) -> None:
        """Besides these `frames`, it draws the faults that the verdict leads to."""
        self._session, self._frames = session, frames
        self._opening, self._waiting = session.bench.frame, {FIRST: (False, 0)}
        self._faults: list[int] = []
        self.by_act: dict[str, Still] = {}

    @property
    def is_whole(self) -> bool:
        return not self._waiting

    def drawing(self, most_bytes: int) -> Iterator[float]:
        """Draw the first, and more up to this compressed size. Yields the fraction done."""
        waiting, known, packer, size = self._waiting, set[str](), zlib.compressobj(), 0
        while waiting and len(self.by_act) < _MOST_STILLS and (most_bytes > 0 or not self.by_act):
            still = self._draw(act := min(waiting, key=waiting.__getitem__))
            new = json.dumps([html for html in still.values() if html not in known]).encode()
            size += len(packer.compress(new) + packer.flush(zlib.Z_SYNC_FLUSH))
            if size > most_bytes and self.by_act:
                break
            self.by_act[act] = still
            del waiting[act]
            known.update(still.values())
            for act, rank in self._leads_of(still):
                if act not in self.by_act:
                    waiting[act] = min(rank, waiting.get(act, rank))
            yield len(self.by_act) / (len(self.by_act) + len(waiting))

    def _leads_of(self, still: Still) -> Iterator[tuple[str, tuple[bool, int]]]:
        """Yield the acts of its buttons, each with its rank.

        First comes the fault that a verdict names, and the opening frame's stages; then whole
        frames, and then their stages, the nearest first.
        """
        for is_further, act in enumerate(_STEP.findall(still["verdict"])):
            if (frame := Place.of(act).frame) not in self._faults:
                self._faults.append(frame)
            yield act, (False, self._remoteness(frame) if is_further else -1)
        for act in _STEP.findall(still["controls"]):
            frame, stage, fault = place = Place.of(act)
            if place.line is not None:
                if frame in (self._opening, *self._faults[:1]) and place.line < _MOST_LINES:
                    yield act, (False, place.line // _LINES_FOR_A_FRAME)
            elif fault is not None:
                yield act, (bool(stage), self._remoteness(fault) + abs(frame - fault))
            elif self._frames[0] <= frame <= self._frames[1]:
                distance = abs(frame - self._opening)
                yield act, (bool(stage and distance), distance)

    def _remoteness(self, fault: int) -> int:
        return 1 + _FRAMES_FOR_A_FAULT * self._faults.index(fault)

    def _draw(self, act: str) -> Still:
        session, still = self._session, Still()
        for layout in LAYOUTS:
            session.layout = layout
            if act != FIRST:
                session.handle("act", act)
            while session.tick(0.0):
                pass
            still |= session.regions()
        if (course := session.course) and course.met:
            still["record"] = msgspec.json.encode(course.record).decode()
        return still
