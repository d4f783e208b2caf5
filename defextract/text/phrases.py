"""Every phrase that a place might define: noun phrases, and adjectives, verbs, long names and names in code."""

from collections.abc import Iterator

import regex

from defextract.text.candidates import (
    QUOTES,
    STYLES,
    Candidate,
    is_notice,
    marked_term,
    noun_phrases,
    quoted_ranges,
    styled_ranges,
)
from defextract.text.outline import Outline
from defextract.text.sentence import Sentence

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


def possible_terms(outline: Outline) -> list[list[Candidate]]:
    """Each sentence's candidates. They overlap freely, and rules choose among them."""
    found = [{phrase[:2]: phrase for phrase in noun_phrases(sentence)} for sentence in outline.sentences]
    for start, end in _shaped(outline):
        number = int(outline.number_at(start))
        first = int(outline.firsts[number])
        span = marked_term(outline.sentences[number], start - first, end - first)
        if (
            outline.letters.count("Q", first + span[0], first + span[1]) % 2
            and outline.letters[first + span[0] - 1] == "Q"
        ):
            span = span[0] - 1, span[1]
        found[number].setdefault(span, Candidate(*span, whole=outline.letters[end] not in "NJ"))
    for sentence, phrases in zip(outline.sentences, found, strict=True):
        if any(token.marks or token.word in QUOTES for token in sentence.tokens):
            phrases |= {span: Candidate(*span) for span in quoted_ranges(sentence, _MOST_TOKENS)}
            for style in reversed(STYLES):
                phrases |= {span: Candidate(*span, style=style) for span in styled_ranges(sentence, style)}
    return [
        [
            phrase
            for span, phrase in sorted(phrases.items())
            if _is_wordy(outline.letters[first + span[0] : first + span[1]])
            and not is_notice(sentence, phrase)
            and not _cites(sentence, phrase)
        ]
        for sentence, first, phrases in zip(outline.sentences, outline.firsts.tolist(), found, strict=True)
    ]


def _shaped(outline: Outline) -> Iterator[tuple[int, int]]:
    for shape in _SHAPES:
        yield from (match.span() for match in shape.finditer(outline.letters, overlapped=True))
    for cue in outline.says(_NAMING).nonzero()[0].tolist():
        if match := _NAME.match(outline.letters, cue + 1):
            yield match.span("name")


def _cites(sentence: Sentence, phrase: Candidate) -> bool:
    """Whether it is "Doe et al.", or a part of that."""
    return any(token.word == "al." for token in sentence.tokens[phrase.start : phrase.end + 2])


def _is_wordy(letters: str) -> bool:
    """Whether it has a word with a meaning of its own, and is not just a symbol or a number."""
    return len(letters) <= _MOST_TOKENS and not set(letters).isdisjoint("JNGPVvR")
