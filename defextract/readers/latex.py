"""LaTeX, with its definition environments, emphasis and formulas. No file is included and no code is run."""

from collections.abc import Iterable
from typing import Any

import regex
from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from defextract import limits
from defextract.errors import InputError
from defextract.files import decode_document
from defextract.readers.formulas import formula_runs, tex_math
from defextract.readers.macros import expanded
from defextract.readers.structure import LINE_BREAK, LOWERED, RAISED, Element, Kind, Reading, Table, paragraph
from defextract.text.document import CODE, Run

_STYLES = {
    **dict.fromkeys(["textbf", "bf", "bfseries", "alert"], "bold"),
    **dict.fromkeys(["emph", "textit", "textsl", "em", "it", "itshape"], "italic"),
    **dict.fromkeys(["textsc", "sc", "scshape"], "smallcaps"),
    **dict.fromkeys(["texttt", "tt", "ttfamily"], CODE),
    **{"textsuperscript": RAISED, "textsubscript": LOWERED},
}
_HEADINGS = "part chapter section subsection subsubsection paragraph subparagraph title frametitle".split()
_SILENT = """label index cite citep citet autocite parencite vspace hspace includegraphics bibliography usepackage
    bibliographystyle documentclass author date thanks pagestyle thispagestyle color marginpar""".split()
_INCLUDES = ("input", "include", "subfile", "lstinputlisting")
_LAST_ARGUMENT = {"href": "{{", "textcolor": "[{{", "multicolumn": "{{{", "caption": "[{", "footnote": "[{"}
_NOT_PROSE = regex.compile(
    r"(?si)\\begin\{((?:verbatim|lstlisting|minted|comment|tikz\w*|picture|thebibliography)\*?)\}.*?\\end\{\1\}"
)
_DISPLAYS = regex.compile(r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math)\*?")
_DEFINITIONS = regex.compile(r"(?i)(?:definition|defn?|dfn|defi)\*?")
_TABLES = {"tabular": "[{", "longtable": "[{", "tabularx": "{[{", "tabular*": "{[{"}
_TEXT = LatexNodes2Text()


def read_latex(data: bytes, name: str, encoding: str | None = None) -> Reading:
    source = _NOT_PROSE.sub("\n\n", decode_document(data, name, encoding))
    theorems = regex.findall(r"\\newtheorem\*?\{(\w+)\}(?:\[\w+\])?\{([^{}]+)\}", source)
    body = regex.split(r"\\begin\{document\}", expanded(source))[-1].partition(r"\end{document}")[0]
    writer = _Writer(dict(theorems), [])
    try:
        writer.write(latexwalker.LatexWalker(body, _grammar(), tolerant_parsing=True).get_latex_nodes()[0], frozenset())
    except RecursionError:
        raise InputError(f"{name}: elements nest past the limit of {limits.NESTING}") from None
    except (latexwalker.LatexWalkerError, LookupError, AttributeError, TypeError) as error:
        raise InputError(f"{name}: is not LaTeX that can be read ({error})") from error
    return Reading(writer.finished(), warnings=tuple(dict.fromkeys(writer.warnings)))


def _grammar() -> Any:
    grammar = latexwalker.get_default_latex_context_db()
    macros = {
        **dict.fromkeys([*_SILENT, *_HEADINGS], "*[[{"),
        **dict.fromkeys(
            [
                *_INCLUDES,
                "ref",
                "eqref",
                "cref",
                "Cref",
                "autoref",
                "alert",
                "textsl",
                "textsuperscript",
                "textsubscript",
            ],
            "{",
        ),
        **_LAST_ARGUMENT,
    }
    environments = {**_TABLES, "minipage": "[{", "multicols": "{", "column": "{"}
    specs = {
        "macros": [MacroSpec(*item) for item in macros.items()],
        "environments": [EnvironmentSpec(*item) for item in environments.items()],
    }
    grammar.add_context_category("defextract", prepend=True, **specs)
    grammar.set_unknown_environment_spec(EnvironmentSpec("", "["))
    return grammar


def _arguments(node: Any) -> list[Any]:
    return [part for part in getattr(node.nodeargd, "argnlist", None) or () if part is not None]


