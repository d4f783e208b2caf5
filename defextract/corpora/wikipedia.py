"""Two Wikipedia sets: Word-Class Lattices (WCL), and the Slovene one with its Y and N files.

In both, runs of spaces would give the label away, so white space is normalised.
"""

from pathlib import Path

from defextract.corpora.corpus import Corpus
from defextract.errors import InputError
from defextract.files import PathLike


def read_wcl(text: str, path: PathLike) -> Corpus:
    """Pairs of lines: "# sentence", then its annotation, in which only a definition has a <VERB> field.

    The "!" that should open a non-definition's annotation is missing from 141 of the published ones.
    """
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    corpus = Corpus()
    for at in range(0, len(lines), 2):
        number, sentence = lines[at]
        annotation = lines[at + 1][1].strip() if at + 1 < len(lines) else "#"
        if not sentence.lstrip().startswith("#") or annotation.startswith("# ") or ":" not in annotation:
            raise InputError(f'{path}, line {number}: expected "# sentence", then a line "term:tagged words"')
        corpus.sentences.append(" ".join(sentence.lstrip()[1:].split()))
        corpus.labels.append(int("<VERB>" in annotation))
    return corpus


def read_lndoc(text: str, path: PathLike) -> Corpus:
    """One sentence a line. The file's name is the label of them all."""
    if (name := Path(path).stem.upper()) not in ("Y", "N"):
        raise InputError(f"{path}: must be named Y.lndoc for definitions or N.lndoc for other sentences")
    sentences = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
    return Corpus(sentences, [int(name == "Y")] * len(sentences))
