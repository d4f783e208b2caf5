"""CNXML, the format of OpenStax textbooks: one module, or a book's chapters."""

from collections.abc import Iterator
from pathlib import Path

import regex
from lxml import etree

from defextract.files import read_bytes
from defextract.readers.xml import local_name, parse_xml
from defextract.text.document import KEY_TERM, Block, BlockKind, Document, Run

_BLOCKS: dict[str, BlockKind] = {"para": "paragraph", "item": "item", "title": "heading"}
_NOT_PROSE = frozenset("glossary exercise figure table media metadata footnote equation".split())
# End matter repeats definitions without marking their terms, which would teach the opposite of the text.
_END_MATTER = regex.compile(r"summary|key-|review|exercis|reference|question|further|learning-obj|problem|homework")
_EFFECTS = {"bold": "bold", "italics": "italic", "smallcaps": "smallcaps"}


def read_cnxml(data: bytes, name: str, encoding: str | None = None) -> Document:
    return Document.of(_blocks(parse_xml(data, name)), name)


def read_book(folder: Path) -> Iterator[Document]:
    """A document for each chapter. Where the collections of a bundle share a module, it is read once."""
    seen: set[str] = set()
    for path in sorted(folder.glob("collections/*.xml")):
        chapters: dict[etree._Element | None, list[Block]] = {}
        for module in parse_xml(read_bytes(path), path).iter("{*}module"):
            file = folder / "modules" / Path(module.get("document", "")).name / "index.cnxml"
            chapter = next(module.iterancestors("{*}subcollection"), None)
            if chapter is not None and file.parent.name not in seen:
                seen.add(file.parent.name)
                chapters.setdefault(chapter, []).extend(read_cnxml(read_bytes(file), str(file)).blocks)
        for number, blocks in enumerate(chapters.values(), 1):
            yield Document.of(blocks, f"{path}#{number}")


def _blocks(element: etree._Element) -> Iterator[Block]:
    name = local_name(element)
    if name in _NOT_PROSE or name == "code" or _END_MATTER.search(element.get("class", "")):
        return
    if name in _BLOCKS:
        yield Block.of(_runs(element, frozenset()), _BLOCKS[name])
    for child in element:
        yield from _blocks(child)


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
            yield Run(" ", marks)
        elif name not in _NOT_PROSE and name not in _BLOCKS and name not in ("list", "note"):
            yield from _runs(child, marks)
        yield Run(child.tail or "", marks)
