"""Redraws docs/images, and rewrites the generated tables in the docs."""

import dataclasses
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import chdir
from pathlib import Path

from PIL import Image

import carom
from carom import Vec, names
from carom.geometry import rotate
from carom.hunt.search import DEFAULT_SHOTS, Hunt
from carom.hunt.shots import AimedShots
from carom.solvers import BUILT_IN
from carom_visualizer import shot
from carom_visualizer.presets import presets
from carom_visualizer.sources import open_source
from carom_visualizer.workbench.knobs import knobs_of
from tools.browser import chromium
from tools.driver import Driver
from tools.screen import virtual_screen

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs/images"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (heads, ["---"] * len(heads), *rows))


def verdict_list() -> str:
    """List, for each solver, the presets in which it has a fault, by the kind of the first."""
    lines = []
    for solver in BUILT_IN:
        by_kind = defaultdict[str, list[str]](list)
        for name, preset in presets().items():
            findings = carom.judge(carom.simulate(preset.scene, solver))
            if fault := next((f for f in findings if f.severity == "fault"), None):
                by_kind[fault.kind].append(f"`{name}`")
        kinds = [
            f"{kind} in {', '.join(by_kind[kind])}" for kind in names.FAULTS if kind in by_kind
        ]
        lines.append(f"- **`{solver}`:** {'; '.join(kinds) or 'none'}.\n")
    return "".join(lines)


def scoreboard() -> str:
    kinds, rows = [kind for kind in names.FAULTS if kind not in ("speed", "escape", "error")], []
    for solver in BUILT_IN.values():
        hunt = Hunt(AimedShots(0), solver)
        for _ in hunt.fire():
            pass
        assert set(hunt.counts) <= set(kinds), hunt.counts
        total = hunt.counts.total()
        rows.append(
            (
                total,
                [
                    f"`{solver.name}`",
                    f"{total / DEFAULT_SHOTS:.1%}",
                    *(f"{hunt.counts[kind]:,}" for kind in kinds),
                ],
            )
        )
    return _table(["Solver", "Shots with a fault", *kinds], (row for _, row in sorted(rows)))


def tables() -> None:
    path = ROOT / "docs/solvers.md"
    parts = iter((verdict_list(), scoreboard()))
    text = re.sub(
        r"(<!-- generated -->\n).*?(<!-- end -->)",
        lambda m: m[1] + next(parts) + m[2],
        path.read_text("utf-8"),
        flags=re.DOTALL,
    )
    path.write_text(text, "utf-8")


def figures() -> None:
    shot("corner", IMAGES / "corner.png")
    shot("joggle", IMAGES / "joggle.png")
    post = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/figures.md").read_text("utf-8"), re.S)[0]
    shot(carom.Scene.from_dict(tomllib.loads(post)), IMAGES / "post.png")
    shot("corner", IMAGES / "stages.png", strip="stages")
    shot(
        "side-hit",
        IMAGES / "compare.png",
        compare=["min-overlap", "exact"],
        titles=["Always flip vy"],
    )
    shot("both-planes", IMAGES / "finding.png")
    shot("true-corner", IMAGES / "bounce.gif", size=(700, 400))


def _with_pointer(image: Image.Image, at: Vec) -> Image.Image:
    """The X server leaves the pointer out of a screenshot."""
    from PIL import ImageDraw

    arrow = [(0, 0), (0, 19), (5, 14.5), (8, 21), (11, 19.5), (8, 13.5), (14, 13.5)]
    ImageDraw.Draw(image).polygon([at + corner for corner in arrow], "white", "black")
    return image


def _film_a_drag() -> None:
    """Turn a brick by its handle: under `exact`, and then under a solver that only flips vy."""
    w = Driver("slant")
    brick = w.bench.scene.blocks[0]
    w.click(w.at(brick.rect.centre + Vec.polar(-35, brick.angle)))
    centre, knob = w.at(brick.rect.centre), knobs_of(brick, w.bench.camera)[-1].at
    film = []

    def take(pointer: Vec, hold: int) -> None:
        w.move(pointer)
        film.append((_with_pointer(w.screenshot(), pointer), hold))

    def turn(start: float, end: float, hold: int) -> None:
        for step in range(1, 15):
            angle = start + (end - start) * (1 - math.cos(step / 14 * math.pi)) / 2
            take(rotate(knob, angle - brick.angle, centre), hold if step == 14 else 80)

    w.press(knob)
    take(knob, 1400)
    turn(brick.angle, 25, 1400)
    turn(25, brick.angle, 700)
    w.release()
    w.click("solver")
    take(w.place("solver:overlap-flip"), 1100)
    w.click("solver:overlap-flip")
    w.until(lambda: w.bench.findings)
    w.press(knob)
    take(knob, 2200)
    turn(brick.angle, -15, 2200)
    w.close()
    both = Image.new("RGB", (1280, 1440))
    both.paste(film[0][0])
    both.paste(film[-1][0], (0, 720))
    palette = both.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in film)
    first.save(
        IMAGES / "drag.gif",
        save_all=True,
        append_images=rest,
        duration=[ms for _, ms in film],
        loop=0,
    )


