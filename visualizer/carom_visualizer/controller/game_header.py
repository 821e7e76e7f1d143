"""The words over the picture of a user's game."""

from carom import Rect
from carom_visualizer.controller.banners import Banner, heading, verdict_of
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.controller.rows.game_findings import headline
from carom_visualizer.figure.text import Span
from carom_visualizer.workbench.bench import Workbench

_ROOMY = 420
_SOLID = "Pink is where your code turns the ball's centre."


def game_header(bench: Workbench, debugger: Debugger, rect: Rect) -> Banner:
    own, scale = debugger.own, bench.look.scale
    if debugger.picker.is_active:
        words = (Span("Carom then plays it again, and looks no further for that part.", "muted"),)
        return heading(debugger.picker.prompt, words, None, "", rect, scale)
    lines = 2 if rect.height > _ROOMY * scale else 1
    return heading(own.name, _words(bench, debugger), headline(own), "", rect, scale, lines)


def _words(bench: Workbench, debugger: Debugger) -> tuple[Span, ...]:
    own, view, path = debugger.own, debugger.views.current, debugger.own.paths.on_show
    if view == "shots":
        known = "Each arrow is a test shot. Click one to open it."
        return (
            Span(known if debugger.views.results else "No shot has run on this code.", "muted"),
        )
    if debugger.fixer.after:
        return (Span("Drag the ball in either picture, and both versions answer.", "muted"),)
    said: list[Span] = []
    if path and own.recheck and own.recheck.trouble:
        return (Span("This path is from before the save.", "normal"),)
    if path and path.writes:
        said = [Span("After your move: "), verdict_of(bench, bench.analysis), Span(". ")]
    elif aim := own.aim:
        said = [Span("A test shot, not play. ", "solid", True), Span(f"Carom fired at {aim}. ")]
    elif path:
        said = [Span("Your code as it is now: "), verdict_of(bench, bench.analysis), Span(". ")]
    if view == "solid":
        return (*said, Span(_SOLID, "muted"))
    hint = "Drag the ball, a brick or the paddle, and your code answers." * own.is_live
    return tuple(said) or (Span(hint or "This is a recording. None of its code has run.", "muted"),)
