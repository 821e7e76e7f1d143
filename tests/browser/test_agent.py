"""The probes change nothing that a script does, and a rewind puts everything back."""
# ruff: noqa: E501

import subprocess
from pathlib import Path

import pytest

from browser_games import numbers_after, page
from carom_games.lab.results import Gatherer
from carom_games.protocol import Advance, Controls, Job, Rewind, RunOn, Snapshot
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game
from carom_games.runtimes.browser.keys import find_keys
from carom_games.runtimes.browser.probes.rewriting import add_probes
from carom_games.runtimes.browser.probes.scripts import PlainScript
from carom_games.runtimes.browser.syntax.trees import Source
from watched_games import run

pytestmark = pytest.mark.usefixtures("chromium")

ODD_CODE = {
    "strict": "(function () { 'use strict'; return this === undefined })()",
    "noSemicolons": "(() => { let a = 1\n  const b = [a]\n  ;[a] = [2]\n  return a + b[0] === 3 })()",
    "bareReturn": "(function () { return\n 1 })() === undefined",
    "elseOfTheInner": "(() => { if (1) if (0) return false; else return true })()",
    "labels": "(() => { let n = 0; a: for (;;) { for (;;) { if (n++) break a; continue a } } return n === 2 })()",
    "doWhile": "(() => { let n = 0; do n++; while (n < 3) return n === 3 })()",
    "cases": "(() => { switch (2) { case 1: case 2: let a = 1; default: return a === 1 } })()",
    "hoisted": "(function () { return f(); function f() { return true } })()",
    "names": "(() => { const f = () => 1; class K {} return f.name + K.name === 'fK' })()",
    "objectArrow": "((x) => ({ x }))(1).x === 1",
    "comma": "(() => { return 1, true })()",
    "perLap": "(() => { const f = []; for (let i = 0; i < 2; i++) f.push(() => i); return !f[0]() })()",
    "beforeSuper": "new (class extends Array { constructor() { (() => 1)(); super(1, 2) } })().length === 2",
    "privateField": "new (class { #a = 1; static #b; is() { return this.#a === 1 } })().is()",
    "generator": "[...(function* () { yield 1; return 2 })()].length === 1",
    "forEach": "(() => { let n = 0; [1, 2].forEach(function (k) { if (k > 1) return; n += k }); return n === 1 })()",
    "caught": "(() => { try { (() => { throw 1 })() } catch { return true } finally { 0 } })()",
    "text": "`${(() => '</b>é')()}`.length === 5 // a comment\n",
}  # fmt: skip


def test_odd_code_does_what_it_did():
    page("\n".join(f"var {name} = {code};" for name, code in ODD_CODE.items()))
    assert numbers_after(0)[0] == dict.fromkeys(ODD_CODE, True)


def test_a_large_real_script_still_works_with_probes(node_tools):
    source = Source("acorn.js", (node_tools / "acorn/dist/acorn.js").read_bytes())
    probed = add_probes(PlainScript(source))
    assert probed.count(b"\n") == source.data.count(b"\n")
    Path("acorn.js").write_bytes(probed)
    use = "var nodes = JSON.stringify(acorn.parse(%r, { ecmaVersion: 2022 })).length;"
    script = (
        use % "class A { #b = `c${d}`; async *e([f = /g+/u]) { for await (h of i) yield j?.k } }"
    )
    command = ["node", "-p", f"var acorn = require({str(node_tools / 'acorn')!r}); {script} nodes"]
    wanted = int(subprocess.run(command, capture_output=True, check=True).stdout)
    Path("acorn.js").write_bytes(source.data)
    page(script, '<script src="acorn.js"></script>')
    assert numbers_after(0)[0]["nodes"] == wanted


STATEFUL = """
    var total = 0;
    const box = document.querySelector("div"), seen = new Map(), cells = new Int32Array(2);
    class Counter { #count = 0; add() { return ++this.#count; } }
    const counter = new Counter(), list = [], bag = {};
    const presses = (() => { let count = 0; onkeydown = () => count++; return () => count; })();
    const rare = (() => { let uses = 0; return () => ++uses; })();
    setInterval(() => {
      loose = (window.loose ?? 0) + 1;
      list.push(Math.random());
      bag["key" + list.length] = seen.set(list.length, cells[1]++).size;
      box.append(document.createElement("i"));
      box.style.width = box.childElementCount + "px";
      localStorage.best = Number(localStorage.best ?? 0) + 1;
      if (list.length % 4 === 0) setTimeout(() => (total += rare()), 15);
      total += counter.add() + list.at(-1) + Object.keys(bag).length + box.offsetWidth + presses();
      total += loose + Date.now() % 100 + performance.now() + Number(localStorage.best);
    }, 10);
    (async () => {
      for (let laps = 0; ; total += ++laps) await new Promise((resolve) => setTimeout(resolve, 20));
    })();
"""


def test_a_rewind_puts_back_every_kind_of_state():
    page(STATEFUL, "<div></div>")
    gatherer, totals = Gatherer(), []
    with RunningGame(find_game("index.html"), Job("auto", 3, may_rewind=True), gatherer) as game:
        start = gatherer.begin({})
        game.ask(Advance(1))
        game.ask(Snapshot(0))
        for _ in range(3):
            result = gatherer.begin(start.frames[-1])
            game.ask(RunOn(frames=12, controls=Controls(frozenset(["left"]))))
            totals.append([state["game:"].rows[0][0] for state in result.frames])
            assert not game.ask(Rewind(0)).refusal
    assert (len(set(totals[0])), totals[1], totals[2]) == (12, totals[0], totals[0])


@pytest.mark.parametrize(
    ("loop", "milliseconds"),
    [
        ("setInterval(step, 1000 / 60)", 16),
        ("setInterval(step, 0)", 4),
        ("(function f() { step(); setTimeout(f, 30) })()", 30),
        ("(function f() { step(); requestAnimationFrame(f) })(); setInterval(() => 0, 1000)", 16.667),
        ("(function f() { step(); setTimeout(() => requestAnimationFrame(f), 20) })()", 33.334),
    ],
)  # fmt: skip
def test_a_frame_is_one_lap_of_the_games_loop(loop, milliseconds):
    page(f"var steps = 0; const step = () => steps++; {loop};")
    capture, _ = run("auto", "index.html", 99)
    steps, seconds = capture.series("game:", "steps")[:, 0], capture.series("clock", "dt")[:, 0]
    assert set(steps[1:] - steps[:-1]) == {1}
    assert seconds[1:] == pytest.approx(milliseconds / 1000)


@pytest.mark.parametrize(
    ("code", "keys"),
    [
        ("if (e.keyCode == 39) x += 40; if (e.which === 37) go()", ["right", "left"]),
        ("switch (e.code) { case 'KeyW': y -= 70 }", ["w"]),
        ("const held = { ArrowLeft: 0 }; if (keyIsDown(UP_ARROW) || e.key === ' ') f()", ["left", "up", "space"]),
        ("paddle.width = 80; text = 'a'", []),
    ],
)  # fmt: skip
def test_the_keys_are_read_from_the_source(code, keys):
    assert [key for key in find_keys(code) if key != "down"] == keys
