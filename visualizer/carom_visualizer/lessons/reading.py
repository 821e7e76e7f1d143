"""Lesson files. A mistake in one is named by its step."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from carom import CaromError, Rect, Scene, Vec, limits, names
from carom.errors import choose, unknown
from carom.files import disk
from carom.files.parsing import parse
from carom.scene import View, schema
from carom.scene.checks import check_ball, check_numbers, check_rect, named
from carom_visualizer.figure.look import LAYERS
from carom_visualizer.lessons.edge import first_edge
from carom_visualizer.lessons.expressions import Expression
from carom_visualizer.lessons.lesson import Exercise, Lesson, LessonStep, Question, Task
from carom_visualizer.lessons.listing import METHODS, lines_of
from carom_visualizer.lessons.live_text import LiveText
from carom_visualizer.presets import FOLDER, find_preset, presets
from carom_visualizer.sources import open_source

_MOST_STEPS = 500
_MOST_CHOICES = 8
_FASTEST_SHOT = 1e6


class _Answer(schema.Table):
    position: schema.Pair | None = None
    velocity: schema.Pair | None = None
    solver: str | None = None
    frame: int | None = None


class _Task(schema.Table):
    text: str
    when: list[str] | str
    done: str = ""
    hints: list[str] | str = []
    answer: _Answer | None = None
    snap: str | None = None


class _Question(schema.Table):
    text: str
    choices: list[str]
    answer: int
    why: str = ""


class _Exercise(schema.Table):
    text: str
    start: str
    answer: str
    given: str = ""
    file: str = "solver.py"
    like: str | None = None
    speeds: schema.Pair | None = None
    done: str = ""
    hints: list[str] | str = []
    play: bool = False


class _Step(schema.Table):
    text: str
    title: str = ""
    scene: dict[str, Any] | str | None = None
    solver: str | None = None
    compare: list[str] | str = []
    frame: int | None = None
    stage: int | None = None
    area: schema.Four | None = None
    layers: list[str] | None = None
    shadow: schema.Pair | None = None
    wall: bool = False
    components: bool = False
    edge: str | None = None
    focus: str | None = None
    method: str | None = None
    line: str = ""
    task: _Task | None = None
    question: _Question | None = None
    exercise: _Exercise | None = None


class _Lesson(schema.Table):
    title: str
    steps: list[Any]
    format: int = schema.FORMAT
    ending: str = ""
    inspector: bool = True


@cache
def built_in_lessons() -> dict[str, Path]:
    """By name, in order. The files are named 1-vectors.toml and so on."""
    paths = sorted((FOLDER / "lessons").glob("*.toml"), key=lambda p: int(p.stem.partition("-")[0]))
    return {path.stem.partition("-")[2]: path for path in paths}


def number_in_course(lesson: Lesson) -> int | None:
    """From 1. A teacher's own lesson has none."""
    names = list(built_in_lessons())
    return names.index(lesson.name) + 1 if lesson.key == lesson.name in names else None


def numbered_title(lesson: Lesson) -> str:
    """The built-in lessons speak of one another by number."""
    number = number_in_course(lesson)
    return f"{number}. {lesson.title}" if number else lesson.title


def open_lesson(which: str) -> Lesson:
    """By number, by name, or from a file."""
    lessons, word = built_in_lessons(), which.strip().lower()
    if os.path.isfile(which) or Path(which).suffix or Path(which).name != which:
        return load_lesson(Path(which))
    for number, (name, path) in enumerate(lessons.items(), start=1):
        if word in (name, str(number), path.stem):
            return load_lesson(path, name)
    raise CaromError(unknown("lesson", which, lessons) + f" (or a number from 1 to {len(lessons)})")


def is_a_scene_file(path: Path) -> bool:
    try:
        data = _tables_in(path)
    except (CaromError, OSError):
        return False
    return "steps" not in data and "balls" in data


