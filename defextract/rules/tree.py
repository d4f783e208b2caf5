"""A rule as a tree of plain, hashable data."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from defextract import markup
from defextract.errors import RuleError
from defextract.rules.node import NOUN_PHRASE, Node
from defextract.rules.patterns import readable_pattern
from defextract.rules.printing import rule_text
from defextract.rules.reading import rule_reading

# The linguistic objects that match exactly one token.
TOKEN_KINDS = frozenset(["word", "form", "suffix", "tag", "class", "mark", "term", "any", "break", "open", "close"])


_LEAF_KINDS = TOKEN_KINDS | {"phrase", "empty", "start", "end"}
# kind: the fewest and the most parts that it takes
_ARITY = {
    **dict.fromkeys(_LEAF_KINDS, (0, 0)),
    **dict.fromkeys(["option", "star"], (1, 1)),
    **dict.fromkeys(["sequence", "choice", "and"], (2, math.inf)),
}


class Rule(Node):
    """A pattern over tagged tokens. `str` gives its text form, which `parse_rule` reads back.

    A leaf's kind is one of TOKEN_KINDS, "phrase", "empty", "start" or "end". The operators are
    "option", "star", "sequence", "choice" and, at the top only, "and".
    """

    __slots__ = ()
    parts: tuple["Rule", ...]

    def __new__(cls, kind: str, value: str = "", parts: tuple["Rule", ...] = ()) -> "Rule":
        if kind not in _ARITY:
            raise RuleError(f"unknown kind of rule {kind!r}; parse_rule builds a rule from its text")
        fewest, most = _ARITY[kind]
        if not fewest <= len(parts) <= most:
            raise RuleError(f"a rule of the kind {kind!r} can't have {len(parts)} parts")
        return tuple.__new__(cls, (kind, value, parts))

    @classmethod
    def _make(cls, fields: Iterable[Any]) -> "Rule":  # type: ignore[override]
        return cls(*fields)

    def __str__(self) -> str:
        return rule_text(self)

    def __repr__(self) -> str:
        return f"parse_rule({str(self)!r})"

    def _repr_html_(self) -> str:
        return markup.table(["Rule", "Reading"], [[markup.element("code", str(self)), self.reading]])

    @property
    def reading(self) -> str:
        """The rule in plain English."""
        return rule_reading(self)

    def to_regex(self) -> list[str]:
        """One `regex` pattern a conjunct. The rule matches a sentence if each is found in its `token_string`."""
        return [readable_pattern(part) for part in self.conjuncts]

    @property
    def size(self) -> int:
        """How many objects it names. Each fact of a TERM counts as one more."""
        if self.parts:
            return sum([part.size for part in self.parts])
        return 1 + len(self.value.split()) if self.kind == "term" else 1

    @property
    def conjuncts(self) -> tuple["Rule", ...]:
        return self.parts if self.kind == "and" else (self,)

    @property
    def steps(self) -> tuple["Rule", ...]:
        return self.parts if self.kind == "sequence" else (self,)

    def leaves(self) -> Iterator["Rule"]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.leaves()


ANY, EMPTY, START, END, TERM, NP = map(Rule, ["any", "empty", "start", "end", "term", "phrase"])
BREAK, OPEN, CLOSE = map(Rule, ["break", "open", "close"])


def combine(kind: str, parts: Iterable[Rule]) -> Rule:
    """A sequence, choice or conjunction. Nested ones of the same kind are spliced in."""
    flat: list[Rule] = []
    for part in parts:
        flat += part.parts if part.kind == kind else (part,)
    return Rule(kind, "", tuple(flat)) if len(flat) > 1 else flat[0] if flat else EMPTY


def star(part: Rule) -> Rule:
    return Rule("star", "", (part,))


def option(part: Rule) -> Rule:
    return Rule("option", "", (part,))


def term(facts: Iterable[str]) -> Rule:
    return Rule("term", " ".join(sorted(set(facts))))


def _grown(node: Node) -> Rule:
    return Rule(node.kind, node.value, tuple(map(_grown, node.parts)))


GAP = star(ANY)
NP_MEANING = _grown(NOUN_PHRASE)
