"""What a page's Python makes of a reader's events. No browser is needed."""

import json
import re

import msgspec
import pytest

import carom
from carom.solvers import find_solver
from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.page import host
from carom_visualizer.page.figure_page import FigurePage
from carom_visualizer.page.session import Session
from carom_visualizer.page.spec import LessonPlace, Spec
from carom_visualizer.page.stills import FIRST, Stills
from carom_visualizer.presets import find_preset
from carom_visualizer.shots import compose_shot
from helpers import write_recording

NEXT, BACK = ("step", "frame", 1), ("step", "frame", -1)
NUDGE = ("nudge", "ball 0", -1, 0)


def session_of(source, **options):
    spec = FigurePage(compose_shot(source, **options)).spec
    return Session(msgspec.json.decode(msgspec.json.encode(spec), type=Spec))


def after(session, *events):
    for event in events:
        session.handle(*event)
    while session.tick(0.0):
        pass
    return session.regions()


def text(html):
    return re.sub("<[^>]*>", "", html)


def acts(html):
    return re.findall('data-act="([^"]*)"', html)


def lesson_spec(name, step):
    lesson = open_lesson(name)
    return Spec(lesson=LessonPlace(lesson.data, lesson.name, lesson.key, step)), lesson


@pytest.fixture
def level_log(cli):
    """Write a log whose faults come long after its start. Gives their frames."""
    run = carom.simulate(find_preset("level").scene, "clamp-dot")
    write_recording("run.jsonl", run)
    found = carom.judge(carom.load_recording("run.jsonl"))
    return [one.key_frame for one in found if one.severity == "fault"]


@pytest.mark.parametrize("name", ["corner", "seam", "fast-paddle", "gains-height", "slant"])
def test_a_users_solver_stays_on_show_until_an_edit(name):
    scene = find_preset(name).scene
    scene = scene.replace(view=carom.View(scene.view.frame, scene.view.area))

    def mine(ball, blocks, trace):
        return find_solver(scene.solver).step(ball, blocks, trace)

    kept, built_in = (session_of(carom.simulate(scene, one)) for one in (mine, scene.solver))
    click = [("press", 0.02, 0.02, None, True), ("release",)]
    for events in (click, [NEXT], [("step", "stage", 1)], [BACK], [("zoom", 0.8)]):
        ours, theirs = after(kept, *events), after(built_in, *events)
        for region in ("wide", "verdict", "notices", "description"):
            assert ours[region] == theirs[region]
    assert "no longer the solver mine" in after(kept, NUDGE)["notices"]
    assert (after(kept, ("act", "undo"))["notices"], kept.bench.run.solver) == ("", "mine")


def test_a_solver_that_fails_says_so_in_its_page():
    def mine(ball, blocks, trace):
        ball.move()
        assert ball.x < 120

    session = session_of(carom.simulate(find_preset("corner").scene, mine))
    assert "Frame 2 failed" in after(session)["notices"]


def test_choosing_a_solver_is_an_edit_of_a_recording(level_log):
    session = session_of("run.jsonl")
    assert "built-in solver exact runs" in after(session, ("act", "solver exact"))["notices"]
    assert after(session, ("act", "undo"))["notices"] == ""


def test_a_recordings_verdict_names_only_a_fault_that_has_a_still(level_log):
    assert text(after(session_of("run.jsonl", frame=5))["verdict"]) == "no fault in these frames"
    frame = level_log[0] - 100
    stills = Stills(session_of("run.jsonl", frame=frame), (frame, frame))
    list(stills.drawing(40_000))
    verdict = stills.by_act[FIRST]["verdict"]
    assert f"in frame {level_log[0]}" in text(verdict)
    assert stills.by_act[acts(verdict)[0]]["description"].startswith(f"Frame {level_log[0]}.")


def test_the_verdict_leads_to_each_fault_closely_and_the_view_comes_back():
    session = session_of("level", solver="clamp-dot")
    first, wide = after(session), session.bench.camera.area
    frames = [fault.key_frame for fault in session.bench.analysis.faults]
    shown = after(session, ("act", acts(first["verdict"])[0]))
    for frame in [*frames[1:], frames[0]]:
        shown = after(session, ("act", acts(shown["verdict"])[1]))
        assert (session.bench.frame, f"in frame {frame}," in shown["verdict"]) == (frame, True)
    after(session, BACK)
    assert session.bench.camera.area.width < wide.width / 2
    after(session, ("act", "go 0"))
    assert session.bench.camera.area == wide


def test_panes_side_by_side_lead_to_a_fault_that_is_not_on_show():
    session = session_of("level", compare=["exact", "clamp-dot"])
    verdict = after(session)["verdict"]
    assert text(verdict).startswith("clamp-dot: ")
    assert after(session, ("act", acts(verdict)[0]))["verdict"] == ""
    assert text(verdict).endswith(f"frame {session.bench.frame}")


def test_steps_stop_at_either_end_and_play_starts_again_from_the_last():
    session = session_of("corner")
    last = session.stepper.frames[-1]
    after(session, *[BACK] * 5, NEXT)
    assert session.bench.frame == 1
    after(session, *[NEXT] * (last + 5))
    assert session.bench.frame == last
    session.handle("act", "watch")
    assert (session.bench.frame, session.bench.playhead.playing) == (0, True)


@pytest.mark.parametrize("name", ["corner", "corner-slip", "exact-touch", "seam"])
def test_the_numbers_use_no_point_that_the_picture_leaves_out(name):
    regions = after(session_of(name))
    is_used = "e0" in text(regions["numbers"])
    assert is_used == ('data-mark="e0"' in regions["wide"]) == (name == "corner")


def test_no_notice_names_a_key():
    said = after(session_of("corner"), NEXT, NEXT, NUDGE, BACK, BACK, BACK)["notices"]
    assert text(said) == "The run now goes on from your edit at frame 2. Undo takes it back."


@pytest.mark.parametrize(
    ("lesson", "step", "up_and_down"), [("1", 0, []), ("8", 0, ["line"]), ("8", 1, None)]
)
def test_a_lesson_lists_only_keys_that_do_something(lesson, step, up_and_down):
    keys = after(Session(*lesson_spec(lesson, step)))["keys"]
    assert (re.findall(r"Up and Down the (\w+)", keys) if keys else None) == up_and_down


def test_a_task_counts_though_later_events_come_with_it(monkeypatch):
    monkeypatch.setattr(host.fonts, "carry", lambda glyphs: None)
    monkeypatch.setattr(host.maths, "carry", lambda formulas: None)
    start = {"spec": lesson_spec("8", 0)[0], "glyphs": {}, "formulas": {}}
    events = [("act", "go 7"), ("act", "reset")]
    request, answer = {"id": "a", "layout": "wide", "events": events, "start": start}, {}
    while answer.get("busy", True):
        answer = json.loads(host.respond(msgspec.json.encode(request).decode()))
        request = {"id": "a", "layout": "wide", "events": [], "record": answer["record"]}
    assert answer["record"]["results"] == {"The ball that will not leave": "solved"}
