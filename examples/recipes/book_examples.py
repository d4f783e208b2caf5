"""Training documents made from textbooks: their chapters as plain text, and some variants.

A chapter alone would teach nothing about styled terms, very short texts or lists of terms.
Every label is the authors' own: a <term> in the text, or an entry of their <glossary>.
"""

import random
from dataclasses import replace
from pathlib import Path

from defextract.files import read_bytes
from defextract.readers.xml import parse_xml
from defextract.text.analysis import analyse
from defextract.text.candidates import candidates
from defextract.text.document import KEY_TERM, Block, Document, Run
from defextract.text.sentence import Place
from defextract.text.tagging import as_tagger

TAGGER = as_tagger("english")
DEFINING_VERBS = ("be", "mean", "refer", "denote", "describe")
# The commonest forms stand twice.
FORMS = [
    "A TERM is {meaning}.",
    "TERM is {meaning}.",
    "TERM refers to {meaning}.",
    "A TERM is {meaning}.",
    "TERM is {meaning}.",
    "The TERM is {meaning}.",
    "In this field, a TERM is {meaning}.",
    "TERM means {meaning}.",
    "“TERM” means {meaning}.",
    "TERM refers to {meaning}.",
    "TERM denotes {meaning}.",
    "TERM is defined as {meaning}.",
    "We define TERM as {meaning}.",
    "Some authors define a TERM as {meaning}.",
    "By TERM we mean {meaning}.",
    "The term TERM describes {meaning}.",
    "{meaning} is called a TERM.",
    "{meaning} is known as TERM.",
    "We call {meaning} a TERM.",
    "TERM: {meaning}.",
    "TERM – {meaning}.",
    "They rely on TERM—{meaning}.",
    "One needs a “TERM”—{meaning}.",
    "It depends on TERM, {meaning}.",
    "TERM, {meaning}, matters here.",
    "They studied TERM ({meaning}).",
    "We now turn to TERM. It is {meaning}.",
]


def key_marks(sentence):
    return [mark for mark in sentence.marked if mark.name == KEY_TERM]


def _restyled(sentence, start, end, add=(), remove=()):
    tokens = list(sentence.tokens)
    tokens[start:end] = [t._replace(marks=t.marks.difference(remove).union(add)) for t in tokens[start:end]]
    return replace(sentence, tokens=tuple(tokens))


def styled(chapter: Document, dice: random.Random):
    """The chapter with just its key terms in bold; then its parts, as a less careful author would style them."""
    sentences = analyse(chapter, TAGGER)
    yield [_only_terms_bold(sentence) for sentence in sentences]
    size = dice.choice([40, 80, 150])
    for start in range(0, min(len(sentences), 450), size):
        yield _carelessly(sentences[start : start + size], dice.choice(["bold", "bold", "italic"]), dice)


def _only_terms_bold(sentence):
    """The rare other bold phrase would hold the weight of bold too low to lift a term whose sentence is weak."""
    sentence = _restyled(sentence, 0, len(sentence), remove=["bold"])
    for mark in key_marks(sentence):
        sentence = _restyled(sentence, mark.start, mark.end, add=["bold"])
    return sentence


def _carelessly(sentences, style: str, dice: random.Random):
    """Some terms are left plain, and some other phrases are stressed."""
    terms = [(at, mark) for at, sentence in enumerate(sentences) for mark in key_marks(sentence)]
    kept = dice.sample(terms, min(round(0.75 * len(terms)), 12 if style == "italic" else 4))
    for at, mark in terms:
        sentences[at] = _restyled(sentences[at], mark.start, mark.end, [style] * ((at, mark) in kept), remove=["bold"])
    for at in dice.sample(range(len(sentences)), min(2, len(sentences))):
        if phrases := [phrase for phrase in candidates(sentences[at]) if phrase.whole]:
            sentences[at] = _restyled(sentences[at], *dice.choice(phrases)[:2], add=[style])
    return sentences


def excerpts(sentences, dice: random.Random):
    """A few sentences around some of the key terms, and as many from elsewhere."""
    defining = [at for at, sentence in enumerate(sentences) if key_marks(sentence) and dice.random() < 0.25]
    for at in defining + dice.sample(range(len(sentences)), len(defining)):
        reach = dice.choice([0, 0, 0, 0, 1, 1, 2, 4, 4, 40])
        excerpt = sentences[max(at - dice.randint(0, reach), 0) : at + 1 + dice.randint(0, reach)]
        if dice.random() < 0.15:
            for place, sentence in enumerate(excerpt):
                for mark in key_marks(sentence):
                    excerpt[place] = _restyled(excerpt[place], mark.start, mark.end, add=["bold"])
        first = excerpt[0].place.block
        yield [replace(s, place=Place(s.place.block - first, s.place.kind)) for s in excerpt]


