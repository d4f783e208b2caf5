"""The library as a DEAP user meets it."""

import os
import pickle
import random
from functools import partial

import numpy as np
import pytest
from conftest import ROOT, SENTENCES, python, small
from deap import algorithms, gp, tools

import defextract
from defextract import InputError, Rule, RuleError, evolution, parse_rule, thesis
from defextract.evolution import Grammar, Simple
from defextract.scoring import score

FEATURES = ["be DET", "call a", '":"', "near", "we", "about"]


def grammar_with_twice():
    grammar = Grammar(map(parse_rule, ["be", "DET", "NOUN", "call"]))
    grammar.addPrimitive(lambda rule: parse_rule(f"({rule}) ({rule})"), [Simple], Simple, "twice")
    return grammar


def front_of(corpus):
    toolbox = evolution.rule_toolbox(corpus, grammar_with_twice(), objectives=("f", "size"))
    toolbox.register("select", tools.selNSGA2)
    toolbox.register("mate", gp.cxOnePoint)
    random.seed(0)
    front = tools.ParetoFront()
    algorithms.eaMuPlusLambda(toolbox.population(n=60), toolbox, 60, 60, 0.5, 0.4, 4, halloffame=front, verbose=False)
    return [(str(tree), *tree.fitness.values) for tree in front]


def test_a_front_of_accuracy_against_size():
    corpus = defextract.read_corpus(SENTENCES).tagged()
    front = front_of(corpus)
    assert len({size for _, _, size in front}) > 1
    for rule, f, size in front:
        assert f == pytest.approx(score(corpus.labels, defextract.match(rule, corpus.sentences)).f)
        assert size == defextract.rules.simplify(parse_rule(rule)).size


def test_random_seed_reproduces_a_run_in_any_process(corpus):
    code = "from conftest import *; from test_toolboxes import *; print(front_of(made_up(150)))"
    there = python("-c", code, cwd=ROOT / "tests", env={**os.environ, "PYTHONHASHSEED": "3"}, check=True)
    assert there.stdout.strip() == str(front_of(corpus))


@pytest.mark.parametrize("preset", ["thesis", "default"])
def test_an_added_primitive_is_drawn_and_called(corpus, preset):
    grammar = Grammar(["be", "DET"])
    grammar.addPrimitive(lambda rule: parse_rule(f"({rule}) kind"), [Simple], Simple, "before_kind")
    toolbox = evolution.rule_toolbox(corpus, grammar, preset=preset)
    random.seed(0)
    trees = [toolbox.mutate(tree)[0] for tree in toolbox.population(n=80)]
    assert any(parse_rule("kind") in tree.rule.leaves() for tree in trees)
    by_hand = evolution.RuleTree(
        [grammar.mapping["feature"], grammar.mapping["before_kind"], *grammar.tree(parse_rule("DET"))[1:]]
    )
    assert str(toolbox.compile(by_hand)) == "DET kind"


@pytest.mark.parametrize(
    ("function", "types", "message"),
    [
        (lambda rule: 3, [Simple], "must return a rule"),
        (lambda rule: f"{rule} & be", [Simple], "must be Feature"),
        (lambda rule: rule, [int], "must take Simple"),
    ],
)
def test_a_wrong_primitive_is_refused_when_added(function, types, message):
    with pytest.raises(InputError, match=message):
        Grammar(["be"]).addPrimitive(function, types, Simple, "wrong")


@pytest.mark.parametrize(
    "build", [lambda: Rule("twice", "", (Rule("any"),)), lambda: Rule("any")._replace(kind="x"), lambda: Rule("star")]
)
def test_a_rule_of_an_unknown_kind_cannot_be_built(build):
    with pytest.raises(RuleError):
        build()


@pytest.mark.parametrize("name", ["mutUniform", "mutShrink", "mutInsert", "mutNodeReplacement"])
def test_stock_operators_and_tools(corpus, name):
    grammar = grammar_with_twice()
    toolbox, history, best = evolution.rule_toolbox(corpus, grammar), tools.History(), tools.HallOfFame(3)
    extras = {"mutUniform": {"expr": partial(gp.genGrow, min_=0, max_=2), "pset": grammar}, "mutShrink": {}}
    toolbox.register("mutate", getattr(gp, name), **extras.get(name, {"pset": grammar}))
    toolbox.decorate("mutate", gp.staticLimit(len, 60), history.decorator)
    toolbox.decorate("mate", history.decorator)
    statistics = tools.Statistics(lambda tree: tree.fitness.values[0])
    statistics.register("max", max)
    random.seed(1)
    history.update(population := toolbox.population(n=30))
    _, log = algorithms.eaSimple(population, toolbox, 0.5, 0.8, 4, statistics, best, verbose=False)
    assert best[0].fitness.values[0] == max(log.select("max")) > 0
    assert any(history.genealogy_tree.values())


def test_individuals_pickle_and_clone_with_all_their_objectives(corpus):
    toolbox = evolution.rule_toolbox(corpus, objectives=("precision", "recall", "size"))
    tree = toolbox.individual()
    tree.fitness.values = toolbox.evaluate(tree)
    for twin in (toolbox.clone(tree), pickle.loads(pickle.dumps(tree))):
        assert (twin.rule, twin.fitness.values, twin.fitness.weights) == (tree.rule, tree.fitness.values, (1, 1, -1))


@pytest.mark.parametrize("preset", ["thesis", "default"])
def test_weights_evolve_with_deaps_own_selection(corpus, preset):
    toolbox, best = evolution.weight_toolbox(corpus, FEATURES, preset=preset), tools.HallOfFame(1)
    toolbox.register("select", tools.selStochasticUniversalSampling)
    random.seed(0)
    algorithms.eaSimple(toolbox.population(n=40), toolbox, 0.7, 0.5, 10, halloffame=best, verbose=False)
    values = np.array(best[0]) @ [defextract.match(rule, corpus.sentences) for rule in FEATURES]
    assert score(corpus.labels, values >= toolbox.threshold(best[0])).f == pytest.approx(best[0].fitness.values[0])
    assert best[0].fitness.values[0] > 0.95


def test_a_fitness_may_return_a_plain_number(corpus):
    def share_right(values, positives, negatives, kappa):
        return float(np.where(values >= 0, positives, negatives).sum() / (positives + negatives).sum())

    model = thesis.learn_weights(corpus, FEATURES, fitness=share_right, search=evolution.Search(30, 10, 2))
    assert defextract.evaluate(model, corpus).overall.f > 0.9


def test_every_training_call_takes_any_toolbox_and_a_grammar(corpus):
    search, grammar = evolution.Search(30, 3, 1), Grammar(["call", "kind", '":"'])
    toolbox = evolution.gp_toolbox()
    toolbox.decorate("mutate", tools.History().decorator)
    models = [
        small(grammar=grammar, gp_toolbox=toolbox).fit(corpus.sentences, corpus.labels).model_,
        thesis.combined(corpus, grammar=grammar, runs=2, gp_search=search, ga_search=search),
    ]
    rules = [weighted.rule for model in models for weighted in model.rules]
    rules += [
        thesis.evolve_rule(corpus, grammar=grammar, toolbox=own, search=search).rule
        for own in (toolbox, evolution.rule_toolbox(corpus))
    ]
    assert {leaf for rule in rules for leaf in rule.leaves() if leaf.value} == set(grammar.objects)
