"""A model in the making, and the GA runs that weigh its rules."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from defextract.errors import check_count
from defextract.evolution.fitness import WeightProblem
from defextract.evolution.ga import Weights
from defextract.evolution.loop import Generation, evolve
from defextract.model.features import EVOLVED, WeightedRule, feature_rows
from defextract.model.model import Model
from defextract.rules.engines import make_matcher
from defextract.rules.table import Rows
from defextract.rules.tree import Rule
from defextract.scoring import Floats, sigmoid
from defextract.training.examples import Examples
from defextract.training.settings import Settings

_WEIGHING_ROWS = 200_000
_LEAST_PENALTY = 0.5
_LEAST_WEIGHT = 0.02


class Stage(NamedTuple):
    """The history of one GP or GA run."""

    name: str
    generations: list[Generation]


class Member(NamedTuple):
    rule: WeightedRule
    rows: Rows


class Draft:
    """Its state changes in single assignments, so it is whole at any interruption."""

    def __init__(
        self, examples: Examples, settings: Settings, seed: int, features: Iterable[Any], start: Model | None
    ) -> None:
        check_count("random_state", seed, 0)
        self.examples, self.settings = examples, settings
        self.random = np.random.default_rng(seed)
        self.matcher = make_matcher(examples.table, settings.engine)
        if start is not None:
            examples.check_start(start)
        rules = [replace(weighted, weight=weighted.weight * start.slope) for weighted in start.rules] if start else []
        written, self.notes = examples.usable(features)
        rules += [WeightedRule(feature, 0.0) for feature in written if all(feature != w.rule for w in rules)]
        self.members = [Member(weighted, feature_rows(weighted.rule, self.matcher)) for weighted in rules]
        positive, negative = (examples.counts[side].sum() for side in (examples.labels, ~examples.labels))
        self.intercept = start.intercept if start else float(np.log(positive / negative))
        self.history: list[Stage] = []

    def seed(self) -> int:
        return int(self.random.integers(2**63))

    def values(self) -> Floats:
        values = np.full(len(self.examples), self.intercept)
        for member in self.members:
            values[member.rows] += member.rule.weight
        return values

    def penalty(self) -> float:
        chances = sigmoid(self.values())
        doubt = float((self.examples.counts * chances * (1 - chances)).sum())
        return max(round(self.settings.penalty * doubt, 3), _LEAST_PENALTY)

    def add(self, rule: Rule, weight: float) -> Rows | None:
        """The rows that the rule fires on; or None, if it adds nothing to tell rows apart and is left out."""
        rows = np.sort(self.matcher.rows(rule))
        known = (member.rows for member in self.members if len(member.rows) == len(rows))
        if len(rows) in (0, len(self.examples)) or any(np.array_equal(np.sort(other), rows) for other in known):
            return None
        self.members.append(Member(WeightedRule(rule, weight, EVOLVED), rows))
        return rows

    def drop_idle(self) -> None:
        self.members = [m for m in self.members if m.rule.origin != EVOLVED or abs(m.rule.weight) >= _LEAST_WEIGHT]

    def weigh(self, generations: int, anchor: float | None = None) -> None:
        """Run the GA from the present weights. An `anchor` is a penalty that pulls toward them, not toward zero."""
        if not self.members or not generations:
            return
        rows, counts = self.sample(_WEIGHING_ROWS, self.values())
        position = np.full(len(self.examples), -1)
        position[rows] = np.arange(len(rows))
        features = [(found := position[member.rows])[found >= 0] for member in self.members]
        genes = [*(member.rule.weight for member in self.members), self.intercept]
        # A hand-written rule was not picked for fitting these examples, so it needs little holding back.
        full = self.penalty()
        own = [*(full if member.rule.origin == EVOLVED else _LEAST_PENALTY for member in self.members), 1e-3]
        penalties, prior = (anchor, genes) if anchor else (own, 0.0)
        problem = WeightProblem(features, self.examples.labels[rows], counts, penalties=penalties, prior=prior)
        search = replace(self.settings.ga_search, generations=generations)
        varied = (Weights(genes * self.random.normal(1, 0.05, len(genes))) for _ in range(search.population - 1))
        run = evolve(self.settings.ga_toolbox, search, self.seed(), [Weights(genes), *varied], problem=problem)
        self.history.append(Stage("GA", run.history))
        *weights, intercept = map(float, run.best)
        weighed = [Member(replace(m.rule, weight=w), m.rows) for m, w in zip(self.members, weights, strict=True)]
        self.members, self.intercept = weighed, intercept

    def sample(self, size: int, values: Floats) -> tuple[Rows, Floats]:
        """About `size` rows, preferring those that are most wrong, with counts that undo the preference."""
        examples = self.examples
        if len(examples) <= size:
            return np.arange(len(examples)), examples.counts
        wrong = examples.counts * abs(examples.labels - sigmoid(values))
        chances = wrong + 0.2 * wrong.mean()
        for _ in range(8):
            chances = np.minimum(chances * size / chances.sum(), 1)
        rows = np.flatnonzero(self.random.random(len(examples)) < chances)
        return rows, examples.counts[rows] / chances[rows]

    def rules(self) -> tuple[WeightedRule, ...]:
        return tuple(replace(member.rule, weight=round(member.rule.weight, 4)) for member in self.members)

    def model(self) -> Model:
        rules, firings = self.rules(), [member.rows for member in self.members]
        problem = WeightProblem(firings, self.examples.labels, self.examples.counts, kappa=self.settings.kappa)
        intercept = round(self.intercept, 4)
        threshold = problem.threshold([*(rule.weight for rule in rules), intercept]) - intercept
        return self.examples.model(
            rules,
            firings,
            threshold=round(threshold, 6),
            intercept=intercept,
            notes=self.notes,
            history=tuple(self.history),
        )
