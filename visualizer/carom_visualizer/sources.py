"""Open whatever the user names: a scene, a level, a recording, a picture or a preset."""

import dataclasses
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import carom
from carom import CaromError, Finding, Recording, Run, Scene
from carom.files import disk
from carom.files.kinds import WHAT_OPENS, read_contents
from carom.files.recordings import RecordingReader
from carom.files.scenes import open_contents
from carom.plugin import Picked, pick_solver
from carom.run.recorded_excerpt import RecordedExcerpt
from carom.run.recording import last_played
from carom.run.world import AnySolver
from carom_games.game import Game
from carom_games.recording.reading import load_watched
from carom_games.recording.watched_run import Code, WatchedRun
from carom_games.runtimes import is_browser_game
from carom_visualizer.embedding import scene_in_picture
from carom_visualizer.presets import find_preset

SCENE_ENDINGS = (".toml", ".json")
LOG_ENDINGS = (".log", ".txt")
LEVEL_ENDINGS = (".tmx", ".tmj", ".lvl", ".csv", ".tsv", ".map", ".level", ".dat")
_PICTURE_BYTES = 500_000_000


@dataclass(frozen=True)
class Source:
    name: str
    scene: Scene
    recording: Recording | None = None
    path: Path | None = None
    """The file that it came from."""
    saves_in_place: bool = False
    reader: RecordingReader | None = None
    game: Game | None = None
    """The code of a watched run, if the user has named it."""
    checks_game: bool = True
    """False if the run has just been made by that code."""
    assumed: str = ""
    """For a level from another game, a line on what was assumed."""

    def __post_init__(self) -> None:
        """Open the scene's excerpt, if it has one. A damaged one raises `CaromError`."""
        if self.scene.excerpt and self.recording is None:
            object.__setattr__(self, "recording", RecordedExcerpt(self.scene))

    @property
    def caveat(self) -> str:
        """What to say if it is opened under its own solver, and that is only a stand-in."""
        made_by, solver = self.scene.view.made_by, self.scene.solver
        if made_by == "solver-file":
            return (
                f"{self.name} was made under a solver file, which it does not contain, "
                f"so it runs under {solver}. To see it as it was, use that file as the solver."
            )
        if made_by == "recording" and not self.recording:
            return (
                f"{self.name} is a few frames of a recorded game, "
                f"with {solver} in place of the game's code. The two may not behave alike."
            )
        return ""

    def solver(self, spec: str | None) -> Picked:
        """What `--solver` picks for this source."""
        if spec is not None:
            self._refuse_a_solver()
        return pick_solver(self.scene.solver if spec is None else spec)

    def run(self, solver: AnySolver | None = None, frames: int | None = None) -> Run:
        if self.recording is None:
            return carom.simulate(self.scene, solver, frames)
        return self.recording

    def watched(
        self, must: bool = False, warn: Callable[[str], None] = lambda text: None
    ) -> WatchedRun | None:
        """Read what is needed to replay it, if `carom record` made it. No code is run."""
        found = None
        try:
            if self.recording and self.path and self.path.is_file() and not self.scene.excerpt:
                found = load_watched(self.path, self.recording.last_frame + 1)
        except CaromError as error:
            if must:
                raise
            warn(f"the lines at fault are not shown: {error}")
        if must and found is None:
            raise CaromError(
                f"{self.name} holds no input to replay, so --game does not apply. "
                "Make a run that does with `carom record GAME`"
            )
        return found

    def lines_at_fault(self) -> Code:
        """Read those of each fault. A source that can have none raises `CaromError`."""
        if watched := self.watched(warn=_refuse_code):
            return watched.code
        if self.scene.excerpt:
            raise CaromError(
                f"code: {self.name} holds a recorded path, but never a game's code. "
                "Draw it from the run that it was saved from"
            )
        what = "a log that Carom did not record" if self.recording else "a scene"
        raise CaromError(
            f"code: {self.name or 'this'} is {what}, so it has no lines at fault. "
            "A run from `carom record GAME` has them"
        )

    def with_game(
        self, file: disk.PathLike, program: str | None, args: Sequence[str] = ()
    ) -> "Source":
        watched = self.watched(must=True)
        assert watched
        return dataclasses.replace(self, game=watched.game_to_replay(file, program, args))

    def _refuse_a_solver(self) -> None:
        if self.recording:
            raise CaromError(
                f"{self.name} is a recording: its game made the moves, so --solver does not apply. "
                f"To try a solver, open it with `carom {self.name}`, "
                "go to a frame, and choose Copy to a scene."
            )


