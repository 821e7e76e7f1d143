"""The loggers in examples/ are run, in a locale that writes a decimal comma."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import carom
from helpers import ROOT

LOGGERS = ROOT / "examples/loggers"
COMMANDS = {
    "carom_log.js": ["node carom_log.js"],
    "carom_log.lua": ["lua5.4 carom_log.lua"],
    "carom_log.c": ["gcc -std=c99 -Wall -Wextra -Werror carom_log.c -o demo", "./demo"],
    "CaromLog.java": ["javac CaromLog.java", "java -Duser.language=de CaromLog"],
    "CaromLog.cs": ["mcs -warnaserror CaromLog.cs", "mono CaromLog.exe"],
    "carom_log.gd": ["godot3-server --script carom_log.gd"],
}


def need(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"{missing[0]} is missing; scripts/soak prints how to get it")


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    need("localedef")
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("the package locales is missing; scripts/soak prints how to get it")
    folder = tmp_path_factory.mktemp("locale")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    # Godot writes to its home.
    environment = os.environ | {"LOCPATH": str(folder), "HOME": str(folder)}
    environment |= dict.fromkeys(("LANG", "LC_ALL"), "de_DE.UTF-8")
    assert subprocess.check_output(["locale", "decimal_point"], env=environment) == b",\n"
    return environment


def test_every_logger_has_a_command():
    assert {path.name for path in LOGGERS.iterdir()} == set(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_its_demo_gives_a_good_bounce_and_a_tunnel(name, german, cli):
    commands = [command.split() for command in COMMANDS[name]]
    need(*(words[0] for words in commands if words[0] != "./demo"))
    # Debian has only Godot 3.
    source = re.sub(r"\S.*  # Godot 3: ", "", (LOGGERS / name).read_text("utf-8"))
    Path(name).write_text(source, "utf-8")
    for words in commands:
        subprocess.run(words, env=german, check=True, timeout=120)

    status, out, _ = cli("check", "run.jsonl", "--json")
    found = [(finding["kind"], finding["frame"]) for finding in json.loads(out)["findings"]]
    assert (status, found) == (1, [("tunnel", 10)])
    run = carom.load_recording("run.jsonl")
    assert run.ball_at(5) == carom.Ball(67.5, 152, 1.5, -20, 8, 8)
    assert run.scene.arena.rect == (0, 0, 200, 200)
    assert {block.paddle: block.rect for block in run.blocks_at(0) if not block.wall} == {
        False: (50, 60, 60, 4),
        True: (40, 180, 60, 8),
    }
