"""Labelled rows to learn from, and what a finished model records about them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from defextract.errors import InputError, ModelError, RuleError
from defextract.model.features import Feature, WeightedRule, as_feature, missing_annotation
from defextract.model.model import Model
from defextract.rules.table import Rows, Table
from defextract.rules.tree import Rule
from defextract.scoring import Floats
from defextract.text.facts import Flags
from defextract.text.tagging import tag
from defextract.text.tagsets import tagset_of

logger = logging.getLogger(__name__)


def binary_labels(labels: Any, count: int) -> Flags:
    """Labels as booleans, checked against the number of sentences."""
    array = np.asarray(list(labels) if isinstance(labels, Iterable) else labels)
    if array.shape != (count,):
        raise InputError(f"there are {count} sentences but {array.size} labels; give one label a sentence")
    for value in array.tolist():
        if value not in (0, 1):
            raise InputError(f"labels must be 1 or True for a definition and 0 or False otherwise; got {value!r}")
    return array.astype(bool)


@dataclass(frozen=True)
class Examples:
    """`counts` says how many examples each row stands for, and `groups` numbers the documents."""

    table: Table
    labels: Flags
    counts: Floats
    groups: Rows | None = None

    @classmethod
    def of_sentences(cls, sentences: Iterable[Any], labels: Any, tagger: Any = None) -> "Examples":
        tagged = tag(sentences, tagger)
        examples = cls(Table.of_sentences(tagged), binary_labels(labels, len(tagged)), np.ones(len(tagged)))
        return examples.checked()

    def __len__(self) -> int:
        return len(self.labels)

    def checked(self) -> "Examples":
        if not len(self):
            raise InputError("there are no examples to learn from")
        if self.labels.all() or not self.labels.any():
            raise InputError(
                f"all {len(self)} labels are of one class ({int(self.labels[0])}); "
                "learning needs both definitions and other examples"
            )
        return self

    @property
    def unit(self) -> str:
        return "sentence" if self.table.facts is None else "term"

    def check_start(self, model: Model) -> None:
        if model.unit != self.unit or model.gate is not None:
            kind = "a cascade" if model.gate else f"a model of {model.unit}s"
            raise ModelError(f"training on {self.unit}s can't go on from {kind}")
        model.check_tags(self.table.sentences)

    def usable(self, features: Iterable[Any]) -> tuple[list[Feature], str]:
        """The features that these examples can show, and a note on those that they lack the annotation for."""
        given = (
            features.values()
            if isinstance(features, Mapping)
            else [features]
            if isinstance(features, str | Rule)
            else features
        )
        missing = {feature: missing_annotation(feature, self.table) for feature in map(as_feature, given)}
        for feature in missing:
            if self.unit == "sentence" and WeightedRule(feature, 0).names_term:
                raise RuleError(f"TERM never matches in a model of sentences, so {feature} is of no use here")
        note = "; ".join(f"{feature} (no {lack} in the corpus)" for feature, lack in missing.items() if lack)
        if note := note and f"Unavailable features, left out: {note}.":
            logger.warning("%s", note)
        return [feature for feature, lack in missing.items() if not lack], note

    def take(self, rows: Rows) -> "Examples":
        groups = None if self.groups is None else self.groups[rows]
        return Examples(self.table.take(rows), self.labels[rows], self.counts[rows], groups)

    def model(self, rules: Iterable[WeightedRule], firings: Sequence[Rows], **fields: Any) -> Model:
        """A model of these rules, with each one's record on these examples and the tag set they have."""
        tokens = self.table.vocabulary.tokens
        tagset = tagset_of(
            tokens[n].tag for n in self.table.vocabulary.ids[:20_000].tolist() if tokens[n].word.isalpha()
        )
        model = Model(
            tuple(rules),
            unit=self.unit,
            tagset=tagset,
            tags=tuple(sorted({token.tag for token in tokens[2:]})) if tagset == "custom" else (),
            **fields,
        )
        values = model.values(self.table, firings=firings)
        described = (
            self._described(rule, np.sort(rows), values) for rule, rows in zip(model.rules, firings, strict=True)
        )
        return replace(model, rules=tuple(described))

    def _described(self, weighted: WeightedRule, rows: Rows, values: Floats) -> WeightedRule:
        if not len(rows):
            return replace(weighted, precision=None, coverage=0.0, example=None)
        counts, labels = self.counts[rows], self.labels[rows]
        agreeing = rows[labels == (weighted.weight > 0)]
        pool = (agreeing if len(agreeing) else rows)[:300]
        # Short and clear: about ten tokens, and a value that leans the rule's way.
        row = int(pool[np.argmin(abs(self.table.lengths[pool] - 12) - np.sign(weighted.weight) * values[pool])])
        sentence = self.table.sentences[row]
        text = sentence.text
        if self.table.candidates is not None:
            start, end = (
                sentence.starts[self.table.candidates[row].start],
                sentence.ends[self.table.candidates[row].end - 1],
            )
            text = f"{text[:start][-200:]}⟦{text[start:end]}⟧{text[end:]}"
        return replace(
            weighted,
            precision=round(float(counts[labels].sum() / counts.sum()), 4),
            coverage=round(float(counts.sum() / self.counts.sum()), 6),
            example=text[:400],
        )