class _Writer:
    """Gathers runs until something ends the paragraph."""

    def __init__(self, theorems: dict[str, str], warnings: list[str]) -> None:
        self.theorems, self.warnings = theorems, warnings
        self._elements: list[Element] = []
        self._notes: list[Element] = []
        self._runs: list[Run] = []
        self._kind: Kind = "paragraph"
        self._level = 0

    def finished(self) -> list[Element]:
        self._end()
        return self._elements

    def _end(self, kind: Kind | None = None) -> None:
        self._elements += [*paragraph(self._runs, kind or self._kind, self._level), *self._notes]
        self._runs, self._notes = [], []

    def _apart(self, nodes: Iterable[Any]) -> list[Element]:
        writer = _Writer(self.theorems, self.warnings)
        writer.write(nodes, frozenset())
        return writer.finished()

    def write(self, nodes: Iterable[Any], marks: frozenset[str]) -> None:
        for node in nodes:
            match node:
                case latexwalker.LatexCharsNode():
                    first, *others = regex.split(r"\n\s*\n", node.chars)
                    self._runs.append(Run(regex.sub(r"\s+", " ", first), marks))
                    for text in others:
                        self._end()
                        self._runs.append(Run(regex.sub(r"\s+", " ", text), marks))
                case latexwalker.LatexGroupNode():
                    self.write(node.nodelist, marks)
                case latexwalker.LatexMathNode():
                    space = [Run(" ")] * (node.displaytype == "display")
                    self._runs += [*space, *formula_runs(tex_math(node.latex_verbatim()), marks), *space]
                case latexwalker.LatexEnvironmentNode():
                    self._environment(node, marks)
                case latexwalker.LatexMacroNode() if node.macroname in _STYLES and not _arguments(node):
                    marks |= {_STYLES[node.macroname]}  # A switch, as in {\bf term}.
                case latexwalker.LatexMacroNode():
                    self._macro(node, marks)
                case latexwalker.LatexSpecialsNode():
                    self._runs.append(Run(_TEXT.node_to_text(node), marks))

    def _macro(self, node: Any, marks: frozenset[str]) -> None:
        name, last = node.macroname, _arguments(node)[-1:]
        if name in _HEADINGS or name in ("item", "par", "caption"):
            self._end()
            self.write(last, marks)
            self._end("heading" if name in _HEADINGS else "term" if name == "item" else None)
        elif name in _STYLES:
            self.write(last, marks | {_STYLES[name]})
        elif name == "footnote":
            self._notes += self._apart(last)
        elif name in ("\\", "newline"):
            self._runs.append(LINE_BREAK)
        elif name == "verb":
            self._runs.append(Run(node.nodeargd.verbatim_text, marks | {CODE}))
        elif name in _INCLUDES:
            self.warnings.append("it includes other files, which are not opened; name them too")
        elif name.lower().endswith("ref") and name != "href":
            self._runs.append(Run("[ref]", marks))
        elif name in _SILENT:
            if self._runs and name != "label":
                self._runs[-1] = self._runs[-1]._replace(text=self._runs[-1].text.rstrip("\xa0"))
        elif (
            name not in _LAST_ARGUMENT
            and not any(getattr(part, "nodelist", [])[1:] for part in last)
            and (text := _TEXT.node_to_text(node))
        ):
            self._runs.append(Run(text + node.macro_post_space[:1] * (not last), marks))
        else:
            self.write(last, marks)
            self._runs.append(Run(node.macro_post_space[:1] * (not last)))

    def _environment(self, node: Any, marks: frozenset[str]) -> None:
        name = node.environmentname
        if _DISPLAYS.fullmatch(name):
            self._runs += [Run(" "), *formula_runs(tex_math(node.latex_verbatim())), Run(" ")]
            return
        self._end()
        outer = self._kind, self._level
        if name in _TABLES:
            self._elements.append(Table([[self._apart(cell) for cell in row] for row in _rows(node.nodelist)]))
            return
        if name in ("itemize", "enumerate", "description"):
            self._kind, self._level = "item", self._level + 1
        elif title := self.theorems.get(name, "Definition" if _DEFINITIONS.fullmatch(name) else ""):
            # As it is printed: "Definition (Open set). A set is ...".
            self._runs.append(Run(title))
            for given in _arguments(node):
                self._runs.append(Run(" ("))
                self.write([given], marks)
                self._runs.append(Run(")"))
            self._runs.append(Run(". "))
        nodes = list(node.nodelist)
        if name in ("frame", "block") and nodes and isinstance(nodes[0], latexwalker.LatexGroupNode):
            self.write([nodes.pop(0)], marks)
            self._end("heading")
        self.write(nodes, marks)
        self._end()
        self._kind, self._level = outer


def _rows(nodes: Iterable[Any]) -> list[list[list[Any]]]:
    rows: list[list[list[Any]]] = [[[]]]
    for node in nodes:
        if getattr(node, "macroname", "") == "\\":
            rows.append([[]])
        elif getattr(node, "specials_chars", "") == "&":
            rows[-1].append([])
        else:
            rows[-1][-1].append(node)
    return rows
