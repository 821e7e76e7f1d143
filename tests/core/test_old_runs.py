"""A new recorder keeps the runs before it, and a save waits for a file that is in use."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import carom
from carom import CaromError, limits
from carom.files import disk, receipts
from carom.files.recorder_file import RecorderFile
from helpers import scene

both_modes = pytest.mark.parametrize("keep", [None, 50])
on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows locks an open file")


def play(recorder, name, xs=range(3), **options):
    """A run is known by the ball's y."""
    for x in xs:
        recorder.frame((x, name), (1, 0), radius=1, **options)
    return recorder


def record(name, keep=None, **options):
    play(carom.Recorder("run.jsonl", keep=keep), name, **options).close()


def run_in(path):
    """Its name, and its number of frames."""
    states = carom.load_recording(path).states
    (name,) = set(states[:, 0, 1].tolist())
    return name, len(states)


def old_runs():
    return sorted(map(run_in, Path().glob("run.old-*.jsonl")))


@both_modes
def test_the_last_runs_are_kept_and_open(keep, cli):
    for name in range(12):
        record(name, keep)
    assert run_in("run.jsonl") == (11, 3)
    assert old_runs() == [(name, 3) for name in range(11 - limits.OLD_RUNS, 11)]
    assert len(os.listdir()) == 1 + limits.OLD_RUNS
    assert cli("run", next(Path().glob("run.old-*")))[0] == 0


def test_what_was_saved_outlasts_its_game_and_the_next():
    with play(carom.Recorder("run.jsonl", keep=50), 1) as recorder:
        assert recorder.save() == Path("run.jsonl").absolute()
        play(recorder, 1, range(200))
    record(2, keep=50)
    assert old_runs() == [(1, 3)]


@both_modes
def test_runs_with_no_ball_leave_the_file_as_it_is(keep, capsys):
    record(1, keep)
    with carom.Recorder("run.jsonl", keep=keep) as recorder:
        for _ in range(100):
            recorder.frame(None)
    assert (os.listdir(), run_in("run.jsonl")) == (["run.jsonl"], (1, 3))
    assert "it still has an earlier run" in capsys.readouterr().err


@both_modes
@pytest.mark.parametrize("title", [{"xs": [5, 5, 5]}, {"held": True}], ids=["still", "held"])
def test_runs_whose_ball_never_flies_push_out_no_others(keep, title):
    record(1, keep)
    for name in range(10, 20):
        record(name, keep, **title)
    assert old_runs() == [(1, 3), (18, 3)]


def test_a_users_files_are_never_moved_or_deleted():
    record(1)
    record(2)
    (edited,) = Path().glob("run.old-*")
    os.utime(edited, (2e9, 2e9))
    names = ["run.1.jsonl", "run.old-2001-01-01-120000.jsonl", "run.old-0000-99-99-999999.jsonl"]
    for name in names:
        shutil.copy(edited, name)
    for name in range(10, 20):
        record(name)
    assert [run_in(name) for name in (edited, *names)] == [(1, 3)] * 4


@both_modes
def test_a_file_that_is_no_unchanged_run_becomes_a_backup_for_good(keep, capsys):
    path, theirs = Path("run.jsonl"), []

    def record_over_it():
        theirs.append(path.read_bytes())
        record(1, keep)
        assert "run.jsonl may contain your work" in capsys.readouterr().err

    path.write_text('{"level": [[1, 1], [0, 1]]}')
    record_over_it()
    path.write_bytes(path.read_bytes() + b"# the ball sticks here\n")
    record_over_it()
    edit_unseen(path)
    record_over_it()
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
    record_over_it()
    path.unlink()
    carom.save(scene([1, 1], [1, 1]), path)
    record_over_it()
    for name in range(10, 20):
        record(name, keep)
    assert [backup.read_bytes() for backup in sorted(Path().glob("run_backup*"))] == theirs
    assert (len(old_runs()), capsys.readouterr().err) == (limits.OLD_RUNS, "")


def edit_unseen(path):
    """Change a run, and keep its size and its time."""
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"[2", b"[7"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_an_old_run_that_was_edited_is_kept_whatever_its_time():
    record(1)
    record(2)
    (edited,) = Path().glob("run.old-*")
    edit_unseen(edited)
    for name in range(10, 20):
        record(name)
    assert run_in(edited) == (1, 3)


