"""From the values of mentions to the ranking of terms."""

import math
from typing import NamedTuple

import numpy as np

from defextract.scoring import Floats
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
    for row in np.argsort(-log_odds, kind="stable").tolist():
        if log_odds[row] > _RIVALS_ABOVE:
            start, end = mentions.candidates[row][:2]
            rivals = taken.setdefault(id(mentions.sentences[row]), [])
            if any(start < rival.stop and rival.start < end for rival in rivals):
                continue
            rivals.append(range(start, end))
        rows_of.setdefault(mentions.keys[row], []).append(row)
    odds = np.exp(np.clip(log_odds, -200, 200)).tolist()
    ranked = [Vote(key, rows, _total(rows, odds, float(log_odds[rows[0]]))) for key, rows in rows_of.items()]
    return sorted(ranked, key=lambda vote: -vote.log_odds)


def _total(rows: list[int], odds: list[float], best: float) -> float:
    return best + math.log(sum([odds[row] for row in rows]) / odds[rows[0]])
