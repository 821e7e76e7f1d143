"""A page gets only its own folder, sends nothing out, and leaves nothing behind."""
# ruff: noqa: E501

import os
import signal
import sys
from pathlib import Path

import pytest

from browser_games import copy_game, numbers_after, page
from carom import CaromError
from carom_games.runtimes import find_game
from watched_games import files_here, start_carom, wait_until, write

pytestmark = pytest.mark.usefixtures("chromium")


def test_no_score_leaves_by_any_way_but_a_library_loads(elsewhere):
    elsewhere.files["/lib.js"] = "window.fromLibrary = 7;"
    script = f"""
        var score = 0, got = fromLibrary, site = "{elsewhere.url}";
        const add = (tag, more) => document.body.append(Object.assign(document.createElement(tag), more));
        setInterval(() => {{
          if (++score !== 3) return;
          fetch(site + "/score", {{ method: "POST", body: score }}).catch(() => {{}});
          fetch(site + "/score?is=" + score, {{ mode: "no-cors" }}).catch(() => {{}});
          navigator.sendBeacon(site + "/score", score);
          new Image().src = site + "/dot.png?score=" + score;
          new Image().src = site + "/" + score + ".png";
          add("script", {{ src: site + "/lib.js?score=" + score }});
          add("iframe", {{ src: site + "/frame" }});
          add("link", {{ rel: "prefetch", href: site + "/early" }});
          add("iframe", {{ srcdoc: `<script>new WebSocket("${{site.replace("http", "ws")}}")<\\/script>` }});
          new WebSocket(site.replace("http", "ws"));
          window.open(site + "/window");
        }}, 10);
    """
    page(script, f'<body><script src="{elsewhere.url}/lib.js"></script>')
    numbers, capture = numbers_after(400)
    assert (numbers["got"], elsewhere.asked) == (7, ["GET /lib.js"])
    assert {"a request to 127.0.0.1", "opening a window"} <= set(capture.held_back)


def test_a_dev_server_gets_no_score_either(elsewhere):
    script = """
        var score = 1;
        fetch("/level.json");
        fetch("/api/score", { method: "POST" }).catch(() => {});
        fetch("/api/score?is=" + score).catch(() => {});
    """
    elsewhere.files |= {
        "/": Path(page(script)).read_text(),
        "/game.js": Path("game.js").read_text(),
    }
    numbers_after(3, elsewhere.url)
    assert set(elsewhere.asked) - {"GET /favicon.ico"} == {
        "GET /",
        "GET /game.js",
        "GET /level.json",
    }


def test_only_the_games_folder_is_served_and_no_dotfile(monkeypatch):
    write("secret", "outside.txt")
    Path("game").mkdir()
    monkeypatch.chdir("game")
    for name in ("level.txt", ".env", ".git/config"):
        write("text", name)
    if sys.platform != "win32":
        os.symlink("../outside.txt", "link.txt")
    page("""
        var served = 0, asked = 0;
        const names = [".env", "%2Eenv", ".git/config", "link.txt", "..%2Foutside.txt", "..%5Coutside.txt"];
        for (const name of ["level.txt", "../outside.txt", ...names]) {
          fetch(name).then((answer) => { served += answer.ok; asked++; });
        }
    """)
    assert numbers_after(1)[0] == {"served": 1, "asked": 8}


def test_each_run_has_storage_of_its_own_and_changes_no_file():
    page("""
        var best = Number(localStorage.best ?? 0) + document.cookie.length;
        localStorage.best = 5;
        document.cookie = "best=5";
    """)
    before = files_here()
    assert [numbers_after(1)[0]["best"] for _ in range(2)] == [0, 0]
    assert files_here() == before


@pytest.mark.parametrize(
    "address",
    [
        "http://example.invalid/",
        "http://localhost.example.invalid",
        "http://localhost@example.invalid",
    ],
)
def test_an_address_must_be_on_this_machine(address):
    with pytest.raises(CaromError, match="must be on this machine"):
        find_game(address)


@pytest.mark.parametrize(
    "hint", ["fetch('x')", "ball.x = 1", "`${a}`", "a; b", "delete a.b", "a) + (b"]
)
def test_a_hint_may_only_read(hint):
    with pytest.raises(CaromError, match=r"not allowed|not a JavaScript expression"):
        find_game(page(""), hints={"ball": hint})


def processes_in(folder):
    def has_it(process):
        try:
            return str(folder).encode() in (process / "cmdline").read_bytes()
        except OSError:
            return False

    return [process for process in Path("/proc").glob("[0-9]*") if has_it(process)]


def listening_sockets_of(processes):
    rows = [
        line.split()
        for kind in ("tcp", "tcp6")
        if (table := Path("/proc/net", kind)).exists()
        for line in table.read_text().splitlines()
    ]
    listening = {f"socket:[{row[9]}]" for row in rows if row[3] == "0A"}
    held = (os.path.realpath(file) for one in processes for file in one.glob("fd/*"))
    return listening & set(map(os.path.basename, held))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_no_port_is_opened_and_a_kill_leaves_no_browser_and_no_profile():
    temporary = Path("temporary").absolute()
    with start_carom("record", copy_game("closure"), "--auto", "--frames", "900000") as carom:
        wait_until(lambda: Path("run.jsonl").exists() and Path("run.jsonl").stat().st_size)
        assert len(browser := processes_in(temporary)) > 2
        assert not listening_sockets_of([*browser, Path("/proc", str(carom.pid))])
        carom.send_signal(signal.SIGKILL)
    wait_until(lambda: not processes_in(temporary) and not list(temporary.iterdir()))
