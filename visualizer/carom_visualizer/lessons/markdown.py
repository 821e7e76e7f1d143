"""A lesson as a blog post: Markdown, with a figure for each step."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import carom
from carom.files import backups, disk
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import Picture
from carom_visualizer.figure.draw_velocity import arrow_stretch
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.lessons.card import card_of
from carom_visualizer.lessons.checking import course_at
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.lesson import Lesson, LessonStep
from carom_visualizer.lessons.prose import Paragraph, Prose, Words, led_by
from carom_visualizer.lessons.vector_drawings import vector_drawing


def export_lesson(
    lesson: Lesson, path: Path, warn: backups.Warn, theme: str = "light"
) -> Iterator[float]:
    """Write `path`, and the figures beside it. Yields the fraction that is done."""
    with disk.naming(f"cannot write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
    stem = re.sub(r"[^\w-]+", "-", path.stem)
    parts = [f"# {_escaped(lesson.title)}"]
    for number, step in enumerate(lesson.steps):
        name = f"{stem}-{number + 1}.png"
        backups.write(path.with_name(name), step_picture(step, theme).png(), warn)
        parts += [f"## {_escaped(step.title)}"] if step.title else []
        figure = f"![{_escaped(step.title or lesson.title)}]({name})"
        parts += filter(None, _step(course_at(lesson, number), figure))
        yield (number + 1) / len(lesson.steps)
    parts += [_markdown(lesson.ending.prose({}))] if lesson.ending else []
    parts.append(f"Each figure carries its scene: `carom {stem}-1.png` opens it, ready to drag.")
    text = "\n\n".join(parts) + "\n"
    backups.write(path, text, warn)


def step_picture(step: LessonStep, theme: str = "light") -> Picture:
    ball = step.scene.balls[0]

    def overlay(sketch: Sketch) -> None:
        stretch = arrow_stretch(ball, sketch.camera, sketch.scale)
        if drawing := vector_drawing(step, ball, step.scene.all_blocks, stretch):
            drawing.draw(sketch)

    picture = Picture(carom.simulate(step.scene), Options(theme=theme), overlay=overlay)
    picture.moments[0] = replace(picture.moments[0], focus=step.test_in_focus(picture.moments[0]))
    return picture


def _step(course: Course, figure: str) -> Iterator[str]:
    step, facts, card = course.step, course.facts(), card_of(course)
    yield _markdown(card.text)
    if question := step.question:
        yield _quoted(card.prompt)
        yield "\n".join(f"1. {_markdown(choice.prose)}" for choice in card.choices)
        course.choose(question.answer)
    yield figure
    if listing := course.listing():
        yield _fenced("\n".join(listing.lines))
    if question:
        yield _aside(f"The answer is {question.answer + 1}.", question.why.prose(course.facts()))
    if work := step.task or step.exercise:
        yield _aside("Try it.", work.text.prose(facts))
    if step.exercise:
        yield _fenced(step.exercise.start)


def _aside(lead: str, prose: Prose) -> str:
    return _quoted(led_by(lead, "text", prose))


def _quoted(prose: Prose) -> str:
    return "> " + _markdown(prose).replace("\n", "\n> ")


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<&#|$])", r"\\\1", re.sub(r"[\xa0\n]", " ", text))


def _fenced(code: str) -> str:
    fence = "`" * max(3, _longest_backticks(code) + 1)
    return f"{fence}python\n{code}\n{fence}"


def _longest_backticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)


def _markdown(prose: Prose) -> str:
    return "\n\n".join(map(_paragraph, prose))


def _paragraph(paragraph: Paragraph) -> str:
    words, kind, depth, marker = paragraph
    if kind == "code":
        text = _fenced("".join(one.text for one in words))
    else:
        text = "".join(map(_words, words)).replace("****", "")
        text = {"heading": "### ", "quote": "> "}.get(kind, "") + text
    first = "    " * (depth - 1) + f"{marker.replace('•', '-'):<4}" * bool(depth)
    return first + text.replace("\n", "\n" + "    " * depth)


def _words(words: Words) -> str:
    before, text, after = re.fullmatch(r"(\s*)(.*?)(\s*)", words.text, re.DOTALL).groups()  # type: ignore[union-attr]
    if not text:
        return " "
    if words.kind == "code":
        ticks = "`" * (_longest_backticks(text) + 1)
        text = f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"
    elif words.kind == "maths":
        text = "$" + text.replace("<", r"\lt ").replace("[", r"\lbrack ").rstrip() + "$"
    else:
        text = _escaped(text)
    stars = "**" * words.bold + "*" * words.italic
    text = f"{stars}{text}{stars}"
    text = f"[{text}](<{words.link}>)" if words.link else text
    return " " * bool(before) + text + " " * bool(after)
