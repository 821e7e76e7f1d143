"""The levels; and for any other scene a paddle, walls, and a side to lose the ball by."""

import carom
from carom import Arena, Block, Rect, Rules, Scene
from carom_visualizer.presets import FOLDER


def levels() -> list[Scene]:
    return [carom.load(path) for path in sorted((FOLDER / "levels").glob("*.toml"))]


def playable(scene: Scene) -> Scene:
    ball = scene.balls[0]
    blocks = [block for block in scene.all_blocks if not block.wall]
    paddle = next((block for block in blocks if block.paddle), None)
    arena = scene.arena
    if arena is None:
        rects = [block.rect for block in blocks] + [ball.rect for ball in scene.balls]
        box = Rect.around(*(corner for rect in rects for corner in rect.corners()))
        box = box.grown(max(4 * ball.width, 10 * ball.width - box.width / 2), 4 * ball.width)
        arena = Arena(box if paddle else box._replace(height=box.height + 10 * ball.width))
    near_side = "top" if scene.y_axis == "up" else "bottom"
    if paddle is None:
        rect, thick = _inside_the_floor(arena.rect, blocks, near_side), ball.height * 0.8
        width = min(6 * ball.width, rect.width / 3)
        y = rect.top + 2 * thick if near_side == "top" else rect.bottom - 3 * thick
        taken = {block.id for block in blocks}
        name = next(
            name for count in range(len(taken) + 1) if (name := "paddle" + "'" * count) not in taken
        )
        paddle = Block(name, rect.centre.x - width / 2, y, width, thick, paddle=True, steer=60.0)
        scene = scene.replace(blocks=(*scene.blocks, paddle))
    if not arena.open:
        arena = Arena(arena.rect, (side_behind(paddle, arena),), arena.thickness)
    return scene.replace(arena=arena, rules=Rules("free", scene.rules.ignore), notes=())


def _inside_the_floor(court: Rect, blocks: list[Block], side: str) -> Rect:
    """A level may be closed by unbreakable blocks of its own, and the paddle must be clear."""
    middle = court.centre
    floor = [b for b in blocks if not b.health and b.x <= middle.x <= b.right]
    top, bottom = court.top, court.bottom
    if side == "top":
        top = max([top, *(b.bottom for b in floor if b.y <= top and b.bottom < middle.y)])
    else:
        bottom = min([bottom, *(b.y for b in floor if b.bottom >= bottom and b.y > middle.y)])
    return court._replace(y=top, height=bottom - top)


def side_behind(paddle: Block, arena: Arena) -> str:
    away = paddle.rect.centre - arena.rect.centre
    if paddle.width >= paddle.height:
        return "bottom" if away.y >= 0 else "top"
    return "right" if away.x > 0 else "left"
