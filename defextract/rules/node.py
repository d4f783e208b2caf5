"""The bare data of a rule: all that its text, its reading and its patterns are made from."""

from typing import NamedTuple


class Node(NamedTuple):
    kind: str
    value: str = ""
    parts: tuple["Node", ...] = ()


_NOUN = Node("class", "NOUN")
_MODIFIER = Node("choice", parts=(Node("class", "ADJ"), _NOUN, Node("tag", "HYPH")))
# What NP stands for.
NOUN_PHRASE = Node(
    "sequence", parts=(Node("option", parts=(Node("class", "DET"),)), Node("star", parts=(_MODIFIER,)), _NOUN)
)
