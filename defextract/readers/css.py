"""The little of CSS that says how text looks: inline styles and plain class rules."""

import regex

from defextract.readers.structure import LOWERED, RAISED

_MARKS = {
    "bold": regex.compile(r"font-weight\s*:\s*(?:(?P<on>bold|[6-9]00)|\w)", regex.I),
    "italic": regex.compile(r"font-style\s*:\s*(?:(?P<on>italic|oblique)|\w)", regex.I),
    "smallcaps": regex.compile(r"font-variant(?:-caps)?\s*:\s*(?:(?P<on>(?:all-)?small-caps)|\w)", regex.I),
    RAISED: regex.compile(r"vertical-align\s*:\s*(?P<on>super)", regex.I),
    LOWERED: regex.compile(r"vertical-align\s*:\s*(?P<on>sub)", regex.I),
    "symbol": regex.compile(r"font-family\s*:\s*(?:(?P<on>[\"']?symbol\b)|\S)", regex.I),
}
_CLASS_SELECTOR = regex.compile(r"\s*\w*\.([\w-]+)\s*")
HIDES = regex.compile(r"display\s*:\s*none", regex.I)


class Styles:
    def __init__(self, css: str) -> None:
        self._of_class = dict.fromkeys(["smallcaps", "smcap"], "font-variant:small-caps")
        for rule in regex.sub(r"(?s)/\*.*?(?:\*/|$)", "", css).split("}"):
            selectors, _, style = rule.partition("{")
            for selector in selectors.rpartition(";")[2].split(","):
                if match := _CLASS_SELECTOR.fullmatch(selector):
                    self._of_class[match[1]] = f"{style};{self._of_class.get(match[1], '')}"

    def applied(self, marks: frozenset[str], inline: str, classes: list[str]) -> frozenset[str]:
        if style := inline + "".join(f";{self._of_class[name]}" for name in classes if name in self._of_class):
            for mark, pattern in _MARKS.items():
                if match := pattern.search(style):
                    marks = marks | {mark} if match["on"] else marks - {mark}
        return marks
