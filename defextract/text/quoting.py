"""From places in an outline back to the document's words and offsets."""

from itertools import groupby

from defextract.text.sequence import TokenSequence


class Quotation:
    """The whole sentences that hold some places, as one text."""

    def __init__(self, sequence: TokenSequence, *ranges: tuple[int, int]) -> None:
        self.sequence = sequence
        self.first, self.last = sequence.numbers_of(*ranges)
        self.sentences = sequence.sentences[self.first : self.last + 1]
        self.text = " ".join(sentence.text for sentence in self.sentences)

    def _pieces(self, start: int, end: int) -> list[tuple[int, int, int]]:
        """For each sentence that these places reach into: its index, and a range of its tokens."""
        firsts = self.sequence.openings[self.first : self.last + 1]
        pieces = [
            (at, max(start - first, 0), min(end - first, len(self.sentences[at]))) for at, first in enumerate(firsts)
        ]
        return [(at, low, high) for at, low, high in pieces if low < high]

    def characters(self, start: int, end: int) -> tuple[int, int] | None:
        """The range of `text` that shows these places, if it shows any."""
        if not (pieces := self._pieces(start, end)):
            return None
        (first, low, _), (last, _, high) = pieces[0], pieces[-1]
        before = [sum(len(sentence.text) + 1 for sentence in self.sentences[:at]) for at in (first, last)]
        return before[0] + self.sentences[first].starts[low], before[1] + self.sentences[last].ends[high - 1]

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        spans = [self.sentences[at].source_span(low, high) for at, low, high in self._pieces(start, end)]
        return spans[0][0], spans[-1][1]

    def words(self, start: int, end: int) -> str:
        """The words at these places. A semicolon parts the lines of a list that have no punctuation of their own."""
        text = ""
        for at, low, high in self._pieces(start, end):
            if text:
                is_open = text[-1].isalnum() and text.rpartition(" ")[2] not in ("and", "or") and len(text) > 5
                text += "; " if is_open else " "
            text += self.sentences[at].phrase(low, high)
        return text

    def bracketed(self, term: tuple[int, int], span: tuple[int, int] | None) -> str:
        """The text with the term in ⟦ ⟧, and the defining words in « »."""
        signs = [(self.characters(*places), pair) for places, pair in ((span, "«»"), (term, "⟦⟧")) if places]
        edges = [
            (at, "⟧»«⟦".index(sign), sign) for found, pair in signs for at, sign in zip(found or (), pair, strict=False)
        ]
        text = self.text
        for at, _, sign in sorted(edges, reverse=True):
            text = text[:at] + sign + text[at:]
        return text

    def context(self) -> str:
        """With a sentence more on each side, and a line for each block."""
        before, after = (
            self.sequence.sentences[max(self.first - 1, 0) : self.first],
            self.sequence.sentences[self.last + 1 : self.last + 2],
        )
        shown = [
            *(s for s in before if s.place.kind != "heading"),
            *self.sentences,
            *(s for s in after if s.place.kind != "heading"),
        ]
        return "\n".join(" ".join(map(str, run)) for _, run in groupby(shown, lambda sentence: sentence.place.block))
