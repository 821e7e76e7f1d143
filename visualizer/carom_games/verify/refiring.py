"""Fire a run's test shots at changed code. Those that failed must pass, and the rest still must."""

import dataclasses
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from carom.geometry import Vec
from carom.referee import Finding
from carom.run.measured import Measured
from carom.run.recording import Recording
from carom.wording import counted
from carom_games.blame import blame
from carom_games.blame.tracing import Changed
from carom_games.lab.lab import NotReached
from carom_games.lab.results import Result
from carom_games.recording.stored_shots import Outcome, Shot
from carom_games.recording.watched_run import key_of
from carom_games.replay.shooter import Shooter
from carom_games.shots.field import Field, on_axes
from carom_games.shots.judging import Judged, Volley, class_of, judge_shots
from carom_games.shots.summary import describe_mishap
from carom_games.verify.speed_limit import SAME_SPEED, find_limit, slowed, speed_of
from carom_games.verify.verdicts import NewShot, Recheck, ShotResult, Verdict, judge_pass

CRAWL = 0.25
"""Of the slowest ball in the recorded play. A slower one does not fly on."""
_LINES_OF_A_KIND = 6
_ENDINGS = {
    "stops": ("speed", "The ball stops at {aim}."),
    "jumps": ("teleport", "The ball jumps away from {aim}."),
    "quits": ("error", "The game ends when the ball meets {aim}."),
}


def retarget(field: Field, shot: Shot) -> Shot | None:
    """Give None if its target has gone or moved. A paddle may be elsewhere along its side."""
    target = shot.target
    if target is None:
        return shot if field.clearance([shot.placement.centre])[0] >= 0 else None
    if shot.surface != "paddle":
        stands = any(math.dist(one.box, target) <= 1 for one in (*field.bricks, *field.slants))
        return shot if stands and field.clearance([shot.placement.centre])[0] >= 0 else None
    for paddle in field.paddles:
        box, along, across = paddle.box, paddle.along, paddle.across
        if math.dist((box[across], *box[2:]), (target[across], *target[2:])) <= 1:
            shift = on_axes(along, box[along] - target[along], 0)
            return (
                _moved(shot, shift)
                if field.inside.contains(shift + shot.placement.centre)
                else None
            )
    return None


def _moved(shot: Shot, by: Vec) -> Shot:
    (x, y), (cx, cy) = by + shot.placement.centre, by + shot.within[:2]
    ball = replace(shot.placement, centre=(x, y))
    steps = tuple(replace(step, ball=ball) if step.ball else step for step in shot.steps)
    return replace(shot, steps=steps, within=(cx, cy, *shot.within[2:]))


