"""Every fact that a rule can name, as in TERM[first, heading]."""

from collections.abc import Sequence

import numpy as np

from defextract.text.candidates import Candidate
from defextract.text.outline import Flags
from defextract.text.roles import CLASS_FACTS, ROLE_FACTS
from defextract.text.sentence import Sentence
from defextract.text.standing import STANDING_FACTS
from defextract.text.usage import USAGE_FACTS, usage_facts
from defextract.text.wording import WORDING_FACTS

# These hold only once defining words are chosen.
SPAN_FACTS = frozenset([*WORDING_FACTS, *STANDING_FACTS])
# name: what it says of the term
FACTS = USAGE_FACTS | {
    name: fact.meaning
    for facts in (ROLE_FACTS, CLASS_FACTS, WORDING_FACTS, STANDING_FACTS)
    for name, fact in facts.items()
}
FACT_INDEX = {name: index for index, name in enumerate(FACTS)}


def fact_matrix(
    sentences: Sequence[Sentence], positions: Sequence[int], found: Sequence[Candidate], keys: Sequence[str]
) -> Flags:
    """A row for each fact and a column for each mention, with the facts of usage filled in.

    `sentences` and `positions` are the mentions' own.
    """
    matrix = np.zeros((len(FACTS), len(found)), bool)
    if found:
        for name, flags in usage_facts(sentences, np.array(positions), found, keys):
            matrix[FACT_INDEX[name]] = flags
    return matrix
