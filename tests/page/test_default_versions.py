"""Pages under the numpy and msgspec that Pyodide's public address holds.

pip has no wheels of those versions for the browser. So Chromium shows the page, and an ordinary
Python with only those two libraries stands in for its worker.
"""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

import main_jobs
from carom_visualizer.lessons.reading import built_in_lessons, open_lesson
from carom_visualizer.page import stills
from carom_visualizer.page.document import PYODIDE_VERSION
from carom_visualizer.page.runtime_copy import LOCK, LOCK_CHECKSUM, WHEELS
from helpers import ROOT
from pages import RUNTIME, press, words
from tools.browser import settle
from watched_games import python_with

STAND_IN = """window.Worker = class {
  async postMessage(message) {
    this.onmessage({ data: JSON.parse(await askPython(JSON.stringify(message))) });
  }
  terminate() {}
};"""
VERSIONS = """
import importlib.metadata, json
print(json.dumps({one.name: one.version for one in importlib.metadata.distributions()}))
"""


@pytest.fixture
def listed(pyodide):
    """The versions in Pyodide's own list of packages."""
    packages = json.loads((pyodide / LOCK).read_bytes())["packages"]
    return {name: packages[name]["version"] for name in WHEELS}


@pytest.fixture
def python(listed):
    program = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
    return Path(python_with(f"numpy-{listed['numpy']}"), program)


def test_the_versions_here_are_those_of_the_pyodide_that_pages_load(pyodide, listed):
    assert json.loads((pyodide / "package.json").read_bytes())["version"] == PYODIDE_VERSION
    assert hashlib.sha256((pyodide / LOCK).read_bytes()).hexdigest() == LOCK_CHECKSUM
    pins = " ".join(f"{name}=={version}" for name, version in listed.items())
    assert f'"{pins}"' in (ROOT / "scripts/environment.sh").read_text("utf-8")


def test_the_stand_in_has_those_versions_and_no_other_library(listed, python):
    assert json.loads(subprocess.check_output([python, "-I", "-c", VERSIONS])) == listed


class NativeVisitor:
    """Opens pages whose worker is the ordinary Python."""

    def __init__(self, visit, worker):
        self._visit, self._worker, self.loads = visit, worker, 0

    def __call__(self, file, width=760):
        tab = self._visit(file, width)
        tab.expose_function("askPython", self._ask)
        tab.add_init_script(STAND_IN)
        tab.reload()
        return tab

    def _ask(self, message):
        self.loads += json.loads(message)["task"] == "load"
        print(message, file=self._worker.stdin, flush=True)
        return self._worker.stdout.readline()


@pytest.fixture
def native(python, visiting, tmp_path, tmp_path_factory):
    command = [python, "-I", ROOT / "tests/native_worker.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with (
        subprocess.Popen(command, cwd=tmp_path_factory.mktemp("sources"), **pipes) as worker,
        visiting(tmp_path) as visit,
    ):
        yield NativeVisitor(visit, worker)
    assert (worker.returncode, visit.loads) == (0, 0)


def test_a_figure(cli, native):
    main_jobs.step_drag_undo_slide_and_play(cli, native)


def test_two_figures_share_one_python(cli, native):
    main_jobs.edit_a_scene_and_a_recording_in_one_post(cli, native)


def test_a_lesson_and_its_progress(cli, native):
    def download(button):
        with button.page.expect_download() as started:
            button.click()
        started.value.save_as(path := Path(started.value.suggested_filename))
        return path

    main_jobs.take_a_lesson_and_go_on_in_another_browser(cli, native, download)


@pytest.mark.parametrize("name", built_in_lessons())
def test_every_step_of_a_lesson_runs_and_its_answers_count(name, cli, native, monkeypatch):
    monkeypatch.setattr(stills, "_MOST_STILLS", 1)
    cli("learn", name, "-o", "post.html", *RUNTIME)
    tab, wanted = native("post.html", 1280), []
    for number, step in enumerate(open_lesson(name).steps, start=1):
        figure = tab.locator(f"#step-{number}")
        figure.locator(".view").press("+")
        settle(figure)
        if step.question:
            press(figure, f'[data-act="choose {step.question.answer}"]')
            wanted.append("solved")
        elif step.exercise:
            assert "shots pass" in main_jobs.run_code(figure, step.exercise.answer)
            wanted.append("solved")
        elif step.task:
            for act in [*["hint"] * len(step.hints), "show"]:
                press(figure, f'[data-act="{act}"]')
            wanted.append("shown")
        assert (figure.get_attribute("data-python"), words(figure, "failure")) == ("live", "")
    assert main_jobs.results(tab) == wanted
