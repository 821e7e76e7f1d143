"""Logs as people write them give the same result as a clean one."""

import gzip
import json
import math
import time
from pathlib import Path

import pytest

import carom
from carom import CaromError
from carom.files.recordings import RecordingReader
from carom.run.run import get_steps
from carom_visualizer.sources import open_source
from helpers import ROOT, scene, write_lines

CASES = ROOT / "tests/data/cases"
HEADER = {"format": 1, "arena": {"rect": [0, 0, 640, 480], "open": ["bottom"]}}
BALL = {"position": [50, 60], "velocity": [3, -4], "radius": 5}
BRICK = {"rect": [10, 20, 60, 30]}
OTHER = {"rect": [70, 20, 60, 30]}
PADDLE = {"rect": [280, 450, 80, 10]}
FRAMES = [
    {
        "balls": [BALL | {"position": [50 + 3 * n, 60.5], "held": n == 1}],
        "blocks": [BRICK, OTHER][: 2 - n // 2],
        "paddles": [PADDLE],
        "event": None,
    }
    for n in range(4)
]
LINES = [json.dumps(line) for line in (HEADER, *FRAMES)]
CLEAN = "\n".join(LINES) + "\n"


def load(text, name="run.jsonl"):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return open_source(Path(name)).recording


def load_lines(*lines):
    return carom.load_recording(write_lines("run.jsonl", lines))


def contents(run):
    frames = range(run.last_frame + 1)
    return (
        [run.balls_at(frame) for frame in frames],
        [list(run.blocks_at(frame)) for frame in frames],
        get_steps(run).placed(0, run.last_frame).tolist(),
        run.hits,
    )


def rects(run, frame=0):
    return [list(block.rect) for block in run.blocks_at(frame) if not block.wall]


def each(change, between="\n"):
    return between.join(map(change, LINES))


@pytest.mark.parametrize(
    "name",
    [
        *("key-bricks.jsonl", "balls-object.jsonl", "xy.jsonl", "array.json", "pretty.jsonl"),
        *("prefix.log", "color-name.jsonl", "health-1.jsonl", "event-empty.jsonl"),
    ],
)
def test_each_case_holds_the_same_tunnel(name):
    run, clean = open_source(CASES / name).recording, carom.load_recording(CASES / "tunnel.jsonl")
    assert run.states.tolist() == clean.states.tolist()
    assert run.blocks_at(10).get("a") == clean.blocks_at(10).get("a")
    assert (run.events, run.warnings) == ({}, [])


LAYOUTS = {
    "array": f"[{','.join(LINES)}]",
    "array, an item a line": "[\n" + ",\n".join(LINES) + "\n]\n",
    "array, never closed": "[\n" + ",\n".join(LINES) + ",\n",
    "indented array": json.dumps([HEADER, *FRAMES], indent=2),
    "indented": each(lambda line: json.dumps(json.loads(line), indent=2)),
    "indented, with a prefix": each(lambda line: "log: " + json.dumps(json.loads(line), indent=2)),
    "wrapper": json.dumps(HEADER | {"frames": FRAMES}),
    "wrapper, header last": json.dumps({"frames": FRAMES} | HEADER, indent=1),
    "wrapper, header apart": json.dumps({"header": HEADER, "frames": FRAMES}),
    "no line ends": each(str, ""),
    "carriage returns": each(str, "\r"),
    "timestamps": each(lambda line: f"[2026-01-02 10:00:01,123] INFO it's frame: {line}"),
    "angle brackets": each(lambda line: f"<game> {line}"),
    "suffix": each(lambda line: f"{line} game.js:41:9"),
    "quoted": each(lambda line: f"'{line}'"),
    "trailing commas": each(lambda line: line.replace("]", ",]").replace("}", ", }") + ","),
    "repr": each(lambda line: repr(json.loads(line))),
    "repr with tuples": each(lambda s: repr(json.loads(s)).replace("[", "(").replace("]", ",)")),
    "pygame's repr": CLEAN.replace("[280, 450, 80, 10]", "<rect(280, 450, 80, 10)>"),
    "numpy's repr": CLEAN.replace("60.5", "np.float64(60.5)"),
    "bare keys": CLEAN.replace('"balls"', "balls").replace('"rect"', "rect"),
    "loose numbers": CLEAN.replace("[3, -4]", "[+3., -.4e1]"),
    "upper case": CLEAN.upper(),
    "header twice": LINES[0] + "\n" + CLEAN,
    "header before each frame": "".join(f"{LINES[0]}\n{line}\n" for line in LINES[1:]),
    "fenced": f"```json\n{CLEAN}```\n",
}


@pytest.mark.parametrize("ending", [".jsonl", ".json", ".log", ".txt"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_reads_as_the_clean_one_whatever_the_ending(layout, ending):
    run = load(LAYOUTS[layout], "run" + ending)
    assert contents(run) == contents(load(CLEAN))
    assert run.warnings == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them(encoding):
    text = CLEAN.replace("\n", "\r\n\r\n").strip()
    assert contents(load(text.encode(encoding))) == contents(load(CLEAN))


@pytest.mark.parametrize("ending", [".json", ".log", ".txt", ".toml"])
def test_scenes_stay_scenes(ending):
    made = scene([1, 2], [3, 4], BRICK, description=CLEAN.replace('"', "'"))
    data = made.to_dict()
    for text in (carom.dumps(made), json.dumps(data), json.dumps(data, indent=1)):
        Path("a" + ending).write_text(text)
        source = open_source(Path("a" + ending))
        assert (source.recording, source.scene) == (None, made)


@pytest.mark.parametrize(
    "other",
    [
        "pygame 2.5.2 (SDL 2.28.2, Python 3.11.4)",
        "You're out! Score: [3]",
        "<Event(768-KeyDown {'unicode': ' ', 'key': 32, 'pos': (1, 2)})>",
        "state {score: <none>",
        "function update() {",
        '{"score": 3}',
        "// " + LINES[1],
    ],
)
def test_other_output_is_skipped_with_one_warning(other):
    run = load("\n".join([other, *LINES[:3], other, *LINES[3:]]), "run.txt")
    assert contents(run) == contents(load(CLEAN))
    (warning,) = run.warnings
    assert warning.startswith("skipped 2 lines with no frame; the first is line 1: ")


ROUND, BOX = carom.Ball(50, 60, 3, -4, 10, 10, "round"), carom.Ball(50, 60, 3, -4, 10, 10, "box")
MOVING = {"vx": 3, "vy": -4}


@pytest.mark.parametrize(
    ("written", "ball"),
    [
        ({"pos": [50, 60], "vel": [3, -4], "r": 5}, ROUND),
        ({"x": 50, "y": 60, "dx": 3, "dy": -4, "radius": 5, "angle": 2}, ROUND),
        ({"X": "50", "Y": "60.0", "speedX": 3, "speed_y": -4, "diameter": 10}, ROUND),
        ({"Position": {"x": 50, "y": 60, "z": 0}, "Velocity": [3, -4, 0], "Radius": 5}, ROUND),
        ({"position": "(50, 60)", "speed": [3, -4], "radius": 5}, ROUND),
        (BALL | {"x": 50, "y": 60, "r": 255, "g": 0, "b": 0, "size": "big"}, ROUND),
        ({"rect": [45, 55, 10, 10], "radius": 5, **MOVING}, ROUND),
        ({"position": [50, 60], "size": 10, "v": 5, **MOVING}, BOX),
        ({"position": [50, 60], "size": [10, 10], "r": 7, **MOVING}, BOX),
        ({"position": [50, 60], "width": 10, "height": 10, **MOVING}, BOX),
        ({"x": 50, "y": 60, "size": 10, **MOVING}, BOX),
        ({"x": 45, "y": 55, "w": 10, "h": 10, **MOVING}, BOX),
        ({"rect": {"left": 45, "top": 55, "width": 10, "height": 10}, **MOVING}, BOX),
    ],
)
def test_forms_of_a_ball(written, ball):
    run = load_lines({"ball": written}, {"balls": [written]}, {"ball": None}, {"balls": {}})
    assert [run.balls_at(frame) for frame in range(4)] == [[ball], [ball], [], []]
    assert (run.unknown_keys, run.warnings) == ({}, [])


@pytest.mark.parametrize(
    "written",
    [
        [10, 20, 60, 30],
        {"x": 10, "y": 20, "w": 60, "h": 30, "r": 2, "c": 1, "points": 5},
        {"x": "10", "y": "20", "Width": 60, "Height": 30, "status": 1, "color": [255, 0, 0]},
        {"left": 10, "top": 20, "width": 60, "height": 30},
        {"left": 10, "bottom": 50, "width": 60, "height": 30},
        {"x": 40, "y": 35, "left": 10, "top": 20, "right": 70, "bottom": 50},
        {"center": [40, 35], "size": [60, 30], "anchor": 0.5},
        {"rect": {"x": 10, "y": 20, "width": 60, "height": 30}, "angle": 0, "scale": [1, 1]},
        {"rect": [[10, 20], [60, 30]], "health": None, "id": None, "status": ""},
    ],
)
def test_forms_of_a_block(written):
    run = load_lines({"ball": BALL, "bricks": [written], "paddle": written})
    assert [(b.rect, b.paddle) for b in run.blocks_at(0)] == [
        ((10, 20, 60, 30), False),
        ((10, 20, 60, 30), True),
    ]
    assert (run.unknown_keys, run.warnings) == ({}, [])


def test_with_y_up_the_top_is_the_greatest_y():
    block = {"left": 10, "top": 50, "width": 60, "height": 30}
    assert rects(load_lines({"yAxis": "up"}, {"balls": [BALL], "blocks": [block]})) == [
        BRICK["rect"]
    ]


@pytest.mark.parametrize(
    "lists",
    [
        {"blocks": [[BRICK, None], [0, OTHER], []]},
        {"blocks": {"a": BRICK, "b": OTHER}},
        {"paddles": {"left": BRICK, "right": OTHER}},
        {"left_paddle": BRICK, "rightPaddle": OTHER["rect"]},
        {"blocks": [BRICK | {"id": 0}], "paddles": [OTHER | {"id": 0}]},
    ],
)
def test_forms_of_a_list(lists):
    assert rects(load_lines({"balls": [BALL], **lists})) == [BRICK["rect"], OTHER["rect"]]


@pytest.mark.parametrize(
    "dead",
    [
        *({"alive": False}, {"status": 0}, {"visible": "false"}, {"isDestroyed": True}),
        *({"state": "broken"}, {"health": 0}, {"health": -1}, {"hp": 0}, {"rect": None}),
        *({"rect": [0, 0, 0, 0]}, {"rect": [None, 0, 9, 9]}, {"rect": [0, math.inf, 9, 9]}),
    ],
)
def test_a_dead_brick_breaks_once_and_stays_out(dead):
    brick = BRICK | {"id": "a"} | ({} if "hp" in dead else {"health": 1})
    lists = [brick, OTHER], [brick | dead, OTHER], [brick | dead, OTHER | {"color": "#fff"}]
    run = load_lines(*({"balls": [BALL], "blocks": blocks} for blocks in lists))
    assert (run.hits, rects(run, 2)) == ({1: ["a"]}, [OTHER["rect"]])


def test_bricks_that_are_all_dead_from_the_start_get_a_warning():
    run = load_lines({"balls": [BALL], "blocks": [BRICK | {"status": 0}]})
    assert "marked as dead from the start" in run.warnings[0]


@pytest.mark.parametrize(
    "arena",
    [
        [640, 480],
        [0, 0, 640, 480],
        {"width": 640, "height": "480"},
        {"x": 0, "y": 0, "w": 640, "h": 480},
        {"rect": {"width": 640, "height": 480}},
        {"size": [640, 480], "open": {}, "color": "black"},
    ],
)
def test_forms_of_a_header(arena):
    header = {"Arena": arena, "fps": 60, "ball": {"speed": 5}, "bricks": [[10, 20, 60, 30]]}
    run = load_lines(header, {"balls": [BALL]})
    assert (run.scene.arena.rect, run.scene.arena.open) == ((0, 0, 640, 480), ())
    assert (rects(run), run.last_frame, run.warnings) == ([BRICK["rect"]], 0, [])


def test_a_misspelled_key_of_the_header_gets_a_warning():
    run = load_lines({"format": 1, "arnea": [640, 480]}, {"balls": [BALL]})
    assert run.warnings == ["line 1: the key 'arnea' is not read; did you mean arena?"]


def test_speed_is_given_only_by_a_rule():
    headers = [], [HEADER], [{"rules": {"ignore": []}}], [{"rules": {"speed": "constant"}}]
    given = [load_lines(*header, {"balls": [BALL]}).speed_is_given for header in headers]
    assert given == [False, False, False, True]


def test_an_empty_event_is_no_event():
    events = [False, 0, "", None, "None", [], "serve", True]
    run = load_lines(*({"balls": [BALL], "event": event} for event in events))
    assert run.events == {6: "serve", 7: "true"}


def test_the_games_own_keys_are_its_own_business():
    own = {"ball": 3, "bricks": 37, "frames": 9, "score": {"balls": [1]}}
    assert load_lines(*(frame | own for frame in FRAMES)).warnings == []
    run = load_lines({"balls": [BALL], "ball": {"x": 1}, "bricks": 37, "paddle": {"x": 250}})
    assert (run.balls_at(0), rects(run)) == ([ROUND], [])
    assert run.warnings == [
        "line 1: 'balls' and 'ball' disagree; only 'balls' is read",
        "line 1: 'paddle' is not read: paddle: it has no size; give either rect or circle",
    ]
    run = load_lines({"balls": [BALL], "blocks": [BRICK]}, {"balls": [BALL], "bricks": [OTHER]})
    assert rects(run, 1) == [BRICK["rect"]]


@pytest.mark.parametrize("velocity", [{}, {"velocity": None}])
def test_a_velocity_need_not_be_logged(velocity):
    run = load_lines({"balls": [{"position": [0.5, 0.6], "radius": 0.08, **velocity}]})
    assert (run.motion.source, run.ball_at(0)) == ("absent", carom.Ball(0.5, 0.6, 0, 0, 0.16, 0.16))
    assert run.broken_balls == []


@pytest.mark.parametrize(
    ("clean", "written", "what"),
    [
        *(
            ("[3, -4]", f"[{word}, -4]", "Its velocity is (NaN, -4), which is not finite")
            for word in ("NaN", "nan", "-nan", "-nan(ind)", "-1.#IND00", "null", '"NaN"')
        ),
        *(
            ("[50, 60]", f"[50, {word}]", "Its position is (50, -Infinity), which is not finite")
            for word in ("-inf", "-Infinity", "-1e999")
        ),
        ("[50, 60]", "null", "Its position is (NaN, NaN), which is not finite"),
        ("[50, 60]", "[1.2e6, 40]", "Its position is (1.2e+06, 40), which is out of range"),
        ("[3, -4]", "[3, 2e6]", "Its velocity is (3, 2e+06), which is out of range"),
    ],
)
def test_a_broken_ball_keeps_its_place_and_is_listed_once_a_stretch(clean, written, what):
    good = json.dumps({"balls": [BALL, BALL]}) + "\n"
    bad = good.replace(clean, written, 1)
    run = load(good + bad + bad + good + bad)
    assert run.broken_balls == [(1, 0, what), (4, 0, what)]
    assert [run.ball_at(frame, 0) for frame in range(5)] == [ROUND, None, None, ROUND, None]
    assert run.ball_at(1, 1) == ROUND


def test_keys_that_change_the_geometry_are_listed_with_their_blocks():
    frame = {
        "balls": [BALL | {"scale": 2, "rotation": 9}],
        "blocks": [BRICK | {"alive": 0}, OTHER | {"points": [[0, 0], [1, 1]], "Scale": 2}],
        "paddles": [PADDLE | {"origin": [0.5, 0.5]}],
    }
    assert load_lines({"arena": {"size": [9, 9], "rot": 1}}, frame).unknown_keys == {
        "rot": {""},
        "scale": {""},
        "points": {"70,20,60,30"},
        "Scale": {"70,20,60,30"},
        "origin": {"paddle-0"},
    }


def test_a_second_run_replaces_the_blocks_and_damages_none():
    second = [HEADER, FRAMES[0] | {"blocks": [OTHER]}, {"balls": [BALL], "blocks": []}]
    run = load_lines(HEADER, *FRAMES, *second)
    assert (run.events, run.block_log.marks_removals) == ({4: "new run"}, False)
    assert run.hits == {2: ["70,20,60,30"], 5: ["70,20,60,30"]}
    assert rects(run, 4) == [OTHER["rect"], PADDLE["rect"]]


def test_a_second_run_starts_from_its_headers_blocks():
    one = [HEADER | {"blocks": [BRICK]}, {"balls": [BALL]}, {"balls": [BALL], "removed": [0]}]
    run = load_lines(*one, *one)
    assert [len(rects(run, frame)) for frame in range(4)] == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"balls": [{"posi', "not valid JSON: .*never closed"),
        ('{"balls": [{"position": [1,', "not valid JSON: .*never closed"),
        ('log: {"ba', "not valid JSON: .*never closed"),
        (LINES[1][1:], "not valid JSON: it is only part of a frame"),
        ("450, 80, 10]}]}", "not valid JSON: it is only part of a frame"),
        (LINES[1][:30] + LINES[1], "not valid JSON"),
        (LINES[1].replace('"', "“"), ".*use straight quotes"),
        (LINES[1].replace("60.5", "60,5"), r"balls\[0\].position: .*decimal commas"),
        (LINES[1].replace("60.5", '"60,5"'), r"balls\[0\].position: .*decimal point"),
        (LINES[1].replace('"radius": 5', '"radius": 5,5'), ".*decimal commas"),
        ("game.js:4 {balls: Array(1)}", ".*JSON.stringify"),
        ("{'balls': __import__('os').getcwd()}", "not valid JSON"),
        ('{"blocks": []}', "the key 'balls' is missing"),
        ('{"bals": [{"position": [1, 2]}]}', "unknown key 'bals'; did you mean balls"),
        ('{"ball": [1, 2, 3, 4]}', "ball: must name its numbers"),
        ('{"ball": {"x": 1, "y": 2}}', r"ball\[0\]: give either radius"),
        ('{"ball": {"x": 1, "y": 2, "r": 0}}', ".*a size must be more than 0"),
        ('{"ball": {"x": 1, "y": 2, "r": 1, "vx": 1}}', "ball: .*both vx and vy"),
        ('{"ball": {"pos": [1, 2], "loc": [3, 4]}}', "ball: 'pos' and 'loc' mean the same"),
        ('{"ball": {"pos": [1, 2], "x": 3, "y": 4}}', "ball: 'pos' and 'x, y' mean the same"),
        ('{"balls": [], "blocks": [{"id": 1}]}', r"blocks\[0\]: give either rect or circle"),
        ('{"balls": [], "blocks": [{"rect": [1, 2, 3]}]}', r"blocks\[0\].rect: must be 4 numbers"),
        ('{"balls": [], "blocks": [[1, 2, -3, 4]]}', ".*a size must be more than 0"),
        ('{"balls": [], "blocks": [{"pos": [1, 2], "size": 3}]}', ".*its corner or its centre"),
        ('{"balls": [], "dt": -1}', "dt: must be seconds"),
        ('{"arena": [800, 600]}', "a second run begins here, and its arena differs"),
    ],
)
def test_a_bad_line_is_named_by_number(line, words):
    with pytest.raises(CaromError, match=f"run.jsonl: line 3: {words}"):
        load("\n".join([*LINES[:2], line, *LINES[2:]]))


def test_an_error_in_a_list_or_an_indented_frame_says_where():
    with pytest.raises(CaromError, match=r"line 1, item 2: balls\[0\]"):
        load(json.dumps([FRAMES[0], {"balls": [{"position": [1, 2]}]}]))
    with pytest.raises(CaromError, match="line 4: not valid JSON"):
        load(LINES[1] + '\n{\n"balls": [],\n"dt" 3\n}\n')


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "it is empty"), ("x,y\n1,2\n", "unlike line 1: 'x,y'"), (gzip.compress(b"{}"), "unpack")],
    ids=["empty", "table", "gzip"],
)
def test_a_file_with_no_frames_says_why(text, words):
    with pytest.raises(CaromError, match=words):
        load(text)


