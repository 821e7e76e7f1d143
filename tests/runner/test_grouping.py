"""Faults are grouped by their first line, and play comes before test shots."""

from carom import Finding
from carom_games.blame.grouping import group_by_line
from carom_games.recording.watched_run import CodeLine, key_of


def fault(kind, frame, clarity=0.0):
    return Finding(kind, frame, frame, [], "", surface="brick", clarity=clarity)


def test_each_line_has_one_group_and_its_example_is_from_play():
    lines = {
        fault("tunnel", 900): 7,
        fault("wrong-side", 10): 3,
        fault("no-bounce", 20): 3,
        fault("wrong-side", 950, clarity=9): 3,
    }
    code = {key_of(f): [CodeLine("game.py", n, "", {}, "", f.frame, 0)] for f, n in lines.items()}
    others = [fault("wrong-side", 30), fault("stuck", 40), fault("late", 5)]
    groups = group_by_line([*lines, *others], code, first_shot=800)
    assert [[f.frame for f in group.faults] for group in groups] == [[10, 20, 30, 950], [40], [900]]
    assert groups[0].clearest.frame == 10
