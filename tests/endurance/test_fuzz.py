"""Whatever a file holds, only CaromError comes out; and what is past a limit is refused cheaply."""

import base64
import contextlib
import copy
import json
import struct
import subprocess
import sys
import tomllib
import zlib
from pathlib import Path
from random import Random

import pytest

import carom
from carom import CaromError
from carom_visualizer import shot
from carom_visualizer.lessons.markdown import step_picture
from carom_visualizer.lessons.reading import built_in_lessons, load_lesson
from carom_visualizer.presets import find_preset
from carom_visualizer.sources import open_source
from helpers import LONG, write_recording

ROUNDS = 6000 if LONG else 125
ODD = [
    None,
    True,
    0,
    -1,
    1,
    0.001,
    1e-320,
    1e6,
    -1e6,
    1e300,
    10**30,
    10**400,
    float("nan"),
    float("inf"),
    "",
    "a",
    "\0\ud800",
    "wall-left",
    [],
    [[]],
    [0, 0],
    [1e6, 1e6],
    [0, 0, 0, 0],
    {},
    {"": {}},
]


def garbled(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data) + 1)
        data[at : at + random.choice([0, 1, 1, 9, 10**6])] = random.choice(
            [
                b"",
                b"9",
                b"-",
                b"e9",
                b"\n",
                b'"',
                b"[",
                b"\xff",
                b"\0",
                data[at // 2 : at // 2 + 30],
            ]
        )
    return bytes(data)


def twisted(data, random):
    """Still well formed, but with a value or two that nobody would expect."""
    data = copy.deepcopy(data)
    for _ in range(random.randint(1, 2)):
        holder = data
        while holder:
            key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or random.random() < 0.15:
                holder[key] = copy.deepcopy(random.choice(ODD))
                break
            holder = holder[key]
    return data


def use_source(path):
    source = open_source(path)
    run = source.run(frames=min(source.scene.frames, 12))
    carom.judge(run)
    shot(run, frame=min(2, run.last_frame)).svg()


def use_lesson(path):
    for step in load_lesson(path).steps[:1]:
        if step.scene.frames < 100:
            step_picture(step).svg()


def sample(kind):
    """Its file's name, its bytes, its data, and what reads it."""
    scene = find_preset("level").scene.replace(
        blocks=find_preset("fast-paddle").scene.blocks + find_preset("round-bumper").scene.blocks,
        notes=(carom.scene.Note("a", carom.Vec(1, 2)),),
    )
    if kind == "scene":
        return "a.toml", carom.dumps(scene).encode(), scene.to_dict(), use_source
    if kind == "recording":
        text = write_recording(
            "a.jsonl",
            carom.simulate(
                find_preset("clings").scene.replace(blocks=scene.blocks, arena=scene.arena)
            ),
        ).read_text()
        return "a.jsonl", text.encode(), list(map(json.loads, text.splitlines())), use_source
    if kind == "lesson":
        text = built_in_lessons()["faces"].read_text("utf-8")
        return "a.toml", text.encode(), tomllib.loads(text), use_lesson
    picture = shot("corner", size=(32, 32))
    return (
        f"a.{kind}",
        picture.png() if kind == "png" else picture.svg().encode()[:1500],
        None,
        use_source,
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["scene", "recording", "lesson", "png", "svg"])
def test_only_carom_error_comes_out(kind):
    (name, original, data, use), refused = sample(kind), 0
    for seed in range(ROUNDS):
        random = Random(seed)
        content = garbled(original, random)
        if data and seed % 3:
            changed = twisted(data, random)
            content = "\n".join(
                map(json.dumps, changed if kind == "recording" else [changed])
            ).encode()
        Path(name).write_bytes(content)
        refused += 1
        with contextlib.suppress(CaromError):
            use(Path(name))
            refused -= 1
    assert 0 < refused < ROUNDS


UNTIDY = [
    {"Format": "1", "arena": {"width": 640, "height": 480, "open": "bottom"}, "rules": {}},
    *(
        {
            "ball": {"x": 50 + 3 * n, "y": "60", "dx": 3, "dy": 0, "size": 8, "scale": [1, 1]},
            "bricks": [
                [{"x": 9 * n, "y": 0, "w": 9, "h": 9, "hp": 2 - n, "status": 1}, None],
                [[40 * k + n, 20, 40, 20] for k in range(5 - n)],
                {"id": n, "circle": {"pos": {"x": 5, "y": 90}, "r": 4}, "shape": "round"},
            ],
            "paddle": {"left": n, "top": 400, "right": 80, "bottom": 410, "angle": 0},
            "dt": 0.016,
            "event": None,
            "removed": [],
        }
        for n in range(4)
    ),
]
LAYOUTS = [
    lambda lines: "\n".join(f"[12:00] {line!r}" for line in lines),
    lambda lines: "hello\n" + "\n".join(json.dumps(line, indent=1) for line in lines * 2),
    json.dumps,
    lambda lines: json.dumps({"arena": [640, 480], "frames": lines[1:]}, indent=1),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_carom_error_comes_out_of_an_untidy_log(layout):
    refused = 0
    for seed in range(ROUNDS):
        random = Random(seed)
        content = layout(twisted(UNTIDY, random) if seed % 3 else UNTIDY).encode()
        Path("a.log").write_bytes(content if seed % 3 else garbled(content, random))
        refused += 1
        with contextlib.suppress(CaromError):
            open_source(Path("a.log"))
            refused -= 1
    assert 0 < refused < ROUNDS


def png(*chunks):
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def bomb():
    packer = zlib.compressobj(1)
    piece = packer.compress(b" " * 10**7) + packer.flush(zlib.Z_FULL_FLUSH)
    again = packer.compress(b" " * 10**7) + packer.flush(zlib.Z_FULL_FLUSH)
    return piece + again * 300  # 3 GB


BALL = '{"position": [0, 0], "velocity": [1, 1], "radius": 1}'
TOO_MUCH = {
    "big.toml": (20_000_001, "20 MB"),
    "big.jsonl": (1_000_000_001, "1 GB"),
    "one-line.jsonl": (900_000_000, "20 MB a line"),
    "deep.json": (lambda: '{"a":' * 200_000, "nested too deeply"),
    "deep.toml": (lambda: "a = " + "[" * 200_000, "nested too deeply"),
    "dotted.toml": (lambda: "a." * 200_000 + "a = 1", "nested too deeply"),
    "deep.jsonl": (
        lambda: '{"balls": [], "blocks": ' + "[" * 200_000 + "]" * 200_000 + "}\n",
        "nested too deeply",
    ),
    "digits.json": (lambda: '{"frames": ' + "9" * 10**6 + "}", "too long"),
    "blocks.toml": (lambda: "[[blocks]]\nrect=[0,0,1,1]\n" * 700_000, "100,000 blocks"),
    "blocks.jsonl": (
        lambda: '{"balls": [], "blocks": [' + ",".join(['{"rect": [0,0,1,1]}'] * 100_001) + "]}\n",
        "100,000 blocks",
    ),
    "grid.json": (
        lambda: (
            f'{{"balls": [{BALL}], "grid": {{"cell": [1, 1], "rows": ["{"a" * 19_000_000}"]}}}}'
        ),
        "100,000 blocks",
    ),
    "balls.jsonl": (lambda: f'{{"balls": [{",".join([BALL] * 1001)}]}}\n', "1,000 balls"),
    "frames.jsonl": (
        lambda: f'{{"balls": [{",".join([BALL] * 1000)}]}}\n' + '{"balls": []}\n' * 10_002,
        "10,000,000",
    ),
    "large.jsonl": (lambda: f'{{"balls": [{BALL.replace(": 1}", ": 2e6}")}]}}\n', "1,000,000"),
    "unclosed.log": (lambda: "{\n" + f'"a": "{"x" * 1000}",\n' * 21_000, "limit of 20 MB"),
    "wide.png": (lambda: png(b"IHDR" + struct.pack(">II", 16_385, 1) + bytes(5)), "16,384"),
    "bomb.png": (lambda: png(b"zTXtcarom-scene\0\0" + bomb()), "unpacks past the limit"),
    "bomb.svg": (
        lambda: b'<svg><scene encoding="zlib-base64">' + base64.b64encode(bomb()) + b"</scene>",
        "unpacks past the limit",
    ),
}
CAPPED = """
import resource, sys
from carom_visualizer.cli import main
resource.setrlimit(resource.RLIMIT_DATA, (400_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
main(["check", sys.argv[1]])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", TOO_MUCH)
def test_each_limit_is_refused_by_name_under_a_cap_on_memory(name, monkeypatch):
    content, words = TOO_MUCH[name]
    with open(name, "wb") as file:
        if isinstance(content, int):
            file.write(b"{} ")
            file.truncate(content)
        else:
            file.write(made.encode() if isinstance(made := content(), str) else made)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    done = subprocess.run([sys.executable, "-c", CAPPED, name], capture_output=True, text=True)
    Path(name).unlink()
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr[-500:]
    assert words in done.stderr
