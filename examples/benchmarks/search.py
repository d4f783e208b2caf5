"""What evolution adds: the GP against sampling at equal evaluations, and the GA against the convex fit alone."""

from dataclasses import replace

import numpy as np
from common import run, split, spread_of, table
from joblib import Parallel, delayed
from sklearn.metrics import log_loss

from defextract import match, thesis
from defextract.evolution import Search, gp_toolbox
from defextract.scoring import score
from defextract.training.examples import Examples
from defextract.training.rounds import train
from defextract.training.settings import Settings

SEEDS = range(5)


def sampling(search):
    """As many individuals as the search makes in all its generations, drawn in the way that its first are."""
    return Search(search.population + search.generations * (search.population - search.elite), 0)


def _fitted(data, settings, seed):
    training, dev = split(data, None)
    model = train(Examples.of_sentences(training.sentences, training.labels), settings, seed)
    loss = log_loss(dev.labels, model.predict_proba(dev.sentences))
    scores = (score(part.labels, model.predict(part.sentences)).f for part in (training, dev))
    return len(model.rules), *scores, loss


def _rows(data, variants, seeds=SEEDS):
    for name, settings in variants.items():
        rules, *scores = zip(*Parallel(-1)(delayed(_fitted)(data, settings, seed) for seed in seeds), strict=True)
        yield [name, f"{np.mean(rules):.0f}", *map(spread_of, scores)]


HEADER = ["", "rules", "DEFT train F1", "DEFT dev F1", "dev log-loss"]


def _one_rule(data, search, seed):
    training, dev = split(data, None)
    found = thesis.evolve_rule(
        training, "corpus", toolbox=gp_toolbox(), search=search, max_objects=25, random_state=seed
    )
    return found.scores.f, score(dev.labels, match(found.rule, dev.sentences)).f


def one_rule(data):
    search = replace(Settings.gp_search, generations=30)
    found = {
        name: Parallel(-1)(delayed(_one_rule)(data, own, seed) for seed in SEEDS)
        for name, own in (("evolution", search), ("sampling", sampling(search)))
    }
    table(
        ["One rule", "DEFT train F1", "DEFT dev F1"],
        [[name, *map(spread_of, zip(*f, strict=True))] for name, f in found.items()],
    )


def gp(data):
    variants = {}
    for size in (5, 25):
        settings = Settings(max_rules=size, ga_search=Search(2, 0))
        variants[f"evolution, {size} rules"] = settings
        variants[f"sampling, {size} rules"] = replace(settings, gp_search=sampling(settings.gp_search))
    table(HEADER, _rows(data, variants))


def ga(data):
    variants = {"convex fit alone": Settings(ga_search=Search(2, 0)), "then the GA": Settings()}
    table(HEADER, _rows(data, variants, seeds=range(2)))


if __name__ == "__main__":
    run(__doc__, [one_rule, gp, ga])
