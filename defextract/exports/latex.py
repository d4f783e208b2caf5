"""Entries for LaTeX's glossaries package."""

import unicodedata

import regex

from defextract.glossary.entry import Entry

_ESCAPES = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "#$%&_{}"},
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "\\": r"\textbackslash{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def render(entries: list[Entry], title: str, language: str) -> str:
    lines: dict[str, str] = {}
    for number, entry in enumerate(entries, 1):
        plain = unicodedata.normalize("NFKD", entry.term.lower()).encode("ascii", "ignore").decode()
        label = "-".join(regex.findall(r"[a-z0-9]+", plain)) or "term"
        label += f"--{number}" if label in lines else ""
        name, description = (text.translate(_ESCAPES) for text in (entry.term, entry.definition))
        lines[label] = f"\\newglossaryentry{{{label}}}{{name={{{name}}},description={{{description}}}}}\n"
    return "".join(lines.values())
