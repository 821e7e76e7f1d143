"""A hunt in the user's own game: its rate of faults, and a row for each cause."""

from imgui_bundle import imgui

from carom.wording import counted
from carom_games.hunt.game_hunt import GAMES
from carom_games.recording.watched_run import with_block_names
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.controller.debugging.game_hunter import Hunted
from carom_visualizer.figure.text import Span
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.game_code import draw_allow_button
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench.messages import as_sentence

_PROSE = 13.5


def draw_game_hunt(debugger: Debugger) -> None:
    own, hunter = debugger.own, debugger.hunter
    words = f"Carom plays {GAMES} games of {own.name}, and aims at corners, seams and paddle ends."
    widgets.text(words, "muted")
    if not own.is_live:
        draw_allow_button(own, "Run the game to hunt", -1)
        return
    label = f"{Icon.HUNT}  Hunt{' again' * bool(hunter.result)}##start the hunt"
    if widgets.button(label, width=-1, enabled=debugger.is_free, primary=True):
        hunter.start()
    if result := hunter.result:
        if hunter.is_outdated:
            widgets.text("The code has changed since this hunt.", "normal")
        _draw_result(debugger, result)


def _draw_result(debugger: Debugger, result: Hunted) -> None:
    hunt, before = result.hunt, result.rate_before
    doubts = [f"In {counted(n, 'game')}, {words}" for words, n in hunt.troubles.items()][:3]
    doubts += [f"Not tested: {hunt.measured.untested}"] * bool(hunt.measured.untested)
    doubts += ["No bounce could be judged"] * (not hunt.bounces)
    role = "fail" if hunt.causes or doubts else "muted" if debugger.hunter.is_outdated else "pass"
    played = f"{counted(hunt.bounces, 'bounce')} of {counted(hunt.games, 'game')}"
    was = "" if before is None else f" (last hunt: {before:g})"
    widgets.text(
        f"{counted(hunt.faults, 'fault')} in {played}: {hunt.rate():g} in 1,000{was}.", role
    )
    for number, cause in enumerate(sorted(hunt.causes.values(), key=lambda cause: -cause.count)):
        imgui.separator()
        fault, often = cause.clearest, counted(cause.count, "time") if cause.count else "test shots"
        title = fault.kind + f", {fault.surface}" * bool(fault.surface)
        if widgets.row(f"hunted {number}", title, False, "fail", Icon.FAULT, often):
            debugger.hunter.open(cause)
        widgets.tooltip("Open the play that has most of it")
        # Which brick it was means nothing until its play is open.
        message = with_block_names(fault.message, dict.fromkeys(fault.blocks, "a brick"))
        widgets.rich([Span(message)], _PROSE)
    for doubt in doubts:
        widgets.rich([Span(as_sentence(doubt), "normal")], _PROSE)
