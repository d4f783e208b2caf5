"""One entry a term, over any number of documents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from defextract.glossary.entry import Entry
from defextract.glossary.finding import Findings, Found
from defextract.glossary.names import Abbreviation, distinct_names, name_key, singular


def merge(documents: Sequence[Findings], top: int | None) -> list[Entry]:
    """The `top` worthiest terms, or else those that the model accepts, in order of score."""
    everywhere = _unambiguous([item for findings in documents for item in findings.abbreviations])
    groups: dict[str, list[Found]] = defaultdict(list)
    pairs: dict[str, list[Abbreviation]] = defaultdict(list)
    for findings in documents:
        meanings = everywhere | _unambiguous(findings.abbreviations)
        for item in findings.abbreviations:
            pairs[_key(item.long_key)].append(item)
        for found in findings.terms:
            meaning = meanings.get(singular(found.entry.term))
            groups[_key(meaning.long_key if meaning else found.key)].append(found)
    wanted = [key for key, group in groups.items() if top or any(found.accepted for found in group)]
    unique: dict[str, Entry] = {}
    for key in sorted(wanted, key=lambda key: -max(found.worth for found in groups[key])):
        if len(unique) == top:
            break
        entry = _joined(groups[key], pairs[key])
        unique.setdefault(entry.term.casefold(), entry)  # An abbreviation may stand for two things.
    return sorted(unique.values(), key=lambda entry: -entry.score)


def _key(key: str) -> str:
    """The tagger can miss a plural. Words in -ics are no plurals: "economics" is not "economic"."""
    return key if key.endswith("ics") else name_key(key)


def _unambiguous(items: Sequence[Abbreviation]) -> dict[str, Abbreviation]:
    meanings: dict[str, set[str]] = defaultdict(set)
    for item in items:
        meanings[item.short].add(_key(item.long_key))
    return {item.short: item for item in items if len(meanings[item.short]) == 1}


def _joined(group: list[Found], pairs: list[Abbreviation]) -> Entry:
    ranked = sorted((found.entry for found in group), key=lambda entry: -entry.score)
    best = ranked[0]
    names = [name for entry in ranked for name in entry.names]
    names = distinct_names([*names, *(name for pair in pairs for name in (pair.long, pair.short))])
    others = {entry.sentence: entry for first in reversed(ranked) for entry in (*first.alternatives, first)}
    del others[best.sentence]
    alternatives = (
        replace(entry, aliases=(), alternatives=()) for entry in sorted(others.values(), key=lambda e: -e.score)
    )
    return replace(best, aliases=tuple(names[1:]), alternatives=tuple(alternatives))