def _tables_in(path: Path) -> Any:
    return parse(disk.decode(disk.read_bytes(path, limits.SCENE_BYTES, "lesson")))


def load_lesson(path: Path, name: str | None = None) -> Lesson:
    """`name` is that of a built-in lesson."""
    with disk.naming(path):
        data = _tables_in(path)
        lesson = read_lesson(data, name or path.stem, name, path.parent)
    given = (step.get("scene") for step in data["steps"])
    scenes = filter(None, (_scene_file(one, path.parent) for one in given if isinstance(one, str)))
    return replace(lesson, files=tuple(dict.fromkeys([path, *scenes])))


def _scene_file(name: str, folder: Path) -> Path | None:
    """Find the file that a step names. A name with no ending is a preset's."""
    return folder / name.replace("\\", "/") if Path(name).suffix else None


def read_lesson(data: Mapping[str, Any], name: str, key: str | None, folder: Path) -> Lesson:
    """Scene files are looked for in `folder`."""
    schema.check_format(data)
    table = schema.convert(data, _Lesson)
    if not 1 <= len(table.steps) <= _MOST_STEPS:
        raise CaromError(f"steps: a lesson has from 1 to {_MOST_STEPS} steps")
    steps: list[LessonStep] = []
    tables = []
    for number, given in enumerate(table.steps, start=1):
        title = given.get("title") if isinstance(given, dict) else None
        with disk.naming(f"step {number}" + (f" ({title[:40]})" if isinstance(title, str) else "")):
            step = schema.convert(given, _Step)
            with disk.naming("scene"):
                scene = _read_scene(step.scene, steps[-1] if steps else None, folder)
            steps.append(_read_step(step, scene))
        tables.append({**given, "scene": scene.to_dict()} if isinstance(step.scene, str) else given)
    ending, whole = _text("ending", table.ending), {**data, "steps": tables}
    return Lesson(name, table.title, steps, ending, table.inspector, key or table.title, whole)


def _read_scene(
    given: dict[str, Any] | str | None, previous: LessonStep | None, folder: Path
) -> Scene:
    if isinstance(given, dict):
        return Scene.from_dict(given)
    if given is None:
        if previous is None:
            raise CaromError("the first step needs one: a preset's name, a file, or a table")
        return previous.scene
    if (file := _scene_file(given, folder)) is None:
        if given not in presets() and os.path.isfile(folder / f"{given}.toml"):
            raise CaromError(f'there is no preset {given!r}. For the file, write "{given}.toml"')
        return find_preset(given).scene
    source = open_source(file)
    if source.recording:
        raise CaromError(f"{given} is a recording. Open it, fork a frame, and save that scene")
    return source.scene


def _read_step(table: _Step, scene: Scene) -> LessonStep:
    solver = named("solver", "solver", table.solver or scene.solver, names.SOLVERS)
    scene = scene.replace(view=_read_view(table, scene), solver=solver)
    check_numbers("shadow", *(table.shadow or ()))
    if table.shadow and not any(table.shadow):
        raise CaromError("shadow: must be a direction, not (0, 0)")
    if table.wall and not table.shadow:
        raise CaromError("wall: needs a shadow, which gives its normal")
    if table.edge is not None:
        with_edges = [block.id for block in scene.blocks if first_edge(block)]
        if table.edge not in with_edges:
            raise CaromError(f"edge: {unknown('block with an edge', table.edge, with_edges)}")
    if sum(work is not None for work in (table.task, table.question, table.exercise)) > 1:
        raise CaromError("a step can have only one of task, question and exercise")
    with disk.naming("task"):
        task = _read_task(table.task, scene) if table.task else None
    with disk.naming("question"):
        question = _read_question(table.question) if table.question else None
    with disk.naming("exercise"):
        exercise = _read_exercise(table.exercise, scene) if table.exercise else None
    shadow = table.shadow and Vec(*table.shadow).unit()
    method = None if table.method is None else named("method", "method", table.method, METHODS)
    if table.line and not (method and any(table.line in line for line in lines_of(method))):
        raise CaromError(f"line: no line of this step's method has the text {table.line[:50]!r}")
    text = _text("text", table.text)
    drawn = shadow, table.wall, table.components, table.focus, method, table.line
    return LessonStep(table.title, text, scene, *drawn, task, question, exercise, table.edge)


