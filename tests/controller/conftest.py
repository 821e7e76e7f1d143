import dataclasses

import pytest

from carom_visualizer.sources import open_source
from hands import Hands


@pytest.fixture
def hands():
    made = []

    def make(*arguments):
        made.append(Hands(*arguments))
        return made[-1]

    yield make
    for controller in made:
        controller.close()


@pytest.fixture
def opened(recorded, hands, cli):
    """Opens the run of the example or of one of `runner/games`, with its Code panel in sight."""

    def open_run(name="rects", is_named=True):
        game = "breakout.py" if name == "example" else recorded(name)
        if name == "example":
            cli("example")
            cli("record", game, "--auto", "--frames", 400)
        source = open_source("run.jsonl")
        if is_named:
            source = dataclasses.replace(source.with_game(game, None), checks_game=False)
        h = hands(source)
        h.panels.note_visible({"Code"})
        h.until(lambda: h.bench.analysis.settled)
        return h

    return open_run
