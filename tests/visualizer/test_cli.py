import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import carom
from carom_visualizer.figure.fonts import font_file, symbol_font_file
from carom_visualizer.presets import find_preset
from helpers import BRICK, scene, write, write_recording


def test_help_and_version(cli):
    assert cli("--version")[:2] == (0, f"carom {carom.__version__}\n")
    status, out, _ = cli("--help")
    assert status == 0
    assert all(
        command in out
        for command in ("view", "run", "check", "shot", "hunt", "play", "learn", "new")
    )


@pytest.mark.parametrize(
    ("command", "name"), [("presets", "corner-slip"), ("solvers", "clamp-dot")]
)
def test_listings(cli, command, name):
    assert name in cli(command)[1]
    assert name in [row["name"] for row in json.loads(cli(command, "--json")[1])]


def test_run_prints_what_to_dict_gives(cli):
    status, out, err = cli("run", "SEAM", "--solver", "Exact", "--frames", 4, "--json")
    assert (status, err) == (0, "")
    assert json.loads(out) == carom.simulate(find_preset("seam").scene, "exact", 4).to_dict()
    assert cli("run", "seam")[1].splitlines()[3].split() == [
        "2",
        "0",
        "104.000",
        "88.000",
        "-14.000",
        "-21.000",
        "left",
    ]


def test_check_exits_with_one_on_a_fault_only(cli):
    status, out, _ = cli("check", "fast-ball", "--json")
    assert (status, [f["kind"] for f in json.loads(out)["findings"]]) == (1, ["tunnel"])
    assert cli("check", "fast-ball", "--solver", "exact")[:2] == (
        0,
        "No fault in 6 frames under exact.\nJudged 1 bounce.\n",
    )
    assert cli("check", "corner")[0] == 0  # it has a note


def test_a_recording_by_any_ending(cli):
    path = write_recording("run.txt", carom.simulate(find_preset("side-hit").scene))
    status, out, _ = cli("check", path)
    assert status == 1
    assert "fault wrong-side, frame 2" in out
    assert "Most like overlap-flip" in out
    assert cli("check", path, "--frames", 1)[0] == 0
    assert len(json.loads(cli("run", path, "--frames", 3, "--json")[1])["frames"]) == 4
    status, _, err = cli("check", path, "--solver", "exact")
    assert status == 2
    assert "Copy to a scene" in err


def test_a_users_prints_keep_out_of_the_json():
    write(
        "mine.py",
        "import os\nprint('loading')\ndef step(ball, "
        "blocks):\n    os.write(1, b'raw')\n    ball.move()",
    )
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "carom_visualizer",
            "run",
            "corner",
            "--solver",
            "mine.py",
            "--json",
        ],
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout)["solver"] == "mine.py"
    assert done.stderr.startswith("loading\nraw")


def test_a_solver_that_fails_is_a_fault_to_check_and_bad_input_to_run(cli):
    write("mine.py", "def step(ball, blocks):\n    1 / 0")
    status, out, _ = cli("check", "corner", "--solver", "mine.py")
    assert status == 1
    assert "mine.py, line 2: ZeroDivisionError" in out
    assert cli("run", "corner", "--solver", "mine.py")[0] == 2
    write("mine.py", "\nx = = 1")
    for command in ("check", "run", "hunt"):
        status, _, err = cli(command, "corner", "--solver", "mine.py")
        assert status == 2
        assert "mine.py, line 1: SyntaxError" in err


def test_a_users_text_is_neither_markup_nor_an_escape(cli):
    carom.save(
        scene([130, 82], [0, 5], BRICK | {"id": "[/bold]\x1b[31m:x:"}, solver="clamp-dot"), "a.toml"
    )
    for command in ("check", "run"):
        assert (
            "[/bold] [31m:x:"
            in cli(command, "a.toml", *["--solver", "exact"] * (command == "run"))[1]
        )


