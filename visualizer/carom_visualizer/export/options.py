"""Every choice about an exported picture. Each is checked, and an error names it."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from carom import CaromError, Rect, limits
from carom.errors import choose
from carom.scene.checks import check_range, check_rect
from carom.scene.markup import LABEL_MODES, NO_MARKUP, Markup, renamed, restyled
from carom.scene.markup_files import check_settings
from carom_visualizer.figure.look import DEFAULT_LAYERS, LAYERS
from carom_visualizer.figure.theme import THEMES

CROPS = ("view", "contact", "scene")
STRIPS = ("frames", "stages")
DEFAULT_SIZE = (1200, 675)
LABEL_ONLY = ":label"
STORED = ("caption", "table", "theme", "legend", "decimals")
"""The options that come back when a picture is opened."""
_SMALLEST_SIDE = 16


@dataclass(frozen=True, kw_only=True)
class Options:
    """What is None follows the scene's `[view]`, or else a default."""

    frame: int | None = None
    stage: int | None = None
    t: float | None = None
    ball: int | None = None
    """None is the ball of the fault on show, or else the first."""
    frames: tuple[int, int] | None = None
    """The first and last frame of an animation or a filmstrip."""
    strip: str | None = None
    compare: Collection[str] | None = None
    overlay: bool = False
    """Draw the compared solvers in one view, not side by side."""
    size: tuple[int, int] | None = None
    scale: float = 1.0
    """Multiplies the pixels, not the layout: 2 for a sharp screen."""
    theme: str = "light"
    transparent: bool = False
    layers: Collection[str] | None = None
    crop: str | tuple[float, float, float, float] = "view"
    caption: str = ""
    legend: bool = True
    table: bool = False
    code: bool = False
    """Set the lines at fault under the picture."""
    decimals: int = 2
    hide: Collection[str] = ()
    """The names of marks. "NAME:label" is only that mark's label."""
    symbols: Mapping[str, str] | None = None
    labels: str | None = None
    titles: Sequence[str] | None = None
    columns: int | None = None
    speed: float | None = None
    pause: float | None = None
    pause_at: Collection[int] | None = None
    stages: bool | None = None
    runtime: str | None = None
    """The folder from which a web page loads Python."""
    solver_source: bool = False
    """A web page holds the run's solver file, which it runs and its readers can read."""
    auto_theme: bool = False
    """A web page is light or dark as its reader's system is, whatever `theme` says."""

    def __post_init__(self) -> None:
        def set_field(name: str, value: object) -> None:
            object.__setattr__(self, name, value)

        set_field("theme", choose("theme", self.theme, THEMES))
        if self.strip is not None:
            set_field("strip", choose("strip", self.strip, STRIPS))
        if self.layers is not None:
            set_field("layers", frozenset(choose("layer", name, LAYERS) for name in self.layers))
        if isinstance(self.crop, str):
            set_field("crop", choose("crop", self.crop, CROPS))
        else:
            check_rect("crop", self.crop)
        if self.labels is not None:
            set_field("labels", choose("labels", self.labels, LABEL_MODES))
        for name in ("hide", "titles"):
            if isinstance(one := getattr(self, name), str):
                set_field(name, (one,))
        check_settings(self.over(NO_MARKUP))
        check_range("decimals", self.decimals, 0, 10)
        check_range("scale", self.scale, 0.1, 16)
        check_range("t", self.t or 0, 0, 1)
        check_range("stage", self.stage or 0, 0, limits.STAGES)
        check_range("frame", self.frame or 0, 0, limits.BALL_FRAMES)
        if self.frames and not 0 <= self.frames[0] <= self.frames[1]:
            raise CaromError(
                f"frames: {self.frames[0]}-{self.frames[1]} must be A-B, with 0 <= A <= B"
            )
        width, height = self.size or DEFAULT_SIZE
        if min(width, height, width * self.scale, height * self.scale) < _SMALLEST_SIDE:
            raise CaromError(
                f"size: {width}x{height} is too small; the minimum is {_SMALLEST_SIDE} px a side"
            )
        if max(width, height) * max(1, self.scale) > limits.PICTURE_SIDE:
            times = f" at scale {self.scale:g}" if self.scale > 1 else ""
            raise CaromError(
                f"size: {width}x{height}{times} is past the limit of "
                f"{limits.PICTURE_SIDE:,} px a side"
            )

    def stored_in(self, markup: Markup) -> Markup:
        """Add the choices that a picture keeps, for `stored_choices` to read."""
        return replace(
            markup,
            caption=self.caption,
            table=self.table,
            theme=self.theme,
            legend=None if self.legend else False,
            decimals=None if self.decimals == Options.decimals else self.decimals,
        )

    def over(self, markup: Markup, first_frame: int = 0) -> Markup:
        """A scene's markup, with these choices in place of its own."""
        for name in self.hide:
            mark = name.removesuffix(LABEL_ONLY)
            is_whole = mark == name
            markup = (
                restyled(markup, mark, hidden=True) if is_whole else restyled(markup, mark, text="")
            )
        for symbol, name in (self.symbols or {}).items():
            markup = renamed(markup, symbol, name)
        pauses = None if self.pause_at is None else tuple(n - first_frame for n in self.pause_at)
        chosen: dict[str, Any] = {
            "labels": self.labels,
            "titles": None if self.titles is None else tuple(map(str, self.titles)),
            "columns": self.columns,
            "speed": self.speed,
            "pause": self.pause,
            "pause_at": pauses,
            "stages": self.stages,
        }
        return replace(markup, **{key: value for key, value in chosen.items() if value is not None})


