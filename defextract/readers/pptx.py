"""PowerPoint slides, with their tables, diagrams and speaker's notes. A slide's number is its page."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER

from defextract.readers.archive import opened
from defextract.readers.lines import is_heading
from defextract.readers.office import drawing_runs, smart_art, usual_package
from defextract.readers.structure import Element, Kind, Paragraph, Reading, Table, paragraph

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.DATE)
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)


def read_pptx(data: bytes, name: str, encoding: str | None = None) -> Reading:
    with opened(data, name, "PPTX") as archive:
        slides = enumerate(pptx.Presentation(usual_package(archive, name)).slides, 1)
        return Reading([element for number, slide in slides for element in _slide(slide, number)])


def _role(shape: Any) -> Any:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _shapes(group: Any) -> Iterator[Any]:
    """From the top down. But a label goes with the box below it, as in a comparison of two columns."""
    shapes = [shape for shape in group.shapes if _role(shape) not in _FURNITURE]
    shapes.sort(key=lambda shape: (_role(shape) not in _TITLES, shape.top or 0, shape.left or 0))
    while shapes:
        column = [shape := shapes.pop(0)]
        if shape.has_text_frame and _role(shape) not in _TITLES and len(shape.text_frame.text.split()) < 7:
            column += [other for other in shapes if _is_below(other, shape)][:1]
        shapes = [other for other in shapes if not any(other is taken for taken in column)]
        for shape in column:
            yield from _shapes(shape) if hasattr(shape, "shapes") else [shape]


def _is_below(shape: Any, label: Any) -> bool:
    if None in (shape.top, shape.left, shape.width, label.top, label.left, label.width, label.height):
        return False
    return label.top < shape.top < label.top + 2 * label.height and abs(shape.left - label.left) < label.width / 4


def _slide(slide: Any, number: int) -> list[Element]:
    # A shape with an equation is stored twice, and python-pptx sees neither copy.
    for both in slide.element.findall(".//{*}AlternateContent"):
        for chosen in (
            both.findall("{*}Choice/{*}sp")
            + both.findall("{*}Choice/{*}graphicFrame")
            + both.findall("{*}Choice/{*}grpSp")
        ):
            both.addprevious(chosen)
    elements: list[Element] = []
    for shape in _shapes(slide):
        if shape.has_text_frame:
            elements += _frame(shape.element, "heading" if _role(shape) in _TITLES else "item", number)
        elif getattr(shape, "has_table", False):
            rows = [[_frame(cell._tc, "paragraph", number) for cell in row.cells] for row in shape.table.rows]
            elements.append(Table(rows))
        else:
            elements += smart_art(shape.element, slide.part.related_part, number)
    # Many slides have a text box for a title.
    if elements and isinstance(first := elements[0], Paragraph) and is_heading(first.text):
        elements[0] = replace(first, kind="heading")
    if slide.has_notes_slide and slide.notes_slide.notes_placeholder is not None:
        elements += _frame(slide.notes_slide.notes_placeholder.element, "paragraph", number)
    return elements


def _frame(element: Any, kind: Kind, number: int) -> list[Element]:
    found: list[Element] = []
    for text in element.iterfind("{*}txBody/{*}p"):
        level = next((int(settings.get("lvl", 0)) for settings in text.iterfind("{*}pPr")), 0)
        found += paragraph(drawing_runs(text, number), kind, level)
    return found