def test_the_run_of_a_game_that_was_killed_is_an_ordinary_old_run(capsys):
    game = """import carom, os
recorder = carom.Recorder("run.jsonl")
for x in range(9): recorder.frame((x, 1), (1, 0), radius=1)
os._exit(9)"""
    subprocess.run([sys.executable, "-c", game], timeout=60)
    record(2)
    assert (old_runs(), capsys.readouterr().err) == ([(1, 9)], "")


@both_modes
def test_a_saved_copy_replaces_only_an_unchanged_copy(keep, capsys):
    Path("bug.jsonl").write_text("My notes")
    with carom.Recorder("run.jsonl", keep=keep) as recorder:
        for _ in range(3):
            play(recorder, 1).save("bug.jsonl")
    assert sorted(os.listdir()) == ["bug.jsonl", "bug_backup.jsonl", "run.jsonl"]
    assert (Path("bug_backup.jsonl").read_text(), run_in("bug.jsonl")) == ("My notes", (1, 9))
    assert capsys.readouterr().err.count("bug_backup.jsonl") == 1


@both_modes
def test_with_no_room_for_receipts_every_run_is_kept(keep, monkeypatch):
    Path("a-file").touch()
    monkeypatch.setenv("CAROM_HOME", os.path.abspath("a-file"))
    with play(carom.Recorder("run.jsonl", keep=keep), 1) as first:
        record(2, keep)
        play(first, 1)
    assert list(map(run_in, sorted(Path().glob("run*")))) == [(2, 3), (1, 6)]


def appended(text, warn=pytest.fail):
    file = RecorderFile(Path("run.jsonl"), warn)
    file.append(text)
    file.append(b" so far")
    return file


def finish(file, text):
    for ending in (b"", b" judged"):
        written = file.replace(text + ending, asked=True)
    file.close()
    file.remove_if_empty()
    return written


def texts():
    return sorted(path.read_bytes() for path in Path().iterdir())


def test_appending_and_then_replacing_is_one_run():
    finish(appended(b"one"), b"1")
    assert texts() == [b"1 judged"]
    second, third = appended(b"two"), appended(b"three")
    assert finish(second, b"2").name.startswith("run.old-")
    assert finish(third, b"3").name == "run.jsonl"
    assert texts() == [b"1 judged", b"2 judged", b"3 judged"]
    for _ in range(limits.OLD_RUNS + 1):
        finish(appended(b"more"), b"4")
    assert texts() == [b"4 judged"] * (limits.OLD_RUNS + 1)


def test_an_edit_during_the_game_outlasts_the_finished_run():
    said = []
    file = appended(b"one", said.append)
    with open("run.jsonl", "ab") as edited:
        edited.write(b", with a note")
    finish(file, b"1")
    assert texts() == [b"1 judged", b"one so far, with a note"]
    assert ["run_backup.jsonl" in sentence for sentence in said] == [True]


@pytest.mark.parametrize("second_keep", [None, 50])
@both_modes
def test_two_games_at_once_each_keep_their_run(keep, second_keep):
    first, second = (carom.Recorder("run.jsonl", keep=n) for n in (keep, second_keep))
    for start in range(0, 400, 40):
        play(first, 1, range(start, start + 40))
        play(second, 2, range(start, start + 40))
    assert run_in(first.save("copy.jsonl")) == (1, keep or 400)
    second.close()
    first.close()
    assert (run_in("run.jsonl"), old_runs()) == ((2, second_keep or 400), [(1, keep or 400)])
    assert run_in(first.save("copy.jsonl")) == (1, keep or 400)
    for name in range(10, 20):
        record(name)
    assert len(old_runs()) == limits.OLD_RUNS


