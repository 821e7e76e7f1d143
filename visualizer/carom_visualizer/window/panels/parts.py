"""What Carom took for a game's ball, bricks and paddles, and the way to correct that."""

from imgui_bundle import imgui

from carom_games.exit_messages import name_parts
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.game_code import draw_allow_button
from carom_visualizer.window.style import Skin

_ROLES = {"ball": "ball", "bricks": "blocks", "paddles": "paddles"}
"""The name of each part's hint."""


def draw_parts(debugger: Debugger) -> None:
    own = debugger.own
    assert own.run
    widgets.text("What Carom found in your game.", "muted")
    for part, names in name_parts(own.run.layout, own.run.game.hints).items():
        widgets.heading(part.capitalize())
        with widgets.font(Skin.mono if part in _ROLES else None):
            widgets.text(names)
        if part in _ROLES:
            label, tip = f"Wrong? Click the right one##pick {part}", "In the game's own picture"
            if widgets.button(label, tip, enabled=debugger.is_free):
                debugger.pick(_ROLES[part])
    if not own.is_live:
        imgui.spacing()
        draw_allow_button(own, "Run the game for its parts", -1)
