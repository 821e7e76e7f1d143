"""Turn blocks, and drag their points."""

import pytest

import carom
from carom import Vec
from carom.geometry import rotate
from carom.scene.shaping import own_rect
from carom_visualizer.controller.pointer import RIGHT
from carom_visualizer.workbench import objects, reshaping
from carom_visualizer.workbench.handles import tip_of
from carom_visualizer.workbench.knobs import knobs_of
from figures import said
from helpers import scene, write

BRICK = {"id": "a", "rect": [160, 200, 120, 40]}
TURNED = {**BRICK, "angle": 30}
RAMP = {"id": "a", "points": [[40, 340], [360, 160]]}
HOUSE = {"id": "a", "points": [[120, 200], [220, 160], [320, 200], [320, 320], [120, 320]]}
CENTRE = Vec(220, 220)


@pytest.fixture
def shaping(hands):
    """Opens a scene of these blocks, with the first one chosen."""

    def make(*blocks, **more):
        view = {"area": [0, 0, 400, 400], "frame": 1}
        carom.save(scene((210, 60), (0, 12), *blocks, view=view, **more), "a.toml")
        h = hands("a.toml")
        h.bench.select(block="a")
        h.frame()
        return h

    return make


def knob(h, kind, number=0):
    """Its place in the scene."""
    knobs = knobs_of(h.bench.chosen_block, h.bench.camera)
    return h.bench.camera.to_scene(next(k.at for k in knobs if k[:2] == (kind, number)))


def pull(h, *places, shift=False):
    """The button stays down."""
    h.pointer.press(h.at(places[0]))
    for place in places[1:]:
        h.pointer.move(h.at(place), shift)
        h.frame()


@pytest.mark.parametrize("y_axis", ["down", "up"])
def test_the_handle_turns_a_box_and_the_normal_and_the_parts_of_v_follow(shaping, y_axis):
    h = shaping(BRICK, y_axis=y_axis)
    first, start = h.bench.scene, knob(h, "turn")
    pull(h, start, rotate(start, 22, CENTRE))
    assert (h.bench.chosen_block.angle, own_rect(h.bench.chosen_block)) == (22, (160, 200, 120, 40))
    h.pointer.move(h.at(rotate(start, 27, CENTRE)), shift=True)
    figure = h.frame()
    assert said(figure, "n") == "n = (0.5, −0.87)"
    assert (said(figure, "vn"), said(figure, "v-along")) == ("v·n = −10.39", "along the face: 6")
    assert any(getattr(item, "text", "") == "30°" for item in figure.items)
    h.pointer.move(h.at(rotate(start, 3, CENTRE)), shift=True)
    assert h.bench.scene == first  # upright again, it is a plain box
    h.pointer.move(h.at(rotate(start, -44, CENTRE)), shift=True)
    h.pointer.release()
    assert h.bench.chosen_block.angle == -45
    h.keys("Ctrl+Z")
    assert h.bench.scene == first


def test_a_segment_turns_about_its_middle_to_a_round_angle(shaping):
    h = shaping({"id": "a", "points": [[150, 200], [290, 240]]})
    pull(h, knob(h, "turn"), rotate(knob(h, "turn"), 31, CENTRE), shift=True)
    a, b = h.bench.chosen_block.points
    assert ((b - a).angle, *(a + b) / 2) == pytest.approx((45, *CENTRE))


def test_a_slant_is_picked_by_its_line_and_not_by_its_bounding_box(shaping):
    h = shaping(RAMP)
    h.click(h.at((80, 200)))
    assert h.bench.selection.block is None
    h.drag((200, 252), (210, 272))
    assert h.bench.chosen_block.points == ((50, 360), (370, 180))


def test_a_turned_rect_is_resized_in_its_own_frame(shaping):
    h = shaping(TURNED)
    far = h.bench.chosen_block.points[0]
    edge = rotate((280, 228), 30, CENTRE)
    h.pointer.move(h.at(edge))
    assert h.pointer.cursor == "nwse-resize"
    h.drag(edge, edge + rotate((30, 9), 30))
    block = h.bench.chosen_block
    assert (*own_rect(block)[2:], block.angle) == (150, 40, 30)
    assert block.points[0] == pytest.approx(far, abs=1e-5)


