"""The fast engine. It carries the set of reached positions through the rule, so it never backtracks.

A row is one machine word, whose bit i stands for the place before token i. An object keeps the reached
places where it holds and shifts them on, for all rows at once. The few rows too long for a word are
Python integers in an object array, on which the same operators work.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from defextract.rules.table import Rows, Table
from defextract.rules.tree import ANY, NP_MEANING, TERM, TOKEN_KINDS, Rule
from defextract.text.facts import FACT_INDEX

Bits = Any  # An array with an unsigned integer for each row.

_CACHE_BYTES = 300 * 2**20
_WIDTHS = ((32, np.uint32), (64, np.uint64), (np.inf, object))


class BitMatcher:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._lanes = []
        shortest = 0.0
        for width, dtype in _WIDTHS:
            if len(rows := np.flatnonzero((shortest <= table.lengths) & (table.lengths < width))):
                self._lanes.append(_Lane(table if len(rows) == len(table) else table.take(rows), rows, dtype))
            shortest = width

    def rows(self, rule: Rule) -> Rows:
        """The rows that match, in an order that is the same for every rule."""
        needed = [
            step for part in rule.conjuncts for step in part.steps if step.kind in TOKEN_KINDS and step != ANY
        ]
        found = [lane.rows(rule, needed) for lane in self._lanes]
        return found[0] if len(found) == 1 else np.concatenate(found or [np.zeros(0, int)])


class _Lane:
    """The rows that fit one integer width."""

    def __init__(self, table: Table, rows: Rows, dtype: Any) -> None:
        self.table, self.numbers, self.dtype = table, rows, dtype
        self.ends = np.ones(len(rows), dtype) << table.lengths.astype(dtype)
        self.tokens = self.ends - 1
        self.places = self.tokens | self.ends
        self._masks: dict[Rule, Bits] = {}
        self._holders: dict[Rule, Rows | None] = {}

    def mask(self, item: Rule) -> Bits:
        """For each row, the bits of the tokens that satisfy a one-token object."""
        if (mask := self._masks.get(item)) is not None:
            return mask
        if item == ANY:
            return self.tokens
        if item.kind == "term" and item.value:  # Too many to keep, and cheap to make.
            return self.mask(TERM) * self.table.has_facts(item)
        if len(self._masks) * self.ends.nbytes > _CACHE_BYTES / len(_WIDTHS):
            del self._masks[next(iter(self._masks))]
        positions = self.table.positions(item)
        rows = self.table.row_at[positions]
        mask = self._masks[item] = np.zeros(len(self.table), self.dtype)
        np.add.at(mask, rows, 1 << (positions - self.table.offsets[rows]).astype(self.dtype))
        return mask

    def holders(self, item: Rule) -> Rows | None:
        """The rows that hold an object, if they are so few that picking them out saves time."""
        if item.kind == "term":
            return self._if_few(self.table.has_facts(item))
        if item not in self._holders:
            self._holders[item] = self._if_few(self.mask(item) != 0)
        return self._holders[item]

    def _if_few(self, flags: Any) -> Rows | None:
        return flags.nonzero()[0] if 4 * np.count_nonzero(flags) <= len(flags) else None

    def rows(self, rule: Rule, needed: list[Rule]) -> Rows:
        chosen = min([rows for item in needed if (rows := self.holders(item)) is not None], key=len, default=None)
        for conjunct in rule.conjuncts:
            if chosen is not None and not len(chosen):
                break
            hits = (_Walk(self, chosen).through(conjunct) != 0).nonzero()[0]
            chosen = hits if chosen is None else chosen.take(hits)
        return self.numbers.take(chosen)  # type: ignore[arg-type]


class _Walk:
    """One conjunct's way through some of a lane's rows."""

    def __init__(self, lane: _Lane, rows: Rows | None) -> None:
        self.lane = lane
        self.pick: Callable[[Bits], Bits] = (lambda bits: bits) if rows is None else (lambda bits: bits.take(rows))
        self.seen: dict[tuple[int, ...], Bits] = {}

    def through(self, conjunct: Rule) -> Bits:
        first, *rest = conjunct.steps
        mask = self.one_token(first)
        reached = self.step(first, self.pick(self.lane.places), ()) if mask is None else mask + mask
        for index, part in enumerate(rest):
            reached = self.step(part, reached, (-1 - index,))
        return reached

    def one_token(self, rule: Rule) -> Bits | None:
        """The mask of a rule that always matches exactly one token."""
        if rule.kind == "term" and rule.value and self.lane.table.facts is not None:
            mask = self.pick(self.lane.mask(TERM))
            for name in rule.value.split():
                mask = mask * self.pick(self.lane.table.facts[FACT_INDEX[name]])
            return mask
        if rule.kind in TOKEN_KINDS:
            return self.pick(self.lane.mask(rule))
        if rule.kind != "choice" or not all(part.kind in TOKEN_KINDS for part in rule.parts):
            return None
        mask = self.one_token(rule.parts[0])
        for part in rule.parts[1:]:
            mask = mask | self.one_token(part)
        return mask

    def step(self, rule: Rule, reached: Bits, path: tuple[int, ...]) -> Bits:
        if (mask := self.one_token(rule)) is not None:
            reached = reached & mask
            reached += reached  # A shift by one, and faster.
            return reached
        match rule.kind:
            case "sequence":
                for index, part in enumerate(rule.parts):
                    reached = self.step(part, reached, (*path, index))
                return reached
            case "choice":
                found = self.step(rule.parts[0], reached, (*path, 0))
                for index, part in enumerate(rule.parts[1:], 1):
                    found = found | self.step(part, reached, (*path, index))
                return found
            case "option":
                return reached | self.step(rule.parts[0], reached, (*path, 0))
            case "star":
                return self.repeat(rule.parts[0], reached, path)
            case "phrase":
                return self.step(NP_MEANING, reached, path)
            case "start":
                return reached & 1
            case "end":
                return reached & self.pick(self.lane.ends)
        return reached

    def repeat(self, rule: Rule, reached: Bits, path: tuple[int, ...]) -> Bits:
        if (mask := self.one_token(rule)) is not None:
            # The carry of an addition runs through each stretch of matching tokens.
            return (((reached & mask) + mask) ^ mask) | reached
        # A star passes each place on once, however often an outer star returns to it.
        # Without that, nested stars would cost time exponential in their depth.
        before = seen = self.seen.get(path, 0)
        while (fresh := reached & ~seen if path in self.seen else reached).any():
            seen = self.seen[path] = seen | fresh
            reached = self.step(rule, fresh, (*path, 0))
        return fresh | (seen ^ before)
