"""One job of speed.py, in a process of its own. Prints its seconds and its peak of memory."""

import json
import random
import re
import sys
import time
from pathlib import Path

import defextract


def extract_texts(folder):
    """It uses only what every release has."""
    texts = [path.read_text(encoding="utf-8") for path in sorted(Path(folder).iterdir())]
    return lambda: [defextract.extract(text) for text in texts]


def extract_files(path, workers=1):
    return lambda: defextract.extract_files(path, n_jobs=int(workers))


def fit(folder, size):
    """So many sentences, each with one word changed so that they stay distinct."""
    corpus, dice = defextract.read_corpus(folder), random.Random(0)
    corpus = corpus.take(row % len(corpus) for row in range(int(size)))
    for row, sentence in enumerate(corpus.sentences):
        words = sentence.split()
        words[dice.randrange(len(words))] = dice.choice(dice.choice(corpus.sentences).split())
        corpus.sentences[row] = " ".join(words)
    classifier = defextract.DefinitionClassifier(random_state=0)
    return lambda: classifier.fit(corpus.sentences, corpus.labels)


def megabytes():
    """The peak so far. `getrusage` would count that of the parent process too."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


if __name__ == "__main__":
    job = {own.__name__: own for own in (extract_texts, extract_files, fit)}[sys.argv[1]](*sys.argv[2:])
    defextract.extract("A model is a thing that takes a moment to load.")
    start = time.perf_counter()
    job()
    print(json.dumps([time.perf_counter() - start, megabytes()]))
