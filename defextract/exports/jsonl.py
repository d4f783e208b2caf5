"""JSON Lines: one entry a line."""

import json

from defextract.entry import Entry
from defextract.exports.about import About


def render(entries: list[Entry], about: About) -> str:
    return "".join(json.dumps(entry.to_dict(), ensure_ascii=False) + "\n" for entry in entries)
