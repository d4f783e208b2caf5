"""Glossaries as text that other tools import, one file a format."""

import importlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from defextract.errors import InputError, check_choice
from defextract.files import PathLike
from defextract.markup import printable

if TYPE_CHECKING:
    from defextract.glossary.entry import Entry

# format: the extensions that choose it
FORMATS = {
    "table": (".txt",),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "csv": (".csv",),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm"),
    "moodle": (".xml",),
    "anki": (".anki", ".tsv"),
    "tbx": (".tbx",),
    "skos": (".rdf", ".skos"),
    "sphinx": (".rst",),
    "latex": (".tex",),
}


def format_of(path: PathLike) -> str:
    for name, extensions in FORMATS.items():
        if Path(path).suffix.lower() in extensions:
            return name
    raise InputError(f"{path}: the extension names no format; give --format (format= in Python): {', '.join(FORMATS)}")


def render(entries: Sequence["Entry"], format: str, title: str, language: str) -> str:
    check_choice("format", format, FORMATS)
    if not regex.fullmatch(r"[A-Za-z]{2,8}(?:-[A-Za-z0-9]{1,8})*", language):
        raise InputError(f'language must be a code such as "en" or "pt-BR"; got {language!r}')
    module = importlib.import_module(f"{__name__}.{format}")
    return module.render([_cleaned(entry) for entry in entries], _line(title) or "Glossary", language)


def _line(text: str) -> str:
    return " ".join(printable(text).split())


def _cleaned(entry: "Entry") -> "Entry":
    """Each text as one printable line, so that no format has to deal with breaks or control characters."""
    file, heading = (text and _line(text) for text in (entry.source.file, entry.source.heading))
    return replace(
        entry,
        term=_line(entry.term),
        definition=_line(entry.definition),
        sentence=_line(entry.sentence),
        context=_line(entry.context),
        aliases=tuple(map(_line, entry.aliases)),
        source=entry.source._replace(file=file, heading=heading),
        alternatives=tuple(map(_cleaned, entry.alternatives)),
    )
