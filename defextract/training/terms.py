"""Term models: they learn from every candidate phrase of documents whose key terms are marked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from defextract.corpora import Corpus
from defextract.errors import InputError
from defextract.evolution.fitness import count_shifted
from defextract.glossary.ranking import votes
from defextract.model.loading import as_model
from defextract.model.model import Model
from defextract.rules.table import Table
from defextract.scoring import Floats
from defextract.text.candidates import marked_term, term_key
from defextract.text.document import KEY_TERM
from defextract.text.facts import Flags
from defextract.text.mentions import Mentions, find_mentions
from defextract.text.sentence import Sentence
from defextract.training.examples import Examples
from defextract.training.rounds import Interrupted, train
from defextract.training.settings import Settings

Documents = Sequence[Sequence[Sentence]]

TERM_SETTINGS = Settings(penalty=0.025, cost=0.25, caution=0.1)


def train_terms(
    corpus: Corpus,
    *,
    max_rules: int = 400,
    features: Iterable[Any] = (),
    start: Any = None,
    random_state: int = 0,
    engine: str = "bits",
    progress: bool = False,
) -> Model:
    """Learn a model of the bundled kind, which picks the terms too, from documents with marked terms.

    `features` are hand-written rules to weigh beside the evolved ones. `start` is a model to go on from.
    """
    if not corpus.documents:
        raise InputError("a term model needs documents whose key terms are marked: CNXML, or HTML with <dfn>")
    settings = replace(TERM_SETTINGS, max_rules=max_rules, engine=engine, progress=progress)
    try:
        model = train(term_examples(corpus.documents), settings, random_state, features, start and as_model(start))
    except Interrupted as interrupted:
        raise Interrupted(calibrated(interrupted.model, corpus.documents)) from None
    return calibrated(model, corpus.documents)


def marked_keys(sentence: Sentence) -> set[str]:
    spans = (marked_term(sentence, mark.start, mark.end) for mark in sentence.marked if mark.name == KEY_TERM)
    return {term_key(sentence.tokens[start:end]) for start, end in spans if start < end}


def mention_labels(mentions: Mentions, document: Sequence[Sentence]) -> Flags:
    """A mention is positive in the sentence where the author marked its term, unless another there is styled."""
    keys = [marked_keys(sentence) if sentence.marked else () for sentence in document]
    places = list(zip(mentions.keys, mentions.positions, strict=True))
    marked = np.array([key in keys[at] for key, at in places], bool)
    styled = {places[row] for row in np.flatnonzero(marked) if mentions.candidates[row].style}
    marked[[row for row in np.flatnonzero(marked) if places[row] in styled and not mentions.candidates[row].style]] = (
        False
    )
    return marked


def term_examples(
    documents: Documents, counts: Sequence[float] | None = None, groups: Sequence[int] | None = None
) -> Examples:
    """`counts` weighs each document's examples, and `groups` says which documents belong together."""
    found = [find_mentions(document) for document in documents]
    labels = np.concatenate([mention_labels(*pair) for pair in zip(found, documents, strict=True)])
    sizes = [len(mentions) for mentions in found]
    weights = np.repeat(np.ones(len(found)) if counts is None else counts, sizes)
    return Examples(
        Table.of_mentions(found), labels, weights, None if groups is None else np.repeat(groups, sizes)
    ).checked()


class _Valued(NamedTuple):
    mentions: Mentions
    values: Floats
    marked: set[str]


def _valued(model: Model, document: Sequence[Sentence]) -> _Valued:
    mentions = find_mentions(document)
    return _Valued(mentions, model.values(Table.of_mentions([mentions])), set().union(*map(marked_keys, document)))


def _voted(model: Model, document: _Valued) -> tuple[list[float], list[bool], int]:
    ranked = votes(document.mentions, model.log_odds(document.values))
    return [vote.log_odds for vote in ranked], [vote.key in document.marked for vote in ranked], len(document.marked)


def term_votes(model: Model, documents: Documents) -> Iterable[tuple[list[float], list[bool], int]]:
    """For each document: its terms' log-odds, best first; whether each is marked; and how many terms are."""
    return (_voted(model, _valued(model, document)) for document in documents)


def calibrated(model: Model, documents: Documents) -> Model:
    """Training fits single mentions, but an entry's score sums several. Refit its scale and threshold on entries."""
    valued = [_valued(model, document) for document in documents]
    for _ in range(2):  # The sum changes a little with the scale.
        log_odds, labels = _pooled(model, valued)
        likely = log_odds > -1  # One line can't fit all scores, so it fits those that a glossary shows.
        if min(labels[likely].sum(), (~labels[likely]).sum()) < 20:
            break
        line = LogisticRegression().fit(log_odds[likely, None], labels[likely])
        slope, shift = max(float(line.coef_[0, 0]), 0.1), float(line.intercept_[0])
        model = replace(model, slope=round(model.slope * slope, 4), intercept=round(model.intercept * slope + shift, 4))
    log_odds, labels = _pooled(model, valued)
    threshold = count_shifted(log_odds, labels, ~labels).threshold
    return replace(model, threshold=round((threshold - model.intercept) / model.slope - 1e-4, 4))


def _pooled(model: Model, documents: list[_Valued]) -> tuple[Any, Any]:
    log_odds, labels, _ = zip(*(_voted(model, document) for document in documents), strict=True)
    return np.concatenate(log_odds), np.concatenate(labels).astype(bool)
