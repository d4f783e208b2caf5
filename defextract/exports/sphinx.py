"""A page of reStructuredText with Sphinx's glossary directive."""

import regex

from defextract.glossary.entry import Entry
from defextract.outputs import MADE_BY


def render(entries: list[Entry], title: str, language: str) -> str:
    lines = [f".. {MADE_BY}", "", _text(title), "=" * 2 * len(_text(title)), "", ".. glossary::"]
    taken = {entry.term.casefold() for entry in entries}  # Sphinx warns of a name that two entries share.
    for entry in entries:
        aliases = [alias for alias in entry.aliases if alias.casefold() not in taken]
        taken.update(alias.casefold() for alias in aliases)
        lines += [
            "",
            *(f"   {_text(name)}" for name in (entry.term, *aliases)),
            f"      {_text(entry.definition)}",
        ]
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    """Escape inline markup, and an opening that would begin a list, a directive or a table."""
    return regex.sub(r"[\\`*_|:@\[\]]|^\W|(?<=^\w+)[.)](?= |$)", r"\\\g<0>", text)
