"""PDF: the styled lines of each page, through PDFium."""

import ctypes
import math
import threading
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from defextract.errors import InputError
from defextract.readers.fonts import font_marks
from defextract.readers.pages import Line, paragraphs
from defextract.text.document import Document, Run

_lock = threading.Lock()  # PDFium is not safe from several threads.
_LINE_END_HYPHENS = (0x02, 0xFFFE)  # How PDFium reports a hyphen at which it joined two lines.
_TALL_LETTERS = "bdfghiklpqy"
_COLUMN_GAP = 1.4  # In font sizes. No space between words is as wide.


class _Glyph(NamedTuple):
    text: str
    marks: frozenset[str]
    size: float
    left: float
    right: float
    base: float
    stunted: bool | None  # For a letter with an ascender or descender: whether it is drawn without one.


def read_pdf(data: bytes, name: str, encoding: str | None = None) -> Document:
    with _lock:
        try:
            with pypdfium2.PdfDocument(data) as pdf:
                pages = [list(_lines(page.get_textpage(), number)) for number, page in enumerate(pdf, 1)]
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(f"{name}: the PDF is encrypted; save a copy without its password") from error
            raise InputError(f"{name}: is corrupt or not a PDF file") from error
    document = Document.of(paragraphs(pages), name)
    if not any(map(str.isalpha, document.text)):
        raise InputError(f"{name}: the PDF has no text, so it is probably scanned; run OCR on it first")
    return document


def _glyphs(text_page: Any) -> Iterator[_Glyph]:
    page = text_page.raw
    font, box, matrix = ctypes.create_string_buffer(256), raw.FS_RECTF(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    space = ""
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(page, index)
        character = (
            "-" if code in _LINE_END_HYPHENS else chr(code) if 0 < code < 0xD800 or 0xE000 <= code < 0x110000 else " "
        )
        if character.isspace():
            space = " "
            continue
        raw.FPDFText_GetMatrix(page, index, matrix)
        raw.FPDFText_GetFontInfo(page, index, font, len(font), None)
        marks = font_marks(font.value.decode("latin-1"))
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
        yield _Glyph(space + character, marks, round(size, 1), left, right, base, stunted)
        space = ""


def _lines(text_page: Any, number: int) -> Iterator[Line]:
    line: list[_Glyph] = []
    for glyph in _glyphs(text_page):
        if line:
            size = max(line[0].size, glyph.size)
            gap = glyph.left - line[-1].right
            bulleted = len(line) < 4 and gap < 4 * size
            if (
                abs(glyph.base - line[0].base) > 0.7 * size
                or gap < -2 * size
                or (gap > _COLUMN_GAP * size and not bulleted)
            ):
                yield _line(line, number)
                line = []
        line.append(glyph if line else glyph._replace(text=glyph.text.lstrip()))
    if line:
        yield _line(line, number)


def _line(glyphs: list[_Glyph], number: int) -> Line:
    middle = sorted(glyphs, key=lambda glyph: glyph.size)[len(glyphs) // 2]

    words = [0, *(at for at, glyph in enumerate(glyphs) if glyph.text[0] == " "), len(glyphs)]
    for start, end in pairwise(words):
        if _in_small_capitals(glyphs[start:end], middle):
            glyphs[start:end] = [glyph._replace(marks=glyph.marks | {"smallcaps"}) for glyph in glyphs[start:end]]
    runs = [Run("".join(glyph.text for glyph in group), marks) for marks, group in groupby(glyphs, lambda g: g.marks)]
    return Line(runs, number, middle.size, glyphs[0].left, glyphs[-1].right, middle.base)


def _in_small_capitals(word: list[_Glyph], usual: _Glyph) -> bool:
    """A font's name seldom tells. Small capitals are lower-case letters of even height, or shrunken capitals."""
    letters = [glyph for glyph in word if glyph.text[-1].isalpha()]
    if tall := [glyph.stunted for glyph in letters if glyph.stunted is not None]:
        return all(tall)
    return len(letters) > 2 and all(
        glyph.text.isupper() and glyph.base == usual.base and 0.6 < glyph.size / usual.size < 0.9
        for glyph in letters[1:]
    )
