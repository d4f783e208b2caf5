"""The steps put together: GP then GA (§8), and the cascade (§9)."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from defextract.corpora import Corpus
from defextract.estimators import DefinitionClassifier
from defextract.evolution.grammar import Grammar
from defextract.evolution.loop import Search
from defextract.model.loading import as_model
from defextract.model.model import Model
from defextract.thesis.catalogue import GP_SEARCH
from defextract.thesis.rules import RuleRun, evolve_rules
from defextract.thesis.weights import learn_weights
from defextract.training.rounds import Interrupted
from defextract.workers import CutShort

_COMBINED_SEARCH = Search(population=100, generations=400, elite=10)
_HURRIED_PATIENCE = 10


def combined(
    corpus: Corpus,
    objects: str | Iterable[str] = "all",
    *,
    runs: int = 10,
    features: Iterable[Any] = (),
    grammar: Grammar | None = None,
    gp_search: Search = GP_SEARCH,
    ga_search: Search = _COMBINED_SEARCH,
    tagger: Any = None,
    engine: str = "bits",
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Model:
    """The best rules of ten GP runs, and any `features` of your own, weighed by the GA.

    After Ctrl-C, the `KeyboardInterrupt` has a `model` of the runs that had finished, if any had.
    """
    corpus = corpus.tagged(tagger)
    written = list(features.values() if isinstance(features, dict) else features)
    shared: dict[str, Any] = {"engine": engine, "random_state": random_state}
    found: list[RuleRun] = []
    try:
        found = evolve_rules(
            corpus, grammar or objects, runs=runs, search=gp_search, n_jobs=n_jobs, progress=progress, **shared
        )
        return learn_weights(corpus, [*found, *written], search=ga_search, **shared)
    except KeyboardInterrupt as interrupt:
        if not (found := interrupt.finished if isinstance(interrupt, CutShort) else found):
            raise
        brief = replace(ga_search, patience=_HURRIED_PATIENCE)
        raise Interrupted(learn_weights(corpus, [*found, *written], search=brief, **shared)) from None


def cascade(
    corpus: Corpus,
    learner: Callable[[Corpus, float], Any] | None = None,
    *,
    kappas: tuple[float, float] = (3.0, 0.5),
    grammar: Grammar | None = None,
    tagger: Any = None,
    random_state: int = 0,
) -> Model:
    """A first stage that favours recall, then one that favours precision among the sentences that pass.

    `learner(corpus, kappa)` gives each stage's model; by default it fits a `DefinitionClassifier`.
    """

    def default(part: Corpus, kappa: float) -> DefinitionClassifier:
        return DefinitionClassifier(max_rules=200, kappa=kappa, grammar=grammar, random_state=random_state).fit(
            part.sentences, part.labels
        )

    corpus, learner = corpus.tagged(tagger), learner or default
    gate = as_model(learner(corpus, kappas[0]))
    passed = corpus.take(np.flatnonzero(gate.predict(corpus.sentences)))
    if len(set(passed.labels)) < 2:  # The first stage left nothing to tell apart.
        return gate
    return replace(as_model(learner(passed, kappas[1])), gate=gate)
