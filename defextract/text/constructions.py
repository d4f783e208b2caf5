"""The part that a candidate term plays in a wording that names, equates or restates.

Most of these wordings are rare. A fact that pools those of one kind has enough examples to learn a weight from.
"""

import numpy as np
import regex

from defextract.text.outline import Fact, Flags, Outline, Places
from defextract.text.roles import POINTERS, Roles

# Letters for the words that these wordings turn on. They stand in for an outline's, and a later one wins.
_CUES = {
    "c": "call term name dub label",
    "d": "define describe characterize characterise",
    "m": "mean denote signify refer",
    "u": "use understand",
    "y": "say",
    "p": "called termed named dubbed labeled labelled",
    "k": "known referred classified categorized designated considered",
    "f": "defined described characterized characterised understood",
    "g": "meaning",
    "i": "i.e. i.e namely viz.",
    "h": "if iff provided",
    "a": "as",
    "t": "to",
    "b": "by",
    "o": "or",
    "e": "be",
}
_NOUN_CUES = "term word phrase expression"  # Their letter is "w".

_WORDS = r"[^|;:.,VBMSWha]"
_CLOSERS = r"(?:,?Q|F|,F,|\([^()|]*\))*+"
_KIND = r"(?:D|(?=[JNR]))(?:[^|]H|[JRNGP#sw]|(?<=J)[,C](?=J))*+(?<=[Nw])"
_NAMING = rf"(?:p|kt?R?a|[yk]te|c(?<=[NO]M?R?c)(?:O|D[JNF]*+)|mt{_WORDS}{{1,20}}a):?[RC]?D?Q?"
_AS = r"R?(?:a(?![.,:])|t[em])"

# What stands before a term.
_NAMED = regex.compile(_NAMING)
_ALSO_NAMED = regex.compile(rf"{_NAMING}[^|;:.,(VBo]{{1,6}}[,(]?Q?oD?Q?")
_DEFINING = regex.compile(r"(?:[df](?<![BeI,]R?f)|u(?=D?[wQ])|b(?<=[|,]b))D?w?Q?")
_MENTIONED = regex.compile(r"Dw(?:Q|(?![IC]))")
_MEANT = regex.compile(rf"(?:[df]{_WORDS}{{0,14}}?{_AS}|m(?!t{_WORDS}{{1,20}}a)t?)[,:]?D?Q?")
_SAID_TO_BE = regex.compile(r"(?:B|[yk]te|p)n?D?Q?(?![ykp])(?=[^|;:.VBM]{1,16}?h)")
_DUBBED = regex.compile(r"\((?<=[NJOVv)#FQRPG]\()(?:[RDNJ]{1,2},?){0,2}Q(?=[^|Q]{1,8}Q[,)o])")
# What stands after one, or after the phrase that qualifies it.
_EQUATED = regex.compile(rf"{_CLOSERS}(?:I{_WORDS}{{1,5}}?{_CLOSERS})??(?:{_AS}(?=[,:]?[DJNGFQRfmw])|,?OM?R?m)")
_MEANS = regex.compile(rf",?Q{_CLOSERS}(?:I{_WORDS}{{1,5}}?)?M?R?m")
_DEFINES = regex.compile(rf"M?R?(?:[df](?![Ib]){_WORDS}{{1,14}}?{_AS}|mt{_WORDS}{{1,20}}a|uD?w)")
_RESTATED = regex.compile(rf"{_CLOSERS}[,:(]Q?(?:i|[DW]B,|WR?m|g|IJw,)")
_IS_SO_IF = regex.compile(r"(?:Bn?|BR?(?:[yk]te|p))D?Q?R?[JNP][^|;:.VBM]{0,8}?h")
_DESCRIBED = regex.compile(rf"Q?(?:\([^()|]*\))?[,:(]Q?(?:WB)?{_KIND}(?:[WPGuf]|[Ib]W|I[^|,;:.VB)]{{4}})")
_CLASSED = regex.compile(rf"BR?{_KIND}(?:I[DJN]{{1,4}})?(?:W|[PGuf][Ibta]|[Ib]W)")


def _spelling(outline: Outline) -> str:
    def spell() -> str:
        codes = np.frombuffer(bytearray(outline.letters, "ascii"), np.uint8)
        is_other = outline.has("B") | (outline.has("N") & outline.after("DJI"))
        for letter, words in _CUES.items():
            codes[outline.says(words) & ~is_other] = ord(letter)
        codes[outline.says("as") & np.roll(outline.says("such well"), 1)] = ord("I")
        codes[outline.says(_NOUN_CUES) & outline.has("N")] = ord("w")
        return codes.tobytes().decode()

    return outline.kept(_spelling, spell)


