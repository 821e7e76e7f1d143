"""Make the game's random numbers follow from one seed."""

from __future__ import annotations

import random
import sys
from functools import partial
from types import FrameType
from typing import Any, Callable

from .rewind.rewinder import Rewinder


def seed_random(seed: int, rewinder: Rewinder) -> Callable[[Any], None]:
    """A seed that the game gives is kept. Where it asks for a fresh one, that comes from ours.

    Gives the function that does the same for numpy.
    """
    seeds, real = random.Random(f"seeds {seed}"), random.Random.seed
    rewinder.keep(seeds)

    def seeded(self: random.Random, a: Any = None, *args: Any, **options: Any) -> None:
        if a is None:
            fresh = seeds.getrandbits(64)
            # Anyone may read the seed, and must not learn the names of temporary files from it.
            a = None if _is_for_tempfile(sys._getframe(1)) else fresh
        real(self, a, *args, **options)

    random.Random.seed = seeded  # type: ignore[method-assign]
    random.seed = partial(seeded, random._inst)
    random.seed(seed)

    def for_numpy(module: Any) -> None:
        fresh = module.default_rng
        module.seed(seeds.getrandbits(32))
        # Every other generator that is given no seed takes it from here.
        others = random.Random(f"numpy {seed}")
        module.bit_generator.randbits = others.getrandbits
        rewinder.keep(others)
        module.default_rng = lambda seed=None: fresh(
            seeds.getrandbits(64) if seed is None else seed
        )

    return for_numpy


def reseed(seed: int) -> None:
    """Give the game other random numbers from now on."""
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed)


def _is_for_tempfile(caller: FrameType) -> bool:
    return (caller.f_back or caller).f_globals.get("__name__") == "tempfile"
