"""Lesson files. A mistake in one is named by its step."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from carom import CaromError, Rect, Scene, Vec, limits, names
from carom.errors import choose, unknown
from carom.files import disk
from carom.files.parsing import parse
from carom.scene import View, schema
from carom.scene.checks import check_ball, check_numbers, check_rect, named
from carom_visualizer.figure.look import LAYERS
from carom_visualizer.lessons.facts import FIELD, Condition, check_name
from carom_visualizer.presets import FOLDER, find_preset

_MOST_STEPS = 500


class _Answer(schema.Table):
    position: schema.Pair | None = None
    velocity: schema.Pair | None = None
    solver: str | None = None
    frame: int | None = None


class _Task(schema.Table):
    text: str
    when: list[str] | str
    done: str = ""
    answer: _Answer | None = None


class _Step(schema.Table):
    text: str
    title: str = ""
    scene: dict[str, Any] | str | None = None
    solver: str | None = None
    frame: int | None = None
    stage: int | None = None
    area: schema.Four | None = None
    layers: list[str] | None = None
    shadow: schema.Pair | None = None
    task: _Task | None = None


class _Lesson(schema.Table):
    title: str
    steps: list[Any]
    format: int = schema.FORMAT


@dataclass(frozen=True)
class Task:
    text: str
    conditions: list[Condition]
    done: str
    answer: Scene | None
    """A scene that meets it, for "Show me"."""


@dataclass(frozen=True)
class LessonStep:
    title: str
    text: str
    scene: Scene
    """With the step's frame, view and layers."""
    shadow: Vec | None
    """A unit vector on which to draw the shadow of v."""
    task: Task | None


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    steps: list[LessonStep]


def built_in_lessons() -> dict[str, Path]:
    """By name, in order. The files are named 1-vectors.toml and so on."""
    return {
        path.stem.partition("-")[2]: path for path in sorted((FOLDER / "lessons").glob("*.toml"))
    }


def open_lesson(which: str) -> Lesson:
    """By number, by name, or from a file."""
    lessons, word = built_in_lessons(), which.strip().lower()
    if os.path.isfile(which) or Path(which).suffix or Path(which).name != which:
        return load_lesson(Path(which))
    for number, (name, path) in enumerate(lessons.items(), start=1):
        if word in (name, str(number), path.stem):
            return load_lesson(path, name)
    raise CaromError(unknown("lesson", which, lessons) + f" (or a number from 1 to {len(lessons)})")


def load_lesson(path: Path, name: str | None = None) -> Lesson:
    with disk.naming(path):
        data = parse(disk.decode(disk.read_bytes(path, limits.SCENE_BYTES, "lesson")))
        schema.check_format(data)
        table = schema.convert(data, _Lesson)
        if not 1 <= len(table.steps) <= _MOST_STEPS:
            raise CaromError(f"steps: a lesson has from 1 to {_MOST_STEPS} steps")
        steps: list[LessonStep] = []
        for number, step in enumerate(table.steps, start=1):
            title = step.get("title") if isinstance(step, dict) else None
            with disk.naming(
                f"step {number}" + (f" ({title[:40]})" if isinstance(title, str) else "")
            ):
                steps.append(_read_step(schema.convert(step, _Step), steps[-1] if steps else None))
    return Lesson(name or path.stem, table.title, steps)


def _read_step(table: _Step, previous: LessonStep | None) -> LessonStep:
    with disk.naming("scene"):
        if isinstance(table.scene, str):
            scene = find_preset(table.scene).scene
        elif table.scene is not None:
            scene = Scene.from_dict(table.scene)
        elif previous:
            scene = previous.scene
        else:
            raise CaromError("the first step needs one: a preset's name, or a table")
    if table.area:
        check_rect("area", table.area)
    with disk.naming("layers"):
        layers = table.layers and tuple(choose("layer", name, LAYERS) for name in table.layers)
    frame = next(f for f in (table.frame, scene.view.frame, 1) if f is not None)
    if not 0 <= frame <= scene.frames:
        raise CaromError(f"frame: must be from 0 to {scene.frames}, the scene's last")
    if table.stage is not None and not 1 <= table.stage <= 1000:
        raise CaromError("stage: stages are numbered from 1")
    view = View(
        frame,
        Rect(*table.area) if table.area else scene.view.area,
        tuple(layers) if layers is not None else scene.view.layers,
        stage=table.stage - 1 if table.stage else None,
    )
    scene = scene.replace(
        view=view, solver=named("solver", "solver", table.solver or scene.solver, names.SOLVERS)
    )
    check_numbers("shadow", *(table.shadow or ()))
    if table.shadow and not any(table.shadow):
        raise CaromError("shadow: must be a direction, not (0, 0)")
    with disk.naming("task"):
        task = _read_task(table.task, scene) if table.task else None
    return LessonStep(
        table.title,
        _prose("text", table.text),
        scene,
        table.shadow and Vec(*table.shadow).unit(),
        task,
    )


def _read_task(table: _Task, scene: Scene) -> Task:
    with disk.naming("when"):
        conditions = [
            Condition.parse(text)
            for text in ([table.when] if isinstance(table.when, str) else table.when)
        ]
        if not conditions:
            raise CaromError("needs at least one condition")
    answer = None
    if given := table.answer:
        ball = scene.balls[0]
        ball = ball.at(given.position or ball.position).going(given.velocity or ball.velocity)
        check_ball("answer", ball)
        if not 0 <= (given.frame or 0) <= scene.frames:
            raise CaromError(f"answer.frame: must be from 0 to {scene.frames}")
        answer = scene.replace(
            balls=(ball, *scene.balls[1:]),
            solver=named("answer.solver", "solver", given.solver or scene.solver, names.SOLVERS),
            view=replace(
                scene.view, frame=scene.view.frame if given.frame is None else given.frame
            ),
        )
    return Task(_prose("text", table.text), conditions, _prose("done", table.done), answer)


def _prose(key: str, text: str) -> str:
    """As in Markdown, a blank line parts paragraphs, and other line ends are spaces."""
    with disk.naming(key):
        for name in FIELD.findall(text):
            check_name(name)
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))
