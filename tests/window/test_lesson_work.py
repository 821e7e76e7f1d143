"""Writing a lesson, and working through one, in the real window."""

from pathlib import Path

from carom_visualizer.lessons.card import card_of
from courses import text_of
from helpers import write

LESSON = """title = "Mine"
[[steps]]
scene = "corner"
text = "First."
[[steps]]
text = "Second."
question = { text = "Well?", choices = ["Yes", "No"], answer = 1 }
"""


def test_a_lesson_reloads_when_it_is_saved_in_place_or_by_a_rename(window):
    w = window()
    w.app.controller.modes.learn(str(write("mine.toml", LESSON)))
    course = w.app.controller.lessons.course
    w.key("Next")
    w.click("choose 0")
    write("mine.toml", LESSON.replace("Second", "Saved"))
    w.until(lambda: text_of(card_of(course).text) == "Saved.")
    write("mine.toml", LESSON.replace("answer = 1", "answer = 3"))
    w.until(lambda: "lesson mistake" in w.places)
    assert "step 2: question: answer: must be the number of a choice" in course.mistake_in_file
    assert text_of(card_of(course).text) == "Saved."
    write("draft", LESSON.replace("Second", "Renamed"))
    Path("mine.toml").replace("mine.toml~")
    Path("draft").replace("mine.toml")
    w.until(lambda: text_of(card_of(course).text) == "Renamed.")
    assert (course.number, course.chosen, course.result) == (1, 0, "solved")
    assert course.mistake_in_file == ""


def test_more_clicks_on_hint_never_show_the_answer_and_a_near_drag_gives_0(window):
    w = window()
    w.app.controller.modes.learn("vectors")
    course = w.app.controller.lessons.course
    w.key("Next", "Next")
    for label in ("Hint", "Another hint"):
        hint = w.places[label]
        w.click(label)
    w.click(hint.centre)
    assert w.places["Show me"].left > hint.right
    assert (course.hints_seen, course.result) == (2, None)
    w.drag(w.at((140, 55)), w.at((71.1, 40)))
    w.until(lambda: course.met)
    assert (w.bench.chosen_ball.vx, course.result) == (0, "solved")


def test_a_pass_goes_when_the_file_is_saved_and_reset_brings_the_first_code_back(window):
    w = window()
    w.app.controller.modes.learn("reflection")
    course = w.app.controller.lessons.course
    w.key(*["Next"] * 4)
    exercise, start = course.step.exercise, course.code()
    w.click("Copy its path")
    path = write(course.exercise_file, start.replace(exercise.start, exercise.answer))
    w.click("Run")
    w.until(lambda: course.met)
    write(path, mine := path.read_text("utf-8").replace("2 *", "3 *"))
    w.until(lambda: not course.met)
    w.click("reset step")
    assert (course.code(), path.with_stem("reflect_backup").read_text("utf-8")) == (start, mine)
