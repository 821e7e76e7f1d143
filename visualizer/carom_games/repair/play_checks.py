"""Hold a patch to real play, which meets states that no test shot sets up."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from carom.referee import Finding
from carom.run.recording import last_played
from carom_games.game import Game
from carom_games.judge_run import JudgedRun
from carom_games.recording.watched_run import key_of
from carom_games.replay.replayer import Replayer
from carom_games.shots.judging import class_of
from carom_games.verify.recheck import recheck

_TRIED_OF_A_KIND = 3


class Tested(NamedTuple):
    """A play of a game, with its own test shots."""

    judged: JudgedRun | None
    trouble: str
    """How the game crashed or hung, if it did."""


class Cases(NamedTuple):
    """Some faults of one run, to try on other code."""

    judged: JudgedRun
    faults: Sequence[Finding]

    def fixed_by(self, game: Game) -> list[Finding]:
        """List those that this code does not have, when the ball comes to the same place."""
        if not self.faults:
            return []
        run, _, recording, _ = self.judged
        if all(fault.frame <= last_played(recording) for fault in self.faults):
            run = dataclasses.replace(run, shots=None)
        verdicts = recheck(Replayer(run, game), recording, self.faults).verdicts
        return [fault for fault in self.faults if verdicts[key_of(fault)].status == "mended"]


class Harm(NamedTuple):
    words: str
    cases: Cases | None = None


def find_crash(after: Tested, play_old: Callable[[], Tested]) -> Harm | None:
    """A game may have a crash of its own, as at its end. The old code then has it too."""
    if after.judged is None:
        return Harm(f"In a fresh play, {after.trouble or 'no ball was found'}")
    error = after.trouble.rpartition(": ")[2]  # with no frame or line, which a patch shifts
    if error and error != play_old().trouble.rpartition(": ")[2]:
        return Harm(f"In a fresh play, {after.trouble}")
    return None


def find_harm(old: Game, before: Tested, after: Tested, known: Collection[str]) -> Harm | None:
    """Find what goes wrong in a patched game's play that the `old` code would have got right.

    `known` are the classes of the faults that shots meet in the old code.
    """
    assert before.judged
    assert after.judged
    if not after.judged.run.shots:
        return Harm("In a fresh play, the ball no longer flies as it did")
    known = {*known, *map(class_of, before.judged.faults)}
    then, now = _count_played(before.judged), _count_played(after.judged)
    doubted: dict[str, list[Finding]] = {}
    for fault in after.judged.faults:
        is_played, kind = fault.frame <= last_played(after.judged.recording), class_of(fault)
        is_more = kind not in known or (is_played and now[kind] > max(1, then[kind]))
        if is_more and not _clips_a_corner(fault, after.judged):
            doubted.setdefault(kind, []).append(fault)
    tried = [fault for alike in doubted.values() for fault in alike[:_TRIED_OF_A_KIND]]
    if caused := Cases(after.judged, tried).fixed_by(old):
        return Harm(
            f"In a fresh play, it causes a fault ({caused[0].kind})", Cases(after.judged, caused)
        )
    return None


def _count_played(judged: JudgedRun) -> Counter[str]:
    last = last_played(judged.recording)
    return Counter(class_of(fault) for fault in judged.faults if fault.frame <= last)


def _clips_a_corner(fault: Finding, judged: JudgedRun) -> bool:
    """A true hitbox lets a slow ball cut a corner between two frames, where a large one did not."""
    ball = judged.recording.ball_at(fault.frame, fault.ball)
    return bool(fault.kind == "tunnel" and ball and ball.velocity.length <= min(ball.rect[2:]))
