"""The top of the Inspector for a run that `carom record` made."""

from carom_games.exit_messages import as_typed, what_was_taken
from carom_games.recording.watched_run import key_of
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench.own_game import OwnGame


def draw_allow_button(own: OwnGame, name: str) -> None:
    """`name` tells this button from the same one in another panel."""
    assert own.run
    game = own.run.game
    words = game.name.replace("#", "# ")[:40]
    if widgets.button(f"{Icon.PLAY}  Run {words}##{name}", primary=True):
        own.allow()
    command = as_typed([game.runtime.program, str(game.file), *game.args])
    widgets.tooltip(f"This runs its code, with no window. It changes no file:\n{command}")


def draw_own_game(own: OwnGame) -> None:
    assert own.run
    widgets.text(f"A run of {(own.game or own.run.game).name}.", bold=True)
    widgets.text(what_was_taken(own.run.layout, own.run.game.hints), "muted")
    if own.game is None:
        widgets.text("Run it to step through its lines, and to drag its ball.", "muted")
        draw_allow_button(own, "Run the game")
        return
    if result := own.recheck:
        if result.differs_from is not None:
            widgets.text(f"The replay differs from frame {result.differs_from} on.", "muted")
        in_shots = sum(key_of(fault) in result.new_shots for fault in result.new_faults)
        if on_the_path := len(result.new_faults) - in_shots:
            widgets.text(f"New faults on that path: {on_the_path:,}.", "fail")
        if in_shots:
            widgets.text(f"New faults in test shots: {in_shots:,}.", "fail")
    if own.shows_picture and (traced := own.traced()) and traced.lines and not traced.picture:
        widgets.text("Only pygame and Pygame Zero give a picture.", "muted")
    tip = "Under the drawing, as the step begins. For pygame and Pygame Zero (I)"
    own.set_picture(widgets.checkbox("The game's own picture", own.shows_picture, tip))
