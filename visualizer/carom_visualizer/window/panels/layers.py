"""A switch for each layer, beside a sample of how it looks."""

from imgui_bundle import imgui

from carom import Rect, Vec
from carom_visualizer.figure.insets import draw_swatch
from carom_visualizer.figure.look import DEFAULT_LAYERS, LAYERS
from carom_visualizer.figure.pen import Pen
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.solid_map import MAP_LAYERS, map_of
from carom_visualizer.window import widgets
from carom_visualizer.window.painter import paint
from carom_visualizer.workbench.bench import Workbench


def draw_layers(bench: Workbench) -> None:
    size = imgui.get_io().display_size
    pen = Pen(Figure(size.x, size.y, bench.look.theme), Rect(0, 0, size.x, size.y), 1.0)
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (4, 1))
    for name, layer in LAYERS.items():
        if name in MAP_LAYERS and map_of(bench.run) is None:
            continue
        (x, y), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        shown = name in bench.look.layers
        if widgets.checkbox(layer.title, shown, layer.help) != shown:
            bench.restyle(layers=bench.look.layers ^ {name})
        draw_swatch(pen, layer, Vec(x + width - 26, y + 9))
    imgui.pop_style_var()
    paint(pen.figure.items, bench.look.theme, imgui.get_window_draw_list())
    if widgets.button("The usual ones", enabled=bench.look.layers != DEFAULT_LAYERS):
        bench.restyle(layers=DEFAULT_LAYERS)
    widgets.caption("Decimals")
    imgui.set_next_item_width(-1)
    changed, decimals = imgui.slider_int(
        "##decimals", bench.look.decimals, 0, 8, flags=imgui.SliderFlags_.no_input
    )
    if changed:
        bench.restyle(decimals=decimals)
