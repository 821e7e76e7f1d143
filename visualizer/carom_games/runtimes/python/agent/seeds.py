"""Make the game's random numbers follow from one seed."""

from __future__ import annotations

import random
from functools import partial
from typing import Any, Callable


def seed_random(seed: int) -> Callable[[Any], None]:
    """A seed that the game gives is kept. Where it asks for a fresh one, that comes from ours.

    Gives the function that does the same for numpy.
    """
    seeds, real = random.Random(f"seeds {seed}"), random.Random.seed

    def seeded(self: random.Random, a: Any = None, *args: Any, **options: Any) -> None:
        real(self, seeds.getrandbits(64) if a is None else a, *args, **options)

    random.Random.seed = seeded  # type: ignore[method-assign]
    random.seed = partial(seeded, random._inst)
    random.seed(seed)

    def for_numpy(module: Any) -> None:
        fresh = module.default_rng
        module.seed(seeds.getrandbits(32))
        module.default_rng = lambda seed=None: fresh(
            seeds.getrandbits(64) if seed is None else seed
        )

    return for_numpy
