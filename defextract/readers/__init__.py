"""From files to documents. A format's library is imported only when a file of that format comes."""

import importlib
import logging
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import regex

from defextract.errors import InputError
from defextract.files import PathLike, check_length, files_below, read_bytes, read_head
from defextract.outputs import is_output
from defextract.readers.layout import laid_out
from defextract.text.document import HIDDEN, Document

logger = logging.getLogger(__name__)

# extension: (module, reader)
_READERS = {
    **dict.fromkeys(["txt", "text"], ("plain", "read_plain")),
    **dict.fromkeys(["html", "htm", "xhtml"], ("html", "read_html")),
    **dict.fromkeys(["md", "markdown", "rmd", "qmd"], ("markdown", "read_markdown")),
    **dict.fromkeys(["tex", "latex"], ("latex", "read_latex")),
    "ipynb": ("markdown", "read_notebook"),
    **{name: (name, f"read_{name}") for name in ("rst", "pdf", "docx", "pptx", "epub", "cnxml")},
}
TYPES = tuple(_READERS)
# Documents that a tutor would expect to be read. Pictures, code and data in a folder are passed over.
_UNREADABLE = frozenset("doc ppt pps ppsx odt odp rtf pages key mobi docm pptm".split())
_UNMAPPED = regex.compile(r"\w*[\ufffd\ue000-\uf8ff]\w*")


def type_of(path: PathLike) -> str:
    return Path(path).suffix[1:].lower()


def document_type(path: PathLike) -> str:
    """A file such as LICENSE or GPL-3.0 is plain text."""
    return "txt" if not type_of(path) or type_of(path).isdigit() else type_of(path)


def is_document(path: Path) -> bool:
    """Whether a file in a folder is taken for one. With no extension to go by, it must not be a program or data."""
    if document_type(path) == type_of(path):
        return type_of(path) in (*TYPES, *_UNREADABLE) and not is_output(path)
    head = read_head(path)
    is_text = bool(head.strip()) and (b"\0" not in head or head[:2] in (b"\xff\xfe", b"\xfe\xff"))
    return is_text and not head.startswith(b"#!") and not path.name.lower().endswith("file") and not is_output(path)


def document_files(paths: PathLike | Iterable[PathLike], exclude: str | Iterable[str] = ()) -> list[Path]:
    """The files, and the documents in the folders, each once. The library's own outputs are no documents."""
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    files: dict[str, Path] = {}
    patterns = [pattern.rstrip("/") for pattern in ([exclude] if isinstance(exclude, str) else exclude)]
    for path in given:
        if not isinstance(path, str | os.PathLike) or "\0" in str(path):
            raise InputError(f"expected the path of a file or folder; got {path!r:.80}")
        found = [Path(path)]
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            found = list(filter(is_document, files_below(Path(path))))
            if not found:
                raise InputError(f"{path}: the folder holds no file of a known type ({', '.join(TYPES)})")
        files |= {os.path.realpath(file): file for file in found if not _is_excluded(file, Path(path), patterns)}
    if not files:
        raise InputError("every file is excluded" if given else "no files were given")
    return list(files.values())


def _is_excluded(file: Path, root: Path, patterns: list[str]) -> bool:
    """A pattern may fit the end of the file's path, or of that of a folder between it and the root."""
    paths = [file, *(folder for folder in file.parents if root in folder.parents)]
    return any(pattern and path.match(pattern) for path in paths for pattern in patterns)


def read_document(path: PathLike, *, encoding: str | None = None, type: str | None = None) -> Document:
    """A file's prose, as `extract` takes it. `type`, such as "md", overrides the extension."""
    document = parse_document(read_bytes(path), str(path), type or document_type(path), encoding)
    for warning in document.warnings:
        logger.warning("%s: %s", path, warning)
    return document


def parse_document(data: bytes, name: str, kind: str, encoding: str | None = None, verbatim: bool = False) -> Document:
    """It logs nothing: what could not be read is in the document's `warnings`."""
    if kind not in _READERS:
        raise InputError(f"{name}: unknown file type {kind!r}; --type (type= in Python) takes {', '.join(TYPES)}")
    module, reader = _READERS[kind]
    reading = getattr(importlib.import_module(f"{__name__}.{module}"), reader)(data, name, encoding)
    document = laid_out(reading, name, verbatim)
    if not document.blocks:
        raise InputError(f"{name}: the file holds no text" + "".join(f": {cause}" for cause in reading.warnings))
    check_length(document.text, name)
    # In plain text, a bullet from Word's Symbol font is such a character too.
    texts = (
        block.text[next((m.end for m in block.marks if m == (0, m.end, HIDDEN)), 0) :] for block in document.blocks
    )
    if unmapped := next(filter(None, map(_UNMAPPED.search, texts)), None):
        cause = f"some of its characters stand for no known letter or sign, as in {unmapped[0][:30]!r}"
        return replace(document, warnings=(*document.warnings, cause))
    return document
