"""The thesis's GP and GA as one would first write them: DEAP's own loop, `regex`, and sums over each sentence."""

import random
from copy import deepcopy

from deap import algorithms, base, tools

from defextract.evolution import Weights
from defextract.evolution.ga import redraw
from defextract.evolution.gp import random_tree, subtree_crossover, subtree_mutation
from defextract.rules.regex_engine import TokenString
from defextract.scoring import f_measure

PATIENCE = 0.5  # Seconds that one rule may backtrack before it is given up, which favours this baseline.


def _run(population, evaluate, mate, mutate, mutation, generations):
    toolbox = base.Toolbox()
    toolbox.register("clone", deepcopy)
    toolbox.register("evaluate", evaluate)
    toolbox.register("mate", mate)
    toolbox.register("mutate", mutate)
    toolbox.register("select", tools.selStochasticUniversalSampling)
    algorithms.eaSimple(population, toolbox, 0.9, mutation, generations, verbose=False)


def gp(table, labels, grammar, size, generations):
    string = TokenString(table, grammar.objects)
    lines, wanted = string.text.split("\n"), sum(labels)

    def evaluate(tree):
        patterns = string.compile(tree.rule)
        try:
            said = [all(pattern.search(line, timeout=PATIENCE) for pattern in patterns) for line in lines]
        except TimeoutError:
            return (0.0,)
        hits = sum(label for label, match in zip(labels, said, strict=True) if match)
        return (f_measure(hits, sum(said) - hits, wanted - hits),)

    population = [random_tree(grammar) for _ in range(size)]
    _run(population, evaluate, subtree_crossover, lambda tree: subtree_mutation(tree, grammar), 0.1, generations)


def ga(matrix, labels, size, generations):
    wanted = sum(labels)

    def evaluate(weights):
        values = [sum(weight for weight, on in zip(weights, row, strict=True) if on) for row in matrix]
        ranked = sorted(zip(values, labels, strict=True), reverse=True)
        best, hits = 0.0, 0
        for offered, (value, label) in enumerate(ranked, 1):
            hits += label
            if offered == len(ranked) or ranked[offered][0] < value:
                best = max(best, 2 * hits / (offered + wanted))
        return (best,)

    population = [Weights(random.uniform(-1, 1) for _ in matrix[0]) for _ in range(size)]
    _run(population, evaluate, tools.cxOnePoint, redraw, 1.0, generations)
