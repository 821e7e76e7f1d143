"""The camera keeps the ball."""

import pytest

from carom_visualizer.presets import presets
from helpers import write_lines


def is_in_view(h):
    moment, area = h.bench.moment(), h.bench.camera.area
    number = h.bench.selection.ball
    balls = filter(None, (moment.before(number), moment.after(number)))
    return all(area.contains(corner) for ball in balls for corner in ball.rect.corners())


@pytest.mark.parametrize("name", presets())
def test_both_ends_of_the_step_stay_in_view_and_the_first_view_comes_back(hands, name):
    h = hands(name)
    first = h.bench.camera
    for _ in range(12):
        h.keys("Right")
        assert is_in_view(h)
        assert h.bench.camera.zoom >= first.zoom / 3.5
    h.keys(*["Left"] * 12)
    if is_in_view(hands(name)):
        assert h.bench.camera == first


def test_the_users_own_zoom_is_kept(hands):
    h = hands("level")
    h.keys(*["+"] * 8)
    zoom = h.bench.camera.zoom
    for _ in range(10):
        h.keys("Shift+Right")
        assert (is_in_view(h), h.bench.camera.zoom) == (True, zoom)


@pytest.mark.parametrize("name", ["corner", "fast-ball", "joggle"])
def test_playback_follows_the_ball(hands, name):
    h = hands(name)
    h.keys("Space")
    while h.bench.playhead.playing:
        moment = h.bench.moment()
        assert h.bench.camera.area.contains(moment.place_at(0, moment.t))
        h.frame(0.05)
    assert is_in_view(h)


def test_playback_leaves_a_view_that_the_user_has_moved_off_the_ball(hands):
    h = hands("level")
    h.keys("Space")
    h.bench.viewport.move(h.bench.camera.panned((5000, 0)))
    camera = h.bench.camera
    h.frame(0.2)
    assert h.bench.camera == camera


def test_undo_brings_the_view_back_with_the_frame(hands):
    h = hands("level")
    h.keys("N", "Z", "B", *["Shift+Right"] * 4, "Ctrl+Z")
    assert (h.bench.frame, is_in_view(h), h.said) == (37, True, "")


def test_playback_finds_the_ball_again_when_it_is_served_after_a_loss(hands):
    arena = {"rect": [0, 0, 400, 300], "open": ["bottom"]}
    lost = [{"position": [200, 250 + 5 * n], "velocity": [0, 5], "radius": 5} for n in range(40)]
    served = [{"position": [30 + n, 100], "velocity": [1, 0], "radius": 5} for n in range(60)]
    write_lines(
        "run.jsonl", [{"format": 1, "arena": arena}, *({"balls": [b]} for b in lost + served)]
    )
    h = hands("run.jsonl")
    h.keys("R", "Right", "Z", "Space")
    while h.bench.frame < 60:
        h.frame(0.1)
    assert h.bench.camera.area.contains(h.bench.chosen_ball.position)
