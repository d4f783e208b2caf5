"""`nlp.add_pipe("defextract")`. spaCy finds this module through an entry point."""

from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from defextract.errors import check_choice
from defextract.extraction import extract
from defextract.model.loading import as_model
from defextract.model.model import Model
from defextract.text.spacy_tagger import SpacyTagger


@dataclass(frozen=True)
class Component:
    """Fills `doc.spans["terms"]` and `doc.spans["definitions"]`: parallel, and best first.

    A term's span also has `._.definition`, a span, and `._.score`.
    """

    model: Model
    top: int | None
    tagger: Any

    def __call__(self, doc: Doc) -> Doc:
        entries = extract(doc.text, self.top, model=self.model, tagger=self.tagger)
        terms = [_span(doc, entry.term_span, "TERM") for entry in entries]
        doc.spans["terms"] = terms
        doc.spans["definitions"] = [_span(doc, entry.definition_span, "DEFINITION") for entry in entries]
        doc.spans["terms"].attrs["scores"] = [entry.score for entry in entries]
        return doc


def _span(doc: Doc, characters: tuple[int, int], label: str) -> Span:
    span = doc.char_span(*characters, label, alignment_mode="expand")
    assert span is not None  # An expanded span always exists.
    return span


def _rank(span: Span) -> int | None:
    places = [(term.start, term.end) for term in span.doc.spans.get("terms", [])]
    return places.index((span.start, span.end)) if (span.start, span.end) in places else None


def _definition(span: Span) -> Span | None:
    return None if (at := _rank(span)) is None else span.doc.spans["definitions"][at]


def _score(span: Span) -> float | None:
    return None if (at := _rank(span)) is None else span.doc.spans["terms"].attrs["scores"][at]


@Language.factory("defextract", default_config={"model": None, "top": None, "tagger": "bundled"}, assigns=["doc.spans"])
def make_component(nlp: Language, name: str, model: str | None, top: int | None, tagger: str) -> Component:
    """`tagger` is "bundled", or "pipeline" for the components that stand before this one."""
    check_choice("tagger", tagger, ("bundled", "pipeline"))
    # Getters keep the Doc free of objects that it could not serialise.
    for attribute, getter in (("definition", _definition), ("score", _score)):
        if not Span.has_extension(attribute):
            Span.set_extension(attribute, getter=getter)
    return Component(as_model(model), top, SpacyTagger(nlp) if tagger == "pipeline" else None)
