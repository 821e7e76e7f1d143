"""A video plays in a browser, whichever codecs the user's ffmpeg has."""

import base64
import io
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from carom_visualizer.export.animation import Animation
from carom_visualizer.shots import compose_shot
from tools.browser import chromium, serving

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")

OPTIONS = {"frames": (1, 2), "size": (321, 201), "speed": 5, "pause": 0.2}
PLAY = """async (name) => {
  const video = document.createElement("video");
  video.muted = true;
  video.src = name;
  await new Promise((ended, failed) => {
    video.onended = ended;
    video.onerror = () => failed(new Error(video.error.message));
    video.play().catch(failed);
  });
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
  canvas.getContext("2d").drawImage(video, 0, 0);
  return canvas.toDataURL();
}"""


@pytest.fixture(scope="module")
def player(need):
    need(shutil.which("chromium"), "chromium is not installed")
    with chromium() as launched:
        yield launched


@pytest.fixture
def ffmpeg_without(need, monkeypatch, tmp_path_factory):
    """Puts the real ffmpeg on the PATH, behind a script that refuses some of its encoders."""
    need(real := shutil.which("ffmpeg"), "ffmpeg is not installed")

    def install(*encoders):
        script = tmp_path_factory.mktemp("bin") / "ffmpeg"
        refusals = "".join(
            f"""*" {one} "*) echo "[vost @ 0x55] Unknown encoder '{one}'" >&2; exit 8;; """
            for one in encoders
        )
        script.write_text(f'#!/bin/sh\ncase "$*" in {refusals}esac\nexec "{real}" "$@"\n')
        script.chmod(0o755)
        monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")

    return install


@pytest.mark.parametrize(
    ("name", "lacking", "codec"),
    [
        ("a.mp4", (), "H.264"),
        ("a.mp4", ("libx264", "libopenh264"), "VP9"),
        ("a.webm", (), "VP9"),
        ("a.webm", ("libvpx-vp9",), "VP8"),
    ],
)
def test_it_plays_to_its_end_in_chromium(player, ffmpeg_without, tmp_path, name, lacking, codec):
    ffmpeg_without(*lacking)
    picture = compose_shot("face-hit", **OPTIONS)
    picture.save(name)
    assert picture.codec == codec
    with serving(tmp_path) as (address, _), player.new_page() as page:
        page.goto(address)
        png = base64.b64decode(page.evaluate(PLAY, name).partition(",")[2])
    seen, made = Image.open(io.BytesIO(png)).convert("RGB"), Animation(picture)
    assert seen.size == (322, 202)

    def difference(shot):
        return np.abs(np.asarray(seen)[:201, :321].astype(int) - made.paint(shot)).mean()

    assert difference(made.shots[-1]) < min(2.5, difference(made.shots[0]) / 2)


def test_the_command_names_the_codec(cli, ffmpeg_without):
    ffmpeg_without("libx264", "libopenh264")
    words = "--frames", "1-2", "--speed", "20", "--size", "320x200"
    assert "Wrote a.mp4, as VP9" in cli("shot", "corner", "-o", "a.mp4", *words)[1]


def test_with_no_codec_that_plays_it_says_so_and_keeps_the_old_file(cli, ffmpeg_without):
    ffmpeg_without("libx264", "libopenh264", "libvpx-vp9")
    Path("a.mp4").write_bytes(b"old")
    status, _, error = cli("shot", "corner", "-o", "a.mp4")
    said = " ".join(error.split())
    assert (status, os.listdir(), Path("a.mp4").read_bytes()) == (2, ["a.mp4"], b"old")
    assert "cannot write a .mp4 file that browsers play" in said
    assert "Install an ffmpeg that has libx264, or save the animation as .gif" in said
    assert "H.264 with libx264: Unknown encoder 'libx264'" in said
