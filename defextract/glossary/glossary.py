"""The glossary: a sequence of entries that can be looked up, shown and exported."""

import difflib
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, overload

from defextract import exports, markup
from defextract.errors import InputError, UnknownTermError, import_extra
from defextract.files import PathLike, write_text
from defextract.glossary.entry import Entry
from defextract.glossary.names import name_key

_SHOWN = 30


class Glossary(Sequence[Entry]):
    """Entries, best first and one a term. `errors` holds those of the files that could not be read.

    Index it by position, or by a term or alias in any case and number.
    """

    def __init__(self, entries: Iterable[Entry] = (), errors: Iterable[InputError] = ()) -> None:
        self._entries, self.errors = tuple(entries), tuple(errors)

    @cached_property
    def _by_name(self) -> dict[str, Entry]:
        names = [(name, entry) for entry in reversed(self) for name in entry.aliases]
        names += [(entry.term, entry) for entry in reversed(self)]
        return {name_key(name): entry for name, entry in names} | dict(names)

    @overload
    def __getitem__(self, key: int | str) -> Entry: ...
    @overload
    def __getitem__(self, key: slice) -> "Glossary": ...
    def __getitem__(self, key: int | str | slice) -> "Entry | Glossary":
        if isinstance(key, slice):
            return Glossary(self._entries[key], self.errors)
        if not isinstance(key, str):
            return self._entries[key]
        if (entry := self.get(key)) is None:
            close = difflib.get_close_matches(key, [entry.term for entry in self], 1)
            raise UnknownTermError(
                f"the glossary has no entry {key!r}" + (f"; did you mean {close[0]!r}?" if close else "")
            )
        return entry

    def get(self, term: str) -> Entry | None:
        return self._by_name.get(term) or self._by_name.get(name_key(term))

    def __contains__(self, item: object) -> bool:
        return self.get(item) is not None if isinstance(item, str) else item in self._entries

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Glossary) and self._entries == other._entries

    def export(self, format: str, *, title: str = "Glossary", language: str = "en") -> str:
        """The glossary as text in one of the formats of docs/formats.md."""
        return exports.render(self, format, title, language)

    def save(self, path: PathLike, format: str | None = None, *, title: str = "Glossary", language: str = "en") -> None:
        """Write it in a format, by default the one that the extension names."""
        write_text(path, self.export(format or exports.format_of(path), title=title, language=language))

    def to_pandas(self) -> Any:
        rows = [(e.term, e.definition, e.sentence, e.score, e.aliases, *e.source) for e in self]
        columns = [
            "term",
            "definition",
            "sentence",
            "score",
            "aliases",
            "file",
            "start",
            "end",
            "page",
            "heading",
        ]
        return import_extra("pandas", "notebook").DataFrame(rows, columns=columns)

    def __str__(self) -> str:
        return self.export("table").rstrip("\n")

    def __repr__(self) -> str:
        terms = ", ".join(entry.term for entry in self._entries[:5]) + ", …" * (len(self) > 5)
        skipped = f" ({len(self.errors)} unreadable files: see .errors)" * bool(self.errors)
        return f"<Glossary of {len(self)} entries{skipped}{': ' * bool(terms)}{terms}>"

    def _repr_html_(self) -> str:
        rows = [
            [markup.element("b", e.term), e.definition, e._highlighted(), f"{e.score:.2f}", e.source]
            for e in self._entries[:_SHOWN]
        ]
        caption = f"The first {_SHOWN} of {len(self)} entries" if len(self) > _SHOWN else f"{len(self)} entries"
        return markup.table(["Term", "Definition", "Sentence", "Score", "Source"], rows, caption)
