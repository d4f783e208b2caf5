"""Telling one glossary from another, where a format's consumer would mix up two that have the same title."""

import hashlib
import os
from pathlib import Path

from defextract.glossary.entry import Entry


def origin_of(entries: list[Entry]) -> tuple[str, str]:
    """The name of the file or folder that the entries come from, and a short code. Both outlast an edit of it.

    Entries from no file have no name, and a code that follows from their content.
    """
    files = [os.path.abspath(entry.source.file) for entry in entries if entry.source.file]  # noqa: PTH100 (reads no disk)
    if not files or len({Path(file).drive for file in files}) > 1:
        return "", _code("\n".join(sorted(map(str, entries))))
    common = os.path.commonpath(files)
    return Path(common).stem, _code(common)


def _code(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
