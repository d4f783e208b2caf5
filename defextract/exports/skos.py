"""A SKOS concept scheme, as RDF/XML."""

from urllib.parse import quote

from defextract.exports.origin import origin_of
from defextract.exports.xml import LANGUAGE, maker, xml_text
from defextract.glossary.entry import Entry

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"


def render(entries: list[Entry], title: str, language: str) -> str:
    rdf, skos = maker(_RDF, rdf=_RDF, skos=_SKOS), maker(_SKOS, skos=_SKOS)
    about, tongue = f"{{{_RDF}}}about", {LANGUAGE: language}
    scheme = f"urn:defextract:{quote(title, safe='')}:{origin_of(entries)[1]}"
    concepts = [
        skos.Concept(
            {about: f"{scheme}:{quote(entry.term, safe='')}"},
            skos.inScheme({f"{{{_RDF}}}resource": scheme}),
            skos.prefLabel(tongue, entry.term),
            skos.definition(tongue, entry.definition),
            *(skos.altLabel(tongue, alias) for alias in entry.aliases),
        )
        for entry in entries
    ]
    return xml_text(rdf.RDF(skos.ConceptScheme({about: scheme}, skos.prefLabel(tongue, title)), *concepts))
