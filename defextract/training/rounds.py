"""The main path: rounds of GP, each on what the model still gets wrong, with the GA weighing their rules."""

import heapq
import logging
from collections.abc import Iterable
from typing import Any

import numpy as np

from defextract.errors import InputError
from defextract.evolution.grammar import Grammar
from defextract.evolution.loop import evolve
from defextract.evolution.residuals import MOST_OBJECTS, ResidualProblem, corpus_objects
from defextract.model.model import Model
from defextract.progress import track
from defextract.rules.engines import make_matcher
from defextract.rules.simplifying import simplify, smaller_rules
from defextract.rules.table import Rows
from defextract.rules.tree import EMPTY, Rule
from defextract.scoring import Floats
from defextract.training.draft import Draft, Stage
from defextract.training.examples import Examples
from defextract.training.settings import Settings

logger = logging.getLogger(__name__)

_MOST_RULES_A_ROUND = 6
_ROUNDS_BETWEEN_WEIGHINGS = 8
_IDLE_ROUNDS = 5  # Training ends after this many rounds in a row without a rule that pays for itself.
_FINALISTS = 60
_STEP = 0.6  # A new rule gets this share of its best weight, which leaves room for rules like it.
_SEARCH_ROWS = 60_000


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `model` is the best so far."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model


def train(
    examples: Examples, settings: Settings, seed: int, features: Iterable[Any] = (), start: Model | None = None
) -> Model:
    """Learn a model. `features` are weighed beside the evolved rules, and `start` is a model to go on from."""
    draft = Draft(examples, settings, seed, features, start)
    if len(draft.members) > settings.max_rules:
        raise InputError(f"max_rules is {settings.max_rules}, but training starts with {len(draft.members)} rules")
    try:
        grow(draft)
        draft.weigh(settings.ga_search.generations)
        draft.drop_idle()
    except KeyboardInterrupt:
        raise Interrupted(draft.model()) from None
    return draft.model()


def grow(draft: Draft) -> None:
    settings, examples = draft.settings, draft.examples
    least = int(np.clip(len(examples) // 1000, 2, 100))
    objects = corpus_objects(examples.table, least) if settings.objects is None else list(settings.objects)
    grammar = Grammar(objects or [EMPTY])
    # A small model can afford to choose each rule with more care.
    room = settings.max_rules - len(draft.members)
    quota = int(np.clip(settings.max_rules // 12, 1, _MOST_RULES_A_ROUND))
    survivors: list[Rule] = []
    idle = 0
    for number in track(range(-(-room * 5 // (quota * 4))), "Evolving rules", settings.progress):
        if number % _ROUNDS_BETWEEN_WEIGHINGS == 0 or number == 3:
            draft.weigh(settings.ga_search.generations // 4)
            draft.drop_idle()
            values = draft.values()
            if not number or len(examples) > _SEARCH_ROWS:
                rows, counts = draft.sample(_SEARCH_ROWS, values)
                whole = len(rows) == len(examples)
                matcher = draft.matcher if whole else make_matcher(examples.table.take(rows), settings.engine)
                problem = ResidualProblem(
                    matcher, examples.labels[rows], counts, objects, settings.cost, settings.caution
                )
            problem.penalty = draft.penalty()
            problem.spent.update(member.rule.rule for member in draft.members)
        # The search sees half of the rows. Its finalists must hold on the other half too, which exposes flukes.
        problem.aim(values[rows], _half(draft, rows))
        start = map(grammar.tree, survivors)
        run = evolve(settings.gp_toolbox, settings.gp_search, draft.seed(), start, pset=grammar, problem=problem)
        draft.history.append(Stage("GP", run.history))
        problem.fitness(run.best.rule)  # In case a user's own `evaluate` went round the problem.
        finalists = heapq.nlargest(_FINALISTS * 5, problem.tried, key=problem.tried.__getitem__)
        finalists = finalists[:_FINALISTS] + finalists[_FINALISTS::4]
        before = len(draft.members)
        survivors = _admit(draft, finalists, problem, values, rows, min(before + quota, settings.max_rules))
        survivors = survivors[: settings.gp_search.population // 10]
        idle = 0 if len(draft.members) > before else idle + 1
        logger.debug("round %d: %d rules", number + 1, len(draft.members))
        if idle >= _IDLE_ROUNDS or len(draft.members) >= settings.max_rules:
            break


def _half(draft: Draft, rows: Rows) -> Any:
    """Whole groups are hidden, so that a rule must hold beyond one book's subject."""
    groups = np.arange(len(rows)) if draft.examples.groups is None else draft.examples.groups[rows]
    return (draft.random.permutation(groups.max() + 1) % 2 == 0)[groups]


def _admit(
    draft: Draft, finalists: list[Rule], problem: ResidualProblem, values: Floats, rows: Rows, size: int
) -> list[Rule]:
    """Add the best finalists one by one, each judged on what those before it left. Returns the rest, best first."""
    while finalists:
        finalists.sort(key=lambda rule: -problem.judge(rule)[0])
        if len(draft.members) >= size:
            break
        rule = _pruned(finalists.pop(0), problem)
        worth, weight = problem.judge(rule)
        if worth <= problem.cost:
            break
        problem.spent.add(rule)
        step = _STEP * float(np.clip(weight, -4, 4))
        if rule.size <= MOST_OBJECTS and (fired := draft.add(rule, step)) is not None:
            values[fired] += step
            shift = problem.recentre(values[rows])
            values += shift
            draft.intercept += shift
    return finalists


def _pruned(rule: Rule, problem: ResidualProblem) -> Rule:
    """The rule without the parts that don't pay their cost, which takes in those that change no match."""
    while True:
        smaller = [simplify(option) for option in smaller_rules(rule)]
        best = max(smaller, key=lambda option: problem.judge(option)[0], default=None)
        if best is None or problem.judge(best)[0] < problem.judge(rule)[0]:
            return rule
        rule = best
