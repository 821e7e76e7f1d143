"""A game's solid map in a figure."""

import pytest

from carom import Ball, Block, Recording, Rect, Scene
from carom.run.measured import Measured, Outline
from carom_visualizer.export.composition import Composition
from carom_visualizer.export.options import Options
from carom_visualizer.figure.look import DEFAULT_LAYERS, LAYERS
from carom_visualizer.figure.primitives import Group, Maths, Stroke, Text

BRICK = Rect(100, 100, 60, 20)
FACT = "Only $x$ is tested."
CENTRE_ONLY = Outline("brick", BRICK, "centre-only", tuple(BRICK.corners()), FACT)


def graze(measured, y_axis="down"):
    """The ball's edge goes through a brick, and its centre goes past."""
    start = Ball(164, 160, 0, -4, 20, 20, "round")
    run = Recording(Scene(balls=(start,), y_axis=y_axis))
    bricks = [Block("hit", *BRICK), Block("other", *BRICK._replace(x=10))]
    for frame in range(26):
        run.add_frame([(start.at(start.position + start.velocity * frame), False)], bricks)
    run.measured = measured
    run.settle()
    return run


def marks(run, **options):
    return set(Composition(run, Options(**options)).figure.marks)


@pytest.mark.parametrize("y_axis", ["down", "up"])
def test_a_measured_cause_is_drawn_on_its_block_and_its_fact_stays_text(y_axis):
    figure = Composition(graze(Measured((CENTRE_ONLY,)), y_axis), Options()).figure

    def outline(mark):
        start = figure.items.index(Group(mark, figure.marks[mark]))
        strokes = (i for i in figure.items[start:] if type(i) is Stroke and i.closed)
        return Rect.around(*next(strokes).points)

    solid, expected = outline("solid"), outline("solid-expected")
    assert solid.centre == pytest.approx(expected.centre, abs=0.5)
    assert expected.width / solid.width == pytest.approx(80 / 60, abs=0.01)
    assert FACT in [item.text for item in figure.items if type(item) is Text]
    assert not any(type(item) is Maths for item in figure.items)
    assert "solid-others" not in figure.marks


def test_away_from_its_fault_the_map_is_drawn_only_on_request():
    run = graze(Measured((CENTRE_ONLY,), dots=((40, 160),), spacing=10))
    whole = {"solid", "solid-expected", "solid-others", "solid-dots"}
    view = {"frame": 1, "crop": (0, 50, 220, 150)}
    assert whole.isdisjoint(marks(run, **view))
    assert whole <= marks(run, **view, layers=DEFAULT_LAYERS | {"solid"})
    assert whole.isdisjoint(marks(run, layers=DEFAULT_LAYERS - {"cause"}))
    assert whole.isdisjoint(marks(graze(None), layers=LAYERS))
