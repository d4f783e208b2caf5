"""The toolbox for the real-valued genetic algorithm: an individual is one weight a feature."""

from collections.abc import Iterable
from copy import copy
from typing import Any

from deap import base

from defextract.errors import check_choice
from defextract.evolution import selection
from defextract.evolution.dice import dice
from defextract.evolution.fitness import WeightProblem
from defextract.evolution.loop import Fitness

_WEAKEST_DROPPED = 0.8  # The chance of each, so that individuals with the same cut-off still differ.


class Weights(list[float]):
    """A GA individual."""

    def __init__(self, genes: Iterable[float] = ()) -> None:
        super().__init__(genes)
        self.fitness = Fitness()


def ga_toolbox(preset: str = "default") -> base.Toolbox:
    """The operators for a training call: `individual`, `evaluate`, `select`, `mate` and `mutate`. Register over any.

    "default" starts from the weights that logistic regression gives, and drops and restores whole rules. "thesis"
    starts at random, cuts at one point and redraws genes. An operator with a parameter named `problem` is given the
    fitness problem. `weight_toolbox` binds them to a corpus, for use with DEAP's algorithms.
    """
    check_choice("preset", preset, ("default", "thesis"))
    toolbox = base.Toolbox()
    toolbox.register("clone", clone)
    toolbox.register("evaluate", evaluate, problem=None)
    if preset == "thesis":
        toolbox.register("individual", random_weights, problem=None)
        toolbox.register("mate", one_point)
        toolbox.register("mutate", redraw)
        toolbox.register("select", selection.sus)
    else:
        toolbox.register("individual", fitted_weights, problem=None)
        toolbox.register("mate", per_gene)
        toolbox.register("mutate", toggle, problem=None)
        toolbox.register("select", selection.tournament, probability=1.0, size=3)
    return toolbox


def clone(individual: Any) -> Any:
    twin = copy(individual)
    twin.fitness = copy(individual.fitness)
    return twin


def evaluate(individual: Weights, problem: WeightProblem) -> tuple[float]:
    return (problem.fitness(individual),)


def random_weights(problem: WeightProblem) -> Weights:
    return Weights(dice.uniform(-1, 1) for _ in problem.columns)


def _swap(first: Weights, second: Weights, places: Iterable[int]) -> tuple[Weights, Weights]:
    for at in places:
        first[at], second[at] = second[at], first[at]
    return first, second


# DEAP's own crossovers fail on an individual of one gene.
def one_point(first: Weights, second: Weights) -> tuple[Weights, Weights]:
    return _swap(first, second, range(dice.randint(1, max(len(first) - 1, 1)), len(first)))


def two_point(first: Weights, second: Weights) -> tuple[Weights, Weights]:
    if len(first) < 3:
        return one_point(first, second)
    return _swap(first, second, range(*sorted(dice.sample(range(1, len(first)), 2))))


def per_gene(first: Weights, second: Weights) -> tuple[Weights, Weights]:
    """The thesis's "bit" crossover."""
    return _swap(first, second, [at for at in range(len(first)) if dice.random() < 0.5])


def blend(first: Weights, second: Weights) -> tuple[Weights, Weights]:
    """Children on the line through their parents, which keeps related weights in balance."""
    share = dice.uniform(-0.25, 0.5)
    for at, (a, b) in enumerate(zip(first, second, strict=True)):
        first[at], second[at] = a + share * (b - a), b + share * (a - b)
    return first, second


CROSSOVERS = {operator.__name__: operator for operator in (one_point, two_point, per_gene, blend)}


def redraw(individual: Weights, rate: float = 0.01) -> tuple[Weights]:
    for at in range(len(individual)):
        if dice.random() < rate:
            individual[at] = dice.uniform(-1, 1)
    return (individual,)


def fitted_weights(problem: WeightProblem) -> Weights:
    """The convex fit, less a random share of its weakest rules."""
    count = int(len(problem.weakest) * dice.random() ** 2)
    dropped = {at for at in problem.weakest[:count] if dice.random() < _WEAKEST_DROPPED}
    return Weights(0.0 if at in dropped else weight for at, weight in enumerate(problem.fitted))


def toggle(individual: Weights, problem: WeightProblem) -> tuple[Weights]:
    """Drop a few rules, or give them their fitted weights back. Weak rules are picked most often."""
    for _ in range(dice.randint(1, 1 + len(problem.weakest) // 100) if problem.weakest else 0):
        at = problem.weakest[int(len(problem.weakest) * dice.random() ** 1.5)]
        individual[at] = 0.0 if individual[at] else problem.fitted[at]
    return (individual,)
