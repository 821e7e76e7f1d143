"""A hunt in the window is fired again when the solver's file is saved."""

import pytest

from carom.plugin.template import template
from hands import Hands
from helpers import ROOT, write


@pytest.fixture
def hands():
    write("mine.py", template("overlap-flip"))
    hands = Hands(str(ROOT / "tests/data/hunts/pong-court.toml"), "mine.py")
    hands.panels.visible.add("Hunt")
    hands.hunter.start(True, 125, 0)
    hands.until(lambda: hands.hunter.examples and not hands.hunter.is_running)
    yield hands
    hands.close()


def after_saving(hands, text):
    hunter, last = hands.hunter, hands.hunter.hunt
    write("mine.py", text)
    hands.looks()
    hands.until(lambda: hunter.hunt is not last and not hunter.is_running)
    return hunter.hunt


def test_each_save_is_compared_with_the_one_before(hands):
    faulty = hands.hunter.hunt.counts.total()
    assert after_saving(hands, template("exact")).changes == {"mended": faulty}
    assert {example.status for example in hands.hunter.examples} == {"mended"}
    assert after_saving(hands, template("overlap-flip")).changes == {"new": faulty}
    assert after_saving(hands, template("overlap-flip") + "\n").changes == {"still": faulty}


def test_a_save_that_does_not_load_mends_nothing_and_is_passed_over(hands):
    faulty = hands.hunter.hunt.counts.total()
    assert not after_saving(hands, "def step(ball, blocks:").changes
    assert "mine.py" in str(hands.hunter.work.error)
    assert after_saving(hands, template("exact")).changes == {"mended": faulty}
