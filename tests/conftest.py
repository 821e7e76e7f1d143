import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from helpers import LONG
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


@pytest.fixture(scope="session", autouse=True)
def _home_of_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CAROM_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CAROM_HOME", f"{tmp_path}-home")


@pytest.fixture(scope="session")
def screen():
    """A private one, or on Windows the desktop, if the user has lent its pointer and keyboard."""
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    if sys.platform == "win32":
        if not os.environ.get("CAROM_TAKE_POINTER"):
            stop("set CAROM_TAKE_POINTER=1 to let the window tests use this desktop")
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
