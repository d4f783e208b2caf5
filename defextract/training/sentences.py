"""Training a model of sentences: borrowed rules first, then evolved ones for what those leave."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from defextract.errors import InputError
from defextract.model.model import Model
from defextract.training.borrowing import Loan, borrow
from defextract.training.examples import Examples
from defextract.training.rounds import Interrupted, train
from defextract.training.settings import Settings

_FEWEST_BORROWED = 10  # Fewer can't find a sentence's term.
_BORROWED_SHARE = 0.75
_AMPLE = 15_000  # Sentences. With fewer, evolved rules overfit and undo what the borrowed ones know.
_NOTE = "Its borrowed rules come from defextract's bundled model (CC BY 4.0)."


def train_sentences(
    examples: Examples, settings: Settings, seed: int, features: Iterable[Any], start: Model | None, borrows: bool
) -> Model:
    loan, room = Loan([], {}, []), int(_BORROWED_SHARE * settings.max_rules)
    if start is not None:
        examples.check_start(start)
        if len(start.rules) > settings.max_rules:
            raise InputError(f"max_rules is {settings.max_rules}, but training starts with {len(start.rules)} rules")
        lent = replace(
            start, rules=tuple(replace(w, weight=w.weight * start.slope) for w in start.rules if w.names_term)
        )
        loan = Loan(list(lent.rules), start.classes, lent.firings(examples.table, settings.engine))
        start = replace(start, rules=tuple(weighted for weighted in start.rules if not weighted.names_term))
    elif borrows and room >= _FEWEST_BORROWED and examples.tagset == "penn":
        loan = borrow(examples, room, settings.engine)
        settings = _stricter(settings, len(examples)) if loan.rules else settings
    if not loan.rules:
        return train(examples, settings, seed, features, start)
    offsets = np.zeros(len(examples))
    for weighted, rows in zip(loan.rules, loan.firings, strict=True):
        offsets[rows] += weighted.weight
    borrowed = examples.model(loan.rules, loan.firings, threshold=0.0).rules

    def joined(model: Model) -> Model:
        return replace(
            model, rules=borrowed + model.rules, classes=loan.classes, notes=f"{model.notes} {_NOTE}".strip()
        )

    settings = replace(settings, max_rules=max(settings.max_rules - len(borrowed), 1))
    try:
        return joined(train(replace(examples, offsets=offsets), settings, seed, features, start))
    except Interrupted as interrupted:
        raise Interrupted(joined(interrupted.model)) from None


def _stricter(settings: Settings, count: int) -> Settings:
    """Beside borrowed rules, an evolved one must be short and well borne out."""
    scarcity = min(max(_AMPLE / count, 1), 8)
    return replace(settings, penalises_size=True, penalty=scarcity * settings.penalty, cost=5 * settings.cost)
