"""TBX-Basic, version 3, for translation and terminology tools."""

from defextract.entry import Entry
from defextract.errors import InputError
from defextract.exports.about import About
from defextract.exports.xml import LANGUAGE, maker, xml_text


def render(entries: list[Entry], about: About) -> str:
    if not entries:
        raise InputError("there are no entries, and a TBX file must have at least one")
    e = maker("urn:iso:std:iso:30042:ed-2")
    concepts = [
        e.conceptEntry(
            e.langSec(
                {LANGUAGE: about.language},
                e.descrip(entry.definition, type="definition"),
                *(e.termSec(e.term(name)) for name in entry.names),
            ),
            id=f"c{number}",
        )
        for number, entry in enumerate(entries, 1)
    ]
    header = e.tbxHeader(e.fileDesc(e.sourceDesc(e.p(about.title))))
    return xml_text(
        e.tbx({"type": "TBX-Basic", "style": "dca", LANGUAGE: about.language}, header, e.text(e.body(*concepts)))
    )
