"""All that a user may point at in one frame of a game, each with a hint that names it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from carom.errors import CaromError
from carom.geometry import Rect
from carom_games.capture import Capture
from carom_games.game import Game
from carom_games.parts.candidates import Candidate, Trust, candidates
from carom_games.parts.values import Values, is_list
from carom_games.recording.watched_run import WatchedRun
from carom_games.replay.replayer import Replayer
from carom_games.shots.field import rect_of

_WATCHED = 600
"""Frames: enough for a paddle to move, so that its variable shows."""
_FEW_ROWS = 4
_SAME_PLACE = 1.5


class Thing(NamedTuple):
    rect: Rect
    hint: str
    """An expression for it, as `--ball` takes one. That of a list stands for all its items."""
    is_listed: bool
    is_sure: bool = True
    """It is a rect or a drawn shape. Other numbers, such as a colour's, may only look like one."""


class Things(NamedTuple):
    things: list[Thing]
    capture: Capture
    """It has the window and, if the library gives one, the picture."""


def find_things(run: WatchedRun, game: Game, frame: int) -> Things:
    """Replay a run up to a frame of its play, and list what stands there."""
    replayer, play, capture = Replayer(run, game), run.play_of(frame), Capture()
    frame = min(max(frame, play.first_frame + 1), run.end_of(play))
    last = min(max(frame, play.first_frame + _WATCHED), run.end_of(play))
    first = max(play.first_frame, min(frame, last - _WATCHED))
    with replayer.start(play, capture, all_tables=True) as running:
        running.ask(replayer.advance(play, frame + 1, in_full=True))
        running.ask(replayer.advance(play, last))
    if capture.count <= frame or capture.window is None:
        trouble = replayer.describe_trouble(capture)
        raise CaromError(trouble or f"{game.name} now ends before frame {frame}")
    values = Values(capture.excerpt([range(first, capture.count)]))
    with np.errstate(invalid="ignore", over="ignore"):
        found = list(_things(values, frame - first))
        shapes = [thing.rect for thing in found if thing.is_sure] + _drawn(values, frame - first)
    window = Rect(*capture.window.rect)
    things: list[Thing] = []
    for thing in found:
        is_in_sight = window.contains(thing.rect.centre) and min(thing.rect[2:]) > 0
        is_a_backdrop = thing.rect.width * thing.rect.height > window.width * window.height / 2
        is_in_sight &= thing.is_sure or not shapes or any(_is_alike(thing.rect, s) for s in shapes)
        if is_in_sight and not is_a_backdrop and not any(_is_same(thing, t) for t in things):
            things.append(thing)
    return Things(things, capture)


def _is_same(a: Thing, b: Thing) -> bool:
    return all(abs(m - n) <= _SAME_PLACE for m, n in zip(a.rect, b.rect, strict=True))


def _is_alike(a: Rect, b: Rect) -> bool:
    """A size that was guessed from a name may be a radius, and a centre may be a corner."""
    longest = max(*a[2:], *b[2:])
    return (a.centre - b.centre).length <= longest and 3 * min(max(a[2:]), max(b[2:])) >= longest


def _rects_of(one: Candidate, values: Values, frame: int) -> Iterator[tuple[int, Rect]]:
    """Yield each row that is in play, with its place."""
    boxes = values.boxes(one.body)[one.body.changes(values.capture)[frame]]
    for row in np.flatnonzero(np.isfinite(boxes).all(axis=1)).tolist():
        yield row, rect_of(boxes[row].tolist())


def _drawn(values: Values, frame: int) -> list[Rect]:
    drawn = (one for one in candidates(values) if one.table.kind == "drawn" and not one.body.size)
    return [rect for one in drawn for _, rect in _rects_of(one, values, frame)]


def _things(values: Values, frame: int) -> Iterator[Thing]:
    """Yield what has a name of its own first, and then what is only drawn."""
    whole = [one for one in candidates(values) if not (one.body.size or one.hint)]
    for one in sorted(whole, key=lambda one: (one.table.kind == "drawn", -one.trust)):
        boxes = values.boxes(one.body)
        changes, is_round = one.body.changes(values.capture), one.body.is_round
        is_shape = boxes.shape[1] <= _FEW_ROWS and one.table.info.holds != "text"
        for row, rect in _rects_of(one, values, frame):
            if one.table.kind != "drawn":
                if one.trust != Trust.GUESSED_SIZE or is_list(one.table):
                    yield Thing(
                        rect, _hint_of(one, rect), is_list(one.table), one.trust == Trust.RECT
                    )
            elif is_shape and (hint := _spelt_out(values, boxes[changes, row], rect, is_round)):
                yield Thing(rect, hint, False)


def _hint_of(one: Candidate, rect: Rect) -> str:
    if one.table.kind != "names":
        return one.body.name
    size = [rect.width / 2] if one.body.is_round else rect[2:]
    return _numbers([part.terms[0][0] for part in one.body.box[:2]], list(size))


def _spelt_out(values: Values, boxes: np.ndarray, rect: Rect, is_round: bool) -> str:
    """Write a drawn shape as numbers and the variables that move it. Empty if none does."""
    places = []
    for axis in (0, 1):
        path = boxes[:, axis] - (not is_round) * boxes[:, 2 + axis] / 2
        is_known = np.isfinite(path)
        found = (values.following(path, is_known, lag) for lag in (0, -1))
        if follows := next(filter(None, found), None):
            ref = min(follows, key=lambda ref: abs(follows[ref]))
            places.append(values.name(ref) + f" - {follows[ref]:g}" * (abs(follows[ref]) >= 1))
        elif np.ptp(path[is_known]) <= _SAME_PLACE:
            places.append(f"{path[is_known][0]:g}")
        else:
            return ""
    return _numbers(places, [rect.width / 2] if is_round else list(rect[2:]))


def _numbers(places: list[str], sizes: list[float]) -> str:
    return f"({', '.join([*places, *(f'{size:g}' for size in sizes)])})".replace("- -", "+ ")


def hint_for(things: list[Thing]) -> str:
    """Write one expression for all of these."""
    hints = list(dict.fromkeys((thing.hint, thing.is_listed) for thing in things))
    if len(hints) == 1:
        return hints[0][0]
    return f"[{', '.join('*' * is_listed + hint for hint, is_listed in hints)}]"
