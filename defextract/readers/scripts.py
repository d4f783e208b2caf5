"""Raised and lowered text, and the marks of footnotes, as plain text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from defextract.readers.structure import LOWERED, NOTE, RAISED
from defextract.text.document import Run

_FORMS = {
    RAISED: ("^", dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True))),
    LOWERED: ("_", dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))),
}
_ALREADY_RAISED = regex.compile(r"st|nd|rd|th|TM|[™®©°′″'*]+")
_NOTE_MARK = regex.compile(r"\[\w{1,3}\]|[*†‡§]+|\d{1,3}(?:[,–-] ?\d{1,3})*")
# A 2 or a 3 after a word may be a power, as in "speed²", so it stays. It is a token of its own.
_BEFORE_A_NOTE = regex.compile(r"(?r)(?:\p{L}{2}[)”’\"]?|\d{4}|[)%])[.,;:!?][”’\"]?|\p{L}[”’\"]|(?P<word>\p{Ll}{4}\)?)")


def scripted(text: str, position: str) -> str:
    """In Unicode's raised or lowered characters where it has them all, or else after ^ or _."""
    sign, forms = _FORMS[position]
    text = "".join(text.split())
    if not text or (position == RAISED and _ALREADY_RAISED.fullmatch(text)):
        return text
    if all(character in forms for character in text):
        return "".join(forms[character] for character in text)
    return sign + (text if text.isalnum() or len(text) == 1 else f"({text})")


def flattened(runs: Sequence[Run]) -> Iterator[Run]:
    before = ""
    for position, group in groupby(runs, lambda run: min(run.marks & {RAISED, LOWERED, NOTE}, key=len, default="")):
        parts = list(group)
        text = "".join(run.text for run in parts)
        if not position:
            yield from parts
        elif position != NOTE and not (position == RAISED and _is_note(text.strip(), before)):
            spaced = " " * text[0].isspace() + scripted(text, position) + " " * text[-1].isspace()
            yield parts[0]._replace(text=spaced, marks=parts[0].marks - {RAISED, LOWERED})
        elif text[-1].isspace():
            yield parts[0]._replace(text=" ", marks=frozenset())
        before = (before + text)[-20:]


def _is_note(text: str, before: str) -> bool:
    if not _NOTE_MARK.fullmatch(text):
        return False
    found = _BEFORE_A_NOTE.match(before)
    return text[0] in "[†‡§" or (found is not None and not (found["word"] and text in ("2", "3")))
