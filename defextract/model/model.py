"""The model: weighted rules, a threshold, and the line that turns their sum into log-odds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from defextract import markup
from defextract.errors import InputError, ModelError
from defextract.files import PathLike
from defextract.model.explanation import Contribution, Explanation
from defextract.model.features import WeightedRule, feature_rows
from defextract.model.storage import write_model
from defextract.rules.engines import make_matcher
from defextract.rules.regex_engine import locate
from defextract.rules.table import Rows, Table
from defextract.rules.tree import Rule
from defextract.scoring import Floats, sigmoid
from defextract.text.mentions import Mentions, find_mentions
from defextract.text.sentence import Sentence
from defextract.text.tagging import tag
from defextract.text.tagsets import TAGSETS, tagset_of

# The value of a sentence in which a term model finds nothing that could be a term.
NO_TERM = -30.0
# A matcher's indexes are several times the size of its table, so a long text is matched in parts.
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Model:
    """An example's value is the sum of the weights of the rules that fire on it.

    It is a definition if value ≥ `threshold`, and its score is the logistic function of
    `slope` × value + `intercept`. The examples are sentences or, if `unit` is "term", candidate terms
    in their sentences. Where `gate` is set, what it rejects is no definition, whatever its value.
    """

    rules: tuple[WeightedRule, ...]
    threshold: float
    intercept: float = 0.0
    slope: float = 1.0
    unit: str = "sentence"
    tagset: str = "penn"
    tags: tuple[str, ...] = ()  # Those of a "custom" tag set.
    gate: "Model | None" = None
    notes: str = ""
    history: tuple[Any, ...] = field(default=(), compare=False)  # Of training; not saved.

    def decision_function(self, sentences: Iterable[Any], *, tagger: Any = None, engine: str = "bits") -> Floats:
        """Each sentence's value less the threshold. A term model gives that of the sentence's best term."""
        tagged = self._tagged(sentences, tagger)
        table, owners = self._examples(tagged)
        values = np.full(len(tagged), NO_TERM if self.unit == "term" else -np.inf)
        np.maximum.at(values, owners, self.values(table, engine))
        return values - self.threshold

    def predict(self, sentences: Iterable[Any], *, tagger: Any = None, engine: str = "bits") -> Any:
        """1 for each definition and 0 for each other sentence."""
        return (self.decision_function(sentences, tagger=tagger, engine=engine) >= 0).astype(int)

    def predict_proba(self, sentences: Iterable[Any], *, tagger: Any = None, engine: str = "bits") -> Floats:
        """Two columns, as in scikit-learn: the second is the score."""
        scores = self.scores(self.decision_function(sentences, tagger=tagger, engine=engine) + self.threshold)
        return np.column_stack([1 - scores, scores])

    def matches(self, sentences: Iterable[Any], *, tagger: Any = None) -> Any:
        """A row for each sentence and a column for each rule: whether it fires there, on any term."""
        tagged = self._tagged(sentences, tagger)
        table, owners = self._examples(tagged)
        matrix = np.zeros((len(tagged), len(self.rules)), bool)
        for column, rows in enumerate(self.firings(table)):
            matrix[owners[rows], column] = True
        return matrix

    def explain(self, sentence: Any, *, tagger: Any = None) -> Explanation:
        """Which rules match where, and what each adds. A term model explains the sentence's best term."""
        tagged = self._tagged([sentence], tagger)
        if not tagged[0].tokens:
            raise InputError("there is nothing to explain: the sentence is empty")
        table, _ = self._examples(tagged)
        if not len(table):
            nothing = Contribution("no phrase here could be a term", self.log_odds(NO_TERM))
            return Explanation(tagged[0].text, (nothing,), is_definition=False)
        return self.explain_row(table, int(self.values(table).argmax()))

    def save(self, path: PathLike) -> None:
        write_model(self, path)

    def log_odds(self, values: Any) -> Any:
        return self.slope * values + self.intercept

    def scores(self, values: Any) -> Any:
        return sigmoid(self.log_odds(values))

    def table_of(self, documents: Sequence[Mentions]) -> Table:
        """A row for each mention: its term in context, or its whole sentence."""
        if self.unit == "term":
            return Table.of_mentions(documents)
        return Table.of_sentences([sentence for mentions in documents for sentence in mentions.sentences])

    def firings(self, table: Table, engine: str = "bits") -> list[Rows]:
        """For each rule, the rows that it fires on."""
        if len(table) <= _ROWS_AT_ONCE:
            matcher = make_matcher(table, engine)
            return [feature_rows(weighted.rule, matcher) for weighted in self.rules]
        parts = np.split(np.arange(len(table), dtype=np.int32), range(_ROWS_AT_ONCE, len(table), _ROWS_AT_ONCE))
        found = [[part[rows] for rows in self.firings(table.take(part), engine)] for part in parts]
        return [np.concatenate(pieces) for pieces in zip(*found, strict=True)]

    def values(self, table: Table, engine: str = "bits", firings: Sequence[Rows] | None = None) -> Floats:
        values = np.zeros(len(table))
        for weighted, rows in zip(self.rules, firings or self.firings(table, engine), strict=True):
            values[rows] += weighted.weight
        if self.gate is not None:
            shortfall = self.gate.values(table, engine) - self.gate.threshold
            values = np.where(shortfall < 0, np.minimum(values, self.threshold) + shortfall, values)
        return values

    def explain_row(self, table: Table, row: int) -> Explanation:
        table = table.take(np.array([row]))
        firings = self.firings(table)
        fired = [weighted for weighted, rows in zip(self.rules, firings, strict=True) if len(rows)]
        parts = [
            Contribution(
                str(w.rule),
                self.slope * w.weight,
                w.rule,
                tuple(locate(w.rule, table, 0)) if isinstance(w.rule, Rule) else (),
            )
            for w in sorted(fired, key=lambda weighted: -weighted.weight)
        ]
        value = float(self.values(table, firings=firings)[0])
        if abs(gated := value - sum(weighted.weight for weighted in fired)) > 1e-9:
            parts.append(Contribution("rejected by the first stage", self.slope * gated))
        sentence, span = table.sentences[0], None
        if table.candidates is not None:
            span = sentence.starts[table.candidates[0].start], sentence.ends[table.candidates[0].end - 1]
        parts.append(Contribution("base rate", self.intercept))
        return Explanation(sentence.text, tuple(parts), value >= self.threshold, span)

    def default_tagger(self, tagger: Any) -> Any:
        return "words" if tagger is None and self.tagset == "none" else tagger

    def check_tags(self, sentences: Sequence[Sentence]) -> None:
        """Rules over another tag set would silently match nothing."""
        tags = [t.tag for sentence in sentences[:200] for t in sentence.tokens if t.word.isalpha()]
        known = TAGSETS.get(self.tagset, frozenset(self.tags))
        if self.tagset != "none" and 2 * sum(tag in known for tag in tags) < len(tags):
            raise ModelError(
                f'the model was trained on the "{self.tagset}" tag set, but this text has "{tagset_of(tags)}" tags '
                f"such as {tags[0]!r}: pass the tagger that it was trained with (tagger= or --tagger)"
            )

    def _tagged(self, sentences: Iterable[Any], tagger: Any) -> list[Sentence]:
        tagged = tag(sentences, self.default_tagger(tagger))
        self.check_tags(tagged)
        return tagged

    def _examples(self, sentences: list[Sentence]) -> tuple[Table, Rows]:
        """The table to score, and each row's sentence. For terms, each sentence is a document of its own."""
        if self.unit == "sentence":
            return Table.of_sentences(sentences), np.arange(len(sentences))
        found = [find_mentions([sentence]) for sentence in sentences]
        return Table.of_mentions(found), np.repeat(np.arange(len(found)), [len(mentions) for mentions in found])

    def __repr__(self) -> str:
        return f"<Model of {len(self.rules)} rules over {self.unit}s, threshold {self.threshold:.2f}>"

    def _repr_html_(self) -> str:
        strongest = sorted(self.rules, key=lambda weighted: -abs(weighted.weight))[:25]
        caption = f"{repr(self)[1:-1]}. {self.notes} The {len(strongest)} strongest:"
        return markup.table(WeightedRule.COLUMNS, [weighted.cells() for weighted in strongest], caption)
