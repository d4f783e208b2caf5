"""The GP's problems: what a rule is worth, alone or beside the model so far."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from defextract.evolution.dice import dice
from defextract.rules.engines import Matcher
from defextract.rules.objects import objects_of
from defextract.rules.simplifying import simplify
from defextract.rules.table import Rows, Table
from defextract.rules.tree import TERM, Rule
from defextract.scoring import Floats, f_measure, sigmoid
from defextract.text.facts import FACTS, Flags

MOST_OBJECTS = 25
_CACHED_ROWS = 30_000_000
_NOUN, _DETERMINER = Rule("class", "NOUN"), Rule("class", "DET")
_MODIFIERS = frozenset([Rule("class", "ADJ"), Rule("tag", "HYPH")])
# How readily a token is described by each kind of object.
_KIND_ODDS = {"word": 5.0, "form": 5.0, "tag": 2.5, "class": 2.0, "mark": 1.0, "suffix": 0.3}


def corpus_objects(table: Table, least: int) -> list[Rule]:
    """The objects that enough tokens satisfy. A word's exact form adds too little to the word."""
    counts = np.bincount(table.ids, minlength=len(table.vocabulary.tokens))
    return [
        item
        for item, holders in table.vocabulary.holders.items()
        if item != TERM
        and not (item.kind == "form" and item.value[:1].isalpha())
        and counts[holders].sum() >= least * (20 if item.kind == "suffix" else 1)
    ]


def membership(columns: list[Rows], rows: int) -> Any:
    """A sparse 0/1 matrix with a row for each list of examples."""
    starts = np.cumsum([0, *map(len, columns)])
    indexes = np.concatenate([*columns, np.zeros(0, np.int32)])
    return sparse.csr_array((np.ones(len(indexes)), indexes, starts), shape=(len(columns), rows))


class RuleProblem:
    """The thesis's fitness: one rule's F-measure. Rows outside `counted` are ignored."""

    def __init__(self, matcher: Matcher, labels: Flags, counted: Flags, kappa: float, most_objects: int | None) -> None:
        self.matcher, self.kappa, self.most_objects = matcher, kappa, most_objects
        self._positive, self._negative = labels & counted, ~labels & counted
        self._wanted = int(self._positive.sum())
        self._known: dict[Rule, float] = {}

    def fitness(self, rule: Rule) -> float:
        rule = simplify(rule)
        if self.most_objects is not None and rule.size > self.most_objects:
            return 0.0
        if rule not in self._known:
            rows = self.matcher.rows(rule)
            hits, false_alarms = (np.count_nonzero(flags.take(rows)) for flags in (self._positive, self._negative))
            self._known[rule] = float(f_measure(hits, false_alarms, self._wanted - hits, self.kappa))
        return self._known[rule]


