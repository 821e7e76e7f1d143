"""An animation tells its story, and a slow ball's bounce is not crowded."""

import itertools

import pytest

import carom
from carom import Rect, Vec
from carom.geometry import nearest_on_segment
from carom_visualizer.export.animation import Animation
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import Picture
from carom_visualizer.figure.look import DEFAULT_LAYERS
from carom_visualizer.figure.primitives import Box, Fill, Stroke, Tiles
from carom_visualizer.presets import find_preset, presets
from carom_visualizer.shots import compose_shot
from figures import assert_no_outline_is_broken, assert_well_laid_out, parts, said
from helpers import BRICK, ROOT, scene
from tools.contact_sheet import SIZE, games_with_faults, sure_faults

LOGS = ("tunnel", "cling", "no-arena", "long-frame", "metres", "slide-free")
REAL = ROOT.parent / "shared/data/games"


def ball_in(figure):
    """The box of the first pane's ball, if all of it is in the picture."""
    boxes = [item for item in parts(figure, "ball") if isinstance(item, Box) and item.fill]
    room = Rect(0, 0, figure.width, figure.height).grown(0.5)
    rect = Rect(*boxes[0][:4]) if boxes else None
    return rect if rect and all(map(room.contains, rect.corners())) else None


def assert_it_is_seen_coming(picture):
    made = Animation(picture)
    way = list(itertools.takewhile(lambda shot: not shot.paused, made.shots))
    assert made.pauses
    assert sum(shot.milliseconds for shot in way[1:]) >= 920
    places = [ball_in(made.figure(shot)) for shot in (*way[:25:6], way[-1], made.pauses[0])]
    assert all(places)
    assert places[0] != places[-2]
    return made


@pytest.mark.parametrize("name", presets())
def test_the_ball_of_a_preset_is_seen_coming_for_a_second(name):
    assert_it_is_seen_coming(compose_shot(name))


@pytest.mark.parametrize("name", LOGS)
def test_the_ball_of_a_recording_is_seen_coming_for_a_second(name):
    assert_it_is_seen_coming(compose_shot(ROOT / f"tests/data/cases/{name}.jsonl"))


@pytest.mark.parametrize("file", games_with_faults(REAL) if REAL.exists() else [], ids=str)
def test_the_ball_of_a_real_game_is_seen_coming_for_a_second(file):
    run, findings, faults = sure_faults(file)
    for fault in faults[:3]:
        options = Options(frame=fault.key_frame, ball=fault.ball)
        assert_it_is_seen_coming(Picture(run, options, findings=findings))


def test_a_view_that_the_author_chose_is_kept():
    crop = (80, 70, 60, 50)
    assert assert_it_is_seen_coming(compose_shot("seam", crop=crop)).area == crop


@pytest.mark.parametrize("name", ["seam", "face-hit", "corner", "slant", "snag", "long-frame"])
def test_the_ball_does_not_jump_at_the_pause(name):
    made = Animation(compose_shot(name))
    at = made.shots.index(made.pauses[0])
    far, before, pause, after = (ball_in(made.figure(s)) for s in made.shots[at - 2 : at + 2])
    step = (before.centre - far.centre).length
    assert max((one.centre - pause.centre).length for one in (before, after)) <= step + 0.5


@pytest.mark.parametrize(("name", "word"), [("integer-drift", "drift"), ("endless-orbit", "loop")])
def test_what_is_wrong_with_a_whole_path_is_told_in_a_pause(name, word):
    made = Animation(compose_shot(name))
    assert [said(made.figure(shot), "fault").split()[0] for shot in made.pauses] == [word]


def is_outline(figure, block):
    drawn = parts(figure, f"block-{block}")
    return bool(drawn) and all(isinstance(item, Stroke) and item.dash for item in drawn)


