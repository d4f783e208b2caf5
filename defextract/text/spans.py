"""The stretches of text that could define a term. Rules choose among them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

import numpy as np
import regex

from defextract.text.outline import Flags, Outline, Places
from defextract.text.roles import Roles

_MOST_TOKENS = 700
_MOST_LINES = 60  # Of a list.
_FEWEST_AFTER_A_POINTER = 8
_REACH = 80  # Tokens on each side of the term in which a definition may start.

# Places at which defining words may start or end, as patterns over an outline's letters.
_PHRASE_START = regex.compile(r"(?<=[|,;:(VBMPWSIv]|[,(]_|[BV]R|[,(]C)[^|,;:.)H]|(?<=[NJ)QFRG])(?:R?[VBM]|[WSPD])")
_CLAUSE_START = regex.compile(r"(?<=[|,;:(W]|,C)[^|,;:.)H]|(?<=[VBvPIG]R?)(?<!N[I])[DJN]|(?<=[VBvPG][^|]?I)D")
_STOP = regex.compile(r"(?<![|,;:(.])(?:[,;:()]|\.[Q)]*\||\.\(|\|)|(?<=\.[Q)]+)\|")
_LINK_START = regex.compile(r"(?<=[NJF)Q#GPRVvO])(?<![BM]R?)(?:R?[BMVP]|[WCS]|(?<![PVvR])(?:I(?=D?Q?[JN])|D))")


def span_options(roles: Roles) -> tuple[Places, Places, Places]:
    """For each option: the number of its term, its start and its end. Every term has at least one."""
    finder = _Finder(roles.outline)
    options = [
        (row, *span)
        for row, term in enumerate(zip(roles.starts.tolist(), roles.ends.tolist(), roles.resumes.tolist(), strict=True))
        for span in sorted(set(finder.options(*term)))
    ]
    owners, starts, ends = np.array(options, int).reshape(-1, 3).T
    return owners, starts, ends


class _Finder:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.letters = outline, outline.letters
        self.firsts, self.lasts = outline.firsts.tolist(), outline.lasts.tolist()
        self.points = outline.says("this these such").tolist()

    def found(self, pattern: regex.Pattern[str], low: int, high: int) -> list[int]:
        matches = pattern.finditer(self.letters, low, min(high + 6, len(self.letters)), overlapped=True)
        return [match.start() for match in matches if match.start() <= high]

    def close(self, number: int) -> int:
        """The end of a sentence, less its closing punctuation."""
        first, last = self.firsts[number], self.lasts[number]
        return first + max(len(self.letters[first:last].rstrip(".,;:")), 1)

    def is_prose(self, number: int) -> bool:
        return 0 <= number < len(self.firsts) and self.letters[self.lasts[number] - 1] in ".:Q)"

    def options(self, start: int, end: int, resume: int) -> Iterator[tuple[int, int]]:
        number = int(self.outline.number_at(start))
        first, last, close = self.firsts[number], self.lasts[number], self.close(number)
        yield first, close
        stops = self.found(_STOP, end, min(last, end + 2 * _REACH))
        far_ends = [close, *self.run_on_ends(number)]
        # After the term: "X is a ...", "X (a ...)", "X, which ...".
        starts = self.found(_PHRASE_START, end, min(last, end + _REACH))
        verbs = [at for at in starts if self.letters[at - 1] in "BV:S"]
        for opening in {*starts[:5], *[at for at in starts if at >= resume][:4], *verbs[:3]}:
            yield from self.paired([opening], [*[at for at in stops if at > opening][:5], *far_ends])
        # Around it: "A graph is X if ...".
        openings = self.found(_CLAUSE_START, max(first, start - _REACH), start)
        clauses = {first, *[at for at in openings if self.letters[at - 1] in "|,;:WC"][-3:]}
        yield from self.paired(clauses, [*stops[:4], *far_ends])
        # Before it: "a ... is called X".
        links = self.found(_LINK_START, max(first, start - 10), start)[-3:]
        links += self.found(_STOP, max(first, start - 14), start)[-2:]
        yield from self.paired(
            {*clauses, *openings[:3], *[at for at in openings if links and at < max(links)][-4:]}, links
        )
        if self.is_prose(number - 1):  # "... This is called X".
            before = self.firsts[number - 1]
            openings = self.found(_CLAUSE_START, before, self.lasts[number - 1])
            clauses = {before, *[at for at in openings if self.letters[at - 1] in ",;:WB"][:3]}
            yield from self.paired(clauses, [self.close(number - 1)])
            yield from self.paired([before], [close])
        if number + 1 < len(self.firsts):  # "X. It is a ...", or a heading with its meaning below.
            after = self.firsts[number + 1]
            openings = self.found(_PHRASE_START, after, min(after + 6, self.lasts[number + 1]))
            verbs = [at for at in openings if self.letters[at] in "VP" or self.letters[at - 1] in "B:"]
            stops = self.found(_STOP, after + 4, self.lasts[number + 1])[:2]
            yield from self.paired([after, *verbs[:2]], [*stops, self.close(number + 1)])
            yield from self.paired([after], far_ends[1:] or list(self.run_on_ends(number + 1)))

    def paired(self, starts: Iterable[int], ends: list[int]) -> Iterator[tuple[int, int]]:
        for start in starts:
            for end in ends:
                letters = self.letters[start:end]
                if (
                    0 < len(letters) <= _MOST_TOKENS
                    and letters.count("(") == letters.count(")")
                    and not self.only_points(start, end)
                    and not _PAST_AN_ASIDE.match(self.letters, start, end)
                ):
                    yield start, end

    def only_points(self, start: int, end: int) -> bool:
        """A few words such as "This property" stand for the meaning, which is elsewhere."""
        return end - start < _FEWEST_AFTER_A_POINTER and self.points[start]

    def run_on_ends(self, number: int) -> Iterator[int]:
        """Where a list may end that an unfinished sentence leads into."""
        if "." in self.letters[self.lasts[number] - 2 : self.lasts[number]]:
            return
        line = self.outline.sentences[number]
        if self.letters[self.lasts[number] - 1] in "N)Q" and (line.place.kind == "item" or _LABELLED.match(line.text)):
            return  # A bullet, or a line such as "X: a thing", is whole without a stop.
        following = range(number + 1, min(number + _MOST_LINES, len(self.firsts)))
        later = list(takewhile(lambda at: not self.opens_entry(at, number), following))
        stopped = [at for at in later if "." in self.letters[self.lasts[at] - 2 : self.lasts[at]]]
        closing = [at for at in later if self.ends_list(at)]
        yield from map(self.close, {*later[:3], *stopped[:2], *closing[:2]})

    def opens_entry(self, number: int, first: int) -> bool:
        """Whether a line is the next of a list of definitions: "X means ...", or "X: ..." after another such."""
        line, opening = self.outline.sentences[number].text, self.outline.sentences[first].text
        return bool(_ENTRY.match(line) or (_LABELLED.match(line) and _LABELLED.match(opening)))

    def ends_list(self, number: int) -> bool:
        return bool(self.in_list[number] and not self.in_list[number + 1])

    @cached_property
    def in_list(self) -> list[bool]:
        return listed_sentences(self.outline).tolist()


_ENTRY = regex.compile(
    r"(?:\(\d+\w?\) )?[\w“\"][^.:;]{1,70}? (?<!\b(?:which|that|and|or|but|it|by|any|other) )"
    r"(?:means|includes|has the (?:same )?meaning)\b"
)
_PAST_AN_ASIDE = regex.compile(r"(?<=NQ?,)D[^,|VBMW]*+,R?[VBM]")  # "X, a kind of Y, does ..." ends at Y.
_LABELLED = regex.compile(r"[^.:;,]{1,50}(?:: | [-–=] | ?— ?)\w")
_ITEM = regex.compile(r"\(?(?:\d{1,3}|\p{L}|[ivxIVX]{1,4})[.)]|\p{Ll}")


def listed_sentences(outline: Outline) -> Flags:
    """For each sentence, and one past the last: whether its block looks like a line of a list."""
    blocks: dict[int, bool] = {}
    return np.array(
        [
            *(
                blocks.setdefault(s.place.block, s.place.kind == "item" or _ITEM.match(s.text) is not None)
                for s in outline.sentences
            ),
            False,
        ]
    )
