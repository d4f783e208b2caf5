"""The DEFT corpus: token files with BIO tags, and the shared task's sentence files."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import regex

from defextract.corpora.corpus import Corpus
from defextract.errors import InputError
from defextract.files import PathLike

SENTENCE_LINE = regex.compile(r'\s*"(?P<text>.*)"\t\s*"?(?P<label>[01])"?\s*')
_PARAGRAPH_NUMBER = regex.compile(r"^\d+ ?\.(?: |$)")
_TAG = regex.compile(r"O|[BI]-[\w-]+")


class _Token(NamedTuple):
    word: str
    start: int
    end: int
    role: str


def read_deft(text: str, path: PathLike) -> Corpus:
    lines = list(enumerate(text.split("\n"), 1))
    first = next((line for _, line in lines if line.strip()), "")
    return _sentence_file(lines, path) if first.count("\t") < 4 else _token_file(lines, path)


def _sentence_file(lines: list[tuple[int, str]], path: PathLike) -> Corpus:
    corpus = Corpus()
    for number, line in lines:
        if not line.strip():
            continue
        if not (match := SENTENCE_LINE.fullmatch(line)):
            raise InputError(f'{path}, line {number}: expected "sentence", a tab, and "0" or "1"; got {line[:60]!r}')
        if sentence := _PARAGRAPH_NUMBER.sub("", " ".join(match["text"].split())):
            corpus.sentences.append(sentence)
            corpus.labels.append(int(match["label"]))
    return corpus


def _token_file(lines: list[tuple[int, str]], path: PathLike) -> Corpus:
    corpus = Corpus()
    for filled, group in groupby(lines, lambda line: bool(line[1].strip())):
        tokens = list(_tokens(group, path)) if filled else []
        if len(tokens) > 1 and tokens[0].word.isdigit() and tokens[1].word == ".":
            tokens = tokens[2:]  # A paragraph's number is no part of the text.
        if tokens:
            _add(tokens, corpus)
    return corpus


def _tokens(lines: Iterator[tuple[int, str]], path: PathLike) -> Iterator[_Token]:
    for number, line in lines:
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) < 5 or not (cells[2].isdecimal() and cells[3].isdecimal() and _TAG.fullmatch(cells[4])):
            raise InputError(f"{path}, line {number}: expected token, file, start, end and tag; got {line[:60]!r}")
        yield _Token(cells[0], int(cells[2]), int(cells[3]), cells[4])


def _add(tokens: list[_Token], corpus: Corpus) -> None:
    text, previous = "", None
    spans: dict[str, list[tuple[int, int]]] = {"Term": [], "Definition": []}
    for token in tokens:
        text += " " if previous and previous.end != token.start else ""
        if (own := spans.get(token.role[2:])) is not None:
            continues = token.role[0] == "I" and previous and previous.role[2:] == token.role[2:]
            own.append((own.pop()[0] if continues else len(text), len(text) + len(token.word)))
        text, previous = text + token.word, token
    corpus.sentences.append(text)
    corpus.labels.append(int(bool(spans["Definition"])))
    corpus.terms.append(spans["Term"])
    corpus.definitions.append(spans["Definition"])
