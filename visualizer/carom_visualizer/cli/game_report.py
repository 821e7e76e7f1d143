"""What `carom check` adds for a watched game: lines, test shots, and whether faults are fixed."""

from collections.abc import Sequence
from typing import Any

from carom import Finding, Run
from carom.referee.findings import Diagnosis, group_by_cause
from carom.run.measured import Measured, shot_at
from carom.run.recording import Recording, last_played
from carom_games.blame.grouping import group_by_line
from carom_games.game import Game
from carom_games.recording.watched_run import (
    CodeLine,
    WatchedRun,
    key_of,
    names_in,
    with_block_names,
)
from carom_games.replay.replayer import Replayer
from carom_games.verify.recheck import recheck
from carom_games.verify.verdicts import STATUS_WORDS, Recheck, Status
from carom_visualizer.cli import output
from carom_visualizer.cli.code_lines import code_as_json, print_code, print_fault

_STYLES = {"present": "bold red", "mended": "green", "not-reached": "yellow"}
_FRAMES_NAMED = 8


class GameReport:
    """For any other source it adds nothing."""

    def __init__(
        self, run: Run, watched: WatchedRun | None, faults: list[Finding], game: Game | None
    ) -> None:
        """With a `game`, the faults are tried on its code."""
        self._run, self._watched, self._game = (
            run,
            watched,
            game or (watched.game if watched else None),
        )
        self.measured = watched.measured if watched else run.house_rules.measured
        self.recheck: Recheck | None = None
        if watched and game:
            assert isinstance(run, Recording)
            self.recheck = recheck(Replayer(watched, game), run, faults)

    @property
    def is_watched(self) -> bool:
        return self._watched is not None

    @property
    def untested(self) -> str:
        """Why there can be no all-clear, if there cannot."""
        return (
            self.recheck.untested
            if self.recheck
            else self.measured.untested
            if self.measured
            else ""
        )

    @property
    def exit_status(self) -> int | None:
        """With --game. Nothing passes if the code crashed, or if something could not be tried."""
        if (result := self.recheck) is None:
            return None
        return 1 if result.has_faults else 2 if result.is_unsure else 0

    def group(self, findings: list[Finding]) -> list[Diagnosis]:
        if self._watched is None:
            return group_by_cause(findings)
        return group_by_line(findings, self._watched.code, last_played(self._run) + 1)

    def shot_of(self, finding: Finding) -> str:
        """Say what its test shot was fired at. Empty if play met it."""
        return shot_at(self._run.events, finding.frame) if isinstance(self._run, Recording) else ""

    def who_met(self, faults: Sequence[Finding]) -> str:
        if not (self._watched and self._watched.shots):
            return ""
        in_play = sum(not self.shot_of(fault) for fault in faults)
        return "met in play" if in_play else "only in test shots"

    def _code(self, finding: Finding) -> Sequence[CodeLine]:
        """Of the code as it is now, if the fault was found in that; or else as it was recorded."""
        verdict = self.recheck and self.recheck.verdicts.get(key_of(finding))
        return verdict.code if verdict and verdict.status == "present" else self._recorded(finding)

    def _recorded(self, finding: Finding) -> Sequence[CodeLine]:
        return self._watched.code.get(key_of(finding), ()) if self._watched else ()

    def message_of(self, finding: Finding) -> str:
        """Call its bricks as the game does, unless changed code gives them other indices."""
        then, now = names_in(self._recorded(finding)), names_in(self._code(finding))
        return with_block_names(finding.message, dict(then.items() & now.items()))

    def keys_of(self, finding: Finding) -> dict[str, Any]:
        is_fault = finding.severity == "fault"
        if self._game is None or not (is_fault or self._code(finding)):
            return {}
        keys: dict[str, Any] = {"code": code_as_json(self._code(finding), self._game)}
        keys |= {"shot": self.shot_of(finding) or None}
        if self.recheck and is_fault:
            verdict = self.recheck.verdicts[key_of(finding)]
            keys |= {"status": verdict.status} | ({"why": verdict.remark} if verdict.remark else {})
        return keys

    def as_json(self) -> dict[str, Any]:
        keys: dict[str, Any] = {}
        if measured := self.measured:
            keys["tested"] = tested_as_json(measured) | {"untested": self.untested or None}
        if (result := self.recheck) and self._watched and self._game:
            new = [
                fault.to_dict()
                | {"code": code_as_json(result.new_code.get(key_of(fault), ()), self._game)}
                | {"shot": result.aim_of(fault) or None}
                for fault in result.new_faults
            ]
            keys["replay"] = {
                "differs_from": result.differs_from,
                "new_faults": new,
                "error": result.trouble or None,
            }
            if lacking := self._watched.lacking_for(self._game):
                keys["replay"]["lacks"] = lacking
        return keys

    def example_of(self, faults: list[Finding], clearest: Finding) -> Finding:
        """One that is still there, if any is."""
        present = (fault for fault in (clearest, *faults) if self.status_of(fault) == "present")
        return next(present, clearest)

    def status_of(self, finding: Finding) -> str:
        verdict = self.recheck and self.recheck.verdicts.get(key_of(finding))
        return verdict.status if verdict else ""

    def print_code(self, finding: Finding) -> None:
        if self._game and self.status_of(finding) in ("", "present"):
            print_code(self._code(finding), self._game)

    def print_statuses(self, faults: list[Finding]) -> None:
        assert self.recheck
        groups: dict[tuple[Status, str], list[Finding]] = {}
        for fault in faults:
            verdict = self.recheck.verdicts[key_of(fault)]
            groups.setdefault((verdict.status, verdict.remark), []).append(fault)
        for (status, remark), own in groups.items():
            where = f"frame{'s' * (len(own) > 1)} {list_frames(own)}"
            output.say(
                f"  {STATUS_WORDS[status]}: {where}{f' ({remark})' * bool(remark)}",
                "" if self.recheck.new_faults and status == "mended" else _STYLES[status],
            )

    def print_replay(self) -> None:
        """On standard error, so that it is said with --json too."""
        result = self.recheck
        for said in filter(None, (result.lacks, result.held_back) if result else ()):
            output.print_error(said)
        if result and result.trouble:
            output.print_error(f"in the replay, {result.trouble}")
        if result and result.differs_from is not None:
            output.print_error(
                f"the replay differs from the recording from frame {result.differs_from}"
            )

    def print_new_faults(self) -> None:
        if not ((result := self.recheck) and self._game):
            return
        for faults, clearest in group_by_line(result.new_faults, result.new_code):
            aim = result.aim_of(clearest)
            where = f"in a test shot at {aim}" if aim else f"frame {clearest.frame} of the replay"
            count = f": the clearest of {len(faults):,}" if len(faults) > 1 else ""
            output.say(f"new fault {clearest.kind}, {where}{count}", "bold red")
            print_fault(clearest.message, result.new_code.get(key_of(clearest), ()), self._game)

    def print_tested(self) -> None:
        """Say what the test shots covered."""
        tested = self.recheck.tested if self.recheck else self.measured and self.measured.tested
        print_tested(tested or "", self.untested)
        if self._game and not self.measured:
            command = f"carom check --game {self._game.name}"
            output.say(f"This run has no test shots. `{command}` fires them.", "dim")

    def print_summary(self) -> None:
        if not ((result := self.recheck) and self._game):
            return
        if result.in_words:
            style = "red" if result.has_faults else "yellow" if result.is_unsure else "green"
            output.say(f"On {self._game.name} as it is now: {result.in_words}.", f"bold {style}")
        if result.differs_from is None:
            output.say("The replay is the same as the recording.", "dim")
        elif result.new_faults:
            output.say("Record again to look at the new faults.", "dim")


def print_tested(tested: str, untested: str) -> None:
    if tested:
        output.say(tested, "yellow" if "Not judged" in tested else "dim")
    if untested:
        output.say(f"Not tested: {untested}.", "bold yellow")


def tested_as_json(measured: Measured) -> dict[str, Any]:
    facts = [outline.fact for outline in measured.outlines if outline.fact]
    return {"shots": measured.tested, "untested": measured.untested or None, "facts": facts}


def list_frames(findings: Sequence[Finding]) -> str:
    more = len(findings) - _FRAMES_NAMED
    frames = ", ".join(str(finding.frame) for finding in findings[:_FRAMES_NAMED])
    return frames + f" and {more:,} more" * (more > 0)
