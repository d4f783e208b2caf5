"""Tables of terms: which column names them, and which gives their meanings."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

import regex

from defextract.readers.lines import MOST_TERM_WORDS
from defextract.readers.structure import Element, Paragraph, Table

Cell = list[Paragraph]

_MEANING_TITLE = regex.compile(r"(?i)\b(?:defin|mean|descri|expla)")
_MOST_TITLE_WORDS = 4


def untabled(elements: list[Element]) -> Iterator[Paragraph]:
    """A table's cells row by row. In a table of terms, each term comes just before its meaning."""
    for element in elements:
        if isinstance(element, Paragraph):
            yield element
        else:
            yield from _cells([[list(untabled(cell)) for cell in row] for row in element.rows], element)


def _words(cell: Cell) -> int:
    return sum(len(regex.findall(r"\p{L}{2,}", paragraph.text)) for paragraph in cell)


def _cells(rows: list[list[Cell]], table: Table) -> Iterator[Paragraph]:
    width = max(map(len, rows), default=0)
    full = [row for row in rows if len(row) == width]
    header = full[0] if len(full) > 1 and _is_header(full, table.has_header) else None
    columns = _columns([row for row in full if row is not header], header)
    for row in rows:
        cells = list(row)
        if columns and row is header:
            continue
        if columns and len(row) == width and row[columns[0]] and row[columns[1]]:
            name, meaning = row[columns[0]], row[columns[1]]
            runs = [run for paragraph in name for run in (*paragraph.runs, paragraph.runs[-1]._replace(text=" "))]
            yield replace(name[0], runs=tuple(runs[:-1]), kind="term")
            yield from meaning
            cells = [cell for at, cell in enumerate(row) if at not in columns]
        yield from (paragraph for cell in cells for paragraph in cell)


def _is_header(rows: list[list[Cell]], is_marked: bool) -> bool:
    """Whatever its wording, a header is short in every cell, and far shorter than the rows below."""
    sizes = list(map(_words, rows[0]))
    longest = mean(max(map(_words, row), default=0) for row in rows[1:])
    titled = any(_MEANING_TITLE.search(paragraph.text) for cell in rows[0][1:] for paragraph in cell)
    is_bold = all("bold" in run.marks or not run.text.strip() for cell in rows[0] for p in cell for run in p.runs)
    if is_marked or is_bold:  # Markdown makes a header of any first row.
        return max(sizes, default=0) <= MOST_TERM_WORDS
    return max(sizes, default=0) <= _MOST_TITLE_WORDS and (titled or 2 * max(sizes, default=0) < longest)


def _columns(rows: list[list[Cell]], header: list[Cell] | None) -> tuple[int, int] | None:
    """The first column of short phrases, and the one with longer text that its title or its length points to."""
    sizes = [list(map(_words, column)) for column in zip(*rows, strict=True)]
    names = [at for at, column in enumerate(sizes) if 2 * sum(0 < n <= MOST_TERM_WORDS for n in column) >= len(column)]
    if not names:
        return None

    def fits(at: int) -> bool:
        return 2 * sum(size >= max(term + 1, 3) for term, size in zip(sizes[names[0]], sizes[at], strict=True)) >= len(
            rows
        )

    others = [at for at in range(names[0] + 1, len(sizes)) if fits(at)]
    titled = [at for at in others if header and any(_MEANING_TITLE.search(paragraph.text) for paragraph in header[at])]
    wordy = [at for at in others if 2 * sum(sizes[at]) >= max(sum(sizes[other]) for other in others)]
    return (names[0], (titled or wordy)[0]) if others else None
