"""Say what to change, in the game's own names and line numbers."""

from pathlib import PurePath

from carom.scene import Block
from carom.wording import listed, number, side_name
from carom_games.blame.bounces import SIDES, find_front
from carom_games.blame.callers import find_decider
from carom_games.blame.case import Blamed, Case
from carom_games.blame.hit_tests import Chain, find_passed
from carom_games.blame.matching import reads_ball
from carom_games.blame.names import Names
from carom_games.blame.reflections import advise_on_reflection
from carom_games.blame.steps import Step
from carom_games.parts.words import suggests
from carom_games.shapes import is_slanted

_TOO_FAST = ("above-a-speed", "past-a-margin", "tests-the-end")


def advise(case: Case, lines: list[Blamed], names: Names) -> str:
    """Give advice on the first line, or none where no change is known to be right."""
    return _Adviser(case, lines, names).advise()


class _Adviser:
    def __init__(self, case: Case, lines: list[Blamed], names: Names) -> None:
        self._case, self._lines, self._names = case, lines, names
        self._step, self._turn = lines[0].step, lines[0].turn
        self._is_slanted = bool(case.block and is_slanted(case.block))
        self._is_brick = bool(case.block and not (case.block.wall or case.block.paddle))

    def advise(self) -> str:
        fault, mistake = self._case.fault, self._lines[0].mistake
        if fault.cause == "long-frame":
            return self._limit_time()
        if fault.cause == "broken-block":
            return f"Leave a brick out of the test on {self._line()} as soon as it is broken."
        if mistake == "hitbox" and fault.kind == "stuck":
            mistake = "again"
        if mistake == "reflection":
            return advise_on_reflection(self._case, self._lines, self._names, self._line())
        advice = {
            "again": self._turn_only_inward,
            "cancel": self._turn_once,
            "axis": self._choose_axis,
            "hitbox": self._test_whole_shapes,
            "missed": self._catch_the_hit,
            "block": self._damage_the_first,
            "jump": self._leave_by_nearest_face,
            "rounding": self._keep_fractions,
            "flat": self._keep_speed,
            "height": self._keep_height,
        }.get(mistake)
        return advice() if advice else ""

    def _line(self, step: Step | None = None) -> str:
        file, line = (step or self._step).where
        return f"line {line}" if file == self._step.line.file else f"{PurePath(file).name}:{line}"

    def _speed(self, axis: int) -> str:
        variable = self._names.velocity(axis, self._turn, self._step)
        return f"`{variable.name}`" if variable else f"its {'xy'[axis]} direction"

    def _moves(self, axis: int, way: int, at: Step) -> str:
        """Write the condition that the ball moves this way, for the line `at`."""
        if variable := self._names.velocity(axis, self._turn, at):
            return variable.test(way)
        side = self._side(axis, way)
        return f"it moves {({'top': 'up', 'bottom': 'down'}).get(side, side)}"

    def _side(self, axis: int, way: int) -> str:
        return side_name(SIDES[axis][way > 0], self._case.recording.scene.y_axis == "up")

    def _has_opposite(self, block: Block, axis: int, way: int) -> bool:
        """Say whether a like surface faces this one. One test often serves the two."""
        others = self._case.recording.blocks_at(self._step.frame)
        alike = (b for b in others if (b.paddle, bool(b.wall)) == (block.paddle, bool(block.wall)))
        return any(find_front(self._case.recording, other) == (axis, -way) for other in alike)

    def _turn_only_inward(self) -> str:
        case, turn = self._case, self._turn
        if self._is_brick and (advice := self._one_axis_at_a_time()):
            return advice
        if turn is None or not turn.flips:
            return ""
        front = case.front
        decider = find_decider(case, turn)
        if not (case.block and front and front[0] in turn.flips):
            is_paddle = case.block and case.block.paddle
            goal = f"the middle of {case.surface}" if is_paddle else "what it touches"
            return (
                f"On {self._line(decider)}, reverse {self._speed(turn.flips[0])} only while the "
                f"ball moves toward {goal}."
            )
        axis, way = front
        if self._has_opposite(case.block, axis, way):
            thing = "wall" if case.block.wall else "paddle"
            return (
                f"Turn the ball only while it moves toward the {thing}: at the "
                f"{self._side(axis, way)} one only if {self._moves(axis, way, decider)}, and at "
                f"the {self._side(axis, -way)} one only if {self._moves(axis, -way, decider)}."
            )
        begins = f"Turn the ball only while it moves toward {case.surface}"
        chain = find_passed(case, turn)
        moves = self._moves(axis, way, decider)
        if chain and self._serves_others(chain):
            line = self._line(chain[-1])
            return f"{begins}: test that {moves} there, but not for the other hits on {line}."
        if chain and self._can_take_a_condition(test := chain[-1], turn):
            return f"{begins}: make {self._line(test)} also test that {self._moves(*front, test)}."
        return f"{begins}: run {self._line(decider)} only if {moves}."

    def _serves_others(self, chain: Chain) -> bool:
        """Say whether this hit test also turns the ball off other surfaces."""
        flow, test = self._case.flow(chain[-1]), chain[-1].where
        is_repeated = len(flow.runs_of(test)) > self._case.recording.states.shape[1]
        has_choices = any(
            flow.statement(step).needs_any
            for step in chain
            if step.line.depth == chain[-1].line.depth
        )
        return is_repeated or has_choices or test in self._case.shared_tests

    def _can_take_a_condition(self, test: Step, turn: Step) -> bool:
        """Say whether the turn is in this test's first branch, and it has no other to fall into."""
        flow = self._case.flow(turn)
        inner = turn, *flow.path_to(turn)
        branches = {(s.line.file, line) for s in inner for line in flow.statement(s).if_true}
        is_inside = test.where in branches or test.where == find_decider(self._case, turn).where
        return is_inside and flow.is_test(test) and not flow.sources.has_other_branch(test.where)

    def _turn_once(self) -> str:
        case, turn = self._case, self._turn
        if not self._is_brick:
            return self._turn_only_inward()
        if turn is None or len(case.flow(turn).runs_of(self._step.where)) < 2:
            return self._one_axis_at_a_time()
        speed = self._speed(turn.flips[0])
        if turn is self._step and self._names.has_velocity and len(turn.line.assigned) == 1:
            speed = f"`{next(iter(turn.line.assigned))}`"  # it may serve both axes, as `v[axis]`
        return (
            f"Reverse {speed} once, however many bricks are hit: only note the hit on "
            f"{self._line()}, and reverse after the loop."
        )

    def _tests_between_axes(self) -> bool:
        """Say whether the game already tests for a hit between its moves along x and y."""
        flow = self._case.flow(self._step)
        test = (find_passed(self._case, self._step) or [self._step])[0]
        moves = [next((s.place for s in flow.steps if s.shift[axis]), 0) for axis in (0, 1)]
        low, high = sorted(moves)
        return low > 0 and any(low < run.place < high for run in flow.runs_of(test.where))

    def _one_axis_at_a_time(self) -> str:
        if self._is_slanted or self._tests_between_axes():
            return ""
        return (
            f"Move the ball one axis at a time. Move it along x; if it then touches "
            f"{self._names.bricks}, move it back and reverse {self._speed(0)} once. "
            f"Then do the same along y, with {self._speed(1)}."
        )

    def _choose_axis(self) -> str:
        case = self._case
        front = case.front
        if self._is_brick:
            return self._one_axis_at_a_time() or (
                f"Reverse {self._speed(0)} only after the move along x, and {self._speed(1)} "
                "only after the move along y."
            )
        if front is None:
            return ""
        return (
            f"At {case.surface}, send the ball back into play: reverse {self._speed(front[0])} "
            f"if {self._moves(*front, self._step)}, and leave {self._speed(1 - front[0])} as it is."
        )

    def _test_whole_shapes(self) -> str:
        case, block = self._case, self._case.block
        if block is None or not case.fault.cause:
            return ""
        ball = case.recording.ball_at(self._step.frame, case.fault.ball)
        if ball is None:
            return ""
        if block.wall and (front := case.front):
            half = number(ball.rect[2 + front[0]] / 2)
            return (
                f"Make {self._line()} test the ball's edge: turn it when its centre is within "
                f"{half} px of {case.surface}, and {self._moves(*front, self._step)}."
            )
        if block.shape != "box" or case.fault.cause == "square-hitbox":
            return (
                f"On {self._line()}, find the point of {case.surface} that is nearest to the "
                f"ball's centre. They touch if it is within {number(ball.width / 2)} px."
            )
        x, y = (number((ball.rect[size] + block.rect[size]) / 2) for size in (2, 3))
        advice = (
            f"Make {self._nested_tests()} test the whole ball against all of {case.surface}: they "
            f"touch when their centres are less than {x} px apart in x, and {y} px in y."
        )
        # A larger hitbox holds the ball for longer, so it would turn the ball twice.
        front = case.front
        if front is None or any(
            self._names.reads_velocity(line.step)
            for line in self._lines
            if case.flow(line.step).is_test(line.step)
        ):
            return advice
        if self._has_opposite(block, *front):
            return f"{advice} Turn the ball only while it moves toward that paddle."
        return f"{advice} Turn the ball there only if {self._moves(*front, self._step)}."

    def _nested_tests(self) -> str:
        """Name the first line, with the tests of the ball's place that stand around it."""
        flow = self._case.flow(self._step)
        around = flow.statement(self._step).if_true
        outer = [g for g in flow.guards(self._step) if g.line.number in around and flow.is_test(g)]
        numbers = sorted(step.line.number for step in (self._step, *filter(reads_ball, outer)))
        return f"line{'s' * (len(numbers) > 1)} {listed(list(map(str, numbers)))}"

    def _catch_the_hit(self) -> str:
        case, block = self._case, self._case.block
        if block and block.wall and (front := case.front):
            arena, along = case.recording.scene.arena, 1 - front.axis
            if (
                arena
                and not 0 <= self._step.box[along] - arena.rect[along] <= arena.rect[2 + along]
            ):
                return ""  # it had already left by another side
            return (
                f"Turn the ball whenever it is at or beyond {case.surface}, however far, and "
                f"{self._moves(*front, self._step)}. "
                "Test that in every frame, apart from other hits."
            )
        is_damaged = any(step.line.changes_blocks for step in case.steps)
        if (
            self._is_brick
            and case.fault.kind != "tunnel"
            and (is_damaged or case.fault.cause == "two-at-once")
        ):
            return self._one_axis_at_a_time()
        if block and (case.fault.kind == "tunnel" or case.fault.cause in _TOO_FAST):
            moves = [line.step.moved for line in self._lines if line.step.moved]
            most = max(1, min(*self._step.box[2:], *filter(None, block.rect[2:]), *moves) // 2)
            return (
                f"Split each frame's move into steps of at most {number(most)} px, and run the "
                f"test on {self._line()} after each."
            )
        return ""

    def _damage_the_first(self) -> str:
        return self._one_axis_at_a_time() if self._case.fault.cause == "first-in-the-list" else ""

    def _limit_time(self) -> str:
        moves = (line.step for line in self._lines if line.step.moved)
        for step in moves:
            for name in (name for name in step.line.values if suggests("time", name)):
                return f"Before {self._line(step)}, limit `{name}` to twice its usual value."
        return f"Limit the length of a frame, which sets the step on {self._line()}."

    def _leave_by_nearest_face(self) -> str:
        block = self._case.block
        if (
            block is None
            or block.wall
            or self._is_slanted
            or not find_passed(self._case, self._step)
        ):
            return ""
        return (
            f"On {self._line()}, the ball can come out of a face that it did not strike. Move it "
            f"out through the nearest of the four faces of {self._case.surface}, and send it away "
            "from that face."
        )

    def _keep_fractions(self) -> str:
        return (
            f"Keep the ball's place in two variables that hold fractions, and add each step to "
            f"those. On {self._line()}, only copy them, rounded. Set them too wherever the ball "
            "is placed."
        )

    def _keep_height(self) -> str:
        gravity = number(self._case.recording.scene.gravity.length)
        return (
            f"On {self._line()}, take from the speed what the ball gained while it sank in: if it "
            f"is lifted by d px, its speed is √(v² − 2gd), where g is {gravity}. And move it in "
            "each frame by the mean of its velocities before and after gravity is added."
        )

    def _keep_speed(self) -> str:
        block, face = self._case.block, self._case.face
        if not (block and block.wall and face):  # a paddle may be meant to aim the ball
            return ""
        return (
            f"At {self._case.surface}, only reverse {self._speed(face.axis)}, and leave "
            f"{self._speed(1 - face.axis)} as it is."
        )
