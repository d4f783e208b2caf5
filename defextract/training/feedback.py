"""Updating a model from a tutor's decisions."""

from dataclasses import replace
from typing import Any

import numpy as np

from defextract.errors import InputError
from defextract.model.loading import as_model
from defextract.model.model import Model
from defextract.review.decisions import ACCEPTED, UNDECIDED, Decisions, read_decisions
from defextract.training.draft import Draft
from defextract.training.examples import Examples
from defextract.training.settings import Settings

_ANCHOR = 20.0  # How firmly each weight is held at its old value. Looser overfits, on held-out training books.


def learn(decisions: Any, model: Any = None, *, random_state: int = 0) -> Model:
    """A new model: the GA starts from the old weights, and moves them only as far as the decisions bear out.

    `decisions` is a `Decisions` or its file, and `model` is by default the bundled one.
    """
    model = as_model(model)
    decisions = decisions if isinstance(decisions, Decisions) else read_decisions(decisions)
    decided = [
        (item.mention, item.state == ACCEPTED) for item in decisions.items if item.mention and item.state != UNDECIDED
    ]
    if not decided:
        raise InputError("there is nothing to learn from: no entry that a model found was accepted or rejected")
    table = model.table_of([mention for mention, _ in decided])
    examples = Examples(table, np.array([label for _, label in decided]), np.ones(len(decided)))
    draft = Draft(examples, Settings(), random_state, (), replace(model, gate=None))
    draft.weigh(draft.settings.ga_search.generations, _ANCHOR)
    intercept = round(draft.intercept, 4)
    return replace(
        model,
        rules=draft.rules(),
        slope=1.0,
        intercept=intercept,
        threshold=round(model.log_odds(model.threshold) - intercept, 6),  # At the same score as before.
        notes=f"{model.notes} Updated from {len(decided)} review decisions.".strip(),
        history=tuple(draft.history),
    )
