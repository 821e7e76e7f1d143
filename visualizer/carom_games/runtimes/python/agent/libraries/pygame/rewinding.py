"""Say how to save and restore the state that pygame keeps in C."""

from __future__ import annotations

from functools import partial
from typing import Any

from ...guard.replacing import real_class
from ...rewind.rewinder import Rewinder
from ...rewind.savers import CannotRewind, Undo, refuse_change
from .drawing import Drawing
from .windows import Windows

_SHAPES = {"Circle": ("x", "y", "r"), "Line": ("a", "b")}


def add_types(rewinder: Rewinder, pygame: Any, drawing: Drawing) -> None:
    def save_numbers(kind: Any, value: Any) -> Undo:
        return partial(kind.update, value, tuple(value))

    def save_pixels(surface: Any) -> Undo | None:
        try:
            if not drawing.keeps_pixels_of(surface):
                return None
        except pygame.error:  # its window has closed
            return None
        pixels, alpha = surface.get_buffer().raw, surface.get_alpha()

        def undo() -> None:
            surface.get_buffer().write(pixels)
            if surface.get_alpha() != alpha:
                surface.set_alpha(alpha)

        return undo

    def save_mask(mask: Any) -> Undo:
        saved = mask.copy()
        return lambda: (mask.clear(), mask.draw(saved, (0, 0)))

    def save_volume(sound: Any) -> Undo | None:
        return partial(sound.set_volume, sound.get_volume()) if pygame.mixer.get_init() else None

    def save_shape(names: tuple[str, ...], shape: Any) -> Undo:
        return partial(shape.update, *(getattr(shape, name) for name in names))

    for name in ("Rect", "FRect", "Vector2", "Vector3", "Color"):
        if hasattr(pygame, name):
            rewinder.add_type(getattr(pygame, name), partial(save_numbers, getattr(pygame, name)))
    for name, fields in _SHAPES.items():
        if kind := getattr(getattr(pygame, "geometry", None), name, None):
            rewinder.add_type(kind, partial(save_shape, fields))
    rewinder.add_type(pygame.Surface, save_pixels)
    rewinder.add_type(pygame.mask.Mask, save_mask)
    if pygame.mixer:
        rewinder.add_type(real_class(pygame.mixer.Sound), save_volume)
    rewinder.add_parts(lambda: _of_screen(pygame, save_pixels))
    rewinder.skip(Drawing)
    rewinder.trust("pygame")


def _of_screen(pygame: Any, save_pixels: Any) -> Undo:
    """A game need not hold its screen in a variable."""
    screen = pygame.display.get_surface()
    return (screen and save_pixels(screen)) or (lambda: None)


def save_windows(pygame: Any, windows: Windows) -> Undo:
    def describe() -> object:
        screen = pygame.display.get_surface()
        return screen, screen and screen.get_size(), windows.sizes()

    return refuse_change(describe, "it has opened, closed or resized a window")


def save_mixer(mixer: Any) -> Undo:
    def describe() -> tuple[int, float] | None:
        return (mixer.get_num_channels(), mixer.music.get_volume()) if mixer.get_init() else None

    def undo() -> None:
        now = describe()
        if now == saved:
            return
        if now is None or saved is None:
            raise CannotRewind("it has started or stopped the mixer")
        mixer.set_num_channels(saved[0])
        mixer.music.set_volume(saved[1])

    saved = describe()
    return undo
