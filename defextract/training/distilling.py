"""Fewer rules that give nearly the same values as many."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from defextract.evolution.likelihood import Likelihood, membership
from defextract.rules.table import Rows
from defextract.scoring import Floats

_KEPT_EACH_PASS = 0.8
_PENALTY = 2.0  # A model's chances have none of the labels' noise, so a light one will do.
_BASE_RATE_PENALTY = 1e-3


def distilled(likelihood: Likelihood, values: Floats, firings: Sequence[Rows], start: Floats, size: int) -> Floats:
    """Weights for the rules that fire on these rows, and last an intercept, that come near the given values.

    All but `size` of the rules get 0. The likelihood's labels play no part.
    """
    chances, weights = likelihood.chances(values), start.copy()
    likelihood, columns = replace(likelihood, labels=chances), [*firings, np.arange(len(values))]
    # What it would cost to drop a rule grows with its weight, and with the doubt where it fires.
    reach = np.sqrt(membership(firings, len(values)) @ (likelihood.counts * chances * (1 - chances)))
    kept = np.arange(len(firings))
    while True:
        free, penalties = np.append(kept, -1), np.append([_PENALTY] * len(kept), _BASE_RATE_PENALTY)
        weights[free] = likelihood.fit([columns[at] for at in free], 0 * values, weights[free], start[free], penalties)
        if len(kept) <= size:
            return weights
        order = kept[np.argsort(-(weights[kept] ** 2) * reach[kept], kind="stable")]
        kept, dropped = np.split(order, [max(int(_KEPT_EACH_PASS * len(kept)), size)])
        weights[dropped] = 0
