"""A lesson follows its file."""

from pathlib import Path

import carom
from carom_visualizer.presets import find_preset
from courses import Learner
from helpers import write

FIRST = '[[steps]]\ntitle = "One"\nscene = "corner"\ntext = "First."\n'
SECOND = """[[steps]]
title = "Two"
scene = "corner"
text = "Second."
task = { text = "Go left.", when = "vx < 0", done = "Well done.", hints = "Drag." }
"""


def saved(learner, *steps):
    write("mine.toml", 'title = "Mine"\n' + "".join(steps))
    learner.looks()
    learner.settle()


def at_the_second_step():
    learner = Learner(str(write("mine.toml", f'title = "Mine"\n{FIRST}{SECOND}')))
    learner.course.turn(1)
    learner.settle()
    learner.drag(learner.tip(), learner.bench.chosen_ball.position - (20, 0))
    learner.settle()
    assert learner.course.met
    return learner


def test_new_words_keep_the_step_its_drag_and_its_result_even_behind_a_new_step():
    learner = at_the_second_step()
    saved(learner, FIRST.replace("One", "Zero"), FIRST, SECOND.replace("Well done", "Bravo"))
    assert (learner.course.number, learner.course.result) == (2, "solved")
    assert "Done. Bravo." in learner.reads


def test_a_new_scene_opens_afresh_and_a_step_that_is_gone_gives_the_nearest():
    learner = at_the_second_step()
    saved(learner, FIRST, SECOND.replace("corner", "face-hit"))
    assert learner.bench.scene.balls == find_preset("face-hit").scene.balls
    assert learner.course.result == "solved"
    saved(learner, FIRST)
    assert learner.reads == "First."


def test_the_ending_stays_on_show():
    learner = at_the_second_step()
    learner.course.turn(1)
    saved(learner, 'ending = "Goodbye."\n', FIRST, SECOND)
    assert learner.reads.startswith("Goodbye.\n1 of 1 solved")


def test_a_mistake_or_a_missing_file_is_named_until_it_is_mended():
    learner = at_the_second_step()
    course = learner.course
    saved(learner, FIRST, SECOND.replace("vx <", "vz <"))
    assert "mine.toml: step 2 (Two): task: when: unknown number 'vz'" in course.mistake_in_file
    saved(learner, "[[steps")
    assert "line 2" in course.mistake_in_file
    Path("mine.toml").unlink()
    learner.looks()
    assert "no such file" in course.mistake_in_file.lower()
    assert "Well done." in learner.reads
    saved(learner, FIRST, SECOND)
    assert (course.mistake_in_file, course.met) == ("", True)


def test_it_waits_for_the_end_of_a_drag():
    learner = at_the_second_step()
    learner.move_ball(release=False)
    write("mine.toml", f'title = "Mine"\n{FIRST}')
    learner.looks()
    assert learner.course.number == 1
    learner.pointer.release()
    learner.looks()
    assert learner.course.number == 0


def test_a_steps_scene_file_is_followed_too():
    write("shot.toml", carom.dumps(find_preset("corner").scene))
    learner = Learner(
        str(write("mine.toml", f'title = "M"\n{FIRST.replace("corner", "shot.toml")}'))
    )
    write("shot.toml", carom.dumps(find_preset("face-hit").scene))
    learner.looks()
    assert learner.bench.scene.balls == find_preset("face-hit").scene.balls
