"""Make a bot's luck repeatable, in `random` and in `numpy.random`. It changes both for the whole process."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_NUMPY = "numpy.random"


class Seeding:
    """A generator that is made with no seed gets one that follows from the last call of `seed`."""

    def __init__(self) -> None:
        self._seed = 0
        self._seeds = random.Random(0)
        usual_seed = random.Random.seed

        def seed_from_ours(generator: random.Random, a: Any = None, version: int = 2) -> None:
            usual_seed(generator, self._seeds.getrandbits(64) if a is None else a, version)

        random.Random.seed = seed_from_ours  # type: ignore[method-assign, assignment]
        random.seed = random.Random.seed.__get__(random.random.__self__)  # type: ignore[attr-defined]
        sys.meta_path.insert(0, self)

    def seed(self, seed: int) -> None:
        self._seed = seed
        random.seed(seed)
        self._seeds.seed(f"generators {seed}")
        if numpy_random := sys.modules.get(_NUMPY):
            self._seed_numpy(numpy_random)

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        """Seed numpy as a bot imports it. Importing it for every bot would double the time that each takes to start."""
        if name != _NUMPY or not (spec := PathFinder.find_spec(name, path)) or not spec.loader:
            return None
        run_module = spec.loader.exec_module

        def run_and_seed(module: ModuleType) -> None:
            run_module(module)
            self._seed_numpy(module)

        spec.loader.exec_module = run_and_seed  # type: ignore[method-assign]
        return spec

    def _seed_numpy(self, numpy_random: ModuleType) -> None:
        numpy_random.seed(self._seed % 2**32)
        # This is where default_rng() gets its seed when it is given none.
        numpy_random.bit_generator.randbits = random.Random(f"numpy {self._seed}").getrandbits