def _refuse_code(why: str) -> None:
    raise CaromError(f"code: {why}")


def open_fresh_run(path: Path, game: Game) -> Source:
    """Open a run that this game has just made, so that there is nothing to check yet."""
    return dataclasses.replace(open_source(path), game=game, checks_game=False)


def is_page_with_picture(path: Path) -> bool:
    """Tell whether it is a web page that holds a figure from Carom, and so is no game."""
    return is_browser_game(path) and path.is_file() and read_contents(path).kind == "picture"


def open_source(source: disk.PathLike) -> Source:
    text = os.fspath(source)
    path = Path(os.path.expanduser(text))
    looks_like_a_name = isinstance(source, str) and not path.suffix and path.name == text
    if looks_like_a_name and (not os.path.exists(path) or os.path.isdir(path)):
        preset = find_preset(text)
        return Source(preset.name, preset.scene)
    with disk.naming(text):
        if is_browser_game(text) and not is_page_with_picture(path):
            raise CaromError(
                f"this is a web page, not a scene. If it is a game: carom debug {text}"
            )
        if path.suffix.lower() == ".py":
            raise CaromError(
                f"this is code, not a scene. If it is a game: carom debug {path.name}. "
                f"To use it as the solver: --solver {path.name}"
            )
        contents = read_contents(path)
        if contents.kind == "picture":
            scene = scene_in_picture(disk.read_bytes(path, _PICTURE_BYTES, "picture"))
            return Source(path.name, scene, path=path.absolute())
        if contents.kind not in ("recording", "log"):
            scene, assumed = open_contents(contents, path)
            return Source(
                path.name, scene, path=path.absolute(), saves_in_place=not assumed, assumed=assumed
            )
    reader = RecordingReader(path)
    try:
        recording = reader.read()
    except CaromError as error:
        if contents.kind == "recording":
            raise
        raise CaromError(f"{str(error).rstrip('.')}. {WHAT_OPENS}") from None
    return Source(path.name, recording.scene, recording, path.absolute(), reader=reader)


def opening_frame(run: Run, findings: list[Finding]) -> int:
    """Pick the frame that the scene names; or else the first fault, play's first; or a hit."""
    if run.scene.view.frame is not None:
        return run.first_frame + run.scene.view.frame
    faults = [finding.key_frame for finding in findings if finding.severity == "fault"]
    end_of_play = last_played(run)
    faults.sort(key=lambda frame: frame > end_of_play)
    first_step = min(run.first_frame + 1, run.last_frame)
    return next(iter(faults), min(contact_frames(run), default=first_step))


def contact_frames(run: Run) -> set[int]:
    """Find the frames in which a ball hits a block, or bounces off another ball."""
    return {*run.hits, *(run.turns(run.first_frame + 1) if run.scene.balls_collide else ())}


def finding_at(findings: Sequence[Finding], frame: int, ball: int | None = None) -> Finding | None:
    """The fault that this frame is part of, or else the note."""
    during = [
        finding
        for finding in findings
        if finding.frame <= frame <= finding.last_frame
        and finding.point
        and ball in (None, finding.ball)
    ]
    return min(during, key=lambda f: (f.severity, f.last_frame - f.frame), default=None)


def verdict(findings: list[Finding], is_in_a_shot: bool = False) -> str:
    """Name the first fault in a few words. `is_in_a_shot` says that a test shot met it."""
    faults = [finding for finding in findings if finding.severity == "fault"]
    if not faults:
        return "no fault"
    more = f", and {len(faults) - 1} more" if len(faults) > 1 else ""
    if is_in_a_shot:
        return f"{faults[0].kind} in a test shot{more}"
    # An error is shown at the frame before it, which is the last that there is.
    return f"{faults[0].kind} in frame {max(faults[0].key_frame, faults[0].frame)}{more}"
