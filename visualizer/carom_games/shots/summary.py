"""Say what the test shots covered, and what they could not."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from carom.geometry import Vec
from carom.referee import Finding
from carom.run.house_rules.sides import SIDES
from carom.run.measured import Measured
from carom.run.recording import Recording
from carom.wording import counted, listed, side_name
from carom_games.exit_messages import trouble_with
from carom_games.game import Game
from carom_games.lab.results import Result
from carom_games.layout import Body
from carom_games.recording.stored_shots import Outcome, Shot
from carom_games.shots.field import Paddle
from carom_games.shots.rig import Rig
from carom_games.shots.solid_map import wears_away
from carom_games.shots.stops import where_the_ball_stops

Fired = Sequence[tuple[Shot, Outcome]]
_LEAST_SHOTS = 3
_MISHAPS = {"crashes": "crashed", "hangs": "hung", "quits": "quit"}


def what_was_tested(game: Game, fired: Fired, results: Sequence[Result]) -> tuple[str, list[str]]:
    """Give a sentence for the run. Also list the crashes, whose texts are not for sharing."""
    judged = Counter(shot.surface for shot, outcome in fired if outcome.is_judged)
    parts = [f"{judged[one]:,} at {one}s" for one in ("brick", "paddle", "wall") if judged[one]]
    parts += [f"{judged['ball']:,} at another ball"] * bool(judged["ball"])
    parts += [counted(judged["miss"], "miss", "es")] * bool(judged["miss"])
    failed = sum(bool(outcome.fault) for _, outcome in fired)
    said = f"Judged {counted(judged.total(), 'test shot')}: {listed(parts)}." if parts else ""
    said += f" {failed:,} failed." * bool(failed)
    reasons = Counter(_why_not_judged(outcome) for _, outcome in fired if not outcome.is_judged)
    if reasons:
        said += f" Not judged: {listed([f'{count:,} {why}' for why, count in reasons.items()])}."
    problems = {
        outcome.ending: describe_mishap(game, shot, result)
        for (shot, outcome), result in zip(fired, results, strict=False)
        if outcome.ending in _MISHAPS
    }
    return said.strip(), list(problems.values())


def describe_mishap(game: Game, shot: Shot, result: Result) -> str:
    return f"{_trouble(game, result)}. That was in a test shot at {shot.aim}"


def _trouble(game: Game, result: Result) -> str:
    ending = result.ending
    if ending and ending.reason == "hang":
        return f"{game.name} hung{f' at {ending.detail}' * bool(ending.detail)}"
    if result.errors and not ending:
        return f"{game.name} had an error: {result.errors[0]}"
    return trouble_with(game, ending, len(result.frames)) or f"{game.name} quit"


def _why_not_judged(outcome: Outcome) -> str:
    if outcome.ending in _MISHAPS:
        return f"in which the game {_MISHAPS[outcome.ending]}"
    if outcome.ending == "untried":
        return "left out, since each needed the game started again"
    return "near another ball, or a shape that Carom does not know"


def what_was_untested(rig: Rig, fired: Fired, measured: Measured, play: Recording) -> str:
    """Say why a paddle or the bricks could not be tested, and what helps. Empty if all were."""
    layout, field = rig.shooter.layout, rig.field(rig.settle)
    if not field.paddles:
        return "no paddle was found. Name it with --paddles"
    for side in field.open:
        if not any((paddle.across, paddle.out) == SIDES[side] for paddle in field.paddles):
            name = side_name(side, layout.y_up)
            return f"no paddle was found at the {name}. Name the paddles with --paddles"
    for paddle in field.paddles:
        if not (paddle.control or _has_moved(paddle, play)):
            name = layout.paddles[paddle.kind].name
            return f"nothing that Carom tried moves {name}. Name its keys with --keys"
    has_bricks = any(not body.is_wall for body in layout.blocks)
    if has_bricks and not field.bricks:
        return "no brick stood when the shots were fired. Name the bricks with --blocks"
    dots = [Vec(*dot) for dot in measured.dots]
    may_lack_bricks = not has_bricks and len(field.paddles) == 1 and _turns_off_nothing(play)
    if wears_away(rig, rig.settle, dots) if dots else may_lack_bricks:
        return "the ball turns off things that were not found. Name the bricks with --blocks"
    if _longest_row(dots, measured.spacing) > min(field.arena[2:]) / 3:
        return "the ball turns off a wall whose shape was not found. Draw it as a line or a polygon"
    unknown = {outline.surface for outline in measured.outlines if outline.form == "unknown"}
    for surface in ("paddle", "brick")[: 1 + bool(field.bricks)]:
        count = sum(shot.surface == surface and outcome.is_judged for shot, outcome in fired)
        if count < _LEAST_SHOTS and surface not in unknown:
            option = "--paddles" if surface == "paddle" else "--blocks"
            return f"too few shots at a {surface} could be judged. Name it with {option}"
    judged = [shot for shot, outcome in fired if outcome.is_judged]
    if field.slants and sum(bool(s.surface == "wall" and s.normal) for s in judged) < _LEAST_SHOTS:
        return "too few shots at a slanted wall could be judged"
    if layout.balls_collide and sum(shot.surface == "ball" for shot in judged) < _LEAST_SHOTS:
        return "too few shots at another ball could be judged"
    if layout.passed_slants:
        names = listed(layout.passed_slants)
        return f"whether {names} should turn the ball. It passes through those slanted lines"
    if layout.passed_bricks:
        return _ask_about(layout.passed_bricks)
    if place := where_the_ball_stops(fired, field.paddles, play):
        return f"the ball stops in most shots at {place}, so there is no bounce to judge"
    return ""


def _ask_about(passed: Body) -> str:
    what, how = f"all of {passed.name}", f"use --blocks {passed.name}"
    if passed.is_drawn:
        what, how = f"the boxes that {passed.name} draws", "name them with --blocks"
    return f'the ball passes through {what}. If those are bricks, {how}; if not, use --blocks "[]"'


def _longest_row(dots: list[Vec], spacing: float) -> float:
    """Measure the longest patch of dots that touch. A bumper's is short, and a wall's is long."""
    left, longest = set(dots), 0.0
    while left:
        patch = [left.pop()]
        for dot in patch:
            near = {other for other in left if (other - dot).length <= 2.5 * spacing}
            left -= near
            patch += near
        longest = max(longest, float(np.hypot(*np.ptp(patch, axis=0))))
    return longest


def unseen_hitbox(measured: Measured, findings: Sequence[Finding]) -> str:
    """A wrong hitbox may do its harm where the referee cannot see it, as to the score."""
    surfaces = {finding.surface for finding in findings if finding.severity == "fault"}
    for outline in measured.outlines:
        if outline.fact and not outline.is_harmless and outline.surface not in surfaces:
            return f"what a wrong hitbox does to the game. {outline.fact.rstrip('.')}"
    return ""


def _has_moved(paddle: Paddle, play: Recording) -> bool:
    """The computer may move it."""
    for block in play.block_log.index().blocks:
        across = abs(block.rect.centre[paddle.across] - paddle.box[paddle.across])
        if block.paddle and across <= paddle.box[2 + paddle.across]:
            places = play.history.rects(block, 0, play.last_frame)[:, paddle.along]
            return bool(np.nanmax(places) > np.nanmin(places))
    return False


def _turns_off_nothing(play: Recording) -> bool:
    return "where nothing was logged" in play.house_rules.excused_turns.values()
