"""A document's tokens end to end, with a shallow parse: a letter for each token, and the skeleton of each sentence."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, pairwise
from typing import Any, Generic, TypeVar

import numpy as np
import regex
from numpy.typing import NDArray

from defextract.arrays import first_rows, numbered
from defextract.text.document import CODE, FORMULA
from defextract.text.lexicon import QUOTES, book_rates, fold
from defextract.text.sentence import Sentence, Token, shared_token
from defextract.text.sequence import TokenSequence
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
_CLOSED_TAGS = ("PRP", "DT")

_MODIFIER = r"(?>(?:[^|]H)*)[JNF#]s?"
# What rules look past: quotes, adverbs, modals, the words before a phrase's head noun, and a symbol after it.
_FILLER = re.compile(
    rf"(?<=[DI])R?[GP](?=(?:{_MODIFIER})*N)|(?:[^|]H)+|[JNF#]s?(?=Q?(?:[,C]?R?J|[GP]|{_MODIFIER})*?Q?(?:[^|]H)*N)"
    r"|Q|R|M(?=R?v)|(?<=N)F"
)
_ASIDE = re.compile(r"\((?<!\|.)(?>(?:[^()|]|\([^()|]*\))*)\)")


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
    if token.tag in _CLOSED_TAGS and len(word) > 3 and book_rates().get(word, 0) < 3:
        return "N"  # No pronoun or article is that rare.
    if word == "that" and token.tag == "IN":
        return "W"
    return _BY_WORD.get(word) or _BY_TAG.get(token.tag, "_")


def _break(before: Sentence | None, after: Sentence | None) -> Token:
    if before and after and before.place.block == after.place.block:
        return shared_token(BREAK_WORD)
    marks = {"new-block"}
    if before and before.place.kind == "heading":
        marks.add("after-heading")
    if after and after.place.kind != "paragraph":
        marks.add(f"before-{after.place.kind}")
    return shared_token(BREAK_WORD, marks=frozenset(marks))


class _Column:
    """One field of each distinct token. `line` has the number of its value at each place."""

    def __init__(self, values: Iterable[Any], ids: Places) -> None:
        values = list(values)
        self.numbers = dict(zip(dict.fromkeys(values), count()))
        self.line = np.fromiter(map(self.numbers.__getitem__, values), int).take(ids)

    def among(self, values: Iterable[Any]) -> Flags:
        flags = np.zeros(len(self.numbers), bool)
        flags[[self.numbers[value] for value in values if value in self.numbers]] = True
        return flags.take(self.line)


class Outline(TokenSequence):
    """`firsts` holds the place of each sentence's first token, and `lasts` that of the break after it.

    If the sentences are `apart`, rules see nothing of one from another.
    """

    def __init__(self, sentences: Sequence[Sentence], apart: bool = False) -> None:
        super().__init__(sentences)
        self.apart = apart
        self.tokens: list[Token] = []
        for before, after in pairwise([None, *sentences, None]):
            self.tokens += (_break(before, after), *(after.tokens if after else ()))
        self.firsts = np.array(self.openings, int)
        self.lasts = np.append(self.firsts, len(self.tokens))[1:] - 1
        objects = numbered(map(id, self.tokens))  # Most equal tokens are one object, and an id is quick to hash.
        # Which of the `distinct` tokens stands at each place.
        self.ids = numbered(self.tokens[at] for at in first_rows(objects).tolist())[objects]
        self.distinct = [self.tokens[at] for at in first_rows(self.ids).tolist()]
        letters = self.spelled(_letter)
        self._codes = np.frombuffer(bytearray(letters, "ascii"), np.uint8)
        for hyphen in re.finditer("H", letters):
            sentence, index = self.locate(hyphen.start())
            if not (sentence.glued(index) and sentence.glued(index + 1)):
                self._codes[hyphen.start()] = ord(":")  # With a space beside it, it parts words like a dash.
        self.letters = self._codes.tobytes().decode()
        self._known: dict[object, Any] = {}
        self._words, tags, lemmas, marks = zip(*self.distinct, strict=True)
        self._forms, self._lemmas = _Column(map(fold, self._words), self.ids), _Column(map(fold, lemmas), self.ids)
        self._tags, self._marks = _Column(tags, self.ids), _Column(marks, self.ids)
        self._members: dict[str, Flags] = {}  # Where the words of each class stand.

    def __len__(self) -> int:
        return len(self.tokens)

    def number_at(self, places: Places) -> Places:
        """The sentence that holds each place. A break goes with the sentence before it."""
        return self.firsts.searchsorted(places, "right") - 1

    def spelled(self, letter_of: Callable[[Token], str]) -> str:
        """One ASCII letter for each token."""
        return np.frombuffer("".join(map(letter_of, self.distinct)).encode(), np.uint8)[self.ids].tobytes().decode()

    def kept(self, name: object, make: Callable[[], T]) -> T:
        """What many facts ask for is worked out once. It must not depend on the classes of words."""
        if name not in self._known:
            self._known[name] = make()
        return self._known[name]

    def has(self, letters: str) -> Flags:
        """For each token, whether its letter is one of these."""
        return self.kept(letters, lambda: np.logical_or.reduce([self._codes == code for code in letters.encode()]))

    def after(self, *steps: str) -> Flags:
        """The places just after a run of tokens, each with one of its step's letters."""
        return np.logical_and.reduce([np.roll(self.has(step), len(steps) - at) for at, step in enumerate(steps)])

    def opens(self, *steps: str) -> Flags:
        """The places at which such a run starts."""
        return np.roll(self.after(*steps), -len(steps))

    def says(self, words: str) -> Flags:
        """For each token, whether its form or lemma is one of these words."""
        return self.kept(("says", words), lambda: self._forms.among(words.split()) | self._lemmas.among(words.split()))

    def tagged(self, *tags: str) -> Flags:
        return self._tags.among(tags)

    def marked(self, *marks: str) -> Flags:
        flags = self._marks.among(own for own in self._marks.numbers if not own.isdisjoint(marks))
        return np.logical_or.reduce([flags, *(self._members[name] for name in marks if name in self._members)])

    def where(self, test: Callable[[str], Any]) -> Flags:
        """For each token, whether its word passes a test."""
        return self.kept(test, lambda: np.fromiter(map(test, self._words), bool).take(self.ids))

    def classed(self, classes: Classes) -> "Outline":
        """The same outline, in which each word has the names of its classes among its marks."""
        twin = copy(self)
        twin.distinct, twin._members = list(self.distinct), {}
        for name, lemmas in classes.items():
            twin._members[name] = self._lemmas.among(lemmas) & self.has(WORD_CLASSES[name].letters)
            for number in set(self.ids[twin._members[name]].tolist()):
                twin.distinct[number] = _with_mark(twin.distinct[number], name)
        return twin

    def covered(self, pattern: re.Pattern[str]) -> Flags:
        """The places inside the matches of a pattern of letters."""
        spans = np.fromiter(chain.from_iterable(match.span() for match in pattern.finditer(self.letters)), int)
        return np.cumsum(np.bincount(spans, minlength=len(self) + 1)[:-1]) % 2 == 1

    def starts_of(self, pattern: regex.Pattern[str]) -> Flags:
        """The places from which a pattern of letters matches."""
        return self.kept(pattern, lambda: self.at([m.start() for m in pattern.finditer(self.letters, overlapped=True)]))

    def at(self, places: Any) -> Flags:
        flags = np.zeros(len(self), bool)
        flags[places] = True
        return flags

    @property
    def lemmas(self) -> Places:
        """A number for each token's lemma."""
        return self._lemmas.line

    @property
    def quotes(self) -> Flags:
        return self.where(QUOTES.__contains__)

    @property
    def capitals(self) -> Flags:
        return self.where(_is_capitalised)

    @property
    def skeleton(self) -> Flags:
        """The tokens that carry a sentence's frame."""
        return self.kept("skeleton", lambda: ~self.covered(_FILLER) | self.has("|"))

    @property
    def in_aside(self) -> Flags:
        """Brackets, and what stands between them."""
        return self.kept("asides", lambda: self.covered(_ASIDE))


def _is_capitalised(word: str) -> bool:
    return word[0].isupper()


@lru_cache(maxsize=2**12)
def _with_mark(token: Token, mark: str) -> Token:
    return token._replace(marks=token.marks | {mark})


def count_between(flags: Flags, starts: Places, ends: Places) -> Places:
    """How many flags are set in each range of places."""
    totals = np.zeros(len(flags) + 1, np.int32)
    flags.cumsum(out=totals[1:], dtype=np.int32)
    return totals.take(ends, mode="clip") - totals.take(starts, mode="clip")
