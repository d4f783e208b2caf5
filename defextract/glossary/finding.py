"""What one document, or one part of a long one, gives to a glossary."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from defextract.entry import Entry, Evidence, Source
from defextract.glossary.names import Abbreviation, abbreviations, distinct_names
from defextract.glossary.offers import offers
from defextract.glossary.texts import Text
from defextract.glossary.wishes import Wishes
from defextract.model.model import Model
from defextract.rules.table import Rows
from defextract.scoring import logit, sigmoid
from defextract.text.keys import stem_key
from defextract.text.quoting import Quotation
from defextract.text.sentence import Sentence
from defextract.text.sequence import TokenSequence
from defextract.text.sites import Site

_MOST_ALTERNATIVES = 3
_ALTERNATIVES_ABOVE = -3.0  # Log-odds: a score of about 0.05.
_GIVEN_ABOVE = -4.5  # A phrase that is known to be a term needs far less.


class Find(NamedTuple):
    """A place that defines a term. Most are never shown, so its entry is made on demand.

    `site` has the defining words, and `seen` is what the model saw. `rules` number those that fired.
    """

    file: str | None
    site: Site
    seen: Site
    rules: Rows
    log_odds: float
    support: float = 0.0

    def entry(self, model: Model) -> Entry:
        sentences, term, span = TokenSequence(self.site.sentences), self.site.term, self.site.span
        assert span is not None
        quotation, place = Quotation(sentences, term, span), sentences.locate(span[0])[0].place
        start, end = quotation.sentences[0].source_span()[0], quotation.sentences[-1].source_span()[1]
        return Entry(
            self.site.phrase,
            quotation.words(*span),
            quotation.text,
            float(sigmoid(self.log_odds)),
            Source(self.file, start, end, place.page, place.heading),
            rules=tuple(model.rules[number] for number in self.rules.tolist()),
            context=quotation.context(),
            term_span=quotation.source_span(*term),
            definition_span=quotation.source_span(*span),
            _evidence=Evidence(model, self.seen, self.support),
        )


class Found(NamedTuple):
    """A term with its spellings and its places. In both, the best comes first."""

    key: str
    names: list[str]
    finds: list[Find]
    accepted: bool
    worth: float


class Findings(NamedTuple):
    """`first_uses` has, for each key, the number of the first sentence that uses the term."""

    terms: list[Found]
    abbreviations: list[Abbreviation]
    text: Text
    first_uses: dict[str, int]


def find_terms(sentences: Sequence[Sentence], file: str | None, model: Model, wishes: Wishes, engine: str) -> Findings:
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
    places = zip(rows, sites, seen, _fired(model, firings, len(rows)), strict=True)
    finds = {row: Find(file, site, own, rules, float(log_odds[row])) for row, site, own, rules in places}
    terms = []
    for at, (first, *others) in zip(kept, chosen, strict=True):
        vote = votes[at]
        best = finds[first]._replace(log_odds=vote.log_odds, support=vote.log_odds - finds[first].log_odds)
        names = distinct_names([best.site.phrase, *forms(vote.key)])
        terms.append(
            Found(vote.key, names, [best, *map(finds.__getitem__, others)], vote.log_odds >= threshold, worth[at])
        )
    return Findings(terms, short_forms, Text.of(file, sentences), first_uses)


def _stems(terms: Sequence[str], short_forms: list[Abbreviation]) -> frozenset[str]:
    """Those of the terms, and of their other names in this document."""
    stems = set(map(stem_key, terms))
    pairs = [{stem_key(item.short), stem_key(item.long)} for item in short_forms]
    return frozenset(stems.union(*(pair for pair in pairs if pair & stems)))


def _fired(model: Model, firings: list[Rows], count: int) -> list[Rows]:
    """The numbers of the rules that fire on each row, the most favourable first."""
    order = np.argsort([-weighted.weight for weighted in model.rules], kind="stable").astype(np.int32)
    fires = np.zeros((count, len(order)), bool)
    fires[np.concatenate([np.zeros(0, int), *firings]), np.repeat(np.arange(len(order)), list(map(len, firings)))] = (
        True
    )
    return [order[flags] for flags in fires[:, order]]
