"""The system's random bytes, which `secrets`, `SystemRandom` and `uuid4` use, and the process id.

By hand the bytes are real, since the seed is public, and are taped as private. In an automatic
game they follow from the seed.
"""

from __future__ import annotations

import linecache
import os
import random
import re
import sys
from types import FrameType
from typing import Any, Callable

from .session import Session
from .tape import always
from .wrapping import Builtin

_GO_BETWEENS = ("random", "secrets", "uuid")
_SEEDING = re.compile(r"(?i)seed|random|rng")


class Entropy:
    def __init__(self, session: Session, seed: int) -> None:
        self._session = session
        self._seed, self._reads = seed, 0
        self._process_id = random.Random(f"process {seed}").randrange(1000, 30000)

    def install(self) -> None:
        for module, name in ((os, "urandom"), (os, "getrandom"), (random, "_urandom")):
            if hasattr(module, name):
                setattr(module, name, self._bytes_from(getattr(module, name)))
        self._session.rewinder.keep(self)
        os.getpid = self._process_id_from(os.getpid)

    def _bytes_from(self, real: Callable[..., bytes]) -> Builtin:
        session = self._session

        def read(size: int, *args: Any, **options: Any) -> bytes:
            fresh = real(size, *args, **options)
            if not (fresh and session.clock.is_game_calling(_asker(sys._getframe(2)))):
                return fresh
            if session.by_hand or session.tape.plays:
                for taped in session.tape.once("entropy", lambda: [fresh.hex()], always):
                    if len(taped) == 2 * len(fresh):
                        return bytes.fromhex(taped)
            self._reads += 1
            source = random.Random(f"entropy {self._seed} {self._reads}")
            return source.getrandbits(8 * len(fresh)).to_bytes(len(fresh), "little")

        return Builtin(read, real)

    def _process_id_from(self, real: Callable[[], int]) -> Builtin:
        """Replace it only in a line that seeds: elsewhere a false id could end another program."""
        session = self._session

        def read() -> int:
            caller = sys._getframe(2)
            if not session.clock.is_game_calling(caller):
                return real()
            line = linecache.getline(caller.f_code.co_filename, caller.f_lineno)
            if not _SEEDING.search(line.partition("#")[0]):
                return real()
            source = real if session.by_hand else lambda: self._process_id
            return int(session.tape.state("process id", source))

        return Builtin(read, real)


def _asker(frame: FrameType) -> FrameType:
    while frame.f_back and frame.f_globals.get("__name__") in _GO_BETWEENS:
        frame = frame.f_back
    return frame
