"""The marks of the figure on show, and what its symbols are called."""

from imgui_bundle import imgui

from carom.scene.markup import LABEL_MODES
from carom_visualizer.controller.canvas import Canvas
from carom_visualizer.controller.mark_menu import MarkMenu
from carom_visualizer.figure.glossary import ROLES, meaning
from carom_visualizer.figure.text import Span, with_maths
from carom_visualizer.window import widgets
from carom_visualizer.window.menus import draw_items
from carom_visualizer.workbench import marking
from carom_visualizer.workbench.bench import Workbench

_MODE_TIPS = (
    "Numbers where they help, as in v = (3, 4) and n",
    "v and n",
    "(3, 4) and (0, −1)",
    "v = (3, 4) and n = (0, −1)",
)


def draw_figure_panel(bench: Workbench, canvas: Canvas, menu: MarkMenu) -> None:
    markup, figure = bench.scene.markup, canvas.figure
    widgets.text("Drag a label, or right-click a mark.", "muted")
    if widgets.button("Draw…", "Angles, lengths, points and arrows that follow a drag"):
        imgui.open_popup("draw")
    if imgui.begin_popup("draw"):
        draw_items(menu.drawings())
        imgui.end_popup()
    imgui.same_line()
    if widgets.button("Reset all marks", "Your drawings stay", enabled=bool(markup.marks)):
        marking.choose(bench, marks=())
    widgets.caption("Labels")
    if mode := widgets.choice("labels", markup.labels, LABEL_MODES, _MODE_TIPS):
        marking.choose(bench, labels=mode)
    if figure is None:
        return
    widgets.heading("Symbols")
    used = {symbol.removesuffix("'") for label in figure.mark_labels for symbol in label.symbols}
    for symbol in sorted(used | set(dict(markup.symbols))):
        if imgui.get_content_region_avail().x < imgui.calc_text_size(symbol).x + 16:
            imgui.new_line()
        if widgets.button(f"{symbol}##symbol {symbol}", f"Rename it. It is {meaning(symbol)}"):
            menu.ask_for_symbol(symbol)
        imgui.same_line()
    imgui.new_line()
    for symbol, name in markup.symbols:
        widgets.rich(with_maths([Span(f"{symbol} is written ", "muted"), Span(name)]))
    widgets.heading("Marks")
    hidden = {style.name for style in markup.marks if style.hidden}
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (4, 1))
    for name in dict.fromkeys([*figure.marks, *(style.name for style in markup.marks)]):
        entry = ROLES.get(figure.marks.get(name, ""))
        if name != "draft":
            _mark_row(bench, menu, name, name not in hidden, entry.help if entry else "")
    imgui.pop_style_var()


def _mark_row(bench: Workbench, menu: MarkMenu, name: str, is_shown: bool, tip: str) -> None:
    if widgets.checkbox(f"##show {name}", is_shown) != is_shown:
        marking.restyle(bench, name, hidden=True) if is_shown else marking.show(bench, name)
    imgui.same_line()
    if widgets.row(f"mark {name}", name, role="text" if is_shown else "muted"):
        imgui.open_popup(f"menu of {name}")
    widgets.tooltip(tip)
    if imgui.begin_popup(f"menu of {name}"):
        draw_items(menu.of(name))
        imgui.end_popup()
