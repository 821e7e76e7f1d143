"""Plays the game. It gets past menus, tries the controls, and then follows the ball."""

from __future__ import annotations

import random
from typing import Any

from .controls import Controls
from .values.tables import Table

_HOLD, _GAP = 5, 3
"""Frames for which a control is tried, and then left alone."""
_STALLED = 20
_BETWEEN_STARTS = 12
_LONGEST_COUNTDOWN = 400
_GAME_OVER = 330
"""Frames of waiting for the next ball, after which it is quicker to start the game again."""
_LONGEST_GLIDE = 10
_MOUSE_SPEED = 0.03
"""Of the window, in a frame."""
_PLACES = ("x", "y", "[0]", "[1]", "x']", "y']", "X", "Y", "pos", ".real", ".imag")


def boxes(tables: dict[str, Table], body: dict[str, Any]) -> list[list[float]]:
    """Each row's centre x and y, width and height. See `Body` in `layout.py`."""
    table, found = tables.get(body["table"]), []
    if table is None:
        return []
    at, size, within = table.columns.index, body["size"], body["within"]
    only = slice(None) if body["row"] is None else slice(body["row"], body["row"] + 1)
    for row in table.rows if size else table.rows[only]:
        try:
            box = [start + sum(f * row[at(c)] for c, f in terms) for start, terms in body["box"]]
            is_there = box[2] > 0 and all((row[at(c)] > 0) == on for c, on in body["alive"])
        except (LookupError, ValueError, TypeError):
            continue
        if size and any(wanted and abs(n - wanted) > 0.5 for n, wanted in zip(box[2:], size)):
            continue
        if is_there and (not within or _is_inside(box, within)):
            found.append(box)
    if body["is_joined"] and found:
        least = [min(box[a] - box[2 + a] / 2 for box in found) for a in (0, 1)]
        spans = [max(box[a] + box[2 + a] / 2 for box in found) - least[a] for a in (0, 1)]
        return [[least[0] + spans[0] / 2, least[1] + spans[1] / 2, *spans]]
    return found[only] if size else found


def _is_inside(box: list[float], rect: list[float]) -> bool:
    x, y, width, height = rect
    return x < box[0] < x + width and y < box[1] < y + height


class Starter:
    """Tries each way to start or serve, in turn, for as long as nothing moves."""

    def __init__(self, plan: dict[str, Any], tables: dict[str, Table]) -> None:
        self._plan, self._tables = plan, tables
        self._waited = self._tried = self.rounds = 0
        self._rests_until = self._tried_at = 0
        self._controls = Controls()
        self.last = ""
        """The name of what it tried last."""
        self._worked = ""

    def reset(self) -> None:
        """The game has started."""
        if self._tried and self._waited - self._tried_at < _BETWEEN_STARTS:
            self._worked = self.last
        self._waited = self._tried = self.rounds = self._rests_until = 0

    def step(self, window: list[float], mouse: tuple[float, float] | None) -> Controls:
        self._waited += 1
        phase = self._waited % _BETWEEN_STARTS
        if self._waited < self._rests_until or phase > 4:
            self._controls = Controls(mouse=mouse)
        elif phase == 1:
            ways = [way for way in self._ways(window) if way[0] not in self._plan["banned"]]
            ways = [way for way in ways if way[0] == self._worked] + ways
            if self._tried >= len(ways):
                # A key may restart a countdown, so every other round is followed by a long rest.
                self._tried, self.rounds = 0, self.rounds + 1
                self._rests_until = self._waited + (0 if self.rounds % 2 else _LONGEST_COUNTDOWN)
                return Controls(mouse=mouse)
            self.last, self._controls = ways[self._tried]
            self._tried, self._tried_at = self._tried + 1, self._waited
            # A menu's button may need the mouse over it before the click.
            return Controls(mouse=self._controls.mouse or mouse)
        return self._controls

    def _ways(self, window: list[float]) -> list[tuple[str, Controls]]:
        x, y, width, height = window
        places = [(x + width / 2, y + height / 2), *self._buttons(width, height)]
        places += [(x + width / 2, y + height * n / 16) for n in range(4, 15)]
        clicks = [
            (f"a click at ({a:.0f}, {b:.0f})", Controls(mouse=(round(a), round(b)), button=True))
            for a, b in (places if self._plan["clicks"] else ())
        ]
        first = ["space", "return", "space", "return", "space"]  # a title, a menu, and the serve
        keys = [(k, Controls(frozenset([k]))) for k in (*first, *self._plan["start_keys"])]
        return [*keys[: len(first)], *clicks, *keys[len(first) :]]

    def _buttons(self, width: float, height: float) -> list[tuple[float, float]]:
        """The middles of rects that have the size of a button, from the top down."""
        found = set()
        for table in self._tables.values():
            at = next((n for n, c in enumerate(table.columns) if c.endswith(".w")), 0) - 2
            if at < 0 or not table.columns[at].endswith(".x") or len(table.rows) > 6:
                continue
            for x, y, w, h in (row[at : at + 4] for row in table.rows if None not in row):
                if 40 <= w <= 0.8 * width and 18 <= h <= height / 4:
                    found.add((y + h / 2, x + w / 2))
        return [(x, y) for y, x in sorted(found)[:12]]


