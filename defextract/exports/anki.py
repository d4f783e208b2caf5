"""A text file that Anki imports as Basic notes: the term on the front, the definition on the back."""

from html import escape

import regex

from defextract.entry import Entry
from defextract.exports.about import About


def render(entries: list[Entry], about: About) -> str:
    # Anki replaces a note with the same front. So it looks only in this deck, and each course has its own.
    deck = about.title if about.title != "Glossary" else f"Glossary::{about.origin}"
    lines = ["#separator:Tab", "#html:true", "#notetype:Basic", f"#deck:{deck}", "#match scope:notetype + deck"]
    lines += [f"{_field(entry.term)}\t{_field(entry.definition)}" for entry in entries]
    return "\n".join(lines) + "\n"


def _field(text: str) -> str:
    # Anki acts on [sound:...], [latex] and [$], and MathJax on \( and \[. Entities stop the first three, but
    # MathJax reads decoded text, so an invisible joiner parts its signs.
    inert = regex.sub(r"\\(?=[(\[]|begin)", "\\\\&#8288;", escape(text, quote=False)).replace("[", "&#91;")
    return '"' + inert.replace('"', '""') + '"'
