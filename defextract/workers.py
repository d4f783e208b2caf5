"""Independent jobs, spread through joblib. Each job gets its seed beforehand, so the worker count changes nothing."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from defextract.errors import InputError
from defextract.progress import track

T = TypeVar("T")


class CutShort(KeyboardInterrupt):
    """Ctrl-C among the jobs. `finished` holds the results that were in."""

    def __init__(self, finished: list[Any]) -> None:
        super().__init__()
        self.finished = finished


def spread(
    function: Callable[..., T],
    jobs: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    label: str,
    progress: bool,
) -> list[T]:
    """The results in order. With n_jobs=None, an enclosing `joblib.parallel_config` decides."""
    if n_jobs is not None and (not isinstance(n_jobs, int) or n_jobs == 0):
        raise InputError(f"n_jobs must be a number of workers, or -1 for all processors; got {n_jobs!r}")
    if len(jobs) == 1:
        return [function(*jobs[0])]
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    finished: list[T] = []
    try:
        # joblib's "multiprocessing" back end can only hand over all results at once.
        streams = get_active_backend()[0].supports_return_generator
        results = Parallel(n_jobs, return_as="generator" if streams else "list")(
            delayed(function)(*job) for job in jobs
        )
        for result in track(results, label, progress, len(jobs)):
            finished.append(result)
    except KeyboardInterrupt:
        raise CutShort(finished) from None
    return finished
