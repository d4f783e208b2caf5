"""Several runs of the learner as one model.

Runs from different seeds agree on what matters and differ in their flukes, so their mean is better than any one.
A part of their rules, weighed afresh, can give nearly the same values as that mean.
"""

from collections.abc import Sequence

import numpy as np

from defextract.model.model import Model
from defextract.rules.tree import Rule
from defextract.training.distilling import distilled
from defextract.training.draft import Draft
from defextract.training.examples import Examples
from defextract.training.settings import Settings

_ROWS = 250_000


def blend(examples: Examples, models: Sequence[Model], settings: Settings, size: int) -> Model:
    """At most `size` rules. Of those that fire nearly alike, the shortest stands for all."""
    draft = Draft(examples, settings, 0, (), None)
    for weighted in sorted((own for model in models for own in model.rules), key=lambda own: own.rule.size):
        assert isinstance(weighted.rule, Rule)
        draft.add(weighted.rule, weighted.weight / len(models))
    draft.values = np.mean([model.log_odds(model.values(examples.table)) for model in models], axis=0)
    rows, likelihood = draft.sample(_ROWS)
    start = np.array([*(member.rule.weight for member in draft.members), np.mean([own.intercept for own in models])])
    *weights, intercept = distilled(likelihood, draft.values[rows], draft.rows_among(rows), start, size).tolist()
    draft.reweigh(weights, intercept)
    draft.history = [stage for model in models for stage in model.history]
    return draft.model()
