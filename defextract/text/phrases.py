"""Every phrase that a place might define: noun phrases, and adjectives, verbs, long names and names in code."""

import re
from collections.abc import Iterable
from itertools import chain

import numpy as np

from defextract.arrays import first_rows, numbered, ranges
from defextract.text.candidates import (
    RUN,
    STYLES,
    Candidate,
    is_notice,
    marked_term,
    opens_like_notice,
    phrases_in,
    quoted_ranges,
    styled_ranges,
    word_letters,
)
from defextract.text.outline import Flags, Outline, Places, count_between
from defextract.text.terms import Phrases

_MOST_TOKENS = 14

_PREFIXES = r"(?>(?:[^|]H)*)"  # The pieces of a hyphenated word before its last.
_WORD = rf"(?:{_PREFIXES}[JNFGP#](?!H)|[^|]H{_PREFIXES}[^|])"
_PHRASE = rf"(?:{_WORD}s?){{0,3}}{_PREFIXES}(?:[NG]|(?<=[DI])J(?![JC]))(?![NH])"
_SAID = r"(?:(?<=[BvP])|(?<=[BvP]n))"
_OPENS = r"(?=[JNFGP#]|.H)(?<![JNH])"
_TIED = r"(?=[^|,.VBIC]++[IC])"  # A quick look ahead spares most places the longer search.
# Each pattern is over an outline's letters, and what it matches is a candidate. `re` is the faster on such text.
_SHAPES = [
    re.compile(f"(?=({pattern}))")  # As a look ahead, so that matches may overlap.
    for pattern in (
        # What a thing is said to be: "is [linearly independent]", "is [closed under addition] if".
        rf"(?=[RNJP]|.H)(?:{_SAID}|(?<=[BvP]R)|(?<=[BvP]nR)|(?<=[NFO])(?=R?[JP][S.,(]))(?:R|[NJ](?=J))?{_PREFIXES}[JP](?!H)",
        rf"{_SAID}R?[JP]I{_PHRASE}(?=[S(,])|(?<=B)[JP]I(?=F)",
        # A modifier by itself, before its noun: "a [closed] branch".
        rf"(?<=[D|S]){_PREFIXES}[JP](?=N)",
        # Verbs: "To [append] an item", "two paths [match] if", "R [entails] S", "a URL [includes credentials] if".
        r"(?<=\|I)v",
        rf"(?<=\|I)[vN](?:D?{_PHRASE}(?=[,IBV]))?|[Vv](?=[^|,VBM]{{0,6}}S)|(?<=F)VI?(?=F)|(?<=WI)v",
        r"V(?<=[NF]V)I?D?[JNP]{0,3}N(?=S)",
        # Names with a preposition or a conjunction: "[time to live]", "[law of supply and demand]".
        rf"{_OPENS}{_TIED}{_PHRASE}(?:[IC]D?{_PHRASE}){{1,2}}?(?=F?[BVM:(.,|]|R[BV])",
        rf"{_OPENS}{_TIED}{_PHRASE}(?:ID?{_PHRASE}){{2}}",
        # Any run of words between an article and a verb or a stop, however the tagger read them.
        rf"(?<=[D|])(?:R|{_WORD}|[Vv]){{1,5}}?(?<![R])(?=F?B|[(:]|\.\|)",
        rf"(?:(?<=\|)|(?<=\|D))(?:[Vv]|[JN]?[SCnIO]|[NP]V){_PHRASE}(?=[VMB])|(?<=\|)[^|](?=V)",
        # A name with a number, a letter or a plural's apostrophe: "[ISO 9000]", "[type I error]", "[owners' equity]".
        r"N#(?=[VB,(:])|N(?<![JN]N)N#(?![#N])",
        r"N[#FO]N{1,3}(?![NH])|N(?<!Q.)(?<!Q..)[Qs]N(?![NH])",
        # A function: "[count() method]".
        r"[^|]\(\)N?",
        # A name with an aside or a quoted word inside: "[red blood cell (RBC) count]".
        rf"{_OPENS}(?=[^|,.VBI(]++\(){_WORD}{{1,4}}\(C?[NFJ]{{0,2}}\){_PHRASE}",
        rf"(?<=Q){_WORD}{{1,3}}Q{_PHRASE}",
        # A label: all that stands before a colon, or alone on its line.
        r"(?<=\|)[^|:.;BM(]{1,8}?(?=[:|(]|\.\|)",
    )
]
# After "called", "termed" or "known as", the words up to a stop are a name, whatever their tags.
_NAMING = "called termed named dubbed as term"
_NAME = re.compile(r"D?+(?P<name>[^|,.;:()QBWS]{1,6}?)(?=[|,.;:()QBWS]|[IC]D)")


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
    for number in _sentences_with(outline, outline.quotes):
        yield from ((number, Candidate(*span)) for span in quoted_ranges(outline.sentences[number], _MOST_TOKENS))


