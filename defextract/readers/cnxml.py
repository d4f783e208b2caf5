"""CNXML, the format of OpenStax textbooks: one module, or a book's chapters."""

from collections.abc import Iterator
from pathlib import Path

import regex
from lxml import etree

from defextract.files import read_bytes
from defextract.readers.formulas import formula_runs, mathml
from defextract.readers.layout import laid_out
from defextract.readers.structure import LINE_BREAK, LOWERED, RAISED, Element, Kind, Reading, paragraph
from defextract.readers.xml import local_name, parse_xml
from defextract.text.document import CODE, KEY_TERM, Document, Run

_BLOCKS: dict[str, Kind] = {"para": "paragraph", "item": "item", "title": "heading"}
_NOT_PROSE = frozenset("glossary exercise figure table media metadata footnote".split())
# End matter repeats definitions without marking their terms, which would teach the opposite of the text.
_END_MATTER = regex.compile(r"summary|key-|review|exercis|reference|question|further|learning-obj|problem|homework")
_MARKS = {"sup": RAISED, "sub": LOWERED, "code": CODE}
_EFFECTS = {"bold": "bold", "italics": "italic", "smallcaps": "smallcaps"}


def read_cnxml(data: bytes, name: str, encoding: str | None = None) -> Reading:
    return Reading(list(_blocks(parse_xml(data, name))))


def read_book(folder: Path) -> Iterator[Document]:
    """A document for each chapter. Where the collections of a bundle share a module, it is read once."""
    seen: set[str] = set()
    for path in sorted(folder.glob("collections/*.xml")):
        chapters: dict[etree._Element | None, list[Element]] = {}
        for module in parse_xml(read_bytes(path), path).iter("{*}module"):
            file = folder / "modules" / Path(module.get("document", "")).name / "index.cnxml"
            chapter = next(module.iterancestors("{*}subcollection"), None)
            if chapter is not None and file.parent.name not in seen:
                seen.add(file.parent.name)
                chapters.setdefault(chapter, []).extend(read_cnxml(read_bytes(file), str(file)).elements)
        for number, blocks in enumerate(chapters.values(), 1):
            yield laid_out(Reading(blocks), f"{path}#{number}")


def _blocks(element: etree._Element) -> Iterator[Element]:
    name = local_name(element)
    if name in _NOT_PROSE or name == "code" or _END_MATTER.search(element.get("class", "")):
        return
    if name == "equation" and local_name(element.getparent()) not in _BLOCKS:
        yield from paragraph(_runs(element, frozenset()), "formula")
    if name in _BLOCKS:
        yield from paragraph(_runs(element, frozenset()), _BLOCKS[name])
    for child in element:
        yield from _blocks(child)


def _mathml(element: etree._Element) -> str:
    return mathml(local_name(element), element.attrib, element.text or "", map(_mathml, element))


def _runs(element: etree._Element, marks: frozenset[str]) -> Iterator[Run]:
    yield Run(element.text or "", marks)
    for child in element:
        name = local_name(child)
        if name == "term" and "no-emphasis" not in child.get("class", ""):
            yield from _runs(child, marks | {KEY_TERM, "bold"})
        elif name == "emphasis" and (style := _EFFECTS.get(child.get("effect", "bold"))):
            yield from _runs(child, marks | {style})
        elif name == "link" and not child.text and not len(child):
            yield Run("Figure", marks)  # The publisher fills in such a link's text.
        elif name == "newline":
            yield LINE_BREAK
        elif name == "math":
            yield from formula_runs(_mathml(child), marks)
        elif name in _MARKS:
            yield from _runs(child, marks | {_MARKS[name]})
        elif name not in _NOT_PROSE and name not in _BLOCKS and name not in ("list", "note"):
            yield from _runs(child, marks)
        yield Run(child.tail or "", marks)
