"""The rule language: its tree, text form, simplifier and two matching engines."""

from defextract.rules.engines import match
from defextract.rules.parsing import parse_rule
from defextract.rules.simplifying import simplify
from defextract.rules.token_strings import token_string
from defextract.rules.tree import Rule

__all__ = ["Rule", "match", "parse_rule", "simplify", "token_string"]
