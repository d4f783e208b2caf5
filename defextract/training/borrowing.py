"""Starting a model of sentences from what the bundled rules know about terms.

A sentence's value then includes that of its best candidate term, so the borrowed rules are fitted on those.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from defextract.arrays import best_rows
from defextract.evolution.likelihood import membership
from defextract.model.features import BORROWED, WeightedRule
from defextract.model.loading import english
from defextract.rules.table import Rows, Table
from defextract.scoring import Floats
from defextract.text.outline import Classes
from defextract.text.sites import lone_sites
from defextract.training.examples import Examples

_PENALTY = 30.0  # How firmly each weight is held at the bundled one.
_LEAST_HELP = 1e-4  # The share of the loss that a rule must save.
_KEPT_EACH_PASS = 0.7


class Loan(NamedTuple):
    """The rules, the classes of words that they name, and the sentences that each fires on."""

    rules: list[WeightedRule]
    classes: Classes
    firings: list[Rows]


def borrow(examples: Examples, room: int, engine: str) -> Loan:
    """At most `room` of the bundled rules: those that help most on these sentences."""
    bundled, likelihood, count = english(), examples.likelihood, len(examples)
    source, sites = bundled.part(of_words=False), lone_sites(examples.table.sentences).classed(bundled.classes)
    owners, firings = sites.roles.numbers, source.firings(Table.of_sites([sites]), engine)
    kept = np.flatnonzero([len(rows) > 0 for rows in firings])
    known = np.array([weighted.weight for weighted in source.rules])

    def on_best(weights: Floats) -> tuple[Floats, list[Rows]]:
        values = weights[kept] @ membership([firings[at] for at in kept], len(sites))
        is_best = np.zeros(len(sites), bool)
        is_best[best_rows(owners, values)] = True
        return values, [owners[firings[at][is_best[firings[at]]]] for at in kept]

    def loss(values: Floats, intercept: float) -> float:
        best, totals = best_rows(owners, values), np.full(count, intercept)
        totals[owners[best]] += values[best]
        return likelihood.loss(likelihood.chances(totals))

    # One slope for all rules first: it is small if the user's labels are about something else.
    values, _ = on_best(known)
    best = best_rows(owners, values)
    slope, intercept = _line(owners[best], values[best], examples)
    weights, prior = slope * known, slope * known
    while len(kept):
        values, _ = on_best(weights)
        whole, harm = loss(values, intercept), []
        for at in kept:
            without = values.copy()
            without[firings[at]] -= weights[at]
            harm.append(loss(without, intercept) - whole)
        order = np.argsort(np.negative(harm), kind="stable")
        size = max(int(_KEPT_EACH_PASS * len(kept)), room) if len(kept) > room else len(kept)
        is_last = size <= room
        kept = np.sort(kept[[at for at in order[:size] if not is_last or harm[at] > _LEAST_HELP * whole]])
        start = np.append(weights[kept], intercept)
        features, penalties = [*on_best(weights)[1], np.arange(count)], np.append([_PENALTY] * len(kept), 1e-3)
        *fitted, intercept = likelihood.fit(features, np.zeros(count), start, np.append(prior[kept], 0), penalties)
        weights[kept] = np.round(fitted, 4)
        if is_last:
            break
    rules = [replace(source.rules[at], weight=float(weights[at]), origin=BORROWED) for at in kept]
    return Loan(rules, bundled.classes if rules else {}, on_best(weights)[1])


def _line(rows: Rows, values: Floats, examples: Examples) -> tuple[float, float]:
    column = np.zeros((len(examples), 1))
    column[rows, 0] = values
    line = LogisticRegression().fit(column, examples.labels, examples.counts)
    return max(round(float(line.coef_[0, 0]), 4), 0.0), round(float(line.intercept_[0]), 4)
