"""A long document in parts. Each is read by itself, so workers can share a book, and its arrays stay small."""

from itertools import pairwise

import numpy as np

from defextract.text.analysis import heading_text
from defextract.text.document import Document

_CHARACTERS = 200_000  # A few chapters. The facts of a term look no further than about one.
_LEEWAY = _CHARACTERS // 3  # How far a cut may move to meet a heading.


def parts_of(document: Document) -> list[tuple[Document, str | None]]:
    """Each part, with the last heading before it. Its blocks keep their offsets in the whole."""
    blocks, lengths = document.blocks, np.array([len(block.text) for block in document.blocks], int)
    if (count := round(lengths.sum() / _CHARACTERS)) < 2:
        return [(document, None)]
    starts, is_heading = lengths.cumsum() - lengths, np.array([block.kind == "heading" for block in blocks])
    # Best before a heading, and never between a line and what it leads into.
    leads_on = np.roll(is_heading | [not block.text.rstrip().endswith(".") for block in blocks], 1)
    faults = _LEEWAY * (1 - is_heading + leads_on)
    cuts = {int((abs(starts - lengths.sum() * at // count) + faults).argmin()) for at in range(1, count)}
    parts: list[tuple[Document, str | None]] = []
    heading = None
    for first, last in pairwise(sorted({0, *cuts, len(blocks)})):
        own = blocks[first:last]
        text = "\n\n".join(block.text for block in own)
        parts.append((Document(text, own, document.offsets[first:last], document.file), heading))
        heading = next((heading_text(block) for block in reversed(own) if block.kind == "heading"), heading)
    return parts
