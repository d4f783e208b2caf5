"""Updating a model from a tutor's decisions."""

from dataclasses import replace
from typing import Any

import numpy as np

from defextract.errors import InputError, check_count
from defextract.model.loading import as_model
from defextract.model.model import Model
from defextract.review.decisions import ACCEPTED, UNDECIDED, Decisions, read_decisions
from defextract.rules.table import Table
from defextract.training.examples import Examples
from defextract.training.rounds import Settings, Trainer

_ANCHOR = 8.0  # How firmly each weight is held at its old value.


def learn(decisions: Any, model: Any = None, *, random_state: int = 0) -> Model:
    """A new model: the GA starts from the old weights, and moves them only as far as the decisions bear out.

    `decisions` is a `Decisions` or its file, and `model` is by default the bundled one.
    """
    check_count("random_state", random_state, 0)
    model = as_model(model)
    decisions = decisions if isinstance(decisions, Decisions) else read_decisions(decisions)
    decided = [
        (item.mention, item.state == ACCEPTED) for item in decisions.items if item.mention and item.state != UNDECIDED
    ]
    if not decided:
        raise InputError("there is nothing to learn from: no entry that a model found was accepted or rejected")
    mentions = [mention for mention, _ in decided]
    table = (
        Table.of_mentions(mentions) if model.unit == "term" else Table.of_sentences([m.sentences[0] for m in mentions])
    )
    examples = Examples(table, np.array([label for _, label in decided]), np.ones(len(decided)))
    trainer = Trainer(examples, Settings(penalty=_ANCHOR), random_state, (), replace(model, gate=None))
    trainer.weigh(trainer.settings.ga_search.generations, anchored=True)
    intercept = round(trainer.intercept, 4)
    return replace(
        model,
        rules=tuple(replace(member.rule, weight=round(member.rule.weight, 4)) for member in trainer.members),
        slope=1.0,
        intercept=intercept,
        threshold=round(model.log_odds(model.threshold) - intercept, 6),  # At the same score as before.
        notes=f"{model.notes} Updated from {len(decided)} review decisions.".strip(),
        history=tuple(trainer.history),
    )