def _keep(w: Driver, name: str) -> None:
    w.move((640, 12))
    w.screenshot().save(IMAGES / name, optimize=True)
    w.close()
    Path(os.environ["CAROM_HOME"], "settings.json").unlink()


def own_game() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        game = Path(shutil.copy(ROOT / "examples/breakout.py", "."))
        command = [sys.executable, "-m", "carom_visualizer", "record", str(game), "--auto"]
        subprocess.run(command, check=True, capture_output=True)
        shot("run.jsonl", IMAGES / "figure-code.png", code=True)
        source = open_source("run.jsonl").with_game(game, None)
        w = Driver(dataclasses.replace(source, checks_game=False))
        own, walk, debugger = (
            getattr(w.app.controller, n) for n in ("own_game", "walk", "debugger")
        )

        def take(name: str, *clicks: str, until: Callable[[], object] = lambda: walk.line) -> None:
            for click in clicks:
                w.click(click)
            w.until(lambda: until() and not own.is_busy, seconds=300)
            w.bench.messages.clear()
            w.move((640, 12), frames=6)
            w.screenshot().save(IMAGES / name, optimize=True)

        take("own-game.png", "Picture", until=lambda: own.picture)
        take("test-shots.png", "Picture", "view shots")
        take("fix-window.png", "view fault", "Fix", until=lambda: debugger.fixer.after)
        take("fixed.png", "Apply the fix", until=lambda: own.recheck and walk.line)
        w.close()
        Path(os.environ["CAROM_HOME"], "settings.json").unlink()


def fix() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        game = shutil.copy(ROOT / "examples/breakout.py", ".")
        command = [sys.executable, "-m", "carom_visualizer", "fix", game, "-o", "fix.png"]
        subprocess.run(command, check=True, capture_output=True)
        shutil.copy("fix.png", IMAGES)


def solid_map() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        game = shutil.copy(ROOT / "examples/centre_only.py", ".")
        command = [sys.executable, "-m", "carom_visualizer", "record", game, "--auto"]
        subprocess.run([*command, "--frames", "900"], check=True, capture_output=True)
        shot("run.jsonl", IMAGES / "solid-map.png")


def window() -> None:
    _film_a_drag()
    _keep(Driver("seam"), "window.png")

    w = Driver("corner")
    w.key("h")
    w.click("map starts")
    w.until(
        lambda: (
            w.app.controller.explorer.fault_map
            and w.app.controller.explorer.fault_map.progress == 1
        ),
        seconds=300,
    )
    _keep(w, "fault-map.png")

    w = Driver("corner")
    w.key("l", *["Down"] * 8)
    _keep(w, "code.png")

    w = Driver("corner")
    w.app.controller.modes.learn("faces")
    w.key("Next")
    _keep(w, "lesson.png")

    w = Driver("corner")
    w.click("go to Play")
    assert w.app.controller.play.game
    game = w.app.controller.play.game
    game.tally = game.tally._replace(level=3)
    game.begin(game.levels[3])
    game.serve()
    for frame in range(1130):
        game.target = game.world.balls[0].x + 30 * math.sin(frame / 97)
        game.step()
    _keep(w, "play.png")


def page() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        shot("corner", path := Path(folder, "corner.html"))
        tab = browser.new_page(viewport={"width": 726, "height": 700})
        tab.goto(path.as_uri())
        tab.locator("body").screenshot(path=IMAGES / "page.png")


if __name__ == "__main__":
    # One screen for all parts, since pyglet stays connected to the first that it meets.
    with virtual_screen():
        for part in (figures, own_game, fix, solid_map, window, page, tables):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
