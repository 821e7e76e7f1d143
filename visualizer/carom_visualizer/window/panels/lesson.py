"""A lesson's step: its words with the live numbers in them, its task, and the way on."""

from collections.abc import Sequence

from imgui_bundle import imgui

from carom import Rect
from carom_visualizer.controller.modes import Modes
from carom_visualizer.controller.prompts import Action
from carom_visualizer.figure.text import Span
from carom_visualizer.lessons.card import Button, Card, Choice, card_of, code_of
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.prose import plain
from carom_visualizer.lessons.reading import numbered_title
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.listing import draw_listing
from carom_visualizer.window.prose import draw_prose
from carom_visualizer.window.style import FONT_SIZE, Icon, ink

_TEXT_WIDTH, _CODE_WIDTH = 360, 400
_LEAST_CANVAS = 420
_EDIT = Button("edit", "Open in my editor", "Change the file there, save it, and press Run")
_COPY = Button("copy path", "Copy its path", "To open the file in any editor")
_RESET_CODE = "Put the picture and the first code back. Your code is kept as a backup"


def lesson_columns(
    course: Course, width: float, is_presenting: bool, has_panel: bool
) -> tuple[float, float]:
    """The widths of its text and of its code. With no room, the code goes under the text."""
    has_code = bool(course.step.method or course.step.exercise) and not course.at_end
    if is_presenting and course.bench.split and course.bench.rivals:
        return width * 0.28, 0.0  # the panes need the width more
    if is_presenting:
        return (width * 0.31, width * 0.29) if has_code else (width * 0.37, 0.0)
    text = min(width * 0.37, _TEXT_WIDTH)
    has_room = width - text - _CODE_WIDTH >= _LEAST_CANVAS and not (
        has_panel or course.lesson.shows_inspector
    )
    return text, _CODE_WIDTH * (has_code and has_room)


def _draw_mistake(words: str) -> None:
    """Draw it above the part that scrolls, where it stays until the file is mended."""
    lead = "This lesson's file has a mistake, so you see the last good one."
    imgui.indent(6)
    draw_prose([*plain(lead, "fail", True), *plain(words[:400], "fail")], 13.5)
    widgets.mark("lesson mistake")
    imgui.unindent(6)
    imgui.separator()


