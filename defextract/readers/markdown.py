"""Markdown, with the admonitions and links of its common dialects, and the Markdown cells of Jupyter notebooks."""

import json
from functools import cache
from html import escape
from typing import Any

import regex
from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from defextract import limits
from defextract.errors import InputError
from defextract.files import check_length, decode
from defextract.readers.html import html_elements
from defextract.readers.structure import Element, Reading

# Front matter opens with a key. Otherwise the dashes are a rule, and what follows them is text.
_FRONT_MATTER = regex.compile(
    r"\A(?:---\n(?:#.*\n|\n)*[\w\"'-][\w\"' -]{0,40}:(?s:.*?)\n(?:---|\.\.\.)|\+\+\+\n(?s:.*?)\n\+\+\+)[ ]*$", regex.M
)
# Fences around a box, the head of a callout, and attributes such as {#id}.
_NOT_PROSE = regex.compile(r"^:{3,}.*$(?:\n:[\w-]+:.*$)*|(?<=^> ?)\[![\w-]+\][-+]?|\{[#.:][^{}\n]*\}$", regex.MULTILINE)
_WIKI_LINK = regex.compile(r"(`+).*?\1|!\[\[[^\[\]]+\]\]|\[\[(?:[^\[\]|\n]+\\?\|)?(?P<shown>[^\[\]|\n]+)\]\](?!\()")
_EMBEDDED = regex.compile(r"data:[\w/+.-]+;base64,[\w+/=]+")
_DIRECTIVE = regex.compile(r"\{(?P<name>[\w:-]+)\} *(?P<title>.*)")
_NO_PROSE_DIRECTIVES = regex.compile(
    r"code|literal|toctree|include|raw|eval|image|mermaid|graphviz|^(?:r|python|bash|sql|julia)$"
)
_TARGET = regex.compile(r"\s*<[^<>]*>$")


def read_markdown(data: bytes, name: str, encoding: str | None = None) -> Reading:
    return Reading(_elements(decode(data, name, encoding), name))


def read_notebook(data: bytes, name: str, encoding: str | None = None) -> Reading:
    text = decode(data, name)  # The format prescribes UTF-8.
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{name}: not a Jupyter notebook of format 4, or a damaged one ({error})") from error
    check_length(_EMBEDDED.sub("", "".join(cells)), name)
    return Reading([element for cell in cells for element in _elements(cell, name)])


def _elements(text: str, name: str) -> list[Element]:
    check_length(text := _EMBEDDED.sub("", text), name)
    # Pasted text often has a no-break space after a bullet, where Markdown wants a plain one.
    text = _FRONT_MATTER.sub("", text.lstrip("\n").replace("\xa0", " "))
    text = _WIKI_LINK.sub(lambda link: link[0] if link[1] else link["shown"] or "", _NOT_PROSE.sub("", text))
    try:
        return html_elements(_parser().render(text), name)
    except RecursionError:
        raise InputError(f"{name}: elements nest past the limit of {limits.NESTING}") from None


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 1}).enable(["table", "strikethrough"])
    for plugin in (deflist_plugin, footnote_plugin, admon_plugin, amsmath_plugin, myst_role_plugin):
        parser.use(plugin)
    # As in Pandoc, "$5 or $6" is no formula.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_blank_lines=False, double_inline=True)
    parser.add_render_rule("softbreak", lambda *_: "<br data-wrap>")
    parser.add_render_rule("fence", _fence)
    parser.add_render_rule("myst_role", _role)
    return parser


def _fence(renderer: Any, tokens: Any, at: int, options: Any, environment: Any) -> str:
    """Code is dropped. MyST also fences prose, as in ```{note}."""
    body, directive = tokens[at].content, _DIRECTIVE.fullmatch(tokens[at].info.strip())
    if (directive["name"] if directive else tokens[at].info.strip()) == "math":
        return f'<div class="math">{escape(body)}</div>'
    if not directive or _NO_PROSE_DIRECTIVES.search(directive["name"]):
        return "<pre></pre>"
    body = regex.sub(r"\A(?:---\n(?s:.*?)\n---\n|(?::[\w-]+:.*\n)+)", "", body)
    if directive["name"] == "glossary":
        body = regex.sub(r"(?m)(?<=^\S.*\n) +", ": ", body)
    title = "" if directive["name"] == "figure" else directive["title"]
    return f"<div>{_parser().render(title)}{_parser().render(body)}</div>"


def _role(renderer: Any, tokens: Any, at: int, options: Any, environment: Any) -> str:
    tags = {"math": 'span class="math"', "dfn": "dfn", "sup": "sup", "sub": "sub", "code": "code"}
    tag = tags.get(tokens[at].meta["name"], "span")
    content = tokens[at].content if tag != "span" else _TARGET.sub("", tokens[at].content)
    return f"<{tag}>{escape(content)}</{tag.split()[0]}>"
