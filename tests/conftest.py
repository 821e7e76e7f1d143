import compileall
import functools
import gc
import os
import shutil
import sys

import pytest
import typer.main
from hypothesis import HealthCheck, settings

from helpers import LONG, ROOT
from tools.screen import virtual_screen

pytest.register_assert_rewrite("figures")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=5000 if LONG else 150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

collect_ignore = ["data/release"]

QUICK = ROOT / "tests/quick.txt"
SLOW_FOLDERS = ("endurance", "runner", "browser", "page", "window", "project")
"""These start first, so that no worker is left with a long file at the end."""


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the tests in tests/quick.txt")


def pytest_configure(config):
    if config.getoption("quick") and config.args_source != config.ArgsSource.ARGS:
        lines = (line.partition("#")[0].strip() for line in QUICK.read_text("utf-8").splitlines())
        config.args = [str(ROOT / line) for line in lines if line]
    if sys.dont_write_bytecode and not hasattr(config, "workerinput"):
        # Or each of the hundreds of processes that the tests start would compile Carom again.
        for folder in ("core", "visualizer"):
            compileall.compile_dir(ROOT / folder, quiet=2)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Windows has one desktop, and another worker's window would take the keyboard."""
    return 0 if sys.platform == "win32" and os.environ.get("CAROM_TAKE_POINTER") else None


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Let pytest keep its rewritten test files, even under PYTHONDONTWRITEBYTECODE."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", False)
        return (yield)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(f"tests/{f}/") for f in SLOW_FOLDERS])


def pytest_collection_finish():
    """Spare the collector the thousands of tests, which stay to the end."""
    gc.freeze()
    gc.set_threshold(5000)


@pytest.fixture(scope="session", autouse=True)
def _shared_setting(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CAROM_HOME", str(tmp_path_factory.mktemp("home")))
        # Each process that a test starts would set up threads and plugins that it never uses.
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.setenv("LP_NUM_THREADS", "0")  # Mesa's: the other cores have tests of their own
        # Typer would build all the commands again for each call of `cli`.
        patch.setattr(typer.main, "get_command", functools.cache(typer.main.get_command))
        yield


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CAROM_HOME", f"{tmp_path}-home")


@pytest.fixture
def recorded(cli, tmp_path_factory, worker_id):
    """Copies one of `runner/games` here, with a run.jsonl. Each is recorded once, for all tests."""
    from own_games import copy_game

    def record(name):
        base = tmp_path_factory.getbasetemp()
        kept = (base if worker_id == "master" else base.parent) / f"{name}.jsonl"
        game = copy_game(name)
        if not kept.exists():
            status, _, err = cli("record", game, "--auto", "--frames", 500)
            assert status == 0, err
            os.replace(shutil.copy("run.jsonl", kept.with_suffix(f".{worker_id}")), kept)
        shutil.copy(kept, "run.jsonl")
        return game

    return record


@pytest.fixture(scope="session")
def screen():
    """A private one, or on Windows the desktop, if the user has lent its pointer and keyboard."""
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    if sys.platform == "win32":
        if not os.environ.get("CAROM_TAKE_POINTER"):
            stop("set CAROM_TAKE_POINTER=1 to let the window tests use this desktop")
        if int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)) > 1:
            pytest.fail("the window tests share this desktop, so run them with -n 0")
        yield None
        return
    missing = sys.platform != "linux" or not all(map(shutil.which, ("Xvfb", "xdotool")))
    if missing or os.environ.get("CAROM_NO_WINDOW"):
        stop(
            "the window tests need Windows, or Linux with Xvfb, xdotool and Mesa; "
            "scripts/test prints how to get them"
        )
    with virtual_screen() as display:
        yield display


@pytest.fixture
def window(screen):
    """Opens the real window. Opening another closes the one before."""
    from tools.driver import Driver

    drivers = []

    def open_window(*arguments, **options):
        while drivers:
            drivers.pop().close()
        drivers.append(Driver(*arguments, **options))
        return drivers[0]

    yield open_window
    while drivers:
        drivers.pop().close()


@pytest.fixture
def cli(capfd):
    """Runs `carom` in this process. Gives the exit status, standard output and standard error."""
    from carom_visualizer.cli import main

    def run(*words):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(word) for word in words])
        return stopped.value.code or 0, *capfd.readouterr()

    return run
