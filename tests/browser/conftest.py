import os
from pathlib import Path

import pytest

collect_ignore = ["games"]


def _lack(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {what}; scripts/test installs it")


@pytest.fixture(scope="session")
def node_tools():
    folder = Path(__file__).parents[2] / "node_modules"
    if not (folder / "installed").exists():
        _lack("node_modules")
    return folder
