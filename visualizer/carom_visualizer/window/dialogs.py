"""Questions that must be answered before anything else: one at a time."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from imgui_bundle import imgui

from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon

Action = Callable[[], None]


def entered() -> bool:
    return imgui.is_key_pressed(imgui.Key.enter, False) or imgui.is_key_pressed(
        imgui.Key.keypad_enter, False
    )


class Dialog:
    title = ""
    width = 440.0

    def body(self) -> Action | None:
        """Draw it. To close it, give what should happen next."""
        raise NotImplementedError


def nothing() -> None:
    pass


class Question(Dialog):
    """Enter gives the first answer, and Esc none."""

    def __init__(self, title: str, words: str, answers: dict[str, Action]) -> None:
        self.title, self.words, self.answers = title, words, answers

    def body(self) -> Action | None:
        widgets.text(self.words)
        imgui.spacing()
        chosen = None
        for count, (label, action) in enumerate(self.answers.items()):
            if count:
                imgui.same_line()
            if widgets.button(label, width=110, primary=not count) or (not count and entered()):
                chosen = action
        return chosen


class FilePicker(Dialog):
    width = 600.0

    def __init__(
        self,
        title: str,
        endings: Sequence[str],
        then: Callable[[Path], None],
        start: Path,
        saving: bool = False,
    ) -> None:
        """When saving, `start` is the file to suggest; else it is a folder."""
        self.title, self.endings, self.then, self.saving = title, tuple(endings), then, saving
        self.name = start.name if saving else ""
        self._replacing: Path | None = None
        self._enter(start.parent if saving else start)

    def _enter(self, folder: Path) -> None:
        self.folder, self.problem, self._focus = Path(os.path.abspath(folder)), "", True
        try:
            with os.scandir(folder) as scan:
                found = [
                    (not entry.is_dir(), entry.name)
                    for entry in scan
                    if not entry.name.startswith(".")
                ]
        except OSError as error:
            found, self.problem = [], f"{folder}: {error.strerror}"
        fitting = (
            entry for entry in found if not entry[0] or entry[1].lower().endswith(self.endings)
        )
        self.entries = sorted(fitting, key=lambda entry: (entry[0], entry[1].lower()))[:2000]

    def body(self) -> Action | None:
        if widgets.button(f"{Icon.UP}##up", "The folder above"):
            self._enter(self.folder.parent)
        imgui.same_line()
        imgui.align_text_to_frame_padding()
        widgets.text(str(self.folder), "muted")
        chosen = False
        if imgui.begin_child(
            "files",
            (0, max(60, min(280, imgui.get_io().display_size.y - 230))),
            imgui.ChildFlags_.borders,
        ):
            for count, (is_file, name) in enumerate(self.entries):
                clicked = widgets.row(
                    f"file {count}",
                    name,
                    name == self.name,
                    icon=Icon.FILE if is_file else Icon.FOLDER,
                )
                if clicked and not is_file:
                    self._enter(self.folder / name)
                    break
                self.name = name if clicked else self.name
                chosen |= is_file and imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0)
        imgui.end_child()
        imgui.set_next_item_width(-1)
        if self._focus:
            imgui.set_keyboard_focus_here()
            self._focus = False
        self.name = imgui.input_text_with_hint(
            "##name",
            f"A name or a path: {' '.join(self.endings)}",
            self.name.encode("utf-8", "replace").decode(),
            imgui.InputTextFlags_.auto_select_all,
        )[1]
        if self.problem:
            widgets.text(self.problem, "fail")
        path = self._path()
        verb = "Replace" if path == self._replacing else "Save" if self.saving else "Open"
        chosen |= (
            widgets.button(
                f"{verb}##choose", width=110, primary=True, enabled=bool(self.name.strip())
            )
            or entered()
        )
        imgui.same_line()
        if widgets.button("Cancel", width=110):
            return nothing
        return self._choose(path) if chosen and self.name.strip() else None

    def _path(self) -> Path:
        path = self.folder / os.path.expanduser(self.name.strip().strip('"'))
        bare = self.saving and path.name and not path.suffix and not os.path.isdir(path)
        return path.with_name(path.name + self.endings[0]) if bare else path

    def _choose(self, path: Path) -> Action | None:
        self._focus = True
        if os.path.isdir(path):
            self._enter(path)
            self.name = ""
        elif self.saving and os.path.lexists(path) and path != self._replacing:
            self._replacing, self.problem = path, f"{path.name} is there already. Replace it?"
        else:
            return lambda: self.then(path)
        return None


def show(dialog: Dialog, fresh: bool) -> Action | None:
    """Gives what to do, once the dialog has closed."""
    name, size = f"{dialog.title}###dialog", imgui.get_io().display_size
    # ImGui closes a popup when another window takes the focus, as panels do while they dock.
    if not imgui.is_popup_open(name):
        imgui.open_popup(name)
    imgui.set_next_window_pos((size.x / 2, size.y / 2), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size_constraints((0, 0), (size.x, size.y))
    imgui.set_next_window_size((min(dialog.width, size.x), 0))
    visible, stays = imgui.begin_popup_modal(
        name,
        True,
        imgui.WindowFlags_.no_resize
        | imgui.WindowFlags_.no_saved_settings
        | imgui.WindowFlags_.no_move,
    )
    if not visible:
        return None if stays else nothing
    action = dialog.body()
    if fresh:  # the key that opened it is still down
        action = None
    elif imgui.is_key_pressed(imgui.Key.escape, False):
        action = nothing
    if action:
        imgui.close_current_popup()
    imgui.end_popup()
    return action
