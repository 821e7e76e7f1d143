import math
from itertools import permutations
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from carom import geometry as g
from carom.geometry import Rect, RoundedBox, Vec, many
from carom.geometry.free_place import nearest_free_place

whole = st.integers(-12, 12)
number = whole | st.floats(-12, 12).map(lambda value: round(value, 3))
points = st.tuples(number, number)
rects = st.builds(
    Rect, number, number, st.integers(1, 9), st.floats(0.5, 9).map(lambda v: round(v, 2))
)
BOX = Rect(0, 0, 10, 10)


@given(points, points, rects)
def test_four_edges_and_slabs_and_the_quick_test_agree(start, end, rect):
    by_edges = g.first_point_on_rect_by_edges(start, end, rect)
    by_slabs = g.first_point_on_rect(start, end, rect)
    assert (by_edges is None) == (by_slabs is None) == (not g.segment_hits_rect(start, end, rect))
    if by_edges:
        assert by_edges == pytest.approx(by_slabs, abs=1e-6)


@given(points, points, points, points)
def test_two_segments_meet_at_a_point_of_both(start, end, a, b):
    point = g.first_point_on_segment(start, end, a, b)
    assert (point is not None) == g.segment_hits_segment(start, end, a, b)
    if point:
        assert g.on_segment(point, start, end)
        assert g.on_segment(point, a, b)


@given(points, points, points, st.floats(0.1, 9))
def test_a_segment_meets_a_circle_on_its_rim_or_starts_inside(start, end, centre, radius):
    point = g.first_point_on_circle(start, end, centre, radius)
    assert (point is not None) == g.segment_hits_circle(start, end, centre, radius)
    if point and math.dist(start, centre) > radius:
        assert math.dist(point, centre) == pytest.approx(radius, abs=1e-6)


@given(points, points, st.floats(0, 1))
def test_a_computed_point_is_on_its_edge(start, end, share):
    point = Vec(*start) + (Vec(*end) - start) * share
    assert g.on_segment(point, start, end)
    assume(start != end)
    assert not g.on_segment(point + (Vec(*end) - start).unit().perpendicular() * 1e-5, start, end)


def test_overlapping_collinear_segments_meet_where_the_overlap_begins():
    assert g.first_point_on_segment((0, 0), (10, 0), (8, 0), (3, 0)) == (3, 0)
    assert g.first_point_on_segment((0, 0), (2, 0), (8, 0), (3, 0)) is None


@pytest.mark.parametrize(
    ("start", "end", "hit"),
    [(-3, 2, True), (-3, 0, True), (0, 5, False), (-9, -1, False), (-3, -3, False)],
)
def test_the_plane_test_counts_a_ratio_of_one_but_not_of_zero(start, end, hit):
    assert g.plane_test((0, start), (4, end), (0, 0), (0, -1)).hit is hit


def test_touching_is_not_overlapping():
    assert not g.circle_hits_rect((13, 14), 5, BOX)
    assert g.circle_hits_rect((13, 14), 5.001, BOX)
    assert not g.rect_hits_rect(BOX, Rect(10, 0, 5, 5))


def test_a_vector_scales_from_either_side():
    assert 2 * Vec(1, 2) == Vec(1, 2) * 2 == (2, 4)


@given(points, points, rects, st.sampled_from([0, 3]))
def test_least_distance_is_the_least_along_the_segment(start, end, rect, radius):
    box = RoundedBox(rect.left, rect.top, rect.right, rect.bottom, radius)
    sampled = min(box.distance(Vec(*start) + (Vec(*end) - start) * (n / 200)) for n in range(201))
    assert sampled - 0.1 <= box.least_distance(start, end) <= sampled + 1e-9


def test_the_sweep_keeps_its_digits_from_a_million_pixels_away():
    touch = g.sweep((-1e6, 0.0006), (1e6, 0), RoundedBox(0, 0, 0, 0, 0.001))
    assert touch.normal == pytest.approx((-0.8, 0.6))


def sweep_both_ways(start, velocity, box):
    """What `sweep` says, once `sweep_many` is seen to agree."""
    touch, found = g.sweep(start, velocity, box), g.sweep_many(start, velocity, [box], until=99)
    assert found.t[0] == pytest.approx(touch.t if touch else math.inf)
    assert tuple(found.normal[0]) == pytest.approx(touch.normal if touch else (0, 0), abs=1e-6)
    return touch


