"""One entry a term, over any number of documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from defextract.entry import Entry
from defextract.errors import InputError
from defextract.glossary.finding import Findings, Found
from defextract.glossary.glossary import Glossary
from defextract.glossary.names import Abbreviation, distinct_names, singular
from defextract.glossary.problems import Problem, problems_of
from defextract.glossary.texts import Text
from defextract.glossary.wishes import Wishes
from defextract.model.model import Model
from defextract.text.keys import name_key, stem_key


def merge(documents: Sequence[Findings], model: Model, wishes: Wishes, errors: Iterable[InputError] = ()) -> Glossary:
    """The `top` worthiest terms, or else those that are accepted, in order of score.

    The parts of one file follow each other in `documents`.
    """
    everywhere = _unambiguous([item for findings in documents for item in findings.abbreviations])
    groups: dict[str, list[Found]] = defaultdict(list)
    pairs: dict[str, list[Abbreviation]] = defaultdict(list)
    for findings in documents:
        meanings = everywhere | _unambiguous(findings.abbreviations)
        for item in findings.abbreviations:
            pairs[_key(item.long_key)].append(item)
        for found in findings.terms:
            meaning = meanings.get(singular(found.names[0]))
            groups[_key(meaning.long_key if meaning else found.key)].append(found)
    takes_all = wishes.top and wishes.min_score is None and wishes.terms is None
    wanted = [key for key, group in groups.items() if takes_all or any(found.accepted for found in group)]
    chosen: dict[str, tuple[str, Entry]] = {}
    for key in sorted(wanted, key=lambda key: -max(found.worth for found in groups[key])):
        if len(chosen) == wishes.top and wishes.terms is None:
            break
        entry = _joined(groups[key], pairs[key], model)
        if wishes.stop.isdisjoint(map(name_key, entry.names)):
            chosen.setdefault(entry.term.casefold(), (key, entry))  # An abbreviation may stand for two things.
    ranked = sorted(chosen.values(), key=lambda pair: -pair[1].score)
    ranked, problems = (ranked, []) if wishes.terms is None else _given(ranked, wishes)
    texts = [
        Text(file, [line for part in parts for line in part.text.lines])
        for file, parts in groupby(documents, lambda findings: findings.text.file)
    ]
    problems += _problems(ranked, documents, {text.file: at for at, text in enumerate(texts)})
    return Glossary((entry for _, entry in ranked), errors, problems=problems, texts=texts)


def _problems(
    ranked: list[tuple[str, Entry]], documents: Sequence[Findings], order: dict[str | None, int]
) -> Iterator[Problem]:
    keys = [{key, *map(name_key, entry.names)} for key, entry in ranked]
    wanted = set().union(*keys)
    first_uses: dict[str, tuple[int, int]] = {}
    for at, findings in reversed(list(enumerate(documents))):
        first_uses |= {key: (at, number) for key, number in findings.first_uses.items() if key in wanted}
    for own, (_, entry) in zip(keys, ranked, strict=True):
        use = min((first_uses[key] for key in own if key in first_uses), default=None)
        yield from problems_of(entry, use and documents[use[0]].text.rest_of_block(use[1]), order)


def _given(ranked: list[tuple[str, Entry]], wishes: Wishes) -> tuple[list[tuple[str, Entry]], list[Problem]]:
    """The best entry for each given term: in the same words if there is one, or else in another inflection."""
    best = {
        (fold, fold(name)): at
        for at in reversed(range(len(ranked)))
        for name in ranked[at][1].names
        for fold in (name_key, stem_key)
    }
    places = {
        term: best.get((name_key, name_key(term)), best.get((stem_key, stem_key(term))))
        for term in wishes.terms or ()
        if name_key(term) not in wishes.stop
    }
    kept = sorted({at for at in places.values() if at is not None})[: wishes.top]
    return [ranked[at] for at in kept], [Problem("undefined", term) for term, at in places.items() if at is None]


def _key(key: str) -> str:
    """The tagger can miss a plural. Words in -ics are no plurals: "economics" is not "economic"."""
    return key if key.endswith("ics") else name_key(key)


def _unambiguous(items: Sequence[Abbreviation]) -> dict[str, Abbreviation]:
    meanings: dict[str, set[str]] = defaultdict(set)
    for item in items:
        meanings[item.short].add(_key(item.long_key))
    return {item.short: item for item in items if len(meanings[item.short]) == 1}


def _joined(group: list[Found], pairs: list[Abbreviation], model: Model) -> Entry:
    group = sorted(group, key=lambda found: -found.finds[0].log_odds)
    names = [name for found in group for name in found.names]
    names = distinct_names([*names, *(name for pair in pairs for name in (pair.long, pair.short))])
    by_sentence: dict[str, Entry] = {}
    for find in sorted((find for found in group for find in found.finds), key=lambda find: -find.log_odds):
        entry = find.entry(model)
        by_sentence.setdefault(entry.sentence, entry)
    best, *alternatives = by_sentence.values()
    return replace(best, aliases=tuple(names[1:]), alternatives=tuple(alternatives))
