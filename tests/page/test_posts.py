"""Figures and lessons in the frames of one post. They share one Python, which is slow to start."""

from pathlib import Path

import pytest

import carom
from carom_visualizer.presets import find_preset
from courses import own_lesson
from helpers import BRICK, scene, write_recording
from pages import RUNTIME, drag, pairs, press, words

MARKUP = '</script><img src=x onerror="window.ran=1">&amp;"\''
IN_A_BOX = '</textarea></script><img src=x onerror="window.ran=1">'


class Post:
    """Its frames stay, since Python ends with the frame that started it."""

    def __init__(self, visitor, root):
        self.visitor, self._root, self._tab = visitor, root, visitor("post.html", 800)

    def embed(self, iframe):
        """Adds an `<iframe>` whose address starts from the current folder. Gives its frame."""
        folder = Path.cwd().relative_to(self._root.resolve()).as_posix()
        add = "(body, html) => body.insertAdjacentHTML('beforeend', html)"
        self._tab.locator("body").evaluate(add, iframe.replace('src="', f'src="{folder}/'))
        frames = self._tab.locator("iframe")
        frames.last.scroll_into_view_if_needed()
        frames.last.element_handle().content_frame().wait_for_url("**/*.html")
        return frames.nth(frames.count() - 1).content_frame

    def show(self, file):
        return self.embed(f'<iframe src="{file}" width="760" height="860"></iframe>')


@pytest.fixture(scope="module")
def open_post(visiting, tmp_path_factory):
    root = tmp_path_factory.getbasetemp()
    (root / "post.html").write_text("<!doctype html><body>")
    with visiting(root) as visitor:
        yield Post(visitor, root)


@pytest.fixture
def post(open_post):
    yield open_post
    assert open_post.visitor.errors == []


def test_figures_in_one_post_load_the_runtime_once_and_fit_their_frames(cli, post):
    frames = [
        post.embed(cli("shot", name, "-o", f"{name}.html", *RUNTIME)[1].splitlines()[-1])
        for name in ("corner", "seam")
    ]
    for frame in frames:
        figure = frame.locator(".carom")
        before = pairs(figure)[0]
        drag(figure, "ball 0", (-15, -15))
        assert pairs(figure)[0].x < before.x
        assert figure.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert post.visitor.loads == 1


def test_a_recording_shows_what_the_game_did_until_it_is_dragged(cli, post):
    write_recording("run.jsonl", carom.simulate(find_preset("side-hit").scene))
    cli("shot", "run.jsonl", "-o", "a.html", *RUNTIME)
    figure = post.show("a.html").locator(".carom")
    assert (words(figure, "verdict"), words(figure, "notices")) == ("wrong-side in frame 2", "")
    drag(figure, "ball 0", (-6, 0))
    assert "solver overlap-flip runs in its place" in words(figure, "notices")
    assert figure.locator("select").input_value() == "overlap-flip"


def test_a_users_text_stays_text(cli, post):
    notes = [{"text": MARKUP, "at": [130, 40]}]
    carom.save(
        scene((130, 60), (0, 36), BRICK | {"id": "<i>\"'&"}, title=MARKUP, notes=notes), "a.toml"
    )
    assert cli("shot", "a.toml", "-o", "a.html", "--caption", MARKUP, *RUNTIME)[0] == 0
    frame = post.show("a.html")
    figure = frame.locator(".carom")
    drag(figure, "ball 0", (5, 0))
    assert (figure.evaluate("document.title"), figure.locator("figcaption").text_content()) == (
        MARKUP,
        MARKUP,
    )
    assert "“<i>\"'&”" in words(figure, "description")
    assert pairs(figure)[0].x > 130
    assert (frame.locator("img, i").count(), figure.evaluate("window.ran")) == (0, None)


def test_a_teachers_text_stays_text_and_their_code_waits_for_run(cli, post):
    code = f"# {IN_A_BOX}\nprint('it ran')\ndef step(ball, blocks): ball.move()"
    exercise = f"exercise = {{ text = 'a', start = '''{code}''', answer = '' }}"
    lesson = own_lesson(exercise, f"{IN_A_BOX} [b](javascript:c) [d](https://example.org) $x^2$")
    assert cli("learn", lesson, "--site", "site", *RUNTIME)[0] == 0
    frame = post.show("site/1-mine.html")
    step = frame.locator("#step-1")
    drag(step, "ball 0", (10, 0))
    assert pairs(step)[0].x > 52
    assert words(step, "text") == f"{IN_A_BOX} [b](javascript:c) d"
    assert [step.locator(one).count() for one in ("img", "a", ".maths")] == [0, 1, 1]
    assert (words(step, "printed"), step.evaluate("window.ran")) == ("", None)
    press(step, '[data-act="run"]')
    assert words(step, "printed").startswith("it ran")
