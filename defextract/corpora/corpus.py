"""A labelled corpus."""

from dataclasses import dataclass, field
from typing import Any

from defextract.text.document import Document

CATEGORIES = ("is-a", "verb", "punctuation", "layout", "anaphora", "other")


@dataclass
class Corpus:
    """Sentences (strings or tagged) and their 0/1 labels, in parallel lists.

    The other lists are empty unless the format has them:
    `categories` holds each definition's category; `groups` is equal for the sentences of one definition;
    `terms` and `definitions` hold character ranges of each sentence. A corpus of documents whose key terms
    are marked has `documents`, and labels each sentence by whether it holds one.
    """

    sentences: list[Any] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    categories: list[str | None] = field(default_factory=list)
    groups: list[str | None] = field(default_factory=list)
    terms: list[list[tuple[int, int]]] = field(default_factory=list)
    definitions: list[list[tuple[int, int]]] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.sentences)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences, {sum(self.labels):,} of them definitions>"
