"""Accuracy on data that the models did not learn from."""

import numpy as np
from chapters import Chapter, glossary_scores
from common import ngram_baseline, run, spread_of, table, texts
from joblib import Parallel, delayed
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split

import defextract
from defextract import Decisions, DefinitionClassifier, read_corpus
from defextract.glossary.definitions import find_definition
from defextract.scoring import score
from defextract.text.candidates import marked_term
from defextract.training.terms import term_votes

SEEDS = (0, 1, 2)


def glossaries(data):
    chapters = [Chapter.read(path) for path in sorted((data / "chapters").rglob("*.html"))]
    table(
        ["Input", "R-precision", "right sentence", "precision", "recall", "F1"],
        [[name, *glossary_scores(chapters, styled=styled)] for name, styled in (("plain", False), ("bold", True))],
    )


def deft(data):
    train, dev = (read_corpus(data / "deft" / part) for part in ("train", "dev"))
    labels, known = np.array(dev.labels), set(train.sentences)
    new = np.array([sentence not in known for sentence in dev.sentences])
    models = Parallel(-1)(
        delayed(DefinitionClassifier(random_state=s).fit)(train.sentences, train.labels) for s in SEEDS
    )
    rows = []
    for name, group in (("rules", models), ("tf-idf", [ngram_baseline().fit(train.sentences, train.labels)])):
        said = [model.predict(dev.sentences) for model in group]
        rows.append([name, *(spread_of([score(labels[on], x[on]).f for x in said]) for on in (new | ~new, new))])
    table(["DEFT dev F1", f"all {len(dev)}", f"the {new.sum()} not in train"], rows)
    print(
        "By seed:", [f"{score(labels, m.predict(dev.sentences)).f:.3f} ({len(m.model_.rules)} rules)" for m in models]
    )
    _calibration("DEFT dev", models[0].predict_proba(dev.sentences)[:, 1], labels)


def sizes(data):
    found = defextract.size_table(read_corpus(data / "deft/train"), read_corpus(data / "deft/dev"))
    table(["Rules", "DEFT dev F1"], [[size.rules, size.scores.f] for size in found])


def wcl(data):
    corpus = read_corpus(data / "wcl")
    said = cross_val_predict(
        ngram_baseline(), corpus.sentences, corpus.labels, cv=StratifiedKFold(10, shuffle=True, random_state=0)
    )
    ours = defextract.cross_validate(corpus, folds=10, n_jobs=-1).overall.f
    table(["WCL, 10 folds", "F1"], [["rules", ours], ["tf-idf", score(corpus.labels, said).f]])


def slovene(data):
    corpus = read_corpus(data / "slovene")
    train, test = map(
        corpus.take, train_test_split(range(len(corpus)), test_size=0.2, stratify=corpus.labels, random_state=0)
    )
    models = {"rules over word forms": DefinitionClassifier(tagger="words", random_state=0), "tf-idf": ngram_baseline()}
    scores = {
        name: score(test.labels, m.fit(texts(train), train.labels).predict(texts(test))) for name, m in models.items()
    }
    table(["Slovene, a held-out fifth", "precision", "recall", "F1"], [[name, *s[:3]] for name, s in scores.items()])


def spans(data):
    """Token F1, given the term, on the sentences with one term and one definition."""
    dev = read_corpus(data / "deft/dev").tagged()
    counts, used = {"patterns": np.zeros(2), "the sentence less its term": np.zeros(2)}, 0
    for sentence, terms, definitions in zip(dev.sentences, dev.terms, dev.definitions, strict=True):
        if len(terms) == len(definitions) == 1:
            term, gold = sentence.tokens_within(*terms[0]), set(range(*sentence.tokens_within(*definitions[0])))
            ours = set(range(*find_definition(sentence, *marked_term(sentence, *term))[:2]))
            for name, said in zip(counts, (ours, set(range(len(sentence))) - set(range(*term))), strict=True):
                counts[name] += 2 * len(said & gold), len(said) + len(gold)
            used += 1
    table([f"Definition span, {used} sentences", "token F1"], [[name, float(a / b)] for name, (a, b) in counts.items()])


def calibration(data):
    model = defextract.load()
    log_odds, marked, _ = zip(*term_votes(model, read_corpus(data / "chapters").documents), strict=True)
    _calibration("Validation chapters", 1 / (1 + np.exp(-np.concatenate(log_odds))), np.concatenate(marked))


def _calibration(name, scores, labels):
    bands = {f"{low:.1f} to {low + 0.2:.1f}": (low <= scores) & (scores < low + 0.2001) for low in (0.1, 0.3, 0.5, 0.7)}
    bands["0.9 and over"] = scores >= 0.9
    rows = [
        [band, on.sum(), float(scores[on].mean()), float(labels[on].mean())] for band, on in bands.items() if on.any()
    ]
    table([name, "count", "mean score", "share right"], rows)


def audit(data):
    rows = []
    for name, path in (("WCL", "wcl"), ("DEFT train", "deft/train")):
        corpus = read_corpus(data / path)
        flipped = set(np.random.default_rng(0).choice(len(corpus), len(corpus) // 20, replace=False).tolist())
        corpus.labels = [1 - label if row in flipped else label for row, label in enumerate(corpus.labels)]
        found = [
            doubt.row in flipped for doubt in defextract.audit(corpus, DefinitionClassifier(max_rules=100), n_jobs=-1)
        ]
        rows.append([name, len(flipped), sum(found[:50]), sum(found[: len(flipped)]), sum(found[: 2 * len(flipped)])])
    table(["Corpus", "flipped (5%)", "among the top 50", "among the top 5%", "among the top 10%"], rows)


def feedback(data):
    """A stand-in tutor accepts the author's key terms among the 50 best of every other chapter."""
    rows = []
    for book in sorted(path for path in (data / "chapters").iterdir() if path.is_dir()):
        chapters = [Chapter.read(path) for path in sorted(book.glob("*.html"))]
        for reviewed, others in ((chapters[::2], chapters[1::2]), (chapters[1::2], chapters[::2])):
            accepted, rejected = [], []
            for chapter in reviewed:
                for entry in defextract.extract(chapter.document.text, top=50):
                    (accepted if chapter.places(entry) else rejected).append(entry)
            models = defextract.load(), defextract.learn(Decisions.of(accepted, rejected))
            scores = [glossary_scores(others, model) for model in models]
            rows.append([book.name, len(accepted) + len(rejected), *(x for s in scores for x in (s.r_precision, s.f))])
    rows.append(["mean", "", *np.mean([row[2:] for row in rows], axis=0).tolist()])
    table(["Book", "decisions", "R-precision before", "F1 before", "R-precision after", "F1 after"], rows)


if __name__ == "__main__":
    run(__doc__, [glossaries, deft, sizes, wcl, slovene, spans, calibration, audit, feedback])
