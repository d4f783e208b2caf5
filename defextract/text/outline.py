"""A document's tokens end to end, with a shallow parse: a letter for each token, and the skeleton of each sentence."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np
import regex
from numpy.typing import NDArray

from defextract.text.document import CODE, FORMULA
from defextract.text.lexicon import fold
from defextract.text.repairs import repaired
from defextract.text.sentence import Sentence, Token
from defextract.text.tagsets import WORD_CLASSES

Places = NDArray[Any]  # Indexes of an outline's tokens.
Flags = NDArray[np.bool_]
Classes = Mapping[str, frozenset[str]]  # The lemmas of each named class of words.
T = TypeVar("T")

BREAK_WORD = " BREAK "  # No tokeniser yields it.
BREAK_MARKS = {
    "new-block": "the start of a paragraph, item or heading",
    "before-heading": "the start of a heading",
    "after-heading": "the end of a heading",
    "before-item": "the start of a list item",
}

# Patterns over these letters stand in for a parser. "|" is a break between sentences, and "_" any other token.
_TAG_LETTERS = {
    "D": "DT PDT PRP$ DET",
    "J": "JJ JJR JJS ADJ",
    "N": "NN NNS NNP NNPS FW NOUN PROPN",
    "#": "CD NUM",
    "G": "VBG",
    "P": "VBN",
    "V": "VBZ VBP VBD VERB AUX",  # Finite, like B, which is a form of "be", and M.
    "M": "MD",
    "v": "VB",
    "R": "RB RBR RBS ADV",
    "I": "IN TO RP ADP",
    "W": "WDT WP WP$ WRB",
    "C": "CC CCONJ",
    "O": "PRP EX PRON",
    "s": "POS",
}
_WORD_LETTERS = {
    "B": "is are was were",
    "S": "if iff when whenever because unless although whereas while provided",  # They open a clause.
    "n": "not n't never only",
    "Q": "\" '",
    "(": "( [",
    ")": ") ]",
    ",": ",",
    ";": ";",
    ":": ": -- = •",
    ".": ". ? !",
    "H": "- /",
}
_BY_TAG, _BY_WORD = (
    {name: letter for letter, names in table.items() for name in names.split()}
    for table in (_TAG_LETTERS, _WORD_LETTERS)
)
FINITE = "VBM"

_MODIFIER = r"(?:[^|]H)*+[JNF#]s?"
# What rules look past: quotes, adverbs, modals, the words before a phrase's head noun, and a symbol after it.
_FILLER = regex.compile(
    rf"(?<=[DI])R?[GP](?=(?:{_MODIFIER})*N)|(?:[^|]H)+|[JNF#]s?(?=Q?(?:[,C]?R?J|[GP]|{_MODIFIER})*?Q?(?:[^|]H)*N)"
    r"|Q|R|M(?=R?v)|(?<=N)F"
)
_ASIDE = regex.compile(r"(?<!\|)\((?:[^()|]|\([^()|]*\))*+\)")


def is_symbol(token: Token) -> bool:
    return (
        FORMULA in token.marks
        or token.word[:1] in "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
        or (len(token.word) == 1 and token.word.isalpha() and token.word not in "aAI")
    )


@dataclass(frozen=True)
class Fact(Generic[T]):
    """What a fact says of the term, and how to tell where it holds."""

    meaning: str
    holds: Callable[[T], Flags]


@lru_cache(maxsize=2**16)
def _letter(token: Token) -> str:
    word = fold(token.word)
    if token.word == BREAK_WORD:
        return "|"
    if is_symbol(token):
        return "F"
    if "\ufffd" in word:  # A word with a letter that could not be read is no term.
        return "_"
    if CODE in token.marks:
        return "N"
    if token.tag == "POS":
        return "s"
    if word == "that" and token.tag == "IN":
        return "W"
    return _BY_WORD.get(word) or _BY_TAG.get(token.tag, "_")


def _break(before: Sentence | None, after: Sentence | None) -> Token:
    if before and after and before.place.block == after.place.block:
        return Token(BREAK_WORD)
    marks = {"new-block"}
    if before and before.place.kind == "heading":
        marks.add("after-heading")
    if after and after.place.kind != "paragraph":
        marks.add(f"before-{after.place.kind}")
    return Token(BREAK_WORD, marks=frozenset(marks))


class Outline:
    """A break stands before and after every sentence. `firsts` holds the place of each one's first token.

    If the sentences are `apart`, rules see nothing of one from another.
    """

    def __init__(self, sentences: Sequence[Sentence], apart: bool = False) -> None:
        sentences = list(map(repaired, sentences))
        self.sentences, self.apart = sentences, apart
        self.tokens: list[Token] = []
        for before, after in pairwise([None, *sentences, None]):
            self.tokens += (_break(before, after), *(after.tokens if after else ()))
        lengths = np.array([len(sentence) for sentence in sentences], int)
        self.lasts = np.cumsum(lengths + 1)  # The place of the break after each.
        self.firsts = self.lasts - lengths
        numbers: dict[Token, int] = {}
        self.ids = np.array([numbers.setdefault(token, len(numbers)) for token in self.tokens])
        self.distinct = list(numbers)  # `ids` says which of these stands at each place.
        self._codes = np.array([ord(_letter(token)) for token in self.distinct], np.uint8)[self.ids]
        for at in self.has("H").nonzero()[0].tolist():
            sentence, index = self.locate(at)
            if not (sentence.glued(index) and sentence.glued(index + 1)):
                self._codes[at] = ord(":")  # With a space beside it, it parts words like a dash.
        self.letters = self._codes.tobytes().decode()
        self._lemmas = [fold(token.lemma) for token in self.distinct]
        self._forms = [fold(token.word) for token in self.distinct]
        self._known: dict[object, Flags] = {}

    def __len__(self) -> int:
        return len(self.tokens)

    def number_at(self, places: Any) -> Any:
        """The sentence that holds each place. A break goes with the sentence before it."""
        return np.searchsorted(self.firsts, places, "right") - 1

    def locate(self, place: int) -> tuple[Sentence, int]:
        number = int(self.number_at(place))
        return self.sentences[number], place - int(self.firsts[number])

    def has(self, letters: str) -> Flags:
        """For each token, whether its letter is one of these."""
        wanted = np.zeros(128, bool)
        wanted[list(letters.encode())] = True
        return wanted[self._codes]

    def says(self, words: str) -> Flags:
        """For each token, whether its form or lemma is one of these words."""
        if words not in self._known:
            wanted = set(words.split())
            found = [form in wanted or lemma in wanted for form, lemma in zip(self._forms, self._lemmas, strict=True)]
            self._known[words] = np.array(found)[self.ids]
        return self._known[words]

    def where(self, test: Callable[[Token], bool]) -> Flags:
        return np.array(list(map(test, self.distinct)))[self.ids]

    def marked(self, *marks: str) -> Flags:
        return self.where(lambda token: not token.marks.isdisjoint(marks))

    def tagged(self, *tags: str) -> Flags:
        return self.where(lambda token: token.tag in tags)

    def classed(self, classes: Classes) -> "Outline":
        """The same outline, in which each word has the names of its classes among its marks."""
        twin = copy(self)
        twin.distinct = list(self.distinct)
        for name, lemmas in classes.items():
            for at in [at for at, lemma in enumerate(self._lemmas) if lemma in lemmas]:
                if _letter(token := twin.distinct[at]) in WORD_CLASSES[name].letters:
                    twin.distinct[at] = token._replace(marks=token.marks | {name})
        return twin

    def covered(self, spans: Iterable[tuple[int, int]]) -> Flags:
        flags = np.zeros(len(self), bool)
        for start, end in spans:
            flags[start:end] = True
        return flags

    def starts_of(self, pattern: regex.Pattern[str]) -> Flags:
        """The places from which a pattern of letters matches."""
        if pattern not in self._known:
            flags = self._known[pattern] = np.zeros(len(self), bool)
            flags[[match.start() for match in pattern.finditer(self.letters, overlapped=True)]] = True
        return self._known[pattern]

    @cached_property
    def capitals(self) -> Flags:
        return self.where(lambda token: token.word[0].isupper())

    @cached_property
    def skeleton(self) -> Flags:
        """The tokens that carry a sentence's frame."""
        return ~self.covered(match.span() for match in _FILLER.finditer(self.letters)) | self.has("|")

    @cached_property
    def in_aside(self) -> Flags:
        """Brackets, and what stands between them."""
        return self.covered(match.span() for match in _ASIDE.finditer(self.letters))


def count_between(flags: Flags, starts: Places, ends: Places) -> Places:
    """How many flags are set in each range of places."""
    totals = np.concatenate([[0], np.cumsum(flags)])
    return totals[np.clip(ends, 0, len(flags))] - totals[np.clip(starts, 0, len(flags))]
