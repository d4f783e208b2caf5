"""The bundled English tagger: a conditional random field over features of each word and its neighbours."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache

import pycrfsuite
import regex

from defextract.text.lexicon import DATA, straighten, usual_tags

_Features = tuple[bytes, ...]
_lock = threading.Lock()  # A CRFsuite tagger keeps the sentence that it is working on.


def feature_maker(usual: Mapping[str, str]) -> Callable[[Sequence[str]], list[_Features]]:
    """A function from a sentence's words to their features. Training and tagging share it."""

    @lru_cache(maxsize=2**15)
    def views(word: str) -> tuple[bytes, _Features, _Features, _Features, _Features, _Features]:
        """A word's features for itself, then as seen from 1 and 2 places after it, and 1 and 2 before."""
        word = straighten(word)
        lower, tags, shape = word.lower(), usual.get(word.lower(), "?"), _shape(word)
        own = [f"w{lower}", f"h{shape}", f"u{tags}", f"v{tags}{shape[:1]}", f"p{lower[:3]}"]
        own += [f"{size}{lower[-size:]}" for size in (1, 2, 3, 4) if len(lower) > size]
        groups = [
            own,
            [f"a{lower}", f"b{shape}", f"c{tags}"],
            [f"d{tags}"],
            [f"e{lower}", f"f{shape}", f"g{tags}", f"i{lower[-2:]}"],
            [f"j{tags}"],
        ]
        a, b, c, d, e = (tuple(name.encode(errors="replace") for name in group) for group in groups)
        return a[0], a, b, c, d, e

    def features(words: Sequence[str]) -> list[_Features]:
        seen = [views(word) for word in ("", "", *words, "", "")]
        return [
            this[1]
            + left[2]
            + far_left[3]
            + right[4]
            + far_right[5]
            + (b"<" + left[0] + this[0], b">" + this[0] + right[0])
            for far_left, left, this, right, far_right in zip(
                seen, seen[1:], seen[2:], seen[3:], seen[4:], strict=False
            )
        ]

    return features


_KINDS = [(regex.compile(pattern), sign) for pattern, sign in ((r"\p{Ll}+", "x"), (r"\p{Lu}+", "X"), (r"\d+", "9"))]


def _shape(word: str) -> str:
    for pattern, sign in _KINDS:
        word = pattern.sub(sign, word)
    return word[:5]


@cache
def _weights() -> bytes:
    """CRFsuite can't open a Windows path with accents. It reads these bytes in place, so they must stay alive."""
    return (DATA / "tagger.crfsuite").read_bytes()


@cache
def _model() -> tuple[pycrfsuite.Tagger, Callable[[Sequence[str]], list[_Features]]]:
    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(_weights())
    return tagger, feature_maker(usual_tags())


def penn_tags(words: Sequence[str]) -> list[str]:
    with _lock:
        tagger, features = _model()
        return tagger.tag(features(words))
