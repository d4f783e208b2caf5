"""JSON: a list of entries with all their fields."""

import json

from defextract.entry import Entry
from defextract.exports.about import About


def render(entries: list[Entry], about: About) -> str:
    return json.dumps([entry.to_dict() for entry in entries], ensure_ascii=False, indent=1) + "\n"
