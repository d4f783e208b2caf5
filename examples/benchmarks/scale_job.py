"""One job of speed.py's scale test, in a process of its own. Prints its seconds and peak megabytes."""

import json
import random
import resource
import sys
import time
from pathlib import Path

import defextract
from defextract.readers.cnxml import read_book

data, job, size = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
if job == "extract":  # So many words, as one text.
    chapters, words = [], 0
    for chapter in (chapter for book in sorted((data / "books").iterdir()) for chapter in read_book(book)):
        chapters.append(chapter.text)
        if (words := words + len(chapter.text.split())) >= size:
            break
    start = time.perf_counter()
    defextract.extract("\n\n".join(chapters))
else:
    corpus = defextract.read_corpus(data / "deft/train")
    dice = random.Random(0)
    if job == "train":  # So many sentences, each with one word changed so that they stay distinct.
        corpus = corpus.take(row % len(corpus) for row in range(size))
        for row, sentence in enumerate(corpus.sentences):
            words = sentence.split()
            words[dice.randrange(len(words))] = dice.choice(dice.choice(corpus.sentences).split())
            corpus.sentences[row] = " ".join(words)
    else:  # One sentence of so many words among short ones.
        corpus = corpus.take(range(2000))
        corpus.sentences[0] = " ".join(
            [word for word in " ".join(corpus.sentences).split() if word.isalpha()][:size]
        ).lower()
    classifier = defextract.DefinitionClassifier(random_state=0, max_rules=400 if job == "train" else 50)
    start = time.perf_counter()
    classifier.fit(corpus.sentences, corpus.labels)
    if job == "long":
        defextract.extract("\n\n".join(corpus.sentences))
print(json.dumps([time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024]))
