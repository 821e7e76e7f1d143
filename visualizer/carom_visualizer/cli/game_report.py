"""What `carom check` adds for a watched game: each fault's lines, and whether it is mended."""

from collections.abc import Sequence
from typing import Any

from carom import Finding
from carom.referee.findings import group_by_cause
from carom_games.recording.watched_run import CodeLine, key_of
from carom_games.replay.replayer import Replayer
from carom_games.verify.recheck import Recheck, recheck
from carom_visualizer.cli import output
from carom_visualizer.cli.code_lines import code_as_json, print_code
from carom_visualizer.sources import Source

_STYLES = {"present": "bold red", "mended": "green", "not-reached": "yellow"}


class GameReport:
    """For any other source it adds nothing."""

    def __init__(
        self,
        source: Source,
        faults: list[Finding],
        game: str | None,
        python: str | None,
        args: Sequence[str],
    ) -> None:
        self._faults, self._watched = faults, source.watched(bool(game), output.print_warning)
        self.recheck: Recheck | None = None
        if self._watched and game:
            assert source.recording
            self._game = self._watched.game_to_replay(game, python, args)
            self.recheck = recheck(Replayer(self._watched, self._game), source.recording, faults)
        elif self._watched:
            self._game = self._watched.game

    @property
    def exit_status(self) -> int | None:
        """With --game. Nothing passes if the code crashed, or if no fault could be tried."""
        if (result := self.recheck) is None:
            return None
        return 1 if result.has_faults else 2 if result.is_unsure else 0

    def _code(self, fault: Finding) -> Sequence[CodeLine]:
        """Of the code as it is now, if the fault was found in that; or else as it was recorded."""
        verdict = self.recheck and self.recheck.verdicts.get(key_of(fault))
        recorded = self._watched.code.get(key_of(fault), ()) if self._watched else ()
        return verdict.code if verdict and verdict.status == "present" else recorded

    def keys_of(self, finding: Finding) -> dict[str, Any]:
        if self._watched is None or finding.severity != "fault":
            return {}
        keys: dict[str, Any] = {"code": code_as_json(self._code(finding), self._game)}
        if self.recheck:
            verdict = self.recheck.verdicts[key_of(finding)]
            keys |= {"status": verdict.status} | ({"why": verdict.remark} if verdict.remark else {})
        return keys

    def as_json(self) -> dict[str, Any]:
        if (result := self.recheck) is None:
            return {}
        replay = {
            "differs_from": result.differs_from,
            "new_faults": [
                fault.to_dict()
                | {"code": code_as_json(result.new_code.get(key_of(fault), ()), self._game)}
                for fault in result.new_faults
            ],
            "error": result.trouble or None,
        }
        lacking = self._watched.lacking_for(self._game) if self._watched else []
        return {"replay": replay | ({"lacks": lacking} if lacking else {})}

    def example_of(self, faults: list[Finding], clearest: Finding) -> Finding:
        """One that is still present, if any is."""
        present = (fault for fault in (clearest, *faults) if self.status_of(fault) == "present")
        return next(present, clearest)

    def status_of(self, fault: Finding) -> str:
        return self.recheck.verdicts[key_of(fault)].status if self.recheck else ""

    def print_code(self, fault: Finding) -> None:
        if self._watched and self.status_of(fault) in ("", "present"):
            print_code(self._code(fault), self._game)

    def print_statuses(self, faults: list[Finding]) -> None:
        assert self.recheck
        groups: dict[tuple[str, str], list[str]] = {}
        is_good = not self.recheck.new_faults
        for fault in faults:
            verdict = self.recheck.verdicts[key_of(fault)]
            groups.setdefault((verdict.status, verdict.remark), []).append(str(fault.frame))
        for (status, remark), frames in groups.items():
            where = f"frame{'s' * (len(frames) > 1)} {', '.join(frames)}"
            output.say(
                f"  {status}: {where}{f' ({remark})' * bool(remark)}",
                _STYLES[status] if is_good or status != "mended" else "",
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
        result = self.recheck
        for diagnosis in group_by_cause(result.new_faults) if result else ():
            assert result
            faults, clearest = diagnosis
            count = f": the clearest of {diagnosis.count_in_words}" if len(faults) > 1 else ""
            output.say(
                f"new fault {clearest.kind}, frame {clearest.frame} of the replay{count}",
                "bold red",
            )
            output.say(f"  {clearest.message}")
            print_code(result.new_code.get(key_of(clearest), ()), self._game)

    def print_summary(self) -> None:
        if (result := self.recheck) is None:
            return
        if result.in_words:
            style = "red" if result.has_faults else "yellow" if result.is_unsure else "green"
            output.say(f"On {self._game.name} as it is now: {result.in_words}.", f"bold {style}")
        if result.differs_from is None:
            output.say("The replay is the same as the recording.", "dim")
        elif result.new_faults:
            output.say(
                f"The new faults are on the ball's new path, from frame {result.differs_from} on. "
                "Record again to look at them.",
                "dim",
            )
