"""After each `poll`, what is followed is what `load_recording` reads from the file."""

import json
import os
import random
from pathlib import Path

import pytest

import carom
from carom import CaromError, limits
from carom.files import disk, recordings
from carom.files.log import lines
from carom.files.recordings import RecordingReader
from helpers import LONG

PATH = Path("run.jsonl")
HEADER = {"format": 1, "arena": {"rect": [0, 0, 900, 900]}}
BAD = b'{"balls": [{"position": [1, 2], "radius": "big"}]}\n'


def frame(x, bricks=None, **more):
    blocks = bricks and [{"id": n, "rect": [50 * n, 500, 40, 20]} for n in range(bricks)]
    ball = {"position": [x, 50], "velocity": [1, 0], "radius": 4} | more
    return {"balls": [ball]} | ({} if bricks is None else {"blocks": blocks})


def log(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def flight(start, stop):
    return log(*map(frame, range(start, stop)))


def append(data):
    with PATH.open("ab") as file:
        file.write(data)


def contents(run):
    blocks = [list(run.blocks_at(n)) for n in range(run.last_frame + 1)]
    found = run.hits, run.events, run.broken_balls, run.unknown_keys, run.warnings
    return repr((run.states.tolist(), blocks, found))


def on_disk():
    return contents(carom.load_recording(PATH))


def following(data):
    PATH.write_bytes(data)
    reader = RecordingReader(PATH)
    return reader, reader.read()


def test_added_frames_give_the_same_object_and_no_frames_give_none():
    reader, run = following(flight(100, 105))
    assert reader.poll() is None
    append(flight(105, 107)[:-9])
    assert (reader.poll() is run, run.last_frame, run.changed_from) == (True, 5, 5)
    append(flight(105, 107)[-9:-5])
    assert reader.poll() is None


def test_a_run_that_differs_only_in_its_middle_is_a_new_one():
    start, middle, end = flight(1000, 3000), flight(3000, 3001), flight(3001, 5000)
    reader, first = following(start + middle.replace(b"3000", b"7000") + end)
    PATH.write_bytes(start + middle + end + flight(5000, 5001))
    second = reader.poll()
    assert second is not first
    assert second.states[:, 0, 0].tolist() == list(range(1000, 5001))


def test_a_rewrite_that_leaves_the_same_size_and_times_is_seen(monkeypatch):
    monkeypatch.setattr(recordings.disk, "stamp_of", lambda path: (1,))
    monkeypatch.setattr(recordings, "monotonic", lambda: 0.0)
    reader, _ = following(flight(100, 105))
    PATH.write_bytes(flight(200, 205))
    monkeypatch.setattr(recordings, "monotonic", lambda: 60.0)
    assert contents(reader.poll()) == on_disk()
    assert not reader.has_changed()  # so an idle file is no longer read


def test_a_title_screen_is_waited_out():
    reader, first = following(log(HEADER) + flight(100, 105))
    PATH.unlink()
    assert reader.poll() is None
    for data in (b"", b"pygame 2.6\n", log(HEADER), log({"balls": []}), log({"balls": []})):
        append(data)
        assert reader.poll() is None
    append(flight(300, 302))
    assert contents(reader.poll()) == on_disk()
    assert first.last_frame == 4


def test_a_bad_line_is_raised_once_and_changes_nothing():
    reader, run = following(log(frame(100, bricks=3)))
    before = contents(run)
    for data in (log(frame(101, 2), frame(1e9, 1, angle=5)) + BAD, flight(103, 104)):
        append(data)
        with pytest.raises(CaromError, match=r"run\.jsonl: line 4: .*radius"):
            reader.poll()
        assert (reader.poll(), reader.poll(), contents(run)) == (None, None, before)
    PATH.write_bytes(flight(100, 103))
    assert contents(reader.poll()) == on_disk()


def test_a_recording_that_grows_past_a_limit_stays_usable(monkeypatch):
    monkeypatch.setattr(limits, "BALL_FRAMES", 5)
    reader, run = following(log(frame(100, bricks=9)))
    append(log(*(frame(100 + n, 9 - n) for n in range(1, 8))))
    with pytest.raises(CaromError, match=r"line 7: .*past the limit"):
        reader.poll()
    assert (run.last_frame, max(run.hits), len(run.blocks_at(5))) == (5, 5, 4)


@pytest.mark.parametrize("ahead", [0, 64], ids=["parsed as it is read", "read ahead"])
@pytest.mark.parametrize("reads", range(1, 12))
def test_a_rewrite_in_the_middle_of_a_read(reads, ahead, monkeypatch):
    reader, first = following(flight(100, 103))
    before, real_open, calls = contents(first), disk.open_to_read, iter(range(1, 10_000))

    def open_and_rewrite(*arguments):
        file = real_open(*arguments).detach()  # with no buffer
        real_read = file.read

        def read(size):
            if next(calls) == reads:
                PATH.write_bytes(log(HEADER) + flight(700, 720))
            return real_read(size)

        file.read = read
        return file

    append(flight(103, 109))
    monkeypatch.setattr(disk, "open_to_read", open_and_rewrite)
    monkeypatch.setattr(lines, "_CHUNK", 100)
    monkeypatch.setattr(lines, "_CHUNKS_AHEAD", ahead)
    assert contents(reader.poll()) == on_disk()
    assert contents(first) == before


def test_a_file_that_cannot_be_opened_is_named_only_if_that_lasts(monkeypatch):
    def refuse(*arguments):
        raise PermissionError(13, "Permission denied")

    reader, run = following(flight(100, 103))
    append(flight(103, 104))
    with monkeypatch.context() as locked:
        locked.setattr(disk, "open_to_read", refuse)
        assert reader.poll() is None
        with pytest.raises(CaromError, match="permission denied"):
            reader.poll()
        assert reader.poll() is None
    assert reader.poll() is run


@pytest.mark.parametrize("keep", [None, 3])
def test_a_recorder_is_followed_through_saves_and_restarts(keep):
    reader = RecordingReader(PATH)
    for start in (100, 200, 300):
        with carom.Recorder(PATH, keep=keep) as recorder:
            recorder.frame(None)
            assert reader.poll() is None
            for x in range(start, start + 6):
                recorder.frame((x, 50), (1, 0), radius=4)
                recorder.save()
                assert contents(reader.poll()) == on_disk()


def random_game(chance):
    """Games begin alike, and are written in the ways that loggers write."""
    records = [HEADER] * chance.randint(0, 1) + [{"balls": []}] * chance.choice([0, 0, 3])
    bricks, fork = 5, chance.randint(2, 9)
    for n in range(chance.randint(0, 14)):
        bricks -= n > fork and bricks > 1 and chance.random() < 0.3
        x = 100 + n + (n > fork) * chance.choice([0, 0, 0, 200, 1e9])
        records.append(frame(x, bricks))
    form = chance.choice([json.dumps] * 3 + [repr, lambda r: json.dumps(r, indent=1)])
    prefix, end = chance.choice(["", "", "12:00 é "]), chance.choice(["\n", "\n", "\r\n", "\r"])
    suffix = chance.choice(["", "", "", ",", " # fine"])
    texts = [prefix + form(record) + suffix for record in records]
    if chance.random() < 0.3:
        texts.insert(chance.randint(0, len(texts)), "Level 2")
    text = "".join(text + "\n" for text in texts).replace("\n", end)
    return text.encode(chance.choice(["utf-8"] * 4 + ["utf-8-sig", "utf-16"]))


@pytest.mark.parametrize("seed", range(1000 if LONG else 60))
def test_whatever_happens_to_the_file(seed):
    chance, reader = random.Random(seed), RecordingReader(PATH)
    game, written, followed, is_spoilt = random_game(chance), 0, None, False
    for _ in range(50):
        action = chance.choice(["grow"] * 9 + ["rewrite", "replace", "remove", "spoil", "wait"])
        if action in ("rewrite", "replace", "remove"):
            PATH.touch()
            size, game, is_spoilt = PATH.stat().st_size, random_game(chance), False
            written = 0 if action == "remove" else chance.choice([0, 1, size, size + 70, len(game)])
            if action == "remove":
                PATH.unlink()
            elif action == "replace":
                Path("new").write_bytes(game[:written])
                os.replace("new", PATH)
            else:
                PATH.write_bytes(game[:written])
        elif action == "grow":
            step = chance.choice([1, 2, 30, 300, 600, game[written:].find(b"\r") + 1])
            append(game[written : written + step])
            written += step
        elif action == "spoil":
            append(b"\n" + BAD)
            is_spoilt = True
        if chance.random() < 0.2:
            continue
        try:
            wanted, problem = on_disk(), ""
        except CaromError as error:
            wanted, problem = None, str(error)
        before, raised = followed and contents(followed), ""
        try:
            followed = reader.poll() or followed
        except CaromError as error:
            raised = str(error)
        assert not raised or (is_spoilt and problem)
        assert (followed and contents(followed)) == (wanted or before)
        assert reader.poll() is None
