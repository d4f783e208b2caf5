"""The experiments of Claudia Borg's thesis (2009) and its future work, step by step. See docs/thesis.md."""

from defextract.thesis.catalogue import (
    GA_SEARCH,
    GP_SEARCH,
    HAND_FEATURES,
    HAND_GRAMMAR,
    OBJECT_SETS,
    hand_grammar,
)
from defextract.thesis.pipelines import cascade, combined
from defextract.thesis.rules import evolve_rule, evolve_rules, iterative_rules
from defextract.thesis.weights import learn_weights

__all__ = [
    "GA_SEARCH", "GP_SEARCH", "HAND_FEATURES", "HAND_GRAMMAR", "OBJECT_SETS", "cascade", "combined", "evolve_rule",
    "evolve_rules", "hand_grammar", "iterative_rules", "learn_weights",
]  # fmt: skip
