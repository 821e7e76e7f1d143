"""A scene inside a PNG, an SVG or a GIF, so that it opens again. Only the scene goes in."""

import base64
import json
import os
import re
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import carom
from carom import CaromError, Scene, limits
from carom.files import disk
from carom.files.kinds import WHAT_OPENS

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

_KEYWORD = b"carom-scene"
_GIF_EXTENSION = b"\x21\xff\x0bCAROMSCN1.0"
"""It begins an application's own data, which viewers skip."""
_SVG_TAG = re.compile(
    r'<(?:[\w.-]{1,40}:)?scene\s[^<>]{0,300}?encoding="zlib-base64"[^<>]{0,300}>([^<]*)<'
)
_NO_SCENE = (
    "this picture contains no Carom scene. Only pictures that Carom exported do, "
    f"and editors and image hosts often remove it. {WHAT_OPENS}"
)


def _packed(scene: Scene) -> bytes:
    text = json.dumps(scene.to_dict(), separators=(",", ":")).encode()
    disk.check_size(len(text), limits.SCENE_BYTES, "scene")
    return zlib.compress(text)


def svg_metadata(scene: Scene) -> str:
    packed = base64.b64encode(_packed(scene)).decode()
    return f'<scene xmlns="urn:carom:scene" encoding="zlib-base64">{packed}</scene>'


def png_with_scene(png: bytes, scene: Scene) -> bytes:
    """Add a compressed text chunk after the header. The pixels are not touched."""
    kind, data = b"zTXt", _KEYWORD + b"\0\0" + _packed(scene)
    chunk = struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    after_header = len(PNG_SIGNATURE) + 25
    return png[:after_header] + chunk + png[after_header:]


def add_to_gif(file: BinaryIO, scene: Scene) -> None:
    """Put it before the last byte of a GIF that has just been written."""
    packed = _packed(scene)
    blocks = (packed[at : at + 255] for at in range(0, len(packed), 255))
    file.seek(-1, os.SEEK_END)
    file.write(_GIF_EXTENSION + b"".join(bytes([len(block)]) + block for block in blocks) + b"\0;")


def scene_in_picture(data: bytes) -> Scene:
    """Neither the pixels nor the XML are parsed, so neither can use much memory or time."""
    read = _from_gif if data.startswith(b"GIF8") else _from_svg
    packed = _from_png(data) if data.startswith(PNG_SIGNATURE) else read(data)
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(packed, limits.SCENE_BYTES + 1)
    except zlib.error:
        raise CaromError("the scene in this picture is damaged") from None
    if len(text) > limits.SCENE_BYTES:
        raise CaromError("the scene in this picture unpacks past the limit of 20 MB for a scene")
    if not unpacker.eof:
        raise CaromError("the scene in this picture is cut off")
    return carom.loads(disk.decode(text))


def _chunks(png: bytes) -> Iterator[tuple[bytes, memoryview]]:
    at = len(PNG_SIGNATURE)
    while at + 8 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if not kind.isalpha():
            return
        yield kind, memoryview(png)[at + 8 : at + 8 + length]
        at += length + 12


def _from_png(png: bytes) -> bytes:
    for kind, body in _chunks(png):
        if kind == b"IHDR" and len(body) >= 8:
            side = max(struct.unpack_from(">II", body))
            if side > limits.PICTURE_SIDE:
                raise CaromError(
                    f"a side of {side:,} px is past the limit of {limits.PICTURE_SIDE:,}"
                )
        if body[: len(_KEYWORD) + 1] == _KEYWORD + b"\0":
            rest = bytes(body[len(_KEYWORD) + 1 :])
            if kind == b"zTXt":
                return rest[1:]
            if kind == b"tEXt":  # an optimiser may have unpacked it
                return zlib.compress(rest, 1)
    raise CaromError(_NO_SCENE)


def _from_gif(gif: bytes) -> bytes:
    if (at := gif.rfind(_GIF_EXTENSION)) < 0:
        raise CaromError(_NO_SCENE)
    at, packed = at + len(_GIF_EXTENSION), bytearray()
    while at < len(gif) and gif[at] and len(packed) <= limits.SCENE_BYTES:
        packed += gif[at + 1 : at + 1 + gif[at]]
        at += 1 + gif[at]
    return bytes(packed)


def _from_svg(svg: bytes) -> bytes:
    match = _SVG_TAG.search(disk.decode(svg, errors="replace"))  # only its base64 is read
    if match is None:
        raise CaromError(_NO_SCENE)
    try:
        return base64.b64decode(match[1])
    except ValueError:
        raise CaromError("the scene in this picture is damaged") from None
