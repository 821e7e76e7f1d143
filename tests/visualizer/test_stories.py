"""Default figures: every preset, and every sure fault of the public games, at 700 px."""

import itertools
import math

import pytest

import carom
from carom import Rect, Vec
from carom.solvers import BUILT_IN
from carom.trace import Check
from carom_visualizer.figure.formulas import worked
from carom_visualizer.figure.glossary import MARK_NAMES, ROLES, SYMBOLS
from carom_visualizer.figure.look import DEFAULT_LAYERS, LAYERS
from carom_visualizer.figure.notation import Notation
from carom_visualizer.figure.primitives import Box, Clip, Fill, Group, Stroke
from carom_visualizer.figure.story import story_of
from carom_visualizer.lessons.reading import built_in_lessons, load_lesson
from carom_visualizer.presets import find_preset, presets
from carom_visualizer.shots import compose_shot
from figures import (
    assert_no_outline_is_broken,
    assert_well_laid_out,
    label_of,
    parts,
    said,
    words,
)
from helpers import BRICK, ROOT, scene
from tools.contact_sheet import SIZE, fault_pictures, games_with_faults

EVERY_TEST = DEFAULT_LAYERS - {"story"}
MOST_LINES = 7
POINTS = {"m", "e0", "e1"}
"""Each has only its small name."""
REAL = ROOT.parent / "shared/data/games"
GAMES = games_with_faults(REAL) if REAL.exists() else []
needs_games = pytest.mark.skipif(not GAMES, reason="real games are not part of this repository")


def ball_of(figure, name):
    """Its box, whether it is solid or dashed."""
    boxes = [item for item in parts(figure, name) if isinstance(item, Box) and item.fill]
    return Rect(*boxes[0][:4]) if boxes else None


def assert_fit_to_publish(picture):
    figure, moment = picture.figure, picture.moments[0]
    assert_well_laid_out(figure)
    assert_no_outline_is_broken(figure)
    whole = Rect(0, 0, figure.width, figure.height)
    balls = list(filter(None, (ball_of(figure, name) for name in ("ball", "went", "expected"))))
    assert all(whole.contains(corner) for ball in balls for corner in ball.corners())
    if moment.stage is None:
        labels = [label for label in figure.mark_labels if label.mark not in POINTS]
        assert sum(label.lines for label in labels) <= MOST_LINES
    if moment.finding and moment.finding.severity == "fault":
        assert {"came", "went", "fault"} <= figure.marks.keys()
        assert "should" in words(picture)
        assert not figure.marks.keys() & {"plane", "dot1", "overlap", "ball-after", "legend"}
        # The label is that of the way that it came, and not of a later turn.
        came = story_of(moment).came
        vx, vy = said(figure, "v").replace("−", "-")[5:-1].split(",")
        assert (came[-1].at - came[0].at).unit().dot(Vec(float(vx), float(vy)).unit()) > 0.9
        for a, b in itertools.combinations(balls, 2):
            assert (a.centre - b.centre).length > a.width / 2


@pytest.mark.parametrize("name", presets())
def test_a_preset_is_fit_to_publish(name):
    assert_fit_to_publish(compose_shot(name, size=SIZE))


@needs_games
@pytest.mark.parametrize("file", GAMES or [None], ids=lambda file: file and file.name)
def test_each_sure_fault_of_a_public_game_is_fit_to_publish(file):
    pictures = dict(fault_pictures(file, size=SIZE))
    assert pictures
    for picture in pictures.values():
        assert_fit_to_publish(picture)


@pytest.mark.parametrize("solver", BUILT_IN)
def test_whatever_a_solver_draws_has_a_name_a_role_and_a_meaning(solver):
    for preset in presets().values():
        picture = compose_shot(
            preset.scene, solver=solver, layers=LAYERS.keys() - {"story"}, stage=None
        )
        for name, role in picture.figure.marks.items():
            stem = name.rstrip("0123456789").rstrip("-.") if name[-2:-1] in "-." else name
            is_the_scenes = role == "drawing" or name.startswith(("block-", "course-"))
            assert stem in MARK_NAMES or is_the_scenes, name
            assert role in ROLES
        group = Group()
        for item in picture.figure.items:
            group = item if isinstance(item, Group) else group
            assert group.name or isinstance(item, Group | Clip), item
        for check in picture.moments[0].checks.values():
            assert check.values.keys() <= SYMBOLS.keys()


def test_the_first_screen_has_two_balls_and_a_short_legend():
    figure = compose_shot("corner").figure
    kept = {"sweep", "n", "dot1", "dot2", "plane", "v", "v-after", "contact", "ball", "ball-after"}
    assert figure.marks.keys() == kept | POINTS | {"ahead", "block-brick", "legend"}
    assert len(figure.legend) == 5
    before, after = (parts(figure, name)[0] for name in ("ball", "ball-after"))
    assert (before.edge, bool(before.fill), after.edge, bool(after.fill)) == (
        "ball",
        True,
        "after",
        False,
    )


def test_the_tests_behind_a_fault_come_on_demand_or_by_stage():
    assert "ratio" not in words(compose_shot("corner-slip"))
    for options in ({"layers": EVERY_TEST}, {"stage": 2}):
        assert {"plane", "plane-2"} <= compose_shot("corner-slip", **options).figure.marks.keys()


def test_a_face_that_failed_is_drawn_only_if_none_passed():
    assert words(compose_shot("parallel", frame=2)).count("ratio") == 1
    wide = scene([60, 70], [45, 90], BRICK, solver="segment").replace(frames=1)
    wide = wide.replace(balls=(wide.balls[0].replace(width=2, height=2),))
    figure = compose_shot(wide, frame=1).figure
    assert {item.role for item in parts(figure, "plane")} == {"fail"}