@pytest.mark.parametrize("after", ["", "\n", "\nTraceback (most recent call last):\n"])
def test_a_cut_off_last_line_warns_and_keeps_the_rest(after):
    run = load(CLEAN[:-20] + after)
    assert run.last_frame == 2
    assert run.warnings == ["line 5 is cut off; the frames before it are kept"]


@pytest.mark.parametrize("layout", ["timestamps", "repr", "indented", "array", "suffix"])
def test_a_file_is_followed_wherever_its_writing_has_got_to(layout):
    text, reader = LAYOUTS[layout] + "\n", RecordingReader("run.jsonl")
    for cut in range(len(text) // 2, len(text) + 1):
        Path("run.jsonl").write_text(text[:cut])
        assert reader.has_changed()
        run = reader.read()
    assert (contents(run), run.warnings) == (contents(load(CLEAN)), [])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_good_file_is_never_called_bad_while_it_is_written(layout):
    text, reader, run = LAYOUTS[layout], RecordingReader("run.jsonl"), None
    data = text if isinstance(text, bytes) else text.encode()
    with open("run.jsonl", "wb", buffering=0) as file:
        for byte in data:
            file.write(bytes([byte]))
            run = reader.poll() or run
    whole = carom.load_recording("run.jsonl")
    assert (contents(run), run.warnings) == (contents(whole), whole.warnings)


def test_a_whole_last_line_is_taken_at_once_and_a_fresh_start_is_seen():
    reader = RecordingReader("run.jsonl")
    for text, frames in (
        (CLEAN[:-2], 3),
        (CLEAN[:-1], 4),
        (CLEAN, 4),
        (json.dumps(FRAMES * 200), 800),
        (json.dumps(FRAMES * 201), 804),
        (LINES[1], 1),
    ):
        Path("run.jsonl").write_text(text)
        assert len(reader.read().states) == frames


@pytest.mark.parametrize("piece", ["{", "{a", "'", '\\"', "a", "1", " ", ",", "balls", "]}", "/"])
@pytest.mark.parametrize("opening", ["", "{'balls': "])
def test_a_long_odd_line_takes_linear_time(opening, piece):
    began = time.process_time()
    with pytest.raises(CaromError):
        load(opening + piece * 100_000 + "}\n", "run.log")
    assert time.process_time() - began < 3
