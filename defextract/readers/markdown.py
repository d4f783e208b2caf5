"""Markdown, and the Markdown cells of Jupyter notebooks."""

import json

import regex
from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from defextract import limits
from defextract.errors import InputError
from defextract.files import decode
from defextract.readers.html import html_blocks
from defextract.text.document import Block, Document

# Pandoc's fences around a box, TOML front matter, displayed formulas, and attributes such as {#id}.
_NOT_PROSE = regex.compile(
    r"^:{3,}.*$|\A\+\+\+\n(?s:.*?)\n\+\+\+$|^\$\$(?:[^$\n]|\n(?!\n))*+\$\$[ ]*$|\{[#.:][^{}\n]*\}$",
    regex.MULTILINE,
)


def read_markdown(data: bytes, name: str, encoding: str | None = None) -> Document:
    return Document.of(_blocks(decode(data, name, encoding), name), name)


def read_notebook(data: bytes, name: str, encoding: str | None = None) -> Document:
    text = decode(data, name)  # The format prescribes UTF-8.
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{name}: not a Jupyter notebook of format 4, or a damaged one ({error})") from error
    return Document.of((block for cell in cells for block in _blocks(cell, name)), name)


def _blocks(text: str, name: str) -> list[Block]:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 1}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(deflist_plugin).use(footnote_plugin)
    # Pasted text often has a no-break space after a bullet, where Markdown wants a plain one.
    text = _NOT_PROSE.sub("", text.lstrip("\n").replace("\xa0", " "))
    try:
        page = parser.render(text)
    except RecursionError:
        raise InputError(f"{name}: elements nest past the limit of {limits.NESTING}") from None
    return html_blocks(page, name)