def _read_view(table: _Step, scene: Scene) -> View:
    if table.area:
        check_rect("area", table.area)
    with disk.naming("layers"):
        layers = table.layers and tuple(choose("layer", name, LAYERS) for name in table.layers)
    frame = next(f for f in (table.frame, scene.view.frame, 1) if f is not None)
    if not 0 <= frame <= scene.frames:
        raise CaromError(f"frame: must be from 0 to {scene.frames}, the scene's last")
    if table.stage is not None and not 1 <= table.stage <= limits.STAGES:
        raise CaromError("stage: stages are numbered from 1")
    compared = (named("compare", "solver", name, names.SOLVERS) for name in _listed(table.compare))
    return View(
        frame,
        Rect(*table.area) if table.area else scene.view.area,
        tuple(layers) if layers is not None else scene.view.layers,
        tuple(dict.fromkeys(compared)),
        table.stage - 1 if table.stage else None,
    )


def _read_task(table: _Task, scene: Scene) -> Task:
    with disk.naming("when"):
        conditions = [Expression(text, is_condition=True) for text in _listed(table.when)]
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
    text, done = _text("text", table.text), _text("done", table.done)
    with disk.naming("snap"):
        snap = None if table.snap is None else _read_snap(table.snap)
    return Task(text, conditions, done, _texts("hints", table.hints), answer, snap)


def _read_snap(text: str) -> Expression:
    snap = Expression(text)
    if snap.is_condition or not snap.names:
        raise CaromError(f'must be the number to make 0, such as "d - r", not {text[:50]!r}')
    for name in snap.names:
        if name.partition(".")[0] in names.SOLVERS:
            raise CaromError(f"{name} is another solver's. Only this step's own values can be used")
    return snap


def _read_question(table: _Question) -> Question:
    if not 2 <= len(table.choices) <= _MOST_CHOICES:
        raise CaromError(f"choices: a question has from 2 to {_MOST_CHOICES}")
    if not 1 <= table.answer <= len(table.choices):
        raise CaromError(f"answer: must be the number of a choice, from 1 to {len(table.choices)}")
    text, why = _text("text", table.text), _text("why", table.why)
    return Question(text, _texts("choices", table.choices), table.answer - 1, why)


def _read_exercise(table: _Exercise, scene: Scene) -> Exercise:
    if not re.fullmatch(r"\w[\w-]{0,40}\.py", table.file):
        raise CaromError(f'file: must be a plain name such as "bounce.py", not {table.file[:50]!r}')
    if all(block.wall for block in scene.all_blocks):
        raise CaromError("its scene needs a block for the shots to aim at")
    ball = scene.balls[0]
    speed = ball.velocity.length or ball.radius
    speeds = table.speeds or (speed / 2, speed * 1.5)
    if not 0 < speeds[0] <= speeds[1] <= _FASTEST_SHOT:
        raise CaromError("speeds: must be [least, greatest], both above 0")
    start, answer, given = (code.strip("\n") for code in (table.start, table.answer, table.given))
    like = None if table.like is None else named("like", "solver", table.like, names.SOLVERS)
    texts = _text("text", table.text), _text("done", table.done), _texts("hints", table.hints)
    return Exercise(*texts, table.file, start, answer, given, like, speeds, table.play)


def _listed(given: list[str] | str) -> list[str]:
    return [given] if isinstance(given, str) else given


def _text(key: str, text: str) -> LiveText:
    with disk.naming(key):
        return LiveText(text.strip())


def _texts(key: str, given: list[str] | str) -> list[LiveText]:
    return [_text(key, text) for text in _listed(given)]
