import contextlib
import os

import pytest

from helpers import ROOT
from tools.browser import chromium, serving, why_no_browser

pytest.register_assert_rewrite("main_jobs")


@pytest.fixture(scope="session")
def need():
    """Skips a test that lacks something, except in CI."""

    def check(is_there, why_not):
        if not is_there:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop(f"{why_not}; scripts/test installs it")

    return check


@pytest.fixture
def pyodide(need):
    """The folder of Pyodide's own package, with its whole list of packages."""
    folder = ROOT / "node_modules/pyodide"
    need(folder.exists(), "node_modules has no Pyodide")
    return folder


@pytest.fixture(scope="module")
def browser(need):
    need(not (why := why_no_browser()), why)
    with chromium() as launched:
        yield launched


class Visitor:
    """Opens the files of a folder, each in a browser that has seen none before."""

    def __init__(self, browser, address, asked):
        self._browser, self._address, self.asked = browser, address, asked
        self.contexts, self.errors = [], []

    def __call__(self, file, width=760, **options):
        context = self._browser.new_context(viewport={"width": width, "height": 900}, **options)
        self.contexts.append(context)
        context.set_default_timeout(90_000)
        tab = context.new_page()
        tab.on("pageerror", lambda error: self.errors.append(error))
        tab.goto(file if "://" in file else f"{self._address}/{file}")
        return tab

    @property
    def loads(self):
        return sum(path.endswith(".wasm") for path in self.asked)


@pytest.fixture(scope="module")
def visiting(browser):
    @contextlib.contextmanager
    def serve(folder):
        with serving(folder) as (address, asked):
            visitor = Visitor(browser, address, asked)
            yield visitor
            for context in visitor.contexts:
                context.close()
        assert visitor.errors == []

    return serve


@pytest.fixture
def visit(visiting, tmp_path):
    with visiting(tmp_path) as visitor:
        yield visitor
