"""A wheel and a git URL, installed outside the checkout, both run with their presets and manual."""

import os
import shutil
import subprocess
import sys

import pytest

from helpers import ROOT

USE = """
from pathlib import Path
import carom, carom_presets, carom_visualizer, carom_visualizer.cli as cli
from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.manual import write_manual
from carom_visualizer.play.setup import levels
assert all("site" in Path(module.__file__).parts for module in (carom, carom_presets, cli))
assert len(levels()) == 5 and open_lesson("9").steps
assert (write_manual() / "docs/images/window.png").is_file()
carom_visualizer.shot("seam", "seam.html", frames=(1, 1))
cli.main(["shot", "seam", "-o", "seam.png"])
"""


def run(*words, **options):
    return subprocess.run(
        [str(word) for word in words], check=True, capture_output=True, text=True, **options
    ).stdout


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_it_runs_outside_the_checkout(how, tmp_path):
    if how == "git" and not shutil.which("git"):
        pytest.skip("git is not installed")
    copy = tmp_path / "copy"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    if how == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", copy)
        (what,) = (tmp_path / "dist").glob("*.whl")
    else:
        for words in (
            ["init"],
            # Otherwise a commit may start packing in the background, while the folder is deleted.
            ["config", "maintenance.auto", "false"],
            ["config", "gc.auto", "0"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Test"],
        ):
            run("git", "-C", copy, *words)
        what = f"git+{copy.as_uri()}"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        "site",
        what,
    )
    shutil.rmtree(copy)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    run(sys.executable, "-c", USE, env=environment)
    assert "seam" in run(tmp_path / "site/bin/carom", "presets", env=environment)
    run(tmp_path / "site/bin/carom", "example", env=environment)
    assert "def bounce" in (tmp_path / "breakout.py").read_text("utf-8")
    assert (tmp_path / "seam.png").stat().st_size > 10_000
    assert (tmp_path / "seam.html").stat().st_size > 300_000  # with the sources that it runs


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has no display at times")
def test_with_no_display_scripts_run_exports_the_opening_scene(tmp_path):
    # A stand-in environment that is already "installed", and whose `carom` is the one under test.
    venv = tmp_path / "venv"
    (venv / "bin").mkdir(parents=True)
    (venv / "bin/carom").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m carom_visualizer "$@"')
    (venv / "bin/python").write_text("#!/bin/sh")
    for program in (venv / "bin").iterdir():
        program.chmod(0o755)
    (tmp_path / "carom-corner.png").write_text("mine")
    out = run(
        ROOT / "scripts/run",
        env={k: v for k, v in os.environ.items() if k != "DISPLAY"} | {"CAROM_VENV": str(venv)},
    )
    assert "no display" in out
    assert "Wrote carom-corner-2.png" in out
    assert (tmp_path / "carom-corner.png").read_text() == "mine"
