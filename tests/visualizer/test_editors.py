"""A file opens at its line. The editors are stand-ins that note their arguments."""

import os
import sys
import time
from pathlib import Path

import pytest

from carom import CaromError
from carom_visualizer import editors, system
from carom_visualizer.editors import open_in_editor

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")


@pytest.fixture(autouse=True)
def _only_stand_ins(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", os.pathsep.join(str(tmp_path / name) for name in ("bin", "sbin")))
    monkeypatch.delenv("CAROM_EDITOR", raising=False)
    monkeypatch.setattr(system, "is_macos", lambda: False)
    monkeypatch.setattr(editors, "_FAILS_WITHIN", 20)


def install(name, then="", folder="bin"):
    program = Path(folder, name)
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_text(f'#!/bin/sh\nprintf "%s\\n" "${{0##*/}}" "$@" > called\n{then}\n')
    program.chmod(0o755)


def called():
    return Path("called").read_text().replace(f"{Path.cwd()}/", "/").splitlines()


@pytest.mark.parametrize(
    ("chosen", "arguments", "has_line"),
    [
        ("code", "--goto /game.py:12", True),
        ("cursor -r", "-r --goto /game.py:12", True),
        ("subl", "/game.py:12", True),
        ("bin/zed", "/game.py:12", True),
        ("pycharm.sh", "--line 12 /game.py", True),
        ("kate", "--line 12 /game.py", True),
        ("gvim", "+12 /game.py", True),
        ("Notepad++.exe", "-n12 /game.py", True),
        ("mine --at={line} {file} -x", "--at=12 /game.py -x", True),
        ("mine -l {line}", "-l 12 /game.py", True),
        ("code {file}", "/game.py", False),
        ("mine", "/game.py", False),
    ],
)
def test_the_chosen_editor_gets_the_line_in_its_own_way(chosen, arguments, has_line, monkeypatch):
    install(name := Path(chosen.split()[0]).name)
    monkeypatch.setenv("CAROM_EDITOR", chosen)
    assert open_in_editor(Path("game.py"), 12) is has_line
    assert called() == [name, *arguments.split()]


def test_with_no_line_a_command_that_needs_one_gets_the_first(monkeypatch):
    install("mine")
    monkeypatch.setenv("CAROM_EDITOR", "mine +{line} {file}")
    assert not open_in_editor(Path("game.py"))
    assert called() == ["mine", "+1", "/game.py"]


def test_an_installed_editor_is_preferred_only_for_a_line():
    install("xdg-open")
    install("zed", folder="sbin")
    assert (open_in_editor(Path("game.py"), 3), called()) == (False, ["xdg-open", "/game.py"])
    install("gedit")
    install("code", "exit 1")
    assert (open_in_editor(Path("game.py"), 3), called()) == (True, ["gedit", "+3", "/game.py"])
    assert (open_in_editor(Path("game.py")), called()) == (False, ["xdg-open", "/game.py"])


@pytest.mark.parametrize("name", ["my game.py", "-w.py", "a;$(b) 'c.py", "{line}.py"])
def test_an_odd_name_arrives_whole(name):
    install("subl")
    assert open_in_editor(Path(name), 3)
    assert called() == ["subl", f"/{name}:3"]


def test_a_name_with_a_colon_is_not_joined_to_a_line():
    install("code")
    assert not open_in_editor(Path("a:1.py"), 3)
    assert called() == ["code", "/a:1.py"]


def test_an_opener_that_fails_at_once_is_reported():
    install("xdg-open", "exit 3")
    with pytest.raises(CaromError, match=r"No editor could be started\. Open game\.py"):
        open_in_editor(Path("game.py"), 3)


def test_an_editor_that_stays_open_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(editors, "_FAILS_WITHIN", 0.05)
    install("gedit", "/bin/sleep 3")
    start = time.monotonic()
    assert open_in_editor(Path("game.py"), 3)
    assert time.monotonic() - start < 2


@pytest.mark.parametrize("chosen", ["{file}", "python3", "py {file}", '"code'])
def test_a_choice_that_is_no_editor_is_refused(chosen, monkeypatch):
    for name in ("python3", "py", "game.py"):
        install(name)
    monkeypatch.setenv("CAROM_EDITOR", chosen)
    with pytest.raises(CaromError, match=r"CAROM_EDITOR (must|has)"):
        open_in_editor(Path("bin/game.py"), 3)
    assert not Path("called").exists()


def test_on_windows_no_odd_name_reaches_a_batch_file(monkeypatch):
    monkeypatch.setattr(system, "is_windows", lambda: True)
    install("notepad.exe")
    install("pycharm.cmd")
    assert (open_in_editor(Path("game.py"), 3), called()[0]) == (False, "notepad.exe")
    install("code.cmd", r'"%~dp0..\Code.exe" "%~dp0..\resources\app\out\cli.js" %*')
    install("Code.exe", folder=".")
    assert open_in_editor(Path("a&b.py"), 3)
    assert called() == ["Code.exe", "--goto", "/a&b.py:3"]
    monkeypatch.setenv("CAROM_EDITOR", "pycharm")
    with pytest.raises(CaromError, match=r"pycharm\.cmd cannot safely"):
        open_in_editor(Path("a&b.py"), 3)
    assert (open_in_editor(Path("game.py"), 3), called()[0]) == (True, "pycharm.cmd")
