"""The bundled word lists."""

import gzip
import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent.parent / "data"

_STRAIGHT = str.maketrans("‘’“”‐‑", "''\"\"--")
_SPELLED = {"—": "--", "–": "--", "―": "--", "…": "...", "``": '"', "''": '"'}


@lru_cache(maxsize=2**16)
def straighten(word: str) -> str:
    """Spell quotes and dashes as the tagger's corpus does."""
    return _SPELLED.get(word) or word.translate(_STRAIGHT)


def fold(word: str) -> str:
    return straighten(word).lower()


@cache
def _packed(name: str) -> Any:
    return json.loads(gzip.decompress((DATA / f"{name}.json.gz").read_bytes()))


def book_rates() -> dict[str, int]:
    """Each word's uses in a million: the median over textbooks, so that no one subject's jargon counts."""
    return _packed("book-rates")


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
                return word[: len(word) - cut] + add or word
    return word
