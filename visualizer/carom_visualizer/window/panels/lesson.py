"""A lesson's step: its words with the live numbers in them, its task, and the way on."""

from imgui_bundle import imgui

from carom_visualizer.controller.prompts import Action
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.text import Span
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.facts import live_text
from carom_visualizer.window import widgets
from carom_visualizer.window.style import FONT_SIZE, Icon, ink


def draw_lesson(course: Course, look: Look, leave: Action | None) -> None:
    scale, step = look.scale, course.step
    facts, decimals = course.facts(), look.decimals
    size = 15.0 * scale**0.8
    if imgui.begin_child("words", (0, -40 * scale**0.5)):
        imgui.indent(6)
        imgui.dummy((0, 2))
        count = f"   {course.number + 1}\xa0of\xa0{len(course.lesson.steps)}"
        widgets.rich([Span(course.lesson.title, "ball", True), Span(count, "muted")], size * 0.86)
        if step.title:
            widgets.rich([Span(step.title, "text", True)], size * 1.35)
        for paragraph in step.text.split("\n\n"):
            widgets.rich(live_text(paragraph, facts, decimals), size, 1.1)
            imgui.dummy((0, size * 0.1))
        if step.task:
            imgui.dummy((0, 2))
            role, (x, top) = "pass" if course.met else "normal", imgui.get_cursor_screen_pos()
            imgui.indent(12)
            words = step.task.done if course.met and step.task.done else step.task.text
            widgets.rich(
                [
                    Span("Done. " if course.met else "Try it. ", role, True),
                    *live_text(words, facts, decimals),
                ],
                size,
                1.1,
            )
            imgui.unindent(12)
            imgui.get_window_draw_list().add_rect_filled(
                (x, top), (x + 3, imgui.get_item_rect_max().y), ink(role)
            )
        imgui.unindent(6)
    imgui.end_child()
    with widgets.font(size=FONT_SIZE * scale**0.5):
        _buttons(course, leave)


def _buttons(course: Course, leave: Action | None) -> None:
    task = course.step.task
    if widgets.button(
        f"{Icon.LEFT}##previous step", "The step before (PageUp)", 34, course.can_turn(-1)
    ):
        course.turn(-1)
    imgui.same_line()
    if widgets.button(
        f"Next  {Icon.RIGHT}##next step",
        "PageDown",
        84,
        course.can_turn(1),
        primary=course.met or not task,
    ):
        course.turn(1)
    imgui.same_line(0, 12)
    if widgets.button(f"{Icon.RESET}##reset step", "Put this step back as it was", 34):
        course.reset()
    if task and task.answer:
        imgui.same_line()
        if widgets.button("Show me", "One way to do it"):
            course.show_answer()
    if leave:
        imgui.same_line(max(imgui.get_item_rect_max().x + 6, imgui.get_window_width() - 66))
        if widgets.button("Leave", "Back to the presets"):
            leave()