class Survey:
    """Holds each control in turn, so that Carom can see which paddle it moves."""

    def __init__(self, plan: dict[str, Any], tables: dict[str, Table]) -> None:
        self._plan, self._tables = plan, tables
        self.starter = Starter(plan, tables)
        self._places: list[Any] = []
        self._frame = self._still = self._untouched = 0
        self._now = Controls()
        self._has_moved = self.is_over = False

    def _watched(self) -> list[Any]:
        """What moves while the game runs: the ball, if an earlier survey found it, or else all."""
        if self._plan["ball"]:
            return boxes(self._tables, self._plan["ball"])
        return [
            row[n]
            for table in self._tables.values()
            if table.kind != "clock"
            for n, column in enumerate(table.columns)
            if column.endswith(_PLACES) or column.lower().startswith((".x", ".y", "x_", "y_"))
            for row in table.rows[:4]
        ]

    def step(self, window: list[float]) -> Controls:
        places = self._watched()
        is_untouched = self._untouched >= _GAP - 1
        if places != self._places and is_untouched:
            self._still, self._has_moved = 0, self._frame > _GAP
        self._still += 1
        self._places = places
        self._frame += 1
        # A menu may have things that move, so a second survey tries to start it all the same.
        insists = self._plan["insists"] and self._frame % 400 < 200
        if self._still > _STALLED or insists:
            now = self.starter.step(window, self._now.mouse)
        elif not self._has_moved:  # in a menu, an arrow key may pick "Quit"
            now = self._now
        else:
            if self._still == 1 and not self._plan["insists"]:
                self.starter.reset()
            now = self._try_next(window)
        is_touched = now.keys or now.button or now.mouse != self._now.mouse
        self._untouched = 0 if is_touched else self._untouched + 1
        self._now = now
        return now

    def _try_next(self, window: list[float]) -> Controls:
        x, y, width, height = window
        places = [(round(x + width * n), round(y + height * n)) for n in (0.35, 0.65)]
        trials = [Controls(frozenset([key]), self._now.mouse) for key in self._plan["keys"]]
        if self._plan["serves"]:
            trials.append(Controls(frozenset(["space"]), self._now.mouse))
        if self._plan["clicks"]:
            trials += [Controls(mouse=place) for place in places for _ in range(2)]
        turn, phase = divmod(self._frame, _HOLD + _GAP)
        return trials[turn % len(trials)] if phase < _HOLD else Controls(mouse=self._now.mouse)


