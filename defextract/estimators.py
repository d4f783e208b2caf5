"""The scikit-learn face of the main path."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn import exceptions
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone

from defextract.errors import DefextractError
from defextract.files import PathLike
from defextract.model.explanation import Explanation
from defextract.model.loading import as_model
from defextract.model.model import Model
from defextract.scoring import Floats
from defextract.training.examples import Examples
from defextract.training.rounds import Interrupted, train
from defextract.training.settings import Settings


class NotFittedError(DefextractError, exceptions.NotFittedError):
    """An estimator was used before `fit`."""


class _Estimator(BaseEstimator):
    model_: Model

    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"this {type(self).__name__} has no rules yet: call fit(sentences, labels) first")
        return self.model_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class DefinitionClassifier(ClassifierMixin, _Estimator):
    """Evolves rules that tell definitions from other sentences, and learns their weights.

    Sentences are strings, or tagged in any form that `tag` takes. Labels are 1 and 0.

    max_rules: the most rules that the model may have.
    features: hand-written rules or Python functions of a `Sentence`, weighed beside the evolved rules.
    kappa: the threshold maximises the F-measure in which recall counts `kappa` times as much as precision.
    penalty: how hard weights are pulled toward zero. More suits noisier labels.
    cost: the log-loss that each object of a rule must save. More gives shorter rules.
    population, generations: the size of each round of GP.
    gp_toolbox, ga_toolbox: DEAP toolboxes to use for those of `defextract.evolution`.
    warm_start: True to go on from this classifier's last fit, or a model or its file to go on from that.

    After Ctrl-C during `fit`, `model_` holds the best model so far.

    >>> sentences = ["A tide is a rise of the sea.", "We swam.", "A wave is a ridge of water.", "It rained."] * 5
    >>> classifier = DefinitionClassifier(random_state=0).fit(sentences, [1, 0, 1, 0] * 5)
    >>> classifier.predict(["A reef is a bank of coral.", "They left."]).tolist()
    [1, 0]
    """

    def __init__(
        self,
        *,
        max_rules: int = Settings.max_rules,
        features: Iterable[Any] = (),
        kappa: float = 1.0,
        penalty: float = Settings.penalty,
        cost: float = Settings.cost,
        population: int = Settings.gp_search.population,
        generations: int = Settings.gp_search.generations,
        gp_toolbox: Any = None,
        ga_toolbox: Any = None,
        tagger: Any = None,
        engine: str = "bits",
        warm_start: Any = False,
        progress: bool = False,
        random_state: Any = None,
    ) -> None:
        self.max_rules = max_rules
        self.features = features
        self.kappa = kappa
        self.penalty = penalty
        self.cost = cost
        self.population = population
        self.generations = generations
        self.gp_toolbox = gp_toolbox
        self.ga_toolbox = ga_toolbox
        self.tagger = tagger
        self.engine = engine
        self.warm_start = warm_start
        self.progress = progress
        self.random_state = random_state

    def fit(self, sentences: Iterable[Any], labels: Any) -> Self:
        options = {
            name: getattr(self, name) for name in ("max_rules", "kappa", "penalty", "cost", "engine", "progress")
        }
        options |= {name: getattr(self, name) for name in ("gp_toolbox", "ga_toolbox") if getattr(self, name)}
        search = replace(Settings.gp_search, population=self.population, generations=self.generations)
        settings = Settings(gp_search=search, **options)
        start = (
            getattr(self, "model_", None)
            if self.warm_start is True
            else as_model(self.warm_start)
            if self.warm_start
            else None
        )
        examples = Examples.of_sentences(sentences, labels, start.default_tagger(self.tagger) if start else self.tagger)
        self.classes_ = np.array([0, 1])
        try:
            self.model_ = train(examples, settings, _seed(self.random_state), self.features, start)
        except Interrupted as interrupted:
            self.model_ = interrupted.model
            raise
        return self

    def decision_function(self, sentences: Iterable[Any]) -> Floats:
        return self._model().decision_function(sentences, tagger=self.tagger, engine=self.engine)

    def predict(self, sentences: Iterable[Any]) -> Any:
        return self._model().predict(sentences, tagger=self.tagger, engine=self.engine)

    def predict_proba(self, sentences: Iterable[Any]) -> Floats:
        """`predict` uses the learned threshold, which is seldom at 0.5."""
        return self._model().predict_proba(sentences, tagger=self.tagger, engine=self.engine)

    def explain(self, sentence: Any) -> Explanation:
        return self._model().explain(sentence, tagger=self.tagger)

    def save(self, path: PathLike) -> None:
        self._model().save(path)


def _seed(random_state: Any) -> Any:
    """As scikit-learn takes it, but None leaves numpy's global generator alone."""
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**31))
    return random_state.randint(2**31) if isinstance(random_state, np.random.RandomState) else random_state


class RuleFeatures(TransformerMixin, _Estimator):
    """Turns sentences into one 0/1 column a rule, for any other estimator.

    `rules` is a `DefinitionClassifier`, of which a copy is fitted, or a finished model or its file.
    """

    def __init__(self, rules: Any = None, *, tagger: Any = None, random_state: Any = None) -> None:
        self.rules = rules
        self.tagger = tagger
        self.random_state = random_state

    def fit(self, sentences: Iterable[Any], labels: Any = None) -> Self:
        rules = DefinitionClassifier() if self.rules is None else self.rules
        self.tagger_ = getattr(rules, "tagger", None) if self.tagger is None else self.tagger
        if isinstance(rules, DefinitionClassifier):
            seed = rules.random_state if self.random_state is None else self.random_state
            rules = clone(rules).set_params(tagger=self.tagger_, random_state=seed).fit(sentences, labels)
        self.model_ = as_model(rules)
        return self

    def transform(self, sentences: Iterable[Any]) -> Floats:
        return self._model().matches(sentences, tagger=self.tagger_).astype(float)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return np.array([str(weighted.rule) for weighted in self._model().rules], object)
