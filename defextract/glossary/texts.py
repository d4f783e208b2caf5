"""What a glossary keeps of its documents: their sentences, for the review page, and a name to go by."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from defextract.text.sentence import Sentence


class Text(NamedTuple):
    """Each sentence is its words, then the rest of its `Source`: start, end, page and heading."""

    file: str | None
    sentences: list[tuple[str, int, int, int | None, str | None]]

    @classmethod
    def of(cls, file: str | None, sentences: Sequence[Sentence]) -> "Text":
        return cls(file, [(s.text, *s.source_span(), s.place.page, s.place.heading) for s in sentences])


def origin_of(files: Sequence[str | None], content: str) -> str:
    """What tells one glossary from another of the same title: the name of its file or folder, and a short code.

    It outlasts an edit of the files. With no file, it follows from the content.
    """
    paths = [os.path.abspath(file) for file in files if file]  # noqa: PTH100 (it must not look at the disk)
    common = os.path.commonpath(paths) if len({Path(path).drive for path in paths}) == 1 else ""
    code = hashlib.sha256((common or content).encode(errors="replace")).hexdigest()[:8]
    return f"{Path(common).stem} {code}".strip()
