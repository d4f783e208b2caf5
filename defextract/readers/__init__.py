"""From files to documents. A format's library is imported only when a file of that format comes."""

import importlib
import os
from collections.abc import Iterable
from pathlib import Path

from defextract import limits
from defextract.errors import InputError
from defextract.files import PathLike, files_below, read_bytes
from defextract.readers.layout import tidied
from defextract.text.document import Document

# extension: (module, reader)
_READERS = {
    **dict.fromkeys(["txt", "text"], ("plain", "read_plain")),
    **dict.fromkeys(["html", "htm", "xhtml"], ("html", "read_html")),
    **dict.fromkeys(["md", "markdown", "rmd", "qmd"], ("markdown", "read_markdown")),
    "ipynb": ("markdown", "read_notebook"),
    **{name: (name, f"read_{name}") for name in ("pdf", "docx", "pptx", "epub", "cnxml")},
}
TYPES = tuple(_READERS)
# Documents that a tutor would expect to be read. Pictures, code and data in a folder are passed over.
_UNREADABLE = frozenset("doc ppt pps ppsx odt odp rtf pages key tex rst mobi docm pptm".split())


def type_of(path: PathLike) -> str:
    return Path(path).suffix[1:].lower()


def document_files(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    """The files, and the documents in the folders, each once."""
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    files: dict[str, Path] = {}
    for path in given:
        if not isinstance(path, str | os.PathLike) or "\0" in str(path):
            raise InputError(f"expected the path of a file or folder; got {path!r:.80}")
        found = [Path(path)]
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            found = [file for file in files_below(Path(path)) if type_of(file) in (*TYPES, *_UNREADABLE)]
            if not found:
                raise InputError(f"{path}: the folder holds no file of a known type ({', '.join(TYPES)})")
        files |= {os.path.realpath(file): file for file in found}
    if not files:
        raise InputError("no files were given")
    return list(files.values())


def read_document(path: PathLike, *, encoding: str | None = None, type: str | None = None) -> Document:
    """A file's prose, as `extract` takes it. `type`, such as "md", overrides the extension."""
    return parse_document(read_bytes(path), str(path), type or type_of(path), encoding)


def parse_document(data: bytes, name: str, kind: str, encoding: str | None = None, keep_code: bool = False) -> Document:
    if kind not in _READERS:
        raise InputError(f"{name}: unknown file type {kind!r}; --type (type= in Python) takes {', '.join(TYPES)}")
    module, reader = _READERS[kind]
    document: Document = getattr(importlib.import_module(f"{__name__}.{module}"), reader)(data, name, encoding)
    if not document.blocks:
        raise InputError(f"{name}: the file holds no text")
    check_length(document.text, name)
    return document if module in ("plain", "cnxml") else tidied(document, keep_code)


def check_length(text: str, name: str) -> None:
    if len(text) > limits.TEXT_CHARACTERS:
        raise InputError(f"{name}: {len(text):,} characters are past the limit of {limits.TEXT_CHARACTERS:,}")
