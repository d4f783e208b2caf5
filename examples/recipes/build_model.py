"""Rebuild the bundled English model from OpenStax books. docs/models.md names the books and their commits.

Usage: python build_model.py BOOKS [--hold-out BOOK ...] [-o MODEL]
"""

import argparse
import random
import sys
from dataclasses import replace
from pathlib import Path

from book_examples import TAGGER, excerpts, glossaries, key_marks, plain_statements, remarks, styled, term_lists, worded
from seed_rules import SEEDS

import defextract
from defextract.corpora.marked import marked_corpus
from defextract.evolution import Search
from defextract.evolution.residuals import corpus_objects
from defextract.readers.cnxml import read_book
from defextract.text.lexicon import DATA, book_rates
from defextract.training.rounds import train
from defextract.training.terms import TERM_SETTINGS, calibrated, term_examples

NOTES = "Learned from OpenStax textbooks (CC BY 4.0), whose examples it quotes: see NOTICE.md."
SEARCH = Search(population=250, generations=12, elite=3, crossover=0.15, mutation=0.95)
CALIBRATING_CHAPTERS = 12
FEWEST_TERMS = 5  # A chapter with fewer was not really marked.
TYPICAL_TERMS = 700  # In a book. One with many more counts for less, so that its style does not rule.
LEAST_RATE = 40  # Uses in a million. A rule may name only words that are common in any subject.


def term_count(sentences):
    return sum(len(key_marks(sentence)) for sentence in sentences)


def book_documents(book: Path):
    """The book's plain chapters, and all its training documents with their weights."""
    dice = random.Random(book.name)
    chapters = list(read_book(book))
    pairs = zip(chapters, marked_corpus(chapters, TAGGER).documents, strict=True)
    chapters, plain = zip(*(pair for pair in pairs if term_count(pair[1]) >= FEWEST_TERMS), strict=True)
    sentences, lists = [sentence for chapter in plain for sentence in chapter], list(glossaries(book))
    weight = min((TYPICAL_TERMS / term_count(sentences)) ** 0.5, 1.3)
    kinds = [
        (plain, weight),
        ([part for chapter in dice.sample(chapters, 3) for part in styled(chapter, dice)], 1),
        ([excerpt for chapter in plain for excerpt in excerpts(chapter, dice)], 0.7 * weight),
        (term_lists(lists, dice, 15), 0.5),
        (worded(lists, sentences, dice, 300), 0.7),
        (plain_statements(sentences, dice, 120), 1),
        (remarks(lists, sentences, dice, 60), 1),
    ]
    return list(plain), [(document, count) for documents, count in kinds for document in documents]


def is_general(item):
    if item.kind == "word":
        rate = max(book_rates().get(item.value + ending, 0) for ending in ("", "s", "d", "ed"))
        return rate >= LEAST_RATE and (len(item.value) > 1 or item.value == "a")
    # A term's own style is one of its facts, and punctuation reads better by its form than by its tag.
    styles = ("bold", "italic", "smallcaps")
    return item.kind != "suffix" and item.value not in styles and (item.kind != "tag" or item.value.isalpha())


def learning_material(books):
    """Plain chapters to calibrate on, and the examples."""
    chapters, rows = [], []
    for number, book in enumerate(books):
        plain, weighed = book_documents(book)
        # The next book could be like any of these, so each has the same say in the scale of scores.
        chapters += plain[:CALIBRATING_CHAPTERS]
        rows += [(document, count, number) for document, count in weighed]
    return chapters, term_examples(*zip(*rows, strict=True))


def build(chapters, examples, seeds=SEEDS, **changes):
    objects = list(filter(is_general, corpus_objects(examples.table, 150)))
    settings = replace(TERM_SETTINGS, objects=objects, gp_search=SEARCH, progress=sys.stderr.isatty(), **changes)
    return replace(calibrated(train(examples, settings, 0, seeds), chapters), notes=NOTES)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path)
    parser.add_argument("--hold-out", nargs="+", default=[], help="folders of books to score on, not to learn from")
    parser.add_argument("-o", "--output", default=DATA / "english.json")
    arguments = parser.parse_args()
    folders = sorted(path.parent for path in arguments.books.glob("*/collections"))
    model = build(*learning_material([book for book in folders if book.name not in arguments.hold_out]))
    model.save(arguments.output)
    print(repr(model))
    for name in arguments.hold_out:
        print(name, defextract.evaluate(model, defextract.read_corpus(arguments.books / name)), sep="\n")
