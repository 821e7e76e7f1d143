"""A drag in a web page, beside the same drag through the same classes in CPython."""

import math
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from carom_visualizer.page.handles import grips_of
from carom_visualizer.page.session import Session
from carom_visualizer.page.spec import Opening, Spec
from carom_visualizer.shots import compose_shot
from tools.bench.measuring import Row
from tools.browser import chromium, middle, serving, settle

_ROUNDS, _MOVES = 7, 40
_TIMED_MOVES = """async (root, [x, y, offsets]) => {
  const view = root.querySelector(".view"), times = [];
  for (const [dx, dy] of offsets) {
    const began = performance.now();
    const drawn = new Promise((done, fail) => {
      root.addEventListener("carom-drawn", done, { once: true });
      setTimeout(fail, 20000, "the page did not answer a move");
    });
    const move = { pointerId: 1, clientX: x + dx, clientY: y + dy };
    view.dispatchEvent(new PointerEvent("pointermove", move));
    await drawn;
    view.getBoundingClientRect();
    times.push((performance.now() - began) / 1000);
  }
  return times;
}"""


def page() -> Iterator[Row]:
    """Time from a pointer's move until headless Chromium has laid out the new picture.

    Painting is not included. CPython gives the same moves to the same controller, and makes the
    same SVG and text.
    """
    with (
        tempfile.TemporaryDirectory() as name,
        serving(Path(name)) as (address, _),
        chromium() as browser,
    ):
        for preset in ("corner", "level"):
            picture = compose_shot(preset, runtime="/runtime/", frames=(1, 1))
            picture.save(Path(name, "a.html"))
            session = Session(Spec(opening=Opening(picture.scene.to_dict())))
            tab = browser.new_page(viewport={"width": 726, "height": 800})
            tab.goto(f"{address}/a.html")
            ours, theirs = _dragging(tab, session)
            yield Row(f"A drag in a page, `{preset}`", ours, "The same in CPython", theirs, 4)
            tab.close()


def _dragging(tab, session: Session) -> tuple[float, float]:
    root, (x, y) = tab.locator(".carom"), middle(tab.locator(".wide .grip.ball"))
    tab.mouse.click(x, y)
    settle(root)
    tab.mouse.down()
    session.regions()
    size, at = session.bench.camera.viewport, grips_of(session.bench)["ball 0"].rect.centre
    session.handle("press", at.x / size.width, at.y / size.height, "ball 0", True)
    in_page, in_python = [], []
    for count in range(_ROUNDS):
        turns = (0.16 * (count * _MOVES + n) for n in range(_MOVES))
        offsets = [(30 * math.cos(turn), 15 * math.sin(turn)) for turn in turns]
        in_page += root.evaluate(_TIMED_MOVES, [x, y, offsets])
        settle(root)
        for dx, dy in offsets:
            began = time.perf_counter()
            session.handle("move", (at.x + dx) / size.width, (at.y + dy) / size.height, False)
            session.tick(0.0)
            session.regions()
            in_python.append(time.perf_counter() - began)
    assert session.bench.gesture, "the ball was not dragged"
    return statistics.median(in_page), statistics.median(in_python)
