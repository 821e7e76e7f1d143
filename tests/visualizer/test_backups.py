"""`carom hunt --out` and `carom learn -o` replace their own files, and back up the user's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from carom_visualizer.export.generated import write_generated
from carom_visualizer.shots import shot

HUNT = ("hunt", "--solver", "clamp-dot", "--shots", 60, "--cores", 1, "--out", "out")
LEARN = ("learn", "joggle", "-o", "out/post.md")


def files():
    return {path.name: path.read_bytes() for path in Path("out").iterdir() if path.is_file()}


def test_a_hunt_backs_up_what_was_edited_and_nothing_else(cli):
    cli(*HUNT)
    first = files()
    assert cli(*HUNT, "--seed", 1)[2] == ""
    assert files()["no-bounce.png"] != first["no-bounce.png"]
    assert not [name for name in files() if "backup" in name]
    for name in ("no-bounce.toml", "test_no_bounce.py"):
        Path("out", name).write_bytes(b"# mine\n" + first[name])
    Image.new("RGB", (9, 9)).save("out/no-bounce.png")
    edited = files()
    _, out, err = cli(*HUNT, "--json")
    backups = {name: data for name, data in files().items() if "backup" in name}
    assert backups == {
        "no-bounce_backup.toml": edited["no-bounce.toml"],
        "no-bounce_backup.png": edited["no-bounce.png"],
        "test_no_bounce_backup.py": edited["test_no_bounce.py"],
    }
    assert all(name in err for name in backups)
    for fault in json.loads(out)["faults"]:
        assert (cli("check", fault["scene"])[0], cli("run", fault["figure"])[0]) == (1, 0)
    collect = [sys.executable, "-m", "pytest", "--collect-only", "-q", "out"]
    collected = subprocess.run(collect, capture_output=True, text=True, timeout=120)
    assert collected.returncode == 0
    assert "test_no_bounce_backup.py::test_no_bounce" in collected.stdout


def test_a_lesson_backs_up_the_users_post(cli):
    Path("out").mkdir()
    Path("out/post.md").write_bytes(b"My draft")
    status, _, err = cli(*LEARN)
    assert (status, files()["post_backup.md"]) == (0, b"My draft")
    assert "post_backup.md" in err
    before = files()
    assert (cli(*LEARN)[2], files()) == ("", before)
    shutil.copy("out/post-2.png", "out/post-1.png")
    Path("out/post.md").write_bytes(before["post.md"] + b"More")
    cli(*LEARN)
    added = {
        "post-1_backup.png": before["post-2.png"],
        "post_backup2.md": before["post.md"] + b"More",
    }
    assert files() == before | added


def backups_from_writing(name, data):
    made = []
    write_generated(Path(name), data, lambda _, backup: made.append(backup.read_bytes()))
    return made


@pytest.mark.parametrize("name", ["a.md", "a.toml", "a.py", "a.png"])
def test_a_file_with_no_checksum_is_the_users_unless_it_is_the_same(name):
    old, new = (
        shot(preset, size=(99, 99)).png() if name == "a.png" else f"{preset}\n".encode()
        for preset in ("corner", "seam")
    )
    Path(name).write_bytes(new)
    assert backups_from_writing(name, new) == []
    assert backups_from_writing(name, old) == []
    Path(name).write_bytes(old)
    assert backups_from_writing(name, new) == [old]
    assert len(os.listdir()) == 2


def test_other_line_ends_are_not_an_edit():
    backups_from_writing("a.py", b"x = 1\n")
    Path("a.py").write_bytes(Path("a.py").read_bytes().replace(b"\n", b"\r\n"))
    assert backups_from_writing("a.py", b"x = 2\n") == []
