"""The authors' own glossaries of a textbook, as lists of terms in the layouts that people use."""

import random
from pathlib import Path

from variants import TAGGER

from defextract.corpora.passages import Label, Passage
from defextract.files import read_bytes
from defextract.readers.xml import parse_xml
from defextract.text.document import LABEL, Block, Document, Mark

LISTS = 30  # Of each book.
STUB_LISTS = 12  # Of each book: lists with a stray word or two for each meaning, since layout alone defines nothing.
SIGNS = [": ", ": ", ": ", " – ", " - ", "—", " = ", None]  # None puts the term on a line of its own.


def entries_by_section(book: Path):
    for file in sorted(book.glob("modules/*/index.cnxml")):
        entries = parse_xml(read_bytes(file), file).iterfind(".//{*}glossary/{*}definition")
        pairs = [[" ".join("".join(part.itertext()).split()).rstrip(".") for part in entry[:2]] for entry in entries]
        if pairs := [pair for pair in pairs if len(pair) == 2 and all(pair)]:
            yield pairs


def term_lists(book: Path):
    dice, sections = random.Random(book.name), list(entries_by_section(book))
    for pairs in dice.sample(sections, min(LISTS, len(sections))):
        document, labels = laid_out(pairs[: dice.choice([1, 2, 3, 5, 12])], dice)
        yield Passage.of(document, labels, TAGGER, source=book.name, weight=0.4)
    for pairs in dice.sample(sections, min(STUB_LISTS, len(sections))):
        stubs = [(term, stray_words(dice.choice(dice.choice(sections))[1], dice)) for term, _ in pairs]
        document, _ = laid_out(stubs[: dice.choice([1, 2, 3, 5, 12])], dice)
        yield Passage.of(document, [], TAGGER, source=book.name)


def stray_words(text, dice):
    words = " ".join(text.split()[-dice.choice([1, 1, 2]) :])
    return words.upper() if dice.random() < 0.3 else words


def laid_out(pairs, dice):
    sign, style, kind = dice.choice(SIGNS), dice.choice([None, None, "bold", LABEL]), dice.choice(["item", "paragraph"])
    capital_term, capital_meaning, stop = (dice.random() < chance for chance in (0.7, 0.5 if sign else 1, 0.5))
    blocks, labels, at = [], [], 0
    for term, meaning in pairs:
        term = term[0].upper() + term[1:] if capital_term else term
        meaning = meaning[0].upper() + meaning[1:] if capital_meaning else meaning
        start = at + len(term) + len(sign or "\n\n")
        labels.append(Label(term, meaning, True, (at, at + len(term)), (start, start + len(meaning))))
        if sign:
            blocks.append(
                Block(term + sign + meaning + "." * stop, kind, (Mark(0, len(term), style),) if style else ())
            )
        else:
            blocks += [Block(term, "heading"), Block(meaning + "." * stop)]
        at = start + len(meaning) + stop + 2
    return Document.of(blocks), labels
