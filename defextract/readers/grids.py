"""The lines of a printed page, and the tables among them."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from defextract.text.document import Run

_NAME = regex.compile(r"\p{L}{2}[\p{L}\d '’()/-]{0,60}|\d{1,3}\.?")
_MOST_NAME_WORDS = 6
_LINE_STEP = 2.1  # In font sizes. Lines of one cell are no further apart.


class Line(NamedTuple):
    """Text on one baseline, up to a wide gap. `base` grows toward the top of the page.

    A line with `rows` stands for a whole table: each of its cells is a list of lines.
    """

    runs: list[Run]
    page: int
    size: float
    left: float
    right: float
    base: float
    rows: tuple[list[list["Line"]], ...] = ()

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


def with_tables(page: list[Line]) -> list[Line]:
    """A table is drawn cell by cell: a short cell, then others to its right that share some of its height."""
    found: list[Line] = []
    at = 0
    while at < len(page):
        rows = list(_rows(page, at))
        cells = [cell for row in rows for cell in row]
        if not any(sum(line.text.count(" ") for line in cell) >= 3 for row in rows for cell in row[1:]):
            found.append(page[at])
            at += 1
            continue
        right = max(line.right for cell in cells for line in cell)
        found.append(page[at]._replace(runs=[Run("a table of cells.")], right=right, rows=tuple(rows)))
        at += sum(map(len, cells))
    return found


def _rows(page: list[Line], at: int) -> Iterator[list[list[Line]]]:
    while at < len(page):
        first = _cell(page, at, -1e9)
        name, row = " ".join(line.text for line in first), [first]
        if not _NAME.fullmatch(name) or len(name.split()) > _MOST_NAME_WORDS:
            return
        while (start := at + sum(map(len, row))) < len(page):
            cell = _cell(page, start, edge := max(line.right for line in row[-1]))
            size = max(first[0].size, cell[0].size)
            is_beside = (
                cell[0].left > edge and cell[0].base > first[-1].base - size and cell[-1].base < first[0].base + size
            )
            if not is_beside or len(cell) > 15:
                break
            row.append(cell)
        if len(row) < 2:
            return
        yield row
        at += sum(map(len, row))


def _cell(page: list[Line], at: int, edge: float) -> list[Line]:
    """The lines from this one on that stand under each other, to the right of an edge."""
    cell = [page[at]]
    for line in page[at + 1 : at + 17]:
        above = cell[-1]
        is_under = 0.5 < (above.base - line.base) / max(line.size, 1) < _LINE_STEP
        if not (is_under and edge < line.left < above.right and line.right > above.left):
            break
        cell.append(line)
    return cell
