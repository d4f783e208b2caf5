"""JSON: a list of entries with all their fields."""

import json

from defextract.glossary.entry import Entry


def render(entries: list[Entry], title: str, language: str) -> str:
    return json.dumps([entry.to_dict() for entry in entries], ensure_ascii=False, indent=1) + "\n"
