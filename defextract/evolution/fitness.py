"""The GA's problem, and the functions that judge a set of weights."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from defextract.evolution.residuals import membership
from defextract.rules.table import Rows
from defextract.scoring import Floats, f_measure, sigmoid
from defextract.text.facts import Flags


class Judgement(NamedTuple):
    fitness: float
    threshold: float


# From values, and how many definitions and other sentences have each value, to a judgement.
Measure = Callable[[ArrayLike, ArrayLike, ArrayLike, float], Judgement]


def count_zero(values: ArrayLike, positives: ArrayLike, negatives: ArrayLike, kappa: float = 1.0) -> Judgement:
    """F from counts of sentences, where a value of 0 or more means a definition."""
    said, positives = np.asarray(values) >= 0, np.asarray(positives)
    hits = positives[said].sum()
    return Judgement(float(f_measure(hits, np.asarray(negatives)[said].sum(), positives.sum() - hits, kappa)), 0.0)


def distance_zero(values: ArrayLike, positives: ArrayLike, negatives: ArrayLike, kappa: float = 1.0) -> Judgement:
    """Like `count_zero`, but each sentence counts as its squared distance from the threshold."""
    squares = np.square(values)
    return count_zero(values, squares * np.asarray(positives), squares * np.asarray(negatives), kappa)


def count_shifted(values: ArrayLike, positives: ArrayLike, negatives: ArrayLike, kappa: float = 1.0) -> Judgement:
    """F from counts, at the best threshold among the sentences' values."""
    values, positives, negatives = _descending(values, positives, negatives)
    hits = positives.cumsum()
    return _best(f_measure(hits, negatives.cumsum(), hits[-1] - hits, kappa), values)


def distance_shifted(values: ArrayLike, positives: ArrayLike, negatives: ArrayLike, kappa: float = 1.0) -> Judgement:
    """F from squared distances, at the best threshold among the sentences' values."""
    values, positives, negatives = _descending(values, positives, negatives)

    def from_above(counts: Floats, values: Floats) -> Floats:
        """Σ count × (value - τ)² over the values before each τ, from running moments."""
        values = values - values[0]
        moments = counts.cumsum(), (counts * values).cumsum(), (counts * values**2).cumsum()
        return np.maximum(moments[2] - 2 * values * moments[1] + values**2 * moments[0], 0).round(12)

    misses = from_above(positives[::-1], values[::-1])[::-1]
    return _best(f_measure(from_above(positives, values), from_above(negatives, values), misses, kappa), values)


def _descending(values: ArrayLike, *counts: ArrayLike) -> tuple[Floats, ...]:
    order = np.argsort(values, kind="stable")[::-1]
    return tuple(np.asarray(column, float)[order] for column in (values, *counts))


def _best(f: Floats, values: Floats) -> Judgement:
    f[:-1][values[:-1] - values[1:] < 1e-9] = -1  # A threshold can't part equal values.
    at = f.argmax()
    return Judgement(float(f[at]), float(values[at]))


MEASURES: dict[str, Measure] = {m.__name__: m for m in (count_zero, count_shifted, distance_zero, distance_shifted)}


class WeightProblem:
    """The rows that each feature fires on. Examples with the same features collapse into one, with counts.

    With no `measure`, fitness is the log-likelihood, less half a weight's penalty for each squared unit between
    it and its `prior`. The genes then end with an intercept.
    """

    def __init__(
        self,
        features: Sequence[Rows],
        labels: Flags,
        counts: Floats | None = None,
        *,
        measure: Measure | None = None,
        kappa: float = 1.0,
        penalties: ArrayLike = 0.0,
        prior: ArrayLike = 0.0,
    ) -> None:
        self.measure, self.kappa = measure, kappa
        features = [*features, np.arange(len(labels))] if measure is None else features
        signatures = np.zeros(len(labels), np.uint64)
        for rows, code in zip(features, np.random.PCG64(0).random_raw(len(features)), strict=True):
            signatures[rows] += code
        _, group = np.unique(signatures, return_inverse=True)
        counts = np.ones(len(labels)) if counts is None else counts
        self.positives, self.negatives = (np.bincount(group, counts * side) for side in (labels, ~labels))
        self.totals = self.positives + self.negatives
        self.columns = [np.flatnonzero(np.bincount(group[rows])) for rows in features]
        # Unlike a BLAS product, a sparse one adds in the same order for any number of threads.
        self._matrix = membership(self.columns, len(self.totals)).T.tocsr()
        self.prior, self.penalties = np.full(len(features), prior), np.full(len(features), penalties)

    def values(self, weights: Any) -> Floats:
        return self._matrix @ np.array(weights, float)

    def fitness(self, weights: Any) -> float:
        values = self.values(weights)
        if self.measure is not None:
            return self.measure(values, self.positives, self.negatives, self.kappa).fitness
        softplus = np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values)))
        loss = (self.totals * softplus - self.positives * values).sum()
        return -float(loss + (self.penalties * (np.array(weights) - self.prior) ** 2).sum() / 2) / self.totals.sum()

    def threshold(self, weights: Any) -> float:
        """The measure's threshold, moved midway to the next lower value so that rounding can't cross it."""
        values, positives = self.values(weights), self.positives
        if self.measure is None:
            # Rules fit their own examples too well, which sets a threshold too high for new text.
            # The model's own chances are more modest, so they stand in for most of each label.
            positives = 0.1 * positives + 0.9 * self.totals * sigmoid(values)
        threshold = (self.measure or count_shifted)(values, positives, self.totals - positives, self.kappa).threshold
        if self.measure in (count_zero, distance_zero):
            return threshold
        lower = values[values < threshold - 1e-9]
        return float(threshold + lower.max()) / 2 if len(lower) else threshold - 1e-3
