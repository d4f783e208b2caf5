"""Speed and memory, as ratios within one run. Needs the spaCy extra with en_core_web_sm, on Linux."""

import json
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import plain_deap
from common import ngram_baseline, run, table, timed

import defextract
from defextract import DefinitionClassifier, evolution, parse_rule, read_corpus, thesis
from defextract.rules.bit_engine import BitMatcher
from defextract.rules.regex_engine import TokenString
from defextract.rules.table import Table

HERE = Path(__file__).parent
HEADER = ["", "ours (s)", "other (s)", "other / ours"]


def _row(name, ours, other):
    return [name, f"{ours:.2f}", f"{other:.2f}", f"{other / ours:.3g}"]


def _interleaved(name, ours, other, runs=3):
    """The medians of runs that take turns, and the range of their ratios."""
    times = np.array([[timed(job)[0] for job in (ours, other)] for _ in range(runs)])
    ratios = times[:, 1] / times[:, 0]
    spread = f"{np.median(ratios):.3g} ({ratios.min():.3g} to {ratios.max():.3g})"
    return [name, *(f"{seconds:.2f}" for seconds in np.median(times, axis=0)), spread]


def _starts(patterns, text):
    return [[match.start() for match in pattern.finditer(text, timeout=1)] for pattern in patterns]


def fitness(data):
    """A sample of the rules that real runs evaluate. `regex` gets one string, and its compiling is not timed."""
    corpus = read_corpus(data / "deft/train").tagged()
    rows = []
    for preset in ("thesis", "default"):
        seen, toolbox = {}, evolution.gp_toolbox(preset)
        toolbox.register(
            "evaluate", lambda tree, problem, seen=seen: (problem.fitness(seen.setdefault(tree.rule, tree.rule)),)
        )
        if preset == "thesis":
            thesis.evolve_rule(corpus, toolbox=toolbox, search=evolution.Search(500, 4, 10, mutation=0.1))
        else:
            DefinitionClassifier(max_rules=3, gp_toolbox=toolbox, random_state=0).fit(corpus.sentences, corpus.labels)
        seen = random.Random(0).sample(list(seen), 300)
        examples = Table.of_sentences(corpus.sentences)
        string, theirs, stalled = TokenString(examples, seen), 0.0, 0
        ours, matcher = timed(BitMatcher, examples)
        for rule in seen:
            seconds, found = timed(matcher.rows, rule)
            ours += seconds
            patterns = string.compile(rule)
            try:
                seconds, starts = timed(_starts, patterns, string.text)
            except TimeoutError:
                seconds, stalled = 1, stalled + 1
            else:
                lines = [set(np.searchsorted(string.line_starts, at, "right") - 1) for at in starts]
                assert set.intersection(*lines) == set(found), rule
            theirs += seconds
        rows.append(
            _row(f"{len(seen)} rules of a {preset} run ({stalled} cut off at 1 s), against `regex`", ours, theirs)
        )
    table(HEADER, rows)


def evolution_runs(data):
    """Whole runs of ours, against the time that a few generations of the plain version imply."""
    corpus = read_corpus(data / "deft/train").tagged()
    random.seed(0)
    gp_seconds, gp_run = timed(thesis.evolve_rule, corpus, search=evolution.Search(500, 100, 10, mutation=0.1))
    grammar = evolution.Grammar(map(parse_rule, thesis.OBJECT_SETS["all"]))
    plain_gp = timed(plain_deap.gp, Table.of_sentences(corpus.sentences), corpus.labels, grammar, 500, 2)[0] / 3
    features = [*list(thesis.HAND_FEATURES.values())[:5], *(r for group in thesis.HAND_GRAMMAR.values() for r in group)]
    ga_seconds, model = timed(thesis.learn_weights, corpus, features)
    plain_ga = timed(plain_deap.ga, model.matches(corpus.sentences).tolist(), corpus.labels, 100, 4)[0] / 5
    rows = [
        _row("GP, 500 × 100 generations, against plain DEAP", gp_seconds, plain_gp * len(gp_run.history)),
        _row("GA, 100 × 1,000 generations, against plain DEAP", ga_seconds, plain_ga * 1001),
    ]
    table(HEADER, rows)


def fit(data):
    corpus = read_corpus(data / "deft/train")
    models = DefinitionClassifier(random_state=0), ngram_baseline()
    fits = (partial(model.fit, corpus.sentences, corpus.labels) for model in models)
    table(HEADER, [_interleaved("Default fit, against tf-idf's", *fits)])


def extraction(data):
    import spacy

    chapters = [defextract.read_document(path).text for path in sorted((data / "chapters").rglob("*.html"))[::4]]
    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    defextract.extract("Load the model."), nlp("Load the model.")
    whole = _interleaved(
        "Chapters to glossaries, against spaCy's tags and lemmas",
        lambda: [defextract.extract(text) for text in chapters],
        lambda: list(nlp.pipe(part for text in chapters for part in text.split("\n\n"))),
    )
    commands = (
        ["-m", "defextract", "extract", HERE.parent / "lesson.md"],
        ["-c", "import spacy; spacy.load('en_core_web_sm')"],
    )
    starts = (partial(subprocess.run, [sys.executable, *c], check=True, capture_output=True) for c in commands)
    table(HEADER, [whole, _interleaved("One page from the command line, against loading spaCy's model", *starts)])


def scale(data):
    rows = []
    for job, small in (("extract", 100_000), ("train", 18_000), ("long", 500)):
        command = [sys.executable, HERE / "scale_job.py", data, job]
        (t1, m1), (t2, m2) = (
            json.loads(subprocess.check_output([*command, str(size)])) for size in (small, 10 * small)
        )
        rows.append(
            [
                f"{job}: {small:,} to {10 * small:,}",
                f"{t1:.1f} to {t2:.1f} s",
                f"{t2 / t1:.1f}",
                f"{m1} to {m2} MB",
                f"{m2 / m1:.1f}",
            ]
        )
    table(["", "time", "ratio", "peak memory", "ratio"], rows)


if __name__ == "__main__":
    run(__doc__, [fitness, evolution_runs, fit, extraction, scale])
