"""Follow the ball with the paddles."""

import random
from collections.abc import Sequence

from carom_games.autopilot.plan import PlayPlan
from carom_games.autopilot.starter import LONGEST_COUNTDOWN, STALLED, Starter
from carom_games.boxes import Box, Tables, boxes, is_inside
from carom_games.layout import PaddleControl
from carom_games.protocol import Controls

_GAME_OVER = 330
"""Frames of waiting for the next ball, after which it is quicker to start the game again."""
_LONGEST_GLIDE = 10
_MOUSE_SPEED = 0.03
"""Of the window, in a frame."""


class Player:
    """Meets the ball with each part of the paddle, its ends too."""

    def __init__(self, plan: PlayPlan, tables: Tables, seed: int) -> None:
        self._plan, self._tables, self._random = plan, tables, random.Random(seed)
        self.starter = Starter(plan.start, tables)
        self._before: list[Box] = []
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
        return self._outside > 300 or self._still > 3 * LONGEST_COUNTDOWN or has_tried_all

    @property
    def velocity(self) -> tuple[float, float]:
        return self._velocities[0] if self._velocities else (0.0, 0.0)

    def step(self, window: Sequence[float]) -> Controls:
        balls = [box for ball in self._plan.layout.balls for box in boxes(self._tables, ball.body)]
        self._follow(balls)
        field = self._plan.layout.arena or window
        is_in_play = any(is_inside(ball, field) for ball in balls)
        self._outside = 0 if is_in_play or self._still else self._outside + 1
        if self._still > STALLED or self._outside > STALLED:
            controls = self.starter.step(window, self._mouse)
            self._mouse = controls.mouse or self._mouse
            return controls
        self.starter.reset()
        self.has_left_paddle = False
        paddles = self._pick_paddles(balls)
        keys = [self._steer(n, paddle, balls, field, window) for n, paddle in paddles]
        self._held = frozenset(filter(None, keys))
        return Controls(self._held, self._mouse)

    def _pick_paddles(self, balls: list[Box]) -> list[tuple[int, PaddleControl]]:
        """Of paddles that share an input, steer the one that the ball flies toward."""
        picked: dict[object, tuple[int, PaddleControl]] = {}
        for number, control in enumerate(self._plan.controls):
            shared, across = (frozenset(control.keys), control.axis), 1 - control.axis
            if shared in picked:
                found = boxes(self._tables, self._plan.layout.paddles[control.paddle])
                gap = found[0][across] - balls[0][across] if found and balls else 0.0
                if gap * self.velocity[across] <= 0:
                    continue
            picked[shared] = number, control
        return list(picked.values())

    def _follow(self, balls: list[Box]) -> None:
        steps = [(0.0, 0.0)] * len(balls)
        if len(balls) == len(self._before):
            steps = [(a[0] - b[0], a[1] - b[1]) for a, b in zip(balls, self._before, strict=False)]
        # A ball that moves only with the paddle is waiting to be served.
        across = {1 - paddle.axis for paddle in self._plan.controls} or {0, 1}
        flies = any(step[axis] for step in steps for axis in across)
        self._has_flown |= flies and not self._still and any(map(any, self._velocities))
        self._still = 0 if flies else self._still + 1
        if flies or len(steps) != len(self._velocities):
            self._velocities = steps
        self._before = balls

    def _steer(
        self,
        number: int,
        paddle: PaddleControl,
        balls: list[Box],
        field: Sequence[float],
        window: Sequence[float],
    ) -> str | None:
        """Gives the key to hold, or moves the mouse."""
        found = boxes(self._tables, self._plan.layout.paddles[paddle.paddle])[paddle.row :]
        if not (found and balls) or self._still > 3:
            return None
        box, axis = found[0], paddle.axis
        across = 1 - axis

        def frames_to_go(pair: tuple[list[float], tuple[float, float]]) -> float:
            ball, velocity = pair
            gap, speed = box[across] - ball[across], velocity[across]
            clear = max(0.0, abs(gap) - (box[2 + across] + ball[2 + across]) / 2)
            return clear / abs(speed) if gap * speed > 0 else 1e9

        ball, velocity = nearest = min(zip(balls, self._velocities, strict=False), key=frames_to_go)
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
        overlaps = all(abs(ball[a] - box[a]) < (ball[2 + a] + box[2 + a]) / 2 for a in (0, 1))
        self._stuck[number] = self._stuck.get(number, 0) + 1 if overlaps else 0
        if self._stuck[number] > STALLED:  # let it go, or it would be carried for the whole game
            share = -3.0 if velocity[axis] > 0 else 3.0
        target = place + share * box[2 + axis] / 2
        if paddle.keys:
            error = target - self._resting_place(number, box[axis], paddle.keys)
            key = paddle.keys[error > 0]
            must_let_go = paddle.taps and key in self._held
            return None if must_let_go or abs(error) <= 0.6 * paddle.speed else key
        mouse = list(self._mouse or box[:2])
        most, wanted = _MOUSE_SPEED * window[2 + axis], (target - paddle.offset) / paddle.gain
        mouse[axis] += max(-most, min(most, wanted - mouse[axis]))
        mouse[axis] = max(window[axis], min(window[axis] + window[2 + axis] - 1, mouse[axis]))
        self._mouse = round(mouse[0]), round(mouse[1])
        return None

    def _resting_place(self, number: int, place: float, keys: Sequence[str]) -> float:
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
        before, self._ends_due = self._ends_due, self._ends_due + self._plan.ends
        if int(self._ends_due) > int(before):
            side = chance.choice((-1, 1))
            if int(self._ends_due) % 2:  # with the end itself
                return side * (1 + ball_share + chance.uniform(0.05, 0.2)), 0.0
            share = side * chance.uniform(0.9, 1 + ball_share)
            return share, chance.choice((share, 0.0))
        share = chance.uniform(-0.75, 0.75)
        return share, share