class Refired:
    """The shots are fired as this is made. They are known by their numbers in the run."""

    def __init__(self, shooter: Shooter, top_speed: float) -> None:
        """`top_speed` is that of a plain replay on the same code."""
        stored, measured = shooter.replayer.run.shots, shooter.replayer.measured or Measured()
        assert stored
        self._shooter, self._stored = shooter, stored
        self.speed_limit = limit = find_limit(shooter, stored, top_speed)
        self.before = [outcome for _, _, outcome in stored.shots]
        shots = {n: stored.shot(n) for n, old in enumerate(self.before) if old.is_judged}
        self._least = CRAWL * stored.pace * min([*map(speed_of, shots.values()), limit or math.inf])
        self._slowed = {n for n in shots if limit and speed_of(shots[n]) > limit * SAME_SPEED}
        shots |= {n: slowed(shots[n], limit, stored.pace) for n in self._slowed if limit}
        self._shots: dict[int, Shot] = {}
        results: list[Result] = []
        for setup in stored.setups:  # one at a time, so that the game is set up once for each
            with suppress(NotReached):
                field = Field(shooter.layout, shooter.state(setup), shooter.ball.size)
                own = (n for n, s in shots.items() if s.setup == setup and s.surface != "miss")
                reached = {n: shot for n in own if (shot := retarget(field, shots[n]))}
                self._shots |= reached
                results += shooter.fire(list(reached.values()))
        misses = {n: shot for n, shot in shots.items() if shot.surface == "miss"}
        self._shots |= misses
        results += shooter.fire(list(misses.values()))
        volley = Volley(
            shooter, list(self._shots.values()), results, stored.pace, stored.frames_per_step
        )
        self._judged: Judged = judge_shots(volley, measured)
        self._place = {number: place for place, number in enumerate(self._shots)}
        self._results = dict(zip(self._shots, results, strict=True))
        self._now = dict(zip(self._shots, self._judged.outcomes, strict=True))
        self.problems = {n: found for n in self._shots if (found := self._problem(n))}
        self.still = [number for number in self.problems if self.before[number].fault]
        self._code = self._name_lines()

    @property
    def failing(self) -> set[str]:
        """The classes of the faults that shots still meet, as they were and as they are."""
        return {c for n in self.still for c in (self.before[n].fault, class_of(self.problems[n]))}

    def add_to(self, result: Recheck, recording: Recording, faults: Sequence[Finding]) -> None:
        """Add the verdicts and the new faults. Those of the play must be there already."""
        self._note_verdicts(recording, faults, result)
        self._note_new_faults(recording.last_frame + 1, result)
        self._note_coverage(result)

    def _problem(self, number: int) -> Finding | None:
        shot, old, now = self._shots[number], self.before[number], self._now[number]
        span = self._judged.spans.get(self._place[number], range(1))
        if shot.surface != "miss" and now.ending == "flies":
            fault = self._judged.faults.get(self._place[number])
            if fault and now.is_judged and math.hypot(*now.leaves) >= self._least:
                return fault
        kind, words = what_is_wrong(shot, old, now, self._least)
        if not kind:
            return None if shot.surface == "miss" else self._judged.faults.get(self._place[number])
        frame, surface = self._first_change(span), shot.surface.replace("miss", "")
        return Finding(
            kind, frame, span[-1], [], words.format(aim=shot.aim), 0, frame, surface=surface
        )

    def _first_change(self, span: range) -> int:
        run = self._judged.recording
        for frame in span[1:] if run else ():
            assert run
            has_turned = (run.states[frame, 0, 2:] != run.states[frame - 1, 0, 2:]).any()
            if has_turned or run.motion.jumps[frame, 0] or frame in run.hits:
                return frame
        return span[-1]

    def _name_lines(self) -> dict[int, Verdict]:
        """Trace the shots that the run lists, and a few of each other kind of fault."""
        kept, seen = {number for number, _, _ in self._stored.kept}, Counter[object]()
        wanted = {}
        for number, problem in self.problems.items():
            key = class_of(problem), problem.cause, bool(self.before[number].fault)
            seen[key] += 1
            most = 1 if self.before[number].fault else _LINES_OF_A_KIND
            if (number in kept or seen[key] <= most) and self._place[number] in self._judged.spans:
                wanted[number] = problem
        run, shots = self._judged.recording, list(self._shots.values())
        if not (run and wanted):
            return {}
        spans = [(shots[place], span) for place, span in self._judged.spans.items()]
        changed = Changed({}, shots=spans, shooter=self._shooter)
        every = list(self.problems.values())
        code, _ = blame(self._shooter.replayer, run, every, list(wanted.values()), changed)
        return {n: Verdict("present", code=code.get(key_of(f), ())) for n, f in wanted.items()}

    def _note_verdicts(
        self, recording: Recording, faults: Sequence[Finding], result: Recheck
    ) -> None:
        for number, first, count in self._stored.kept:
            for fault in (fault for fault in faults if first <= fault.frame < first + count):
                result.verdicts[key_of(fault)] = self._verdict(number, fault, recording, first)
        # A shot that the run does not list may fail, though those that stand for it pass.
        for number in self.still:
            alike = [key_of(f) for f in faults if class_of(f) == self.before[number].fault]
            if alike and all(result.verdicts[key].status != "present" for key in alike):
                remark = f"it remains in another shot, at {self._shots[number].aim}"
                code = self._code.get(number, Verdict("present")).code
                result.verdicts[alike[-1]] = Verdict("present", remark, code=code)

    def _verdict(
        self, number: int, fault: Finding, recording: Recording, first_frame: int
    ) -> Verdict:
        if problem := self.problems.get(number):
            is_own = problem in self._judged.faults.values()
            remark = f"it is now a {problem.kind}" if is_own else _as_remark(problem.message)
            lines = self._code.get(number, Verdict("present")).code
            shift = first_frame - self._judged.spans.get(self._place[number], range(1)).start
            code = [replace(line, frame=line.frame + shift) for line in lines]
            return Verdict(
                "present", "" if is_own and problem.kind == fault.kind else remark, code=code
            )
        if number not in self._shots:
            return Verdict("not-reached", "what it was fired at is no longer there")
        run, span = self._judged.recording, self._judged.spans.get(self._place[number])
        if not (self._now[number].is_judged and run and span):
            return Verdict("not-reached", "its shot could not be judged")
        for block in filter(None, map(recording.blocks_at(first_frame).get, fault.blocks)):
            now = run.blocks_at(span.start).near(block.rect, 0)
            if not (block.paddle or any(math.dist(b.rect, block.rect) <= 1 for b in now)):
                return Verdict("not-reached", "the bricks there are not the same")
        if passes := judge_pass(fault, run, 0, span):
            return passes
        remark = "the ball no longer gets so fast" if number in self._slowed else ""
        return Verdict(
            "mended", remark, [at for at in run.path(0, span.start, span[-1]) if at[0] == at[0]]
        )

    def _note_new_faults(self, first_frame: int, result: Recheck) -> None:
        """Number their frames after the run's, so that each fault has a key of its own."""
        for number, problem in self.problems.items():
            if not self.before[number].fault:
                frames = {"frame", "last_frame", "key_frame"}
                moved = {name: getattr(problem, name) + first_frame for name in frames}
                fault = dataclasses.replace(problem, **moved)
                result.new_faults.append(fault)
                begins = first_frame + self._judged.spans.get(self._place[number], range(1)).start
                result.new_shots[key_of(fault)] = NewShot(self._shots[number], begins)
                if number in self._code:
                    result.new_code[key_of(fault)] = [
                        replace(line, frame=line.frame + first_frame)
                        for line in self._code[number].code
                    ]

    def _note_coverage(self, result: Recheck) -> None:
        game = self._shooter.replayer.game
        for number, now in self._now.items():
            if now.ending in ("crashes", "hangs") and not result.trouble:
                result.trouble = describe_mishap(game, self._shots[number], self._results[number])
        judged = [n for n, now in self._now.items() if now.is_judged or n in self.problems]
        kinds = {number: class_of(problem) for number, problem in self.problems.items()}
        result.shots = [ShotResult.of(self._shots[n], kinds.get(n, "")) for n in judged]
        then = Counter(shot.surface for _, shot, old in self._stored.shots if old.is_judged)
        now_count = Counter(self._shots[number].surface for number in judged)
        for surface in ("paddle", "brick"):
            if 2 * now_count[surface] < then[surface]:
                result.untested = (
                    f"most shots at a {surface} could not be fired again, since it has moved or "
                    "changed. Record the game again"
                )
        for aimed, name in ((_is_at_a_slant, "a slanted wall"), (_is_at_a_ball, "another ball")):
            before = sum(aimed(shot) and old.is_judged for _, shot, old in self._stored.shots)
            if 2 * sum(aimed(self._shots[number]) for number in judged) < before:
                result.untested = (
                    f"most shots at {name} could not be fired again. Record the game again"
                )
        failed = f"{len(self.problems):,} failed" if self.problems else "none failed"
        result.tested = f"Fired {counted(len(judged), 'test shot')} again, and {failed}."