class LessonPanel:
    def __init__(self, modes: Modes, leave: Action) -> None:
        self._modes, self._leave = modes, leave
        self._page: object = None
        self._feedback: object = None
        self._has_news = False
        self._line: int | None = None
        self._shrink = 1.0
        """A class cannot scroll, so presented text is made smaller until it fits."""

    def draw(self, course: Course, text: Rect, code: Rect) -> None:
        scale, listing = course.bench.look.scale, code_of(course)
        has_stepped, self._line = course.line not in (None, self._line), course.line
        if listing and code.width:
            if widgets.begin_fixed("lesson code", code, scrolls=True):
                with widgets.font(size=FONT_SIZE * scale**0.5):
                    draw_listing(course, listing, scale, has_stepped)
            imgui.end()
        if widgets.begin_fixed("lesson", text, scrolls=True):
            if course.mistake_in_file:
                _draw_mistake(course.mistake_in_file)
            if imgui.begin_child("words", (0, -40 * scale**0.5)):
                imgui.indent(6)
                with widgets.font(size=FONT_SIZE * scale**0.5):
                    self._draw_card(course, card_of(course, course.bench.look.decimals), scale)
                    if listing and not code.width:
                        imgui.dummy((0, 6))
                        draw_listing(course, listing, scale, has_stepped)
                imgui.unindent(6)
                fits = imgui.get_window_height() / (imgui.get_cursor_pos_y() + 4)
                if fits < 1 and scale > 1:
                    self._shrink = max(scale**-0.8, self._shrink * min(0.98, fits**0.5))
            imgui.end_child()
            with widgets.font(size=FONT_SIZE * scale**0.5):
                self._draw_way_on(course, scale**0.5)
        imgui.end()

    def _draw_card(self, course: Course, card: Card, scale: float) -> None:
        lesson = course.lesson
        page = lesson.key, course.number, course.at_end, scale
        feedback = (
            course.hints_seen,
            course.met,
            course.is_shown,
            course.trial and course.trial.is_done,
        )
        had_news, self._has_news = self._has_news, page == self._page and feedback != self._feedback
        if page != self._page:
            imgui.set_scroll_y(0)
            self._shrink = 1.0
        size = 15.0 * scale**0.8 * self._shrink
        self._page, self._feedback = page, feedback
        imgui.dummy((0, 2))
        count = "" if course.at_end else f"   {course.number + 1}\xa0of\xa0{len(lesson.steps)}"
        result = "" if course.at_end else course.result or ""
        heading = [
            Span(numbered_title(lesson), "ball", True),
            Span(f"{count}   ", "muted"),
            Span(result, "pass" if result == "solved" else "normal"),
        ]
        widgets.rich(heading, size * 0.86)
        if card.title:
            widgets.rich([Span(card.title, "text", True)], size * 1.35)
        draw_prose(card.text, size)
        if not card.prompt:
            return
        imgui.dummy((0, size * 0.4))
        x, top = imgui.get_cursor_screen_pos()
        imgui.indent(12)
        draw_prose(card.prompt, size)
        for choice in card.choices:
            self._draw_choice(choice, size, course.is_asking)
        draw_prose(card.feedback, size)
        has_file = course.step.exercise and not course.at_end
        self._draw_buttons([_EDIT, _COPY] if has_file else [])
        self._draw_buttons([button for button in card.buttons if not button.note])
        for button in (button for button in card.buttons if button.note):
            self._draw_apart(button, size)
        imgui.unindent(12)
        bottom = imgui.get_cursor_screen_pos().y - 5
        imgui.get_window_draw_list().add_rect_filled((x, top), (x + 3, bottom), ink(card.role))
        if self._has_news or had_news:  # twice, since a new scroll bar makes the text wrap again
            imgui.set_scroll_here_y(1.0)

    def _draw_choice(self, choice: Choice, size: float, is_open: bool) -> None:
        """Its words are the author's, so they are drawn over a button that has no label."""
        draw, (x, top) = imgui.get_window_draw_list(), imgui.get_cursor_screen_pos()
        width = imgui.get_content_region_avail().x
        draw.channels_split(2)
        draw.channels_set_current(1)
        imgui.set_cursor_screen_pos((x, top + 4))
        imgui.indent(10)
        draw_prose(choice.prose, size, 28)
        imgui.unindent(10)
        height = max(size * 1.8, imgui.get_cursor_screen_pos().y - top - 1)
        imgui.set_cursor_screen_pos((x, top))
        if imgui.invisible_button(choice.action, (max(1.0, width), height)) and is_open:
            self._modes.press(choice.action)
        widgets.mark(choice.action)
        role = choice.role or ("ball" if is_open and imgui.is_item_hovered() else "")
        if choice.role:
            icon = Icon.PASS if choice.role == "pass" else Icon.FAIL
            draw.add_text((x + width - size * 1.5, top + size * 0.4), ink(role), icon)
        draw.channels_set_current(0)
        colour = ink(role, 0.22) if role else ink("control", 1.0 if is_open else 0.4)
        draw.add_rect_filled((x, top), (x + width, top + height), colour, 4)
        draw.channels_merge()

    def _draw_buttons(self, buttons: Sequence[Button]) -> None:
        if buttons:
            imgui.dummy((0, 1))
        for count, button in enumerate(buttons):
            if count:
                imgui.same_line()
            self._draw_button(button)

    def _draw_button(self, button: Button) -> None:
        if widgets.button(button.label, button.tip, 0, bool(button.action), button.is_main):
            self._modes.press(button.action)

    def _draw_apart(self, button: Button, size: float) -> None:
        """Draw it beyond its note, where a second click on another button cannot land."""
        imgui.dummy((0, 1))
        width = imgui.calc_text_size(button.label).x + 2 * imgui.get_style().frame_padding.x
        imgui.begin_group()
        draw_prose(plain(button.note, "muted"), size * 0.9, width + 12)
        imgui.end_group()
        imgui.same_line(0, 8)
        self._draw_button(button)

    def _draw_way_on(self, course: Course, scale: float) -> None:
        label = f"{Icon.LEFT}##previous step"
        if widgets.button(label, "The step before (PageUp)", 34 * scale, course.can_turn(-1)):
            course.turn(-1)
        imgui.same_line()
        is_ready = course.met or course.at_end or not course.step.has_work
        label = f"Next{' lesson' * course.at_end}  {Icon.RIGHT}##next step"
        if widgets.button(label, "PageDown", 0, course.can_turn(1), primary=is_ready):
            course.turn(1)
        imgui.same_line(0, 12)
        has_code = course.step.exercise and not course.at_end
        tip = _RESET_CODE if has_code else "Put this step's picture back"
        if widgets.button(f"{Icon.RESET}  Reset##reset step", tip):
            self._modes.press("reset")
        if not self._modes.presenting:
            imgui.same_line(max(imgui.get_item_rect_max().x + 6, imgui.get_window_width() - 66))
            if widgets.button("Leave", "Back to where you were"):
                self._leave()
