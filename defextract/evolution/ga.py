"""The toolbox for the real-valued genetic algorithm: an individual is one weight a feature."""

from collections.abc import Iterable

from deap import base

from defextract.errors import check_choice
from defextract.evolution import selection
from defextract.evolution.dice import dice
from defextract.evolution.fitness import WeightProblem
from defextract.evolution.loop import Fitness
from defextract.scoring import sigmoid


class Weights(list[float]):
    """A GA individual."""

    def __init__(self, genes: Iterable[float] = ()) -> None:
        super().__init__(genes)
        self.fitness = Fitness()


def ga_toolbox(preset: str = "default") -> base.Toolbox:
    """A new toolbox with `individual`, `evaluate`, `select`, `mate` and `mutate`. Register over any of them.

    "default" blends parents and mutates genes uphill, which hundreds of weights need. "thesis" cuts at one
    point and redraws genes. An operator with a parameter named `problem` is given the `WeightProblem`.
    """
    check_choice("preset", preset, ("default", "thesis"))
    toolbox = base.Toolbox()
    toolbox.register("clone", clone)
    toolbox.register("evaluate", evaluate)
    toolbox.register("individual", random_weights)
    if preset == "thesis":
        toolbox.register("mate", one_point)
        toolbox.register("mutate", redraw)
        toolbox.register("select", selection.sus)
    else:
        toolbox.register("mate", blend)
        toolbox.register("mutate", climb)
        toolbox.register("select", selection.tournament, probability=1.0, size=3)
    return toolbox


def clone(individual: Weights) -> Weights:
    twin = Weights(individual)
    twin.fitness.wvalues = individual.fitness.wvalues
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


def climb(individual: Weights, problem: WeightProblem, rate: float = 0.5) -> tuple[Weights]:
    """Move some genes, one after another, by a random multiple of the step that the likelihood's slope suggests."""
    values = problem.values(individual)
    for at in dice.sample(range(len(individual)), max(round(rate * len(individual)), 1)):
        rows, penalty = problem.columns[at], problem.penalties[at]
        own = values.take(rows)
        chances = sigmoid(own)
        expected = problem.totals.take(rows) * chances
        slope = (problem.positives.take(rows) - expected).sum() - penalty * (individual[at] - problem.prior[at])
        step = dice.uniform(0.5, 1.6) * slope / ((expected * (1 - chances)).sum() + penalty + 1e-9)
        step = min(max(float(step), -1.0), 1.0)
        individual[at] += step
        values[rows] = own + step
    return (individual,)
