"""Accuracy on data that the models did not learn from."""

import numpy as np
from chapters import Chapter, glossary_scores, rival_scores
from common import calibration_table, ngram_baseline, run, split, spread_of, table, texts
from joblib import Parallel, delayed
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split

import defextract
from defextract import DefinitionClassifier, read_corpus
from defextract.scoring import score

SEEDS = (0, 1)


def glossaries(data):
    chapters = [Chapter.read(path) for path in sorted((data / "chapters").rglob("*.html"))]
    table(
        ["Input", "R-precision", "right sentence", "precision", "recall", "F1"],
        [
            ["plain", *glossary_scores(chapters)],
            ["plain: the commonest noun phrases", *rival_scores(chapters)],
            ["bold", *glossary_scores(chapters, styled=True)],
            ["bold: every bold phrase", *rival_scores(chapters, styled=True)],
        ],
    )


def _deft_fit(data, size, seed, borrow):
    train, dev = split(data, None)
    train = train.take(np.random.default_rng(seed).permutation(len(train))[:size])
    if borrow is None:
        return ngram_baseline().fit(texts(train), train.labels).predict_proba(texts(dev))[:, 1], 0.5
    model = DefinitionClassifier(borrow=borrow, random_state=seed).fit(train.sentences, train.labels).model_
    return model.predict_proba(dev.sentences)[:, 1], model.scores(model.threshold)


def deft(data):
    train, dev = split(data, None)
    labels, known = np.array(dev.labels), set(texts(train))
    new, rows, found = np.array([text not in known for text in texts(dev)]), [], {}
    for size in (500, 2000, len(train)):
        for name, borrow in (("with borrowed rules", True), ("without", False), ("tf-idf", None)):
            runs = found[name] = Parallel(-1)(delayed(_deft_fit)(data, size, seed, borrow) for seed in SEEDS)
            f1 = ([score(labels[on], (chances >= least)[on]).f for chances, least in runs] for on in (new | ~new, new))
            rows.append([size, name, *map(spread_of, f1)])
    table(["Sentences", "", f"DEFT dev F1, all {len(dev)}", f"the {new.sum()} not in train"], rows)
    calibration_table("DEFT dev", found["with borrowed rules"][0][0], labels)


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


def audit(data):
    rows = []
    for name, path in (("WCL", "wcl"), ("DEFT train", "deft/train")):
        corpus = read_corpus(data / path)
        flipped = set(np.random.default_rng(0).choice(len(corpus), len(corpus) // 20, replace=False).tolist())
        corpus.labels = [1 - label if row in flipped else label for row, label in enumerate(corpus.labels)]
        found = [
            doubt.row in flipped
            for doubt in defextract.audit(corpus, DefinitionClassifier(max_rules=100, borrow=False), n_jobs=-1)
        ]
        rows.append([name, len(flipped), sum(found[:50]), sum(found[: len(flipped)]), sum(found[: 2 * len(flipped)])])
    table(["Corpus", "flipped (5%)", "among the top 50", "among the top 5%", "among the top 10%"], rows)


if __name__ == "__main__":
    run(__doc__, [glossaries, deft, sizes, wcl, slovene, audit])
