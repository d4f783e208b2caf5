"""A web page with a definition list, whose entries have anchors and link to each other."""

from collections.abc import Iterator

import regex

from defextract.entry import Entry
from defextract.exports.about import About, citation, name_line
from defextract.markup import element

_STYLE = (
    "body{font:1rem/1.5 system-ui;max-width:45rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}"
    "dt{margin-top:1rem}dd{margin-left:1rem}small{color:#555}:target{background:#ffe9a3}"
)
_WORD = regex.compile(r"\w+")
_LONGEST_NAME = 8


def render(entries: list[Entry], about: About) -> str:
    anchors: dict[str, Entry] = {}
    for number, entry in enumerate(entries, 1):
        anchor = "-".join(_WORD.findall(entry.term.lower())) or "term"
        anchors[f"{anchor}--{number}" if anchor in anchors else anchor] = entry
    targets = {_key(_WORD.findall(name)): anchor for anchor, entry in reversed(anchors.items()) for name in entry.names}
    items = []
    for anchor, entry in anchors.items():
        source = [" ", element("small", citation(entry))] if citation(entry) else []
        items += [
            element(f'dt id="{anchor}"', element("b", entry.term), name_line(entry)),
            element("dd", *_linked(entry.definition, targets, anchor), *source),
            "\n",
        ]
    return (
        f'<!doctype html>\n<html lang="{about.language}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{element('title', about.title)}\n<style>{_STYLE}</style>\n"
        f"{element('h1', about.title)}\n{element('dl', *items)}\n</html>\n"
    )


def _key(words: list[str]) -> tuple[str, ...]:
    """An acronym or a single letter must match in its case, so that "it" and "a" link to nothing."""
    return tuple(word.removesuffix("s") if word[:2].isupper() else word.lower().removesuffix("s") for word in words)


def _linked(text: str, targets: dict[tuple[str, ...], str], own: str) -> Iterator[str]:
    """The text, with a link at the first use of each other term. The longest name wins."""
    words, done, seen = list(_WORD.finditer(text)), 0, {own}
    for at, first in enumerate(words):
        runs = (words[at : at + size] for size in range(_LONGEST_NAME, 0, -1))
        found = next(((run, anchor) for run in runs if (anchor := targets.get(_key([word[0] for word in run])))), None)
        if found and first.start() >= done and len(found[1]) > 1:
            (*_, last), anchor = found
            name = text[first.start() : last.end()]
            yield from (text[done : first.start()], name if anchor in seen else element(f'a href="#{anchor}"', name))
            done = last.end()
            seen.add(anchor)
    yield text[done:]
