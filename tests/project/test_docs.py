"""The manual's commands and examples are run, a page at a time, in an empty folder."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import carom
from carom import names
from carom.scene.markup import ANCHORS
from carom_visualizer import manual
from carom_visualizer.figure.glossary import MARK_NAMES
from carom_visualizer.figure.look import LAYERS
from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def links(page):
    """List each link's file and anchor, but for those to other sites."""
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))


def anchors(page):
    """List the ids that Help gives to a page's headings."""
    html, _ = manual._render(page.name, page.read_text("utf-8"))
    return re.findall(r'<h\d id="(.*?)"', html)


def run_command(cli, line):
    program, *words = shlex.split(line, comments=True)
    if program == "python":
        return subprocess.run(
            [sys.executable, *words], check=True, capture_output=True, text=True
        ).stdout
    if program != "carom":
        assert (ROOT / program).is_file()
        return ""
    if words[:1] == ["runtime"]:
        return ""  # it downloads, and tests/page/test_hosting.py runs it
    if words == ["learn", "--site", "course"]:
        return ""  # it is slow, and tests/page/test_writing.py runs it
    status, out, err = cli(*words)
    assert status in (0, 1), err
    return out


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(kind != "text" for kind, _ in blocks(page))],
    ids=lambda page: page.stem,
)
def test_its_examples_run_and_print_what_it_says(page, cli, screen, monkeypatch):
    from carom_visualizer.window.app import App

    monkeypatch.setattr(App, "run", lambda app: (app.frame(), app.frame(), app.close()))
    game, namespace = Path(shutil.copy(ROOT / "examples/breakout.py", ".")), {}
    for kind, code in blocks(page):
        if file := re.match(r"# (\w+\.\w+)\n", code):
            Path(file[1]).write_text(code, "utf-8")
        elif code.startswith("def bounce"):
            game.write_text(
                re.sub(
                    r"def bounce.*?\n\n",
                    code + "\n",
                    game.read_text("utf-8"),
                    count=1,
                    flags=re.DOTALL,
                ),
                "utf-8",
            )
        elif kind == "python":
            exec(code, namespace)
        elif kind == "json":
            Path("example.jsonl").write_text(code)
            assert carom.load_recording("example.jsonl").last_frame == 1
        elif kind == "sh":
            for line in code.splitlines():
                run_command(cli, line)
        elif kind == "console":
            for command, *expected in (part.splitlines() for part in code.split("$ ")[1:]):
                out = run_command(cli, command).replace(os.sep, "/")
                for line in expected:
                    assert re.search(
                        "^" + ".*".join(map(re.escape, line.split("…"))) + "$", out, re.MULTILINE
                    ), out


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_its_links_and_pictures_are_there(page):
    for target, anchor in links(page):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


def test_every_page_is_in_the_readme_and_every_picture_on_a_page():
    def linked_from(*pages):
        return {(page.parent / target).resolve() for page in pages for target, _ in links(page)}

    assert {page.resolve() for page in PAGES[1:]} <= linked_from(PAGES[0])
    assert {file.resolve() for file in (ROOT / "docs/images").iterdir()} <= linked_from(*PAGES)


def test_every_page_that_the_source_names_is_there():
    folders = ("core", "visualizer", "presets", "examples", "tools")
    sources = (file.read_text("utf-8") for name in folders for file in (ROOT / name).rglob("*.py"))
    named = {page for source in sources for page in re.findall(r"docs/[\w-]+\.md", source)}
    assert named
    assert [page for page in named if not (ROOT / page).is_file()] == []


def test_the_list_of_solvers_and_presets_is_current():
    from tools.pictures import verdict_list

    assert verdict_list() in (ROOT / "docs/solvers.md").read_text("utf-8"), "run scripts/pictures"


@pytest.mark.parametrize(
    ("page", "listed"),
    [
        ("python", [*carom.__all__, *carom.geometry.__all__]),
        ("findings", names.FAULTS + names.NOTES),
        ("solvers", names.SOLVERS),
        ("figures", LAYERS),
        ("figures", MARK_NAMES + ANCHORS),
    ],
)
def test_every_public_name_is_in_the_manual(page, listed):
    assert set(listed) <= set(re.findall(r"[\w-]+", (ROOT / f"docs/{page}.md").read_text("utf-8")))
