"""What `carom check` adds for a watched game: each fault's lines, and whether it is mended."""

from collections.abc import Sequence
from typing import Any

from carom import CaromError, Finding
from carom.wording import counted, listed
from carom_games.game import Game
from carom_games.recording.run_file import CodeLine, key_of
from carom_games.replay.replayer import Replayer
from carom_games.verify.recheck import Recheck, recheck
from carom_visualizer.cli import output
from carom_visualizer.sources import Source

_STYLES = {"present": "bold red", "mended": "green", "not-reached": "yellow"}
_MOST_VALUES = 6


class GameReport:
    """For any other source it adds nothing."""

    def __init__(
        self, source: Source, faults: list[Finding], game: str | None, python: str | None
    ) -> None:
        if python and not game:
            raise CaromError("--python is for --game")
        self._faults, self._watched = faults, source.watched(must=bool(game))
        self.recheck: Recheck | None = None
        if self._watched and game:
            assert source.recording
            self._game = self._watched.game_to_replay(game, python)
            self.recheck = recheck(Replayer(self._watched, self._game), source.recording, faults)
        elif self._watched:
            self._game = self._watched.game

    @property
    def exit_status(self) -> int | None:
        """With --game. Nothing passes if the code crashed, or if no fault could be tried."""
        if (result := self.recheck) is None:
            return None
        if result.count("present"):
            return 1
        return 2 if result.trouble or (self._faults and not result.count("mended")) else 0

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
            "new_faults": [fault.to_dict() for fault in result.new_faults],
            "error": result.trouble or None,
        }
        return {"replay": replay}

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
        for fault in faults:
            verdict = self.recheck.verdicts[key_of(fault)]
            groups.setdefault((verdict.status, verdict.remark), []).append(str(fault.frame))
        for (status, remark), frames in groups.items():
            where = f"frame{'s' * (len(frames) > 1)} {', '.join(frames)}"
            output.say(f"  {status}: {where}{f' ({remark})' * bool(remark)}", _STYLES[status])

    def print_replay(self) -> None:
        """On standard error, so that it is said with --json too."""
        result = self.recheck
        if result and result.trouble:
            output.print_error(f"in the replay, {result.trouble}")
        if result and result.differs_from is not None:
            output.print_error(
                f"the replay differs from the recording from frame {result.differs_from}"
            )

    def print_summary(self) -> None:
        if (result := self.recheck) is None:
            return
        name = self._game.name
        if self._faults:
            output.say(f"On {name} as it is now: {result.in_words}.", "bold")
        if result.differs_from is None:
            output.say("The replay is the same as the recording.", "dim")
        elif result.new_faults:
            kinds = listed(list(dict.fromkeys(fault.kind for fault in result.new_faults)))
            output.say(
                f"On its own path, from frame {result.differs_from} on, the ball now meets "
                f"{counted(len(result.new_faults), 'fault')}: {kinds}. Record again to see more.",
                "yellow",
            )


def code_as_json(lines: Sequence[CodeLine], game: Game) -> list[dict[str, Any]]:
    return [
        {
            "file": game.label(c.file),
            "line": c.line,
            "text": c.text,
            "values": c.values,
            "why": c.why,
        }
        for c in lines
    ]


def print_code(lines: Sequence[CodeLine], game: Game) -> None:
    for count, line in enumerate(lines):
        output.say(f"  {game.label(line.file)}:{line.line} {line.why}:", "dim" if count else "")
        for text in (line.text, *(f"    {more}" for more in line.rest)):
            output.say(f"      {text}", "" if count else "bold")
        values = [f"{name} = {value}" for name, value in line.values.items()][:_MOST_VALUES]
        if values:
            output.say(f"      # {', '.join(values)}", "cyan")
