"""From the structure of a scene file to the checked parts of a scene."""

from collections.abc import Mapping
from typing import Any

from carom import limits, names
from carom.errors import CaromError
from carom.geometry import Rect, Vec
from carom.scene import schema
from carom.scene.arrangement import read_arrangement
from carom.scene.balls import Ball
from carom.scene.bodies import Block
from carom.scene.checks import (
    check_ball,
    check_block,
    check_count,
    check_numbers,
    check_range,
    check_rect,
    check_sizes,
    named,
)
from carom.scene.grid import EMPTY, Grid, find_cell
from carom.scene.markup_files import read_markup, read_note
from carom.scene.parts import WALL_THICKNESS, Arena, Rules, SceneParts, View, index_walls
from carom.scene.shaping import turned_by
from carom.scene.tuning import Tuning


def read_scene(data: Mapping[str, Any]) -> SceneParts:
    table = read_table(data)
    if not table.balls:
        raise CaromError("balls: a scene needs at least one ball, such as [[balls]] position = …")
    limits.check_frames(table.frames, len(table.balls))
    return build_parts(table)


def read_table(data: Mapping[str, Any]) -> schema.SceneTable:
    if not isinstance(data, Mapping):
        raise CaromError(f"a scene must be a table of keys, not {type(data).__name__}")
    schema.check_format(data)
    for key, limit in (("balls", limits.BALLS), ("blocks", limits.BLOCKS)):
        if isinstance(data.get(key), list | tuple):
            check_count(key, len(data[key]), limit)
    return schema.convert(data, schema.SceneTable)


def build_parts(table: schema.SceneTable) -> SceneParts:
    if table.solver.lower().partition(":")[0].endswith(".py"):
        raise CaromError("solver: a scene names a built-in solver only; give a file with --solver")
    check_numbers("gravity", *table.gravity)
    scene = SceneParts(
        gravity=Vec(*table.gravity),
        balls_collide=table.balls_collide,
        balls=tuple(read_ball(f"balls[{i}]", ball) for i, ball in enumerate(table.balls)),
        blocks=tuple(read_block(f"blocks[{i}]", b, str(i)) for i, b in enumerate(table.blocks)),
        grid=_read_grid(table.grid, len(table.blocks)) if table.grid else None,
        arena=_read_arena(table.arena) if table.arena else None,
        title=table.title,
        description=table.description,
        solver=named("solver", "solver", table.solver, names.SOLVERS),
        rounding=named("rounding", "rounding", table.rounding, names.ROUNDINGS),
        y_axis=named("y_axis", "direction", table.y_axis, ("down", "up")),
        frames=table.frames,
        tuning=_read_tuning(table.tuning) if table.tuning else Tuning(),
        rules=_read_rules(table.rules) if table.rules else Rules(),
        view=_read_view(table.view) if table.view else View(),
        notes=tuple(read_note(f"notes[{i}]", note) for i, note in enumerate(table.notes)),
        markup=read_markup(table),
        excerpt=table.excerpt.data if table.excerpt else "",
    )
    _check_ids(scene)
    return scene


def read_ball(key: str, table: schema.BallTable) -> Ball:
    if table.radius is not None and table.size is None:
        ball = Ball(*table.position, *table.velocity, 2 * table.radius, 2 * table.radius, "round")
    elif table.size is not None and table.radius is None:
        ball = Ball(*table.position, *table.velocity, *table.size, "box")
    else:
        raise CaromError(f"{key}: give either radius (a round ball) or size (a box), and not both")
    check_ball(key, ball)
    return ball


def read_block(key: str, table: schema.BlockTable, default_id: str) -> Block:
    block_id = default_id if table.id is None else str(table.id)
    if (table.rect is None) + (table.circle is None) + (table.points is None) != 2:
        raise CaromError(f"{key}: give one of rect, circle and points, and only one")
    try:
        block = _shape_block(block_id, table)
    except CaromError as error:
        raise CaromError(f"{key}.{error}") from None
    check_block(key, block)
    return block


