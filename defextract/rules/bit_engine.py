"""The fast engine. It carries the set of reached positions through the rule, so it never backtracks.

A row is one machine word, whose bit i stands for the place before token i. An object keeps the reached
places where it holds and shifts them on, for all rows at once. The few rows too long for a word lie
end to end in one Python integer, on which the same operators work.
"""

from typing import Any, Protocol

import numpy as np

from defextract.rules.table import Rows, Table
from defextract.rules.tree import ANY, NP_MEANING, TERM, TOKEN_KINDS, Rule

Bits = Any  # An array of unsigned words, or one long integer.

WORD_BITS = 64
_CACHE_BYTES = 150 * 2**20
_CACHED_SETS = 200
_PHRASE_PARTS = [step.parts[0] if step.parts else step for step in NP_MEANING.parts]
_UNKNOWN: Any = object()


def word_type(lengths: Rows) -> Any:
    return np.uint32 if lengths.max() < 32 else np.uint64


class Masks(Protocol):
    """Some rows as bits. `starts`, `ends` and `tokens` are the bits of those places."""

    starts: Bits
    ends: Bits
    tokens: Bits

    def mask(self, rule: Rule) -> Bits | None: ...


class BitMatcher:
    def __init__(self, table: Table) -> None:
        self.table = table
        short = table.lengths < WORD_BITS
        groups = [(_WordLane, np.flatnonzero(short)), (_LongLane, np.flatnonzero(~short))]
        self._lanes: list[_Lane] = [
            lane(table if len(rows) == len(table) else table.take(rows), rows) for lane, rows in groups if len(rows)
        ]

    def rows(self, rule: Rule) -> Rows:
        """The rows that match, in no particular order."""
        found = [lane.rows(rule) for lane in self._lanes]
        return found[0] if len(found) == 1 else np.concatenate(found or [np.zeros(0, int)])


