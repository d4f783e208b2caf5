"""A document's tokens end to end, with a shallow parse: a letter for each token, and the skeleton of each sentence."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, Generic, TypeVar

import numpy as np
import regex
from numpy.typing import NDArray

from defextract.arrays import numbered
from defextract.text.document import CODE, FORMULA
from defextract.text.lexicon import fold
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
        self.sentences, self.apart = sentences, apart
        self.tokens: list[Token] = []
        for before, after in pairwise([None, *sentences, None]):
            self.tokens += (_break(before, after), *(after.tokens if after else ()))
        lengths = np.array([len(sentence) for sentence in sentences], int)
        self.lasts = np.cumsum(lengths + 1)  # The place of the break after each.
        self.firsts = self.lasts - lengths
        self._firsts = self.firsts.tolist()
        self.distinct, self.ids = list(dict.fromkeys(self.tokens)), numbered(self.tokens)  # Which of them is where.
        letters = self.spelled(_letter)
        self._codes = np.frombuffer(bytearray(letters, "ascii"), np.uint8)
        for hyphen in regex.finditer("H", letters):
            sentence, index = self.locate(hyphen.start())
            if not (sentence.glued(index) and sentence.glued(index + 1)):
                self._codes[hyphen.start()] = ord(":")  # With a space beside it, it parts words like a dash.
        self.letters = self._codes.tobytes().decode()
        self._known: dict[object, Any] = {}
        self._members: dict[str, list[int]] = {}  # The distinct tokens of each class of words.

    def __len__(self) -> int:
        return len(self.tokens)

    def number_at(self, places: Places) -> Places:
        """The sentence that holds each place. A break goes with the sentence before it."""
        return self.firsts.searchsorted(places, "right") - 1

    def numbers_of(self, *ranges: tuple[int, int]) -> tuple[int, int]:
        """The first and the last sentence that these ranges of places reach into."""
        starts, ends = zip(*ranges, strict=True)
        return bisect_right(self._firsts, min(starts)) - 1, bisect_right(self._firsts, max(ends) - 1) - 1

    def locate(self, place: int) -> tuple[Sentence, int]:
        number = bisect_right(self._firsts, place) - 1
        return self.sentences[number], place - self._firsts[number]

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
        return self._among(self._holders(_words), words.split())

    def tagged(self, *tags: str) -> Flags:
        return self._among(self._holders(_tags), tags)

    def marked(self, *marks: str) -> Flags:
        return self._among(self._holders(_marks) | self._members, marks)

    def _holders(self, names_of: Callable[[Token], Iterable[str]]) -> dict[str, list[int]]:
        """For each name, the distinct tokens that go by it."""

        def index() -> dict[str, list[int]]:
            holders = defaultdict(list)
            for number, token in enumerate(self.distinct):
                for name in names_of(token):
                    holders[name].append(number)
            return holders

        return self.kept(names_of, index)

    def _among(self, holders: dict[str, list[int]], names: Iterable[str]) -> Flags:
        flags = np.zeros(len(self.distinct), bool)
        flags[[number for name in names for number in holders.get(name, ())]] = True
        return flags.take(self.ids)

    def where(self, test: Callable[[Token], Any]) -> Places:
        """A function's value for each token."""
        return self.kept(test, lambda: np.array(list(map(test, self.distinct))).take(self.ids))

    def classed(self, classes: Classes) -> "Outline":
        """The same outline, in which each word has the names of its classes among its marks."""
        twin, holders = copy(self), self._holders(_words)
        twin.distinct, twin._members = list(self.distinct), {}
        for name, lemmas in classes.items():
            twin._members[name] = [
                number
                for lemma in lemmas
                for number in holders.get(lemma, ())
                if fold((token := self.distinct[number]).lemma) == lemma
                and _letter(token) in WORD_CLASSES[name].letters
            ]
            for number in twin._members[name]:
                twin.distinct[number] = _with_mark(twin.distinct[number], name)
        return twin

    def covered(self, pattern: regex.Pattern[str]) -> Flags:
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


@lru_cache(maxsize=2**16)
def _words(token: Token) -> frozenset[str]:
    return frozenset([fold(token.word), fold(token.lemma)])


def _tags(token: Token) -> tuple[str]:
    return (token.tag,)


def _marks(token: Token) -> frozenset[str]:
    return token.marks


def _is_capitalised(token: Token) -> bool:
    return token.word[0].isupper()


@lru_cache(maxsize=2**12)
def _with_mark(token: Token, mark: str) -> Token:
    return token._replace(marks=token.marks | {mark})


def count_between(flags: Flags, starts: Places, ends: Places) -> Places:
    """How many flags are set in each range of places."""
    totals = np.zeros(len(flags) + 1, np.int32)
    flags.cumsum(out=totals[1:], dtype=np.int32)
    return totals.take(ends, mode="clip") - totals.take(starts, mode="clip")