def _shape_block(block_id: str, table: schema.BlockTable) -> Block:
    angle, radius = table.angle, table.radius
    if table.circle is not None:
        if radius:
            raise CaromError("radius: a circle has its own, as in circle = [x, y, radius]")
        x, y, radius = table.circle
        box = x - radius, y - radius, 2 * radius, 2 * radius
        return Block(block_id, *box, "round", **_kind(table))
    if angle or radius:
        check_numbers("angle", angle)
        check_numbers("radius", radius)
    if table.rect is not None:
        if angle or radius:
            check_rect("rect", table.rect)
        return Block.from_rect(block_id, table.rect, angle, radius, **_kind(table))
    points = table.points or []
    check_numbers("points", *(number for point in points for number in point))
    block = Block.from_points(block_id, points, radius, **_kind(table))
    return turned_by(block, angle) if angle else block


def _kind(table: schema.KindTable) -> dict[str, Any]:
    return {
        "health": table.health,
        "vx": table.velocity[0],
        "vy": table.velocity[1],
        "paddle": table.paddle,
        "steer": table.steer,
        "color": table.color,
    }


def _read_grid(table: schema.GridTable, other_blocks: int) -> Grid:
    check_numbers("grid.origin", *table.origin)
    check_sizes("grid.cell", *table.cell)
    rows = tuple(table.rows.splitlines() if isinstance(table.rows, str) else table.rows)
    filled = sum(len(row) - sum(map(row.count, EMPTY)) for row in rows)
    check_count("blocks", other_blocks + filled, limits.BLOCKS)
    legend = {}
    for letter, entry in table.legend.items():
        key = f"grid.legend.{letter[:20]}"
        if len(letter) != 1 or letter in EMPTY:
            raise CaromError(f'{key}: must be one letter, and neither "." nor a space')
        legend[letter] = _kind(schema.convert(entry, schema.KindTable, key))
        check_block(key, Block(letter, 0, 0, 1, 1, **legend[letter]))
    for number, row in enumerate(rows):
        if missing := set(row).difference(legend, EMPTY):
            letter = min(missing, key=row.index)
            raise CaromError(f"grid.rows[{number}]: {letter!r} is not in grid.legend")
    (x, y), (width, height) = table.origin, table.cell
    check_numbers("grid", x + width * max(map(len, rows), default=0), y + height * len(rows))
    return Grid(Vec(x, y), Vec(width, height), rows, legend)


def _read_arena(table: schema.ArenaTable) -> Arena:
    check_rect("arena.rect", table.rect)
    sides = [named("arena.open", "side", side, names.SIDES) for side in table.open]
    thickness = WALL_THICKNESS if table.thickness is None else table.thickness
    check_sizes("arena.thickness", thickness)
    return Arena(Rect(*table.rect), tuple(dict.fromkeys(sides)), thickness)


def _read_tuning(table: schema.TuningTable) -> Tuning:
    check_sizes("tuning.threshold", table.threshold)
    check_sizes("tuning.distance", table.distance)
    flip = named("tuning.flip", "axis", table.flip, ("x", "y"))
    return Tuning(table.threshold, table.distance, flip)


def _read_rules(table: schema.RulesTable) -> Rules:
    return Rules(
        named("rules.speed", "rule", table.speed, ("constant", "free")),
        tuple(named("rules.ignore", "kind", k, names.FAULTS + names.NOTES) for k in table.ignore),
    )


def _read_view(table: schema.ViewTable) -> View:
    if table.area:
        check_rect("view.area", table.area)
    for key, most in {"frame": limits.BALL_FRAMES, "stage": limits.STAGES, "t": 1}.items():
        check_range(f"view.{key}", getattr(table, key), 0, most)
    compare = (named("view.compare", "solver", name, names.SOLVERS) for name in table.compare)
    made_by = table.made_by and named(
        "view.made_by", "maker", table.made_by, ("solver-file", "recording")
    )
    area = Rect(*table.area) if table.area else None
    return View(
        table.frame,
        area,
        table.layers,
        tuple(dict.fromkeys(compare)),
        table.stage,
        table.t,
        made_by,
        read_arrangement(table.arrangement) if table.arrangement else None,
    )


def _check_ids(scene: SceneParts) -> None:
    owners = dict.fromkeys(index_walls(scene.arena).numbers, "a wall") if scene.arena else {}
    for number, block in enumerate(scene.blocks):
        in_grid = scene.grid and find_cell(scene.grid, block.id)
        if owner := "a block of the grid" if in_grid else owners.get(block.id):
            raise CaromError(f"blocks[{number}].id: {block.id!r} is already the id of {owner}")
        owners[block.id] = f"blocks[{number}]"
