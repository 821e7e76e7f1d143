"""The built-in course, walked with a pointer."""

import re

import pytest

from carom import Vec
from carom_visualizer.figure.fonts import has_glyph
from carom_visualizer.lessons.markdown import step_picture
from courses import STEPS, Learner

TASKS = [place for place, step in STEPS.items() if step.task]
QUESTIONS = [place for place, step in STEPS.items() if step.question]


def labels(learner):
    return " | ".join(item.text for item in learner.frame().items if hasattr(item, "text"))


def test_a_clicker_goes_through_every_step_and_each_ending():
    course, pages = Learner("1.1").course, []
    while True:
        pages.append("end" if course.at_end else course.step.title)
        if not course.can_turn(1):
            break
        course.turn(1)
    assert [page for page in pages if page != "end"] == [step.title for step in STEPS.values()]
    assert (pages.count("end"), pages[-1]) == (10, "end")


def test_the_course_passes_its_own_check(cli):
    status, out, err = cli("learn", "--check", "--run-code")
    assert (status, err) == (0, "")
    assert out.count("its answer") == sum(bool(s.task or s.exercise) for s in STEPS.values())


@pytest.mark.parametrize("place", STEPS)
def test_every_letter_and_label_of_a_step_can_be_drawn(place):
    assert all(map(has_glyph, Learner(place).reads.replace("\n", "")))
    assert step_picture(STEPS[place]).figure.dropped == []


@pytest.mark.parametrize("place", TASKS)
def test_a_task_is_done_by_dragging_handles_that_stay_in_view(place):
    learner, answer = Learner(place), STEPS[place].task.answer
    bench, wanted = learner.bench, answer.balls[0]
    assert not learner.course.met
    if wanted.position != bench.scene.balls[0].position:
        assert bench.camera.area.contains(wanted.position)
        learner.drag(bench.chosen_ball.position, wanted.position)
    if wanted.velocity != bench.scene.balls[0].velocity:
        assert bench.camera.area.contains(learner.tip())
        assert bench.camera.area.contains(learner.tip(wanted.velocity))
        learner.drag(learner.tip(), learner.tip(wanted.velocity))
    learner.keys(*["Right"] * (answer.view.frame - bench.frame))
    learner.settle()
    assert "Done." in learner.reads
    assert list(learner.course.record.results.values()) == ["solved"]


@pytest.mark.parametrize("place", TASKS)
def test_on_a_slow_machine_it_stays_busy_until_the_task_is_judged(place, monkeypatch):
    learner = Learner(place)
    for module in ("lessons.course", "workbench.horizon"):
        monkeypatch.setattr(f"carom_visualizer.{module}.SLICE", 1e-4)
    learner.modes.press("show")
    while learner.tick(0):
        pass
    assert learner.course.met


def test_a_block_that_is_dragged_out_of_the_picture_is_brought_into_view():
    learner = Learner("2.1")
    learner.drag((150, 120), (150, 400))
    assert learner.bench.camera.area.contains(
        learner.bench.scene.blocks[0].rect.corners()[0] + (60, 0)
    )


def test_a_drag_that_passes_through_the_answer_does_not_meet_the_task():
    learner = Learner("1.1")
    learner.drag(learner.tip(), (40, 40), release=False)
    assert learner.bench.chosen_ball.vx < 0
    assert not learner.course.met
    learner.pointer.move(learner.at((120, 40)))
    learner.pointer.release()
    learner.settle()
    assert (learner.course.met, learner.course.record.results) == (False, {})


def test_done_goes_when_it_is_no_longer_so_and_the_result_stays():
    learner = Learner("1.1")
    learner.drag(learner.tip(), (40, 40))
    learner.settle()
    assert "Done." in learner.reads
    learner.drag(learner.tip(), (120, 40), release=False)
    assert "Try it." in learner.reads
    assert learner.course.record.solved == 1


def test_the_hints_come_before_show_me_and_then_it_counts_as_shown():
    learner, offered = Learner("1.3"), []
    for action in ("hint", "hint", "show"):
        offered += learner.buttons
        learner.press(action)
    assert offered == ["Hint", "Another hint", "No more hints", "Show me"]
    assert "Shown." in learner.reads
    learner.course.reset()
    learner.drag(learner.tip(), learner.tip(Vec(0, 40)))
    learner.settle()
    assert "Done." in learner.reads
    assert list(learner.course.record.results.values()) == ["shown"]


@pytest.mark.parametrize("place", QUESTIONS)
def test_a_question_shows_no_outcome_until_it_is_answered(place):
    learner, step = Learner(place), STEPS[place]
    learner.keys("Right")
    learner.move_ball()
    assert learner.bench.scene.balls == step.scene.balls
    assert not re.search("v'|v·n|ratio|dot1|d =", labels(learner))
    assert (learner.bench.frame, learner.bench.findings) == (0, [])
    learner.press(f"choose {step.question.answer}")
    assert "Right." in learner.reads
    assert "none" not in learner.reads
    assert (learner.bench.scene, learner.course.record.solved) == (step.scene, 1)


def test_a_question_that_is_passed_over_is_not_answered_by_the_ending():
    learner = Learner("1.5")
    learner.course.turn(1)
    assert "v·n" not in labels(learner)
    assert "not done: Work one out" in learner.reads


@pytest.mark.parametrize(
    ("place", "drawn"),
    [
        ("1.1", ["vx = 60", "vy = 45"]),
        ("1.4", ["wall"]),
        ("2.3", ["n"]),
        ("4.1", ["q"]),
        ("4.2", ["q", "r = 16"]),
        ("5.1", ["m", "e0", "e1", "plane"]),
        ("5.3", ["top:", "dot2 = −18", "m"]),
        ("8.2", ["n"]),
        ("9.4", ["p", "m", "w"]),
        ("10.2", ["a", "b", "e = (80, −60)"]),
        ("10.3", ["w = (−60, −80)", "n = (−0.6, −0.8)"]),
    ],
)
def test_what_the_text_names_is_labelled(place, drawn):
    words = labels(Learner(place)).replace(" | ", " ").replace("\xa0", " ")
    words = f" {' '.join(words.split())} "
    assert [name for name in drawn if f" {name} " not in words] == []


def test_dot1_is_not_shown_before_it_is_taught():
    for place in (place for place in STEPS if place < "5.2"):
        learner = Learner(place)
        if learner.course.is_asking:
            learner.press("choose 0")
        assert "dot1" not in labels(learner) + learner.reads, place


def test_down_runs_the_listing_line_by_line_and_the_picture_follows():
    learner, seen = Learner("5.5"), []
    assert learner.course.listing().lines[learner.course.listing().lit].endswith("reflect(v, n)")
    for _ in learner.course.walk.ran:
        learner.keys("Down")
        listing = learner.course.listing()
        seen.append((listing.lines[listing.lit].strip(), learner.bench.playhead.stage, listing))
    assert (seen[0][:2], seen[-1][:2]) == (("ball.move()", 0), ("return hit", 3))
    dot1 = next(listing for line, _, listing in seen if line.startswith("dot1 ="))
    assert ("dot1", "−28") in dot1.values
