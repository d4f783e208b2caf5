"""The source of chance for the library's operators."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Not the global generator: other threads draw from that, as a Dask worker's do, and would change a run.
dice = random.Random()
_lock = threading.RLock()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed `dice`. Also lend the global generator to DEAP's or a user's operators, and give it back as it was."""
    with _lock:
        states = dice.getstate(), random.getstate()
        dice.seed(int(seed))
        random.seed(dice.random())
        try:
            yield
        finally:
            dice.setstate(states[0])
            random.setstate(states[1])
