"""`carom record` and `carom debug`."""

import contextlib
import os
import random
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from carom import CaromError
from carom.wording import counted
from carom_games.exit_messages import as_typed, trouble_in, trouble_with
from carom_games.game import Game
from carom_games.interrupts import interruptible, number_of
from carom_games.judge_run import JudgedRun
from carom_games.playing import Played, play_automatically
from carom_games.recording.journal import Journal
from carom_games.recording.run_file import RunFile
from carom_games.save_run import save_run, watch_by_hand
from carom_visualizer.cli import game_options as options
from carom_visualizer.cli import output, windows
from carom_visualizer.window import display

_OTHER_DISPLAYS = ("SDL_VIDEODRIVER", "WAYLAND_DISPLAY")


class _Outcome(NamedTuple):
    saved: JudgedRun | None
    status: int
    trouble: str = ""

    @property
    def is_told_to_end(self) -> bool:
        return self.status == 128 + signal.SIGTERM


def _command(opens_window: bool) -> Callable[..., None]:
    def command(
        game: Annotated[str, typer.Argument(metavar="GAME", help=options.GAME_HELP)],
        args: options.Args = None,
        out: Annotated[
            Path,
            typer.Option(
                "-o", "--out", metavar="FILE", help="The recording. An earlier one is kept."
            ),
        ] = Path("run.jsonl"),
        auto: Annotated[
            bool, typer.Option("--auto", help="Let an autopilot play, with no window or sound.")
        ] = False,
        frames: Annotated[
            int | None,
            typer.Option(
                metavar="N", min=1, max=1_000_000, help="With --auto. Default: a minute's play."
            ),
        ] = None,
        seed: Annotated[
            int | None,
            typer.Option(metavar="N", help="For random numbers. Default: 0 with --auto."),
        ] = None,
        no_shots: Annotated[
            bool, typer.Option("--no-shots", help="Fire no test shots. Only the play is judged.")
        ] = False,
        ball: options.Ball = None,
        blocks: options.Blocks = None,
        paddles: options.Paddles = None,
        keys: options.Keys = None,
        python: options.Python = None,
        browser: options.Browser = None,
    ) -> None:
        program = options.program_for(game, python, browser)
        found = options.game_of(game, args, program, ball, blocks, paddles, keys)
        if frames is not None and not auto:
            raise CaromError("--frames is for --auto. By hand, play for as long as you like")
        if opens_window and not display.has_display():
            raise CaromError(
                f"{display.no_display()} With no screen, use `carom record {game} --auto`, "
                f"and then `carom check {out}`."
            )
        if os.path.exists(out) and not os.path.isfile(out):
            raise CaromError(
                f"cannot write {out}: it is not a plain file. Give a name such as run.jsonl"
            )
        if not (auto or display.has_display() or any(map(os.getenv, _OTHER_DISPLAYS))):
            output.print_error("there is no display to play on. With --auto, none is needed")
        with contextlib.closing(RunFile(out, output.print_error)) as file:
            if opens_window and not auto:
                with interruptible():
                    raise typer.Exit(_debug_by_hand(found, seed, file, not no_shots))
            outcome = _record(found, auto, seed, frames, file, not no_shots)
        if outcome.saved and opens_window and not outcome.is_told_to_end:
            windows.open_run(file.path, found, outcome.trouble)
            _offer_fix(found, outcome.saved, file.path)
        elif outcome.saved:
            _say_what_is_next(found, outcome.saved, file.path)
        raise typer.Exit(outcome.status)

    return command


record, debug = _command(opens_window=False), _command(opens_window=True)
record.__doc__ = "Run your game, unchanged, and record it. The exit status is the game's."
debug.__doc__ = """Record your game, and open its first fault beside the line that made it.

The window opens when the game ends or crashes, or when you press F9 in it."""


def _record(
    game: Game,
    is_auto: bool,
    seed: int | None,
    frames: int | None,
    file: RunFile,
    fires_shots: bool,
) -> _Outcome:
    try:
        with interruptible(is_put_off=True):
            if not is_auto:
                return _by_hand(game, seed, file, fires_shots)
            typed = options.typed_lines(game)
            journal = Journal(game, file, False, output.print_error)
            played = play_automatically(game, seed or 0, frames, typed, journal, output.print_error)
            return _save(game, played, file, fires_shots)
    except KeyboardInterrupt as interrupt:
        output.print_error("stopped. What had been saved is kept, with no lines at fault")
        return _Outcome(None, 128 + number_of(interrupt))


