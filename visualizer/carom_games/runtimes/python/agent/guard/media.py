"""Libraries that open pictures and sounds in C, where no audit event tells of it."""

from __future__ import annotations

import os
import sys
from functools import partial
from typing import Any, Callable

from .files import FileGuard
from .paths import is_for_writing
from .replacing import replace, subclass

Redirect = Callable[[Any], Any]


def _redirect(real: Any, change: Redirect, position: int, keywords: tuple[str, ...]) -> Any:
    """Wrap a function, so that the file at this position or keyword is changed."""

    def call(*args: Any, **options: Any) -> Any:
        changed = [change(arg) if n == position else arg for n, arg in enumerate(args)]
        options.update({key: change(options[key]) for key in keywords if options.get(key)})
        return real(*changed, **options)

    return call


def _replace_all(module: Any, names: str, change: Redirect, position: int) -> None:
    reals = {name: getattr(module, name, None) for name in names.split()}
    keywords = ("file", "filename")
    replace(module, {n: _redirect(real, change, position, keywords) for n, real in reals.items()})


def _to_save(guard: FileGuard, path: Any) -> Any:
    return guard.to_write(path, is_copied=False)


def guard_pygame_image(guard: FileGuard, image: Any) -> None:
    _replace_all(image, "save save_extended", partial(_to_save, guard), 1)
    loaders = "load load_basic load_extended load_sized_svg load_animation"
    _replace_all(image, loaders, guard.to_read, 0)


def guard_pygame_sound(guard: FileGuard, mixer: Any) -> None:
    """Let a game load a sound that it has just written. Bytes are samples, and no path."""
    real = mixer.Sound

    def to_read(file: Any) -> Any:
        return file if isinstance(file, bytes) else guard.to_read(file)

    mixer.Sound = subclass(real, __init__=_redirect(real.__init__, to_read, 1, ("file",)))


def guard_pygame_music(guard: FileGuard, music: Any) -> None:
    _replace_all(music, "load queue", guard.to_read, 0)


def guard_pygame_system(system: Any) -> None:
    """Give the folder for saved games that SDL gives, without SDL making it."""

    def get_pref_path(org: str, app: str) -> str:
        home = {
            "win32": os.getenv("APPDATA"),
            "darwin": "~/Library/Application Support",
        }.get(sys.platform, os.getenv("XDG_DATA_HOME"))
        folder = os.path.join(os.path.expanduser(home or "~/.local/share"), org, app, "")
        os.makedirs(folder, exist_ok=True)
        return folder

    replace(system, {"get_pref_path": get_pref_path})


def guard_soundfile(guard: FileGuard, soundfile: Any) -> None:
    real = soundfile.SoundFile.__init__

    def start(sound: Any, file: Any, mode: Any = "r", *args: Any, **options: Any) -> None:
        place = guard.to_write(file) if is_for_writing(mode) else guard.to_read(file)
        real(sound, place, mode, *args, **options)

    soundfile.SoundFile.__init__ = start


def guard_tk(guard: FileGuard, tk: Any) -> None:
    save, photo = partial(_to_save, guard), tk.PhotoImage
    photo.write = _redirect(photo.write, save, 1, ("filename",))
    if hasattr(photo, "read"):
        photo.read = _redirect(photo.read, guard.to_read, 1, ("filename",))
    for owner, name, change in (
        (tk.Canvas, "postscript", save),
        (tk.Image, "__init__", guard.to_read),
        (tk.Image, "configure", guard.to_read),
        (tk.Image, "config", guard.to_read),
    ):
        setattr(owner, name, _redirect_option(getattr(owner, name), change))


def _redirect_option(real: Any, change: Redirect) -> Any:
    """Wrap a method of Tk, whose "file" option is a keyword or is in a dict."""

    def redirect(value: Any) -> Any:
        has_file = isinstance(value, dict) and value.get("file")
        return {**value, "file": change(value["file"])} if has_file else value

    def call(*args: Any, **options: Any) -> Any:
        options = {key: redirect(value) for key, value in redirect(options).items()}
        return real(*map(redirect, args), **options)

    return call


def guard_opencv(guard: FileGuard, cv2: Any) -> None:
    _replace_all(cv2, "imwrite imwritemulti", partial(_to_save, guard), 0)
    _replace_all(cv2, "imread", guard.to_read, 0)
    real = cv2.VideoWriter
    start = _redirect(real.__init__, partial(_to_save, guard), 1, ("filename",))
    cv2.VideoWriter = subclass(real, __init__=start)
