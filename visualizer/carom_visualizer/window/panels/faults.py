"""A game's fault list: one row for each cause, with its line, its count and its verdict."""

from imgui_bundle import imgui

from carom import Finding
from carom_games.recording.watched_run import CodeLine
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.controller.panel_set import PanelSet
from carom_visualizer.controller.rows.game_findings import (
    CauseRow,
    cause_rows,
    coverage_rows,
    doubt_rows,
    headline,
    place_of,
)
from carom_visualizer.figure.text import Span
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.findings import draw_words
from carom_visualizer.window.panels.game_code import draw_allow_button
from carom_visualizer.window.style import Icon, Skin
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.memo import Memo
from carom_visualizer.workbench.messages import as_sentence

_ICONS = {"mended": Icon.PASS, "not-reached": Icon.NOTE, "note": Icon.NOTE, "new": Icon.ADD}
_SMALL, _PROSE = 13.0, 13.5


class FaultsPanel:
    def __init__(self, debugger: Debugger, walk: CodeWalk, panels: PanelSet) -> None:
        self._debugger, self._own, self._walk, self._panels = debugger, debugger.own, walk, panels
        self._rows = Memo(lambda *state: cause_rows(self._own))
        self._scrolled_to: Finding | None = None

    def draw(self) -> None:
        own = self._own
        rows = self._rows(own.analysis.findings, own.recheck, own.is_checking, own.chosen)
        self._main_button(rows)
        if imgui.begin_child("causes"):
            if own.trouble:
                self._trouble()
            for number, row in enumerate(rows):
                self._cause(f"cause {number}", row)
            if not rows and headline(own).role == "pass":
                widgets.text(f"{Icon.PASS}  No fault, in play or in the test shots.", "pass")
            for words in doubt_rows(own):
                draw_words(words)
            flags = imgui.TreeNodeFlags_.default_open * (not rows)
            if imgui.tree_node_ex(f"What was tested##{bool(rows)}", flags):
                imgui.tree_pop()
                for words in coverage_rows(own):
                    widgets.rich([Span(words.text, words.role)], _SMALL)
        imgui.end_child()

    def _main_button(self, rows: list[CauseRow]) -> None:
        debugger, own, fixer = self._debugger, self._own, self._debugger.fixer
        if not own.is_live:
            draw_allow_button(own, "Run the game", -1)
            return
        is_unchecked = own.has_changed and not (own.recheck or own.is_checking or own.trouble)
        if is_unchecked and widgets.button("Check the saved code", width=-1, primary=True):
            own.check_again()
        if any(row.status != "mended" for row in rows) and not fixer.is_on_offer:
            tip = "Look for a patch, and prove it. Nothing changes until you apply it"
            is_broken = bool(own.trouble and (own.trouble.is_of_syntax or own.trouble.is_missing))
            is_ready = debugger.is_free and not (own.is_checking or is_broken)
            if widgets.button(f"{Icon.FIX}  Fix", tip, -1, is_ready, primary=True):
                fixer.start()
        if fixer.can_undo and widgets.button(f"{Icon.RESET}  Undo the fix", width=-1):
            fixer.undo()

    def _trouble(self) -> None:
        trouble = self._own.trouble
        assert trouble
        widgets.text(f"{Icon.FAULT}  {as_sentence(trouble.words)}", "fail")
        if trouble.place and widgets.button(f"{Icon.EDIT}  Open line {trouble.place[1]}##trouble"):
            self._debugger.edit(*trouble.place)
        imgui.separator()

    def _cause(self, name: str, row: CauseRow) -> None:
        icon = _ICONS.get(row.status, Icon.FAULT)
        if widgets.row(name, row.shown.kind, row.is_chosen, row.role, icon, row.tally, row.role):
            self._debugger.show_fault(row.example)
        if row.is_chosen and row.shown != self._scrolled_to:
            if not (imgui.is_item_visible() or imgui.is_window_hovered()):
                imgui.set_scroll_here_y(0.0)
            self._scrolled_to = row.shown
        self._lines(name, row)
        if row.is_chosen:
            self._details(name, row)
        imgui.separator()

    def _lines(self, name: str, row: CauseRow) -> None:
        for number, code in enumerate(row.code[: None if row.is_chosen else 1]):
            role, words = "muted" if number else "text", f"{code.line:>3}  {code.text}"
            with widgets.font(Skin.mono, 13.5):
                if widgets.row(f"{name} code {number}", words, False, role):
                    self._show_line(row, code)
            values = "".join(f"\n{name} = {value}" for name, value in code.values.items())
            widgets.tooltip(f"{place_of(code)} {code.why}\n{code.text}{values}")

    def _show_line(self, row: CauseRow, code: CodeLine) -> None:
        own, walk = self._own, self._walk
        if row.example != own.chosen or not own.is_new(row.example):
            self._debugger.show_fault(row.example)
        if own.is_recorded_on_show and not own.is_new(row.example):
            walk.go_to_code(code)
        else:
            walk.go_to_line(code.file, code.line)
        self._panels.reveal("Code")

    def _details(self, name: str, row: CauseRow) -> None:
        if len(row.faults) > 1:
            for label, by in (
                (f"{Icon.LEFT}##{name} before", -1),
                (f"{Icon.RIGHT}##{name} after", 1),
            ):
                if widgets.button(label, "Another time that it happens", 28):
                    self._debugger.show_fault(row.neighbour(by))
                imgui.same_line(0, 3)
            imgui.align_text_to_frame_padding()
            widgets.text(f" {row.faults.index(row.shown) + 1} of {len(row.faults):,}", "muted")
        said = [Span(f"{row.origin}. ", "muted")]
        if row.remark:
            said.append(Span(f"{as_sentence(row.remark)} ", "normal"))
        is_open = row.status != "mended"
        widgets.rich([*said, Span(row.message, "text" if is_open else "muted")], _PROSE)
        if is_open and row.code and row.code[0].advice:
            parts = enumerate(row.code[0].advice.split("`"))  # every other one is code
            widgets.rich([Span(part, "text" if n % 2 else "normal") for n, part in parts], _PROSE)