def _edges(outline: Outline, pattern: regex.Pattern[str], side: int) -> Flags:
    """Where its matches start, on side 0, or end, on side 1."""

    def find() -> Flags:
        return outline.at([match.span()[side] for match in pattern.finditer(_spelling(outline), overlapped=True)])

    return outline.kept((pattern, side), find)


def _follow(roles: Roles, pattern: regex.Pattern[str]) -> Flags:
    """The terms that follow a match, and take in all of their phrase."""
    return _edges(roles.outline, pattern, 1)[roles.starts] & ~roles.outline.has("NH")[roles.ends]


def _precede(roles: Roles, pattern: regex.Pattern[str]) -> Flags:
    return _edges(roles.outline, pattern, 0)[roles.ends]


def _govern(roles: Roles, pattern: regex.Pattern[str]) -> Flags:
    return _edges(roles.outline, pattern, 0)[roles.resumes]


def _is_equated(roles: Roles) -> Flags:
    found, letters = _follow(roles, _DEFINING), _spelling(roles.outline)
    found[found] = [_EQUATED.match(letters, end) is not None for end in roles.ends[found].tolist()]
    return found


def _is_dubbed(roles: Roles) -> Flags:
    """As contracts name their parties: in quotes and brackets, and with a capital."""
    return _follow(roles, _DUBBED) & roles.outline.capitals[roles.starts] & roles.outline.has("Q")[roles.ends]


def _is_stipulated(roles: Roles) -> Flags:
    return (roles.outline.has("Q")[roles.starts - 1] & _precede(roles, _MEANS)) | _is_dubbed(roles)


def are_authors(roles: Roles) -> Flags:
    """Those who define or name something else, as in "Sailors define X as" and "Doe refers to it as X"."""
    return _govern(roles, _DEFINES)


def _head_within(roles: Roles, starts: Places, count: int) -> Flags:
    """Whether each term's last word stands among so many tokens from these places on."""
    lemmas = roles.outline.lemmas
    places = np.minimum(starts[:, None] + np.arange(count), roles.outline.lasts[roles.outline.number_at(starts), None])
    return (lemmas[places] == lemmas[roles.ends - 1, None]).any(axis=1)


def _goes_on(roles: Roles) -> Flags:
    """Whether another sentence of its paragraph follows."""
    return ~roles.outline.marked("new-block")[roles.lasts]


def _head_returns(roles: Roles) -> Flags:
    is_linked = roles.outline.has("B,:(")[roles.resumes] & (roles.ends - roles.starts > 1)
    return is_linked & _head_within(roles, roles.resumes, 7)


CONSTRUCTION_FACTS: dict[str, Fact[Roles]] = {
    "named": Fact(
        "is the X of “is called X”, “we refer to it as X” or the like", lambda r: _follow(r, _NAMED) | _is_dubbed(r)
    ),
    "also-named": Fact("is the Y of “is called X, or Y”", lambda r: _follow(r, _ALSO_NAMED)),
    "equated": Fact("is the X of “define X as”, “by X we mean” or the like", _is_equated),
    "mentioned": Fact("follows “the term” or “the word”", lambda r: _follow(r, _MENTIONED)),
    "meant": Fact("opens what follows “means” or “is defined as”", lambda r: _follow(r, _MEANT)),
    "stipulated": Fact("is the X of “‘X’ means” or of “(the ‘X’)”", _is_stipulated),
    "restated": Fact("has “that is”, “meaning” or the like after it", lambda r: _precede(r, _RESTATED)),
    "predicate": Fact("is the X of “a thing is X if”", lambda r: _follow(r, _SAID_TO_BE) & ~r.before(r.has("S"))),
    "bearer": Fact("is the thing of “a thing is X if”", lambda r: _govern(r, _IS_SO_IF)),
    "described": Fact("has a phrase like “, a thing that …” after it", lambda r: _precede(r, _DESCRIBED)),
    "classed": Fact("has “is a thing that …” or the like after it", lambda r: _govern(r, _CLASSED)),
    "head-returns": Fact("has its last word again soon after, as in “a closed term is a term …”", _head_returns),
    "taken-up": Fact(
        "has its last word early in the next sentence", lambda r: _goes_on(r) & _head_within(r, r.lasts + 1, 5)
    ),
    "pointed-at": Fact(
        "has a sentence after it that opens with “this” or the like",
        lambda r: _goes_on(r) & r.says(POINTERS).take(r.lasts + 1, mode="clip"),
    ),
}
