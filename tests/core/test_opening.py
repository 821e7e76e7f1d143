"""Every reader takes UTF-8 and UTF-16, and names any other encoding. And what kind a file is."""

import os
from pathlib import Path

import pytest

import carom
from carom.files.kinds import read_contents
from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.sources import open_source

BALL = '"balls": [{"position": [1, 2], "radius": 3}]'
SOLVER = "\ndef step(ball, blocks):\n    ball.x = ord('é')\n"


def solve(path):
    start = carom.loads(f"{{{BALL}}}")
    run = carom.simulate(start, carom.solver_file(path), 1)
    if run.error:
        raise run.error
    return chr(int(run.ball_at(1).x))


def event(path):
    return carom.load_recording(path).events[1]


READERS = {
    "a.toml": (
        '\ntitle = "é"\n[[balls]]\nposition = [1, 2]\nradius = 3\n',
        lambda path: carom.load(path).title,
    ),
    "a.txt": ("#####\n#ééé#\n#é.é#\n", lambda path: carom.load(path).grid.rows[1][1]),
    "strict.jsonl": (f'{{{BALL}}}\n{{{BALL}, "event": "é"}}\n', event),
    "loose.jsonl": (f"{{{BALL}}}\n{{{BALL}, event: 'é'}}\n", event),
    "id.jsonl": (
        f'\n{{{BALL}, "blocks": [{{"id": "é", "rect": [9, 9, 9, 9]}}]}}\n',
        lambda path: carom.load_recording(path).blocks_at(0)[0].id,
    ),
    "title.jsonl": (
        f'\n{{"format": 1, "title": "é"}}\n{{{BALL}}}\n',
        lambda path: carom.load_recording(path).scene.title,
    ),
    "lesson.toml": (
        '\ntitle = "é"\n[[steps]]\nscene = "corner"\ntext = "Look."\n',
        lambda path: open_lesson(path).title,
    ),
    "mine.py": (SOLVER.lstrip(), solve),
}


@pytest.mark.parametrize("name", READERS)
def test_a_letter_is_read_as_written_or_the_encoding_is_named(name):
    text, read = READERS[name]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
        Path(name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert read(name) == "é", encoding
    Path(name).write_bytes(text.encode("cp1252"))
    with pytest.raises(carom.CaromError, match="line 2: this is not UTF-8 or UTF-16"):
        read(name)


def test_a_games_other_output_may_be_in_any_encoding():
    Path("a.log").write_bytes(f"Démarrage\n3 déc. {{{BALL}}}\n{{{BALL}}}\n".encode("cp1252"))
    assert read_contents(Path("a.log")).kind == "recording"
    assert carom.load_recording("a.log").last_frame == 1


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.txt", f"[{{{BALL}}}]", "recording"),
        ("a.json", f"<info> {{{BALL}}}\n" * 2, "recording"),
        ("a.log", "The game has started.", "log"),
        ("a.log", f"{{{BALL}}}", "scene"),
        ("a.log", "1,0,1\n2,2,0", "grid"),
        ("a.json", '{"levels": [{"ball": {}, "grid": ["##.#", "#aa#"]}, {"ball": {}}]}', "grid"),
        ("a.lvl", "1 1 half edited", "grid"),
        ("a.json", '{"tilewidth": 8, "layers": [', "map"),
        ("a.txt", "[[balls]]\nposition = [", "scene"),
        ("a.txt", "<svg></svg>", "picture"),
        ("a.json", '{"name": "my game"}', "other"),
    ],
)
def test_a_files_kind_follows_from_its_text(name, text, kind):
    Path(name).write_text(text, "utf-16")
    assert read_contents(Path(name)).kind == kind


@pytest.mark.skipif(os.name == "nt", reason="Windows has no /dev/fd")
def test_a_scene_comes_through_a_pipe_but_a_recording_is_refused():
    def open_pipe(text):
        reading, writing = os.pipe()
        with open(reading, "rb"):
            with open(writing, "w") as pipe:
                pipe.write(text)
            return open_source(f"/dev/fd/{reading}")

    assert open_pipe(f"{{{BALL}}}").scene.balls[0].radius == 3
    with pytest.raises(carom.CaromError, match="cannot come through a pipe"):
        open_pipe(f"{{{BALL}}}\n" * 2)


def test_quoted_cells_are_cells_and_full_width_digits_are_refused():
    for separator in ",;\t ":
        rows = (separator.join(f'"{cell}"' for cell in row) for row in ("101", "220"))
        assert carom.loads("\n".join(rows)).grid.rows == ("1.1", "22.")
    with pytest.raises(carom.CaromError, match="line 1 has '０'"):
        carom.loads("1,０,1\n2,2,0")