@pytest.mark.parametrize("name", ["joggle", "clings"])
def test_a_stuck_ball_is_seen_to_jitter(name):
    figure = compose_shot(name).figure
    assert "vy reverses" in said(figure, "fault")
    strokes = [item.points for item in parts(figure, "went") if isinstance(item, Stroke)]
    rises = [b[1] - a[1] for points in strokes for a, b in itertools.pairwise(points)]
    rises = [rise for rise in rises if abs(rise) > 10]
    assert sum(a * b < 0 for a, b in itertools.pairwise(rises)) >= 5


def test_beside_a_fault_a_sound_solver_shows_its_path_and_a_filmstrip_shows_steps():
    figure = compose_shot("side-hit", compare=["exact"]).figure
    assert {one.mark for one in figure.mark_labels if one.pane == 1} == {
        "v",
        "went",
        "block-brick",
    }
    strip = compose_shot("joggle", strip="frames", frames=(3, 5))
    assert ("went" in strip.figure.marks, words(strip).count("stuck")) == (False, 3)


def test_a_jump_is_an_arc_from_where_the_ball_was():
    figure = compose_shot("backoff").figure
    arc = next(item for item in parts(figure, "went") if isinstance(item, Stroke) and item.dash)
    assert arc.points[0] == pytest.approx(ball_of(figure, "ball").centre)
    assert arc.points[-1] == pytest.approx(ball_of(figure, "went").centre)


def test_a_loop_shows_its_whole_orbit():
    figure = compose_shot("endless-orbit").figure
    orbit = parts(figure, "went")[0].points
    assert len(orbit) >= 5
    assert math.dist(orbit[0], orbit[-1]) < 0.01
    assert "every 72 frames" in said(figure, "fault")
    run = carom.simulate(find_preset("endless-orbit").scene.replace(view=carom.View()))
    loop = next(found for found in carom.judge(run) if found.kind == "loop")
    assert "every 72 frames" in words(compose_shot(run, frame=loop.key_frame))


@needs_games
def test_far_into_a_long_fault_the_story_is_still_about_the_frame_on_show():
    file = next(file for file in GAMES if "tkinter" in file.name)
    run = next(fault_pictures(file))[1].run
    picture = compose_shot(run, frame=2900, size=SIZE)
    assert "still stuck" in words(picture)
    assert picture.area.contains(run.ball_at(2899, 0).position)
    assert picture.area.width < 600


def test_in_the_reflection_figure_v_and_n_meet_and_each_part_is_in_its_own_triangle():
    step = load_lesson(built_in_lessons()["reflection"]).steps[1]
    for velocity in [(44, 44), (30, 60), (-20, 50)]:
        ball = step.scene.balls[0].going(velocity)
        figure = compose_shot(step.scene.replace(balls=(ball,))).figure
        head = next(item for item in parts(figure, "v") if isinstance(item, Fill)).points[0]
        assert parts(figure, "v-after")[0].points[0] == pytest.approx(head)
        foot, top = parts(figure, "n")[0].points
        assert foot.x == pytest.approx(head.x)
        assert top.y < head.y < foot.y
        sides = [label_of(figure, name).rect.centre.x - head.x for name in ("vn", "vn-after")]
        assert sides[0] * velocity[0] < 0 < sides[1] * velocity[0]
        assert said(figure, "vn") == f"v·n = −{velocity[1]}"


@pytest.mark.parametrize("layers", [DEFAULT_LAYERS, EVERY_TEST])
def test_with_two_crossings_dot1_is_drawn_to_the_first(layers):
    wall = {"id": "wall", "rect": [100, 70, 24, 80]}
    figure = compose_shot(
        scene([60, 124], [100, -30], wall, solver="segment"), frame=1, layers=layers
    ).figure
    assert said(figure, "dot1") == "dot1 = −40"
    assert said(figure, "plane").startswith("left")


def test_a_ball_inside_a_paddle_is_drawn_against_the_face_that_it_came_in_by():
    run = carom.load_recording(ROOT / "tests/data/cases/cling.jsonl")
    for frame in range(50, 58):
        trace = run.traces(frame)[0]
        assert [bounce.normal for bounce in trace.bounces] == [(-1, 0)]
        assert "right" not in words(compose_shot(run, frame=frame, layers=EVERY_TEST))


@pytest.mark.parametrize(
    ("formula", "passed", "values", "expected"),
    [
        ("d < r", False, {"d": 38.0, "r": 16.0}, "38 ≥ 16"),
        ("d < r", True, {"d": 7.999, "r": 8.0}, "7.999 < 8"),
        ("0 < ratio ≤ 1", False, {"ratio": 1.5}, "1.5 > 1"),
        ("0 < ratio ≤ 1", False, {"ratio": None}, "ratio = none"),
        ("wide > 0 and high > 0", False, {"wide": 3.0, "high": -2.0}, "−2 ≤ 0"),
        ("d * d < r", False, {"d": 5.0, "r": 16.0}, "d = 5,  r = 16"),
    ],
)
def test_the_inspector_states_only_what_is_true(formula, passed, values, expected):
    ((_, numbers),) = worked(Check("", formula, passed, values), Notation())
    assert "".join(span.text for span in numbers) == expected


def test_a_scene_that_names_its_layers_keeps_them():
    start = find_preset("seam").scene
    view = carom.View(2, layers=("blocks", "ball", "clamp", "lead", "planes"))
    picture = compose_shot(start.replace(view=view))
    assert picture.scene.view.layers == tuple(sorted(view.layers))
    assert {"clamp", "plane", "e0"} <= picture.figure.marks.keys()
    assert not picture.figure.marks.keys() & {"went", "v", "dot1"}
