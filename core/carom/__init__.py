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
from carom.run.recording import Recording
from carom.scene import Arena, Ball, Block, Blocks, MovingBall, Rules, Scene, View
from carom.trace import Trace

__version__ = "0.1.0"

__all__ = [
    "Arena",
    "Ball",
    "Block",
    "Blocks",
    "CaromError",
    "Finding",
    "Hit",
    "MovingBall",
    "Recorder",
    "Recording",
    "Rect",
    "Rules",
    "Run",
    "Scene",
    "Trace",
    "Vec",
    "View",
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
