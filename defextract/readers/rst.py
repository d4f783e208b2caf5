"""reStructuredText, with Sphinx's roles and directives. No file is included and no code is run."""

import textwrap
from collections.abc import Iterator
from typing import Any

import regex
from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from defextract import limits
from defextract.errors import InputError
from defextract.files import decode_document
from defextract.readers.formulas import formula_runs, tex_math
from defextract.readers.structure import (
    LINE_BREAK,
    LINE_WRAP,
    LOWERED,
    RAISED,
    Element,
    Kind,
    Reading,
    Table,
    paragraph,
)
from defextract.text.document import CODE, KEY_TERM, LABEL, Run

_SAFE = {"file_insertion_enabled": False, "raw_enabled": False, "syntax_highlight": "none"}
_QUIET = {"report_level": 5, "halt_level": 5, "warning_stream": False, "line_length_limit": limits.TEXT_CHARACTERS}
_MARKS = {
    "strong": "bold",
    "emphasis": "italic",
    "title_reference": "italic",
    "literal": CODE,
    "superscript": RAISED,
    "subscript": LOWERED,
}
_KINDS: dict[str, Kind] = {
    "title": "heading",
    "subtitle": "heading",
    "rubric": "heading",
    "term": "term",
    "field_name": "term",
}
_NOT_PROSE = frozenset(
    "comment literal_block doctest_block raw substitution_definition label footnote_reference image".split()
)
# Registering Sphinx's roles would change docutils for the whole process. Unknown ones come back as their source.
_ROLE = regex.compile(r":(?P<name>[\w:.+-]+):`[~!]?(?P<text>.*?)(?:\s*<[^<>]*>)?`", regex.S)
_PROSE_ROLES = frozenset("term ref doc abbr dfn guilabel menuselection numref download any".split())
_DIRECTIVE = regex.compile(
    r"\.\. +(?P<name>[\w:-]+)::(?P<argument>.*)\n*(?: +:[\w-]+:(?: .*)?(?:\n|$))*(?P<body>(?s:.*))"
)
_NO_PROSE_DIRECTIVES = regex.compile(
    r"code|literal|toctree|index|highlight|doctest|^test|graph|^auto|production|^raw|^ifconfig"
)


def read_rst(data: bytes, name: str, encoding: str | None = None) -> Reading:
    reader = _Reader()
    try:
        return Reading(
            reader.parsed(decode_document(data, name, encoding)), warnings=tuple(dict.fromkeys(reader.warnings))
        )
    except RecursionError:
        raise InputError(f"{name}: elements nest past the limit of {limits.NESTING}") from None


class _Reader:
    def __init__(self) -> None:
        self.warnings: list[str] = []

    def parsed(self, text: str) -> list[Element]:
        settings = frontend.get_default_settings(Parser)
        vars(settings).update(_SAFE | _QUIET)
        document = utils.new_document("", settings)
        Parser().parse(text, document)
        return list(self._elements(document, "paragraph", 0))

    def _elements(self, node: Any, kind: Kind, level: int) -> Iterator[Element]:
        name = node.tagname
        if name == "system_message":
            for block in node.findall(nodes.literal_block):
                yield from self._directive(block.astext())
        elif name == "math_block":
            yield from paragraph(formula_runs(tex_math(node.astext())), "formula")
        elif name == "tgroup":
            rows = [row for part in node.children for row in part.children]
            cells = [[list(self._elements(cell, "paragraph", 0)) for cell in row.children] for row in rows]
            yield Table(cells, any(part.tagname == "thead" for part in node.children))
        elif name == "line_block":
            yield from paragraph(
                [run for line in node.children for run in (*self._runs(line, frozenset()), LINE_BREAK)], kind, level
            )
        elif name not in _NOT_PROSE and isinstance(node, nodes.TextElement):
            yield from paragraph(self._runs(node, frozenset()), _KINDS.get(name, kind), level)
        elif name not in _NOT_PROSE and name != "classifier":
            deeper = name in ("bullet_list", "enumerated_list", "block_quote")
            for child in (child for child in node.children if child.tagname != "classifier"):
                yield from self._elements(child, "item" if name == "list_item" else kind, level + deeper)

    def _directive(self, source: str) -> Iterator[Element]:
        """One that docutils doesn't know, or may not follow."""
        if not (found := _DIRECTIVE.match(source)):
            return
        name, body = found["name"], textwrap.dedent(found["body"])
        if name in ("include", "csv-table"):
            self.warnings.append("it includes other files, which are not opened; name them too")
        elif name == "math":
            yield from paragraph(formula_runs(tex_math(f"{found['argument']} {body}")), "formula")
        elif name == "glossary":
            for entry in regex.finditer(r"(?m)^(?P<terms>(?:\S.*\n)+)\n*(?P<meaning>(?:(?: .*)?(?:\n|\Z))+)", body):
                for line in entry["terms"].splitlines():
                    for term in self.parsed(line.partition(" : ")[0]):
                        yield from [] if isinstance(term, Table) else paragraph(term.runs, "term")
                yield from self.parsed(textwrap.dedent(entry["meaning"]))
        elif not _NO_PROSE_DIRECTIVES.search(name):
            yield from self.parsed(f"{found['argument'].strip()}\n{body}" if name == "seealso" else body)

    def _runs(self, node: Any, marks: frozenset[str]) -> Iterator[Run]:
        if isinstance(node, nodes.Text):
            first, *others = node.astext().split("\n")
            yield from (
                Run(first, marks),
                *(
                    run
                    for line in others
                    for run in (LINE_WRAP._replace(marks=LINE_WRAP.marks | marks), Run(line, marks))
                ),
            )
        elif node.tagname == "math":
            yield from formula_runs(tex_math(node.astext()), marks)
        elif node.tagname == "problematic" and (role := _ROLE.fullmatch(node.astext())):
            own = (
                {LABEL, KEY_TERM}
                if role["name"] == "dfn"
                else set()
                if role["name"].rpartition(":")[2] in _PROSE_ROLES
                else {CODE}
            )
            yield Run(role["text"], marks | own)
        elif node.tagname == "substitution_reference" and (
            meaning := node.document.substitution_defs.get(node["refname"])
        ):
            yield Run(meaning.astext(), marks)
        elif node.tagname not in _NOT_PROSE:
            for child in node.children:
                yield from self._runs(child, marks | {_MARKS[node.tagname]} if node.tagname in _MARKS else marks)