def stored_choices(markup: Markup) -> dict[str, Any]:
    """Give the options that a scene holds, as one from a picture does."""
    stored = {name: getattr(markup, name) for name in STORED}
    return {name: value for name, value in stored.items() if value is not None}


def options_for(markup: Markup, **chosen: Any) -> Options:
    """Let what is `chosen` go over what the scene holds. None is no choice."""
    given = {k: value for k, value in chosen.items() if value is not None or k not in STORED}
    choices = stored_choices(markup) | given
    return Options(**{"auto_theme": "theme" not in choices, **choices})


def check_pixels(kind: str, size: tuple[int, int], scale: float, limit: int) -> None:
    """Memory grows with the pixels of a PNG or a GIF, but not with the size of an SVG."""
    width, height = round(size[0] * scale), round(size[1] * scale)
    if width * height > limit:
        side = math.isqrt(limit)
        scaled = f" at scale {scale:g}" if scale != 1 else ""
        raise CaromError(
            f"size: {size[0]}x{size[1]}{scaled} is {width * height:,} pixels, past the limit of "
            f"{limit:,} ({side}x{side}) for a {kind}, since it would need too much memory; "
            "use a smaller size or scale" + ", or save it as .svg" * (kind == "PNG")
        )


def parse_size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text):
        return int(match[1]), int(match[2])
    raise CaromError(f"size: must look like 1200x675, not {text[:40]!r}")


def parse_frames(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d{1,9})\s*(?:-|:|\.\.|–)\s*(\d{1,9})\s*", text):
        return int(match[1]), int(match[2])
    raise CaromError(f"frames: must look like 0-30, not {text[:40]!r}")


def parse_crop(text: str) -> str | Rect:
    if "," not in text:
        return text
    try:
        return Rect(*map(float, text.split(",")))
    except (TypeError, ValueError):
        raise CaromError(f"crop: a box is x,y,width,height, not {text[:40]!r}") from None


def parse_names(texts: Sequence[str] | None) -> list[str]:
    return [name.strip() for text in texts or () for name in text.split(",") if name.strip()]


def parse_symbols(texts: Sequence[str] | None) -> dict[str, str]:
    """A comma parts two renamings only if a symbol and "=" follow it, since TeX has commas."""
    pairs = [pair for text in texts or () for pair in re.split(r",(?=\s*\w+'?\s*=)", text)]
    for pair in pairs:
        if "=" not in pair:
            raise CaromError(f"rename: must look like n=SN, not {pair[:40]!r}")
    return {old.strip(): new.strip() for old, _, new in (pair.partition("=") for pair in pairs)}


def parse_pauses(text: str) -> tuple[int, ...]:
    frames = [] if text.strip().lower() == "none" else parse_names([text])
    if not all(re.fullmatch(r"[0-9]{1,9}", frame) for frame in frames):
        raise CaromError(f"pause-at: must be frames such as 3,12, or none; not {text[:40]!r}")
    return tuple(map(int, frames))


def parse_layers(text: str, shown: Collection[str] | None) -> frozenset[str]:
    """ "ball,normals" is just those; "+grid,-trail" changes the layers `shown`."""
    words = [word.strip() for word in text.split(",") if word.strip()]
    changes = all(word[0] in "+-" for word in words)
    layers = set(known_layers(shown) if changes else ())
    for word in words:
        layer = choose("layer", word.lstrip("+-"), LAYERS)
        # The gap is a clamped point too.
        gone = {layer, "gap"} if layer == "clamp" else {layer}
        layers = layers - gone if word[0] == "-" else layers | {layer}
    return frozenset(layers)


def known_layers(names: Collection[str] | None) -> frozenset[str]:
    """A scene from a later Carom may name layers that this one lacks, and still opens."""
    return (
        DEFAULT_LAYERS
        if names is None
        else frozenset(n.lower() for n in names).intersection(LAYERS)
    )