class _Lane(Masks):
    """Some rows in one layout."""

    def __init__(self, table: Table, numbers: Rows, mask_bytes: int) -> None:
        self.table, self.numbers = table, numbers
        self._room = _CACHE_BYTES // mask_bytes
        self._masks: dict[Rule, Bits] = {}
        self._sets: dict[Rule, Bits] = {}

    def rows(self, rule: Rule) -> Rows:
        raise NotImplementedError

    def bits(self, positions: Rows) -> Bits:
        raise NotImplementedError

    def mask(self, rule: Rule) -> Bits | None:
        """The bits of the tokens that a rule matches, if it always matches exactly one."""
        if rule.kind == "choice":
            return self._set_mask(rule)
        if rule.kind not in TOKEN_KINDS:
            return None
        if (mask := self._masks.get(rule)) is None:
            if len(self._masks) > self._room:
                del self._masks[next(iter(self._masks))]
            mask = self._masks[rule] = self.tokens if rule == ANY else self.bits(self.table.positions(rule))
        return mask

    def _set_mask(self, rule: Rule) -> Bits | None:
        # The most recently used stay: a search makes many small changes to a few rules.
        if (mask := self._sets.pop(rule, _UNKNOWN)) is _UNKNOWN:
            if len(self._sets) > min(_CACHED_SETS, self._room // 8):
                del self._sets[next(iter(self._sets))]
            mask = None
            if all(part.kind in TOKEN_KINDS for part in rule.parts):
                mask = self.mask(rule.parts[0]) | self.mask(rule.parts[1])  # type: ignore[operator]
                for part in rule.parts[2:]:
                    mask |= self.mask(part)
        self._sets[rule] = mask
        return mask


class _WordLane(_Lane):
    def __init__(self, table: Table, numbers: Rows) -> None:
        self._type = word_type(table.lengths)
        self.starts = np.ones(len(table), self._type)
        self.ends = self.starts << table.lengths.astype(self._type)
        self.tokens = self.ends - self.starts
        self._holders: dict[Rule, Rows | None] = {}
        super().__init__(table, numbers, self.ends.nbytes)

    def bits(self, positions: Rows) -> Bits:
        rows, bits = self.table.row_at[positions], np.zeros_like(self.ends)
        np.add.at(bits, rows, np.left_shift(1, (positions - self.table.offsets[rows]).astype(self._type)))
        return bits

    def rows(self, rule: Rule) -> Rows:
        steps = [step for part in rule.conjuncts for step in part.steps]
        chosen = min([rows for step in steps if (rows := self._few_holders(step)) is not None], key=len, default=None)
        # A fact holds for a whole row, so it needs no bits.
        if facts := [step for step in steps if step.kind == "term" and step.value]:
            flags = np.logical_and.reduce([self.table.has_facts(step) for step in facts])
            chosen = flags.nonzero()[0] if chosen is None else chosen[flags.take(chosen)]
        for conjunct in rule.conjuncts:
            if chosen is not None and not len(chosen):
                break
            bare = [TERM if step.kind == "term" else step for step in conjunct.steps] if facts else conjunct.steps
            hits = (Walk(self, chosen).through(bare) != 0).nonzero()[0]
            chosen = hits if chosen is None else chosen.take(hits)
        return self.numbers.take(chosen)  # type: ignore[arg-type]

    def _few_holders(self, step: Rule) -> Rows | None:
        """The rows that hold an object, if they are so few that picking them out saves time."""
        if step.kind not in TOKEN_KINDS or step.kind == "term":
            return None
        if step not in self._holders:
            rows = np.flatnonzero(np.asarray(self.mask(step)) != 0)
            self._holders[step] = rows if 4 * len(rows) <= len(self.table) else None
        return self._holders[step]


class _LongLane(_Lane):
    def __init__(self, table: Table, numbers: Rows) -> None:
        # Each row has a bit for its end, and a spare one that catches a carry.
        self._firsts = table.offsets + 2 * np.arange(len(table))
        self._spares = self._firsts + table.lengths + 1
        self._bytes = int(self._spares[-1]) // 8 + 1
        self.starts, self.ends = self._number(self._firsts), self._number(self._spares - 1)
        self.tokens = self.ends - self.starts
        super().__init__(table, numbers, self._bytes)

    def _number(self, bits: Rows) -> int:
        flags = np.zeros(self._bytes * 8, bool)
        flags[bits] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    def bits(self, positions: Rows) -> Bits:
        return self._number(positions + 2 * self.table.row_at[positions])

    def rows(self, rule: Rule) -> Rows:
        places, matched = self.tokens | self.ends, self.ends << 1
        for conjunct in rule.conjuncts:
            if not (matched := matched & (Walk(self, None).through(conjunct.steps) + places)):
                return self.numbers[:0]
        flags = np.unpackbits(np.frombuffer(matched.to_bytes(self._bytes, "little"), np.uint8), bitorder="little")
        return self.numbers[flags.view(bool).take(self._spares)]


class Walk:
    """One conjunct's way through some of a lane's rows."""

    def __init__(self, lane: Masks, rows: Rows | None) -> None:
        self.lane, self.rows = lane, rows
        self.seen: dict[tuple[int, ...], Bits] = {}

    def pick(self, bits: Bits) -> Bits:
        return bits if self.rows is None else bits.take(self.rows)

    def through(self, steps: Any) -> Bits:
        """The places at which a match ends, wherever it began."""
        if (mask := self.lane.mask(steps[0])) is None:
            reached = self.step(steps[0], self.pick(self.lane.tokens) | self.pick(self.lane.ends), (0,))
        else:
            reached = self.pick(mask) << 1
        for index in range(1, len(steps)):
            reached = self.step(steps[index], reached, (index,))
        return reached

    def step(self, rule: Rule, reached: Bits, path: tuple[int, ...]) -> Bits:
        if (mask := self.lane.mask(rule)) is not None:
            reached = reached & self.pick(mask)
            reached += reached  # A shift by one, in place.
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
            case "phrase":  # NP_MEANING written out, as it is the commonest step of all.
                determiner, modifier, noun = (self.pick(self.lane.mask(part)) for part in _PHRASE_PARTS)
                reached = reached | (reached & determiner) << 1
                return (((((reached & modifier) + modifier) ^ modifier) | reached) & noun) << 1
            case "start":
                return reached & self.pick(self.lane.starts)
            case "end":
                return reached & self.pick(self.lane.ends)
        return reached

    def repeat(self, rule: Rule, reached: Bits, path: tuple[int, ...]) -> Bits:
        if (mask := self.lane.mask(rule)) is not None:
            # The carry of an addition runs through each stretch of matching tokens.
            mask = self.pick(mask)
            return (((reached & mask) + mask) ^ mask) | reached
        # A star passes each place on once, however often an outer star returns to it.
        # Without that, nested stars would cost time exponential in their depth.
        before = seen = self.seen.get(path, reached & 0)
        while _any(fresh := reached & ~seen):
            seen = self.seen[path] = seen | fresh
            reached = self.step(rule, fresh, (*path, 0))
        return seen ^ before


def _any(bits: Bits) -> bool:
    return bool(bits if isinstance(bits, int) else bits.any())
