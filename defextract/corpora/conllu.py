"""CoNLL-U. A comment `# label = 1` above a sentence gives its label."""

from collections.abc import Iterator
from itertools import groupby

from defextract.corpora.corpus import Corpus, as_category, as_label
from defextract.errors import InputError
from defextract.files import PathLike, read_text
from defextract.text.sentence import Sentence, shared_token
from defextract.text.tagsets import tagset_of


def read_conllu(path: PathLike, encoding: str | None = None) -> list[Sentence]:
    """The tagged sentences of a file: with XPOS where that holds Penn tags, otherwise with UPOS."""
    return [sentence for sentence, _, _ in _commented_sentences(path, encoding)]


def read_labelled_conllu(path: PathLike, encoding: str | None) -> Corpus:
    corpus = Corpus()
    for sentence, comments, number in _commented_sentences(path, encoding):
        if "label" not in comments:
            raise InputError(f'{path}, line {number}: this sentence needs a comment "# label = 1" or "# label = 0"')
        corpus.sentences.append(sentence)
        corpus.labels.append(as_label(comments["label"], f"{path}, line {number}"))
        corpus.categories.append(as_category(comments.get("category", "")))
    return corpus


def _commented_sentences(path: PathLike, encoding: str | None) -> Iterator[tuple[Sentence, dict[str, str], int]]:
    """Each sentence with its `# name = value` comments and its first line's number."""
    lines = enumerate(read_text(path, encoding).split("\n"), 1)
    parsed = [_parse(list(group), path) for filled, group in groupby(lines, lambda x: bool(x[1].strip())) if filled]
    penn = tagset_of(row[4] for rows, _, _ in parsed for row in rows) == "penn"
    for rows, comments, number in parsed:
        tags = [row[4 if penn else 3] for row in rows]
        tokens = [
            shared_token(row[1], "" if tag == "_" else tag, row[1].lower() if row[2] == "_" else row[2])
            for row, tag in zip(rows, tags, strict=True)
        ]
        if rows:
            yield Sentence.of(tokens, ["SpaceAfter=No" not in row[9] for row in rows]), comments, number


def _parse(lines: list[tuple[int, str]], path: PathLike) -> tuple[list[list[str]], dict[str, str], int]:
    rows, comments = [], {}
    for number, line in lines:
        if line.startswith("#"):
            name, _, value = line[1:].partition("=")
            comments[name.strip().lower()] = value.strip()
        elif len(row := line.strip().split("\t")) != 10:
            raise InputError(f"{path}, line {number}: expected 10 tab-separated columns, found {len(row)}")
        elif row[0].isdigit():
            rows.append(row)
        elif not row[0].replace("-", "").replace(".", "").isdigit():  # Ranges and empty nodes are not words.
            raise InputError(f"{path}, line {number}: expected a word's number; got {row[0][:20]!r}")
    return rows, comments, lines[0][0]
