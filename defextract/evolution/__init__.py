"""The DEAP toolboxes, their operators and the generation loop. No other part imports DEAP."""

from defextract.evolution.fitness import count_shifted, count_zero, distance_shifted, distance_zero
from defextract.evolution.ga import Weights, ga_toolbox, one_point, per_gene, two_point
from defextract.evolution.gp import gp_toolbox
from defextract.evolution.grammar import Feature, Grammar, RuleTree, Simple
from defextract.evolution.loop import Search, evolve
from defextract.evolution.selection import boltzmann, rank, roulette, sus, tournament
from defextract.evolution.toolboxes import rule_toolbox, weight_toolbox

__all__ = [
    "Feature",
    "Grammar",
    "RuleTree",
    "Search",
    "Simple",
    "Weights",
    "boltzmann",
    "count_shifted",
    "count_zero",
    "distance_shifted",
    "distance_zero",
    "evolve",
    "ga_toolbox",
    "gp_toolbox",
    "one_point",
    "per_gene",
    "rank",
    "roulette",
    "rule_toolbox",
    "sus",
    "tournament",
    "two_point",
    "weight_toolbox",
]
