"""Record a game, a line a frame."""

import atexit
import builtins
import contextlib
import itertools
import math
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import msgspec

from carom.errors import CaromError
from carom.files import disk
from carom.files.game_objects import Place, is_one, place_of, places_of
from carom.scene.reading import build_scene, read_table
from carom.scene.schema import FORMAT
from carom.scene.writing import plain

_encode = msgspec.json.Encoder(enc_hook=float).encode
_Line = tuple[bytes, bytes, bytes]
"""A frame's own keys, its blocks and its paddles, each as JSON."""


class Recorder:
    """Call `frame` once a frame, after the game has moved things. Closing is optional.

    Each line is written at once, so a game that crashes leaves a readable file. With `keep`, only
    so many of the last frames are held, and `save` writes them.
    """

    def __init__(
        self,
        path: disk.PathLike,
        arena: Any = None,
        open: Iterable[str] = ("bottom",),
        *,
        keep: int | None = None,
        rules: Mapping[str, Any] | None = None,
        y_axis: str = "down",
        title: str | None = None,
    ) -> None:
        if keep is not None and not (isinstance(keep, int) and keep >= 1):
            raise CaromError(f"keep: must be a number of frames, 1 or more, not {keep!r}")
        header = {
            "format": FORMAT,
            "title": title,
            "rules": rules and dict(rules),
            "y_axis": y_axis,
        }
        if arena is not None:
            rect = _arena_rect(arena)
            header["arena"] = {
                "rect": rect,
                "open": [open] if isinstance(open, str) else list(open),
            }
        build_scene(read_table(header := plain(header)))
        self.path = Path(path).absolute()
        self._header = _encode(header) + b"\n"
        self._blocks, self._paddles = _Roll(""), _Roll("paddle-")
        self._kept: deque[_Line] | None = None if keep is None else deque(maxlen=keep)
        self._previous: _Line = (b"", b"", b"")
        self._unsaved = 0
        self._saves_itself = True
        with disk.naming(f"cannot write {path}"):
            self._file = builtins.open(self.path, "wb", buffering=0)  # noqa: SIM115
            self._file.write(self._header)
        self._closed = False
        if keep is not None:
            self._file.close()
        atexit.register(self.close)

    def frame(
        self,
        ball: Any,
        velocity: Any = (0, 0),
        blocks: Any = None,
        paddles: Any = None,
        *,
        radius: float | None = None,
        dt: float | None = None,
        event: str | None = None,
        held: bool = False,
        removed: Iterable[Any] = (),
    ) -> None:
        """Log one frame. For several balls give two lists; for none, None.

        `blocks` and `paddles` are whole lists or groups; left out, they are as before. `removed`
        are blocks that something other than a ball took away.
        """
        if self._closed:
            raise CaromError("this recorder is closed")
        gone = self._blocks.ids_of(removed) if removed else None
        own: dict[str, Any] = {"balls": _balls(ball, velocity, radius, held)}
        for key, value in (("dt", dt), ("event", event and str(event)), ("removed", gone)):
            if value is not None:
                own[key] = value
        line = _encode(own), self._blocks.update(blocks), self._paddles.update(paddles)
        if self._kept is None:
            self._write(_joined(line, self._previous))
            self._previous = line
            return
        self._kept.append(line)
        self._unsaved += 1
        # Now and then, so that even a game that is killed leaves its last moments behind.
        if self._saves_itself and self._unsaved >= min(600, max(60, len(self._kept))):
            with contextlib.suppress(CaromError):
                self._save_kept(self.path, sync=False)

    def save(self, path: disk.PathLike | None = None) -> Path:
        """Write the frames that are kept. What is saved on demand is never written over unasked."""
        target = self.path if path is None else Path(path).absolute()
        if self._kept is not None:
            self._save_kept(target, sync=True)
            self._saves_itself = self._saves_itself and target != self.path
        elif target != self.path:
            with disk.replacing(target) as copy, self.path.open("rb") as recorded:
                copy.writelines(recorded)
        return target

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            atexit.unregister(self.close)
            self._file.close()
            if self._kept and self._saves_itself:
                self._save_kept(self.path, sync=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _write(self, line: bytes) -> None:
        if self._file.closed:
            return
        try:
            self._file.write(line)
        except OSError as error:
            # A full disk should not take the game down with it.
            print(f"carom: recording to {self.path} stops here: {error.strerror}", file=sys.stderr)
            self._file.close()

    def _save_kept(self, path: Path, sync: bool) -> None:
        self._unsaved = 0
        pairs = itertools.pairwise([(b"", b"", b""), *(self._kept or ())])
        with disk.replacing(path, sync) as file:
            file.write(self._header + b"".join(_joined(line, before) for before, line in pairs))


def _arena_rect(arena: Any) -> Place:
    if hasattr(arena, "get_size"):  # a surface or a window
        arena = arena.get_size()
    place = place_of(arena)
    return (0, 0, *place) if len(place) == 2 else place


def _joined(line: _Line, before: _Line) -> bytes:
    own, blocks, paddles = line
    parts = [own[:-1]]
    if blocks != before[1]:
        parts += b',"blocks":', blocks
    if paddles != before[2]:
        parts += b',"paddles":', paddles
    return b"".join([*parts, b"}\n"])


def _balls(ball: Any, velocity: Any, radius: float | None, held: bool) -> list[dict[str, Any]]:
    if ball is None:
        return []
    try:
        one = is_one(ball) or isinstance(ball, dict)
        pairs = (
            [(ball, velocity)]
            if one
            else list(zip(ball, velocity, strict=True))
            if len(ball)
            else []
        )
        velocities = [(float(vx), float(vy)) for _, (vx, vy) in pairs]
    except (TypeError, ValueError):
        raise CaromError(
            f"velocity: must be (vx, vy), one for each ball, not {velocity!r:.60}"
        ) from None
    return [_ball(thing, v, radius, held) for (thing, _), v in zip(pairs, velocities, strict=True)]


def _ball(thing: Any, velocity: Place, radius: float | None, held: bool) -> dict[str, Any]:
    x, y, *size = places_of([thing])[0]
    if len(size) == 2:
        x, y = x + size[0] / 2, y + size[1] / 2
    if radius is None and (len(size) == 1 or getattr(thing, "shape", None) == "round"):
        radius = size[0] / len(size)
    if radius is None and not size:
        raise CaromError("ball: a bare position needs radius=")
    if not math.isfinite(x + y + velocity[0] + velocity[1]):
        raise CaromError(f"ball: at {x, y} with velocity {velocity}, it is no longer finite")
    ball = {"position": (x, y), "velocity": velocity}
    return (
        ball
        | ({"size": size} if radius is None else {"radius": radius})
        | ({"held": True} if held else {})
    )


class _Roll:
    """One list of a game's objects, each known from frame to frame."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._json = b""
        self._things: list[Any] = []  # held, so that no new object can take an old one's id()
        self._places: list[Place] = []
        self._health: list[Any] = []
        self._ids: list[str] = []
        self._numbers: Iterator[int] = itertools.count()

    def update(self, group: Any) -> bytes:
        if group is None:
            return self._json
        names = None
        if isinstance(group, Mapping):
            names, group = [str(name) for name in group], group.values()
        things = [group] if is_one(group) else list(group)
        places = places_of(things)
        health = [getattr(thing, "health", None) for thing in things]
        if not self._json or places != self._places or health != self._health:
            self._ids = names or self._identify(things, places)
            self._places, self._health = places, health
            self._json = _encode(
                [
                    _block(*row)
                    for row in zip(self._ids, things, places, health, strict=True)
                    if not getattr(row[1], "wall", None)
                ]
            )
        self._things = things
        return self._json

    def ids_of(self, things: Iterable[Any]) -> list[str]:
        by_place = dict(zip(self._places, self._ids, strict=True))
        by_object = dict(zip(map(id, self._things), self._ids, strict=True))
        return [
            thing
            if isinstance(thing, str)
            else by_object.get(id(thing)) or by_place.get(place_of(thing), "")
            for thing in things
        ]

    def _identify(self, things: list[Any], places: list[Place]) -> list[str]:
        """By the object itself, or else by its rect. A paddle is known by its place in the list."""
        if self._prefix:
            return [f"{self._prefix}{number}" for number in range(len(things))]
        by_object = dict(zip(map(id, self._things), self._ids, strict=True))
        known = [by_object.pop(id(thing), None) for thing in things]
        free = set(by_object.values())
        by_place = {
            place: name for place, name in zip(self._places, self._ids, strict=True) if name in free
        }
        return [
            name or by_place.pop(place, None) or str(next(self._numbers))
            for name, place in zip(known, places, strict=True)
        ]


def _block(name: str, thing: Any, place: Place, health: Any) -> dict[str, Any]:
    if len(place) not in (3, 4):
        raise CaromError(f"blocks: {thing!r:.60} has no size; give (x, y, width, height)")
    block = {"id": name, "rect" if len(place) == 4 else "circle": place}
    return block | {"health": health} if isinstance(health, int | float) else block
