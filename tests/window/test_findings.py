"""The Findings panel on a game's log, in the real window."""

from pathlib import Path

from imgui_bundle import imgui

from flights import SOLID, Flight
from games import Game
from helpers import write_lines


def settled(w):
    w.until(lambda: w.bench.analysis.settled)
    w.frames(6)
    return w


def panel():
    return imgui.internal.find_window_by_name("Findings")


def flips_y(**habits):
    return str(write_lines("run.jsonl", Game("overlap-flip", 3000, **habits).lines()))


def test_faults_with_one_cause_share_a_row_that_leads_to_the_clearest(window):
    w = settled(window(flips_y(velocity=False)))
    faults, clearest = w.bench.analysis.diagnoses[0]
    assert len(faults) > 2
    assert f"finding {len(w.bench.analysis.diagnoses)}" not in w.places
    w.click("cause 0 clearest")
    assert w.bench.fault_on_show is clearest
    w.click("cause 0")
    w.click("cause 0 fault 1")
    assert w.bench.fault_on_show is faults[1]


def test_the_panel_grows_to_show_a_diagnosis_and_shrinks_for_the_next_file(window):
    w = settled(window("corner"))
    height = panel().size.y
    w.app.controller.files.open(Path(flips_y()))
    settled(w)
    assert (panel().size.y > height + 50, panel().scroll_max.y) == (True, 0)
    w.app.controller.files.open("corner")
    settled(w)
    assert panel().size.y == height


def test_the_grown_height_is_not_saved(window):
    settled(window("corner"))
    height = panel().size.y
    settled(window(flips_y()))
    settled(window("corner"))
    assert panel().size.y == height


def test_a_log_in_which_nothing_can_be_judged_gets_no_pass(window):
    Flight((130, 60), SOLID | {"rotation": 30}).fly((0, 4), 5).fly((4, -1), 9).recorded()
    w = settled(window("run.jsonl"))
    assert w.bench.analysis.judged_nothing
    assert "run note 0" in w.places
