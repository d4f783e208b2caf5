"""The source of chance for the library's operators."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_lock = threading.RLock()


class _Dice(threading.local):
    """The global generator, as in DEAP, so that `random.seed` reproduces a run.

    The library's own runs use a private one: other threads draw from the global one, as a Dask worker's do.
    """

    generator: Any = random

    def __getattr__(self, name: str) -> Any:
        return getattr(self.generator, name)


dice = _Dice()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed `dice`. Also lend the global generator to DEAP's or a user's operators, and give it back as it was."""
    with _lock:
        generator, state = dice.generator, random.getstate()
        dice.generator = random.Random(int(seed))
        random.seed(dice.random())
        try:
            yield
        finally:
            dice.generator = generator
            random.setstate(state)
