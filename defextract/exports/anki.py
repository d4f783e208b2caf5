"""A text file that Anki imports as Basic notes: the term on the front, the definition on the back."""

from html import escape

import regex

from defextract.glossary.entry import Entry


def render(entries: list[Entry], title: str, language: str) -> str:
    lines = ["#separator:Tab", "#html:true", "#notetype:Basic", f"#deck:{title}"]
    lines += [f"{_field(entry.term)}\t{_field(entry.definition)}" for entry in entries]
    return "\n".join(lines) + "\n"


def _field(text: str) -> str:
    # Anki acts on [sound:...], [latex] and [$], and MathJax on \( and \[. Entities stop the first three, but
    # MathJax reads decoded text, so an invisible joiner parts its signs.
    inert = regex.sub(r"\\(?=[(\[]|begin)", "\\\\&#8288;", escape(text, quote=False)).replace("[", "&#91;")
    return '"' + inert.replace('"', '""') + '"'
