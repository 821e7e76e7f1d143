"""Every solver's verdict on this scene, and which of them to draw."""

from imgui_bundle import imgui

from carom.plugin import pick_solver
from carom.run.comparing import first_difference
from carom.solvers import BUILT_IN
from carom_visualizer.controller.rows.solvers import SolverRow, agreement, solver_rows
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import editing, navigation
from carom_visualizer.workbench.bench import Workbench

_ICONS = {"fail": Icon.FAULT, "pass": Icon.PASS, "muted": ""}


def draw_compare(bench: Workbench) -> None:
    if not bench.run.can_rerun:
        words = "A recording has no solver to compare. Fork a frame in the Inspector first."
        widgets.text(words, "muted")
        return
    for label, split in (("Side by side", True), ("Overlaid", False)):
        if imgui.radio_button(label, bench.split == split):
            bench.compare(bench.compared, split)
        widgets.mark(label)
        imgui.same_line(0, 16)
    imgui.new_line()
    if not bench.rivals:
        imgui.align_text_to_frame_padding()
        widgets.text(f"Tick solvers to draw beside {bench.run.solver}.", "muted")
    elif (parted := first_difference([bench.run, *(rival.run for rival in bench.rivals)])) is None:
        imgui.align_text_to_frame_padding()
        widgets.text(agreement(bench), "pass")
    elif widgets.button(f"They differ from frame {parted}##parted", "Go there"):
        navigation.go_to_frame(bench, parted)
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (4, 1))
    for row in solver_rows(bench):
        _solver(bench, row)
    imgui.pop_style_var()


def _solver(bench: Workbench, row: SolverRow) -> None:
    key = row.name if row.name in BUILT_IN else "file"
    imgui.begin_disabled(row.is_own)
    if widgets.checkbox(f"##compare {key}", row.is_drawn) != row.is_drawn:
        others = tuple(name for name in bench.compared if name != row.name)
        bench.compare(others if row.is_drawn else (*others, row.name), bench.split)
    imgui.end_disabled()
    imgui.same_line()
    if widgets.row(f"verdict {key}", row.name, row.is_own) and not row.is_own:
        editing.use_solver(bench, pick_solver(row.name))
    widgets.tooltip(row.tip)
    imgui.same_line(max(170, imgui.get_window_width() - 140))
    widgets.text(f"{_ICONS[row.role]}  {row.verdict}", row.role, wrapped=False)
