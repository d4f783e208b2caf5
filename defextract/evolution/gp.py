"""The toolbox for genetic programming over rules."""

from typing import Any

from deap import base

from defextract.errors import check_choice
from defextract.evolution import guided, selection
from defextract.evolution.dice import dice
from defextract.evolution.grammar import Feature, Grammar, RuleTree
from defextract.rules.tree import Rule

# Bounds a tree's growth, and keeps what evolves within the depth that Python's recursion allows.
MOST_NODES = 100


def gp_toolbox(preset: str = "default") -> base.Toolbox:
    """The operators for a training call: `individual`, `evaluate`, `select`, `mate` and `mutate`. Register over any.

    "default" builds and edits rules from the examples that the model gets wrong. "thesis" draws them blindly.
    An operator with a parameter named `pset` or `problem` is given the grammar or the fitness problem.
    `rule_toolbox` binds them to a corpus, for use with DEAP's algorithms.
    """
    check_choice("preset", preset, ("default", "thesis"))
    toolbox = base.Toolbox()
    toolbox.register("clone", clone)
    toolbox.register("compile", rule_of)
    toolbox.register("expr", random_subtree, pset=None)
    toolbox.register("evaluate", evaluate, problem=None)
    if preset == "thesis":
        toolbox.register("individual", random_tree, pset=None, problem=None)
        toolbox.register("mate", subtree_crossover)
        toolbox.register("mutate", subtree_mutation, pset=None)
        toolbox.register("select", selection.sus)
    else:
        toolbox.register("individual", guided.fragment_tree, pset=None, problem=None)
        toolbox.register("mate", guided.splice, pset=None)
        toolbox.register("mutate", guided.guided_mutation, pset=None, problem=None)
        toolbox.register("select", selection.tournament, probability=1.0, size=3)
    return toolbox


def clone(individual: Any) -> Any:
    return individual.__deepcopy__({})


def rule_of(expr: Any) -> Rule:
    """The rule that a tree stands for. `gp.compile` would call `eval`, which breaks on a tag such as PRP$."""
    return (expr if isinstance(expr, RuleTree) else RuleTree(expr)).rule


def random_subtree(pset: Grammar, type_: type = Feature) -> list[Any]:
    return pset.random_nodes(type_)


def evaluate(individual: RuleTree, problem: Any) -> tuple[float, ...]:
    return problem.evaluate(rule_of(individual))


def random_tree(pset: Grammar, problem: Any = None, most_nodes: int = MOST_NODES) -> RuleTree:
    while len(nodes := pset.random_nodes()) > max(most_nodes, 2):
        pass
    return RuleTree(nodes, weights=problem.weights if problem else (1.0,))


def subtree_crossover(first: RuleTree, second: RuleTree, most_nodes: int = MOST_NODES) -> tuple[RuleTree, RuleTree]:
    """Swap subtrees of one type. Unlike `gp.cxOnePoint`, it can pick the root."""
    at = dice.randrange(len(first))
    if not (alike := [index for index, node in enumerate(second) if node.ret is first[at].ret]):
        return first, second
    other = dice.choice(alike)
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
