"""From the values of mentions to the ranking of terms."""

import math
from typing import NamedTuple

import numpy as np

from defextract.scoring import Floats
from defextract.text.facts import REACH
from defextract.text.mentions import Mentions

_RIVALS_ABOVE = -5.0  # Mentions with lower log-odds are too weak for their overlaps to matter.


class Vote(NamedTuple):
    """A term's mentions, best first, and its log-odds."""

    key: str
    rows: list[int]
    log_odds: float


def votes(mentions: Mentions, log_odds: Floats) -> list[Vote]:
    """Terms, best first. An author marks a term at one of its mentions, so their odds add up.

    Of phrases that overlap in a sentence, only the best counts.
    """
    rows_of: dict[str, list[int]] = {}
    taken: dict[int, list[range]] = {}
    values = log_odds.tolist()
    for row in np.argsort(-log_odds, kind="stable").tolist():
        if values[row] > _RIVALS_ABOVE:
            start, end = mentions.candidates[row][:2]
            rivals = taken.setdefault(id(mentions.sentences[row]), [])
            if any(start < rival.stop and rival.start < end for rival in rivals):
                continue
            rivals.append(range(start, end))
        rows_of.setdefault(mentions.keys[row], []).append(row)
    ranked = [Vote(key, rows, _total(rows, values, mentions.positions)) for key, rows in rows_of.items()]
    return sorted(ranked, key=lambda vote: -vote.log_odds)


def _total(rows: list[int], log_odds: list[float], positions: list[int]) -> float:
    """Only mentions near the best one count, so that a whole book scores like its chapters."""
    best, place = log_odds[rows[0]], positions[rows[0]]
    if len(rows) == 1:
        return best
    return best + math.log(
        sum([math.exp(log_odds[row] - best) for row in rows if abs(positions[row] - place) <= REACH])
    )
