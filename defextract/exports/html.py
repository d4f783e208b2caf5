"""A web page with a definition list."""

from defextract.glossary.entry import Entry
from defextract.markup import element

_STYLE = (
    "body{font:1rem/1.5 system-ui;max-width:45rem;margin:2rem auto;padding:0 1rem}dt{margin-top:1rem}small{color:#555}"
)


def render(entries: list[Entry], title: str, language: str) -> str:
    items = []
    for entry in entries:
        aliases = f" ({', '.join(entry.aliases)})" if entry.aliases else ""
        source = [" ", element("small", f"[{entry.source}]")] if str(entry.source) else []
        items += [
            element("dt", element("b", entry.term), aliases),
            element("dd", entry.definition, *source),
            "\n",
        ]
    return (
        f'<!doctype html>\n<html lang="{language}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{element('title', title)}\n<style>{_STYLE}</style>\n"
        f"{element('h1', title)}\n{element('dl', *items)}\n</html>\n"
    )