def test_games_that_start_together():
    game = """import carom, sys
recorder = carom.Recorder("run.jsonl")
print(flush=True); input()
for x in range(200): recorder.frame((x, int(sys.argv[1])), (1, 0), radius=1)"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    games = [subprocess.Popen([sys.executable, "-c", game, str(n)], **pipes) for n in range(3)]
    for started in games:
        started.stdout.readline()
    for started in games:
        started.stdin.write(b"\n")
        started.stdin.flush()
    for started in games:
        started.communicate(timeout=60)
    assert sorted([run_in("run.jsonl"), *old_runs()]) == [(n, 200) for n in range(3)]


def test_a_receipt_that_is_torn_as_it_is_read_makes_no_backup(monkeypatch):
    with carom.Recorder("run.jsonl") as recorder:
        recorder.frame((1, 1), (1, 0), radius=1)
    looks, whole = iter([[b"recording 0"]]), receipts._stored_lines
    monkeypatch.setattr(receipts, "_stored_lines", lambda path: next(looks, None) or whole(path))
    assert receipts.has_receipt(Path("run.jsonl"), "recording")


def refuse(*_):
    raise PermissionError(13, "Permission denied")


def test_a_lock_that_a_killed_game_left_is_taken_over(monkeypatch):
    monkeypatch.setattr(disk, "_PAUSES", (0,))
    Path(".run.old-lock").mkdir()
    record(1)
    assert os.listdir() == ["run.jsonl"]


def test_in_a_read_only_folder_the_earlier_run_goes_to_the_temporary_one(monkeypatch, capsys):
    record(1)
    Path("temporary").mkdir()
    copy = shutil.copyfile
    monkeypatch.setattr(tempfile, "tempdir", os.path.abspath("temporary"))
    monkeypatch.setattr(disk, "rename", refuse)
    monkeypatch.setattr(
        shutil, "copyfile", lambda a, b: copy(a, b) if "temporary" in b.parts else refuse()
    )
    record(2)
    (kept,) = Path("temporary").glob("*/*.jsonl")
    assert (run_in("run.jsonl"), run_in(kept)) == ((2, 3), (1, 3))
    assert kept.name in capsys.readouterr().err
    Path("run.jsonl").write_text("A level")
    record(3)
    assert Path("run.jsonl").read_text() == "A level"
    assert "stops here" in capsys.readouterr().err


def test_if_the_earlier_run_cannot_be_kept_it_is_not_written_over(monkeypatch, capsys):
    record(1)
    monkeypatch.setattr(tempfile, "mkdtemp", lambda prefix: refuse())
    monkeypatch.setattr(disk, "rename", refuse)
    monkeypatch.setattr(shutil, "copyfile", refuse)
    record(2)
    assert run_in("run.jsonl") == (1, 3)
    assert "stops here" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="links need rights on Windows")
def test_a_link_stays_a_link_and_a_device_is_only_written_to():
    Path("logs").mkdir()
    os.symlink("logs/real.jsonl", "run.jsonl")
    record(1)
    record(2)
    assert (os.path.islink("run.jsonl"), len(os.listdir("logs"))) == (True, 2)
    with play(carom.Recorder(os.devnull), 1) as recorder:
        assert recorder.save() == Path(os.devnull)


def test_the_earlier_run_is_kept_while_another_program_has_it_open():
    record(1)
    with open("run.jsonl", "rb"):
        record(2)
    assert (run_in("run.jsonl"), old_runs()) == ((2, 3), [(1, 3)])


@pytest.fixture
def locked(monkeypatch):
    """Names that cannot be replaced, as on Windows while they are open."""
    names, replace = set(), Path.replace
    monkeypatch.setattr(disk, "_LOCKS_OPEN_FILES", True)
    monkeypatch.setattr(disk, "_PAUSES", (0, 0))
    monkeypatch.setattr(
        Path, "replace", lambda a, b: refuse() if b.name in names else replace(a, b)
    )
    return names


def test_a_save_waits_for_a_file_that_is_in_use(locked, monkeypatch):
    carom.save(scene([1, 1], [1, 1]), "a.toml")
    locked.add("a.toml")
    with pytest.raises(CaromError, match=r"a\.toml: another program has it open"):
        carom.save(scene([2, 2], [1, 1]), "a.toml")
    assert (os.listdir(), carom.load("a.toml").balls[0].x) == (["a.toml"], 1)
    monkeypatch.setattr(disk.time, "sleep", lambda _: locked.clear())
    carom.save(scene([3, 3], [1, 1]), "a.toml")
    assert carom.load("a.toml").balls[0].x == 3


def test_kept_frames_go_beside_a_file_that_stays_in_use(locked, monkeypatch, capsys):
    with play(carom.Recorder("run.jsonl", keep=50), 1) as recorder:
        locked.add("run.jsonl")
        with monkeypatch.context() as playing:
            playing.setattr(disk.time, "sleep", lambda _: pytest.fail("the game was delayed"))
            play(recorder, 1, range(100))
        saved = recorder.save()
    assert run_in(saved) == (1, 50)
    assert saved.name in capsys.readouterr().err


@on_windows
def test_save_waits_for_a_real_reader(monkeypatch):
    with play(carom.Recorder("run.jsonl", keep=50), 1) as recorder, open("run.jsonl") as reader:
        monkeypatch.setattr(disk.time, "sleep", lambda _: reader.close())
        assert run_in(recorder.save()) == (1, 3)
        assert reader.closed
    assert os.listdir() == ["run.jsonl"]
