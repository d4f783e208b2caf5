"""The XML that Moodle's glossary activity imports."""

from html import escape

from defextract.exports.xml import maker, xml_text
from defextract.glossary.entry import Entry

_LONGEST_NAME = 255
_HTML_FORMAT = "1"


def render(entries: list[Entry], title: str, language: str) -> str:
    e = maker()
    items = [
        e.ENTRY(
            e.CONCEPT(_name(entry.term)),
            e.DEFINITION(escape(entry.definition, quote=False)),
            e.FORMAT(_HTML_FORMAT),
            e.USEDYNALINK("1"),
            e.CASESENSITIVE("0"),
            e.FULLMATCH("1"),
            *([e.ALIASES(*(e.ALIAS(e.NAME(_name(alias))) for alias in entry.aliases))] if entry.aliases else []),
        )
        for entry in entries
    ]
    info = e.INFO(
        e.NAME(_name(title)),
        e.INTRO(""),
        e.INTROFORMAT(_HTML_FORMAT),
        e.ALLOWDUPLICATEDENTRIES("0"),
        e.DISPLAYFORMAT("dictionary"),
        e.SHOWSPECIAL("1"),
        e.SHOWALPHABET("1"),
        e.SHOWALL("1"),
        e.GLOBALGLOSSARY("0"),
        e.ENTRIES(*items),
    )
    return xml_text(e.GLOSSARY(info))


def _name(text: str) -> str:
    """Moodle prints a name as HTML, and escapes its ampersands itself."""
    return text.replace("<", "&lt;").replace(">", "&gt;")[:_LONGEST_NAME]
