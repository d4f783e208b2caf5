"""The category of each definition: the corpus's own, or a guess from the sentence's form."""

from typing import Any

import numpy as np

from defextract.corpora.corpus import CATEGORIES, Corpus
from defextract.errors import InputError
from defextract.rules.engines import match

# The first rule that matches decides. A definition that none matches is "other".
HEURISTIC = {
    "anaphora": "^ (this | these | it | they | that) ADV? (be | mean | refer) | ^ (this | these) NOUN be (call | know)",
    "layout": '^ (ADJ | NOUN) (ADJ | NOUN)? NOUN? (":" | "--" | "-") DET',
    "verb": "call | know ADV? as | define | refer | mean | means | term VBN | termed | denote | describe | consist",
    "is-a": '(NOUN | FW | ")" | ",") (is | are) ADV? (DET | ADJ | NOUN | NUM | when)',
    "punctuation": 'NOUN (":" | "--" | "(" | "," (DET | or | which))',
}


def categories_of(corpus: Corpus, tagger: Any = None) -> tuple[list[str | None], bool]:
    """Each sentence's category (None for a non-definition), and whether the heuristic assigned them."""
    if any(corpus.categories):
        return [
            (name or "other") if label else None for name, label in zip(corpus.categories, corpus.labels, strict=True)
        ], False
    sentences = corpus.tagged(tagger).sentences
    matches = {name: match(rule, sentences) for name, rule in HEURISTIC.items()}
    guesses = (next((name for name, found in matches.items() if found[at]), "other") for at in range(len(corpus)))
    return [guess if label else None for guess, label in zip(guesses, corpus.labels, strict=True)], True


def of_category(corpus: Corpus, category: str, tagger: Any = None) -> Corpus:
    """One category's definitions and all the non-definitions, as the thesis trains and scores a category."""
    categories, _ = categories_of(corpus, tagger)
    if category not in categories:
        present = ", ".join(name for name in dict.fromkeys([*CATEGORIES, *categories]) if name and name in categories)
        raise InputError(f"the corpus has no definition of the category {category!r}; it has {present or 'none'}")
    return corpus.take(at for at, name in enumerate(categories) if name in (category, None))


def looks_like_definitions(corpus: Corpus) -> bool:
    """Whether the usual forms of a definition are clearly commoner among its positive sentences than the others."""
    labels = np.array(corpus.labels, bool)
    if labels.all() or not labels.any():
        return bool(labels.any())
    formed = np.logical_or.reduce([match(rule, corpus.sentences) for rule in HEURISTIC.values()])
    return bool(formed[labels].mean() > formed[~labels].mean() + 0.15)
