"""Recordings, a user's solver, the hunt, lessons and the game, in the real window."""

import pytest

import carom
from carom import Recording
from carom.plugin.template import template
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.presets import find_preset
from helpers import write, write_recording

FLIES = (
    "def step(ball, blocks):\n    far = ball.vx * {}\n    ball.x += far\n    ball.y += ball.vy\n"
)


def test_a_recording_opens_at_its_first_fault_and_forks_under_the_solver_it_is_like(window):
    run = carom.simulate(find_preset("side-hit").scene)
    w = window(str(write_recording("run.jsonl", run)))
    assert (w.bench.frame, w.app.controller.canvas.moment.finding.kind) == (2, "wrong-side")
    assert any("dot1" in check.values for check in w.app.controller.canvas.moment.checks.values())
    w.click("Fork")
    assert (w.bench.run.solver, w.bench.scene.balls) == ("overlap-flip", run.scene.balls)
    w.key("ctrl+z")
    assert (isinstance(w.bench.run, Recording), w.bench.frame) == (True, 2)


def test_a_growing_recording_is_followed(window):
    with carom.Recorder("run.jsonl") as recorder:
        for x in range(5):
            recorder.frame((x, 0, 8, 8), (1, 0))
        w = window("run.jsonl")
        w.key("End")
        for x in (5, 6, 90):
            recorder.frame((x, 0, 8, 8), (1, 0), blocks=[(0, 50, 9, 9)])
        w.until(lambda: w.bench.frame == 7)
    assert [finding.kind for finding in w.bench.findings] == ["teleport"]


def test_saving_a_solver_runs_it_again_at_the_same_frame_and_view_and_a_hang_is_survived(window):
    write("mine.py", FLIES.format(1))
    w = window("face-hit", "mine.py")
    w.until(lambda: w.bench.analysis.settled)
    camera = w.bench.camera
    write("mine.py", FLIES.format(0.5))
    w.until(lambda: w.bench.frame == 2 and w.bench.run.ball_at(2).x == 74)
    assert w.bench.camera == camera
    write("mine.py", FLIES.format(1) + "    while ball.x > 200: pass\n")
    w.until(lambda: w.bench.run.last_frame == 4)
    w.key("Left")
    assert (w.bench.frame, w.bench.run.error) == (1, None)  # it answers keys while the solver hangs
    w.until(lambda: w.bench.run.error)
    assert "mine.py, line 5" in w.bench.findings[-1].message


def test_picking_a_solver_file_and_stepping_through_its_lines_both_ways(window):
    write("mine.py", FLIES.format(1))
    w = window()
    w.pick("solver", "From a file…")
    w.type("mine.py")
    w.key("Return", "l")
    w.until(lambda: w.app.controller.walk.lines)
    for key, number, place in (("Down", 3, (96, 57)), ("Down", 4, (96, 93)), ("Up", 3, (96, 57))):
        w.key(key)
        assert (
            w.app.controller.walk.line.number,
            w.app.controller.canvas.moment.after(0).position,
        ) == (number, place)
    assert w.app.controller.walk.line.values["far"] == "44"


def test_a_click_on_the_fault_map_takes_that_shot_and_the_fan_spreads(window):
    w = window()
    w.key("h")
    w.click("map starts")
    explorer = w.app.controller.explorer
    w.until(lambda: explorer.fault_map and explorer.fault_map.codes.all())
    fault_map, place = explorer.fault_map, carom.Vec(84, 128)
    assert explorer.sample_at(place)[1] == "tunnel"
    red, green, blue = w.screenshot().getpixel(tuple(map(round, w.at(place))))
    assert min(red, green) > blue + 50
    w.click(w.at(place))
    assert (w.bench.findings[0].kind, explorer.fault_map) == ("tunnel", fault_map)
    w.click("map off")
    w.click("Aim fan")
    w.until(lambda: explorer.rays)
    assert {"clean", "tunnel"} <= {ray.verdict for ray in explorer.rays}


def test_a_hunt_from_the_window_opens_its_fault_at_a_click(window):
    w = window()
    w.key("h")
    w.enter("shots", "250")
    w.click("start hunt")
    w.until(lambda: w.app.controller.hunter.examples)
    w.click("found tunnel")
    assert w.app.controller.canvas.moment.finding.kind == "tunnel"


def test_saving_the_solver_shows_what_it_mended_and_a_click_opens_that_scene(window):
    write("mine.py", FLIES.format(1))
    w = window("face-hit", "mine.py")
    hunter = w.app.controller.hunter
    w.key("h")
    w.enter("shots", "50")
    w.click("start hunt")
    w.until(lambda: hunter.examples and not hunter.is_running)
    write("mine.py", template("exact"))
    w.until(lambda: hunter.hunt.before and hunter.examples and not hunter.is_running)
    w.click("found mended-tunnel")
    w.until(lambda: w.bench.analysis.settled and w.bench.run.hits)
    assert (w.bench.scene.title, w.bench.findings) == ("tunnel under a solver file", [])


