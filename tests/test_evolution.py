import random
from collections import Counter

import numpy as np
import pytest

from defextract import InputError, evolution, parse_rule
from defextract.evolution import Grammar, Search, Weights, evolve, ga_toolbox
from defextract.evolution.dice import seeded
from defextract.evolution.fitness import WeightProblem
from defextract.evolution.gp import random_tree, subtree_crossover, subtree_mutation
from defextract.evolution.selection import SELECTIONS

VALUES = [3, 2, 2, 1, -2, 1, 0, -1, -3, -5]
POSITIVES = np.array([1] * 5 + [0] * 5)


@pytest.mark.parametrize(
    ("measure", "shift", "f", "threshold"),
    [
        (evolution.count_zero, 0, 8 / 11, 0),
        (evolution.count_zero, 2, 10 / 13, 0),
        (evolution.count_shifted, 0, 4 / 5, 1),
        (evolution.distance_zero, 0, 36 / 41, 0),
        (evolution.distance_zero, 2, 66 / 73, 0),
        (evolution.distance_shifted, 0, 38 / 41, -1),
    ],
)
def test_the_worked_values_of_the_thesis(measure, shift, f, threshold):
    assert measure(np.add(VALUES, shift), POSITIVES, 1 - POSITIVES) == pytest.approx((f, threshold))


def test_kappa_trades_precision_for_recall():
    assert evolution.count_shifted(VALUES, POSITIVES, 1 - POSITIVES, 0.1).threshold == 2
    assert evolution.count_shifted(VALUES, POSITIVES, 1 - POSITIVES, 32).threshold == -2
    assert evolution.count_zero(VALUES, POSITIVES, 1 - POSITIVES, 2).fitness == pytest.approx(10 / 13)


def copies(select, fitnesses, draws=100_000, **options):
    """Each individual's mean number of copies in one generation."""
    population = [Weights([at]) for at in range(len(fitnesses))]
    for individual, fitness in zip(population, fitnesses, strict=True):
        individual.fitness.values = (fitness,)
    with seeded(0):
        counts = Counter(chosen[0] for chosen in select(population, draws, **options))
    return [counts[at] * len(population) / draws for at in range(len(population))]


FITNESS = np.array([0.1, 0.2, 0.3, 0.4])


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("roulette", {}, FITNESS / FITNESS.mean()),
        ("sus", {}, 1 + (FITNESS - FITNESS.mean()) / (2 * FITNESS.std())),
        ("boltzmann", {"temperature": lambda _: 0.2}, np.exp(FITNESS / 0.2) / np.exp(FITNESS / 0.2).mean()),
        ("rank", {}, np.linspace(0.9, 1.1, 4)),
        ("tournament", {"probability": 1.0}, [0.25, 0.75, 1.25, 1.75]),
        ("tournament", {"probability": 0.75}, [0.625, 0.875, 1.125, 1.375]),
    ],
)
def test_selection_gives_its_expected_values(name, options, expected):
    assert copies(SELECTIONS[name], FITNESS, **options) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("fitness", [0.0, 0.3])
@pytest.mark.parametrize("name", SELECTIONS)
def test_selection_is_even_on_equal_fitness(name, fitness):
    assert copies(SELECTIONS[name], [fitness] * 4) == pytest.approx([1] * 4, abs=0.04)


def test_boltzmann_grows_stricter_as_it_cools():
    early, late = (copies(evolution.boltzmann, FITNESS, generation=number)[-1] for number in (0, 400))
    assert early < 1.3 < 3 < late


@pytest.mark.parametrize(
    ("mate", "cuts"), [(evolution.one_point, {1}), (evolution.two_point, {2}), (evolution.per_gene, None)]
)
def test_crossovers_swap_genes_in_place(mate, cuts):
    with seeded(0):
        pairs = [mate(Weights([0] * 8), Weights([1] * 8)) for _ in range(50)]
        assert sorted(mate(Weights([0]), Weights([1]))) == [[0], [1]]
    assert all(np.add(first, second).tolist() == [1] * 8 for first, second in pairs)
    seen = {np.count_nonzero(np.diff(first)) for first, _ in pairs}
    assert seen == cuts if cuts else len(seen) > 3


def weight_problem():
    dice = np.random.default_rng(0)
    matrix = dice.random((18, 300)) < 0.4
    labels = np.array([2, 1, -1, -2, 0, 0] * 3) @ matrix + dice.normal(0, 0.5, 300) > 0.5
    return WeightProblem([np.flatnonzero(row) for row in matrix], labels, measure=evolution.count_shifted)


@pytest.mark.parametrize("name", SELECTIONS)
def test_elitism_never_loses_the_best_with_any_selection(name):
    toolbox = ga_toolbox("thesis")
    toolbox.register("select", SELECTIONS[name])
    best = [g.best for g in evolve(toolbox, Search(20, 25, elite=2), 0, problem=weight_problem()).history]
    assert best == sorted(best)
    assert best[-1] > best[0]


def test_a_run_stops_on_convergence_and_leaves_the_callers_random_state():
    state = random.getstate()
    run = evolve(ga_toolbox("thesis"), Search(10, 500, elite=1, patience=5), 0, problem=weight_problem())
    assert run.converged
    assert [g.best for g in run.history[-6:]] == [run.best.fitness.values[0]] * 6
    assert random.getstate() == state


def test_gp_operators_keep_conjunction_at_the_top_and_trees_within_bounds():
    grammar = Grammar(map(parse_rule, ["NOUN", "be", "PRP$"]))
    with seeded(0):
        trees = [random_tree(grammar) for _ in range(2)]
        for _ in range(300):
            trees = [subtree_mutation(tree, grammar)[0] for tree in subtree_crossover(*trees)]
            assert all(len(tree) <= 100 and parse_rule(str(tree)) == tree.rule for tree in trees)


def test_a_search_checks_its_sizes():
    with pytest.raises(InputError, match="elite must be less"):
        Search(population=5, generations=1, elite=5)
