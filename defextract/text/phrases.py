"""Every phrase that a place might define: noun phrases, and adjectives, verbs, long names and names in code."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import regex

from defextract.text.candidates import (
    ARTICLES,
    STYLES,
    Candidate,
    is_notice,
    marked_term,
    opens_like_notice,
    quoted_ranges,
    runs_of_nouns,
    styled_ranges,
    word_letters,
)
from defextract.text.outline import Flags, Outline, Places, count_between
from defextract.text.sentence import Token
from defextract.text.terms import Phrases, is_quote

_MOST_TOKENS = 14

_WORD = r"(?:(?:[^|]H)*+[JNFGP#](?!H)|(?:[^|]H)++[^|])"
_PHRASE = rf"(?:{_WORD}s?){{0,3}}(?:[^|]H)*+[NG](?![NH])"
# Each pattern is over an outline's letters, and what it matches is a candidate.
_SHAPES = [
    regex.compile(pattern)
    for pattern in (
        # What a thing is said to be: "is [linearly independent]", "is [closed under addition] if".
        r"(?<=[BvP]n?R?|[NFO](?=R?[JP][S.,(]))(?:R|[NJ](?=J))?(?:[^|]H)*+[JP](?!H)",
        rf"(?<=[BvP]n?)R?[JP]I{_PHRASE}(?=[S(,])|(?<=B)[JP]I(?=F)",
        # A modifier by itself, before its noun: "a [closed] branch".
        r"(?<=[D|S])(?:[^|]H)*+[JP](?=N)",
        # Verbs: "To [append] an item", "two paths [match] if", "R [entails] S".
        r"(?<=\|I)v",
        rf"(?<=\|I)[vN](?:D?{_PHRASE}(?=[,I]))?|[Vv](?=[^|,VBM]{{0,6}}S)|(?<=F)V(?=F)|(?<=WI)v",
        # Names with a preposition or a conjunction: "[time to live]", "[law of supply and demand]".
        rf"(?<![JNH]){_PHRASE}(?:[IC]D?{_PHRASE}){{1,2}}?(?=[BV:(.,|]|R[BV])",
        rf"(?<![JNH]){_PHRASE}(?:ID?{_PHRASE}){{2}}",
        # Any run of words between an article and a verb or a stop, however the tagger read them.
        rf"(?<=[D|])(?:R|{_WORD}|[Vv]){{1,5}}?(?<![R])(?=B|[(:]|\.\|)",
        rf"(?<=\||\|D)[Vv]{_PHRASE}(?=[VM])|(?<=\|)[^|](?=V)",
        # A name with its abbreviation or a quoted word inside: "[red blood cell (RBC) count]".
        rf"(?<![JNH]){_WORD}{{1,4}}\([NF]\){_PHRASE}|(?<=Q){_WORD}{{1,3}}Q{_PHRASE}",
        # A label: all that stands before a colon, or alone on its line.
        r"(?<=\|)[^|:.;BM(]{1,8}?(?=[:|(]|\.\|)",
    )
]
# After "called", "termed" or "known as", the words up to a stop are a name, whatever their tags.
_NAMING = "called termed named dubbed as term"
_NAME = regex.compile(r"D?+(?P<name>[^|,.;:()QBWS]{1,6}?)(?=[|,.;:()QBWS]|[IC]D)")


def possible_terms(outline: Outline, more: Iterable[tuple[int, Candidate]] = ()) -> Phrases:
    """In the document's order. They overlap freely, and rules choose among them.

    `more` are phrases to take too, each with the number of its sentence.
    """
    found = Phrases.joined(Phrases.of(outline, _marked(outline)), _noun_phrases(outline), _shaped(outline))
    found = found.take(_is_wordy(outline, found.starts, found.ends)).distinct()
    return Phrases.joined(found.take(~_are_notices(outline, found)), Phrases.of(outline, more)).distinct()


def _marked(outline: Outline) -> Iterable[tuple[int, Candidate]]:
    for style in STYLES:
        for number in _sentences_with(outline, outline.marked(style)):
            yield from (
                (number, Candidate(*span, style=style)) for span in styled_ranges(outline.sentences[number], style)
            )
    for number in _sentences_with(outline, outline.where(is_quote)):
        yield from ((number, Candidate(*span)) for span in quoted_ranges(outline.sentences[number], _MOST_TOKENS))


def _sentences_with(outline: Outline, flags: Flags) -> list[int]:
    return count_between(flags, outline.firsts, outline.lasts).nonzero()[0].tolist()


def _noun_phrases(outline: Outline) -> Phrases:
    words = list(map(word_letters, outline.sentences))
    # Each sentence's last bound is its break, which the "-" stands for.
    bounds = np.fromiter(chain.from_iterable(own for _, own in words), int)
    bounds += np.repeat(outline.firsts, [len(own) for _, own in words])
    runs = runs_of_nouns("-".join(letters for letters, _ in words))
    firsts = np.repeat(np.array([first for first, _ in runs], int), [len(phrases) for _, phrases in runs])
    fields = chain.from_iterable(chain.from_iterable(phrases for _, phrases in runs))
    starts, ends, whole = np.fromiter(fields, int).reshape(-1, 3).T
    return Phrases.plain(bounds[firsts + starts], bounds[firsts + ends], whole > 0)


def _shaped(outline: Outline) -> Phrases:
    letters = outline.letters
    spans = [match.span() for shape in _SHAPES for match in shape.finditer(letters, overlapped=True)]
    names = (_NAME.match(letters, cue + 1) for cue in outline.says(_NAMING).nonzero()[0].tolist())
    spans += [match.span("name") for match in names if match]
    starts, ends = np.fromiter(chain.from_iterable(spans), int).reshape(-1, 2).T
    whole, words = ~outline.has("NJ")[ends], outline.where(_is_plain_word)
    is_ragged = ~words[starts] | ~words[ends - 1] | (count_between(outline.has("(Q"), starts, ends) > 0)
    for row in is_ragged.nonzero()[0].tolist():
        starts[row], ends[row] = _trimmed(outline, *spans[row])
    return Phrases.plain(starts, ends, whole)


def _is_plain_word(token: Token) -> bool:
    return token.word[0].isalnum() and token.word.lower() not in ARTICLES


def _trimmed(outline: Outline, start: int, end: int) -> tuple[int, int]:
    sentence, index = outline.locate(start)
    start, end = (at + start - index for at in marked_term(sentence, index, index + end - start))
    is_half_quoted = outline.letters.count("Q", start, end) % 2 and outline.letters[start - 1] == "Q"
    return start - is_half_quoted, end


def _is_wordy(outline: Outline, starts: Places, ends: Places) -> Flags:
    """Whether each has a word with a meaning of its own, and is not a symbol, a number or a part of "Doe et al."."""
    reach = np.minimum(ends + 2, outline.lasts[outline.number_at(starts)])
    cites = count_between(outline.says("al."), starts, reach) > 0
    return (ends - starts <= _MOST_TOKENS) & (count_between(outline.has("JNGPVvR"), starts, ends) > 0) & ~cites


def _are_notices(outline: Outline, phrases: Phrases) -> Flags:
    numbers = outline.number_at(phrases.starts)
    firsts, notices = outline.firsts[numbers], np.zeros(len(numbers), bool)
    for row in ((phrases.starts - firsts <= 1) & outline.where(opens_like_notice)[firsts]).nonzero()[0].tolist():
        notices[row] = is_notice(outline.sentences[numbers[row]], phrases.candidate(row, firsts[row]))
    return notices
