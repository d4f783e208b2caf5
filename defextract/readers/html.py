"""HTML. Markdown, notebooks and EPUB are read through it too."""

from collections.abc import Iterator

import regex
from lxml import etree

from defextract import limits
from defextract.errors import InputError
from defextract.files import decode
from defextract.readers.layout import is_term_table, labelled
from defextract.text.document import KEY_TERM, LABEL, Block, BlockKind, Document, Run

_NOT_PROSE = frozenset(
    "head script style noscript template nav footer pre svg math button select textarea iframe object rt rp".split()
)
_NOT_PROSE_ROLES = frozenset("navigation banner contentinfo search menu doc-toc doc-pagebreak doc-index".split())
_NOT_PROSE_NAMES = regex.compile(
    r"(?i)(?:^|\s)(?:(?:site-|main-|top-?)?(?:nav|navbar|navigation|menu|footer)|breadcrumbs?|toc|headerlink|sr-only"
    r"|visually-hidden|pagenum|mw-editsection|cookie-\w+)(?:\s|$)"
)
_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6", "summary"], "heading"),
    **dict.fromkeys(["li", "dt", "dd"], "item"),
}
_BLOCKS = frozenset(
    """html body main article section aside header div p blockquote ul ol dl table thead tbody tfoot tr td th caption
    figure figcaption details hr address center fieldset form""".split()
).union(_KINDS)
_TAG_MARKS = {
    **{"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "dfn": LABEL},
    **dict.fromkeys(["code", "tt", "kbd", "samp"], "code"),
}
_CSS_MARKS = {
    "bold": regex.compile(r"font-weight\s*:\s*(?:(?P<on>bold|[6-9]00)|\w)", regex.I),
    "italic": regex.compile(r"font-style\s*:\s*(?:(?P<on>italic|oblique)|\w)", regex.I),
    "smallcaps": regex.compile(r"font-variant(?:-caps)?\s*:\s*(?:(?P<on>(?:all-)?small-caps)|\w)", regex.I),
}
_HIDDEN = regex.compile(r"display\s*:\s*none", regex.I)
_CLASS_SELECTOR = regex.compile(r"\s*\w*\.([\w-]+)\s*")
_DECLARED = regex.compile(rb"""<(?:meta[^<>]{0,200}charset|\?xml[^<>]{0,99}encoding)\s*=\s*["']?([\w-]+)""", regex.I)


def read_html(data: bytes, name: str, encoding: str | None = None) -> Document:
    return Document.of(html_blocks(decode_html(data, name, encoding), name), name)


def decode_html(data: bytes, name: str, encoding: str | None) -> str:
    """A page's own declaration of its encoding is part of the format. A byte-order mark overrides it."""
    if not encoding and not data.startswith(b"\xef\xbb\xbf") and (declared := _DECLARED.search(data, 0, 4096)):
        encoding = declared[1].decode().lower()
        encoding = "cp1252" if encoding in ("iso-8859-1", "latin1", "us-ascii") else encoding  # As browsers do.
    return decode(data, name, encoding)


def html_blocks(text: str, name: str, css: str = "") -> list[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser) if text.strip() else None
    if root is None:
        return []
    walker = _Walker(name, css + "".join(style.text or "" for style in root.iter("style")))
    mains = [e for e in root.iter() if e.tag == "main" or e.get("role") == "main"]
    walker.has_main = len(mains) == 1
    return list(walker.blocks(mains[0] if walker.has_main else root, frozenset(), "paragraph", 0))


class _Walker:
    def __init__(self, name: str, css: str) -> None:
        self.name, self.has_main = name, False
        self.class_styles = {"smallcaps": "font-variant:small-caps", "smcap": "font-variant:small-caps"}
        for rule in regex.sub(r"(?s)/\*.*?(?:\*/|$)", "", css).split("}"):
            selectors, _, style = rule.partition("{")
            for selector in selectors.rpartition(";")[2].split(","):
                if match := _CLASS_SELECTOR.fullmatch(selector):
                    self.class_styles[match[1]] = f"{style};{self.class_styles.get(match[1], '')}"

    def blocks(self, element: etree._Element, marks: frozenset[str], kind: BlockKind, depth: int) -> Iterator[Block]:
        runs: list[Run] = []
        for piece in self._pieces(element, marks, kind, depth):
            if isinstance(piece, Run):
                runs.append(piece)
            else:
                yield from _lines(runs, kind)
                yield piece
                runs = []
        yield from _lines(runs, kind)

    def _pieces(
        self, element: etree._Element, marks: frozenset[str], kind: BlockKind, depth: int
    ) -> Iterator[Run | Block]:
        if depth > limits.NESTING:
            raise InputError(f"{self.name}: elements nest past the limit of {limits.NESTING}")
        yield _run(element.text, marks)
        for child in element:
            if child.tag == "br":
                yield Run("\n")
            elif not self._is_prose(child):
                yield Block("") if child.tag == "pre" else Run("")
            elif child.tag in _BLOCKS:
                yield Block("")  # Even an empty block parts the text around it.
                yield from self._structure(child, self._marks(child, marks), _KINDS.get(child.tag, kind), depth + 1)
            else:
                yield from self._pieces(child, self._marks(child, marks), kind, depth + 1)
            yield _run(child.tail, marks)

    def _structure(
        self, element: etree._Element, marks: frozenset[str], kind: BlockKind, depth: int
    ) -> Iterator[Block]:
        def content(part: etree._Element) -> list[Block]:
            return list(self.blocks(part, self._marks(part, marks), "paragraph", depth + 1))

        if element.tag == "dl":
            terms: list[list[Block]] = []
            for part in _children(element, ("dt", "dd"), through=("div",)):
                if part.tag == "dt":
                    terms.append(content(part))
                else:
                    meaning = content(part)
                    yield from ((block for term in terms for block in labelled(term, meaning)) if terms else meaning)
                    terms = []
            if next(element.iter("dd"), None) is not None:
                return
        elif element.tag == "table" and next(element.iterdescendants("table"), None) is None:
            lines = [_children(row, ("td", "th")) for row in element.iter("tr")]
            rows = [[content(cell) for cell in line] for line in lines if any(cell.tag == "td" for cell in line)]
            if is_term_table(rows):
                yield from (block for row in rows if len(row) == 2 for block in labelled(*row))
                return
        yield from self.blocks(element, marks, kind, depth)

    def _is_prose(self, element: etree._Element) -> bool:
        if element.tag in _NOT_PROSE or element.tag in ("del", "s", "strike") or element.get("hidden") is not None:
            return False
        if element.tag == "header" and not self.has_main and next(element.iter("nav"), None) is not None:
            return False
        if element.tag == "sup" and next(element.iter("a"), None) is not None:  # A footnote's number.
            return False
        names = "" if element.tag in ("body", "html") else element.get("class", "")
        return not (
            element.get("role") in _NOT_PROSE_ROLES
            or _NOT_PROSE_NAMES.search(names)
            or (element.tag == "div" and element.get("id") in ("nav", "navigation", "menu", "footer", "toc"))
            or _HIDDEN.search(element.get("style", ""))
        )

    def _marks(self, element: etree._Element, inherited: frozenset[str]) -> frozenset[str]:
        marks = inherited | {_TAG_MARKS[element.tag]} if element.tag in _TAG_MARKS else inherited
        classes = element.get("class", "").split()
        if element.tag == "dfn" or "term" in classes:
            marks |= {KEY_TERM}
        if style := element.get("style", "") + "".join(f";{self.class_styles.get(name, '')}" for name in classes):
            for mark, pattern in _CSS_MARKS.items():
                if match := pattern.search(style):
                    marks = marks | {mark} if match["on"] else marks - {mark}
        return marks


def _children(element: etree._Element, tags: tuple[str, ...], through: tuple[str, ...] = ()) -> list[etree._Element]:
    return [part for child in element for part in (child if child.tag in through else [child]) if part.tag in tags]


def _run(text: str | None, marks: frozenset[str]) -> Run:
    # A hyphen at the end of a source line may be a broken word, which cleaning mends.
    return Run(regex.sub(r"(?<![-\s])[ \t\r\n]+", " ", text or ""), marks)


def _lines(runs: list[Run], kind: BlockKind) -> Iterator[Block]:
    """A <br> parts blocks where it is doubled or a styled or labelled line follows; otherwise it only wraps."""
    start = 0
    for at, run in enumerate(runs):
        if run == Run("\n"):
            following = next((later for later in runs[at + 1 : at + 5] if later.text.strip(" ")), Run("\n"))
            opens = following.text.lstrip()[:1].isupper() and (
                following.marks or regex.match(r"[^.]{2,40}: ", following.text)
            )
            if following.text == "\n" or opens:
                yield from _block(runs[start:at], kind)
                start = at + 1
    yield from _block(runs[start:], kind)


def _block(runs: list[Run], kind: BlockKind) -> Iterator[Block]:
    if any(run.text.strip() for run in runs):
        yield Block.of(runs, kind)
