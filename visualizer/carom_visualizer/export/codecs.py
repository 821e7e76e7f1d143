"""The video codecs that browsers play, and how ffmpeg is asked for each."""

from typing import NamedTuple


class Codec(NamedTuple):
    name: str
    encoder: str
    """ffmpeg's name for the library that writes it."""
    quality: tuple[str, ...]


_X264 = Codec("H.264", "libx264", ("-crf", "20"))
# It has no constant quality. With coarser steps, the moving ball leaves smudges.
_OPEN_H264 = Codec("H.264", "libopenh264", ("-b:v", "8M", "-qmin", "12", "-qmax", "16"))
_VP9 = Codec("VP9", "libvpx-vp9", ("-b:v", "0", "-crf", "26"))
_VP8 = Codec("VP8", "libvpx", ("-b:v", "8M", "-crf", "10"))

CODECS = {".mp4": (_X264, _OPEN_H264, _VP9), ".webm": (_VP9, _VP8)}
"""For each kind of file, the one that most browsers play comes first."""
