"""The thesis's experiments on DEFT. Every F is over three seeds, as "training / held-out"."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
from common import ngram_baseline, run, split, table, texts
from joblib import Parallel, delayed
from sklearn.svm import SVC, LinearSVC

from defextract import DefinitionClassifier, Model, thesis
from defextract.model.features import WeightedRule
from defextract.rules import parse_rule
from defextract.scoring import score

SEEDS = (0, 1, 2)
# DEFT has no keywords, rendering or entities, so five of the ten features are available.
FEATURES = dict(list(thesis.HAND_FEATURES.items())[:5])
GA = replace(thesis.GA_SEARCH, patience=100)
ELITE = replace(GA, elite=10)


def _scores(model, parts):
    return [score(part.labels, model.predict(part.sentences))[:3] for part in parts]


def _trials(learn, data, category, options):
    """Precision, recall and F, by seed and by part. Each worker reads the corpus once."""
    parts = split(data, category)
    return np.array([_scores(learn(parts[0], random_state=seed, **options), parts) for seed in SEEDS])


def _all(learn, data, jobs):
    return Parallel(-1)(delayed(_trials)(learn, data, category, options) for category, options in jobs)


def _f(trials, column=2):
    return " / ".join(f"{mean:.2f}" for mean in trials[:, :, column].mean(axis=0))


def _prf(trials):
    return [_f(trials, 0), _f(trials, 1), _f(trials), f"{trials[:, 1, 2].std():.2f}"]


COLUMNS = ["precision", "recall", "F", "held-out deviation"]


def hand_rules(data):
    rows = [
        [c or "all", *_prf(np.array([_scores(thesis.hand_grammar(c), split(data, c))]))[:3]]
        for c in (*thesis.HAND_GRAMMAR, None)
    ]
    table(["Hand-written grammar", *COLUMNS[:3]], rows)


def many_features(corpus, count=60):
    """The commonest pairs of a tag and the next, which no one has picked for being useful."""
    pairs = Counter(pair for s in corpus.sentences for pair in set(pairwise(t.tag for t in s.tokens if t.tag)))
    return [
        f'tag:"{first}" tag:"{second}"'
        for first, second in sorted(pairs, key=lambda pair: (-pairs[pair], pair))[:count]
    ]


def grid(data):
    """Tables 6.1 to 6.5: fitness by selection, on the is-a category, with enough features to need a search."""
    search, features = (
        replace(GA, generations=150, patience=None),
        [*FEATURES.values(), *many_features(split(data, "is-a")[0])],
    )
    selections = {"the first population": {"search": replace(search, generations=0)}}
    selections |= {name: {"selection": name} for name in ("roulette", "sus", "boltzmann", "rank", "tournament")}
    selections |= {
        "sus, per gene": {"crossover": "per_gene"},
        "sus, two-point": {"crossover": "two_point"},
        "sus, elite": {"search": replace(search, elite=10)},
    }
    jobs = [("is-a", {"features": features, "search": search, **options}) for options in selections.values()]
    table(
        ["Selection", *COLUMNS],
        [[name, *_prf(t)] for name, t in zip(selections, _all(thesis.learn_weights, data, jobs), strict=True)],
    )


def fitnesses(data):
    measures = ("count_zero", "count_shifted", "distance_zero", "distance_shifted")
    results = _all(
        thesis.learn_weights, data, [("is-a", {"features": FEATURES, "search": ELITE, "fitness": m}) for m in measures]
    )
    table(measures, [list(map(_f, results))])


def kappa(data):
    kappas = (0.1, 0.5, 1, 2, 32)
    results = _all(
        thesis.learn_weights, data, [("is-a", {"features": FEATURES, "search": ELITE, "kappa": k}) for k in kappas]
    )
    table(["κ", *COLUMNS], [[str(k), *_prf(trials)] for k, trials in zip(kappas, results, strict=True)])


def weights(data):
    """The learned weights, and figure 6.13's histogram of scores."""
    train, dev = split(data, "is-a")
    models = [thesis.learn_weights(train, FEATURES, search=ELITE, random_state=seed) for seed in SEEDS]
    table(
        ["Feature", *(f"seed {seed}" for seed in SEEDS)],
        [[name, *(f"{m.rules[at].weight:+.2f}" for m in models)] for at, name in enumerate(FEATURES)],
    )
    margins, labels = models[0].decision_function(dev.sentences), np.array(dev.labels)
    edges = np.arange(np.floor(margins.min() * 2), np.floor(margins.max() * 2) + 2) / 2
    counts = [np.histogram(margins[labels == label], edges)[0] for label in (1, 0)]
    table(
        ["Held-out value less threshold, from", "definitions", "others"],
        [[f"{e:+.1f}", a, b] for e, a, b in zip(edges, *counts, strict=False)],
    )


def _one_rule(corpus, **options):
    return Model((WeightedRule(thesis.evolve_rule(corpus, **options).rule, 1.0),), threshold=0.5)


def gp(data):
    """Tables 7.2 to 7.6: one rule for each category and object set."""
    jobs = [(None if name == "all" else name.split()[0], {"objects": name}) for name in thesis.OBJECT_SETS]
    table(
        ["Object set", *COLUMNS],
        [[name, *_prf(t)] for name, t in zip(thesis.OBJECT_SETS, _all(_one_rule, data, jobs), strict=True)],
    )


def _method(corpus, method, random_state):
    if method == "combined":
        return thesis.combined(corpus, "is-a large", random_state=random_state)
    if method == "iterative":
        runs = thesis.iterative_rules(corpus, "is-a large", runs=5, random_state=random_state)
        return thesis.learn_weights(corpus, runs, search=ELITE, random_state=random_state)
    if method == "cascade":
        return thesis.cascade(corpus, random_state=random_state)
    return DefinitionClassifier(random_state=random_state).fit(corpus.sentences, corpus.labels)


def combined(data):
    """Chapter 8 on the is-a category, beside its future work and the baselines."""
    names = {
        "combined": "ten GP runs, then the GA",
        "iterative": "five iterative runs, then the GA",
        "default": "DefinitionClassifier",
        "cascade": "cascade",
    }
    results = _all(_method, data, [("is-a", {"method": method}) for method in names])
    rows = [[name, *_prf(trials)] for name, trials in zip(names.values(), results, strict=True)]
    parts = split(data, "is-a")
    hand = Model(tuple(WeightedRule(parse_rule(rule), 0) for rule in FEATURES.values()), 0)
    baselines = {
        "SVM on the five features": (SVC(class_weight="balanced"), lambda part: hand.matches(part.sentences)),
        "SVM on n-grams": (ngram_baseline(LinearSVC(class_weight="balanced")), texts),
        "logistic regression on n-grams": (ngram_baseline(), texts),
    }
    for name, (model, view) in baselines.items():
        model.fit(view(parts[0]), parts[0].labels)
        rows.append([name, *_prf(np.array([[score(part.labels, model.predict(view(part)))[:3] for part in parts]]))])
    table(["Method", *COLUMNS], rows)


if __name__ == "__main__":
    run(__doc__, [hand_rules, grid, fitnesses, kappa, weights, gp, combined])
