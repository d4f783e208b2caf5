"""Markdown: a list with each term in bold."""

import regex

from defextract.glossary.entry import Entry
from defextract.outputs import MADE_BY


def render(entries: list[Entry], title: str, language: str) -> str:
    lines = [f"<!-- {MADE_BY} -->", f"# {_text(title)}", ""]
    for entry in entries:
        aliases = f" ({_text(', '.join(entry.aliases))})" if entry.aliases else ""
        lines.append(f"- **{_text(entry.term)}**{aliases}: {_text(entry.definition)}")
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    # Some renderers also make links of bare addresses, and formulas of dollar signs.
    return regex.sub(r"[\\`*_{}\[\]<>&#|~$^@]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
