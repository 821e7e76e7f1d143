"""A lesson as a blog post: Markdown, with a figure for each step."""

import re
from collections.abc import Iterator
from pathlib import Path

import carom
from carom import CaromError
from carom.files import disk
from carom_visualizer.export.generated import OnBackup, write_generated
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import Picture
from carom_visualizer.figure.draw_velocity import arrow_stretch
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import Span
from carom_visualizer.lessons.facts import facts_of, live_text
from carom_visualizer.lessons.reading import Lesson, LessonStep
from carom_visualizer.lessons.shadow import Shadow


def export_lesson(
    lesson: Lesson, path: Path, on_backup: OnBackup, theme: str = "light"
) -> Iterator[float]:
    """Write `path`, and the figures beside it. Yields the fraction that is done."""
    if path.suffix.lower() != ".md":
        raise CaromError(f"{path}: a lesson is exported to a file that ends in .md")
    with disk.naming(f"cannot write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
    stem = re.sub(r"[^\w-]+", "-", path.stem)
    parts = [f"# {_escaped(lesson.title)}"]
    for number, step in enumerate(lesson.steps, start=1):
        picture, name = step_picture(step, theme), f"{stem}-{number}.png"
        write_generated(path.with_name(name), picture.png(), on_backup)
        facts = facts_of(picture.moments[0], picture.findings(picture.run), step.shadow)
        parts += [f"## {_escaped(step.title)}"] if step.title else []
        parts += [
            _markdown(live_text(step.text, facts)),
            f"![{_escaped(step.title or lesson.title)}]({name})",
        ]
        if step.task:
            parts.append(
                "> **Try it.** " + _markdown(live_text(step.task.text, facts)).replace("\n", "\n> ")
            )
        yield number / len(lesson.steps)
    parts.append(f"Each figure carries its scene: `carom {stem}-1.png` opens it, ready to drag.")
    text = "\n\n".join(parts) + "\n"
    write_generated(path, text.encode("utf-8", "replace"), on_backup)


def step_picture(step: LessonStep, theme: str = "light") -> Picture:
    ball = step.scene.balls[0]

    def shadow(sketch: Sketch) -> None:
        if step.shadow:
            stretch = arrow_stretch(ball, sketch.camera, sketch.scale)
            Shadow(ball, step.shadow, stretch).draw(sketch)

    return Picture(carom.simulate(step.scene), Options(theme=theme), overlay=shadow)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<&#|])", r"\\\1", text.replace("\xa0", " "))


def _markdown(spans: list[Span]) -> str:
    text = "".join(
        f"**{_escaped(s.text)}**" if s.bold and s.text.strip() else _escaped(s.text) for s in spans
    )
    return text.replace("****", "")