def glossaries(book: Path):
    """The (term, meaning) pairs of each section that has some."""
    for file in sorted(book.glob("modules/*/index.cnxml")):
        entries = parse_xml(read_bytes(file), file).iterfind(".//{*}glossary/{*}definition")
        if pairs := [[" ".join("".join(part.itertext()).split()) for part in e[:2]] for e in entries if len(e) > 1]:
            yield pairs


def worded(lists, filler, dice: random.Random, count: int):
    """Glossary entries put into the usual sentence forms, alone or among the book's other sentences."""
    pairs = [(term, meaning.rstrip(".")) for pairs in lists for term, meaning in pairs if term and meaning]
    for term, meaning in dice.sample(pairs, min(count, len(pairs))):
        opening = next(TAGGER.sentences([meaning.lower()])).tokens[0].tag
        if opening[:2] not in ("DT", "NN", "JJ") or ";" in meaning or ". " in meaning:
            continue
        meaning = meaning[0].lower() + meaning[1:]
        meaning = meaning if opening == "DT" else dice.choice(["the ", "a ", "a ", ""]) + meaning
        before, after = (part.format(meaning=meaning) for part in dice.choice(FORMS).split("TERM"))
        if not before.endswith("“") and dice.random() < 0.1 and "(" not in term:
            before, after = before + "“", "”" + after
        runs = [Run(before), Run(term, frozenset([KEY_TERM])), Run(after)]
        at = 0 if before.strip("“") else 1
        runs[at] = runs[at]._replace(text=runs[at].text[0].upper() + runs[at].text[1:])
        start = dice.randrange(len(filler))
        others = [s for s in filler[start : start + dice.choice([0, 0, 0, 3, 8, 30, 30])] if not key_marks(s)]
        blocks = [Block(s.text, s.place.kind) for s in others]
        blocks.insert(dice.randint(0, len(blocks)), Block.of(runs))
        yield analyse(Document.of(blocks), TAGGER)


def plain_statements(filler, dice: random.Random, count: int):
    """Short sentences that mark no term, some with a citation: the counterweight to `worded`."""
    plain = [s.text for s in filler if not key_marks(s) and 4 < len(s) < 16 and s.text.endswith(".")]
    names = sorted({token.word for s in filler for token in s.tokens if token.tag == "NNP" and token.word.istitle()})
    for text in dice.sample(plain, min(count, len(plain))):
        if dice.random() < 0.3:
            source = dice.choice(["{}", "{} {}", "{} et al.", "{} and {}"]).format(*dice.sample(names, 2))
            text = f"{text[:-1]} ({source}{dice.choice([', ', ' '])}{dice.randint(1950, 2020)})."
        yield analyse(Document.of([Block(text)]), TAGGER)


def remarks(lists, filler, dice: random.Random, count: int):
    """Short unmarked sentences with a term put in as their subject, since a rare subject alone defines nothing."""
    terms, endings = [term for pairs in lists for term, _ in pairs], []
    for sentence in filler:
        at = next((at for at, token in enumerate(sentence.tokens[:5]) if token.tag == "VBZ"), None)
        if at and len(sentence) - at < 14 and sentence.text.endswith(".") and not key_marks(sentence):
            verb = sentence.tokens[at]
            if verb.lemma not in DEFINING_VERBS and (rest := sentence.text.partition(f" {verb.word} ")[2]):
                endings.append(f"{verb.word} {rest}")
    for ending in dice.sample(endings, min(count, len(endings))) if terms else []:
        term = dice.choice(terms)
        yield analyse(Document.of([Block(f"{term[:1].upper()}{term[1:]} {ending}")]), TAGGER)


def term_lists(lists, dice: random.Random, count: int):
    """Some of the book's glossaries, as bullets of the form "Term: meaning"."""
    for pairs in dice.sample(lists, min(count, len(lists))):
        sign, capital = dice.choice([": ", ": ", " – ", " - "]), dice.random() < 0.7
        yield analyse(
            Document.of(
                Block.of(
                    [
                        Run(term[:1].upper() + term[1:] if capital else term, frozenset([KEY_TERM])),
                        Run(sign + meaning),
                    ],
                    "item",
                )
                for term, meaning in pairs[: dice.choice([1, 2, 3, 5, 30])]
            ),
            TAGGER,
        )
