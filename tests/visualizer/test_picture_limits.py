"""The limits of pictures, and the table of all limits in the manual."""

import os
import re
from pathlib import Path

import pytest

from carom import CaromError, limits
from carom.plugin import jobs
from carom.run import stepping
from carom.solvers import exact
from carom_visualizer import shot
from carom_visualizer.export import animation, picture
from carom_visualizer.shots import compose_shot
from helpers import ROOT, scene

TABLE = (ROOT / "docs/scenes.md").read_text("utf-8").partition("## Limits")[2]


def is_in_table(number):
    forms = [f"{number:,.10g}", f"{number / 1e6:g} MB", f"{number / 1e9:g} GB"]
    return any(re.search(rf"[ ±]{re.escape(form)}[ ;]", TABLE) for form in forms)


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_each_named_limit_is_in_the_table(name):
    assert is_in_table(getattr(limits, name))


def test_the_limits_of_solvers_and_commands_are_in_the_table(cli):
    maxima = [int(most) for most in re.findall(r"<=x<=(\d+)", cli("hunt", "--help")[1])]
    assert maxima
    numbers = [jobs.DEADLINE, stepping.MOST_LINES, exact.MOST_CONTACTS, *maxima]
    assert [number for number in numbers if not is_in_table(number)] == []


@pytest.mark.parametrize(
    ("option", "most", "past"),
    [("scale", 16, 16.5), ("decimals", 10, 11), ("size", (16_384, 16), (16_385, 16))],
)
def test_the_range_of_an_option(option, most, past):
    assert shot("corner", **{"size": (99, 99), option: most}).svg().startswith("<svg")
    with pytest.raises(CaromError, match=option):
        shot("corner", **{"size": (99, 99), option: past})
    assert is_in_table(most[0] if option == "size" else most)


class Started(Exception):
    pass


@pytest.fixture
def no_pixels(monkeypatch):
    def start(svg):
        raise Started

    for module in (picture, animation):
        monkeypatch.setattr(module, "rasterise", start)


@pytest.mark.parametrize(
    ("name", "fits", "too_large"),
    [
        ("a.png", {"size": (8192, 8192)}, {"size": (8193, 8192)}),
        ("a.png", {"size": (16_384, 4096)}, {"size": (16_384, 4097)}),
        ("a.png", {"scale": 9}, {"scale": 9.2}),
        ("a.png", {"scale": 7}, {"scale": 7, "strip": "frames", "frames": (1, 12)}),
        ("a.png", {"scale": 8}, {"scale": 8, "compare": ["exact", "segment", "compass"]}),
        ("a.gif", {"size": (4096, 4096)}, {"size": (2049, 2048), "scale": 2}),
    ],
)
@pytest.mark.usefixtures("no_pixels")
def test_too_many_pixels_are_refused_before_any_is_drawn(name, fits, too_large):
    flight = scene([0, 0], [1, 1], solver="clamp-dot")
    with pytest.raises(Started):
        shot(flight, name, **fits)
    with pytest.raises(CaromError, match="too much memory; use a smaller size or scale"):
        shot(flight, name, **too_large)
    assert os.listdir() == []


@pytest.mark.usefixtures("no_pixels")
def test_a_large_svg_is_written_and_a_notebook_shows_it():
    large = shot("corner", "a.svg", size=(16_384, 16_384))
    assert 'width="16384"' in Path("a.svg").read_text("utf-8")
    assert large._repr_png_() is None


def test_a_comparison_counts_the_frames_of_every_solver(monkeypatch):
    monkeypatch.setattr(limits, "COMPARED_BALL_FRAMES", 100)
    flight = scene([0, 0], [1, 1], frames=50)
    assert len(compose_shot(flight, compare=["exact", "segment", "compass"]).runs) == 3
    with pytest.raises(CaromError, match="compare fewer solvers"):
        shot(flight, compare=["segment", "compass", "distance"])