def test_new_never_writes_over_a_file(cli):
    assert cli("new", "mine.py", "--from", "segment")[0] == 0
    before = Path("mine.py").read_text("utf-8")
    assert cli("new", "mine.py")[0] == 2
    assert Path("mine.py").read_text("utf-8") == before


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("run corner-slp", "did you mean corner-slip"),
        ("run nowhere.toml", "nowhere.toml: no such file"),
        ("run bad.toml", "bad.toml: balls[0].radius: must be a number"),
        ("bad.toml", "bad.toml: balls[0].radius"),
        ("run .", "folder"),
        ("chek corner", "unknown command 'chek'; did you mean check"),
        ("run mine.py", "--solver mine.py"),
        ("run corner --solver exakt", "did you mean exact"),
        ("run corner --solver gone.py", "gone.py: no such file"),
        ("run corner --frames -1", "frames"),
        ("run corner --frames 99999999", "10,000,000"),
        ("shot corner -o a.bmp", "cannot export to .bmp"),
        ("shot corner -o a.png --size 12", "size: must look like"),
        ("shot corner -o a.png --size 0x9", "size: 0x9 is too small"),
        ("shot corner -o a.png --size 20000x99", "16,384"),
        ("shot corner -o a.png --scale 16", "16,384"),
        ("shot corner -o a.png --scale 10", "too much memory"),
        ("shot corner -o a.png --scale nan", "scale"),
        ("shot corner -o a.png --frame 99", "no frame 99"),
        ("shot corner -o a.png --frame -1", "frame"),
        ("shot corner -o a.png --stage 9", "only 4 stages"),
        ("shot corner -o a.png --theme drak", "did you mean dark"),
        ("shot corner -o a.png --layers +gird", "did you mean grid"),
        ("shot corner -o a.png --crop 1,2,3", "crop"),
        ("shot level -o a.png --frames 0-99", "at most 12"),
        ("shot corner -o no/a.png", "folder does not exist"),
        ("hunt", "--solver"),
        ("hunt --solver exact --out bad.toml", "must be a folder"),
        ("learn 99", "unknown lesson"),
        ("new mine.txt", "must end in .py"),
    ],
)
def test_bad_input_is_status_two_and_names_the_cause(cli, words, said):
    write("bad.toml", "[[balls]]\nposition = [1, 2]\nradius = 'big'")
    status, out, err = cli(*words.split())
    assert (status, out) == (2, "")
    assert said in err
    assert os.listdir() == ["bad.toml"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has no display at times")
@pytest.mark.parametrize("display", [None, ":4321"])
def test_no_display_is_a_short_message_with_the_way_out(display):
    environment = {k: v for k, v in os.environ.items() if k != "DISPLAY"} | (
        {"DISPLAY": display} if display else {}
    )
    done = subprocess.run(
        [sys.executable, "-m", "carom_visualizer"], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "carom shot" in done.stderr


def test_a_picture_says_when_its_solver_only_stands_in(cli):
    write("mine.py", "def step(ball, blocks): ball.move()")
    cli("shot", "corner", "--solver", "mine.py", "-o", "a.png")
    assert "solver file" in cli("check", "a.png")[2]
    assert cli("check", "a.png", "--solver", "exact")[2] == ""
    scene = find_preset("corner-slip").scene
    carom.save(scene.replace(view=carom.View(made_by="recording")), "fork.toml")
    _, out, err = cli("check", "fork.toml")
    assert ("fault no-bounce" in out, "recorded game" in err) == (True, True)


@pytest.mark.skipif(symbol_font_file() == font_file(), reason="imgui-bundle 1.92.5 lacks the font")
def test_signs_in_a_caption_are_drawn_and_letters_that_may_not_be_are_named(cli):
    assert cli("shot", "corner", "-o", "a.png", "--caption", "v → v′ ✓")[2] == ""
    assert "日" in cli("shot", "corner", "-o", "a.png", "--caption", "日")[2]


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("run level --frames 3000", 0),
        ("run corner --json", 0),
        ("check fast-ball", 1),
        ("check corner", 0),
        ("presets", 0),
        ("solvers --json", 0),
        ("learn --list", 0),
        ("new mine.py", 0),
        ("shot corner -o a.svg", 0),
        ("hunt --solver exact --shots 5 --cores 1", 0),
        ("--help", 0),
        ("--version", 0),
    ],
)
def test_a_closed_pipe_changes_neither_the_status_nor_standard_error(words, status):
    done = run_with_closed_pipe(words, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.parametrize("words", ["run nowhere.toml", "run --frames"])
def test_bad_input_is_status_two_even_if_standard_error_is_closed(words):
    assert run_with_closed_pipe(words, stderr=subprocess.STDOUT).returncode == 2


def run_with_closed_pipe(words, stderr):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        command = [sys.executable, "-m", "carom_visualizer", *words.split()]
        return subprocess.run(command, stdout=pipe, stderr=stderr, timeout=120)
