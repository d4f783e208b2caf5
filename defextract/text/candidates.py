"""The phrases of a sentence that could be terms. The rules decide which of them are."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex

from defextract.text.document import LABEL
from defextract.text.lexicon import fold, lemma_of
from defextract.text.sentence import Sentence, Token

STYLES = (LABEL, "bold", "smallcaps", "italic")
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
    fig. e.g. i.e. etc. al. so""".split()
)
_RUN = regex.compile(r"[NLJGP]+(?:S[NLJGP]+)?")
_JOINED = regex.compile(r"(?:OT?|A)([NLJGP]{0,2}[NLG])(?![NL])")

# What people set in bold to stress it or to label a box.
_NOTICES = frozenset(
    """note notes nb warning caution danger attention important tip tips hint remember reminder example examples answer
    question solution exercise problem step summary figure fig. table chapter section page slide definition remark
    remarks proof objective objectives key point points please update see also todo recall notice reading due date
    homework source author title name email deadline instructions overview introduction conclusion result very""".split()
)
_STRESS = frozenset("not n't never always must should do you your we i it this these very please only".split())


class Candidate(NamedTuple):
    start: int
    end: int
    whole: bool = True  # False for a part of a longer phrase.
    style: str = ""


def term_key(tokens: tuple[Token, ...]) -> str:
    """What the mentions of one term share, whatever their case, number and hyphens."""
    return " ".join(filter(None, map(_key_part, tokens)))


@lru_cache(maxsize=2**16)
def _key_part(token: Token) -> str:
    if token.word in "-‐–":
        return ""
    # The tagger takes some plurals for verbs or names.
    plural = token.tag in ("NNS", "NNPS", "VBZ") or (token.tag == "NNP" and regex.fullmatch(r"\p{Lu}{2,}s", token.word))
    return lemma_of(token.word, "NNS") if plural else fold(token.lemma if token.tag == "NOUN" else token.word)


def candidates(sentence: Sentence) -> list[Candidate]:
    """A phrase that the author styled stands for itself: no other candidate overlaps it."""
    if not any(token.marks for token in sentence.tokens):
        return list(_phrases(sentence))
    styled: list[Candidate] = []
    taken = {index for index, token in enumerate(sentence.tokens) if "code" in token.marks}
    claimed: set[int] = set()
    for style in STYLES:
        for start, end in _styled_ranges(sentence, style):
            if claimed.isdisjoint(range(start, end)) and could_be_term(sentence.tokens[start:end], style):
                styled.append(Candidate(start, end, True, style))
                claimed.update(range(start, end))
    taken |= claimed
    return styled + [c for c in _phrases(sentence) if taken.isdisjoint(range(c.start, c.end))]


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


def _styled_ranges(sentence: Sentence, style: str) -> Iterator[tuple[int, int]]:
    """Runs of styled tokens, less an article, outer punctuation and a closing aside in brackets."""
    words = [token.word for token in sentence.tokens]
    for styled, group in groupby(range(len(words)), lambda index: style in sentence.tokens[index].marks):
        indexes = list(group)
        if not styled:
            continue
        start, end = indexes[0], indexes[-1] + 1
        while start < end and not _is_word(words[start]):
            start += 1
        if end - start > 1 and words[start].lower() in ARTICLES and not sentence.glued(start + 1):
            start += 1
        while start < end and not _is_word(words[end - 1]):
            end -= 1
        inside = words[start:end]
        if inside.count("(") > inside.count(")"):
            end = start + len(inside) - 1 - inside[::-1].index("(")
        yield start, end


def _is_word(word: str) -> bool:
    return any(map(str.isalnum, word))


@lru_cache(maxsize=2**16)
def _letter(token: Token) -> str:
    word = fold(token.word)
    if word in _NEVER_IN_A_TERM or not any(map(str.isalpha, word)):
        return "-"
    return _JOINING.get(word) or _LETTERS.get(token.tag, "-")


def _words(sentence: Sentence) -> tuple[str, list[int]]:
    """A letter for each word and the tokens at which words begin. Hyphens join tokens into one word."""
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


def _phrases(sentence: Sentence) -> Iterator[Candidate]:
    letters, bounds = _words(sentence)
    for run in _RUN.finditer(letters):
        first, last = run.span()
        for end in range(first + 1, last + 1):
            head, after = letters[end - 1], letters[end] if end < last else "-"
            # A phrase may stop before a plural or a participle, as either may really be the verb.
            if not (head in "NLG" and after != "N") and not (head == "J" and after == "-"):
                continue
            for start in range(max(first, end - _MOST_WORDS), end):
                if letters[start] != "S" and (head != "J" or start == end - 1):
                    opens = start == first or letters[start - 1] in "SL" or letters[start - 1 : start + 1] == "NJ"
                    yield Candidate(bounds[start], bounds[end], opens and after not in "LS")
        if letters[last - 1] in "NL" and (joined := _JOINED.match(letters, last)):
            for start in range(max(first, joined.end() - _MOST_WORDS), last):
                if letters[start] != "S" and (letters[last] == "O" or last - start == 1):
                    yield Candidate(bounds[start], bounds[joined.end()], start == first)
