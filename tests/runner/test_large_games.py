"""Games with very many bricks, balls or particles."""

import json

import pytest

import carom
from carom_games.parts import discover, sampling
from carom_games.recording import log_lines
from carom_games.recording.log_lines import frames_of, recording_of
from tools.bench import games
from watched_games import run, saved_frames, write


def test_a_large_wall_is_written_once_and_reads_back_as_the_whole_lists(monkeypatch):
    write(games.MANY_BRICKS.replace("range(25)", "range(21, 25)"))
    capture, _ = run("auto", last_frame=400)
    layout = discover(capture)
    monkeypatch.setattr(log_lines, "_FRAMES_AT_ONCE", 37)
    short = frames_of(capture, layout)
    monkeypatch.undo()
    monkeypatch.setattr(log_lines, "_A_LONG_LIST", 10_000)
    whole = frames_of(capture, layout)
    assert sum(b'"blocks"' in frame for frame in short) == 1
    one, other = recording_of(layout, short), recording_of(layout, whole)
    assert len(one.hits) > 5
    assert (one.hits, list(one.blocks_at(400))) == (other.hits, list(other.blocks_at(400)))


def test_block_changes_in_a_log():
    ball = {"balls": [{"position": [5, 5], "radius": 2}]}
    a, b = ({"id": name, "rect": [x, 20, 8, 8], "health": 2} for name, x in (("a", 0), ("b", 9)))
    changes = {"block_changes": {"gone": ["a"], "changed": [b | {"health": 1}]}}
    write("\n".join(map(json.dumps, [ball | {"blocks": [a, b]}, ball | changes])), "log.jsonl")
    left = [x for x in carom.load_recording("log.jsonl").blocks_at(1) if not x.wall]
    assert [(block.id, block.health) for block in left] == [("b", 1)]
    write("\n".join(map(json.dumps, [ball, ball | changes, ball])), "log.jsonl")
    with pytest.raises(carom.CaromError, match="line 2: block_changes needs an earlier"):
        carom.load_recording("log.jsonl")


@pytest.mark.parametrize("word", ["all", "it"], ids=["named", "unnamed"])
def test_fifty_balls_are_found(word):
    capture, _ = run("auto", write(games.MANY_BALLS.replace("all", word)), 300)
    frame = json.loads(frames_of(capture, discover(capture))[200])
    assert len(frame["balls"]) == 50


def test_particles_are_left_out_and_the_line_is_still_named(cli):
    write(games.PARTICLES.replace("5000", "400"))
    capture, _ = run("auto", last_frame=20)
    assert sum(table.is_dropped for table in capture.tables.values()) == 2  # as kept, and as drawn
    cli("record", "--no-shots", "game.py", "--auto", "--frames", 100)
    assert "velocity.y = -velocity.y" in cli("check", "run.jsonl")[1]
    assert len(saved_frames()) == 101


def test_a_line_deep_in_a_long_loop_is_named_with_its_test(cli):
    text = games.EXAMPLE.replace("struck = ball.collidelist(bricks)", "for b in spare + bricks:")
    text = text.replace("if struck >= 0:\n   ", "    if ball.colliderect(b):\n       ")
    text = text.replace("bricks.pop(struck))", "bricks.pop(bricks.index(b)))")
    write(text.replace("COLOURS = ", "spare = [pygame.Rect(-99, 0, 1, 1)] * 999\nCOLOURS = "))
    cli("record", "--no-shots", "game.py", "--auto", "--frames", 100)
    found = json.loads(cli("check", "run.jsonl", "--json")[1])["findings"]
    code = next(finding["code"] for finding in found if "code" in finding)
    assert [line["line"] for line in code] == [11, 33, 32]
    assert code[2]["values"]["b"] == "Rect(360, 140, 80, 26)"


def test_the_parts_are_the_same_in_a_few_stretches_of_a_long_run(monkeypatch):
    capture, _ = run("auto", write(games.EXAMPLE), 4000)
    whole = discover(capture)
    monkeypatch.setattr(sampling, "_MOST_FRAMES", 1600)
    assert sampling.sample_frames(capture).count == 1600
    part = discover(capture)
    assert (part.balls, part.blocks) == (whole.balls, whole.blocks)
