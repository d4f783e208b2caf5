"""What a reader makes of a file: its text, cut into blocks, with the marks that can signal a term."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

BlockKind = Literal["paragraph", "heading", "item"]

# Marks that are not styles.
LABEL = "label"  # The layout says that this is a term: <dfn>, <dt>, the first cell of two.
KEY_TERM = "key-term"  # A training label. Rules never see it.
CODE, FORMULA = "code", "formula"  # Each stretch of these is one token.
HIDDEN = "hidden"  # Markup that stays in the source text, such as the underscores of _this_.
SEPARATOR = "separator"  # The space between a term and its meaning, which is read as a colon.


class Mark(NamedTuple):
    """A marked range of a block's text."""

    start: int
    end: int
    name: str


class Run(NamedTuple):
    """A piece of text with one style."""

    text: str
    marks: frozenset[str] = frozenset()
    page: int | None = None


class Block(NamedTuple):
    """A paragraph, heading or list item. `pages` pairs an offset in it with the page that begins there."""

    text: str
    kind: BlockKind = "paragraph"
    marks: tuple[Mark, ...] = ()
    pages: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of(cls, runs: Iterable[Run], kind: BlockKind = "paragraph") -> "Block":
        """Join runs, so that a style split over several of them becomes one mark."""
        pieces: list[str] = []
        marks: list[Mark] = []
        latest: dict[str, int] = {}
        pages: dict[int, int] = {}
        at = 0
        for text, names, page in runs:
            if page is not None:
                pages.setdefault(page, at if pages else 0)
            for name in sorted(names) if text else ():
                if name in latest and marks[latest[name]].end == at:
                    marks[latest[name]] = marks[latest[name]]._replace(end=at + len(text))
                else:
                    latest[name] = len(marks)
                    marks.append(Mark(at, at + len(text), name))
            pieces.append(text)
            at += len(text)
        return cls("".join(pieces), kind, tuple(marks), tuple((start, page) for page, start in pages.items()))


@dataclass(frozen=True)
class Document:
    """`text` is the file's own text if it is plain text, otherwise its prose. Offsets index it."""

    text: str
    blocks: tuple[Block, ...]
    offsets: tuple[int, ...]
    file: str | None = None
    warnings: tuple[str, ...] = ()  # What could not be read.

    @classmethod
    def of(cls, blocks: Iterable[Block], file: str | None = None) -> "Document":
        kept = tuple(block for block in blocks if block.text.strip())
        offsets, at = [], 0
        for block in kept:
            offsets.append(at)
            at += len(block.text) + 2
        return cls("\n\n".join(block.text for block in kept), kept, tuple(offsets), file)
