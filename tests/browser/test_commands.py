"""`record`, `check`, `hunt` and `fix`, on a page and on a TypeScript project under Vite."""

import json
import socket
import subprocess
from pathlib import Path

import pytest

from browser_games import copy_game, faults_in
from carom_games.runtimes.browser.fetching import download
from helpers import ROOT
from own_games import edit
from watched_games import files_here, wait_until

pytestmark = pytest.mark.usefixtures("chromium")
GUARDED = "if (overlap(this, paddle) && this.speed.y > 0) {"


def test_the_example_is_written_and_its_run_tells_a_fix_from_a_sham(cli):
    assert cli("example", "game.html")[0] == 0
    assert Path("game.html").read_bytes() == (ROOT / "examples/breakout.html").read_bytes()
    assert cli("record", "game.html", "--auto", "--frames", 400)[0] == 0
    first = faults_in(cli, "run.jsonl")[1][0]
    assert (first["places"][0], first["code"][0]["values"]) == (
        "game.html:33",
        {"ball.vy": "-4 -> 4"},
    )
    assert str(Path.cwd()) not in Path("run.jsonl").read_text()

    original, turn = Path("game.html").read_bytes(), "  ball.vy = -ball.vy;\n"
    for sham in (
        "  ball.vy = -ball.vy; // fixed\n",
        "\n",
        "  ball.vx = ball.vy = 0;\n",
        "  crash();\n",
    ):
        edit("game.html", turn, sham)
        assert cli("check", "run.jsonl", "--game", "game.html")[0] != 0, sham
        Path("game.html").write_bytes(original)
    before = files_here()
    status, out, _ = cli("fix", "run.jsonl", "--game", "game.html", "--frames", 400)
    assert (status, "+        ball.vx = -ball.vx;" in out, files_here()) == (0, True, before)


def test_a_hunt_writes_a_run_and_a_test(cli):
    copy_game("closure")
    status, out, err = cli("hunt", "--game", "index.html", "--frames", 400, "--shots", 10, "--json")
    assert status == 1, err
    assert '"file": "tennis.js"' in json.dumps(json.loads(out))
    assert "GAME = HERE / '../index.html'" in next(Path().glob("*/test_index_hunt.py")).read_text()


@pytest.fixture
def vite(node_tools):
    copy_game("vite")
    return node_tools / ".bin/vite"


def compiles(node_tools):
    return subprocess.run([node_tools / ".bin/tsc"], timeout=120).returncode == 0


def test_a_dev_servers_game_is_patched_in_its_typescript(cli, vite, node_tools):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    assert "Start its dev server first" in cli("record", address, "--auto")[2]
    assert "Start your dev server" in cli("record", "index.html", "--auto")[2]
    command = [vite, "--host", "127.0.0.1", "--port", str(port), "--strictPort"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: download(address).status)
            assert cli("record", address, "--auto", "--frames", 400)[0] == 0
            assert faults_in(cli, "run.jsonl")[1][0]["places"][:2] == [
                "src/ball.ts:24",
                "src/ball.ts:23",
            ]
            assert str(port) not in Path("run.jsonl").read_text().partition("\n")[0]
            status, _, err = cli("fix", "run.jsonl", "--game", address, "--frames", 400, "--write")
            assert (status, GUARDED in Path("src/ball.ts").read_text()) == (0, True), err
            wait_until(lambda: b"this.speed.y > 0" in download(f"{address}/src/ball.ts").body)
            assert cli("check", "run.jsonl", "--game", address)[0] == 0
        finally:
            server.kill()
    assert compiles(node_tools)
    assert Path("src/ball_backup.ts.txt").exists()


def test_a_minified_build_is_patched_in_its_source_and_is_then_stale(cli, vite):
    build = [vite, "build", "--sourcemap", "--base", "./", "--logLevel", "error"]
    subprocess.run(build, check=True, timeout=120)
    assert cli("record", "dist/index.html", "--auto", "--frames", 400)[0] == 0
    line = faults_in(cli, "run.jsonl")[1][0]["code"][0]
    assert (line["file"], line["line"], list(line["values"])) == (
        "src/ball.ts",
        24,
        ["this.speed.y"],
    )

    assert cli("fix", "run.jsonl", "--game", "dist/index.html", "--frames", 400, "--write")[0] == 0
    assert GUARDED in Path("src/ball.ts").read_text()
    for words in (["run.jsonl"], []):
        status, out, err = cli("check", *words, "--game", "dist/index.html")
        assert (status, "is older than its source: ball.ts" in " ".join((out + err).split())) == (
            2,
            True,
        )
    subprocess.run(build, check=True, timeout=120)
    assert cli("check", "run.jsonl", "--game", "dist/index.html")[0] == 0


def test_a_minified_build_with_no_map_is_judged_but_gets_no_line(cli, vite):
    subprocess.run([vite, "build", "--base", "./", "--logLevel", "error"], check=True, timeout=120)
    status, faults, said = faults_in(cli, "--game", "dist/index.html", "--frames", 400)
    assert (status, {(f["kind"], *f["places"]) for f in faults}) == (1, {("stuck",)})
    assert "is minified and has no source map" in said
