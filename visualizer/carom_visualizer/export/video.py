"""MP4 and WebM, through the user's own ffmpeg."""

import contextlib
import re
import shutil
import subprocess
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import IO, BinaryIO

from carom import CaromError
from carom_visualizer.export.animation import Animation
from carom_visualizer.export.codecs import CODECS, Codec
from carom_visualizer.export.storyboard import PICTURE_MS
from carom_visualizer.figure.theme import THEMES

# Browsers play only 4:2:0, whose sides must be even, and they take the colours to be BT.709.
_FILTER = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color={},scale=out_color_matrix=bt709,format=yuv420p"
_CONTAINERS = {".mp4": ("-movflags", "+faststart"), ".webm": ()}
_SOURCE = re.compile(r"^(\[[^]]* @ [^]]*\] *)+")
"""The part of ffmpeg that speaks, with its address in memory."""


def find_ffmpeg(ending: str) -> str:
    if program := shutil.which("ffmpeg"):
        return program
    raise CaromError(
        f"a {ending} file is written by ffmpeg, and there is none on the PATH. "
        "Install ffmpeg, or save the animation as .gif"
    )


def write_video(animation: Animation, file: BinaryIO, ending: str) -> Generator[float, None, str]:
    """Yield the fraction that is done, and return the name of the codec."""
    program, shots = find_ffmpeg(ending), animation.shots
    first = animation.paint(shots[0])
    ground = THEMES[animation.picture.options.theme].hex("background")
    command = [program, "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    command += ["-s", f"{first.width}x{first.height}", "-r", str(1000 // PICTURE_MS), "-i", "-"]
    command += ["-vf", _FILTER.format(ground), "-colorspace", "bt709", *_CONTAINERS[ending]]
    with tempfile.TemporaryDirectory() as folder:
        made = Path(folder, f"video{ending}")
        codec = _pick_codec(command, first.tobytes(), made.with_stem("trial"))
        with _encoding(command, codec, made) as pipe:
            for count, shot in enumerate(shots, start=1):
                pixels = animation.paint(shot).tobytes()
                for _ in range(max(1, round(shot.milliseconds / PICTURE_MS))):
                    pipe.write(pixels)
                yield count / len(shots)
        with made.open("rb") as video:
            shutil.copyfileobj(video, file)
    return codec.name


def _pick_codec(command: list[str], pixels: bytes, trial: Path) -> Codec:
    """Find the first codec that writes a picture. A listed one may be a stub, or refuse a size."""
    ending, reasons = trial.suffix, []
    for codec in CODECS[ending]:
        try:
            with _encoding(command, codec, trial) as pipe:
                pipe.write(pixels)
            return codec
        except _EncodingError as error:
            reasons.append(f"{codec.name} with {codec.encoder}: {error.said}")
    raise CaromError(
        f"{command[0]} cannot write a {ending} file that browsers play, so nothing was saved. "
        f"Install an ffmpeg that has {CODECS[ending][0].encoder}, or save the animation as .gif. "
        "Carom tried:\n" + "\n".join(reasons)
    )


class _EncodingError(CaromError):
    def __init__(self, said: str) -> None:
        super().__init__(f"ffmpeg failed: {said}")
        self.said = said


@contextlib.contextmanager
def _encoding(command: list[str], codec: Codec, made: Path) -> Iterator[IO[bytes]]:
    """Start ffmpeg, and give its input. It is waited for, or killed if the export is given up."""
    command = [*command, "-c:v", codec.encoder, *codec.quality, str(made)]
    with tempfile.TemporaryFile() as errors:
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
            raise _EncodingError(_SOURCE.sub("", said[0]) if said else f"exit status {status}")
    if not made.is_file():
        raise _EncodingError("it wrote no file")
