"""The main jobs of pages, in Debian's Firefox."""

import shutil
import sys

import pytest

import main_jobs
from helpers import write
from tools.browser import firefox, why_no_browser

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs Debian's Firefox")

PLAY = """async (video) => {
  await new Promise((ended, failed) => {
    video.onended = ended;
    video.play().catch(failed);
    video.onerror = () => failed(new Error(video.error.message));
  });
  const pictures = video.getVideoPlaybackQuality().totalVideoFrames;
  return [video.videoWidth, video.videoHeight, pictures > 1];
}"""


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(need, downloads):
    need(not (why := why_no_browser("firefox-esr")), why)
    with firefox(downloads) as launched:
        yield launched


def test_a_figure(cli, visit):
    main_jobs.step_drag_undo_slide_and_play(cli, visit)


def test_two_figures_share_one_python(cli, visit):
    main_jobs.edit_a_scene_and_a_recording_in_one_post(cli, visit)


def test_a_lesson_and_its_progress(cli, visit, downloads):
    def download(button):
        # This Firefox gives a download no id, so Playwright never reports it.
        button.click()
        for _ in range(900):
            if saved := [file for file in downloads.glob("*.json") if file.stat().st_size]:
                return saved[0]
            button.page.wait_for_timeout(100)
        pytest.fail("Firefox saved no file")

    main_jobs.take_a_lesson_and_go_on_in_another_browser(cli, visit, download)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_video_plays_to_its_end(need, cli, visit, name):
    need(shutil.which("ffmpeg"), "ffmpeg is not installed")  # Firefox plays H.264 with its library
    cli("shot", "corner", "-o", name, "--frames", "1-2", "--speed", "5", "--size", "320x200")
    write("post.html", f'<!doctype html><video muted src="{name}"></video>')
    assert visit("post.html").locator("video").evaluate(PLAY) == [320, 200, True]
