"""Rules as `regex` patterns that a person can read, over a string that shows a sentence's tokens as text.

A token is written <word/lemma/TAG/marks>, as in <tides/tide/NNS/,capital,rare,>.
"""

from collections.abc import Callable
from typing import Any

import regex

from defextract.errors import RuleError
from defextract.rules.objects import objects_of
from defextract.rules.tree import NP_MEANING, Rule
from defextract.text.lexicon import fold
from defextract.text.sentence import Token
from defextract.text.tagging import tag
from defextract.text.tagsets import CLASSES

_FIELD = "[^/>]*"
_RESERVED = regex.compile(r"[<>/%\s]|(?<=\S),|,(?=\S)")
_FIXED = {"any": "<[^>]*>", "empty": "", "start": "^", "end": "$"}


def token_string(sentence: Any, *, tagger: Any = None) -> str:
    """The string that the patterns of `Rule.to_regex` search. The sentence is in any form that `tag` takes.

    >>> token_string([("Tides", "NNS", "tide"), ("rise", "VBP", "rise")])
    '<tides/tide/NNS/,capital,uncommon,rare,><rise/rise/VBP/>'
    """
    return "".join(map(_token_text, tag([sentence], tagger)[0].tokens))


def _escaped(text: str) -> str:
    return _RESERVED.sub(lambda match: f"%{ord(match[0]):02X};", text)


def _token_text(token: Token) -> str:
    word, objects = fold(token.word), objects_of(token)
    # Only a word that starts with a letter has a lemma that rules can name.
    lemma = next((item.value for item in objects if item.kind == "word"), "")
    marks = "".join(f"{_escaped(item.value).replace(',', '%2C;')}," for item in objects if item.kind == "mark")
    return f"<{_escaped(word)}/{_escaped(lemma)}/{_escaped(token.tag)}/{marks and ','}{marks}>"


def pattern_of(rule: Rule, leaf: Callable[[Rule], str], lazy: bool = False) -> str:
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
            return pattern_of(NP_MEANING, leaf)
    return leaf(rule)


def readable_patterns(rule: Rule) -> list[str]:
    return [pattern_of(part, _leaf_pattern) for part in rule.conjuncts]


def _leaf_pattern(leaf: Rule) -> str:
    value = regex.escape(_escaped(leaf.value))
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
            tags = "|".join(regex.escape(_escaped(name)) for name in CLASSES[leaf.value][1].split())
            return f"<{_FIELD}/{_FIELD}/(?:{tags})/{_FIELD}>"
        case "mark":
            return f"<[^>]*,{value.replace(',', '%2C;')},{_FIELD}>"
    if leaf.kind not in _FIXED:
        raise RuleError(f"{leaf} is not a token of a sentence, so a rule with it has no pattern over a token string")
    return _FIXED[leaf.kind]
