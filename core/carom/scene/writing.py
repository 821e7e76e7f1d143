"""From a `Scene` to the structure of a scene file. Reading it back gives the same scene."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from msgspec import structs

from carom.scene.arrangement import write_arrangement
from carom.scene.balls import Ball
from carom.scene.bodies import Block
from carom.scene.markup_files import unless_empty, write_markup
from carom.scene.parts import WALL_THICKNESS, SceneParts, View
from carom.scene.schema import FORMAT
from carom.scene.shaping import own_rect
from carom.scene.tuning import list_changes


def write_scene(scene: SceneParts) -> dict[str, Any]:
    arena, grid = scene.arena, scene.grid
    data = {
        "format": FORMAT,
        "title": scene.title or None,
        "description": scene.description or None,
        "solver": scene.solver,
        "rounding": None if scene.rounding == "none" else scene.rounding,
        "y_axis": None if scene.y_axis == "down" else scene.y_axis,
        "frames": scene.frames,
        "gravity": scene.gravity if any(scene.gravity) else None,
        "balls_collide": scene.balls_collide or None,
        "arena": arena
        and {
            "rect": arena.rect,
            "open": arena.open or None,
            "thickness": None if arena.thickness == WALL_THICKNESS else arena.thickness,
        },
        "balls": [write_ball(ball) for ball in scene.balls],
        "blocks": [write_block(block) for block in scene.blocks] or None,
        "grid": grid
        and {
            "origin": grid.origin,
            "cell": grid.cell,
            "rows": grid.rows,
            "legend": {letter: _write_kind(kind) for letter, kind in grid.legend.items()},
        },
        "tuning": list_changes(scene.tuning) or None,
        "rules": unless_empty(
            speed=None if scene.rules.speed == "constant" else scene.rules.speed,
            ignore=scene.rules.ignore or None,
        ),
        "view": _write_view(scene.view),
        "notes": [asdict(note) for note in scene.notes] or None,
        **write_markup(scene.markup),
        "excerpt": unless_empty(data=scene.excerpt or None),
    }
    written: dict[str, Any] = plain(data)
    return written


def write_ball(ball: Ball) -> dict[str, Any]:
    size = {"radius": ball.radius} if ball.shape == "round" else {"size": ball.rect[2:]}
    return {"position": ball.position, "velocity": ball.velocity, **size}


def write_block(block: Block) -> dict[str, Any]:
    radius = block.width / 2
    place: dict[str, Any] = {"rect": block.rect}
    if block.shape == "round":
        place = {"circle": (_centre(block.x, radius), _centre(block.y, radius), radius)}
    elif block.shape == "polygon":
        rect = own_rect(block)
        place = {"rect": rect, "angle": block.angle or None} if rect else {"points": block.points}
        place["radius"] = block.radius or None
    return {"id": block.id, **place, **_write_kind(structs.asdict(block))}


def _write_kind(kind: Mapping[str, Any]) -> dict[str, Any]:
    velocity = kind["vx"], kind["vy"]
    return {
        "health": kind["health"],
        "velocity": velocity if any(velocity) else None,
        "paddle": kind["paddle"] or None,
        "steer": kind["steer"] or None,
        "color": kind["color"],
    }


def _centre(edge: float, radius: float) -> float:
    """The shortest number that gives this edge back: 0.1, where edge + radius is 0.0999…."""
    shortened = (round(edge + radius, digits) for digits in range(17))
    return next((centre for centre in shortened if centre - radius == edge), edge + radius)


def plain(value: Any) -> Any:
    """As a person would write it: lists, no empty keys, and 3 for 3.0."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(value)
    return value


def _write_view(view: View) -> dict[str, Any] | None:
    arrangement = view.arrangement and write_arrangement(view.arrangement)
    own = {"compare": view.compare or None, "arrangement": arrangement}
    return unless_empty(**(vars(view) | own))
