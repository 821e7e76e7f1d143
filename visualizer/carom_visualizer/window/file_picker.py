"""Pick a file to open or to save. ImGui's own dialogs need programs that may not be there."""

import os
from pathlib import Path

from imgui_bundle import imgui

from carom_visualizer.controller.prompts import Action, FileRequest, Prompts
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon


class FilePicker:
    def __init__(self, request: FileRequest, prompts: Prompts) -> None:
        self.endings, self.saving, self._prompts = tuple(request.endings), request.saving, prompts
        self.name = request.start.name if self.saving else ""
        self._replacing: Path | None = None
        self._enter(request.start.parent if self.saving else request.start)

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
        """Gives what to do, once it has closed."""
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
            or widgets.entered()
        )
        imgui.same_line()
        if widgets.button("Cancel", width=110):
            return self._prompts.dismiss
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
            return lambda: self._prompts.choose(path)
        return None