def _sentences_with(outline: Outline, flags: Flags) -> list[int]:
    return count_between(flags, outline.firsts, outline.lasts).nonzero()[0].tolist()


def _noun_phrases(outline: Outline) -> Phrases:
    words = list(map(word_letters, outline.sentences))
    # Each sentence's last bound is its break, which the "-" stands for.
    bounds = np.fromiter(chain.from_iterable(own for _, own in words), int)
    bounds += np.repeat(outline.firsts, [len(own) for _, own in words])
    found = RUN.findall("-".join(letters for letters, _ in words))
    gaps, runs, joined = zip(*found, strict=True) if found else ((), (), ())
    gap_sizes, run_sizes = (np.fromiter(map(len, column), int) for column in (gaps, runs))
    # Few runs differ, so the phrases of each kind are listed once.
    kinds = numbered(zip(runs, joined, strict=True))
    listed = [phrases_in(runs[at], joined[at]) for at in first_rows(kinds).tolist()]
    counts, table = np.array(list(map(len, listed)), int), np.array(list(chain.from_iterable(listed)), int)
    starts, ends, whole = table.reshape(-1, 3)[ranges((counts.cumsum() - counts)[kinds], counts[kinds])].T
    firsts = np.repeat((gap_sizes + run_sizes).cumsum() - run_sizes, counts[kinds])
    return Phrases.plain(bounds[firsts + starts], bounds[firsts + ends], whole > 0)


def _shaped(outline: Outline) -> Phrases:
    letters = outline.letters
    spans = [match.span(1) for shape in _SHAPES for match in shape.finditer(letters)]
    names = (_NAME.match(letters, cue + 1) for cue in outline.says(_NAMING).nonzero()[0].tolist())
    spans += [match.span("name") for match in names if match]
    starts, ends = np.fromiter(chain.from_iterable(spans), int).reshape(-1, 2).T
    whole, words = ~outline.has("NJ")[ends], outline.has("JNGPVvR") & outline.where(str.isalpha)
    is_ragged = ~words[starts] | ~words[ends - 1] | (count_between(outline.has("(Q"), starts, ends) > 0)
    for row in is_ragged.nonzero()[0].tolist():
        starts[row], ends[row] = _trimmed(outline, *spans[row])
    return Phrases.plain(starts, ends, whole)


def _trimmed(outline: Outline, start: int, end: int) -> tuple[int, int]:
    sentence, index = outline.locate(start)
    start, end = (at + start - index for at in marked_term(sentence, index, index + end - start))
    is_half_quoted = outline.letters.count("Q", start, end) % 2 and outline.letters[start - 1] == "Q"
    return start - is_half_quoted, end


def _is_wordy(outline: Outline, starts: Places, ends: Places) -> Flags:
    """Whether each has a word with a meaning of its own, and is not a symbol, a number or a part of "Doe et al."."""
    reach = np.minimum(ends + 2, outline.lasts[outline.number_at(starts)])
    cites = count_between(outline.says("al."), starts, reach) > 0
    is_party = np.roll(outline.opens("Q", "OD", "Q,"), 1) & outline.capitals  # As in '"You" means the licensee'.
    words = count_between(outline.has("JNGPVvR") | is_party, starts, ends)
    return (ends - starts <= _MOST_TOKENS) & (words > 0) & ~cites


def _are_notices(outline: Outline, phrases: Phrases) -> Flags:
    numbers = outline.number_at(phrases.starts)
    opens = np.array([opens_like_notice(outline.tokens[first]) for first in outline.openings], bool)
    firsts, notices = outline.firsts[numbers], np.zeros(len(numbers), bool)
    for row in ((phrases.starts - firsts <= 1) & opens[numbers]).nonzero()[0].tolist():
        notices[row] = is_notice(outline.sentences[numbers[row]], phrases.candidate(row, firsts[row]))
    return notices
