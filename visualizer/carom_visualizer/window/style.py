"""Fonts and colours for the panels, from the same theme as the canvas."""

from functools import lru_cache

from imgui_bundle import imgui

from carom_visualizer.figure.fonts import font_file, font_folder, symbol_font_file
from carom_visualizer.figure.theme import RGB, THEMES, Theme, mix

FONT_SIZE = 16.0
_NO_HINTING = 1


class Icon:
    PLAY, PAUSE, FIRST, BACK, FORWARD = "\uf04b", "\uf04c", "\uf049", "\uf048", "\uf051"
    PREVIOUS_HIT, NEXT_HIT, LEFT, RIGHT = "\uf100", "\uf101", "\uf053", "\uf054"
    PASS, FAIL, FAULT, NOTE = "\uf00c", "\uf00d", "\uf071", "\uf05a"
    ADD, COPY, DELETE, FOLDER, FILE, UP = "\uf067", "\uf0c5", "\uf2ed", "\uf07b", "\uf15b", "\uf062"
    FIT, CONTACT, CAMERA, RESET, STOP = "\uf065", "\uf05b", "\uf030", "\uf2ea", "\uf04d"
    GAME, HUNT, COMPARE, CODE = "\uf11b", "\uf002", "\uf0db", "\uf121"
    BUG, FIX, EDIT, LEAVE = "\uf188", "\uf0ad", "\uf304", "\uf060"


class Skin:
    """The fonts and the theme in use. There is one, since there is one ImGui context."""

    theme: Theme = THEMES["dark"]
    regular: imgui.ImFont
    bold: imgui.ImFont
    italic: imgui.ImFont
    mono: imgui.ImFont


def load_fonts() -> None:
    fonts = imgui.get_io().fonts
    icons = imgui.ImFontConfig()
    icons.merge_mode = True
    # Unhinted, letters keep the widths by which a Figure lays out its labels.
    true_widths = imgui.ImFontConfig()
    true_widths.font_loader_flags = _NO_HINTING
    Skin.regular = fonts.add_font_from_file_ttf(font_file(), FONT_SIZE, true_widths)
    fonts.add_font_from_file_ttf(
        str(font_folder() / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE * 0.8, icons
    )
    fonts.add_font_from_file_ttf(symbol_font_file(), FONT_SIZE, icons)
    Skin.bold = fonts.add_font_from_file_ttf(font_file(bold=True), FONT_SIZE, true_widths)
    italic = font_folder() / "Roboto" / "Roboto-RegularItalic.ttf"
    Skin.italic = fonts.add_font_from_file_ttf(str(italic), FONT_SIZE, true_widths)
    Skin.mono = fonts.add_font_from_file_ttf(
        str(font_folder() / "Inconsolata-Medium.ttf"), FONT_SIZE
    )
    fonts.add_font_from_file_ttf(font_file(), FONT_SIZE, icons)
    imgui.get_style().font_size_base = FONT_SIZE


def sharpen_fonts() -> None:
    """Call in each frame. A font learns the screen's density only when it is pushed."""
    for font in (Skin.bold, Skin.italic, Skin.mono):
        imgui.push_font(font, 0)
        imgui.pop_font()


@lru_cache(maxsize=4096)
def packed(theme: Theme, role: str, alpha: float = 1.0) -> int:
    red, green, blue = theme.rgb(role)
    return red | green << 8 | blue << 16 | round(255 * min(1.0, alpha)) << 24


def ink(role: str, alpha: float = 1.0) -> int:
    return packed(Skin.theme, role, alpha)


def _vec4(colour: RGB, alpha: float = 1.0) -> imgui.ImVec4:
    return imgui.ImVec4(colour[0] / 255, colour[1] / 255, colour[2] / 255, alpha)


def tint(role: str, alpha: float = 1.0) -> imgui.ImVec4:
    return _vec4(Skin.theme.rgb(role), alpha)


def apply_theme(theme: Theme) -> None:
    Skin.theme = theme
    style = imgui.get_style()
    (imgui.style_colors_dark if theme.name == "dark" else imgui.style_colors_light)(style)
    style.window_padding, style.frame_padding = imgui.ImVec2(12, 10), imgui.ImVec2(8, 4)
    style.item_spacing, style.item_inner_spacing = imgui.ImVec2(6, 5), imgui.ImVec2(6, 4)
    style.frame_rounding = style.grab_rounding = style.tab_rounding = 4
    style.window_rounding = style.popup_rounding = 6
    style.window_border_size, style.tab_bar_overline_size, style.scrollbar_size = 0, 2, 11
    style.docking_separator_size, style.separator_text_border_size = 1, 1
    style.separator_text_padding = imgui.ImVec2(0, 3)
    style.window_menu_button_position = imgui.Dir.none
    style.docking_node_has_close_button = False
    style.tab_close_button_min_width_selected = 0

    panel, control, accent, text, muted = map(
        theme.rgb, ("panel", "control", "ball", "text", "muted")
    )
    bar = mix(panel, theme.rgb("background") if theme.name == "dark" else control, 0.45)
    colours = {
        text: "text input_text_cursor",
        muted: "text_disabled",
        panel: "window_bg tab_selected tab_dimmed_selected scrollbar_bg tab tab_dimmed",
        mix(panel, control, 0.35): "popup_bg",
        bar: ("menu_bar_bg title_bg title_bg_active title_bg_collapsed  table_header_bg"),
        control: "frame_bg button border separator table_border_light table_border_strong",
        mix(
            control, muted, 0.3
        ): "scrollbar_grab scrollbar_grab_hovered scrollbar_grab_active resize_grip",
        mix(
            control, accent, 0.18
        ): "frame_bg_hovered button_hovered tab_hovered checkbox_selected_bg",
        mix(control, accent, 0.34): "frame_bg_active button_active header_active text_selected_bg",
        mix(panel, accent, 0.22): "header",
        mix(panel, accent, 0.13): "header_hovered",
        accent: (
            "check_mark plot_histogram separator_hovered separator_active tab_selected_overline "
            "text_link"
        ),
        mix(panel, accent, 0.5): "tab_dimmed_selected_overline",
    }
    for colour, names in colours.items():
        for name in names.split():
            if hasattr(imgui.Col_, name):  # imgui-bundle 1.92.5 has no checkbox_selected_bg
                style.set_color_(getattr(imgui.Col_, name), _vec4(colour))
    for grab in (imgui.Col_.slider_grab, imgui.Col_.slider_grab_active):
        style.set_color_(grab, _vec4(accent, 0.5))  # the number shows through it
    style.set_color_(imgui.Col_.modal_window_dim_bg, _vec4((0, 0, 0), 0.45))
