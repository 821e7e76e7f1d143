"""A watched run: what is needed, beside a recording, to replay it and to show its lines."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from carom.errors import CaromError
from carom.files import disk
from carom.referee import Finding
from carom.run.game_log import Floats
from carom.run.measured import Measured
from carom.wording import listed
from carom_games.capture import Capture, Play
from carom_games.exit_messages import as_typed
from carom_games.game import Game
from carom_games.layout import Layout
from carom_games.recording.log_lines import values_of
from carom_games.recording.stored_shots import Shot, StoredShots
from carom_games.runtimes import find_game, is_browser_game

ARGUMENTS, TYPED, FILES = "its arguments", "what was typed", "the files that it saved"
_BLOCK = re.compile(r"\bblock (-?\d+(?:[.,]-?\d+)*(?: #\d+)?)")
"""An id is a number. In a run whose bricks move, it is a brick's first place."""


class CodeLine(Struct, frozen=True):
    """A line at fault."""

    file: str
    line: int
    text: str
    values: dict[str, str]
    why: str
    frame: int
    place: int
    """Among the lines that ran in that frame."""
    rest: tuple[str, ...] = ()
    """The other lines of a statement that has several."""
    advice: str = ""
    """What to change, in the game's own names. Only a fault's first line has it."""
    blocks: dict[str, str] = {}
    """By id, the game's names for the fault's blocks and for the bricks near the ball, as this
    line's frame began. Only a fault's first line has them."""


FaultKey = tuple[str, int, int]
Code = dict[FaultKey, list[CodeLine]]


def key_of(fault: Finding) -> FaultKey:
    return fault.kind, fault.frame, fault.ball


def names_in(lines: Sequence[CodeLine]) -> dict[str, str]:
    """Give the game's names for the bricks of the fault that has these lines."""
    return lines[0].blocks if lines else {}


def with_block_names(message: str, names: Mapping[str, str]) -> str:
    """Rewrite "block 12" in a finding's message as "bricks[11]". `names` are by id."""
    return _BLOCK.sub(lambda found: names.get(found[1], found[0]), message)


@dataclass
class WatchedRun:
    game: Game
    """Its files may be gone. `game_to_replay` checks it."""
    layout: Layout
    by_hand: bool
    plays: list[Play]
    values: Floats
    """By frame, each of the layout's `refs`, and row."""
    code: Code = field(default_factory=dict)
    lacks: tuple[str, ...] = ()
    """What was private to the person who recorded it, and is not on this machine."""
    stated_args: tuple[str, ...] = ()
    """Those that its file gives. They are only shown."""
    own_program: str | None = None
    """The interpreter that this user recorded it with, if that is still there."""
    header: bytes = b""
    """The first line of its file, if it was read from one."""
    fingerprint: str = ""
    """That of the code which was recorded, if this was read from a file."""
    measured: Measured | None = None
    shots: StoredShots | None = None
    shot_lines: Sequence[bytes] = ()
    """The log of the shots that are kept, if the run has just been made."""

    @classmethod
    def of(cls, game: Game, layout: Layout, capture: Capture, by_hand: bool) -> "WatchedRun":
        plays = [play.copy() for play in capture.plays]
        return cls(game, layout, by_hand, plays, values_of(capture, layout))

    def play_of(self, frame: int) -> Play:
        return next(play for play in reversed(self.plays) if play.first_frame <= frame)

    def shot_of(self, frame: int) -> tuple[Shot, range] | None:
        """Find the test shot that has this frame, and all its frames. None if it is of the play."""
        for number, first, count in self.shots.kept if self.shots else ():
            if self.shots and first <= frame < first + count:
                return self.shots.shot(number), range(first, first + count)
        return None

    def end_of(self, play: Play) -> int:
        """Give its last frame."""
        later = (other.first_frame for other in self.plays if other.first_frame > play.first_frame)
        return next(later, len(self.values)) - 1

    def game_to_replay(
        self,
        file: disk.PathLike | None = None,
        program: str | None = None,
        args: Sequence[str] = (),
    ) -> Game:
        """Check `file`, and give it the recorded options in place of any that are left out."""
        old, named = self.game, file or self.game.entry
        if is_browser_game(named) != is_browser_game(old.file):
            raise CaromError(f"this is a run of {old.name}, so it cannot be replayed on {named}")
        project = old.folder if old.address and old.folder.is_dir() and not file else None
        program = program or self.own_program
        game = find_game(named, args or old.args, program, old.hints, project=project)
        if game.address:
            return game
        folder = folder_for(game.file, old.file, old.folder)
        return dataclasses.replace(game, folder=folder, typed_as=str(game.file))

    def lacking_for(self, game: Game) -> list[str]:
        return [what for what in self.lacks if not (what == ARGUMENTS and game.args)]

    def describe_lack(self, game: Game) -> str:
        """Say what a replay on this game lacks. Empty if it lacks nothing."""
        lacking = self.lacking_for(game)
        advice = ". Give the arguments after --" if ARGUMENTS in lacking else ""
        if advice and self.stated_args:
            advice += f". The file says that they were: {as_typed(self.stated_args)}"
        return (
            f"the replay of {game.name} lacks {listed(lacking)}, which Carom takes only from "
            f"a run that you recorded on this machine{advice}"
            if lacking
            else ""
        )


def folder_for(file: Path, old_file: Path, old_folder: Path) -> Path:
    """Find where to run `file` from, if it is `old_file` or a copy, which ran in `old_folder`."""
    if old_file.is_relative_to(old_folder):
        below = old_file.parent.relative_to(old_folder).parts
        if not below or file.parent.parts[-len(below) :] == below:
            return file.parents[len(below)]
    return old_folder if old_folder.is_dir() else Path.cwd()
