"""The characters of a PDF page, each with its style and its place along the line."""

import ctypes
import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import regex
from pypdfium2 import raw

from defextract.readers.fonts import font_marks, from_symbol

_TALL_LETTERS = "bdfghiklpqy"
_UNKNOWN = "\ufffd"
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ITALIC_FLAG, _BOLD_FLAG, _BOLD_WEIGHT = 1 << 6, 1 << 18, 600
_MATH_FONT = regex.compile(r"(?i)math|cmmi|cmsy|cmex|txmi|txsy|symbol")
_PLAIN_FONT = regex.compile(r"(?i)regular|roman|book|light")


class Glyph(NamedTuple):
    text: str
    marks: frozenset[str]
    size: float
    left: float
    right: float
    base: float
    stunted: bool | None  # For a letter with an ascender or descender: whether it is drawn without one.


def turn_upright(page: Any) -> Any:
    """The text of the page, turned so that most of it runs from left to right. PDFium orders it by that."""
    text_page, matrix, turns = page.get_textpage(), raw.FS_MATRIX(), Counter[int]()
    count = text_page.count_chars()
    for index in range(0, count, count // 40 + 1):
        if not raw.FPDFText_IsGenerated(text_page.raw, index) and raw.FPDFText_GetMatrix(text_page.raw, index, matrix):
            turns[90 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 90) % 360] += 1
    if not turns or (usual := turns.most_common(1)[0][0]) == page.get_rotation():
        return text_page
    page.set_rotation(usual)
    return page.get_textpage()


def glyphs(text_page: Any) -> Iterator[Glyph]:
    """TeX draws an accent by itself, before or after its letter. Here they are one character again."""
    last = None
    for glyph in _drawn(text_page):
        if last and (both := _accented(last, glyph) or _accented(glyph, last)):
            last = both._replace(text=" " * (last.text[0] == " ") + both.text)
            continue
        yield from [last] if last else []
        last = glyph
    yield from [last] if last else []


def _accented(letter: Glyph, accent: Glyph) -> Glyph | None:
    if accent.text[-1] not in _ACCENTS or not letter.text[-1].isalpha() or letter.text[-1] in _ACCENTS:
        return None
    if not letter.left < (accent.left + accent.right) / 2 < letter.right:
        return None
    return letter._replace(
        text=unicodedata.normalize("NFC", letter.text[-1].replace("ı", "i") + _ACCENTS[accent.text[-1]])
    )


def _characters(page: Any, count: int) -> Iterator[tuple[int, str]]:
    """PDFium gives a character beyond the BMP as two halves, and a hyphen at a line's end as a control code."""
    high = 0
    for index in range(count):
        code = raw.FPDFText_GetUnicode(page, index)
        if 0xD800 <= code < 0xDC00:
            high = code
        elif 0xDC00 <= code < 0xE000:
            yield index, chr(0x10000 + ((high - 0xD800) << 10) + code - 0xDC00) if high else _UNKNOWN
        elif (code < 0x20 and code not in (9, 10, 13)) or code == 0xFFFE or code > 0x10FFFF:
            yield index, "-" if raw.FPDFText_IsHyphen(page, index) else _UNKNOWN
        else:
            yield index, chr(code)


@lru_cache(maxsize=1024)
def _marks(name: str, flags: int, weight: int) -> frozenset[str]:
    """The italics of mathematics stress nothing. PDFium only guesses a weight, so a font's name can overrule it."""
    if _MATH_FONT.search(name):
        return frozenset()
    is_bold = flags & _BOLD_FLAG or (weight >= _BOLD_WEIGHT and not _PLAIN_FONT.search(name))
    return font_marks(name).union(["bold"] * bool(is_bold), ["italic"] * bool(flags & _ITALIC_FLAG))


def _drawn(text_page: Any) -> Iterator[Glyph]:
    page = text_page.raw
    font, box, matrix = ctypes.create_string_buffer(256), raw.FS_RECTF(), raw.FS_MATRIX()
    x, y, flags = ctypes.c_double(), ctypes.c_double(), ctypes.c_int()
    space = ""
    for index, character in _characters(page, text_page.count_chars()):
        if character.isspace():
            space = " "
            continue
        raw.FPDFText_GetMatrix(page, index, matrix)
        raw.FPDFText_GetFontInfo(page, index, font, len(font), flags)
        name = font.value.decode("latin-1")
        marks = _marks(name, flags.value, raw.FPDFText_GetFontWeight(page, index))
        character = from_symbol(character, whole=False) if "Symbol" in name else character
        size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.a, matrix.b)
        raw.FPDFText_GetLooseCharBox(page, index, box)
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        # Measured along the writing direction, so that a turned page reads like an upright one.
        if abs(matrix.a) >= abs(matrix.b):
            left, right, base = (box.left, box.right, y.value) if matrix.a > 0 else (-box.right, -box.left, -y.value)
        else:
            left, right, base = (box.bottom, box.top, -x.value) if matrix.b > 0 else (-box.top, -box.bottom, x.value)
        stunted = None
        if character in _TALL_LETTERS and abs(matrix.a) > abs(matrix.b):
            _, bottom, _, top = text_page.get_charbox(index)
            stunted = 0.35 * size < top - bottom < 0.56 * size
        yield Glyph(space + character, marks, round(size, 1), left, right, base, stunted)
        space = ""
