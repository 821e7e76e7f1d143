"""Progress that is kept, handed in, and made into a table."""

import csv
import json
from pathlib import Path

import pytest

from carom.files.home import home
from carom_visualizer.controller.commands import built_in_lessons
from courses import Learner
from hands import Hands
from helpers import write
from progress_files import save_progress


def handed_in(file, name, **results):
    record = {"title": "Reflection", "tasks": 4, "results": results}
    data = {"kind": "carom-progress", "format": 1, "name": name, "lessons": {"reflection": record}}
    return write(file, json.dumps(data))


def test_progress_outlasts_the_window_and_the_course_goes_on_from_it(cli):
    learner = Learner("1.1")
    learner.drag(learner.tip(), (40, 40))
    learner.settle()
    Learner("1.2").press("show")
    later = Hands()
    later.modes.learn()
    assert later.lessons.course.number == 2
    assert "1 of 5 solved, 1 shown" in cli("learn", "--list")[1]
    assert not built_in_lessons(later.modes)[2].checked()
    assert built_in_lessons(later.modes)[0].title == "Go on with the course"
    for place, action in (("1.3", "show"), ("1.4", "show"), ("1.5", "choose 0")):
        Learner(place).press(action)
    assert [one.checked() for one in built_in_lessons(later.modes)[2:4]] == [True, False]


def test_a_damaged_file_of_progress_is_kept_as_a_backup():
    home().mkdir()
    write(home() / "progress.json", '{"kind": "carom-progress", "lessons": ')
    Learner("1.1").press("show")
    assert (home() / "progress_backup.json").read_text().endswith('"lessons": ')
    assert Learner("1.1").course.record.shown == 1


def test_a_saved_file_is_read_by_the_class_table(cli):
    learner = Learner("1.5")
    learner.press("choose 2")
    save_progress(learner, "Pupil [red]", "a.json")
    handed_in("b.json", "=1+1", a="solved", b="shown", c="shown")
    status, out, _ = cli("learn", "--progress", "a.json", "b.json")
    assert status == 0
    assert [" ".join(line.split()) for line in out.splitlines()[:3]] == [
        "Name Solved Shown 1 2",
        "=1+1 1 2 - 1+2/4",
        "Pupil [red] 1 0 1+0/5 -",
    ]
    assert cli("learn", "--progress", ".", "-o", "class.csv")[0] == 0
    rows = list(csv.reader(Path("class.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1] == ["'=1+1", "1", "2", "", "", "", "1", "2", "4"]


@pytest.mark.parametrize(
    "text",
    ["", "{}", '["carom-progress"]', '{"kind": "carom-progress", "lessons": {"a": 1}}'],
)
def test_one_bad_file_is_named_and_the_rest_of_the_class_is_shown(cli, text):
    handed_in("good.json", "Pupil 1", a="solved")
    write("bad.json", text)
    status, out, err = cli("learn", "--progress", "bad.json", "good.json")
    assert (status, "bad.json" in err, "Pupil 1" in out) == (2, True, True)
