"""Small pieces of HTML in which a document's text stays text."""

import itertools
from collections.abc import Iterable, Sequence
from html import escape

import regex

_FORBIDDEN = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Html(str):
    """A string that is markup already."""


def printable(text: str) -> str:
    """Without the characters that XML forbids and that terminals obey."""
    return _FORBIDDEN.sub("", text)


def html(value: object) -> Html:
    return value if isinstance(value, Html) else Html(escape(printable(str(value))))


def element(tag: str, *content: object) -> Html:
    return Html(f"<{tag}>{''.join(map(html, content))}</{tag.split()[0]}>")


def highlight(text: str, term: tuple[int, int] | None = None, matched: Iterable[tuple[int, int]] = ()) -> Html:
    """The text with the term in bold and the matched words marked."""
    matched = list(matched)
    cuts = sorted({0, len(text), *(term or ()), *(at for span in matched for at in span)})
    pieces = []
    for start, end in itertools.pairwise(cuts):
        piece = html(text[start:end])
        if term and term[0] <= start < term[1]:
            piece = element("b", piece)
        pieces.append(element("mark", piece) if any(a <= start < b for a, b in matched) else piece)
    return Html("".join(pieces))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], caption: object = "") -> Html:
    left = 'style="text-align:left"'
    head = element("tr", *(element(f"th {left}", name) for name in header))
    body = [element("tr", *(element(f"td {left}", cell) for cell in row)) for row in rows]
    # Jupyter would typeset the text between two dollar signs as mathematics.
    return element('table class="tex2jax_ignore mathjax_ignore"', element(f"caption {left}", caption), head, *body)
