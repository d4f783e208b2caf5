"""The reference engine: a rule becomes `regex` patterns over a string with one character a token.

It defines what a rule means, and it alone says where a match lies.
"""

from collections.abc import Iterable

import numpy as np
import regex

from defextract import limits
from defextract.errors import RuleError
from defextract.rules.node import Node
from defextract.rules.patterns import pattern_of
from defextract.rules.table import Rows, Table
from defextract.rules.tree import ANY, NP, NP_MEANING, TOKEN_KINDS, Rule

_FIRST_CHARACTER = 0x30
_SURROGATES = 0xD800, 0x800
_FIXED = {"any": ".", "empty": "", "start": "^", "end": "$"}


class TokenString:
    """A table as text, one line a row. Tokens that the given rules can't tell apart share a character."""

    def __init__(self, table: Table, rules: Iterable[Rule]) -> None:
        leaves = {leaf for rule in rules for leaf in rule.leaves()}
        leaves |= set(NP_MEANING.leaves()) if NP in leaves else set()
        places = {leaf: table.positions(leaf) for leaf in sorted(leaves - {ANY}) if leaf.kind in TOKEN_KINDS}
        codes, used = np.zeros(len(table.ids), np.int64), 1
        for found in places.values():
            distinct, split = np.unique(codes[found], return_inverse=True)
            codes[found], used = used + split, used + len(distinct)
        codes = np.unique(codes, return_inverse=True)[1] + _FIRST_CHARACTER
        codes[codes >= _SURROGATES[0]] += _SURROGATES[1]
        self._classes: dict[Node, str] = {
            leaf: _character_class(np.unique(codes[found])) for leaf, found in places.items()
        }
        self.text = np.insert(codes, table.offsets[1:], ord("\n")).astype("<u4").tobytes().decode("utf-32-le")
        self.line_starts = table.offsets + np.arange(len(table))

    def _leaf(self, leaf: Node) -> str:
        return _FIXED[leaf.kind] if leaf.kind in _FIXED else self._classes[leaf]

    def compile(self, rule: Rule, lazy: bool = False) -> list[regex.Pattern[str]]:
        # The closing ".*" skips the rest of a row once it has matched.
        # A full cache would evict patterns by drawing from the caller's random generator.
        return [
            regex.compile(f"({pattern_of(part, self._leaf, lazy)}).*", regex.MULTILINE, cache_pattern=False)
            for part in rule.conjuncts
        ]

    def rows(self, patterns: list[regex.Pattern[str]]) -> Rows:
        seconds = limits.REGEX_SECONDS * (1 + len(self.text) / 1e6)
        rows = np.arange(len(self.line_starts))
        for pattern in patterns:
            starts = [match.start() for match in pattern.finditer(self.text, timeout=seconds)]
            rows = np.intersect1d(rows, np.searchsorted(self.line_starts, starts, "right") - 1)
        return rows


def _character_class(codes: Rows) -> str:
    if not len(codes):
        return "\x01"  # No token has this character.
    runs = np.split(codes, np.flatnonzero(np.diff(codes) > 1) + 1)
    return "[" + "".join(f"\\U{run[0]:08x}" + (f"-\\U{run[-1]:08x}" if len(run) > 1 else "") for run in runs) + "]"


class RegexMatcher:
    def __init__(self, table: Table) -> None:
        self.table = table

    def rows(self, rule: Rule) -> Rows:
        string = TokenString(self.table, [rule])
        try:
            return string.rows(string.compile(rule))
        except TimeoutError:
            raise RuleError(f'the regex engine backtracks too long on {rule}; engine="bits" never does') from None


def locate(rule: Rule, table: Table) -> list[tuple[int, int]]:
    """For each conjunct, the tokens that it matches in a table of one row. Empty if `regex` gives up."""
    string = TokenString(table, [rule])
    try:
        found = [p.search(string.text, timeout=limits.REGEX_SECONDS / 10) for p in string.compile(rule, lazy=True)]
    except TimeoutError:
        return []
    return [match.span(1) for match in found if match and match[1]]
