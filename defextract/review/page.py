"""The review page: one HTML file that needs no server and no network."""

import base64
import hashlib
import json
from pathlib import Path
from typing import Any

from defextract.files import PathLike, write_text
from defextract.glossary.entry import Entry
from defextract.glossary.glossary import Glossary
from defextract.markup import html
from defextract.review.decisions import UNDECIDED, Decisions, decision

_HERE = Path(__file__).parent
_REASONS = 4


def write_review_page(glossary: Glossary, path: PathLike, *, title: str = "Glossary review") -> None:
    """Write a page on which a tutor accepts, rejects and edits these entries."""
    saved = Decisions(tuple(decision(entry, UNDECIDED) for entry in glossary)).to_dict()
    content = json.dumps({"saved": saved, "shown": [_shown(entry) for entry in glossary]})
    script, style, page = ((_HERE / f"page.{kind}").read_text(encoding="utf-8") for kind in ("js", "css", "html"))
    parts = {
        "title": html(title),
        "hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "style": style,
        "script": script,
        "content": content.replace("<", "\\u003c"),  # Nothing in it can then close its element.
    }
    write_text(path, page.format_map(parts))


def _shown(entry: Entry) -> dict[str, Any]:
    explanation = entry.explain() if entry._evidence else None
    helping = [part for part in explanation.contributions if part.rule and part.value > 0] if explanation else []
    return {
        "place": str(entry.source),
        "reasons": [[round(part.value, 2), part.rule and part.rule.reading, part.name] for part in helping[:_REASONS]],
        "alternatives": [[other.definition, str(other.source)] for other in entry.alternatives[:3]],
    }
