"""Plain text, with its hard wraps, bare headings, bullets and _emphasis_."""

from collections.abc import Iterator

import regex

from defextract.files import decode
from defextract.text.document import HIDDEN, Block, BlockKind, Document, Mark

_LINE = regex.compile(r"[^\r\n\f\v\u2028\u2029]*(?:\r\n|[\r\n\f\v\u2028\u2029]|$)")
_BULLET = regex.compile(r"\s*(?:[•◦▪‣·●]\s*|[-*+–]\s+|\(?(?:\d{1,2}|[a-z])[.)]\s+(?=[\p{Lu}*_]))")
_HASHES = regex.compile(r"\s*#{1,6}\s+")
_LABELLED = regex.compile(r"\s*\w[\w '’()/-]{0,40}(?::| [-–—]{1,2})\s+\w")
_RULER = regex.compile(r"[\s=*_~#-]*")
_EMPHASIS = regex.compile(r"(?<![\w*])(\*\*|__|_|\*)(?=\w)([^*_]{1,200}?)(?<=\S)\1(?![\w*])")
_ENDS_A_SENTENCE = regex.compile(r"(?r)[.!?:;,][\"'”’)\]*_]*\s*")
_STATEMENT = regex.compile(r"\b(?:is|are|means|refers)\b(?: \S+){2}|(?::| [-–—]{1,2}) (?:\S+ )+\p{Ll}{4,}\b")
_SMALL_WORDS = frozenset("a an and as at by for from in its of on or the their to with".split())
_MOST_HEADING_WORDS = 10


def read_plain(data: bytes, name: str, encoding: str | None = None) -> Document:
    return plain_document(decode(data, name, encoding), name)


def plain_document(text: str, name: str | None = None) -> Document:
    spans = list(_block_spans(text))
    blocks = [_block(text[start:end]) for start, end in spans]
    # "Term: text" lines are a list even without bullets, if they touch or are most of the text.
    labelled = [is_labelled(block) for block in blocks]
    everywhere = 2 * sum(labelled) >= len(blocks)
    for at in range(1, len(blocks)):
        if labelled[at - 1] and labelled[at] and (everywhere or text.count("\n", spans[at - 1][1], spans[at][0]) < 2):
            blocks[at - 1 : at + 1] = [block._replace(kind="item") for block in blocks[at - 1 : at + 1]]
    return Document(text, tuple(blocks), tuple(start for start, _ in spans), name)


def is_labelled(block: Block) -> bool:
    """Whether it is a paragraph of the form "Term: text"."""
    label = _LABELLED.match(block.text)
    return block.kind == "paragraph" and label is not None and len(label[0].split()) <= 6


def _block_spans(text: str) -> Iterator[tuple[int, int]]:
    start, end, previous = None, 0, ""
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        blank = _RULER.fullmatch(line)
        if start is not None and (blank or _parts(previous, line, opening=end - len(previous) == start)):
            yield start, end
            start = None
        if not blank:
            start = match.start() if start is None else start
            end, previous = match.start() + len(line), line
    if start is not None:
        yield start, end


def _parts(previous: str, line: str, opening: bool) -> bool:
    """Whether a single line break parts two blocks, where most only wrap a line."""
    closed = bool(_ENDS_A_SENTENCE.match(previous))
    if _HASHES.match(previous) or _HASHES.match(line):
        return True
    if bullet := _BULLET.match(line):
        return closed or len(previous) < 50 or bool(_BULLET.match(previous)) or bullet[0].strip() not in "-–+*"
    if _LABELLED.match(line) and (_LABELLED.match(previous) or (closed and line.lstrip()[0].isupper())):
        return True
    if not line.lstrip()[0].isupper():
        return False
    if opening and not closed and _is_heading(previous):
        words = previous.split()
        opener = line.split()[0] in ("A", "An", "The", "It", "This", "In")
        return words[-1].lower() not in _SMALL_WORDS and (_in_title_case(words) or (opener and len(words) <= 5))
    return closed and _is_heading(line) and line.isupper()


def _in_title_case(words: list[str]) -> bool:
    return all(not word[0].islower() or word in _SMALL_WORDS for word in words)


def _is_heading(text: str) -> bool:
    words = text.split()
    if len(words) > _MOST_HEADING_WORDS or _STATEMENT.search(text) or words[0][0].islower():
        return False
    if not _ENDS_A_SENTENCE.match(text):
        return True
    return text.rstrip()[-1] in ".?" and _in_title_case(words) and "\n" not in text


def _block(text: str) -> Block:
    marks = []
    kind: BlockKind = "heading" if _is_heading(text) else "paragraph"
    if prefix := _HASHES.match(text) or _BULLET.match(text):
        marks.append(Mark(0, prefix.end(), HIDDEN))
        kind = "heading" if "#" in prefix[0] or (kind == "heading" and prefix[0].strip()[0].isdigit()) else "item"
    for match in _EMPHASIS.finditer(text):
        start, end = match.span(2)
        style = "bold" if len(match[1]) == 2 else "italic"
        marks += [Mark(match.start(), start, HIDDEN), Mark(start, end, style), Mark(end, match.end(), HIDDEN)]
    return Block(text, kind, tuple(marks))


def guessed_kind(text: str) -> BlockKind:
    """The kind that a block would be given if it came as plain text."""
    return _block(text).kind
