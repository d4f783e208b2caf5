"""Every candidate term of a document, with its facts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from defextract.text.candidates import Candidate, candidates
from defextract.text.document import LABEL
from defextract.text.facts import BORROWED, FACT_INDEX, fact_matrix
from defextract.text.outline import Flags, Outline
from defextract.text.references import joined_sentences
from defextract.text.sentence import Sentence
from defextract.text.terms import Phrases, Terms


@dataclass(frozen=True)
class Mentions:
    """Parallel lists, one item a mention. `positions` number the document's sentences."""

    sentences: list[Sentence]
    positions: list[int]
    candidates: list[Candidate]
    keys: list[str]
    facts: Flags

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, rows: Sequence[int]) -> "Mentions":
        return Mentions(
            [self.sentences[row] for row in rows],
            [self.positions[row] for row in rows],
            [self.candidates[row] for row in rows],
            [self.keys[row] for row in rows],
            self.facts[:, np.asarray(rows, int)],
        )


def find_mentions(document: Sequence[Sentence]) -> Mentions:
    """Mentions in headings inform the facts, but are left out, like any that stand alone: they define nothing."""
    found = [candidates(sentence) for sentence in document]
    rows = [(number, document[number], c) for number, group in enumerate(found) for c in group]
    plain = len(rows)
    rows += joined_sentences(document, found)
    positions, sentences, spans = ([row[column] for row in rows] for column in range(3))
    # The joined sentences follow the document's own.
    outline = Outline([*document, *(sentence for _, sentence, _ in rows[plain:])])
    numbers = [*(number for number, _, _ in rows[:plain]), *range(len(document), len(outline.sentences))]
    terms = Terms(outline, Phrases.of(outline, zip(numbers, spans, strict=True)))  # type: ignore[arg-type]
    keys, facts = terms.keys, fact_matrix(terms, np.array(positions, int))
    facts[FACT_INDEX[BORROWED], plain:] = True
    # An author who styles key terms throughout doesn't mean every heading as one.
    headed = [row for row in range(plain, len(rows)) if document[rows[row][0]].place.kind == "heading"]
    if headed and facts[FACT_INDEX["keyed"], 0]:
        for name, holds in (("styled", False), ("label", False), ("unstyled", True)):
            facts[FACT_INDEX[name], headed] = holds
    everything = Mentions(sentences, positions, spans, keys, facts)  # type: ignore[arg-type]
    return everything.take(
        [row for row, (_, s, c) in enumerate(rows) if s.place.kind != "heading" and _has_company(s, c)]
    )


def _has_company(sentence: Sentence, candidate: Candidate) -> bool:
    if len(sentence) - (candidate.end - candidate.start) > 8:
        return True
    rest = sentence.tokens[: candidate.start] + sentence.tokens[candidate.end :]
    return sum(len(token.word) > 1 and token.word[0].isalpha() for token in rest) >= (
        1 if candidate.style == LABEL else 2
    )
