"""Rules as `regex` patterns that a person can read, over a string that shows a sentence's tokens as text.

A token is written <word/lemma/TAG/marks>, as in <tides/tide/NNS/,capital,rare,>.
"""

from collections.abc import Callable

import regex

from defextract.errors import RuleError
from defextract.rules.node import NOUN_PHRASE, Node
from defextract.rules.printing import rule_text
from defextract.text.tagsets import CLASSES

_FIELD = "[^/>]*"
_RESERVED = regex.compile(r"[<>/%\s]|(?<=\S),|,(?=\S)")
_FIXED = {"any": "<[^>]*>", "empty": "", "start": "^", "end": "$"}


def escaped(text: str) -> str:
    return _RESERVED.sub(lambda match: f"%{ord(match[0]):02X};", text)


def pattern_of(rule: Node, leaf: Callable[[Node], str], lazy: bool = False) -> str:
    """The pattern of one conjunct, given those of its objects. A lazy one finds the shortest spans."""
    parts = [pattern_of(part, leaf, lazy) for part in rule.parts]
    match rule.kind:
        case "sequence":
            return "".join(parts)
        case "choice":
            return f"(?:{'|'.join(parts)})"
        case "star":
            return f"(?:{parts[0]})*{'?' * lazy}"
        case "option":
            return f"(?:{parts[0]})?"
        case "phrase":
            return pattern_of(NOUN_PHRASE, leaf)
    return leaf(rule)


def readable_pattern(conjunct: Node) -> str:
    return pattern_of(conjunct, _leaf_pattern)


def _leaf_pattern(leaf: Node) -> str:
    value = regex.escape(escaped(leaf.value))
    match leaf.kind:
        case "word":
            return f"<(?:{value}/[^/]+|{_FIELD}/{value})/[^>]*>"
        case "form":
            return f"<{value}/[^>]*>"
        case "suffix":
            return rf"<\p{{L}}{{2,}}{value}/[^>]*>" if leaf.value.isalpha() else "(?!)"
        case "tag":
            return f"<{_FIELD}/{_FIELD}/{value}/{_FIELD}>" if value else "(?!)"
        case "class":
            tags = "|".join(regex.escape(escaped(name)) for name in CLASSES[leaf.value][1].split())
            return f"<{_FIELD}/{_FIELD}/(?:{tags})/{_FIELD}>"
        case "mark":
            return f"<[^>]*,{value.replace(',', '%2C;')},{_FIELD}>"
    if leaf.kind not in _FIXED:
        raise RuleError(
            f"{rule_text(leaf)} is not a token of a sentence, so a rule with it has no pattern over a token string"
        )
    return _FIXED[leaf.kind]
