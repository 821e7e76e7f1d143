"""Balls, blocks and the scenes that hold them."""

from carom.scene.arrangement import Arrangement, LabelBox
from carom.scene.balls import Ball, MovingBall
from carom.scene.blocks import Blocks
from carom.scene.bodies import Block
from carom.scene.grid import Grid
from carom.scene.markup import Drawing, MarkStyle, Markup
from carom.scene.model import Scene
from carom.scene.parts import Arena, Note, Rules, View
from carom.scene.tuning import Tuning

__all__ = [
    "Arena",
    "Arrangement",
    "Ball",
    "Block",
    "Blocks",
    "Drawing",
    "Grid",
    "LabelBox",
    "MarkStyle",
    "Markup",
    "MovingBall",
    "Note",
    "Rules",
    "Scene",
    "Tuning",
    "View",
]