def test_a_point_that_would_cross_an_edge_keeps_the_last_shape_and_says_why(shaping):
    h = shaping(HOUSE)
    pull(h, (220, 160), (220, 280), (220, 360))
    assert h.bench.chosen_block.points[1] == (220, 280)
    assert "crosses the edge from [320, 320] to [120, 320]" in h.said
    h.pointer.move(h.at((230, 250)))
    assert (h.bench.chosen_block.points[1], h.said) == ((230, 250), "")


def test_points_are_added_and_removed_by_dragging_and_from_the_menu(shaping):
    h = shaping(HOUSE)
    first = h.bench.scene
    h.drag(knob(h, "new-point", 3), (220, 350))
    assert h.bench.chosen_block.points[3:] == ((320, 320), (220, 350), (120, 320))
    h.drag((220, 350), (122, 321))
    assert h.bench.scene == first
    h.click(h.at((318, 290)), RIGHT)
    h.choose("Add a point here")
    assert h.bench.chosen_block.points[3] == (320, 290)
    h.click(h.at((320, 290)), RIGHT)
    h.choose("Remove this point")
    assert h.bench.scene == first


def test_a_segment_keeps_two_points(shaping):
    h = shaping(RAMP)
    h.click(h.at((40, 340)), RIGHT)
    h.choose("Remove this point")
    assert (h.said, len(h.bench.chosen_block.points)) == ("A segment needs both of its points.", 2)


def test_shift_joins_an_end_to_a_neighbour_or_else_snaps_its_angle(shaping):
    h = shaping(RAMP, {"points": [[300.5, 300.25], [390, 390]]})
    pull(h, (360, 160), (302, 298), shift=True)
    assert h.bench.chosen_block.points[1] == (300.5, 300.25)
    h.pointer.move(h.at((250, 140)), shift=True)
    assert reshaping.angle_of(h.bench.chosen_block) == -45


def test_a_capsules_rim_sets_its_radius(shaping):
    h = shaping({"id": "a", "points": [[100, 250], [300, 250]], "radius": 12})
    h.drag((150, 262), (150, 270))
    assert h.bench.chosen_block.radius == 20


@pytest.mark.parametrize("title", ["Slanted wall", "Capsule", "Polygon"])
def test_a_shape_is_added_duplicated_and_copied(shaping, title):
    h = shaping(TURNED)
    h.click(h.at((90, 330)), RIGHT)
    h.choose("Add a shape here", title)
    h.keys("Ctrl+D", "Ctrl+C")
    _, one, other = h.bench.scene.blocks
    assert one.rect.contains((90, 330))
    assert other.rect[2:] == pytest.approx(one.rect[2:])
    assert other.x > one.x
    assert carom.load(write("copy.toml", h.shell.text)).blocks == h.bench.scene.blocks


@pytest.mark.parametrize("start", [BRICK, TURNED, RAMP, HOUSE, {"id": "a", "circle": [99, 99, 20]}])
@pytest.mark.parametrize("form", reshaping.FORMS)
def test_any_form_becomes_any_other_in_the_same_place(shaping, start, form):
    h = shaping(start)
    before = h.bench.chosen_block
    objects.reshape(h.bench, lambda block: reshaping.with_form(block, form))
    after = h.bench.chosen_block
    assert (reshaping.form_of(after), h.said) == (form, "")
    assert after.rect.contains(before.rect.centre)


def test_under_gravity_the_tip_is_that_of_the_steps_own_arrow(shaping):
    h = shaping(TURNED, gravity=[0, 3])
    ball, camera = h.bench.moment().setting_out(0), h.bench.camera
    stretch = h.bench.stretch_of(0, ball)
    tip = camera.to_scene(tip_of(ball, camera, stretch))
    h.drag(tip, tip + (5 * stretch, 0))
    assert h.bench.scene.balls[0].velocity == (5, 12)
    assert said(h.frame(), "v").startswith("v = (5, 15)")


def test_the_next_hit_is_not_each_frame_of_a_ball_that_rolls(hands):
    ramp, end = {"points": [[0, 108], [900, 108]]}, {"id": "end", "rect": [208, 0, 20, 100]}
    carom.save(scene((0, 100), (7, 0), ramp, end, gravity=[0, 0.3], view={"frame": 1}), "a.toml")
    h = hands("a.toml")
    h.keys("N")
    assert h.bench.run.hits[h.bench.frame] == ["end"]
