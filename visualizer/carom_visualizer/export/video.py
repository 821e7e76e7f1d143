"""MP4 and WebM, through the user's own ffmpeg."""

import contextlib
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, BinaryIO

from carom import CaromError
from carom_visualizer.export.animation import PICTURE_MS, Animation
from carom_visualizer.figure.theme import THEMES

_ARGUMENTS = {".mp4": ("-movflags", "+faststart"), ".webm": ("-b:v", "0", "-crf", "26")}
"""The codec is left to ffmpeg, since its builds have different ones."""
# Browsers play only 4:2:0, whose sides must be even, and they take the colours to be BT.709.
_FILTER = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color={},scale=out_color_matrix=bt709,format=yuv420p"


def find_ffmpeg(ending: str) -> str:
    if program := shutil.which("ffmpeg"):
        return program
    raise CaromError(
        f"a {ending} file is written by ffmpeg, and there is none on the PATH. "
        "Install ffmpeg, or save the animation as .gif"
    )


def write_video(animation: Animation, file: BinaryIO, ending: str) -> Iterator[float]:
    program, shots = find_ffmpeg(ending), animation.shots
    width, height = animation.paint(shots[0]).size
    ground = THEMES[animation.picture.options.theme].hex("background")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        made = Path(folder, f"video{ending}")
        command = [program, "-v", "error", "-f", "rawvideo", "-pix_fmt", "rgb24"]
        command += ["-s", f"{width}x{height}", "-r", str(1000 // PICTURE_MS), "-i", "-"]
        command += ["-vf", _FILTER.format(ground), "-colorspace", "bt709", *_ARGUMENTS[ending]]
        with _running([*command, str(made)], errors) as pipe:
            for count, shot in enumerate(shots, start=1):
                pixels = animation.paint(shot).tobytes()
                for _ in range(max(1, round(shot.milliseconds / PICTURE_MS))):
                    pipe.write(pixels)
                yield count / len(shots)
        if not made.is_file():
            raise CaromError("ffmpeg wrote no file")
        with made.open("rb") as video:
            shutil.copyfileobj(video, file)


@contextlib.contextmanager
def _running(command: list[str], errors: IO[bytes]) -> Iterator[IO[bytes]]:
    """Gives its input. It is waited for at the end, and killed if the export is given up."""
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors
        )
    except OSError as error:
        raise CaromError(f"cannot start {command[0]}: {error.strerror}") from None
    assert process.stdin
    try:
        # If it has stopped reading, its own message says why.
        with contextlib.suppress(OSError), process.stdin:
            yield process.stdin
        status = process.wait()
    finally:
        process.kill()
        process.wait()
    if status:
        errors.seek(0)
        said = errors.read(2000).decode(errors="replace").strip().splitlines()
        raise CaromError(f"ffmpeg failed: {said[0] if said else f'exit status {status}'}")
