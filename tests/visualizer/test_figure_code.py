"""The lines at fault, under a picture."""

import base64
import bz2
import html
import re
import zlib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import carom
from carom_games.recording.watched_run import CodeLine, key_of
from carom_visualizer import shot
from carom_visualizer.export.options import Options
from carom_visualizer.figure.code_listing import list_statements
from carom_visualizer.figure.primitives import Box, Text
from carom_visualizer.figure.text import CELL, cells
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.page.code_html import code_html
from carom_visualizer.presets import find_preset
from carom_visualizer.shots import PictureOrPage, compose_shot
from carom_visualizer.sources import open_source
from figures import parts
from helpers import ROOT, write_recording

RUN = ROOT / "tests/data/release/auto.jsonl"
MARKUP = '</text><script>alert("$x$")</script> &amp;'
AWKWARD = [
    CodeLine(
        "/home/ann/game/things.py",
        99,
        f"if (say('{MARKUP}') and " + "ball.touches(brick) and " * 6,
        {"name": MARKUP, "long": "x" * 300},
        f"tests {MARKUP}",
        1,
        1,
        ("größe > 3", "):"),
    ),
    CodeLine("C:\\ann\\main.py", 7, "update(" + "a" * 900 + ")", {}, "called it", 1, 1),
    CodeLine("/home/ann/game/things.py", 102, "vy = -vy", {"vy": "4 -> -4"}, "then ran", 1, 1),
]


def with_lines(lines, **options):
    run = carom.simulate(find_preset("side-hit").scene)
    code = {key_of(finding): lines for finding in carom.judge(run)}
    return PictureOrPage(run, Options(code=True, **options), code=code)


def code_texts(figure):
    return [item for item in parts(figure, "code") if isinstance(item, Text)]


def all_that_is_in(file):
    """Its text without tags, and all that is packed in it, however deep."""
    data = Path(file).read_bytes()
    found, waiting = [re.sub(rb"<[^>]*>", b"", data)], [data]
    if file.endswith(".png"):
        waiting.append(Image.open(file).text["carom-scene"].encode())
    while waiting:
        found.append(data := waiting.pop())
        for packed in re.findall(rb"\b(?:e[JN]|Qlpo)[\w+/]{60,}=*", data):
            method = bz2 if packed.startswith(b"Qlpo") else zlib
            waiting.append(method.decompress(base64.b64decode(packed)))
    return html.unescape(b"\n".join(found).decode(errors="replace"))


def test_the_line_at_fault_is_lit_under_a_picture_that_keeps_its_size():
    plain, figure = (compose_shot(RUN, code=code).figure for code in (False, True))
    assert figure.height > plain.height
    assert figure.items[: len(plain.items) - 1] == plain.items[:-1]
    texts = code_texts(figure)
    lit = next(box for box in parts(figure, "code") if isinstance(box, Box) and box.fill == "fail")
    within = [text.text for text in texts if lit.y < text.y < lit.y + lit.height]
    assert " ".join(within).startswith("10 velocity.y = -velocity.y velocity.y = -4 → 4 This line")
    assert texts[0].text == "breakout.py"
    assert all(text.y > plain.height for text in texts)
    assert {(text.role, text.mono) for text in texts if text.text == "if"} == {("dot2", True)}


