"""The bundled word lists."""

import gzip
import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import regex

DATA = Path(__file__).parent.parent / "data"

QUOTES = frozenset([*"\"'“”‘’«»„", "``", "''"])
_STRAIGHT = str.maketrans("‘’“”‐‑", "''\"\"--")
_SPELLED = {"—": "--", "–": "--", "―": "--", "…": "...", "``": '"', "''": '"'}


def straighten(word: str) -> str:
    """Spell quotes and dashes as the tagger's corpus does."""
    return _SPELLED.get(word) or (word if word.isascii() else word.translate(_STRAIGHT))


@lru_cache(maxsize=2**16)
def fold(word: str) -> str:
    return straighten(word).lower()


@cache
def _packed(name: str) -> Any:
    return json.loads(gzip.decompress((DATA / f"{name}.json.gz").read_bytes()))


def book_rates() -> dict[str, int]:
    """Each word's uses in a million: the median over textbooks, so that no one subject's jargon counts."""
    return _packed("book-rates")


def is_foreign(text: str) -> bool:
    """Whether a text is plainly not English: few of its words are any that textbooks use."""
    words = regex.findall(r"\b\p{Ll}{3,}\b|\p{Lo}{1,4}", text[:20_000])
    return len(words) >= 8 and sum(book_rates().get(word, 0) > 0 for word in words) < 0.35 * len(words)


def usual_tags() -> dict[str, str]:
    """The tags that each word most often has in textbook prose."""
    return _packed("usual-tags")


@lru_cache(maxsize=2**17)
def lemma_of(word: str, tag: str) -> str:
    """Apply the rewrite that was learned for the longest known ending of a word with this tag."""
    word = fold(word)
    if endings := _packed("lemmas").get(tag):
        marked = "^" + word
        for at in range(len(marked) + 1):
            if (rewrite := endings.get(marked[at:])) is not None:
                cut, add = rewrite
                lemma = word[: len(word) - cut] + add or word
                # An ending can't tell "defined" from "opened", but textbooks have only one of "defin" and "define".
                others = (lemma, f"{lemma}e", word[:-2]) if tag in ("VBD", "VBN", "VBG") and cut else ()
                return next((other for other in others if book_rates().get(other, 0) > 0), lemma)
    return word
