"""A world for a window, which cannot wait for a slow solver."""

from carom.run import World
from carom.run.world import AnySolver
from carom.scene import Scene

_TIMEOUT = 0.01


def make_world(scene: Scene, solver: AnySolver) -> World:
    """Its `step` raises TimeoutError while a worker has yet to answer. Call it again later."""
    world = World(scene, solver)
    world.timeout = _TIMEOUT
    return world
