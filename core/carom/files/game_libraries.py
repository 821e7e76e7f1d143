"""The objects of turtle, Pygame Zero, arcade and pyglet, known by their attributes.

None of these libraries is imported. Private attributes are read where no public one tells what is
drawn, or where games often hide the public one with their own (a turtle's `width` or `position`).
"""

import cmath
import math
from operator import attrgetter
from typing import Any

from carom.errors import CaromError
from carom.files.game_places import Corners, Place, Reader, turned_box, turned_point

_ROUND_ENOUGH = 0.02
"""A turtle's world coordinates stretch the two axes a little differently."""


def _circle(x: float, y: float, width: float, height: float) -> Place:
    """Carom has no ellipses, so of an ellipse only the centre is given."""
    is_round = math.isclose(width, height, rel_tol=_ROUND_ENOUGH)
    return (x, y, (width + height) / 4) if is_round else (x, y)


def _turtle(turtle: Any) -> Place:
    if not turtle._shown:
        return ()
    screen, name = turtle.screen, turtle.turtle.shapeIndex
    (x, y), shape = turtle._position, screen._shapes[name]
    if shape._type == "image" and name != "blank":  # a picture is never turned or stretched
        width, height = shape._data.width(), shape._data.height()
        return turned_box(x, y, width / screen.xscale, height / screen.yscale, 0)
    if shape._type != "polygon":
        return x, y
    outline = _turtle_outline(turtle)
    if name == "circle":  # a polygon of 20 corners, so the sixth is a quarter turn from the first
        width, between, height = (round(2 * abs(outline[corner]), 9) for corner in (0, 2, 5))
        is_sheared = not math.isclose(between, width, rel_tol=_ROUND_ENOUGH)
        return (x, y) if is_sheared else _circle(x, y, width, height)
    return _box_from_corners(x, y, outline) or (x, y)


def _turtle_corners(turtle: Any) -> Corners | None:
    name = turtle.turtle.shapeIndex
    is_polygon = turtle.screen._shapes[name]._type == "polygon" and name != "circle"
    if not is_polygon or len(_turtle(turtle)) != 2:
        return None
    x, y = turtle._position
    return Corners.of((round(x + p.real, 9), round(y + p.imag, 9)) for p in _turtle_outline(turtle))


def _turtle_outline(turtle: Any) -> list[complex]:
    """Its corners as x + iy from its position, after stretch, shear, tilt and heading."""
    scale_x, scale_y = turtle.screen.xscale, turtle.screen.yscale
    ahead = complex(turtle._orient[0] * scale_x, turtle._orient[1] * scale_y)
    # A shape's y axis points the way that the turtle heads, and its x axis to the turtle's right.
    drawn = [complex(y, -x) * ahead / abs(ahead) for x, y in turtle.get_shapepoly()]
    return [complex(point.real / scale_x, point.imag / scale_y) for point in drawn]


def _box_from_corners(x: float, y: float, corners: list[complex]) -> Place | None:
    """None unless they make a rectangle: its diagonals are equal and halve each other."""
    if len(corners) == 5 and corners[0] == corners[4]:
        corners = corners[:4]
    if len(corners) != 4:
        return None
    a, b, c, d = corners
    if abs(a + c - b - d) + abs(abs(c - a) - abs(d - b)) > 1e-6 * abs(c - a):
        return None
    centre, degrees = (a + c) / 2, math.degrees(cmath.phase(b - a))
    # Nine decimals undo the noise of a turtle's sines and cosines.
    dx, dy, *rest = (
        round(n, 9) for n in (centre.real, centre.imag, abs(b - a), abs(c - b), degrees)
    )
    return turned_box(x + dx, y + dy, *rest)


