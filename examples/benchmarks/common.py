"""What the benchmarks share: their data folder, the baselines, and Markdown tables."""

import argparse
import time
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from defextract import read_corpus
from defextract.corpora import of_category


def run(description, parts):
    """Run the named parts, or all. Each is a function of the data folder."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    parser.add_argument("parts", nargs="*", help=", ".join(part.__name__ for part in parts))
    arguments = parser.parse_args()
    by_name = {part.__name__: part for part in parts}
    for part in [by_name[name] for name in arguments.parts] or parts:
        print(f"\n## {part.__name__}\n", flush=True)
        part(arguments.data)


@cache  # Workers get a cached function by name, so it cannot live in the script that they serve.
def split(data, category):
    """DEFT train and dev. A category is assigned by the heuristic of defextract.corpora.categories."""
    if category:
        return [of_category(part, category) for part in split(data, None)]
    return [read_corpus(data / "deft" / part).tagged() for part in ("train", "dev")]


def ngram_baseline(classifier=None):
    words = TfidfVectorizer(ngram_range=(1, 3), min_df=2, token_pattern=r"\w+|[^\w\s]", sublinear_tf=True)
    return make_pipeline(words, classifier or LogisticRegression(C=10, class_weight="balanced", max_iter=300))


def texts(corpus):
    return [str(sentence) for sentence in corpus.sentences]


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def spread_of(values):
    return f"{np.mean(values):.3f} ± {np.std(values):.3f}"


def table(header, rows):
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )
    print()


def calibration_table(name, scores, labels):
    bands = {f"{low:.1f} to {low + 0.2:.1f}": (low <= scores) & (scores < low + 0.2001) for low in (0.1, 0.3, 0.5, 0.7)}
    bands["0.9 and over"] = scores >= 0.9
    rows = [
        [band, on.sum(), float(scores[on].mean()), float(labels[on].mean())] for band, on in bands.items() if on.any()
    ]
    table([name, "count", "mean score", "share right"], rows)