def _is_at_a_slant(shot: Shot) -> bool:
    return shot.surface == "wall" and shot.normal is not None


def _is_at_a_ball(shot: Shot) -> bool:
    return shot.surface == "ball"


def what_is_wrong(shot: Shot, old: Outcome, now: Outcome, least: float) -> tuple[str, str]:
    """Name what the referee does not judge, since a game may do it on purpose."""
    if shot.surface == "miss":
        return (
            ("phantom", "A ball that the paddle misses now bounces back.")
            if now.has_turned
            else ("", "")
        )
    if now.ending in _ENDINGS and now.ending != old.ending:
        return _ENDINGS[now.ending]
    if not now.is_judged:
        return "", ""
    if now.ending == "flies" and math.hypot(*now.leaves) < min(least, math.hypot(*old.leaves) / 2):
        return "speed", "The ball only crawls on from {aim}."
    is_flat = (
        not (now.leaves[shot.axis] or shot.normal)
        and shot.placement.velocity[shot.axis]
        and old.leaves[shot.axis]
    )
    if now.ending == "flies" and now.has_damaged and is_flat and not now.fault:
        return "slide", "The ball does not fly away from {aim}."
    if not shot.is_square_on or now.fault:
        return "", ""
    if not now.has_turned and now.ending in ("flies", "lost") and (old.has_turned or old.fault):
        return "no-bounce", "The ball does not bounce off {aim}."
    is_level = not shot.normal and now.leaves[shot.axis] < CRAWL**2 * old.leaves[shot.axis]
    if now.ending == "flies" and is_level:
        return "slide", "The ball does not fly away from {aim}."
    if old.has_damaged and not now.has_damaged and shot.surface == "brick":
        return "wrong-block", "A hit on {aim} no longer damages it."
    return "", ""


def _as_remark(message: str) -> str:
    return message[0].lower() + message[1:].rstrip(".")
