"""What the referee found, one cause at a time. A click goes there."""

from collections.abc import Callable, Iterable

from imgui_bundle import imgui

from carom import Finding
from carom_games.recording.watched_run import CodeLine
from carom_visualizer.controller.rows.findings import FindingRow, Fold, finding_rows
from carom_visualizer.controller.rows.game_findings import place_of
from carom_visualizer.controller.rows.words import Words
from carom_visualizer.window import widgets
from carom_visualizer.window.growing import GrowingPanel
from carom_visualizer.window.style import Icon, Skin
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.own_game import OwnGame

_ICONS = {"": "", "pass": f"{Icon.PASS}  ", "note": f"{Icon.NOTE}  ", "fault": f"{Icon.FAULT}  "}


class FindingsPanel:
    def __init__(
        self, bench: Workbench, own: OwnGame, show_code: Callable[[CodeLine], None]
    ) -> None:
        self._bench, self._own, self._show_code = bench, own, show_code
        self.height = GrowingPanel()
        self._scrolled_to: Finding | None = None

    def draw(self) -> None:
        bench = self._bench
        self._rows(finding_rows(bench, self._own))
        if bench.analysis.settled and not (bench.gesture or bench.playhead.playing):
            self.height.fit(bench.document, (bench.fault_on_show, len(bench.findings)))

    def _rows(self, rows: Iterable[Words | FindingRow | Fold]) -> None:
        for row in rows:
            match row:
                case Words(is_code=True):
                    with widgets.font(Skin.mono, 13.5):
                        widgets.text(row.text, row.role)
                case Words():
                    widgets.text(_ICONS[row.icon] + row.text, row.role)
                case FindingRow():
                    self._finding(row)
                case Fold():
                    self._fold(row)

    def _finding(self, row: FindingRow) -> None:
        is_fault = row.finding.severity == "fault"
        icon = Icon.PASS if row.status == "mended" else Icon.FAULT if is_fault else Icon.NOTE
        if widgets.row(row.name, row.words, row.selected, row.role, icon, row.frames):
            navigation.go_to_finding(self._bench, row.finding)
        if row.selected and row.is_a_group and row.code:
            self._keep_in_sight(row.finding)
        if not row.in_full:
            widgets.tooltip(f"{row.finding.message} {row.origin}".strip())
        if row.origin and row.is_a_group:
            widgets.text(row.origin, "muted")
        if row.remark and row.in_full:
            widgets.text(f"{row.remark[0].upper()}{row.remark[1:]}.", "normal")
        self._code(row)
        if not row.in_full:
            return
        is_open = is_fault and row.status != "mended"
        if is_open and row.code and row.code[0].advice:
            widgets.text(row.code[0].advice, "normal")
        widgets.text(row.finding.message, "text" if is_open else "muted")

    def _keep_in_sight(self, finding: Finding) -> None:
        """Scroll once to a fault that was reached some other way, such as by the timeline."""
        if finding is not self._scrolled_to and not imgui.is_window_hovered():
            imgui.set_scroll_here_y(0.0)
        self._scrolled_to = finding

    def _code(self, row: FindingRow) -> None:
        for number, code in enumerate(row.code):
            role = "muted" if number else "text"
            with widgets.font(Skin.mono, 13.5):
                if widgets.row(
                    f"{row.name} code {number}", code.text, False, role, "", f":{code.line}"
                ):
                    if not row.selected:
                        navigation.go_to_finding(self._bench, row.finding)
                    self._show_code(code)
            values = "".join(f"\n{name} = {value}" for name, value in code.values.items())
            widgets.tooltip(f"{place_of(code)} {code.why}\n{code.text}{values}")

    def _fold(self, fold: Fold) -> None:
        is_open = imgui.tree_node(f"{fold.words}###{fold.name}")
        widgets.mark(fold.name)
        if fold.clearest:
            imgui.same_line()
            if imgui.text_link(f"clearest: frame {fold.clearest.frame}##{fold.name}"):
                navigation.go_to_finding(self._bench, fold.clearest)
            widgets.mark(f"{fold.name} clearest")
        if is_open:
            self._rows(fold.rows)
            imgui.tree_pop()
