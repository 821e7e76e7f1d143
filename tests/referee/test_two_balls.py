"""A bounce off another ball is not judged."""

from carom import Arena, Ball, Recording, Rect, Scene, judge
from carom.geometry import Vec
from carom.run.measured import Measured


def test_a_ball_that_another_knocks_back_to_the_wall_is_not_stuck():
    own = [Vec(5, -0.54)] * 6 + [Vec(5, 0.54), Vec(5.3, -0.75)] + [Vec(5.3, 0.75)] * 6
    other = [Vec(-1.44, -2.32)] * 7 + [Vec(-1.74, -1.03)] * 7
    places = Vec(297, 9.74), Vec(339, 37.11)
    frames = []
    for velocities in zip(own, other, strict=True):
        pairs = list(zip(places, velocities, strict=True))
        frames.append([Ball(*at, *v, 14, 14, "round") for at, v in pairs])
        places = [Vec(at.x + v.x, max(7, at.y + v.y)) for at, v in pairs]
    run = Recording(Scene(arena=Arena(Rect(0, 0, 480, 360)), balls=tuple(frames[0])))
    for balls in frames:
        run.add_frame([(ball, False) for ball in balls], [])
    run.measured = Measured()
    run.settle()
    assert "stuck" not in [found.kind for found in judge(run)]