def _actor(actor: Any) -> Place:
    """Its x and y are those of its anchor. Its own rect holds the whole turned picture."""
    x, y, width, height = actor.left, actor.top, actor.width, actor.height
    # A new picture is drawn upright, whatever `angle` says.
    if actor.angle % 90 == 0 or actor._surf is actor._orig_surf:
        return x, y, width, height
    picture_width, picture_height = actor._orig_surf.get_size()
    return turned_box(x + width / 2, y + height / 2, picture_width, picture_height, -actor.angle)


def _actor_state(actor: Any) -> object:
    rect = actor._rect
    return rect.x, rect.y, rect.w, rect.h, actor._surf


def _actor_health(actor: Any) -> object:
    # An actor is slow to find that it lacks an attribute.
    return actor.health if "health" in actor.__dict__ or hasattr(type(actor), "health") else None


def _arcade_sprite(sprite: Any) -> Place:
    """The bounds of its hit box, which is what arcade's own collisions test."""
    scale_x, scale_y = sprite.hit_box.scale
    xs, ys = zip(*((x * scale_x, y * scale_y) for x, y in sprite.hit_box.points), strict=True)
    width, height, degrees = max(xs) - min(xs), max(ys) - min(ys), -getattr(sprite, "angle", 0)
    dx, dy = turned_point((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, degrees)
    x, y = sprite.center_x + dx, sprite.center_y + dy
    if any(kind.__name__ == "SpriteCircle" for kind in type(sprite).__mro__):
        return _circle(x, y, width, height)
    return turned_box(x, y, width, height, degrees)


def _pyglet_sprite(sprite: Any) -> Place:
    """It stands on the anchor of the picture now shown. A negative scale mirrors it there."""
    if sprite._vertex_list is None:  # deleted
        return ()
    picture, width, height = sprite._texture, sprite.width, sprite.height
    across = math.copysign(width, sprite.scale * sprite.scale_x)
    up = math.copysign(height, sprite.scale * sprite.scale_y)
    left = min(across, 0) - picture.anchor_x * across / picture.width
    bottom = min(up, 0) - picture.anchor_y * up / picture.height
    return _pyglet_box(sprite, left, bottom)


def _pyglet_box(thing: Any, left: float, bottom: float) -> Place:
    """The corner is measured from (x, y), about which pyglet turns things clockwise."""
    width, height = thing.width, thing.height
    if not thing.rotation:
        return thing.x + left, thing.y + bottom, width, height
    dx, dy = turned_point(left + width / 2, bottom + height / 2, -thing.rotation)
    return turned_box(thing.x + dx, thing.y + dy, width, height, -thing.rotation)


def _pyglet_rectangle(shape: Any) -> Place:
    if shape._vertex_list is None:
        return ()
    return _pyglet_box(shape, -shape.anchor_x, -shape.anchor_y)


def _pyglet_circle(shape: Any) -> Place:
    if shape._vertex_list is None:
        return ()
    dx, dy = turned_point(-shape.anchor_x, -shape.anchor_y, -shape.rotation)
    a, b = (shape.radius,) * 2 if hasattr(shape, "radius") else (shape.a, shape.b)
    return _circle(shape.x + dx, shape.y + dy, 2 * a, 2 * b)


def _pyglet_polygon(shape: Any) -> Corners | None:
    """It is drawn with its first corner at (x, y), less its anchor."""
    if shape._vertex_list is None:
        return None
    left, bottom = shape._coordinates[0]
    offsets = (
        turned_point(x - left - shape.anchor_x, y - bottom - shape.anchor_y, -shape.rotation)
        for x, y in shape._coordinates
    )
    return Corners.of((shape.x + dx, shape.y + dy) for dx, dy in offsets)


def _pyglet_reader(thing: Any) -> Reader:
    if hasattr(thing, "_texture"):
        return _PYGLET_SPRITE
    if hasattr(thing, "_width"):
        return _PYGLET_RECTANGLE
    if hasattr(thing, "_radius") and abs(getattr(thing, "_angle", 360)) >= 360:
        return _PYGLET_CIRCLE
    if hasattr(thing, "_a"):
        return _PYGLET_ELLIPSE
    if hasattr(thing, "_coordinates") and not hasattr(thing, "_thickness"):
        return _PYGLET_POLYGON
    raise CaromError(
        f"pyglet's {type(thing).__name__} is neither a box nor a circle: give the "
        '(x, y, width, height), (x, y, radius) or {"points": […]} that the game tests'
    )


def _pyglet_state(*names: str) -> "attrgetter[Any]":
    return attrgetter("_x", "_y", "_rotation", "_vertex_list", *names)


_TURTLE_STATE = attrgetter(
    "_position", "_orient", "_shown", "_shapetrafo", "_resizemode", "_pensize", "turtle.shapeIndex"
)
_TURTLE = Reader(_TURTLE_STATE, _turtle, y_up=True, corners=_turtle_corners)
_ACTOR = Reader(_actor_state, _actor, health=_actor_health)
_ARCADE_SPRITE = Reader(lambda s: s.hit_box.get_adjusted_points(), _arcade_sprite, y_up=True)
_ARCADE_RECT = Reader(tuple, attrgetter("left", "bottom", "width", "height"), y_up=True)
_ARCADE_OWNER = Reader(lambda o: tuple(o.rect), lambda o: _ARCADE_RECT.place(o.rect), y_up=True)
_PYGLET_SPRITE = Reader(
    _pyglet_state("_texture", "_scale", "_scale_x", "_scale_y"), _pyglet_sprite, y_up=True
)
_PYGLET_POLYGON = Reader(
    _pyglet_state("_anchor_x", "_anchor_y"),
    lambda shape: () if shape._vertex_list is None else (shape.x, shape.y),
    y_up=True,
    corners=_pyglet_polygon,
)
_PYGLET_RECTANGLE, _PYGLET_CIRCLE, _PYGLET_ELLIPSE = (
    Reader(_pyglet_state("_anchor_x", "_anchor_y", *sizes), place, y_up=True)
    for sizes, place in (
        (("_width", "_height"), _pyglet_rectangle),
        (("_radius",), _pyglet_circle),
        (("_a", "_b"), _pyglet_circle),
    )
)


def library_reader(thing: Any) -> Reader | None:
    """None if it is of none of these libraries, or if the game has given it a rect of its own."""
    if hasattr(thing, "sprite_lists") and hasattr(thing, "center_x"):
        return _ARCADE_SPRITE
    if hasattr(thing, "lrbt"):
        return _ARCADE_RECT
    if (rect := getattr(thing, "rect", None)) is not None:
        return _ARCADE_OWNER if hasattr(rect, "lrbt") else None
    if hasattr(thing, "get_shapepoly"):
        return _TURTLE
    if hasattr(thing, "_orig_surf") and hasattr(thing, "_rect"):
        return _ACTOR
    if hasattr(thing, "_vertex_list") and hasattr(thing, "_rotation"):
        return _pyglet_reader(thing)
    return None


def _turtle_screen(screen: Any) -> Place:
    if screen.mode() == "world":
        raise CaromError(
            "this turtle screen has world coordinates: give (least x, least y, width, height)"
        )
    # A canvas that is not yet shown gives its size as text.
    return turned_box(0, 0, float(screen.window_width()), float(screen.window_height()), 0)


def screen_reader(thing: Any) -> Reader | None:
    """For a window or a surface that is given as the arena."""
    if hasattr(thing, "window_width"):
        return Reader(id, _turtle_screen, y_up=True)
    if hasattr(thing, "get_size"):  # pygame's Surface, or a Window of pyglet or arcade
        return Reader(id, lambda window: window.get_size(), y_up=hasattr(thing, "switch_to"))
    if hasattr(thing, "on_show_view"):  # arcade's View
        return Reader(id, lambda view: view.window.get_size(), y_up=True)
    if hasattr(thing, "surface") and hasattr(thing, "blit"):  # Pygame Zero's screen
        return Reader(id, lambda screen: screen.surface.get_size())
    return None
