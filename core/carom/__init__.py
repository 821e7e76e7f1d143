"""Carom's collision core. It imports no GUI library, so a game can share it."""

from carom import geometry
from carom.errors import CaromError
from carom.files.recorder import Recorder
from carom.files.recordings import load_recording
from carom.files.scenes import dumps, load, loads, save
from carom.geometry import Rect, Vec
from carom.plugin import solver_file
from carom.referee import Finding, judge
from carom.run import Hit, Run, World, simulate
from carom.scene import Ball, Block, Blocks, MovingBall, Scene
from carom.trace import Trace

__version__ = "0.1.0"

__all__ = [
    "Ball",
    "Block",
    "Blocks",
    "CaromError",
    "Finding",
    "Hit",
    "MovingBall",
    "Recorder",
    "Rect",
    "Run",
    "Scene",
    "Trace",
    "Vec",
    "World",
    "dumps",
    "geometry",
    "judge",
    "load",
    "load_recording",
    "loads",
    "save",
    "simulate",
    "solver_file",
]