def play_and_test(game: Game, seed: int, frames: int | None) -> tuple[JudgedRun, bool]:
    """Play and fire the test shots, and save nothing. Also say whether the game failed."""
    try:
        with interruptible(is_put_off=True):
            typed = options.typed_lines(game)
            played = play_automatically(game, seed, frames, typed, None, output.print_error)
            outcome = _save(game, played, None, fires_shots=True)
    except KeyboardInterrupt as interrupt:
        raise typer.Exit(128 + number_of(interrupt)) from None
    if outcome.status > 128:
        raise typer.Exit(outcome.status)
    if outcome.saved is None:
        raise typer.Exit(2)
    ending = played.capture.ending
    return outcome.saved, bool(trouble_with(game, ending, 0) or played.capture.errors)


def _save(game: Game, played: Played, file: RunFile | None, fires_shots: bool) -> _Outcome:
    ending = played.capture.ending
    # By hand, Ctrl+C is one way to end the play. Any other signal asks Carom itself to stop.
    if ending and ending.reason == "interrupt":
        fires_shots &= played.by_hand and ending.status == 128 + signal.SIGINT
    with output.progress_bar("Firing test shots") as show:
        saved = save_run(game, played, file, output.print_error, fires_shots, show)
    status = ending.status if ending else 0
    if (ending and ending.reason in ("hang", "typed", "waits", "unsupported")) or (
        not status and saved is None and not played.by_hand
    ):
        status = 2
    if saved is None and played.capture.count and file:
        output.print_error(f"{counted(played.capture.count, 'frame')} kept in {file.path}")
    return _Outcome(saved, 128 - status if status < 0 else status, trouble_in(game, played.capture))


def _by_hand(
    game: Game,
    seed: int | None,
    file: RunFile,
    fires_shots: bool,
    is_wanted: threading.Event | None = None,
    stop: threading.Event | None = None,
) -> _Outcome:
    """Record by hand. F9 saves the run so far, and sets `is_wanted`."""

    def on_saved(saved: JudgedRun) -> None:
        is_wanted.set() if is_wanted else _say_what_is_next(game, saved, file.path)

    seed = random.randrange(2**31) if seed is None else seed
    played = watch_by_hand(game, seed, file, output.print_error, on_saved, stop)
    return _save(game, played, file, fires_shots)


def _debug_by_hand(game: Game, seed: int | None, file: RunFile, fires_shots: bool) -> int:
    """The window needs the main thread, and the game may go on while it is open."""
    output.print_error("play until it goes wrong. Then close the game, or press F9 in it")
    outcomes: list[_Outcome | CaromError] = []
    is_wanted, stop, signals = threading.Event(), threading.Event(), set[int]()

    def watch() -> None:
        try:
            outcomes.append(_by_hand(game, seed, file, fires_shots, is_wanted, stop))
        except CaromError as error:
            outcomes.append(error)

    def wait(until: Callable[[], bool]) -> None:
        while not until():
            try:
                time.sleep(0.05)
            except KeyboardInterrupt as interrupt:
                signals.add(number_of(interrupt))
                stop.set()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    wait(lambda: is_wanted.is_set() or not watcher.is_alive())
    is_saved = is_wanted.is_set() or any(
        isinstance(one, _Outcome) and one.saved for one in outcomes
    )
    if is_saved and signals <= {signal.SIGINT}:  # after Ctrl+C someone is there to look
        try:
            ended = (one.trouble for one in outcomes if isinstance(one, _Outcome))
            windows.open_run(file.path, game, next(ended, ""))
        except KeyboardInterrupt:
            stop.set()
    if watcher.is_alive() and not stop.is_set():
        output.print_error(f"still recording, until {game.name} ends")
    wait(lambda: not watcher.is_alive())
    if isinstance(outcome := outcomes[0], CaromError):
        raise outcome
    _offer_fix(game, outcome.saved, file.path)
    return outcome.status


def _offer_fix(game: Game, saved: JudgedRun | None, path: Path) -> None:
    """It is left out if the code was changed while the window was open."""
    if saved and saved.faults and game.runtime.fingerprint(game) == game.fingerprint:
        output.print_error(options.offer_fix(game, str(path)))


def _say_what_is_next(game: Game, saved: JudgedRun, path: Path) -> None:
    frames, faults = counted(len(saved.run.values) - 1, "frame"), len(saved.faults)
    check = as_typed(["carom", "check", str(path)])
    view = as_typed(["carom", str(path), "--game", game.typed_as])
    if faults:
        said = f"with {counted(faults, 'fault')}. `{check}` lists them, and `{view}` shows them"
        output.print_error(f"recorded {frames} in {path}, {said}")
    else:
        output.print_error(f"recorded {frames} in {path}. `{check}` says what was judged")
    if saved.run.measured and saved.run.measured.untested:
        output.print_error(f"not tested: {saved.run.measured.untested}")
