"""What a font's name says about its text."""

from functools import lru_cache

import regex

_SIGNS = {
    "bold": regex.compile(r"(?i)bold|black|heavy|demi|-bol?d?(?:\b|it)|-medi\b|\bcmbx|\bsfbx|\bcmb\d"),
    "italic": regex.compile(r"(?i)(?<!math)ital|obli|-(?:\w*)ita?\b|\bcmti|\bsfti|\bcmbxti"),
    "smallcaps": regex.compile(r"(?i:caps|\bcmcsc|\bsfcc)|SC\b"),
    "code": regex.compile(r"(?i)courier|mono(?!type)|consolas|menlo|monaco|typewriter|console|\bcmtt|\bsftt"),
}


@lru_cache(maxsize=1024)
def font_marks(name: str) -> frozenset[str]:
    return frozenset(mark for mark, sign in _SIGNS.items() if sign.search(name.rpartition("+")[2]))
