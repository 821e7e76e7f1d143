"""What readers and students mainly do with pages, to try in another browser or runtime."""

import pytest

import carom
from carom import Vec
from carom_visualizer.presets import find_preset
from helpers import write, write_recording
from pages import RUNTIME, drag, grip, pairs, press, words
from tools.browser import middle, settle

CORNER = find_preset("corner").scene


def frame_of(figure):
    return int(words(figure, "stepper.frame span").split()[-1])


def step_drag_undo_slide_and_play(cli, visit):
    cli("shot", "corner", "-o", "a.html", *RUNTIME)
    tab = visit("a.html")
    figure, run = tab.locator(".carom"), carom.simulate(CORNER)
    press(figure, '[data-id="Next frame"]')
    assert pairs(figure)[0] == pytest.approx(run.ball_at(1).position, abs=0.005)
    figure.locator(".view").press("ArrowLeft")
    assert (frame_of(figure), figure.get_attribute("data-python")) == (1, "stored")

    before = Vec(*middle(grip(figure)))
    drag(figure, "ball 0", (30, -10))
    assert middle(grip(figure)) == pytest.approx(before + (30, -10), abs=1)
    assert figure.get_attribute("data-python") == "live"
    moved = pairs(figure)
    grip(figure).press("ArrowLeft")
    settle(figure)
    assert pairs(figure)[0] == pytest.approx(moved[0] - (1, 0))
    tab.keyboard.press("Control+z")
    settle(figure)
    assert pairs(figure) == moved
    press(figure, '[data-id="undo"]')
    assert pairs(figure)[0] == CORNER.balls[0].position

    figure.locator("select").select_option("exact")
    settle(figure)
    slider, run = figure.locator('[data-id="frame"]'), carom.simulate(CORNER, "exact")
    box, last = slider.bounding_box(), int(slider.get_attribute("max"))
    tab.mouse.move(box["x"] + 8, middle(slider)[1])
    tab.mouse.down()
    tab.mouse.move(box["x"] + box["width"] * 0.75, middle(slider)[1], steps=4)
    tab.mouse.up()
    settle(figure)
    assert last / 2 < frame_of(figure) < last
    assert pairs(figure)[0] == pytest.approx(run.ball_at(frame_of(figure) - 1).position, abs=0.005)
    press(figure, '[data-id="watch"]')
    figure.get_by_role("button", name="Play").wait_for()
    assert frame_of(figure) == last
    assert pairs(figure)[0] == pytest.approx(run.ball_at(last - 1).position, abs=0.005)


def edit_a_scene_and_a_recording_in_one_post(cli, visit):
    write_recording("run.jsonl", carom.simulate(find_preset("side-hit").scene))
    iframes = [
        cli("shot", source, "-o", f"{number}.html", *RUNTIME)[1].splitlines()[-1]
        for number, source in enumerate(("seam", "run.jsonl"))
    ]
    write("post.html", "<!doctype html>" + "".join(iframes))
    tab = visit("post.html", 800)
    for iframe in tab.locator("iframe").all():
        iframe.scroll_into_view_if_needed()
        figure = iframe.content_frame.locator(".carom")
        before = pairs(figure)[0]
        drag(figure, "ball 0", (-8, 0))
        assert pairs(figure)[0].x < before.x
        assert figure.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert "overlap-flip runs in its place" in words(figure, "notices")
    press(figure, '[data-id="undo"]')
    assert (figure.locator("select").input_value(), pairs(figure)[0]) == ("recording", before)
    assert words(figure, "verdict") == "wrong-side in frame 2"
    assert visit.loads == 1


def run_code(step, code):
    step.locator("textarea").fill(code)
    press(step, '[data-act="run"]')
    return words(step, "feedback")


def results(tab):
    return tab.locator("li [data-result-of]").all_text_contents()


def take_a_lesson_and_go_on_in_another_browser(cli, visit, download):
    """`download` clicks a button, and gives the path of the file that the browser saves."""
    cli("learn", "2", "--site", "site", *RUNTIME)
    tab = visit("site/1-reflection.html", 1280)
    task, question, exercise = (tab.locator(f"#step-{number}") for number in (2, 3, 5))
    drag(task, "tip 0", (middle(grip(task))[0] - middle(grip(task, "tip 0"))[0], 0))
    assert "Done." in words(task, "prompt")
    press(question, '[data-act="choose 1"]')
    assert "Right." in words(question, "feedback")
    assert "Line 2:" in run_code(exercise, "def reflect(vx, vy, nx, ny):\n    return oops")
    assert exercise.locator(".copy .failed").text_content() == "    return oops"
    exercise.locator("textarea").fill("")
    tab.keyboard.type("def reflect(vx, vy, nx, ny):\nd = 2 * (vx * nx + vy * ny)\n")
    tab.keyboard.type("return vx - d * nx, vy - d * ny")
    press(exercise, '[data-act="run"]')
    assert "shots pass" in words(exercise, "feedback")
    code = exercise.locator("textarea").input_value()
    solved = ["solved", "solved", "not done", "solved"]
    assert results(tab) == solved

    with tab.expect_event("load"):
        tab.get_by_text("All lessons").first.click()
    tab.get_by_label("Your name").fill("Pupil 1")
    saved = download(tab.get_by_text("Save my progress"))
    assert saved.name == "Pupil-1-progress.json"
    assert "3+0/4" in cli("learn", "--progress", saved)[1]

    other = visit("site/index.html")
    assert "solved" not in other.locator(".lessons").inner_text()
    with other.expect_event("load"):
        other.locator('[type="file"]').set_input_files(saved)
    with other.expect_event("load"):
        other.get_by_text("Reflection").click()
    assert (results(other), other.locator("textarea").input_value()) == (solved, code)
