"""The game on screen: its bar, and the pointer and keys that steer."""

from imgui_bundle import imgui

from carom import Rect, Vec
from carom.plugin import pick_solver
from carom_visualizer.controller.game_mode import GameMode
from carom_visualizer.controller.prompts import Action
from carom_visualizer.figure.camera import Camera
from carom_visualizer.play.game import Game
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.solver import solver_choice
from carom_visualizer.window.style import Icon

BAR_HEIGHT = 46


def steer(play: GameMode, camera: Camera, seconds: float) -> None:
    io, down, key = imgui.get_io(), imgui.is_key_down, imgui.Key
    is_over = imgui.is_mouse_pos_valid() and not io.want_capture_mouse
    has_moved = is_over and (io.mouse_delta.x or io.mouse_delta.y)
    keys = Vec(
        down(key.right_arrow) - down(key.left_arrow), down(key.down_arrow) - down(key.up_arrow)
    )
    play.steer(camera, Vec(*io.mouse_pos) if has_moved else None, keys, seconds)
    if is_over and imgui.is_mouse_clicked(0):
        play.serve()


def draw_bar(play: GameMode, game: Game, rect: Rect, leave: Action) -> None:
    if widgets.begin_fixed("game bar", rect):
        if not play.is_in_a_lesson:
            if widgets.button(f"{Icon.LEAVE}  Leave##leave the game", "Back to where you were"):
                leave()
            imgui.same_line()
        label = f"{Icon.PAUSE}  Freeze and debug (Esc)##Freeze"
        tip = "Open the last minute in the debugger"
        if play.is_in_a_lesson:
            label, tip = f"{Icon.LEFT}  Back to the lesson (Esc)##Freeze", ""
        if widgets.button(label, tip):
            play.freeze()
        imgui.same_line(0, 16)
        widgets.caption("Solver", 48)
        picked = solver_choice(game.solver.name, 170, with_files=False)
        if picked and picked != game.solver.name:
            game.change_solver(pick_solver(picked))
        if not play.is_in_a_lesson:
            imgui.same_line(0, 16)
            tip = "Try it under clamp-dot"
            play.set_freezing(widgets.checkbox("Freeze at a fault", play.freezes_at_fault, tip))
        score, lives, level = game.tally
        words = f"Level {level + 1} of {len(game.levels)}       Lives {lives}       Score {score:,}"
        left = rect.width - imgui.calc_text_size(words).x - 28
        imgui.same_line(max(imgui.get_item_rect_max().x + 16, left))
        widgets.text(words, bold=True, wrapped=False)
    imgui.end()
