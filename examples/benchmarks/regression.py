"""The rival of the bundled rules: a logistic regression on n-grams of the very rows that they see, and their facts."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from defextract.rules.objects import CUT_ID, TERM_ID

REACH = 4
BUCKETS = 2**21 - 9
COMMON_WORDS = 300
FEWEST_USES = 6


class Regression:
    def __init__(self, examples, penalty=12):
        self.numbers = {}
        words, _ = self._numbered(examples.table)
        self.common = np.argsort(-np.bincount(words[examples.table.ids]), kind="stable")[:COMMON_WORDS]
        grams = self._ngrams(examples.table)
        self.kept = np.flatnonzero(np.bincount(grams.indices, minlength=grams.shape[1]) >= FEWEST_USES)
        self.model = LogisticRegression(C=1 / penalty, max_iter=400)
        self.model.fit(grams[:, self.kept], examples.labels, examples.counts)

    def log_odds(self, table):
        return self.model.decision_function(self._ngrams(table)[:, self.kept])

    def _numbered(self, table):
        """Each distinct token's word and tag, numbered alike for any table."""
        tokens = table.vocabulary.tokens
        names = [t.lemma or f"{t.word}{sorted(t.marks)}" for t in tokens], [f"/{t.tag}" for t in tokens]
        return [np.array([self.numbers.setdefault(name, len(self.numbers)) for name in column]) for column in names]

    def _ngrams(self, table):
        """Those that touch the term: of words, of tags, and of common words with tags for the rest."""
        around = np.flatnonzero(table.ids == TERM_ID)[:, None] + np.arange(-REACH, REACH + 1)
        inside = (around >= table.offsets[:, None]) & (around < (table.offsets + table.lengths)[:, None])
        window = np.where(inside, table.ids[around.clip(0, len(table.ids) - 1)], CUT_ID)
        (words, tags), columns = self._numbered(table), []
        for view, longest in ((words, 2), (tags, 3), (np.where(np.isin(words, self.common), words, tags), 4)):
            ids = view[window]
            columns += list(ids.T)
            for first in range(REACH - longest, REACH + 1):
                code = ids[:, first]
                for last in range(first + 1, first + longest + 1):
                    code = (code * 1_000_003 + ids[:, last]) % BUCKETS
                    columns += [code] if last >= REACH else []
        hashed = np.column_stack(
            [((c * 48_271 + 97_531 * at) % BUCKETS).astype(np.int32) for at, c in enumerate(columns)]
        )
        starts = np.arange(len(table) + 1) * len(columns)
        grams = sparse.csr_array((np.ones(hashed.size, np.float32), hashed.ravel(), starts), (len(table), BUCKETS))
        return sparse.hstack([grams, sparse.csr_array(table.facts.T, dtype=np.float32)], "csr")
