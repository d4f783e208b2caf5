"""What each part of the method adds to the bundled model's recipe, scored on two held-out books."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from common import run, table

sys.path.insert(0, str(Path(__file__).parent.parent / "recipes"))

import build_model
from build_model import book_documents, learning_material
from seed_rules import SEEDS

from defextract.evolution import Search
from defextract.text.facts import FACTS
from defextract.training import terms

RULES = 150  # Fewer than the bundled model has, to keep the run short.
HELD_OUT = ("introduction-anthropology", "principles-marketing")


def parts(data):
    books = sorted(path for path in (data / "books").iterdir() if path.is_dir())
    chapters, examples = learning_material([book for book in books if book.name not in HELD_OUT])
    held_out = [chapter for name in HELD_OUT for chapter in book_documents(data / "books" / name)[0]]
    chapters = chapters[::10]  # Calibration changes no rank, so a few chapters do.

    build = partial(build_model.build, max_rules=RULES)

    def row(name, model):
        votes = list(terms.term_votes(model, held_out))
        return [name, len(model.rules), sum(sum(marked[:n]) for _, marked, n in votes) / sum(n for *_, n in votes)]

    def rows():
        whole = build(chapters, examples)
        yield row("The whole method", whole)
        yield row("No GP: the hand-written rules, weighed by the GA", build(chapters, examples, max_rules=len(SEEDS)))
        yield row("One evolved rule beside those", build(chapters, examples, max_rules=len(SEEDS) + 1))
        yield row("No hand-written rules", build(chapters, examples, seeds=[]))
        yield row(
            "Nor the GA: each rule keeps the weight that it entered with",
            build(chapters, examples, seeds=[], ga_search=Search(2, 0)),
        )
        yield row(
            "No weights: each rule counts +1 or -1",
            replace(whole, rules=tuple(replace(w, weight=np.sign(w.weight)) for w in whole.rules)),
        )
        blind = replace(examples, table=replace(examples.table, facts=_quotes(examples)))
        yield row("No hand-written rules, and no document facts", build(chapters, blind, seeds=[]))

    table(["Variant", "rules", "R-precision"], rows())


def _quotes(examples):
    """The one fact that must stay, as it says which tokens a TERM stands for."""
    return examples.table.facts & (np.array(list(FACTS)) == "quoted")[:, None]


if __name__ == "__main__":
    run(__doc__, [parts])