class ResidualProblem:
    """A rule's fitness is the log-loss that its best weight would save, less a cost for each object.

    With g and h the slope and curvature of each example's loss, the saving is (Σg)² / 2(Σh + penalty).
    """

    def __init__(
        self,
        matcher: Matcher,
        labels: Flags,
        counts: Floats,
        objects: Iterable[Rule],
        cost: float,
        caution: float,
    ) -> None:
        self.matcher, self.table, self.labels, self.counts = matcher, matcher.table, labels, counts
        self.penalty, self.cost, self.caution = 1.0, cost, caution
        self.spent: set[object] = set()  # Rules that the model has. The penalty leaves them a slope, but no worth.
        self._rows: dict[Rule, Rows] = {}
        self._cached = 0
        self._allowed = frozenset(objects)
        self._described: dict[int, tuple[list[Rule], list[float]]] = {}
        self._words = sorted(item for item in self._allowed if item.kind == "word")
        self._word_rows = membership([np.sort(matcher.rows(word)) for word in self._words], len(labels))
        self._fact_names = np.array(list(FACTS))
        self.tried: dict[Rule, float] = {}

    def aim(self, values: Floats, visible: Flags) -> None:
        """Start a round: the model now gives these values, and the search may see only these rows."""
        self._half = np.where(visible, 1, 1j)  # Slopes go in the real or the imaginary part, by their half.
        self._update(values)
        self._visible = self.slopes * visible
        self._seen = self._visible + 1j * self._curves * visible  # One gather then serves both sums.
        self._wrong = {sign: np.cumsum(np.maximum(sign * self._visible, 0)) for sign in (1, -1)}
        totals = self._word_rows @ self._visible
        worth = totals**2 / (self._word_rows @ self._seen.imag + self.penalty)
        self._leaning = {sign: np.cumsum(worth**2 * (sign * totals > 0)) for sign in (1, -1)}
        self.tried = {}
        self._served: dict[Rule, tuple[Floats, int]] = {}
        self._leaning_rules: dict[int, list[Rule]] = {1: [], -1: []}

    def recentre(self, values: Floats) -> float:
        """Take new values, and the shift of them all that fits best, so that no rule is spent on the base rate."""
        self._update(values)
        shift = round(float(np.clip(self.slopes.sum() / (self._curves.sum() + 1e-9), -1, 1)), 6)
        self._update(values + shift)
        return shift

    def _update(self, values: Floats) -> None:
        chances = sigmoid(values)
        self.slopes, self._curves = (
            self.counts * (self.labels - chances),
            self.counts * chances * (1 - chances),
        )

        self._by_half = self.slopes * self._half
        self._sums: dict[Rule, tuple[complex, float]] = {}

    def rows(self, rule: Rule) -> Rows:
        if (rows := self._rows.get(rule)) is None:
            if self._cached > _CACHED_ROWS:
                self._rows, self._cached = {}, 0
            rows = self._rows[rule] = self.matcher.rows(rule)
            self._cached += len(rows) + 100
        return rows

    def fitness(self, rule: Rule) -> float:
        if (known := self.tried.get(rule)) is not None:
            return known
        rule = simplify(rule)
        if rule.size > MOST_OBJECTS:
            return -self.cost * rule.size
        if rule not in self.tried:
            total = complex(self._seen.take(self.rows(rule)).sum())
            self.tried[rule] = self._worth(total.real**2, total.imag, rule)
            if rule.kind != "and" and rule.size <= 4:
                self._leaning_rules[1 if total.real > 0 else -1].append(rule)
        return self.tried[rule]

    def judge(self, rule: Rule) -> tuple[float, float]:
        """The rule's fitness and best weight on all rows. It earns less as the two halves disagree."""
        if rule not in self._sums:
            rows = self.rows(rule)
            self._sums[rule] = complex(self._by_half.take(rows).sum()), float(self._curves.take(rows).sum())
        halves, curve = self._sums[rule]
        slope = halves.real + halves.imag
        square = slope**2 - self.caution * (halves.real - halves.imag) ** 2
        return self._worth(square, curve, rule), round(slope / (curve + self.penalty), 6)

    def _worth(self, square: float, curve: float, rule: Rule) -> float:
        # Rounded, so that the order in which an engine lists rows breaks no ties.
        return round((rule not in self.spent) * square / (2 * (curve + self.penalty)) - self.cost * rule.size, 6)

    def wrong_example(self, sign: int) -> int:
        """A row whose value should move this way, drawn by how wrong it is."""
        return _draw(self._wrong[sign])

    def served_example(self, rule: Rule) -> tuple[int, int]:
        """A row that the rule matches and helps, and the direction in which the rule would move it."""
        rows = self.rows(rule)
        if not len(rows):
            return self.wrong_example(1), 1
        if rule not in self._served:  # A good rule is the parent of many.
            slopes = self._visible.take(rows)
            sign = 1 if slopes.sum() > 0 else -1
            self._served[rule] = np.maximum(sign * slopes, 0).cumsum(), sign
        cumulative, sign = self._served[rule]
        return int(rows[_draw(cumulative)]), sign

    def leaning_words(self, sign: int, count: int) -> list[Rule]:
        """Words whose examples, on the whole, should move this way."""
        return [self._words[_draw(self._leaning[sign])] for _ in range(count)] if self._words else []

    def leaning_rule(self, sign: int) -> Rule | None:
        """One of the best of a few rules tried in this round, among those that lean this way."""
        pool = self._leaning_rules[sign]
        return max(dice.choices(pool, k=6), key=self.tried.__getitem__) if pool else None

    def token_ids(self, row: int) -> list[int]:
        start = self.table.offsets[row]
        return self.table.ids[start : start + self.table.lengths[row]].tolist()

    def phrase_end(self, ids: list[int], start: int) -> int:
        """Where the noun phrase that begins at a token ends; or `start`, if none begins there."""
        end = start
        for at in range(start, len(ids)):
            items = self.descriptions(ids[at])[0]
            if _NOUN in items:
                end = at + 1
            elif _MODIFIERS.isdisjoint(items) and not (at == start and _DETERMINER in items):
                break
        return end

    def descriptions(self, token_id: int) -> tuple[list[Rule], list[float]]:
        """The allowed objects that a token satisfies, and their odds."""
        if token_id not in self._described:
            items = [o for o in objects_of(self.table.vocabulary.tokens[token_id]) if o in self._allowed or o == TERM]
            self._described[token_id] = items, [_KIND_ODDS.get(item.kind, 1.0) for item in items]
        return self._described[token_id]

    def facts(self, row: int) -> list[str]:
        return [] if self.table.facts is None else self._fact_names[self.table.facts[:, row]].tolist()


def _draw(cumulative: Floats) -> int:
    return min(int(cumulative.searchsorted(dice.random() * cumulative[-1], "right")), len(cumulative) - 1)