@pytest.mark.parametrize("theme", THEMES)
def test_a_png_and_a_gif_have_it(cli, theme):
    fault = compose_shot(RUN).frame
    for file, more in (
        ("a.png", []),
        ("a.gif", ["--frames", f"{fault - 1}-{fault}", "--speed", 25]),
    ):
        assert cli("shot", RUN, "--code", "--theme", theme, "-o", file, *more)[::2] == (0, "")
        with Image.open(file) as image:
            image.seek(image.n_frames - 1)
            band = image.convert("RGB").crop((0, image.width * 9 // 16, *image.size))
        colours = {colour for _, colour in band.getcolors(1 << 24)}
        assert {THEMES[theme].rgb("panel"), THEMES[theme].rgb("fail")} <= colours


@pytest.mark.parametrize("file", ["a.png", "a.svg", "a.html"])
def test_no_source_is_in_the_file_unless_it_is_asked_for(file):
    secrets = ["velocity.y", "bricks.pop", "breakout.py", "struck >=", '"input"', '"seed"']
    frame = compose_shot(RUN).frame
    options = {"frames": (frame, frame)} if file == "a.html" else {}
    shot(RUN, file, **options)
    if file == "a.html":  # Carom's own modules have such words, and its script an "input" event
        own = rb'"carom-code">[^<]*|addEventListener\("input"'
        Path(file).write_bytes(re.sub(own, b">", Path(file).read_bytes()))
    everything = all_that_is_in(file)
    assert '"findings"' in everything
    assert [secret for secret in secrets if secret in everything] == []
    stored = open_source(file).scene
    shot(RUN, file := f"code-{file}", code=True, **options)
    assert open_source(file).scene == stored
    assert ("velocity.y = -velocity.y" in all_that_is_in(file)) == (not file.endswith(".png"))


def test_a_users_text_stays_text_and_no_folder_is_named():
    svg, page = with_lines(AWKWARD).svg(), code_html(AWKWARD)
    for tree in map(ElementTree.fromstring, (svg, page)):
        assert not [element for element in tree.iter() if "script" in element.tag]
        words = "".join(tree.itertext())
        assert (MARKUP in words, "things.py" in words, "ann" in words) == (True, True, False)
    assert re.search(r'font-family="Inconsolata, [^"]*monospace"', svg)


def test_lines_are_listed_by_file_and_number():
    first, second, third = list_statements(AWKWARD)
    assert [one.file for one in (first, second, third)] == ["things.py", "", "main.py"]
    assert [row[:2] for row in first.rows + second.rows] == [(99, 0), (100, 4), (101, 0), (102, 4)]
    assert [one.is_lit for one in (first, second, third)] == [True, False, False]


@pytest.mark.parametrize("size", [None, (700, 400), (400, 900), (2000, 300)])
def test_long_lines_stay_in_the_band_and_apart(size):
    figure = with_lines(AWKWARD, size=size).figure
    panel, texts = parts(figure, "code")[0], [text for text in code_texts(figure) if text.mono]
    assert panel.y + panel.height < figure.height
    assert size is None or (panel.height <= size[1] / 2 and figure.height == size[1])
    ends = {}
    for text in sorted(texts, key=lambda text: text.x):
        assert text.x >= ends.get(text.y, panel.x) - 1e-6
        ends[text.y] = text.x + cells(text.text) * CELL * text.size
    assert max(ends.values()) <= panel.x + panel.width
    has_all = any(text.text == "main.py" for text in texts) and "102" in [t.text for t in texts]
    assert has_all != any("more line" in sentence for sentence in figure.dropped)


def test_a_range_of_frames_gets_the_lines_of_its_own_fault():
    faults = [f for f in carom.judge(open_source(RUN).recording) if f.severity == "fault"]
    frame = faults[1].key_frame
    assert compose_shot(RUN, code=True, frames=(frame - 1, frame + 1)).frame == frame


def test_with_no_lines_at_fault_it_says_why(cli):
    write_recording("log.jsonl", carom.simulate(find_preset("side-hit").scene))
    shot(RUN, "figure.svg")
    for given, cause in (
        (["corner"], "is a scene"),
        (["log.jsonl"], "Carom did not record"),
        (["figure.svg"], "never a game's code"),
        ([RUN, "--frame", 2], "no fault in frame 2, so no line is at fault. There are lines for"),
        ([RUN, "--frames", "2-3"], "no fault in frames 2-3"),
    ):
        status, _, err = cli("shot", *given, "--code", "-o", "a.png")
        assert (status, err.count("\n"), cause in err) == (2, 1, True), err
    assert not Path("a.png").exists()
    with pytest.raises(carom.CaromError, match="give the path"):
        shot(open_source(RUN).recording, code=True)
    with pytest.raises(carom.CaromError, match="no lines were found"):
        with_lines([])
