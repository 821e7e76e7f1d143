"""The commands that open the window: `view` and `play`, and a lesson."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carom import Scene
from carom.plugin import Picked, pick_solver
from carom_visualizer.cli import game_options, output
from carom_visualizer.cli.output import OptionalSource, SolverOption
from carom_visualizer.presets import OPENING, find_preset
from carom_visualizer.sources import Source, open_fresh_run
from carom_visualizer.window import display

if TYPE_CHECKING:
    from carom_games.game import Game
    from carom_visualizer.window.app import App

PresentOption = Annotated[
    bool, typer.Option("--present", help="Start in presentation mode: full screen, large text.")
]


def _opening() -> Source:
    return Source(OPENING, find_preset(OPENING).scene)


def _open_window(source: Source, solver: Picked | None = None, present: bool = False) -> App:
    if not display.has_display():
        raise display.no_display()
    from carom_visualizer.window.app import App

    app = App(source, solver)
    if present:
        app.controller.modes.toggle_presenting()
    return app


def view(
    source: OptionalSource = None,
    args: game_options.ReplayArgs = None,
    solver: SolverOption = None,
    present: PresentOption = False,
    game: game_options.GameFile = None,
    python: game_options.Python = None,
    browser: game_options.Browser = None,
) -> None:
    """Open the window. This is the default command."""
    game_options.require_game(game, args)
    program = game_options.program_for(game, python, browser)
    opened = _opening() if source is None else output.open_and_report(source)
    if game:
        opened = opened.with_game(game, program, args or ())
    _open_window(opened, opened.solver(solver), present).run()


def open_run(path: Path, game: Game, trouble: str = "") -> None:
    """Open one that this game has just made. `trouble` is how its play crashed or hung."""
    app = _open_window(open_fresh_run(path, game))
    app.controller.own_game.note_trouble(trouble)
    app.run()


def open_lesson_window(lesson: str | None, present: bool) -> None:
    app = _open_window(_opening(), present=present)
    app.controller.modes.learn(lesson)
    app.run()


def _first_scene(source: Source) -> Scene:
    run = source.recording
    return run.scene_at(run.first_frame) if run else source.scene


def play(
    source: OptionalSource = None,
    solver: SolverOption = None,
    freeze: Annotated[
        bool, typer.Option("--freeze", help="Stop and open the debugger at the first fault.")
    ] = False,
) -> None:
    """Play a brick game with any solver: five levels, or any scene."""
    opened = None if source is None else output.open_and_report(source)
    picked = opened.solver(solver) if opened else pick_solver(solver or "exact")
    app = _open_window(_opening())
    from carom_visualizer.play.setup import levels

    scenes = [_first_scene(opened)] if opened else levels()
    app.controller.play.set_freezing(freeze)
    app.controller.play.start(scenes, picked)
    if opened and opened.assumed:
        app.bench.messages.say(f"{opened.assumed} In play, the side behind the paddle is open.")
    app.run()
