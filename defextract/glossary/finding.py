"""The entries of one document."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from defextract.glossary.entry import Entry, Evidence, Source
from defextract.glossary.names import Abbreviation, abbreviations, distinct_names, stem_key
from defextract.glossary.offers import offers
from defextract.glossary.texts import Text
from defextract.glossary.wishes import Wishes
from defextract.model.features import WeightedRule
from defextract.model.model import Model
from defextract.rules.table import Rows
from defextract.scoring import logit, sigmoid
from defextract.text.quoting import Quotation
from defextract.text.sentence import Sentence
from defextract.text.sites import Sites

_MOST_ALTERNATIVES = 3
_ALTERNATIVES_ABOVE = -3.0  # Log-odds: a score of about 0.05.
_GIVEN_ABOVE = -4.5  # A phrase that is known to be a term needs far less.


class Found(NamedTuple):
    key: str
    entry: Entry
    accepted: bool
    worth: float


class Findings(NamedTuple):
    """`first_uses` has, for each key, the first paragraph that uses the term."""

    terms: list[Found]
    abbreviations: list[Abbreviation]
    text: Text
    first_uses: dict[str, Source]
    warnings: tuple[str, ...] = ()


def find_entries(
    sentences: Sequence[Sentence], file: str | None, model: Model, wishes: Wishes, engine: str
) -> Findings:
    """The terms that could enter such a glossary, or lend it an alternative."""
    room = 2 * wishes.top + 10 + len(wishes.stop) if wishes.top else 0  # Merging takes some away.
    short_forms = list(abbreviations(sentences))
    given = None if wishes.terms is None else _stems(wishes.terms, short_forms)
    votes, log_odds, worth, details, forms, first_uses = offers(sentences, model, room, engine, given)
    threshold = model.log_odds(model.threshold) if given is None else _GIVEN_ABOVE
    if wishes.min_score is not None:
        threshold = logit(wishes.min_score)
    worthiest = set(np.argsort(np.negative(worth), kind="stable")[:room].tolist())
    least = min(threshold, _ALTERNATIVES_ABOVE)
    kept = [at for at, vote in enumerate(votes) if at in worthiest or vote.log_odds >= least]
    chosen = [
        [best, *(row for row in others if log_odds[row] > _ALTERNATIVES_ABOVE)][: _MOST_ALTERNATIVES + 1]
        for best, *others in (votes[at].rows for at in kept)
    ]
    rows = [row for group in chosen for row in group]
    sites, seen, firings = details(rows)
    fired, column = _fired(model, firings, len(rows)), {row: at for at, row in enumerate(rows)}

    def entry(row: int, total: float) -> Entry:
        evidence = Evidence(model, seen[column[row]], total - float(log_odds[row]))
        return _entry(sites, column[row], file, float(sigmoid(total)), fired[column[row]], evidence)

    terms = []
    for at, (best, *others) in zip(kept, chosen, strict=True):
        leading, vote = entry(best, votes[at].log_odds), votes[at]
        aliases = tuple(distinct_names([leading.term, *forms(vote.key)])[1:])
        leading = replace(
            leading, aliases=aliases, alternatives=tuple(entry(row, float(log_odds[row])) for row in others)
        )
        terms.append(Found(vote.key, leading, vote.log_odds >= threshold, worth[at]))
    text = Text.of(file, sentences)
    ends = {sentence.place.block: own[2] for sentence, own in zip(sentences, text.sentences, strict=True)}
    uses = {
        key: Source(file, text.sentences[at][1], ends[sentences[at].place.block], *text.sentences[at][3:])
        for key, at in first_uses.items()
    }
    return Findings(terms, short_forms, text, uses)


def _stems(terms: Sequence[str], short_forms: list[Abbreviation]) -> frozenset[str]:
    """Those of the terms, and of their other names in this document."""
    stems = set(map(stem_key, terms))
    pairs = [{stem_key(item.short), stem_key(item.long)} for item in short_forms]
    return frozenset(stems.union(*(pair for pair in pairs if pair & stems)))


def _fired(model: Model, firings: list[Rows], count: int) -> list[list[WeightedRule]]:
    """The rules that fire on each row, the most favourable first."""
    fired: list[list[WeightedRule]] = [[] for _ in range(count)]
    pairs = zip(model.rules, firings, strict=True)
    for weighted, rows in sorted(pairs, key=lambda pair: (-pair[0].weight, pair[0].names_span)):
        for row in rows.tolist():
            fired[row].append(weighted)
    return fired


def _entry(
    sites: Sites, row: int, file: str | None, score: float, rules: list[WeightedRule], evidence: Evidence
) -> Entry:
    term, span = sites.ranges(row)
    quotation = Quotation(sites.outline, term, span)
    first, last, place = quotation.sentences[0], quotation.sentences[-1], sites.outline.locate(span[0])[0].place
    return Entry(
        sites.phrase(row),
        quotation.words(*span),
        quotation.text,
        score,
        Source(file, first.source_span()[0], last.source_span()[1], place.page, place.heading),
        rules=tuple(rules),
        context=quotation.context(),
        term_span=quotation.source_span(*term),
        definition_span=quotation.source_span(*span),
        _evidence=evidence,
    )
