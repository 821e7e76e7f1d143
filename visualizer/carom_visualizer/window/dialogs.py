"""The controller's prompts, as modal dialogs."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from carom_visualizer.controller.prompts import (
    Action,
    FileRequest,
    KeyList,
    Prompt,
    Prompts,
    Question,
    TextRequest,
)
from carom_visualizer.figure.text import Span, with_maths
from carom_visualizer.window import widgets
from carom_visualizer.window.file_picker import FilePicker

_BUTTON = 110
_FLAGS = (
    imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_saved_settings | imgui.WindowFlags_.no_move
)

Body = Callable[[], Action | None]
"""Draws a dialog. To close it, it gives what should happen next."""


class Dialogs:
    def __init__(self, prompts: Prompts) -> None:
        self._prompts = prompts
        self._shown: tuple[Prompt, Body, float] | None = None

    def draw(self) -> None:
        if (prompt := self._prompts.current) is None:
            return
        is_new = self._shown is None or self._shown[0] is not prompt
        if is_new or self._shown is None:
            self._shown = prompt, *self._body_and_width(prompt)
        if action := self._show(*self._shown, is_new):
            action()

    def _body_and_width(self, prompt: Prompt) -> tuple[Body, float]:
        match prompt:
            case Question():
                return partial(self._question, prompt), max(440, len(prompt.answers) * 130)
            case FileRequest():
                return FilePicker(prompt, self._prompts).body, 600
            case TextRequest():
                return _TextEntry(prompt, self._prompts).body, 480
            case KeyList():
                return partial(self._key_list, prompt), 1060

    def _show(self, prompt: Prompt, body: Body, width: float, is_new: bool) -> Action | None:
        name, size = f"{prompt.title}###dialog", imgui.get_io().display_size
        # ImGui closes a popup when another window takes the focus, as panels do while they dock.
        if not imgui.is_popup_open(name):
            imgui.open_popup(name)
        imgui.set_next_window_pos((size.x / 2, size.y / 2), imgui.Cond_.always, (0.5, 0.5))
        imgui.set_next_window_size_constraints((0, 0), (size.x, size.y))
        imgui.set_next_window_size((min(width, size.x), 0))
        visible, stays = imgui.begin_popup_modal(name, True, _FLAGS)
        if not visible:
            return None if stays else self._prompts.dismiss
        action = body()
        if is_new:  # the key that opened it is still down
            action = None
        elif imgui.is_key_pressed(imgui.Key.escape, False):
            action = self._prompts.dismiss
        if action:
            imgui.close_current_popup()
        imgui.end_popup()
        return action

    def _question(self, question: Question) -> Action | None:
        widgets.text(question.words)
        imgui.spacing()
        chosen = None
        for count, label in enumerate(question.answers):
            if count:
                imgui.same_line()
            width = max(_BUTTON, imgui.calc_text_size(label).x + 20)
            if widgets.button(label, "", width, primary=not count) or (
                not count and widgets.entered()
            ):
                chosen = partial(self._prompts.answer, label)
        return chosen

    def _key_list(self, keys: KeyList) -> Action | None:
        if imgui.begin_table("keys", len(keys.columns)):
            for column in keys.columns:
                imgui.table_next_column()
                for name, meanings in column.items():
                    widgets.heading(name)
                    for chord, meaning in meanings.items():
                        widgets.text(chord, "ball", wrapped=False)
                        imgui.same_line(104)
                        widgets.text(meaning)
            imgui.end_table()
        closed = widgets.button("Close", width=_BUTTON) or widgets.entered()
        return (
            self._prompts.dismiss if closed or imgui.is_key_pressed(imgui.Key.f1, False) else None
        )


class _TextEntry:
    def __init__(self, request: TextRequest, prompts: Prompts) -> None:
        self._request, self._prompts, self._text = request, prompts, request.text
        self._frames = 0

    def body(self) -> Action | None:
        widgets.text(self._request.words, "muted")
        self._frames += 1
        if self._frames <= 2:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        self._text = imgui.input_text("##text", self._text, imgui.InputTextFlags_.auto_select_all)[
            1
        ]
        widgets.mark("text entry")
        widgets.rich(with_maths([Span(self._text[:300] or " ")]), 17)
        is_done = widgets.button("OK", width=_BUTTON, primary=True) or widgets.entered()
        imgui.same_line()
        if widgets.button("Cancel", width=_BUTTON):
            return self._prompts.dismiss
        return partial(self._prompts.enter, self._text) if is_done else None