class Player:
    """Meets the ball with each part of the paddle, its ends too."""

    def __init__(self, plan: dict[str, Any], tables: dict[str, Table], seed: int) -> None:
        self._plan, self._tables, self._random = plan, tables, random.Random(seed)
        self.starter = Starter(plan, tables)
        self._before: list[list[float]] = []
        self._velocities: list[tuple[float, float]] = []
        self._aims: dict[int, tuple[bool, float, float]] = {}
        self._mouse: tuple[float, float] | None = None
        self._still = self._outside = 0
        self._has_flown = False
        self._ends_due = 0.1
        self._stuck: dict[int, int] = {}
        """For each paddle, the frames for which the ball has been inside it."""
        self._held: frozenset[str] = frozenset()
        self._slides: dict[int, tuple[float, float, float]] = {}
        """For each paddle: its place, its step, and for how many steps it goes on by itself."""
        self.has_left_paddle = False
        """In this frame, the ball began to move away from a paddle."""

    @property
    def is_over(self) -> bool:
        """The ball is lost for good, or nothing starts the game again."""
        has_tried_all = self._has_flown and self.starter.rounds > 0 and self._still > _GAME_OVER
        return self._outside > 300 or self._still > 3 * _LONGEST_COUNTDOWN or has_tried_all

    @property
    def velocity(self) -> tuple[float, float]:
        return self._velocities[0] if self._velocities else (0.0, 0.0)

    def step(self, window: list[float]) -> Controls:
        balls = [box for body in self._plan["balls"] for box in boxes(self._tables, body)]
        self._follow(balls)
        field = self._plan["arena"] or window
        is_inside = any(_is_inside(ball, field) for ball in balls)
        self._outside = 0 if is_inside or self._still else self._outside + 1
        if self._still > _STALLED or self._outside > _STALLED:
            controls = self.starter.step(window, self._mouse)
            self._mouse = controls.mouse or self._mouse
            return controls
        self.starter.reset()
        self.has_left_paddle = False
        paddles = enumerate(self._plan["paddles"])
        keys = [self._steer(n, paddle, balls, field, window) for n, paddle in paddles]
        self._held = frozenset(filter(None, keys))
        return Controls(self._held, self._mouse)

    def _follow(self, balls: list[list[float]]) -> None:
        steps = [(0.0, 0.0)] * len(balls)
        if len(balls) == len(self._before):
            steps = [(a[0] - b[0], a[1] - b[1]) for a, b in zip(balls, self._before)]
        # A ball that moves only with the paddle is waiting to be served.
        across = {1 - paddle["axis"] for paddle in self._plan["paddles"]} or {0, 1}
        flies = any(step[axis] for step in steps for axis in across)
        self._has_flown |= flies and not self._still and any(map(any, self._velocities))
        self._still = 0 if flies else self._still + 1
        if flies or len(steps) != len(self._velocities):
            self._velocities = steps
        self._before = balls

    def _steer(
        self,
        number: int,
        paddle: dict[str, Any],
        balls: list[list[float]],
        field: list[float],
        window: list[float],
    ) -> str | None:
        """Gives the key to hold, or moves the mouse."""
        found = boxes(self._tables, paddle["body"])[paddle["row"] :]
        if not (found and balls) or self._still > 3:
            return None
        box, axis = found[0], paddle["axis"]
        across = 1 - axis

        def frames_to_go(pair: tuple[list[float], tuple[float, float]]) -> float:
            ball, velocity = pair
            gap, speed = box[across] - ball[across], velocity[across]
            clear = max(0.0, abs(gap) - (box[2 + across] + ball[2 + across]) / 2)
            return clear / abs(speed) if gap * speed > 0 else 1e9

        ball, velocity = nearest = min(zip(balls, self._velocities), key=frames_to_go)
        frames = frames_to_go(nearest)
        comes = frames < 1e9
        came, share, lunge = self._aims.get(number, (False, 0.0, 0.0))
        if comes and not came:
            share, lunge = self._pick_aim(ball[2 + axis] / box[2 + axis])
        self.has_left_paddle |= came and not comes
        self._aims[number] = comes, share, lunge
        low, span = field[axis] + ball[2 + axis] / 2, field[2 + axis] - ball[2 + axis]
        place = ball[axis]
        if comes and span > 0:  # where it arrives, after its bounces off the side walls
            place = low + span - abs((place + velocity[axis] * frames - low) % (2 * span) - span)
        if abs(share) > 1 + ball[2 + axis] / box[2 + axis]:
            # It stands clear, and closes in only once the ball is level with it.
            share = share if frames else lunge
        elif frames < 1:
            share = lunge
        is_inside = all(abs(ball[a] - box[a]) < (ball[2 + a] + box[2 + a]) / 2 for a in (0, 1))
        self._stuck[number] = self._stuck.get(number, 0) + 1 if is_inside else 0
        if self._stuck[number] > _STALLED:  # let it go, or it would be carried for the whole game
            share = -3.0 if velocity[axis] > 0 else 3.0
        target = place + share * box[2 + axis] / 2
        if paddle["keys"]:
            error = target - self._resting_place(number, box[axis], paddle["keys"])
            key = str(paddle["keys"][error > 0])
            must_let_go = paddle["taps"] and key in self._held
            return None if must_let_go or abs(error) <= 0.6 * paddle["speed"] else key
        mouse = list(self._mouse or box[:2])
        most, wanted = _MOUSE_SPEED * window[2 + axis], (target - paddle["offset"]) / paddle["gain"]
        mouse[axis] += max(-most, min(most, wanted - mouse[axis]))
        mouse[axis] = max(window[axis], min(window[axis] + window[2 + axis] - 1, mouse[axis]))
        self._mouse = round(mouse[0]), round(mouse[1])
        return None

    def _resting_place(self, number: int, place: float, keys: list[str]) -> float:
        """Where the paddle would stop if its keys were let go now."""
        before, last_step, glide = self._slides.get(number, (place, 0.0, 0.0))
        step = place - before
        if self._held.isdisjoint(keys) and last_step and 0.3 < step / last_step < 0.98:
            glide = min(step / (last_step - step), _LONGEST_GLIDE)
        self._slides[number] = place, step, glide
        return place + step * glide

    def _pick_aim(self, ball_share: float) -> tuple[float, float]:
        """Where to stand, and where to go at the last moment, in half lengths from the ball."""
        chance = self._random
        # In turn, and not by chance, so that even a short game has some of each.
        before, self._ends_due = self._ends_due, self._ends_due + self._plan["ends"]
        if int(self._ends_due) > int(before):
            side = chance.choice((-1, 1))
            if int(self._ends_due) % 2:  # with the end itself
                return side * (1 + ball_share + chance.uniform(0.05, 0.2)), 0.0
            share = side * chance.uniform(0.9, 1 + ball_share)
            return share, chance.choice((share, 0.0))
        share = chance.uniform(-0.75, 0.75)
        return share, share
