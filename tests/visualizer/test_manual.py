"""The manual as web pages."""

import re
import webbrowser
from urllib.parse import urlsplit

import pytest

from carom import CaromError
from carom.files.home import home
from carom_visualizer import manual
from helpers import ROOT


def test_every_link_anchor_and_picture_resolves():
    folder = manual.write_manual()
    pages = {file.resolve(): file.read_text("utf-8") for file in folder.rglob("*.html")}
    assert {page.stem for page in pages} > {page.stem for page in ROOT.glob("docs/*.md")}
    links = [
        (page, urlsplit(link))
        for page, text in pages.items()
        for link in re.findall(r'<(?:a href|img src)="([^"]*)"', text)
    ]
    assert len(links) > 100
    for page, url in (link for link in links if not link[1].scheme):
        target = (page.parent / url.path).resolve() if url.path else page
        assert target.is_file(), (page.name, url.path)
        assert target.is_relative_to(folder.resolve())
        assert not url.fragment or f'id="{url.fragment}"' in pages[target], (page.name, url)
    assert "<table>" in pages[folder.resolve() / "README.html"]


def test_headings_have_the_anchors_of_github():
    page, _ = manual._render("a.md", "# Was it *fixed*?\n## `--game` and a_b\n## Was it fixed")
    assert re.findall(r'id="(.*?)"', page) == ["was-it-fixed", "--game-and-a_b", "was-it-fixed-1"]


def test_the_page_that_is_asked_for_is_brought_up_to_date_and_opened(monkeypatch):
    opened, page = [], manual.write_manual() / "docs/own-game.html"
    monkeypatch.setattr(webbrowser, "open", lambda url: opened.append(url) or True)
    page.write_text("old")
    manual.open_manual("own-game#limits")
    assert opened == [f"{page.as_uri()}#limits"]
    assert 'id="limits"' in page.read_text("utf-8")
    with pytest.raises(CaromError, match="no page 'nothing'"):
        manual.open_manual("nothing")


def test_with_no_browser_the_file_is_named(monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda url: False)
    with pytest.raises(CaromError, match=re.escape(str(home() / "manual" / "README.html"))):
        manual.open_manual()


def test_a_folder_that_cannot_be_made_is_reported():
    home().write_text("a file")
    with pytest.raises(CaromError, match="cannot write"):
        manual.open_manual()
