"""Scenes in motion."""

from carom.run.run import Run
from carom.run.simulation import Simulation, simulate
from carom.run.solver_call import SolverError
from carom.run.world import Hit, World

__all__ = ["Hit", "Run", "Simulation", "SolverError", "World", "simulate"]
