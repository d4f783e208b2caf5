"""The entries of one document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from defextract.glossary.definitions import find_definition
from defextract.glossary.entry import Entry, Evidence, Source
from defextract.glossary.names import Abbreviation, abbreviations, distinct_names
from defextract.glossary.ranking import Vote, votes
from defextract.model.features import WeightedRule
from defextract.model.loading import load
from defextract.model.model import Model
from defextract.rules.table import Rows, Table
from defextract.scoring import Floats, sigmoid
from defextract.text.candidates import Candidate, leading_phrase, term_key
from defextract.text.facts import FACTS
from defextract.text.mentions import Mentions, find_mentions
from defextract.text.sentence import Sentence

_MOST_ALTERNATIVES = 3
_ALTERNATIVES_ABOVE = -3.0  # Log-odds: a score of about 0.05.


class Found(NamedTuple):
    key: str
    entry: Entry
    accepted: bool


class Findings(NamedTuple):
    terms: list[Found]
    abbreviations: list[Abbreviation]


def find_entries(
    sentences: Sequence[Sentence], file: str | None, model: Model, top: int | None, engine: str
) -> Findings:
    """The terms that could enter a glossary of this size, or lend it an alternative."""
    model.check_tags(sentences)
    of_terms = model.unit == "term"
    mentions = find_mentions(sentences) if of_terms else _one_term_each(sentences, model.tagset == "penn", engine)
    table = model.table_of([mentions])
    firings = model.firings(table, engine)
    log_odds = model.log_odds(model.values(table, engine, firings))
    ranked = votes(mentions, log_odds) if of_terms else list(_best_sentences(mentions, log_odds))
    threshold = model.log_odds(model.threshold)
    room = 2 * top + 10 if top else 0  # Merging takes some away.
    kept = [v for at, v in enumerate(ranked) if at < room or v.log_odds >= min(threshold, _ALTERNATIVES_ABOVE)]
    chosen = [
        [v.rows[0], *(r for r in v.rows[1:] if log_odds[r] > _ALTERNATIVES_ABOVE)][: _MOST_ALTERNATIVES + 1]
        for v in kept
    ]
    fired = _fired(model, firings, [row for rows in chosen for row in rows], len(mentions))

    def entry(row: int, total: float) -> Entry:
        evidence = Evidence(model, mentions.take([row]), total - float(log_odds[row]))
        bare = _entry(sentences, mentions.positions[row], mentions.sentences[row], mentions.candidates[row], file)
        return replace(bare, score=float(sigmoid(total)), rules=tuple(fired[row]), _evidence=evidence)

    terms = []
    for vote, (best, *others) in zip(kept, chosen, strict=True):
        forms = distinct_names(mentions.sentences[row].phrase(*mentions.candidates[row][:2]) for row in vote.rows)
        alternatives = tuple(entry(row, float(log_odds[row])) for row in others)
        leading = replace(entry(best, vote.log_odds), aliases=tuple(forms[1:]), alternatives=alternatives)
        terms.append(Found(vote.key, leading, vote.log_odds >= threshold))
    return Findings(terms, list(abbreviations(sentences)))


def _one_term_each(sentences: Sequence[Sentence], english: bool, engine: str) -> Mentions:
    """A model of sentences names no term. In English the bundled model picks it; elsewhere, the opening phrase."""
    if not english:
        found = [(at, s, leading_phrase(s)) for at, s in enumerate(sentences) if s.place.kind != "heading"]
        named = [(at, sentence, term) for at, sentence, term in found if term]
        return Mentions(
            [sentence for _, sentence, _ in named],
            [at for at, _, _ in named],
            [term for _, _, term in named],
            [term_key(sentence.tokens[term.start : term.end]) for _, sentence, term in named],
            np.zeros((len(FACTS), len(named)), bool),
        )
    mentions = find_mentions(sentences)
    values = load("english").values(Table.of_mentions([mentions]), engine)
    best = {id(mentions.sentences[row]): row for row in np.argsort(values, kind="stable").tolist()}
    return mentions.take(sorted(best.values()))


def _best_sentences(mentions: Mentions, log_odds: Floats) -> Iterator[Vote]:
    rows_of: dict[str, list[int]] = {}
    for row in np.argsort(-log_odds, kind="stable").tolist():
        rows_of.setdefault(mentions.keys[row], []).append(row)
    return (Vote(key, rows, float(log_odds[rows[0]])) for key, rows in rows_of.items())


def _fired(model: Model, firings: list[Rows], rows: list[int], count: int) -> dict[int, list[WeightedRule]]:
    """The rules that fire on each of these rows, the most favourable first."""
    fired: dict[int, list[WeightedRule]] = {row: [] for row in rows}
    wanted = np.zeros(count, bool)
    wanted[rows] = True
    for weighted, found in sorted(zip(model.rules, firings, strict=True), key=lambda pair: -pair[0].weight):
        for row in found[wanted[found]].tolist():
            fired[row].append(weighted)
    return fired


def _entry(document: Sequence[Sentence], at: int, sentence: Sentence, term: Candidate, file: str | None) -> Entry:
    found = find_definition(sentence, term.start, term.end)
    text, definition, (start, end) = (
        sentence.text,
        sentence.phrase(found.start, found.end),
        sentence.source_span(),
    )
    span = sentence.source_span(found.start, found.end)
    first, last, page = at, at + (sentence is not document[at]), sentence.place.page
    if found.points_back and at and document[at - 1].place.kind != "heading" and first == last:
        first, before = at - 1, document[at - 1]
        text, definition, start = f"{before.text} {text}", before.text.rstrip("."), before.source_span()[0]
        span = before.source_span()
        if before.place.block != sentence.place.block:  # "This" is then a whole example, not its last sentence.
            definition, span = text.rstrip("."), (start, end)
    elif found.points_back:
        definition, span = text.rstrip("."), (start, end)
    around = [s for s in document[max(first - 1, 0) : last + 2] if s.place.kind != "heading" or s is document[at]]
    return Entry(
        sentence.phrase(term.start, term.end),
        definition,
        text,
        0.0,
        Source(file, start, end, page, sentence.place.heading),
        context="\n".join(" ".join(map(str, run)) for _, run in groupby(around, lambda s: s.place.block)),
        term_span=sentence.source_span(term.start, term.end),
        definition_span=span,
    )
