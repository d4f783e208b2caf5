"""A SKOS concept scheme, as RDF/XML."""

from urllib.parse import quote

from defextract.entry import Entry
from defextract.exports.about import About
from defextract.exports.xml import LANGUAGE, maker, xml_text

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"


def render(entries: list[Entry], about: About) -> str:
    rdf, skos = maker(_RDF, rdf=_RDF, skos=_SKOS), maker(_SKOS, skos=_SKOS)
    subject, tongue = f"{{{_RDF}}}about", {LANGUAGE: about.language}
    scheme = f"urn:defextract:{quote(about.title, safe='')}:{about.origin[-8:]}"
    concepts = [
        skos.Concept(
            {subject: f"{scheme}:{quote(entry.term, safe='')}"},
            skos.inScheme({f"{{{_RDF}}}resource": scheme}),
            skos.prefLabel(tongue, entry.term),
            skos.definition(tongue, entry.definition),
            *(skos.altLabel(tongue, alias) for alias in entry.aliases),
        )
        for entry in entries
    ]
    return xml_text(rdf.RDF(skos.ConceptScheme({subject: scheme}, skos.prefLabel(tongue, about.title)), *concepts))