@pytest.mark.parametrize(
    ("name", "solver", "broken"),
    [
        ("seam", None, {"left"}),
        ("seam", "exact", {"right"}),
        ("two-flips", None, {"left", "right"}),
        ("bounding-box", None, {"brick"}),
        ("corner", None, set()),
    ],
)
def test_a_broken_brick_leaves_an_outline(name, solver, broken):
    made = Animation(compose_shot(name, solver))
    blocks = [block.id for block in find_preset(name).scene.blocks]
    for shot, wanted in ((made.shots[0], set()), (made.pauses[0], set()), (made.shots[-1], broken)):
        assert {block for block in blocks if is_outline(made.figure(shot), block)} == wanted


def test_a_brick_among_many_is_an_outline_from_the_bounce_on():
    made = Animation(compose_shot("level", crop="scene", speed=4, frames=(36, 38)))
    at, block = made.shots.index(made.pauses[0]), made.picture.run.hits[37][0]
    before, after = (made.figure(made.shots[n]) for n in (at - 1, at + 1))
    tiles = [sum(len(i[0]) for i in one.items if isinstance(i, Tiles)) for one in (before, after)]
    assert (is_outline(before, block), is_outline(after, block)) == (False, True)
    assert tiles[1] < tiles[0]


def test_a_recordings_broken_bricks_leave_outlines():
    made = Animation(compose_shot(ROOT / "tests/data/cases/no-arena.jsonl"))
    last = made.figure(made.shots[-1])
    assert [said(last, name) for name in last.marks].count("broken") == 2


def arrow_of(figure, name):
    drawn = parts(figure, name)
    shaft = next(item for item in drawn if isinstance(item, Stroke))
    head = next(item for item in drawn if isinstance(item, Fill))
    tail = Vec(*shaft.points[0])
    return tail, max(map(Vec._make, head.points), key=lambda at: (at - tail).length)


def assert_not_crowded(figure):
    assert_well_laid_out(figure)
    assert_no_outline_is_broken(figure)
    ball = ball_in(figure)
    assert len(parts(figure, "ball-after")) == 0
    arrows = [arrow_of(figure, name) for name in ("v", "v-after", "n")]
    whole = Rect(0, 0, figure.width, figure.height)
    assert all(whole.contains(end) for arrow in arrows for end in arrow)
    for arrow in arrows[:2]:
        assert (nearest_on_segment(ball.centre, *arrow) - ball.centre).length > ball.width / 2
    for one, other in itertools.permutations(arrows, 2):
        assert min((nearest_on_segment(end, *other) - end).length for end in one) > 15


def slow_shot(velocity):
    start = Vec(130, 92) - Vec(*velocity) * 20.4
    return scene(list(start), list(velocity), BRICK, frames=60)


@pytest.mark.parametrize("solver", ["exact", "clamp-dot", "closest-point", "min-overlap"])
@pytest.mark.parametrize("velocity", [(3, 4), (0, 3), (0.5, 1.5), (-5, 2), (9, 12)])
def test_a_slow_bounce_has_one_ball_and_its_arrows_stand_apart(velocity, solver):
    assert_not_crowded(compose_shot(slow_shot(velocity), solver, size=SIZE).figure)
    made = Animation(compose_shot(slow_shot(velocity), solver))
    assert_not_crowded(made.figure(made.pauses[0]))


def test_the_bounces_of_a_level_are_not_crowded():
    run = carom.simulate(find_preset("level").scene, frames=200)
    assert len(run.hits) > 3
    for frame in run.hits:
        assert_not_crowded(compose_shot(run, frame=frame, size=SIZE).figure)


def test_with_every_test_on_show_a_slow_step_is_drawn_as_it_is():
    figure = compose_shot(slow_shot((3, 4)), layers=DEFAULT_LAYERS - {"story"}).figure
    assert parts(figure, "ball-after")
    assert arrow_of(figure, "v")[0] == pytest.approx(ball_in(figure).centre)


def test_a_snag_is_ringed_at_the_join():
    (fault,) = carom.judge(carom.simulate(find_preset("snag").scene))
    assert fault.point == pytest.approx((100, 100))
