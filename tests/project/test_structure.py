"""What import-linter cannot hold: who may change the workbench, and who may ask a run's class."""

import re

from helpers import ROOT


def lines_matching(pattern, *folders):
    return [
        f"{path.name}: {line.strip()}"
        for folder in folders
        for path in (ROOT / folder).rglob("*.py")
        for line in path.read_text("utf-8").splitlines()
        if re.search(pattern, line)
    ]


def test_the_workbench_is_changed_only_by_its_commands():
    assert lines_matching(r"^\s*(self\._?)?bench(\.\w+)+(, [\w.]+)* [-+|&^]?= ", "visualizer") == []


def test_a_run_is_asked_what_it_can_do_and_not_what_it_is():
    pattern = (
        r'\.recorded\b|solver [!=]= "recording"|isinstance\(.*(Simulation|Recording|RemoteRun)'
    )
    assert lines_matching(pattern, "core", "visualizer") == []
