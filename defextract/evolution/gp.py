"""The toolbox for genetic programming over rules."""

from typing import Any

from deap import base

from defextract.errors import check_choice
from defextract.evolution import guided, selection
from defextract.evolution.dice import dice
from defextract.evolution.grammar import Grammar, RuleTree

# Bounds a tree's growth, and keeps what evolves within the depth that Python's recursion allows.
MOST_NODES = 100


def gp_toolbox(preset: str = "default") -> base.Toolbox:
    """A new toolbox with `individual`, `evaluate`, `select`, `mate` and `mutate`. Register over any of them.

    "default" builds and edits rules from the examples that the model gets wrong. "thesis" draws them blindly.
    An operator with a parameter named `pset` or `problem` is given the grammar or the fitness problem.
    """
    check_choice("preset", preset, ("default", "thesis"))
    toolbox = base.Toolbox()
    toolbox.register("clone", clone)
    toolbox.register("evaluate", evaluate)
    toolbox.register("mate", subtree_crossover)
    if preset == "thesis":
        toolbox.register("individual", random_tree)
        toolbox.register("mutate", subtree_mutation)
        toolbox.register("select", selection.sus)
    else:
        toolbox.register("individual", guided.fragment_tree)
        toolbox.register("mutate", guided.guided_mutation)
        toolbox.register("select", selection.tournament, probability=1.0, size=3)
    return toolbox


def clone(individual: RuleTree) -> RuleTree:
    return individual.__deepcopy__(None)


def evaluate(individual: RuleTree, problem: Any) -> tuple[float]:
    return (problem.fitness(individual.rule),)


def random_tree(pset: Grammar, most_nodes: int = MOST_NODES) -> RuleTree:
    while len(nodes := pset.random_nodes()) > max(most_nodes, 2):
        pass
    return RuleTree(nodes)


def subtree_crossover(first: RuleTree, second: RuleTree, most_nodes: int = MOST_NODES) -> tuple[RuleTree, RuleTree]:
    """Swap subtrees of one type. `gp.cxOnePoint` orders types by address, so its runs can't be repeated."""
    at = dice.randrange(len(first))
    other = dice.choice([index for index, node in enumerate(second) if node.ret is first[at].ret])
    here, there = first.searchSubtree(at), second.searchSubtree(other)
    mine, theirs = first[here], second[there]
    for tree, place, old, new in ((first, here, mine, theirs), (second, there, theirs, mine)):
        if len(tree) - len(old) + len(new) <= most_nodes:
            tree[place] = new
    return first, second


def subtree_mutation(individual: RuleTree, pset: Grammar, most_nodes: int = MOST_NODES) -> tuple[RuleTree]:
    at = dice.randrange(len(individual))
    place, nodes = individual.searchSubtree(at), pset.random_nodes(individual[at].ret)
    if len(individual) - (place.stop - place.start) + len(nodes) <= most_nodes:
        individual[place] = nodes
    return (individual,)
