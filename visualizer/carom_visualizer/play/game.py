"""The rules: serve, steer, score, lose a life, clear a level."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import carom
from carom import Ball, Block, CaromError, Finding, Hit, Scene, Vec, World
from carom.geometry import sweep
from carom_visualizer.play.setup import playable, side_behind
from carom_visualizer.play.tape import Played, Take, Tally, Tape

STEP = 1 / 60
SPEED_UP = 1.025
SPEED_CAP = 1.8
"""Times the speed of the serve."""

_MOST_STEPS_AT_ONCE = 15
_LONGEST_LULL = 900
_WATCH_EVERY, _WATCHED = 8, 64
_INTO_PLAY = {"bottom": Vec(0, -1), "top": Vec(0, 1), "left": Vec(1, 0), "right": Vec(-1, 0)}


class Game:
    """`state` is "serve", "play", "cleared", "won" or "over"."""

    def __init__(
        self, levels: Sequence[Scene], solver: Any, make_world: Callable[..., World] = World
    ) -> None:
        self.levels, self.solver, self._make_world = levels, solver, make_world
        self.tally = Tally()
        self.tape = Tape()
        self.watching = False
        """Stop at the first fault."""
        self.fault: Finding | None = None
        self.error: CaromError | None = None
        self._owed = 0.0
        self.begin(levels[0])

    def begin(self, scene: Scene, held: bool | None = None) -> None:
        """Start from this state, and wait for the serve."""
        self.scene = playable(scene)
        self.world = self._make_world(self.scene, self.solver)
        assert self.scene.arena
        self.arena = self.scene.arena
        paddle = next(block for block in self.world.blocks if block.paddle)
        self.paddle_id, self.normal = paddle.id, _INTO_PLAY[side_behind(paddle, self.arena)]
        self.axis = 0 if self.normal.y else 1
        self.target = paddle.rect.centre[self.axis]
        self._model = self.levels[self.tally.level].balls[0]
        self._speed = self._model.velocity.length or self._model.width / 3
        # Under gravity a serve must reach the far side, and a fall from there must not be capped.
        climb = self.scene.gravity.length * self.arena.rect[3 - self.axis]
        self._speed = max(self._speed, math.sqrt(2 * climb))
        self.state, self._lull = "serve", 0
        ball = self.world.balls[0]
        resting = abs(paddle.grown_by(ball).distance(ball.position)) <= 1 and self.world.frame == 0
        self.held = (resting or not ball.velocity.length) if held is None else held
        self._moving = any(block.moves and not block.paddle for block in self.world.blocks)
        self._list_bricks()
        self._record("start")

    def resume(self, played: Played, frame: int) -> None:
        """Play on from a frame of the tape. What came after it never happened."""
        take = played.takes[frame]
        self.tape.clear()
        self.tape.extend(played.takes[:frame])
        self.tally, self.fault, self.error = (
            take.tally._replace(lives=max(1, take.tally.lives)),
            None,
            None,
        )
        self.begin(played.scene_at(frame), take.held)

    def restart_from(self, scene: Scene, solver: Any) -> None:
        """Play on from a state that is not on the tape. The score stays."""
        self.solver, self.fault, self.error = solver, None, None
        self.tape.clear()
        self.begin(scene)

    def change_solver(self, solver: Any) -> None:
        """The tape starts afresh, since each frame of it is explained by one solver."""
        state, latest, self.solver = self.state, self.played(1), solver
        self.resume(latest, 0)
        self.state = "serve" if state == "play" else state

    @property
    def paddle(self) -> Block:
        """The player's. A game is never without it, whatever its health."""
        return self.world.blocks.get(self.paddle_id) or self.tape[-1].paddles[0]

    def serve(self) -> None:
        """Space: whatever comes next."""
        if self.state == "serve":
            self.state, self.held = "play", False
        elif self.state != "play":
            self.tally = (
                self.tally._replace(level=self.tally.level + 1)
                if self.state == "cleared"
                else Tally()
            )
            self.tape.clear()
            self.begin(self.levels[self.tally.level])

    def advance(self, seconds: float) -> None:
        """The step is fixed, so the game is the same at any rate of display."""
        self._owed = min(self._owed + seconds, _MOST_STEPS_AT_ONCE * STEP)
        while self._owed >= STEP - 1e-9 and not (self.fault or self.error):
            try:
                self.step()
            except TimeoutError:  # a solver in another process has yet to answer
                return
            except CaromError as error:
                self.error = error
            self._owed -= STEP

    @property
    def share_of_step(self) -> float:
        return min(1.0, max(0.0, self._owed / STEP))

    def step(self) -> None:
        if self.state == "play":
            self._play_step()
        elif self.state == "serve" and self.held:
            self._move_paddle()
            self.world.place(self.paddle.after(1).replace(vx=0.0, vy=0.0))
            self.world.balls = [self._on_paddle()]
            if (tuple(self.world.balls), self.paddle) != (
                self.tape[-1].balls,
                self.tape[-1].paddles[0],
            ):
                self._record("held")

    def played(self, frames: int | None = None) -> Played:
        return Played(
            self.scene, self.solver, self.tape if frames is None else self.tape.latest(frames)
        )

    def _play_step(self) -> None:
        self._move_paddle()
        hits = self.world.step()
        for hit in hits:
            self._answer(hit)
        if self._moving or any(hit.block.health for hit in hits):
            self._list_bricks()
        self.world.balls = [self._capped(ball) for ball in self.world.balls]
        self._lull = (
            0 if any(hit.block.health or hit.block.paddle for hit in hits) else self._lull + 1
        )
        event = self._break_an_orbit() if hits and self._lull > _LONGEST_LULL else None
        self._record(event, hits)

        bounds = self.arena.rect.grown(2 * self._model.width)
        in_play = [ball for ball in self.world.balls if bounds.contains(ball.position)]
        if self.watching and (self.world.frame % _WATCH_EVERY == 0 or not in_play):
            self._watch()
        if any(hit.broke for hit in hits) and not any(block.health for block in self._bricks):
            self.state = "cleared" if self.tally.level + 1 < len(self.levels) else "won"
        elif in_play:
            self.world.balls = in_play
        elif not self.fault:
            self.tally = self.tally._replace(lives=self.tally.lives - 1)
            self.state, self.held = "serve" if self.tally.lives else "over", True
            self.world.balls = [self._on_paddle()]
            self._record("lost")

    def _move_paddle(self) -> None:
        """Give it the velocity that takes it toward the target, so that the sweep sees it move."""
        paddle, rect, axis = self.paddle, self.arena.rect, self.axis
        half, most = paddle.rect[2 + axis] / 2, rect[2 + axis] / 14
        self.target = max(rect[axis] + half, min(self.target, rect[axis] + rect[2 + axis] - half))
        move = max(-most, min(most, self.target - paddle.rect.centre[axis]))
        self.world.place(paddle.replace(vx=move * (axis == 0), vy=move * (axis == 1), health=None))

    def _answer(self, hit: Hit) -> None:
        ball, block = self.world.balls[hit.ball], hit.block
        if block.health:
            self.tally = self.tally._replace(score=self.tally.score + (50 if hit.broke else 10))
        elif block.id == self.paddle_id and ball.velocity.dot(self.normal) > 0:
            # Most solvers know nothing of steering, so the game does it for them.
            # A slanted paddle that does not steer is left to aim by its own shape.
            is_aimed = self.solver.name == "exact" if block.steer else block.outline is not None
            velocity = ball.velocity if is_aimed else self._steered(ball)
            self.world.balls[hit.ball] = ball.going(velocity * SPEED_UP)

    def _steered(self, ball: Ball) -> Vec:
        paddle, along = self.paddle, Vec(1 - self.axis, self.axis)
        offset = along.dot(ball.position - paddle.rect.centre) / (paddle.rect[2 + self.axis] / 2)
        outward, sideways = Vec.polar(
            ball.velocity.length, (paddle.steer or 60) * max(-1, min(1, offset))
        )
        return self.normal * outward + along * sideways

    def _capped(self, ball: Ball) -> Ball:
        speed, cap = math.hypot(ball.vx, ball.vy), self._speed * SPEED_CAP
        return ball.going(ball.velocity * (cap / speed)) if speed > cap * (1 + 1e-9) else ball

    def _break_an_orbit(self) -> str:
        self._lull = _LONGEST_LULL // 2
        self.world.balls = [
            b.going(Vec.polar(b.velocity.length, b.velocity.angle + 7)) for b in self.world.balls
        ]
        return "nudge"

    def _on_paddle(self) -> Ball:
        paddle, n = self.paddle, self.normal
        place = paddle.rect.centre + n * (paddle.rect[3 - self.axis] / 2) + self._model.reach(n)
        if paddle.outline and (touch := sweep(place + n, -n, paddle.grown_by(self._model))):
            place += n * (1 - touch.t)  # down from its bounding box, on to the paddle itself
            n = touch.normal
        return self._model.at(place).going(Vec.polar(self._speed, n.angle + 22))

    def _list_bricks(self) -> None:
        self._bricks = tuple(
            block for block in self.world.blocks if not (block.wall or block.paddle)
        )
        self._other_paddles = [
            b.id for b in self.world.blocks if b.paddle and b.id != self.paddle_id
        ]

    def _record(self, event: str | None, hits: Sequence[Hit] = ()) -> None:
        world = self.world
        paddles = (
            self.paddle.replace(vx=0.0, vy=0.0),
            *filter(None, map(world.blocks.get, self._other_paddles)),
        )
        struck, bends = tuple(hit.block.id for hit in hits), world.bends if hits else None
        self.tape.append(
            Take(
                tuple(world.balls),
                self._bricks,
                paddles,
                self.held,
                self.tally,
                event,
                struck,
                bends,
            )
        )

    def _watch(self) -> None:
        faults = [f for f in carom.judge(self.played(_WATCHED)) if f.severity == "fault"]
        self.fault = next(iter(faults), None)
