"""The main path: rounds of GP, each on what the model still gets wrong, with the GA weighing their rules."""

import heapq
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from defextract.errors import InputError, check_count
from defextract.evolution.fitness import WeightProblem
from defextract.evolution.ga import Weights, ga_toolbox
from defextract.evolution.gp import gp_toolbox
from defextract.evolution.grammar import Grammar
from defextract.evolution.loop import Generation, Search, evolve
from defextract.evolution.residuals import MOST_OBJECTS, ResidualProblem, corpus_objects
from defextract.model.features import EVOLVED, WeightedRule, feature_rows
from defextract.model.model import Model
from defextract.progress import track
from defextract.rules.engines import make_matcher
from defextract.rules.simplifying import simplify, smaller_rules
from defextract.rules.table import Rows
from defextract.rules.tree import EMPTY, Rule
from defextract.scoring import Floats, sigmoid
from defextract.training.examples import Examples

logger = logging.getLogger(__name__)
import os, json
K = json.loads(os.environ.get("K", "{}"))
_RULES_A_ROUND = K.get("rpr", 3)
_ROUNDS_BETWEEN_WEIGHINGS = 12
_IDLE_ROUNDS = 6  # Training ends after this many rounds in a row without a rule that pays for itself.
_FINALISTS = K.get("fin", 60)
_VISIBLE_SHARE = K.get("vis", 0.6)
_STEP = K.get("step", 0.6)  # A new rule gets this share of its best weight, which leaves room for rules like it.
_SEARCH_ROWS, _WEIGHING_ROWS = K.get("rows", 60_000), 200_000


class Stage(NamedTuple):
    """The history of one GP or GA run."""

    name: str
    generations: list[Generation]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `model` is the best so far."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model


@dataclass(frozen=True)
class Settings:
    """`penalty` pulls weights toward zero, and `cost` is the log-loss that each object of a rule must save."""

    max_rules: int = 400
    penalty: float = 10.0
    cost: float = 0.2
    kappa: float = 1.0
    gp_search: Search = Search(population=150, generations=10, elite=3, crossover=0.15, mutation=0.95)
    ga_search: Search = Search(population=8, generations=24, elite=1, crossover=0.5, mutation=0.7, patience=4)
    gp_toolbox: Any = field(default_factory=gp_toolbox)
    ga_toolbox: Any = field(default_factory=ga_toolbox)
    objects: Sequence[Rule] | None = None
    engine: str = "bits"
    progress: bool = False

    def __post_init__(self) -> None:
        check_count("max_rules", self.max_rules)
        for name in ("penalty", "cost", "kappa"):
            if not (isinstance(value := getattr(self, name), int | float) and value > 0):
                raise InputError(f"{name} must be a number above 0; got {value!r}")


def train(
    examples: Examples, settings: Settings, seed: int, start: Iterable[WeightedRule] = (), intercept: float | None = None
) -> Model:
    """Learn a model. `start` holds hand-written features, or the rules of a model to go on from."""
    trainer = Trainer(examples, settings, seed, start, intercept)
    try:
        trainer.grow()
        trainer.weigh(settings.ga_search.generations)
    except KeyboardInterrupt:
        raise Interrupted(trainer.model()) from None
    return trainer.model()


class _Member(NamedTuple):
    rule: WeightedRule
    rows: Rows


