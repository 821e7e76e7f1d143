"""Test a recorded game: measure it, fire the shots, and keep those that fail."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from carom.geometry import Vec
from carom.referee import Finding, judge
from carom.run.measured import Measured, Pair
from carom.run.recording import Recording
from carom_games.capture import Capture
from carom_games.lab.lab import NotReached
from carom_games.parts.scenery import is_by_scenery
from carom_games.recording.log_lines import recording_of
from carom_games.recording.stored_shots import Outcome, Shot, Steps, StoredShots
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import CannotShoot, Shooter
from carom_games.shots import forces, solid_map, targets
from carom_games.shots.aiming import Gunner, LongFrame
from carom_games.shots.field import Brick, Paddle
from carom_games.shots.judging import Judged, Volley, class_of, judge_shots, write_shots
from carom_games.shots.reach import find_reach
from carom_games.shots.rig import Rig
from carom_games.shots.serves import find_losses
from carom_games.shots.setups import clear_around, pick_brick
from carom_games.shots.slanted_targets import at_slanted_walls
from carom_games.shots.summary import unseen_hitbox, what_was_tested, what_was_untested

Progress = Callable[[float], None]

LONG_FRAME = 0.25
"""Seconds. A busy machine, or a drag of the window, holds a game up for so long."""
_MOST_KINDS, _MOST_PADDLES, _MOST_SLANTS = 2, 4, 4
_SEEDS = 12
_MOST_FRAMES = 12_000
"""Of all the shots. A slow ball needs many for each."""
_KEPT_OF_A_KIND, _MOST_KEPT, _KEPT_GOOD = 3, 30, 4


class Tested(NamedTuple):
    measured: Measured
    shots: StoredShots
    lines: Sequence[bytes]
    """The log of the shots that are kept."""
    recording: Recording
    """The play, and then those shots."""
    findings: list[Finding]
    problems: Sequence[str]


def set_up(replayer: Replayer) -> Rig:
    """Find a frame to fire from. Close the rig's shooter afterwards. It may raise `CannotShoot`."""
    run = replayer.run
    reach = find_reach(run)
    if reach is None or run.layout.arena is None:
        raise CannotShoot("the variables that steer the ball were not found. Name it with --ball")
    error = CannotShoot()
    for frame in reach.frames:
        shooter = Shooter(replayer, frame)
        try:
            return Rig.of(shooter, reach)
        except (CannotShoot, NotReached) as why:
            error = CannotShoot(str(why))
        except BaseException:
            shooter.close()
            raise
        shooter.close()
    raise error


