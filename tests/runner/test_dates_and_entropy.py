"""Dates and the system's random numbers are real by hand, fixed unattended, and replayed."""

import pytest

from watched_games import run, write

TIMES = """
import dataclasses, os, pickle, time
from datetime import date, datetime, timezone
class Later(datetime):
    pass
@dataclasses.dataclass
class Shot:
    fired: float = dataclasses.field(default_factory=time.time)
    day: datetime = dataclasses.field(default_factory=datetime.now)
now = datetime.now()
assert type(now) is datetime and type(Later.now()) is Later and type(date.today()) is date
assert pickle.loads(pickle.dumps(now)) == now and repr(now).startswith("datetime.datetime(")
assert abs(time.time() - Shot().fired) < 60 and abs(time.time() - now.timestamp()) < 60
print(datetime.now().astimezone().utcoffset(), time.strftime("%Y-%m-%d %H"))
print(now, datetime.utcnow(), datetime.now(tz=timezone.utc), datetime.today(), date.today(), Shot())
print(time.localtime()[:6], time.gmtime(None), time.ctime(), time.asctime(), time.ctime(86400))
print(time.process_time(), time.process_time_ns(), time.thread_time())
if hasattr(time, "clock_gettime"):
    print(time.clock_gettime(time.CLOCK_REALTIME), time.clock_gettime_ns(time.CLOCK_MONOTONIC))
"""
SECRETS = """
import os, random, secrets, sys, tempfile, uuid
print(os.urandom(8).hex(), secrets.token_hex(), secrets.randbelow(10**12), uuid.uuid4())
print(random.SystemRandom().random(), random.Random(os.getpid()).random())
print(os.path.basename(tempfile.mktemp()), os.getpid(), file=sys.stderr)
"""
NUMPY = """
import numpy as np
np.random.seed()
print(np.random.rand(), np.random.RandomState().rand(), np.random.SeedSequence().entropy)
print(np.random.default_rng().random(), np.random.Generator(np.random.PCG64()).random())
"""


def words(mode, **job):
    capture, output = run(mode, **job)
    assert capture.ending.reason == "exit", output.errors
    return output.out.split()


def by_hand(capfd):
    """Return the job of a replay, and what the game printed."""
    capture, _ = run("hand")
    return {"tape": capture.plays[0].tape, "has_real_time": True}, capfd.readouterr().out.split()


def test_dates_are_the_same_in_every_time_zone(monkeypatch, capfd):
    write(TIMES)
    monkeypatch.setenv("TZ", "IST-5:30")
    counted, (job, real) = words("auto"), by_hand(capfd)
    assert (counted[:3], real[0]) == (["0:00:00", "2023-11-14", "22"], "5:30:00")
    monkeypatch.setenv("TZ", "PST8")
    assert (words("auto"), words("replay", **job)) == (counted, real)


def test_secrets_follow_from_the_seed_only_unattended(capfd):
    write(SECRETS)
    capture, output = run("auto")
    seeded = output.out.split()
    again = run("replay", tape=capture.plays[0].tape)[1]
    assert again.out == output.out
    assert not set(again.errors.split()) & set(output.errors.split())
    (job, first), (_, second) = by_hand(capfd), by_hand(capfd)
    assert len({*seeded, *words("auto", seed=1), *first, *second}) == 4 * 6
    assert words("replay", **job) == first


def test_numpys_fresh_seeds_follow_from_the_seed(capfd):
    write(NUMPY)
    seeded = words("auto")
    assert by_hand(capfd)[1] == seeded
    assert len({*seeded, *words("auto", seed=1)}) == 2 * 5


@pytest.mark.parametrize("call", ["getpass()", "getpass(prompt='Key: ', stream=sys.stderr)"])
def test_a_password_is_typed_input(call):
    write(f"import sys\nfrom getpass import getpass\nprint({call})")
    capture, output = run("auto", typed=["hunter2"])
    assert output.out.split() == words("replay", tape=capture.plays[0].tape) == ["hunter2"]
    assert run("auto")[0].ending.reason == "typed"
