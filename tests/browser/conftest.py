import os
from pathlib import Path

import pytest

from browser_games import other_site
from carom import CaromError
from carom_games.runtimes.browser.chromium import find_browser

collect_ignore = ["games"]


def _lack(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {what}; scripts/test installs it")


@pytest.fixture(scope="session")
def node_tools():
    folder = Path(__file__).parents[2] / "node_modules"
    if not (folder / "installed").exists():
        _lack("node_modules")
    return folder


@pytest.fixture(scope="session")
def chromium():
    try:
        return find_browser()
    except CaromError:
        _lack("Chromium")


@pytest.fixture
def elsewhere():
    """A site on another port. It serves its `files`, and notes every request in `asked`."""
    with other_site() as site:
        yield site
