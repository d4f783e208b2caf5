"""Progress bars, shown only on request: in a terminal and in a notebook alike."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], label: str, show: bool, total: int | None = None) -> Iterable[T]:
    if not show:
        return items
    from tqdm import tqdm

    # Jupyter paints stderr red, and tqdm's widget bar warns when ipywidgets is missing.
    notebook = "ipykernel" in sys.modules
    stream = sys.stdout if notebook else sys.stderr
    return tqdm(items, desc=label, total=total, file=stream, leave=notebook, delay=0 if notebook else 0.5)
