"""What layout means, whatever the format: tables of terms, bold headings, lines of code."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import regex

from defextract.readers.plain import guessed_kind, is_labelled
from defextract.text.document import LABEL, Block, Document, Mark

Cell = list[Block]

_COLUMN_TITLES = regex.compile(r"(?i)(?:key )?(?:terms?|words?|concepts?|names?|vocabulary|keywords?)")
_MOST_TERM_WORDS = 6


def _words(cell: Cell) -> int:
    return sum(len(regex.findall(r"\p{L}{2,}", block.text)) for block in cell)


def is_term_table(rows: Sequence[Sequence[Cell]]) -> bool:
    """Whether a table has two columns: short phrases, and longer text beside them."""
    pairs = [(_words(row[0]), _words(row[1])) for row in rows if len(row) == 2]
    fitting = sum(0 < left <= _MOST_TERM_WORDS and right >= max(left + 1, 3) for left, right in pairs)
    return all(len(row) <= 2 for row in rows) and fitting > 0 and 2 * fitting >= len(pairs)


def table_blocks(rows: Sequence[Sequence[Cell]]) -> Iterator[Block]:
    paired = is_term_table(rows)
    for row in rows:
        yield from labelled(*row) if paired and len(row) == 2 else (block for cell in row for block in cell)


def labelled(term: Cell, meaning: Cell) -> Iterable[Block]:
    """A term and its meaning as one item, "term: meaning", which rules can read like a sentence."""
    name = " ".join(" ".join(block.text for block in term).split()).rstrip(":")
    meaning = [block for block in meaning if block.text.strip()]
    if not (meaning and 0 < len(name.split()) <= 2 * _MOST_TERM_WORDS):
        return [*term, *meaning]
    if _COLUMN_TITLES.fullmatch(name) and _words(meaning) < 4:
        return []
    first, shift = meaning[0], len(name) + 2
    marks = (Mark(0, len(name), LABEL), *(Mark(m.start + shift, m.end + shift, m.name) for m in first.marks))
    return [Block(f"{name}: {first.text}", "item", marks, first.pages), *meaning[1:]]


def tidied(document: Document, keep_code: bool = False) -> Document:
    """Read styles as people mean them: a line all in bold is a heading, and a line all in a code font is code.

    A font that most of the document is set in is only its typeface. Plain "Term: text" lines in a row are a list.
    """
    typewritten = 2 * sum(_share(b, "code") * len(b.text) for b in document.blocks) > len(document.text)
    blocks = []
    for block in document.blocks:
        if typewritten:
            block = block._replace(marks=tuple(mark for mark in block.marks if mark.name != "code"))
        whole = {name for name in ("bold", "italic", "smallcaps", "code") if _share(block, name) > 0.95}
        words = len(block.text.split())
        if "code" in whole and block.kind != "heading" and not keep_code:
            continue
        if (
            whole - {"italic", "code"}
            and block.kind == "paragraph"
            and words <= 8
            and guessed_kind(block.text.rstrip(": ")) == "heading"
        ):
            block = block._replace(kind="heading")
        if block.kind == "heading" or words > 3:
            block = block._replace(marks=tuple(mark for mark in block.marks if mark.name not in whole - {"code"}))
        blocks.append(block)
    runs = [(labelled, list(run)) for labelled, run in groupby(blocks, _has_plain_label)]
    listed = (b._replace(kind="item") if labelled and len(run) > 1 else b for labelled, run in runs for b in run)
    return Document.of(listed, document.file)


def _has_plain_label(block: Block) -> bool:
    return is_labelled(block) and not any(mark.start == 0 for mark in block.marks)


def _share(block: Block, name: str) -> float:
    marked = sum(len("".join(block.text[m.start : m.end].split())) for m in block.marks if m.name == name)
    return marked / len("".join(block.text.split())) if marked else 0.0
