"""PowerPoint slides, with their tables and speaker's notes. A slide's number is its page."""

import io
from collections.abc import Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn

from defextract.readers.archive import opened
from defextract.readers.fonts import font_marks
from defextract.readers.layout import table_blocks
from defextract.readers.plain import guessed_kind
from defextract.text.document import Block, BlockKind, Document, Run

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.DATE)
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)


def read_pptx(data: bytes, name: str, encoding: str | None = None) -> Document:
    with opened(data, name, "PPTX"):
        slides = enumerate(pptx.Presentation(io.BytesIO(data)).slides, 1)
        return Document.of((block for number, slide in slides for block in _slide(slide, number)), name)


def _role(shape: Any) -> Any:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _shapes(group: Any) -> Iterator[Any]:
    for shape in sorted(group.shapes, key=lambda shape: (_role(shape) not in _TITLES, shape.top or 0, shape.left or 0)):
        if hasattr(shape, "shapes"):
            yield from _shapes(shape)
        elif _role(shape) not in _FURNITURE:
            yield shape


def _slide(slide: Any, number: int) -> list[Block]:
    blocks: list[Block] = []
    for shape in _shapes(slide):
        if shape.has_text_frame:
            blocks += _frame(shape.text_frame, "heading" if _role(shape) in _TITLES else "item", number)
        elif getattr(shape, "has_table", False):
            rows = [[_frame(cell.text_frame, "paragraph", number) for cell in row.cells] for row in shape.table.rows]
            blocks += table_blocks(rows)
    if blocks and guessed_kind(blocks[0].text) == "heading":  # Many slides have a text box for a title.
        blocks[0] = blocks[0]._replace(kind="heading")
    if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
        blocks += _frame(slide.notes_slide.notes_text_frame, "paragraph", number)
    return blocks


def _frame(frame: Any, kind: BlockKind, number: int) -> list[Block]:
    blocks = [Block.of(_runs(paragraph), kind, number) for paragraph in frame.paragraphs]
    return [block for block in blocks if block.text.strip()]


def _runs(paragraph: Any) -> Iterator[Run]:
    for run in paragraph.runs:
        previous = run._r.getprevious()
        if previous is not None and previous.tag == qn("a:br"):
            yield Run("\n")
        switches = {
            "bold": run.font.bold,
            "italic": run.font.italic,
            "smallcaps": run._r.rPr.get("cap") == "small",
        }
        yield Run(run.text, font_marks(run.font.name or "").union(mark for mark, on in switches.items() if on))
