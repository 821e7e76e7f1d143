"""The game as a Figure."""

from carom import Block, Vec
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.draw_blocks import draw_arena
from carom_visualizer.figure.insides import middle_of, shrunk
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.primitives import Box, Figure
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import Span, line_width
from carom_visualizer.play.game import Game

_PROMPTS = {
    "serve": ("Space to serve", "Move with the mouse, or Left and Right"),
    "paused": ("Space to play on", "Move with the mouse, or Left and Right"),
    "cleared": ("Level cleared", "Space for the next"),
    "won": ("You cleared it all", "Space to play again"),
    "over": ("Game over", "Space to play again, or Esc to look back"),
}
PROMPTS_WITH_NO_KEYS = {
    "serve": ("Click or tap to serve", "Slide left and right to move"),
    "paused": ("Click or tap to play on", "Slide left and right to move"),
    "cleared": ("Level cleared", "Click or tap for the next"),
    "won": ("You cleared it all", "Click or tap to play again"),
    "over": ("Game over", "Click or tap to play again"),
}
"""For a web page, which may be on a phone."""


def _draw_brick(sketch: Sketch, block: Block) -> None:
    """Bolder than in the debugger, where lines go over them. Pips count a tough one's health."""
    if block.outline:
        _draw_shaped_brick(sketch, block)
        return
    rect = sketch.camera.rect_to_screen(block.rect)
    rect = rect.grown(-min(1.5, rect.width / 8, rect.height / 8))
    radius = rect.width / 2 if block.shape == "round" else min(3.0, rect.height / 4)
    if block.health is None:
        sketch.box(rect, radius, "block", 1.0, "block-edge", 2.0)
        return
    sketch.box(rect, radius, block.color or "muted", 0.9)
    if 1 < block.health < rect.width / 8:
        _draw_pips(sketch, block.health, rect.centre, Vec(1, 0))


def _draw_shaped_brick(sketch: Sketch, block: Block) -> None:
    assert block.outline
    if block.health is None:
        sketch.block(block, "block", 1.0, "block-edge", 2.0)
        return
    colour, along = block.color or "muted", block.outline.long_axis
    inner = shrunk(block, 2 / sketch.camera.zoom, 0.0) or block
    sketch.block(inner, colour, 0.9, colour, 1.0, 0.9)
    spans = [point.dot(along) for point in block.points]
    if 1 < block.health < (max(spans) - min(spans) + 2 * block.radius) * sketch.camera.zoom / 8:
        _draw_pips(sketch, block.health, sketch.at(middle_of(block)), sketch.camera.turned(along))


def _draw_pips(sketch: Sketch, health: int, middle: Vec, along: Vec) -> None:
    pips = [middle + along * (8 * (count - (health - 1) / 2)) for count in range(health)]
    sketch.dots(pips, "background", 2.2, 0.8)


def game_figure(
    game: Game, camera: Camera, look: Look, prompts: dict[str, tuple[str, str]] = _PROMPTS
) -> Figure:
    figure = Figure(camera.viewport.right, camera.viewport.bottom, look.theme)
    sketch = Sketch(figure, camera, look)
    draw_arena(sketch, game.arena)
    takes = game.tape.latest(9)
    now = takes[-1]
    smooth = (
        game.state == "play"
        and len(takes) > 1
        and not now.event
        and len(takes[-2].balls) == len(now.balls)
    )
    before, share = takes[-2] if smooth else now, game.share_of_step
    for block in now.bricks:
        _draw_brick(sketch, block)
    for was, paddle in zip(before.paddles, now.paddles, strict=False):
        x, y = was.x + (paddle.x - was.x) * share, was.y + (paddle.y - was.y) * share
        place = camera.rect_to_screen(paddle.rect._replace(x=x, y=y))
        if paddle.outline:
            sketch.block(paddle.replace(x=x, y=y), "ball", edge="ball")
        else:
            sketch.box(place, min(place[2:]) / 2 if paddle.shape == "round" else 2, "ball")
    for count, take in enumerate(takes[:-1] if smooth else []):
        for ball in take.balls[:12]:
            sketch.ball(ball, fill="ball", fill_alpha=0.02 * (count + 1))
    for was_ball, ball in zip(before.balls, now.balls, strict=True):
        sketch.ball(
            ball.at(was_ball.position + (ball.position - was_ball.position) * share),
            fill="text",
        )
    if game.state in prompts:
        is_paused = game.state == "serve" and not game.held
        _draw_prompt(sketch, game, *prompts["paused" if is_paused else game.state])
    return figure


def _draw_prompt(sketch: Sketch, game: Game, big: str, small: str) -> None:
    view, scale = sketch.view, sketch.scale
    lines = (
        ([Span(game.scene.title[:40], "ball", True)], 14 * scale, 0),
        ([Span(big, "text", True)], 26 * scale, 20),
        ([Span(small, "muted")], 15 * scale, 56),
    )
    middle, top = view.centre.x, view.y + view.height * 0.6
    width = max(line_width(line, size) for line, size, _ in lines) + 24 * scale
    sketch.add(Box(middle - width / 2, top - 10 * scale, width, 98 * scale, 8, "background", 0.8))
    for line, size, y in lines:
        sketch.write([line], middle - line_width(line, size) / 2, top + y * scale, size)