def test_a_lesson_is_turned_by_a_clicker_and_its_task_met_by_dragging(window):
    w = window()
    w.click("menu Lessons")
    w.click("Start the course")
    course = w.app.controller.lessons.course
    w.drag(w.at((130, 105)), w.at((50, 40)))
    assert course.met
    w.click("reset step")
    assert (course.met, w.bench.scene) == (False, course.step.scene)
    w.key("Next", "Next", "Prior")
    assert (course.number, w.app.dialog) == (1, None)


def test_a_question_a_hint_and_an_exercise_are_pressed_and_progress_is_saved(window, cli):
    w = window()
    w.app.controller.modes.learn("reflection")
    course = w.app.controller.lessons.course
    w.key("Next")
    for button in ("Hint", "Another hint", "Show me"):
        w.click(button)
    w.key("Next")
    w.click("choose 1")
    w.key("Next", "Next")
    w.click("Copy its path")
    write(
        w.paste_elsewhere(),
        course.code().replace(course.step.exercise.start, course.step.exercise.answer),
    )
    w.click("Run")
    w.until(lambda: course.met)
    w.key("Next")
    w.click("Save my progress…")
    w.type("Pupil 1")
    w.key("Return", "Return")
    assert "2+1/4" in cli("learn", "--progress", "Pupil-1-progress.json")[1]


def test_presented_code_fits_its_column_and_the_buttons_of_a_long_step_are_in_view(window):
    w = window()
    w.app.controller.modes.learn("sweep")
    w.key("F5", *["Next"] * 5)
    w.frames(10)
    assert w.places["Run"].bottom < w.places["next step"].top
    assert w.places["listing"].right <= w.window.get_size()[0]


def test_the_export_panel_writes_a_page_and_copies_the_line_that_embeds_it(window):
    w = window()
    w.key("ctrl+e")
    w.pick("export kind", "Web page to drag")
    w.click("Save HTML…")
    w.key("Return")
    w.until(lambda: w.app.controller.exports.last_saved)
    w.click("Copy the line that embeds it")
    assert w.paste_elsewhere().startswith('<iframe src="corner.html"')


def test_presenting_fills_the_screen_with_larger_type(window):
    w = window(size=(1000, 600))

    def type_size():
        return min(
            item.size for item in w.app.controller.canvas.figure.items if hasattr(item, "size")
        )

    small = type_size()
    w.key("F5")
    w.until(
        lambda: w.app.controller.canvas.rect.width == int(w.window.screen.width / w.window.scale)
    )
    assert (w.window.fullscreen, w.app.controller.panels.visible) == (True, set())
    assert type_size() >= max(18, 1.5 * small)


def test_the_game_is_served_steered_frozen_and_played_on(window):
    w = window()
    w.click("go to Play")
    game = w.app.controller.play.game
    w.move((500, 600))
    w.until(lambda: game.paddle.rect.centre.x == pytest.approx(game.target))
    assert game.world.balls[0].x == pytest.approx(game.target) != 300
    image = w.screenshot()
    assert THEMES["dark"].rgb("ball") in [image.getpixel((470, y)) for y in range(620, 700)]
    before = game.target
    w.xdo("keydown", "Right")
    w.until(lambda: game.target > before + 5)
    w.xdo("keyup", "Right")
    w.key("space")
    w.until(lambda: game.tally.score)
    w.key("Escape", "shift+n", "Left")
    assert (w.app.controller.play.active, isinstance(w.bench.run, Recording)) == (False, True)
    w.key("p")
    assert (w.app.controller.play.active, game.tally.score) == (True, 0)


def test_the_recorder_takes_real_pyglet_shapes_and_sprites(window):
    window()
    import pyglet

    image = pyglet.image.SolidColorImagePattern((9, 9, 9, 255)).create_image(40, 10)
    image.anchor_x, image.anchor_y = 20, 5
    paddle = pyglet.sprite.Sprite(image, 100, 30)
    paddle.scale = 2
    with carom.Recorder("run.jsonl") as recorder:
        recorder.frame(
            pyglet.shapes.Circle(5, 6, 3), (1, 1), [pyglet.shapes.Rectangle(1, 2, 30, 40)], [paddle]
        )
    run = carom.load_recording("run.jsonl")
    assert run.ball_at(0) == carom.Ball(5, 6, 1, 1, 6, 6)
    assert [block.rect for block in run.blocks_at(0)] == [(1, 2, 30, 40), (60, 20, 80, 20)]
