"""The phrases of a sentence that could be terms. The rules decide which of them are."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from defextract.text.document import KEY_TERM, LABEL
from defextract.text.keys import term_key
from defextract.text.lexicon import QUOTES, fold
from defextract.text.sentence import Sentence, Token

TERM_STYLES = (LABEL, "bold", "smallcaps")  # Italics are too often mere stress.
STYLES = (*TERM_STYLES, "italic")
ARTICLES = frozenset(["a", "an", "the"])
_MOST_WORDS = 5
_MOST_MARKED_TOKENS = 12

# One letter a word: Noun, pLural, adJective, Gerund, Participle, poSsessive, Of, The, And, or "-" for others.
_LETTERS = {
    **dict.fromkeys(["NN", "NNP", "FW", "NOUN", "PROPN", ""], "N"),
    **dict.fromkeys(["NNS", "NNPS"], "L"),
    **dict.fromkeys(["JJ", "JJR", "ADJ"], "J"),
    **{"VBG": "G", "VBN": "P", "POS": "S"},
}
_JOINING = {"of": "O", "the": "T", "and": "A"}
_NEVER_IN_A_TERM = frozenset(
    """other such many several various few more much same own certain following called known termed named referred
    defined including using being been having something anything everything nothing someone example instance figure
    fig. e.g. i.e. etc. al. so iff""".split()
)
# What stands before a run of nouns and modifiers, the run, and what "of" or "and" ties to it.
RUN = re.compile(r"(?<![^NLJGP])([^NLJGP]*)([NLJGP]+(?:S[NLJGP]+)?)(?=((?<=[NL])(?:OT?|A)[NLJGP]{0,2}[NLG](?![NL])|))")
_HYPHEN = re.compile("[-‐–]")

# What people set in bold to stress it or to label a box.
_NOTICES = frozenset(
    """note notes nb warning caution danger attention important tip tips hint remember reminder example examples answer
    question solution exercise problem step summary figure fig. table chapter section page slide definition remark
    remarks proof objective objectives key point points please update see also todo recall notice reading due date
    homework source author title name email deadline instructions overview introduction conclusion result
    very essential crucial critical vital mandatory required optional necessary wrong correct late same
    different""".split()
)
_NAMING = frozenset(["called", "as", "be", ",", ":", "("])
_FIELDS = frozenset("time room place location venue phone office instructor teacher course credits".split())
_STRESS = frozenset("not n't never always must should do you your we i it this these very please only every".split())


class Candidate(NamedTuple):
    start: int
    end: int
    whole: bool = True  # False for a part of a longer phrase.
    style: str = ""


def candidates(sentence: Sentence) -> list[Candidate]:
    """A phrase that the author styled or quoted stands for itself: no other candidate overlaps it."""
    if not any(token.marks or token.word in QUOTES for token in sentence.tokens):
        return [c for c in noun_phrases(sentence) if c.start or not _is_form_label(sentence, c)]
    styled: list[Candidate] = []
    taken = {index for index, token in enumerate(sentence.tokens) if "code" in token.marks}
    claimed: set[int] = set()
    for style in STYLES:
        for start, end in styled_ranges(sentence, style):
            if claimed.isdisjoint(range(start, end)) and _is_styled_term(sentence, Candidate(start, end, True, style)):
                styled.append(Candidate(start, end, True, style))
                claimed.update(range(start, end))
    for start, end in quoted_ranges(sentence):
        if claimed.isdisjoint(range(start, end)) and could_be_term(sentence.tokens[start:end]):
            styled.append(Candidate(start, end))
            claimed.update(range(start, end))
    taken |= claimed
    return styled + [c for c in noun_phrases(sentence) if taken.isdisjoint(range(c.start, c.end))]


def _is_form_label(sentence: Sentence, candidate: Candidate) -> bool:
    """Like "Note:" or "Room:" at the start of a line."""
    if candidate.start or candidate.end >= len(sentence) or sentence.tokens[candidate.end].word != ":":
        return False
    return all(fold(token.word) in _NOTICES | _FIELDS for token in sentence.tokens[: candidate.end])


def opens_like_notice(token: Token) -> bool:
    return (word := fold(token.word)) in _NOTICES or word in _FIELDS or not word.isalpha()


def is_notice(sentence: Sentence, candidate: Candidate) -> bool:
    """Like "Note:" or "Example 2.1" at the start of a line, a word of one, or a stressed "Note" in "Note that"."""
    if candidate.start > 1:
        return False
    if candidate.style and candidate[:2] == (0, 1) and fold(sentence.tokens[0].word) in _NOTICES:
        return len(sentence) == 1 or sentence.tokens[1].tag not in ("VBZ", "VBP")
    opening = list(takewhile(lambda token: fold(token.word) not in ":.(-–—", sentence.tokens[:5]))
    return candidate.end <= len(opening) and all(map(opens_like_notice, opening))


def _is_styled_term(sentence: Sentence, candidate: Candidate) -> bool:
    start, end, _, style = candidate
    tokens = sentence.tokens
    if style != LABEL and start < end:
        # A bare command, such as "Keep the lid closed", stresses a word and defines nothing.
        is_command = tokens[0].tag == "VB" and not any(t.tag in ("VBZ", "VBP") or t.word in _NAMING for t in tokens)
        if _is_form_label(sentence, candidate) or (is_command and start):
            return False
        if end - start == 1 and start and fold(tokens[start - 1].word) in ARTICLES and tokens[start].tag == "NN":
            return len(tokens[start].word) > 1  # In "a solution is", the word is no notice.
    return could_be_term(tokens[start:end], style)


def in_quotes(sentence: Sentence, start: int, end: int) -> bool:
    tokens = sentence.tokens
    return start > 0 and tokens[start - 1].word in QUOTES and end < len(tokens) and tokens[end].word in QUOTES


def leading_phrase(sentence: Sentence) -> Candidate | None:
    """For languages that the bundled model can't read: a styled phrase, or else the sentence's opening one."""
    found = candidates(sentence)
    if styled := [candidate for candidate in found if candidate.style]:
        return styled[0]
    if not found:
        return None
    start = found[0].start
    end = max(candidate.end for candidate in found if candidate.start == start)
    if not sentence.tokens[start].tag:  # Without tags, a very short word is the best sign of a phrase's end.
        start += len(sentence.tokens[start].word) < 3 and end - start > 1
        end = next((at for at in range(start + 1, end) if len(sentence.tokens[at].word) < 4), end)
    return Candidate(start, end)


def could_be_term(tokens: tuple[Token, ...], style: str = "") -> bool:
    """Whether a styled phrase is more than stress ("do not"), a notice ("Note") or a symbol."""
    words = [fold(token.word) for token in tokens if any(map(str.isalpha, token.word))]
    if not words or len(tokens) > _MOST_MARKED_TOKENS or _NOTICES.issuperset(words):
        return False
    if style == LABEL:
        return True
    stress = any(fold(t.word) in _STRESS and not (t.word.isupper() and t.word in ("I", "IT")) for t in tokens)
    content = any(_letter(token) in "NLJGP" or token.tag.startswith("VB") for token in tokens)
    return content and not stress and max(map(len, words)) > 1


def styled_ranges(sentence: Sentence, style: str) -> Iterator[tuple[int, int]]:
    for styled, group in groupby(range(len(sentence)), lambda index: style in sentence.tokens[index].marks):
        if styled:
            indexes = list(group)
            yield marked_term(sentence, indexes[0], indexes[-1] + 1)


def quoted_ranges(sentence: Sentence, most: int = _MOST_WORDS) -> Iterator[tuple[int, int]]:
    quotes = [at for at, token in enumerate(sentence.tokens) if token.word in QUOTES]
    for opening, closing in pairwise(quotes):
        tight = sentence.glued(opening + 1) and sentence.glued(closing) and _is_word(sentence.tokens[opening + 1].word)
        if tight and closing - opening <= most + 1:
            yield marked_term(sentence, opening + 1, closing)


def marked_term(sentence: Sentence, start: int, end: int) -> tuple[int, int]:
    """A marked range of tokens, less an article, outer punctuation and a closing aside in brackets."""
    tokens = sentence.tokens
    while start < end and not _is_word(tokens[start].word):
        start += 1
    if end - start > 1 and tokens[start].word.lower() in ARTICLES and not sentence.glued(start + 1):
        start += 1
    while start < end and not _is_word(tokens[end - 1].word):
        end -= 1
    inside = [token.word for token in tokens[start:end]]
    if inside.count("(") > inside.count(")"):
        end = start + len(inside) - 1 - inside[::-1].index("(")
    return start, end


def marked_keys(sentence: Sentence) -> set[str]:
    """The keys of the terms that the author marked in it."""
    spans = (marked_term(sentence, mark.start, mark.end) for mark in sentence.marked if mark.name == KEY_TERM)
    return {term_key(sentence.tokens[start:end]) for start, end in spans if start < end}


def _is_word(word: str) -> bool:
    return any(map(str.isalnum, word))


@lru_cache(maxsize=2**16)
def _letter(token: Token) -> str:
    word = fold(token.word)
    if word in _NEVER_IN_A_TERM or not any(map(str.isalpha, word)):
        return "-"
    return _JOINING.get(word) or _LETTERS.get(token.tag, "-")


def word_letters(sentence: Sentence) -> tuple[str, Sequence[int]]:
    """A letter for each word and the tokens at which words begin. Hyphens join tokens into one word."""
    if not _HYPHEN.search(sentence.text):
        return "".join(map(_letter, sentence.tokens)), range(len(sentence) + 1)
    letters: list[str] = []
    bounds: list[int] = []
    joining = False
    for index, token in enumerate(sentence.tokens):
        if joining:
            letters[-1] = letter if (letter := _letter(token)) in "NLG" else "N"
            joining = False
        elif token.word in "-‐–" and sentence.glued(index) and sentence.glued(index + 1) and letters:
            joining = True
        else:
            letters.append(_letter(token))
            bounds.append(index)
    return "".join(letters), [*bounds, len(sentence)]


def noun_phrases(sentence: Sentence) -> Iterator[Candidate]:
    letters, bounds = word_letters(sentence)
    for match in RUN.finditer(letters):
        first = match.start(2)
        for start, end, whole in phrases_in(*match.groups()[1:]):
            yield Candidate(bounds[first + start], bounds[first + end], whole)


@lru_cache(maxsize=2**12)
def phrases_in(run: str, joined: str) -> list[tuple[int, int, bool]]:
    """Where the phrases of a run start and end, and whether each is whole."""
    phrases = []
    for end, (head, after) in enumerate(pairwise(run + "-"), 1):
        if head not in "NLG" and not (head == "J" and after == "-"):
            continue
        # A phrase may stop short of its run's end, as the tagger takes some verbs for nouns.
        for start in range(max(0, end - _MOST_WORDS), 1 if after == "N" else end):
            if run[start] != "S":
                opens = start == 0 or run[start - 1] in "SL" or run[start - 1 : start + 1] == "NJ"
                phrases.append((start, end, opens and (after not in "NLS" or head == "L")))
    for start in range(max(0, len(run + joined) - _MOST_WORDS), len(run)) if joined else ():
        if run[start] != "S" and (joined[0] == "O" or start == len(run) - 1):
            phrases.append((start, len(run + joined), start == 0))
    return phrases
