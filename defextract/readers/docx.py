"""Word documents, with tracked changes taken as accepted."""

import io
from collections.abc import Iterator
from typing import Any

import docx
import regex
from docx.oxml.ns import qn

from defextract.readers.archive import opened
from defextract.readers.fonts import font_marks
from defextract.readers.layout import table_blocks
from defextract.text.document import Block, BlockKind, Document, Run

_SWITCHES = {
    "bold": "w:b",
    "italic": "w:i",
    "smallcaps": "w:smallCaps",
    "hidden": "w:vanish",
    "struck": "w:strike",
}
_HEADING = regex.compile(r"(?i)head(?!er)|title")
_NOT_PROSE = regex.compile(r"(?i)^toc|code|listing|preformatted|^index|^header|^footer")
# A text box is stored twice, once as a fallback for old readers.
_SKIPPED = (
    qn("w:del"),
    qn("w:moveFrom"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)


def read_docx(data: bytes, name: str, encoding: str | None = None) -> Document:
    with opened(data, name, "DOCX"):
        document = docx.Document(io.BytesIO(data))
        return Document.of(_Reader(document.styles.element).blocks(document.element.body), name)


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost descendants with these tags: links, insertions and content controls may wrap them."""
    for child in element:
        if child.tag in map(qn, tags):
            yield child
        elif child.tag not in _SKIPPED:
            yield from _within(child, *tags)


def _value(element: Any, *path: str) -> str | None:
    found = element.find("/".join(map(qn, path)))
    return None if found is None else found.get(qn("w:val"), "true")


class _Reader:
    def __init__(self, styles: Any) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in styles.iter(qn("w:style"))}

    def _lineage(self, style_id: str | None) -> list[Any]:
        """A style, then those that it is based on."""
        styles: list[Any] = []
        while (style := self._styles.get(style_id)) is not None and style not in styles:
            styles.append(style)
            style_id = _value(style, "w:basedOn")
        return styles

    def blocks(self, parent: Any) -> Iterator[Block]:
        for element in _within(parent, "w:p", "w:tbl"):
            if element.tag == qn("w:tbl"):
                rows = [row for row in _within(element, "w:tr") if _value(row, "w:trPr", "w:del") is None]
                yield from table_blocks([[list(self.blocks(cell)) for cell in _within(row, "w:tc")] for row in rows])
            else:
                yield from self._paragraph(element)
                for box in _within(element, "w:txbxContent"):
                    yield from self.blocks(box)

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        styles = self._lineage(_value(paragraph, "w:pPr", "w:pStyle"))
        names = [_value(style, "w:name") or "" for style in styles]
        runs = [Run(run.text, self._marks(run, styles)) for run in _within(paragraph, "w:r")]
        runs = [run for run in runs if run.marks.isdisjoint(("hidden", "struck"))]
        if names and _NOT_PROSE.search(names[0]):
            return
        kind: BlockKind = "paragraph"
        levels = [_value(source, "w:pPr", "w:outlineLvl") for source in (paragraph, *styles)]
        if any(map(_HEADING.search, names)) or next(filter(None, levels), "9") != "9":
            kind = "heading"
        elif any(_value(source, "w:pPr", "w:numPr") for source in (paragraph, *styles)):
            kind = "item"
        yield Block.of(runs, kind)

    def _marks(self, run: Any, paragraph_styles: list[Any]) -> frozenset[str]:
        sources = [run, *self._lineage(_value(run, "w:rPr", "w:rStyle")), *paragraph_styles]
        properties = [found for source in sources if (found := source.find(qn("w:rPr"))) is not None]
        marks = {
            mark
            for mark, tag in _SWITCHES.items()
            if next(filter(None, (_value(found, tag) for found in properties)), "0") not in ("0", "false", "off")
        }
        fonts = (font.get(qn("w:ascii")) for found in properties for font in found.findall(qn("w:rFonts")))
        return font_marks(next(filter(None, fonts), "")) | marks