class Trainer:
    """A model in the making. Its state changes in single assignments, so it is whole at any interruption."""

    def __init__(
        self, examples: Examples, settings: Settings, seed: int, start: Iterable[WeightedRule], intercept: float | None
    ) -> None:
        self.examples, self.settings = examples, settings
        self.random = np.random.default_rng(seed)
        self.matcher = make_matcher(examples.table, settings.engine)
        self.members = [_Member(weighted, feature_rows(weighted.rule, self.matcher)) for weighted in start]
        if len(self.members) > settings.max_rules:
            raise InputError(f"max_rules is {settings.max_rules}, but training starts with {len(self.members)} rules")
        odds = examples.counts[examples.labels].sum() / examples.counts[~examples.labels].sum()
        self.intercept = float(np.log(odds)) if intercept is None else intercept
        self.history: list[Stage] = []
        # On a small corpus, a full penalty would outweigh all the evidence.
        self.penalty = settings.penalty * min((examples.counts[examples.labels].sum() / 5000) ** 0.5, 1)

    def values(self) -> Floats:
        values = np.full(len(self.examples), self.intercept)
        for member in self.members:
            values[member.rows] += member.rule.weight
        return values

    def grow(self) -> None:
        settings, table = self.settings, self.examples.table
        least = int(np.clip(len(self.examples) // 1000, 2, 100))
        objects = corpus_objects(table, least) if settings.objects is None else list(settings.objects)
        grammar = Grammar(objects or [EMPTY])
        survivors: list[Rule] = []
        idle, rounds = 0, -(-(settings.max_rules - len(self.members)) // _RULES_A_ROUND)
        for number in track(range(rounds + rounds // 4 + bool(rounds)), "Evolving rules", settings.progress):
            if number % _ROUNDS_BETWEEN_WEIGHINGS == 0 or number == 4:
                self.weigh(settings.ga_search.generations // 4)
                if not number or len(self.examples) > _SEARCH_ROWS:
                    rows, counts = self._sample(_SEARCH_ROWS)
                    matcher = self.matcher if len(rows) == len(table) else make_matcher(table.take(rows), settings.engine)
                    problem = ResidualProblem(matcher, self.examples.labels[rows], counts, objects, self.penalty, settings.cost)
            # The search sees only a share of the rows. Its finalists are judged on all, which exposes flukes.
            problem.aim(self.values()[rows], self.random.random(len(rows)) < _VISIBLE_SHARE)
            start = map(grammar.tree, survivors)
            run = evolve(settings.gp_toolbox, settings.gp_search, self._seed(), start, pset=grammar, problem=problem)
            self.history.append(Stage("GP", run.history))
            problem.fitness(run.best.rule)  # In case a user's own `evaluate` went round the problem.
            finalists = heapq.nlargest(_FINALISTS * 5, problem.tried, key=problem.tried.__getitem__)
            finalists = finalists[:_FINALISTS] + finalists[_FINALISTS::4]
            idle = 0 if self._admit(finalists, problem, rows) else idle + 1
            survivors = sorted(finalists, key=lambda rule: -problem.judge(rule)[0])[: settings.gp_search.population // K.get("surv", 10)]
            logger.debug("round %d: %d rules", number + 1, len(self.members))
            if idle >= _IDLE_ROUNDS or len(self.members) >= settings.max_rules:
                break

    def _admit(self, finalists: list[Rule], problem: ResidualProblem, rows: Rows) -> bool:
        """Add the best finalists one by one, each judged on what those before it left."""
        admitted = False
        for _ in range(min(_RULES_A_ROUND, self.settings.max_rules - len(self.members))):
            rule = _pruned(max(finalists, key=lambda rule: problem.judge(rule)[0]), problem)
            worth, weight = problem.judge(rule)
            if worth <= K.get("minw", 0.5) or rule == EMPTY or rule.size > MOST_OBJECTS:
                break
            matched, step = self.matcher.rows(rule), _STEP * float(np.clip(weight, -4, 4))
            for at, (old, known) in enumerate(self.members):
                if len(known) == len(matched) and np.array_equal(np.sort(known), np.sort(matched)):
                    self.members[at] = _Member(replace(old, weight=old.weight + step), known)
                    break
            else:
                self.members.append(_Member(WeightedRule(rule, step, EVOLVED), matched))
            problem.update(self.values()[rows])
            admitted = True
        return admitted

    def weigh(self, generations: int, anchored: bool = False) -> None:
        """Run the GA from the present weights. If anchored, the penalty pulls toward them, not toward zero."""
        if not self.members or not generations:
            return
        rows, counts = self._sample(_WEIGHING_ROWS)
        position = np.full(len(self.examples), -1)
        position[rows] = np.arange(len(rows))
        features = [(found := position[member.rows])[found >= 0] for member in self.members]
        genes = [*(member.rule.weight for member in self.members), self.intercept]
        penalty, prior = (self.settings.penalty, genes) if anchored else (self.penalty, None)
        problem = WeightProblem(features, self.examples.labels[rows], counts, penalty=penalty, prior=prior)
        search = replace(self.settings.ga_search, generations=generations)
        start = [Weights(genes), *(Weights(genes * self.random.normal(1, 0.05, len(genes))) for _ in range(search.population - 1))]
        run = evolve(self.settings.ga_toolbox, search, self._seed(), start, problem=problem)
        self.history.append(Stage("GA", run.history))
        weighed = [_Member(replace(m.rule, weight=float(w)), m.rows) for m, w in zip(self.members, run.best, strict=False)]
        self.members, self.intercept = weighed, float(run.best[-1])

    def model(self) -> Model:
        rules = [replace(member.rule, weight=round(member.rule.weight, 4)) for member in self.members]
        firings = [member.rows for member in self.members]
        problem = WeightProblem(firings, self.examples.labels, self.examples.counts, kappa=self.settings.kappa)
        threshold = round(problem.threshold([*(rule.weight for rule in rules), 0.0]), 6)
        return self.examples.model(
            rules, firings, threshold=threshold, intercept=round(self.intercept, 4), history=tuple(self.history)
        )

    def _seed(self) -> int:
        return int(self.random.integers(2**63))

    def _sample(self, size: int) -> tuple[Rows, Floats]:
        """About `size` rows, preferring those that are most wrong, with counts that undo the preference."""
        examples = self.examples
        if len(examples) <= size:
            return np.arange(len(examples)), examples.counts
        wrong = examples.counts * abs(examples.labels - sigmoid(self.values()))
        chances = wrong + 0.2 * wrong.mean()
        for _ in range(8):
            chances = np.minimum(chances * size / chances.sum(), 1)
        rows = np.flatnonzero(self.random.random(len(examples)) < chances)
        return rows, examples.counts[rows] / chances[rows]


def _pruned(rule: Rule, problem: ResidualProblem) -> Rule:
    """The rule without the parts that don't pay their cost, which takes in those that change no match."""
    while True:
        smaller = [simplify(option) for option in smaller_rules(rule)]
        best = max(smaller, key=lambda option: problem.judge(option)[0], default=None)
        if best is None or problem.judge(best)[0] < problem.judge(rule)[0]:
            return rule
        rule = best
