"""The files that are written. No browser is needed."""

import re
from pathlib import Path

import pytest

import carom
from carom_visualizer.page.document import PUBLIC_RUNTIME, runtime_url
from carom_visualizer.presets import find_preset
from carom_visualizer.sources import open_source
from helpers import write


@pytest.mark.parametrize("preset", ["corner", "level"])
def test_a_page_is_under_1_mb_and_opens_again(cli, preset):
    status, out, _ = cli("shot", preset, "-o", "my figure.html")
    assert status == 0
    assert re.search(r'^<iframe src="my%20figure.html" .*</iframe>$', out, re.MULTILINE)
    assert Path("my figure.html").stat().st_size < 1_000_000
    assert open_source("my figure.html").scene.balls == find_preset(preset).scene.balls


def test_a_level_that_is_too_large_is_refused_with_a_way_that_works(cli):
    write("large.txt", ("X" * 100 + "\n") * 100)
    status, _, err = cli("shot", "large.txt", "-o", "a.html")
    assert (status, "--crop contact" in err, Path("a.html").exists()) == (2, True, False)
    assert cli("shot", "large.txt", "-o", "a.html", "--crop", "contact")[0] == 0


def test_the_runtimes_address():
    assert runtime_url(None) == PUBLIC_RUNTIME
    assert runtime_url("../runtime") == runtime_url("..\\runtime\\pyodide.js") == "../runtime/"
    for wrong in ("javascript:alert(1)", "C:\\runtime", "", "https://example.org/a?b"):
        with pytest.raises(carom.CaromError, match="runtime: must be"):
            runtime_url(wrong)


def test_the_whole_course_is_a_site_whose_links_all_lead_somewhere(cli):
    assert cli("learn", "--site", "course")[0] == 0
    pages = list(Path("course").iterdir())
    assert len(pages) == 11
    for page in pages:
        links = re.findall(r'<a href="([^"#]+)"', page.read_text("utf-8"))
        assert links
        assert all(Path("course", link).exists() for link in links)
        assert page.stat().st_size < 1_000_000