class Tester:
    """Measures as it is made. The play can then be logged with the ball's true shape."""

    def __init__(self, rig: Rig, on_progress: Progress) -> None:
        self._rig, self._on_progress = rig, on_progress
        rig.change_layout(gravity=forces.find_gravity(rig))
        rig.change_layout(balls_collide=forces.do_balls_collide(rig))
        self._losses, self._misses = find_losses(rig)
        self._bricks = [
            (brick, clear_around(rig, brick.box, brick)) for brick in self._kinds_of_brick()
        ]
        self._long_frame = self._find_long_frame()
        paddles = rig.field(rig.settle).paddles[:_MOST_PADDLES]
        self._paddles = [targets.centre_paddle(rig, paddle) for paddle in paddles]
        things: list[tuple[Brick | Paddle, Steps]] = [*self._bricks]
        things += [
            (paddle, setup)
            for number, setup in enumerate(self._paddles)
            for paddle in rig.field(setup).paddles[number : number + 1]
        ]
        slants = rig.field(rig.settle).slants
        things += [(wall, rig.settle) for wall in slants[:: 1 + len(slants) // (_MOST_SLANTS + 1)]]
        on_progress(0.15)
        outlines, margin = solid_map.measure_things(rig, things, self._losses)
        self.measured = Measured(
            outlines,
            margin=margin,
            lost_at={side: loss.at for side, loss in self._losses.items()},
            broken_bricks_stand=any(self._are_broken_solid(setup) for _, setup in self._bricks),
        )

    def _kinds_of_brick(self) -> list[Brick]:
        field = self._rig.field(self._rig.settle)
        kinds = Counter(brick.kind for brick in field.bricks)
        return [pick_brick(field, kind) for kind, _ in kinds.most_common(_MOST_KINDS)]

    def _are_broken_solid(self, setup: Steps) -> bool:
        rig = self._rig
        left = rig.field(setup).bricks
        broken = [brick.box for brick in rig.field(rig.settle).bricks if brick not in left]
        return solid_map.are_broken_bricks_solid(rig, setup, broken)

    def _find_long_frame(self) -> LongFrame | None:
        rig = self._rig
        parked = rig.placement(rig.parking, rig.reach.usual.velocity)
        place, ratio = rig.shooter.long_frame(parked, LONG_FRAME)
        return LongFrame(LONG_FRAME, place) if ratio > 1.5 else None

    def _plan(self) -> list[Shot]:
        rig, losses, long_frame = self._rig, self._losses, self._long_frame
        gunners = [first := Gunner(rig, rig.settle, losses)]
        gunners += targets.at_the_walls(first, losses, long_frame)
        at_slanted_walls(first, long_frame)
        first.shots += forces.at_another_ball(rig) if rig.shooter.layout.balls_collide else []
        for brick, _ in self._bricks[:1]:
            targets.between_bricks(first, brick.box)
        for brick, setup in self._bricks:
            gunners.append(gunner := Gunner(rig, setup, losses))
            targets.at_a_brick(gunner, brick, long_frame)
            if setup != rig.settle:
                targets.between_bricks(gunner, brick.box)
        for number, setup in enumerate(self._paddles):
            gunners += targets.at_a_paddle(rig, number, setup, losses, long_frame)
        shots = [shot for gunner in gunners for shot in gunner.shots]
        frames = sum(step.frames for shot in shots for step in shot.steps) // 2
        return _thinned(shots, _MOST_FRAMES / max(frames, 1))

    def fire(self, frames: Sequence[bytes], capture: Capture | None) -> Tested:
        """Fire the shots, and add those that are kept to the play. This empties its `capture`."""
        rig, shots = self._rig, self._plan()
        run = rig.shooter.replayer.run
        results = rig.shooter.fire(shots, lambda done: self._on_progress(0.4 + 0.5 * done))
        volley = Volley(rig.shooter, shots, results, rig.pace, rig.frames_per_step)
        measured = replace(self.measured, random=tuple(self._random_surfaces(shots)))
        whole = recording_of(run.layout, frames, run.plays, measured=measured)
        by_scenery = list(self._turns_by_scenery(whole, capture)) if capture else []
        if capture:
            capture.tables.clear()  # a long run needs the room
        judged = judge_shots(volley, measured)
        if dots := self._map_strays(measured, whole, judged, by_scenery):
            measured = replace(measured, dots=dots[0], spacing=dots[1])
            judged = judge_shots(volley, measured)
        log = write_shots(volley, _to_keep(shots, judged), whole.last_frame + 1, whole)
        if log.lines or dots:
            del whole
            whole = recording_of(run.layout, frames, run.plays, 0, measured, log.lines)
        findings = judge(whole)
        outcomes = _as_in_the_run(judged.outcomes, findings)
        misses = [(shot, Outcome("lost")) for shot in self._misses]
        fired = [*zip(shots, outcomes, strict=True), *misses]
        setups = list(dict.fromkeys(shot.setup for shot, _ in fired))
        stored = StoredShots(
            rig.shooter.frame,
            setups,
            [(setups.index(shot.setup), replace(shot, setup=()), out) for shot, out in fired],
            [(number, span.start, len(span)) for number, span in log.spans.items()],
            rig.pace,
            rig.frames_per_step,
            tuple(side for side, loss in self._losses.items() if loss.is_costly),
        )
        tested, problems = what_was_tested(run.game, fired, results)
        untested = what_was_untested(rig, fired, measured, whole) or unseen_hitbox(
            measured, findings
        )
        measured = replace(measured, tested=tested, untested=untested)
        return Tested(measured, stored, log.lines, whole, findings, problems)

    def _turns_by_scenery(self, play: Recording, capture: Capture) -> Iterator[Vec]:
        layout = self._rig.shooter.layout
        for frame, ball in () if self.measured.broken_bricks_stand else solid_map.stray_turns(play):
            reach = max(ball.width, ball.height) / 2 + ball.velocity.length + 2
            is_free = self._rig.field(self._rig.settle).excess < ball.velocity.length
            if is_free and is_by_scenery(capture, layout, frame, ball.position, reach):
                yield ball.position + ball.velocity

    def _map_strays(
        self, measured: Measured, play: Recording, judged: Judged, known: list[Vec]
    ) -> tuple[tuple[Pair, ...], float] | None:
        """If the ball turns off something unknown, map all such places. Give their spacing too."""
        rig, runs = self._rig, filter(None, (play, judged.recording))
        balls = [ball for run in runs for _, ball in solid_map.stray_turns(run)]
        turns = [ball.position + ball.velocity * steps for ball in balls for steps in (1, 1.5)]
        dots, spacing = list[Vec](), min(rig.shooter.ball.size)
        if not measured.broken_bricks_stand and solid_map.find_solid(rig, rig.settle, turns):
            dots, spacing = solid_map.map_the_open(rig, rig.settle)
        places = dict.fromkeys((round(x, 1), round(y, 1)) for x, y in (*dots, *known))
        return (tuple(places), round(spacing, 1)) if places else None

    def _random_surfaces(self, shots: Sequence[Shot]) -> Iterator[str]:
        """Repeat a shot with other random numbers, and see whether the ball goes another way."""
        shooter = self._rig.shooter
        for surface in ("brick", "wall"):
            alike = [shot for shot in shots if shot.surface == surface and shot.is_square_on]
            for shot in {(one.axis, not one.normal): one for one in alike}.values():
                first, *rest = shot.steps
                again = [
                    replace(shot, steps=(replace(first, seed=n), *rest)) for n in range(_SEEDS)
                ]
                ends = [result.frames[-1] for result in shooter.fire(again) if result.frames]
                if len({shooter.ball.velocity(state)[1 - shot.axis] for state in ends}) > 1:
                    yield surface
                    break


def _as_in_the_run(outcomes: Sequence[Outcome], findings: Sequence[Finding]) -> list[Outcome]:
    """The play may show that what failed in a shot is the work of something else, such as a foe."""
    found = {"", *(class_of(finding) for finding in findings if finding.severity == "fault")}
    return [o if o.fault in found else replace(o, fault="", is_judged=False) for o in outcomes]


def _thinned(shots: list[Shot], share: float) -> list[Shot]:
    """Keep about this share of the shots, and always the first two at each aim."""
    seen: Counter[tuple[Steps, str]] = Counter()
    kept = []
    for shot in shots:
        count = seen[shot.setup, shot.aim] = seen[shot.setup, shot.aim] + 1
        if count <= 2 or int(count * share) > int((count - 1) * share):
            kept.append(shot)
    return kept


def _to_keep(shots: Sequence[Shot], judged: Judged) -> list[int]:
    """Pick the clearest few of each fault; and good bounces, to hold their lines against."""
    groups: dict[tuple[object, ...], list[tuple[Finding, int]]] = {}
    for number, fault in judged.faults.items():
        thing = fault.blocks[:1] if fault.surface != "brick" else []
        groups.setdefault((class_of(fault), fault.cause, *thing), []).append((fault, number))
    ranked = []
    for group in groups.values():
        group.sort(key=lambda pair: (not shots[pair[1]].is_square_on, -pair[0].clarity))
        by_aim = {shots[number].aim: number for _, number in reversed(group)}
        numbers = [number for _, number in group if number in by_aim.values()]
        ranked += list(enumerate(numbers[:_KEPT_OF_A_KIND]))
    kept = [number for _, number in sorted(ranked)[:_MOST_KEPT]]
    surfaces = {shots[number].surface for number in kept}
    good = {
        (shot.aim, shot.target): number
        for number, (shot, outcome) in enumerate(zip(shots, judged.outcomes, strict=True))
        if shot.surface in surfaces
        and shot.is_square_on
        and outcome.has_turned
        and not outcome.fault
    }
    return sorted({*kept, *good.values()})
