"""What goes wrong in a page is told with the author's file and line."""
# ruff: noqa: E501

import sys
from pathlib import Path

import pytest

from browser_games import page
from carom_games import game
from watched_games import write

pytestmark = pytest.mark.usefixtures("chromium")


def said_by(cli, *words):
    status, _, err = cli("record", *(words or ["index.html"]), "--auto")
    assert (status > 0, "Traceback" in err) == (True, False), err
    return " ".join(err.split())


@pytest.mark.parametrize(
    ("script", "wanted"),
    [
        ("var a = 1;\nvar b = (;\n", "before its first frame: SyntaxError: Unexpected token ';', at game.js:2"),
        ("let a;\n\nlet a;\n", "'a' has already been declared, at game.js:3"),
        ("function f() {\n  ball.x;\n}\nf();", "ReferenceError: ball is not defined, at game.js:2"),
        (
            "let n = 0;\nfunction f() {\n  if (n++ > 3) null.x;\n  requestAnimationFrame(f);\n}\nf();",
            "crashed after 3 frames: TypeError: Cannot read properties of null (reading 'x'), at game.js:3",
        ),
        (
            "(async () => {\n  await new Promise(requestAnimationFrame);\n  oops();\n})();",
            "ReferenceError: oops is not defined, at game.js:3",
        ),
        ("\nnew Worker('game.js');", "uses a worker (game.js:2), which is not supported"),
        ("WebAssembly.compile(new Uint8Array(8));", "uses WebAssembly (game.js:1), which is not"),
    ],
)  # fmt: skip
def test_an_error_has_its_line(cli, script, wanted):
    page(script)
    assert wanted in said_by(cli)


def test_an_error_in_a_page_has_the_pages_line(cli):
    write("<p>é</p>\r\n<script>\r\nlet a = 1;\r\na.b.c;\r\n</script>", "my game.html")
    assert "(reading 'c'), at my game.html:4" in said_by(cli, "my game.html")


@pytest.mark.parametrize("markup", ["", "<canvas></canvas>", '<iframe src="game.html"></iframe>'])
def test_a_page_with_no_script_is_refused(cli, markup):
    write(markup, "index.html")
    assert "index.html has no script, so it runs no game" in said_by(cli)


def test_a_hang_has_its_line(cli, monkeypatch):
    monkeypatch.setattr(game, "TIMEOUT", 2.0)
    page("let n = 0;\nsetInterval(() => {\n  while (n > 5) n++;\n  n++;\n}, 10);")
    assert "index.html hangs at game.js:3, after 6 frames" in said_by(cli)


def test_a_missing_script_is_named_where_it_is_asked_for(cli):
    write('<canvas></canvas>\n<script src="js/main.js"></script>', "index.html")
    assert "js/main.js could not be loaded, at index.html:2: there is no such file" in said_by(cli)
    write('<script type="module" src="js/main.js"></script>', "index.html")
    write('\n\nimport "./bal.js";', "js/main.js")
    assert "js/bal.js could not be loaded, at main.js:3" in said_by(cli)


def test_a_library_that_will_not_load_is_named(cli, elsewhere):
    page("function setup() {}", f'\n<script src="{elsewhere.url}/p5.js"></script>')
    assert "/p5.js could not be loaded, at index.html:2: the server answered 404" in said_by(cli)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (["game.js"], "name the page that loads this script"),
        (["lost.html"], "lost.html: no such file"),
        (["index.html", "--browser", "nothing"], "--browser nothing: there is no such program"),
        (["index.html", "--browser", sys.executable], "Carom needs Chrome, Edge or Chromium"),
        (["index.html", "--python", sys.executable], "--python is for a Python game"),
        (["index.html", "-o", "game.js"], "this names a game's code"),
    ],
)
def test_a_wrong_command_is_explained(cli, words, wanted):
    page("")
    assert wanted in said_by(cli, *words)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have browsers off the PATH")
def test_with_no_browser_it_says_what_to_install(cli, monkeypatch):
    page("")
    monkeypatch.setenv("PATH", str(Path.cwd()))
    assert "none was found. Install one" in said_by(cli)
