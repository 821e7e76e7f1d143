import contextlib
import os

import pytest

from tools.browser import chromium, serving, why_no_browser


@pytest.fixture(scope="module")
def browser():
    if why := why_no_browser():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{why}; scripts/test installs it")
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
        tab.on("pageerror", self.errors.append)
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