@pytest.mark.parametrize(("depth", "is_contact"), [(0, False), (0.5, False), (2, True)])
@pytest.mark.parametrize(
    ("box", "outermost", "outward"),
    [
        (RoundedBox(0, 0, 10, 10, 2), Vec(5, -2), Vec(0, -1)),
        (RoundedBox(0, 0, 10, 10, 2), Vec(-1.2, -1.6), Vec(-0.6, -0.8)),
        (RoundedBox(0, 0, 0, 0, 5), Vec(3, 4), Vec(0.6, 0.8)),
        (RoundedBox(0, 0, 10, 10, 0), Vec(5, 0), Vec(0, -1)),
        (RoundedBox(0, 0, 10, 10, 0), Vec(10, 5), Vec(1, 0)),
        (RoundedBox(0, 0, 10, 10, 0), Vec(0, 0), Vec(-0.6, -0.8)),
    ],
    ids=["face", "arc", "circle", "sharp top", "sharp side", "sharp corner"],
)
def test_a_graze_is_a_contact_only_if_it_goes_more_than_epsilon_deep(
    box, outermost, outward, depth, is_contact
):
    deepest, along = outermost - outward * (depth * g.EPSILON), outward.perpendicular()
    assert bool(sweep_both_ways(deepest - along * 20, along * 4, box)) is is_contact


@pytest.mark.parametrize("velocity", [(3, 0), (-3, 0), (0, 3), (0, -3), (2, 2), (-2, 2), (-2, -2)])
def test_a_sweep_from_a_circles_very_centre_is_like_one_from_inside_a_box(velocity):
    in_circle = sweep_both_ways((7, 9), velocity, RoundedBox(7, 9, 7, 9, 5))
    in_box = sweep_both_ways((7, 9), velocity, RoundedBox(2, 4, 12, 14, 0))
    assert in_circle == (0, in_box.normal, "arc")
    assert in_box[:2] == (0, -Vec(*velocity).unit())


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("distance", [5, 500])
def test_of_boxes_that_are_met_at_once_the_first_is_named(order, distance):
    boxes = [RoundedBox(0, 0, 10, 10, 2), RoundedBox(-30, -1, 6, 4, 1), RoundedBox(4, -2, 50, 9, 0)]
    behind, aside = RoundedBox(0, 1, 10, 10, 2), RoundedBox(40, -600, 50, -590, 2)
    listed = [behind, aside, *(boxes[number] for number in order)]
    found = g.sweep_many([(5, -2 - distance)] * 3, (0, 2 * distance), listed)
    assert (found.t.tolist(), found.box.tolist()) == ([0.5] * 3, [2] * 3)


@pytest.mark.parametrize("order", [1, -1])
def test_a_tie_gives_the_normal_of_the_box_that_is_named(order):
    pairs = [(RoundedBox(10, 0, 20, 20, 2), [-1, 0]), (RoundedBox(0, 10, 20, 20, 2), [0, -1])]
    boxes, normals = zip(*pairs[::order], strict=True)
    found = g.sweep_many((0, 0), (16, 16), boxes)
    assert (found.box[0], found.normal[0].tolist()) == (0, normals[0])


def random_boxes(random, number):
    corners = [(number(0, 100), number(0, 100)) for _ in range(random.randint(1, 12))]
    return [
        RoundedBox(x, y, x + number(1, 30), y + number(1, 30), random.choice([0, 3, 8]))
        for x, y in corners
    ]


@pytest.mark.parametrize("seed", range(40))
def test_many_at_once_agrees_with_one_at_a_time(seed):
    random = Random(seed)
    number = random.randint if seed % 2 else random.uniform
    boxes = random_boxes(random, number)
    starts = [(number(-20, 140), number(-20, 140)) for _ in range(200)]
    steps = [Vec(number(-9, 9), number(-9, 9)) * random.choice([1, 20]) for _ in starts]
    found = g.sweep_many(starts, steps, boxes, until=2)
    assert np.isfinite(found.t).any()
    for start, step, t, box, normal in zip(starts, steps, *found, strict=True):
        touches = [g.sweep(start, step, box) for box in boxes]
        assert t == pytest.approx(min((x.t for x in touches if x and x.t <= 2), default=math.inf))
        if t < math.inf:
            assert tuple(normal) == pytest.approx(touches[box].normal, abs=1e-6)


def test_the_size_of_a_batch_changes_no_answer(monkeypatch):
    random = Random(0)
    boxes = random_boxes(random, random.randint)
    starts, steps = np.random.default_rng(0).integers(-150, 150, (2, 300, 2))
    steps[20:40] = 0
    whole = g.sweep_many(starts, steps, boxes)
    monkeypatch.setattr(many, "_BATCH", 7)
    assert np.isfinite(whole.t).any()
    assert all(map(np.array_equal, whole, g.sweep_many(starts, steps, boxes)))


@pytest.mark.parametrize("seed", range(25))
def test_no_free_place_is_nearer_than_the_one_found(seed):
    random = Random(seed)
    boxes = random_boxes(random, random.randint) + random_boxes(random, random.uniform)
    start = boxes[0].bounds.centre + (0.3, 0.2)
    place = nearest_free_place(
        start,
        lambda area: [b for b in boxes if min(g.rect_overlap(b.bounds, area)) >= 0],
    )
    assert min(box.distance(place) for box in boxes) >= -1e-7
    for share in (0.5, 0.9, 0.995):
        ring = (
            start + Vec.polar((place - start).length * share, degrees) for degrees in range(360)
        )
        assert all(min(box.distance(point) for box in boxes) < 0 for point in ring)
