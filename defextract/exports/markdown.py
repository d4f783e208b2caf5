"""Markdown: a list with each term in bold."""

import regex

from defextract.entry import Entry
from defextract.exports.about import About, citation, name_line
from defextract.outputs import MADE_BY


def render(entries: list[Entry], about: About) -> str:
    lines = [f"<!-- {MADE_BY} -->", f"# {_text(about.title)}", ""]
    for entry in entries:
        line = f"{name_line(entry)}: {entry.definition} {citation(entry)}".rstrip()
        lines.append(f"- **{_text(entry.term)}**{_text(line)}")
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    # Some renderers also make links of bare addresses, and formulas of dollar signs.
    return regex.sub(r"[\\`*_{}\[\]<>&#|~$^@]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
