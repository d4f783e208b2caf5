"""Labelled tables: CSV, TSV and JSON Lines, as people and spreadsheets save them."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from defextract.corpora.corpus import Corpus, as_category, as_label
from defextract.errors import InputError
from defextract.files import PathLike

_NAMES = {
    "text": ("sentence", "text", "sentences", "sentence text"),
    "label": ("label", "is definition", "has def", "class", "target", "labels", "y", "definition"),
    "category": ("category",),
}
_DELIMITERS = ",\t;|"
_MOST_TITLE_ROWS = 20


class Columns(NamedTuple):
    """The user's own names for the two columns, where the usual ones don't apply."""

    text: str | None = None
    label: str | None = None


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").strip(" ?:*").split())


def _find(header: Sequence[str], columns: Columns) -> dict[str, list[int]]:
    wanted = _NAMES | {role: (_plain(name),) for role, name in columns._asdict().items() if name}
    found = {role: [at for at, cell in enumerate(header) if _plain(cell) in names] for role, names in wanted.items()}
    # Beside a column of labels, one called "definition" holds the definitions' text.
    found["label"] = [at for at in found["label"] if _plain(header[at]) != "definition"] or found["label"]
    return found


def _places(header: Sequence[str], columns: Columns, where: str) -> dict[str, int]:
    found = _find(header, columns)
    for role in ("text", "label"):
        if len(found[role]) != 1:
            problem = "several columns could be" if found[role] else "no column is named as"
            raise InputError(
                f"{where}: {problem} the {role}, among {[cell[:30] for cell in header[:12]]}; head the columns "
                f'"sentence" and "label", or name yours with --{role}-column ({role}_column= in Python)'
            )
    return {role: places[0] for role, places in found.items() if places}


def _rows(text: str, delimiter: str, path: PathLike, quoting: bool = True) -> Iterable[tuple[int, list[str]]]:
    dialect: Any = csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, quoting=dialect, skipinitialspace=True, strict=True)
    number = 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f'{path}, line {number}: {error}; inside a quoted cell, write each " twice') from error


def read_table(text: str, path: PathLike, columns: Columns) -> Corpus:
    """The header is the first row that names both columns, and the delimiter is the one that reveals it."""
    lines = text.split("\n")
    best: tuple[tuple[int, int], int, str, list[str]] = ((-1, 0), 0, ",", [])
    for at, line in [(at, line) for at, line in enumerate(lines) if line.strip(_DELIMITERS + ' "')][:_MOST_TITLE_ROWS]:
        for delimiter in _DELIMITERS:
            header = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            found = _find(header, columns)
            merit = bool(found["text"]) + bool(found["label"]), min(len(header), 2)
            best = max(best, (merit, at, delimiter, header), key=lambda option: option[0])
    _, at, delimiter, header = best
    places = _places(header, columns, f"{path}, line {at + 1}")
    body = "\n" * (at + 1) + "\n".join(lines[at + 1 :])
    # A script's TSV leaves quotes as they are, where a spreadsheet's wraps the cell in them.
    cells = (
        cell.strip() for line in lines[at + 1 :] for cell in line.split("\t") if line.count("\t") == len(header) - 1
    )
    verbatim = delimiter == "\t" and any(c.startswith('"') and '"' in c[1:-1].replace('""', "") for c in cells)
    corpus = Corpus()
    for number, row in _rows(body, delimiter, path, quoting=not verbatim):
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(
                f"{path}, line {number}: has {len(row)} cells, but the header has {len(header)}; "
                f"put quotes around a sentence that holds {delimiter!r}"
            )
        if row != header:
            _add([*row, *[""] * len(header)], places, f"{path}, line {number}", corpus)
    return corpus


def read_json_lines(text: str, path: PathLike, columns: Columns) -> Corpus:
    corpus = Corpus()
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{where}: not valid JSON ({getattr(error, 'msg', error)}); write one object a line"
            ) from error
        if not isinstance(record, dict):
            raise InputError(f'{where}: expected an object such as {{"sentence": "...", "label": 1}}')
        places = _places(list(record), columns, where)
        if not isinstance(sentence := list(record.values())[places["text"]], str):
            raise InputError(f"{where}: the sentence must be a string; got {sentence!r:.60}")
        _add(["" if value is None else str(value) for value in record.values()], places, where, corpus)
    return corpus


def _add(row: Sequence[str], places: dict[str, int], where: str, corpus: Corpus) -> None:
    if not (sentence := " ".join(row[places["text"]].split())):
        raise InputError(f"{where}: the sentence is empty")
    corpus.sentences.append(sentence)
    corpus.labels.append(as_label(row[places["label"]], where))
    if "category" in places:
        corpus.categories.append(as_category(row[places["category"]]) if corpus.labels[-1] else None)
