"""GIFs and videos: their speed, their pauses and their stages."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from carom import CaromError
from carom_visualizer import shot
from carom_visualizer.export import animation
from carom_visualizer.export.animation import Animation
from carom_visualizer.shots import compose_shot
from tools.levels import level

SMALL = (320, 200)


@pytest.fixture
def ffmpeg():
    if not (shutil.which("ffmpeg") and shutil.which("ffprobe")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the video tests need ffmpeg")


def gif_frames(path):
    frames = ImageSequence.Iterator(Image.open(path))
    return [(frame.info["duration"], np.asarray(frame.convert("RGB"))) for frame in frames]


def test_a_gif_moves_between_frames_pauses_at_the_contact_and_keeps_one_palette():
    shot("face-hit", "a.gif", frames=(0, 3), size=SMALL)
    frames = gif_frames("a.gif")
    assert len({image.tobytes() for _, image in frames}) > 20
    assert [duration for duration, _ in frames].count(1800) == 1
    colours = np.concatenate([image.reshape(-1, 3) @ (1 << 16, 256, 1) for _, image in frames])
    assert len(np.unique(colours)) <= 256
    assert all(image[0, -1].tolist() == [255, 255, 255] for _, image in frames)


def test_too_long_a_gif_is_refused_before_it_starts(monkeypatch):
    monkeypatch.setattr(animation, "rasterise", lambda svg: pytest.fail("it started"))
    with pytest.raises(CaromError, match="limit of 3,000"):
        shot(level(100).replace(frames=20_000), "a.gif", frames=(0, 20_000))


@pytest.mark.parametrize(("speed", "seconds"), [(1, 4), (8, 0.5)])
def test_the_speed_is_in_frames_of_the_game_a_second(speed, seconds):
    shots = Animation(compose_shot("face-hit", frames=(0, 4), speed=speed, pause=0)).shots
    assert len(shots[1:]) * 0.04 == pytest.approx(seconds, abs=0.04)
    assert not any(one.paused for one in shots)


def test_it_pauses_where_and_for_as_long_as_it_is_told(cli):
    words = "--frames", "0-4", "--size", "320x200", "--speed", "10", "--pause", "1.3"
    assert cli("shot", "face-hit", "-o", "a.gif", *words, "--pause-at", "1,3,4")[0] == 0
    assert [duration for duration, _ in gif_frames("a.gif")].count(1300) == 3
    assert Animation(compose_shot("face-hit", pause_at=())).pauses == []
    assert "no frame 99" in cli("shot", "face-hit", "-o", "a.gif", "--pause-at", "99")[2]


def test_at_a_pause_it_can_go_through_the_stages():
    pauses = Animation(compose_shot("corner", stages=True)).pauses
    assert [(one.frame, one.stage) for one in pauses] == [(1, n) for n in (0, 1, 2, 3, None)]


@pytest.mark.parametrize("name", ["joggle", "clings"])
def test_a_stuck_ball_is_seen_to_reverse(name):
    """On the screen it goes up and down, each way for long enough to be followed."""
    made, climbs = Animation(compose_shot(name)), []
    for one in made.shots:
        moment = made.moments(one)[0]
        if one.milliseconds == 40 and moment.arrow == "labelled":
            climbs.append(moment.place_at(0, one.t).y - moment.before(0).y)
    ways = [len(list(run)) * 40 for _, run in itertools.groupby(c > 0 for c in climbs if c)]
    assert sum(milliseconds >= 500 for milliseconds in ways) >= 5


@pytest.mark.usefixtures("ffmpeg")
@pytest.mark.parametrize("name", ["a.mp4", "-a b.WEBM"])
def test_a_video_is_as_long_as_its_plan_with_even_sides(name):
    picture = compose_shot("face-hit", frames=(1, 2), size=(321, 201), speed=5, pause=1)
    picture.save(name)
    asked = "stream=width,height,pix_fmt:format=duration"
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_entries", asked, f"./{name}"]
    found = json.loads(subprocess.check_output(command))
    assert found["streams"] == [{"width": 322, "height": 202, "pix_fmt": "yuv420p"}]
    planned = sum(one.milliseconds for one in Animation(picture).shots) / 1000
    assert float(found["format"]["duration"]) == pytest.approx(planned, abs=0.1)


@pytest.mark.usefixtures("ffmpeg")
def test_a_video_that_is_given_up_leaves_the_file_as_it_was():
    Path("a.mp4").write_bytes(b"old")
    saving = compose_shot("corner", size=SMALL).saving("a.mp4")
    next(saving)
    saving.close()
    assert (Path("a.mp4").read_bytes(), os.listdir()) == (b"old", ["a.mp4"])


def test_with_no_ffmpeg_the_message_says_what_to_do(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, _, error = cli("shot", "corner", "-o", "a.mp4")
    assert (status, os.listdir()) == (2, [])
    assert "Install ffmpeg, or save the animation as .gif" in " ".join(error.split())


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_an_ffmpeg_that_fails_is_quoted(monkeypatch, tmp_path):
    Path("ffmpeg").write_text("#!/bin/sh\necho 'Unknown encoder' >&2\nexit 1\n")
    Path("ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CaromError, match="VP9 with libvpx-vp9: Unknown encoder"):
        shot("corner", "a.webm", size=SMALL)
    assert os.listdir() == ["ffmpeg"]
