"""Every writer replaces Carom's own files, and backs up the user's."""

import dataclasses
import errno
import json
import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from PIL import Image

import carom
from carom.files import backups
from carom.files.home import home
from carom_visualizer.export.picture import ENDINGS, VIDEO_ENDINGS
from carom_visualizer.lessons.progress import Progress
from carom_visualizer.shots import shot
from hands import Hands
from helpers import ROOT, scene, write

HUNT = ("hunt", "--solver", "clamp-dot", "--shots", 12, "--cores", 1, "--out", "out")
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
    kept = {name: data for name, data in files().items() if "backup" in name}
    assert kept == {
        "no-bounce_backup.toml": edited["no-bounce.toml"],
        "no-bounce_backup.png": edited["no-bounce.png"],
        "test_no_bounce_backup.py": edited["test_no_bounce.py"],
    }
    assert all(name in err for name in kept)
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


def check_the_rule(name, write_file):
    """`write_file(n)` writes its version number n, and gives what the user was told."""
    path, before = Path(name), set(os.listdir())
    first, second = (path.with_stem(f"{path.stem}_backup{n}") for n in ("", 2))
    path.write_bytes(b"# mine")
    assert first.name in write_file(1)
    written = path.read_bytes()
    assert "backup" not in write_file(2)
    assert path.read_bytes() != written
    path.write_bytes(edited := path.read_bytes() + b"\n# my note")
    assert second.name in write_file(1)
    assert (first.read_bytes(), second.read_bytes()) == (b"# mine", edited)
    assert set(os.listdir()) - before == {name, first.name, second.name}


@pytest.mark.parametrize("ending", ENDINGS)
def test_shot(cli, ending):
    if ending in VIDEO_ENDINGS and not shutil.which("ffmpeg"):
        pytest.skip("a video needs ffmpeg")
    small = ("--frames", "0-1", "--size", "320x200", "--pause-at", "none")
    command = ("shot", "face-hit", "-o", f"a{ending}", *small, "--caption")
    check_the_rule(f"a{ending}", lambda n: cli(*command, n)[2])


@pytest.mark.parametrize("name", ["a.toml", "a.json", "a.svg"])
def test_saving_from_python(name):
    def save(n):
        made = scene([n, 1], [1, 1])
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            shot(made, name) if name == "a.svg" else carom.save(made, name)
        return " ".join(str(warning.message) for warning in caught)

    check_the_rule(name, save)


def test_the_table_of_a_class(cli):
    Path("class").mkdir()

    def tabulate(n):
        Path("class/a.json").write_bytes(Progress(name=f"Pupil {n}").to_json())
        return cli("learn", "--progress", "class", "-o", "class.csv")[2]

    check_the_rule("class.csv", tabulate)


def test_a_lesson_as_a_page_and_as_a_site(cli):
    def publish(n, *where):
        text = f'title = "Lesson {n}"\n[[steps]]\nscene = "face-hit"\ntext = "Look."\n'
        return cli("learn", write("mine.toml", text), *where)[2]

    Path("mine.toml").touch()
    check_the_rule("post.html", lambda n: publish(n, "-o", "post.html"))
    publish(0, "--site", ".")
    os.remove("index.html")
    check_the_rule("index.html", lambda n: publish(n, "--site", "."))


def test_the_window_exports_and_hands_in_progress():
    h = Hands("face-hit")

    def export(n):
        h.exports.save_as(Path("a.svg"), dataclasses.replace(h.exports.options, caption=str(n)))
        h.until(lambda: not h.exports.running)
        return h.said

    def hand_in(n):
        h.modes.progress.save()
        h.prompts.enter(f"Pupil {n}")
        h.prompts.choose(Path("a.json"))
        return h.said

    check_the_rule("a.svg", export)
    check_the_rule("a.json", hand_in)
    h.close()


def test_save_as_backs_up_another_file_and_what_is_saved_is_the_users_work():
    h, path = Hands("face-hit"), Path("a.toml")
    path.write_bytes(b"# mine")
    h.files.save_as()
    h.prompts.choose(path)
    assert "a_backup.toml" in h.said
    assert backups_from_writing(path, saved := path.read_bytes()) == []
    h.files.save()
    assert (sorted(os.listdir()), path.read_bytes()) == (["a.toml", "a_backup.toml"], saved)
    assert backups_from_writing(path, b"# a hunt's scene") == [saved]
    h.close()


def backups_from_writing(name, data):
    said = []
    backups.write(name, data, said.append)
    return [Path(sentence.split()[-1]).read_bytes() for sentence in said]


def test_a_file_with_no_receipt_is_the_users_unless_it_is_the_same_or_empty():
    for old in (b"", b"new"):
        Path("a.csv").write_bytes(old)
        assert backups_from_writing("a.csv", b"new") == []
    shutil.copy("a.csv", "b.csv")
    assert backups_from_writing("b.csv", b"newer") == [b"new"]


def test_other_line_ends_are_not_an_edit():
    backups_from_writing("a.py", b"x = 1\n")
    Path("a.py").write_bytes(b"x = 1\r\n")
    assert backups_from_writing("a.py", b"x = 2\n") == []


@pytest.mark.parametrize("name", ["a.md", "a.toml", "a.png"])
def test_a_stored_file_with_a_checksum_in_it_is_caroms_until_it_is_edited(name):
    stored = (ROOT / "tests/data/checksums" / name).read_bytes()
    for data, kept in ((stored, []), (b" " + stored, [b" " + stored])):
        Path(name).write_bytes(data)
        assert backups_from_writing(name, b"new") == kept


def test_a_damaged_or_expired_receipt_only_costs_a_backup():
    backups_from_writing("a.csv", b"1")
    (receipt,) = home().glob("receipts/*/*")
    receipt.write_bytes(b"\xff what")
    assert backups_from_writing("a.csv", b"2") == [b"1"]
    os.utime(shutil.copy(receipt, receipt.with_name("expired")), (1e9, 1e9))
    assert backups_from_writing("a.csv", b"3") == []
    assert list(home().glob("receipts/*/*")) == [receipt]


def test_if_the_backup_fails_nothing_is_replaced(monkeypatch):
    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("a.csv").write_bytes(b"mine")
    monkeypatch.setattr(shutil, "copyfileobj", fill_the_disk)
    with pytest.raises(carom.CaromError, match="no space left"):
        backups_from_writing("a.csv", b"new")
    assert (os.listdir(), Path("a.csv").read_bytes()) == (["a.csv"], b"mine")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes, and shorter paths")
def test_the_backup_of_a_private_file_is_private_even_with_the_longest_name():
    path = Path("a" * 251 + ".csv")
    path.write_bytes(b"mine")
    path.chmod(0o600)
    assert backups_from_writing(path, b"new") == [b"mine"]
    assert [file.stat().st_mode & 0o777 for file in Path().iterdir()] == [0o600] * 2
