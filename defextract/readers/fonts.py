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


# Adobe's Symbol encoding, from each code on. Word and PowerPoint may store a code as U+F000 more.
_SYMBOLS = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
    0xF1: "〉∫",
}
_BY_CODE = {start + at: sign for start, signs in _SYMBOLS.items() for at, sign in enumerate(signs)}
_BY_PRIVATE_CODE = {0xF000 + code: sign for code, sign in _BY_CODE.items()}


def from_symbol(text: str, whole: bool = True) -> str:
    """What text in the Symbol font shows. Unless the `whole` of it is in that font, only its private codes are."""
    return text.translate(_BY_PRIVATE_CODE | _BY_CODE if whole else _BY_PRIVATE_CODE)
