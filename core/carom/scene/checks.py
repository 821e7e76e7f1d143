"""What a scene's values must satisfy, wherever they come from. Each error names the key."""

import re
from collections.abc import Iterable

from carom import limits
from carom.errors import CaromError, choose
from carom.scene.balls import Ball
from carom.scene.bodies import Block

_COLOR = re.compile(r"#([0-9a-fA-F]{3}){1,2}")


def check_numbers(key: str, *values: float) -> None:
    for value in values:
        if not abs(value) <= limits.COORDINATE:
            cause = "is not a number" if value != value else "is past the limit of ±1,000,000 (1e6)"
            raise CaromError(f"{key}: {value:.10g} {cause}")


def check_sizes(key: str, *sizes: float) -> None:
    check_numbers(key, *sizes)
    if min(sizes) <= 0:
        raise CaromError(f"{key}: a size must be more than 0, not {min(sizes):g}")


def check_rect(key: str, rect: tuple[float, float, float, float]) -> None:
    x, y, width, height = rect
    if not (width > 0 and height > 0 and abs(x) + abs(y) + width + height <= limits.COORDINATE):
        check_numbers(key, x, y)
        check_sizes(key, width, height)


def check_ball(key: str, ball: Ball) -> None:
    check_numbers(f"{key}.position", ball.x, ball.y)
    check_numbers(f"{key}.velocity", ball.vx, ball.vy)
    name, sizes = ("radius", [ball.radius]) if ball.shape == "round" else ("size", ball.rect[2:])
    check_sizes(f"{key}.{name}", *sizes)
    if min(sizes) < limits.SMALLEST_BALL:
        raise CaromError(
            f"{key}.{name}: {min(sizes):g} is smaller than the limit of {limits.SMALLEST_BALL}"
        )


def check_block(key: str, block: Block) -> None:
    if block.shape == "round":
        check_sizes(f"{key}.circle", block.width / 2)
        check_numbers(f"{key}.circle", *block.rect.centre)
    elif block.shape == "box":
        check_rect(f"{key}.rect", (block.x, block.y, block.width, block.height))
    if block.vx or block.vy:
        check_numbers(f"{key}.velocity", block.vx, block.vy)
    if not block.id:
        raise CaromError(f"{key}.id: must not be empty")
    if block.health is not None and not 1 <= block.health <= limits.HEALTH:
        raise CaromError(
            f"{key}.health: must be from 1 to {limits.HEALTH:,}; "
            "leave it out for an unbreakable block"
        )
    if not abs(block.steer) < 90:
        raise CaromError(f"{key}.steer: must be less than 90 degrees, not {block.steer:g}")
    if block.color is not None and not is_color(block.color):
        raise CaromError(f'{key}.color: must look like "#99aacc", not {block.color[:40]!r}')


def is_color(text: str) -> bool:
    return bool(_COLOR.fullmatch(text))


def check_range(key: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise CaromError(f"{key}: must be from {least:,} to {most:,}, not {value}")


def check_count(key: str, count: int, limit: int) -> None:
    if count > limit:
        raise CaromError(f"{key}: {count:,} is past the limit of {limit:,} {key}")


def named(key: str, what: str, name: str, known: Iterable[str]) -> str:
    try:
        return choose(what, name, known)
    except CaromError as error:
        raise CaromError(f"{key}: {error}") from None
