"""What the referee found, one cause at a time. A click goes there."""

from collections.abc import Iterable

from imgui_bundle import imgui

from carom_visualizer.controller.rows.findings import FindingRow, Fold, finding_rows
from carom_visualizer.controller.rows.words import Words
from carom_visualizer.window import widgets
from carom_visualizer.window.growing import GrowingPanel
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench

_ICONS = {"": "", "pass": f"{Icon.PASS}  ", "note": f"{Icon.NOTE}  ", "fault": f"{Icon.FAULT}  "}


def draw_words(row: Words) -> None:
    widgets.text(_ICONS[row.icon] + row.text, row.role)


class FindingsPanel:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self.height = bench, GrowingPanel()

    def draw(self) -> None:
        bench = self._bench
        self._rows(finding_rows(bench))
        if bench.analysis.settled and not (bench.gesture or bench.playhead.playing):
            self.height.fit(bench.document, (bench.fault_on_show, len(bench.findings)))

    def _rows(self, rows: Iterable[Words | FindingRow | Fold]) -> None:
        for row in rows:
            match row:
                case Words():
                    draw_words(row)
                case FindingRow():
                    self._finding(row)
                case Fold():
                    self._fold(row)

    def _finding(self, row: FindingRow) -> None:
        is_fault = row.finding.severity == "fault"
        icon = Icon.FAULT if is_fault else Icon.NOTE
        if widgets.row(row.name, row.words, row.selected, row.role, icon, row.frames):
            navigation.go_to_finding(self._bench, row.finding)
        if row.in_full:
            widgets.text(row.finding.message, "text" if is_fault else "muted")
        else:
            widgets.tooltip(row.finding.message)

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
