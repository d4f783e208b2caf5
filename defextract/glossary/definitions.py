"""Where the definition lies in a sentence, once rules have chosen the term.

These patterns are written by hand, and decide nothing about what enters a glossary. They run over the
sentence's lower-case tokens, each followed by one space.
"""

from typing import NamedTuple

import regex

from defextract.text.lexicon import fold
from defextract.text.sentence import Sentence

_ADVERBS = r"(?:(?:\S+ly|also|often|sometimes|now|then|thus|therefore|just|best|either|together|still) ){0,3}"
_BE = rf"(?:is|are|was|were|(?:can|may|could|will|would|should) {_ADVERBS}be|ha(?:s|ve) (?:been|become)|becomes|became)"
_NAMED = rf"(?:called|termed|named|dubbed|labell?ed|(?:known|referred to|described|defined|classified) {_ADVERBS}as)"
_QUOTE = r"""(?:["'] )?"""
_DASH = r"(?:--+|-)"

# After the term: brackets and second names, then whatever links it to its definition.
_ASIDE = regex.compile(
    rf"{_QUOTE}(?:\( [^()]*\) |, (?:or|{_ADVERBS}{_NAMED}) (?:[^ ,]+ ){{1,7}}, |or (?:\S+ ){{1,2}}?(?={_BE} )"
    r"|, (?:however|then|in contrast|by contrast|on the other hand|for example|in turn) , )*"
)
_LINK = regex.compile(
    rf"(?:, (?:which|who) )?{_ADVERBS}"
    rf"(?:(?:{_BE} )?{_ADVERBS}(?:defined|understood|described|thought of) {_ADVERBS}(?:as|to be) "
    r"|(?:is|are) (?:(?:the|a) (?:term|name|word) (?:\S+ ){0,3}?(?:for|to describe|given to)|used to describe) "
    rf"|refers? {_ADVERBS}to |(?:(?:we|is) )?(?:means?|meant|denotes?|describes?|stands for|signifies) (?:that )?"
    rf"|(?:is|are|was|were) {_ADVERBS}+(?!\S+(?:ed|wn) (?:by|in|to|from|of|when|as|with|into|on|for|at|if) ))(?:: )?"
)
_MARK = regex.compile(rf"(?P<sign>:|{_DASH}|=) |, (?:that is|i\.e\.|meaning) (?:, )?")
_APPOSITION = regex.compile(r", (?:or |which |(?=(?:an?|the|in which|where|whereby|when|who|\S+ing) ))")
_LIST = regex.compile(r"(?:[^ ,]+ ){1,9}, (?:(?:[^ ,]+ ){1,5}, )*(?:and|or) ")
_BRACKETS = regex.compile(
    rf"{_QUOTE}\( (?!see |and |but |fig|e\.g|such as|for example)(?:(?:or|i\.e\.|that is|meaning) (?:, )?)?"
    r"(?P<inside>(?:\p{L}[^ ()]* (?:[-,] )?){2,})\) "
)

# Before the term. These match backwards from it.
_OPENING = rf"(?:(?:an?|the) )?{_QUOTE}"
_IS_CALLED = regex.compile(
    rf"(?r)(?:(?:, )?(?:and|which|who|that) (?:(?:it|this|they) )?|, (?:it|this|they) )?{_ADVERBS}"
    rf"(?:(?:what )?{_BE} {_ADVERBS}(?:what (?:is|are) )?(?:{_NAMED}|said to (?:be|have)|considered)"
    rf"|(?:is|are) what (?:\S+ ){{1,2}}calls?) (?:(?:\S+ ){{1,4}}?(?:, )?or )??{_OPENING}"
)
_CALLED = regex.compile(
    rf"(?r)(?:(?:,|\(|{_DASH}) )?(?:(?:that|which) )?{_ADVERBS}(?:{_NAMED}|(?:we|they|\S+ists) {_ADVERBS}call) "
    rf"{_OPENING}"
)
_BESIDE = regex.compile(rf"(?r)(?:, or|\(|\( or|:|{_DASH}) {_OPENING}")
_IS = regex.compile(rf"(?r)(?:is|are) {_OPENING}")
_DEFINE = regex.compile(rf"(?r)\b(?:defin|describ)(?:e|es|ed) (?:the (?:term|word) )?{_OPENING}")
_WE_CALL = regex.compile(r"(?:.* )?(?:we|\S+ists) (?:\S+ )?(?:call|term) (?=\S)")

_LEAD_IN = regex.compile(
    r"(?:(?:for example|for instance|in (?:addition|general|contrast)|however|thus|\S+ly) , |(?:recall|note) that )*"
    r"(?:note (?:: )?)?"
)
_POINTS_BACK = regex.compile(r"(?:this|these|that|such|it|they)(?: an?)? (?:\S+ ){0,3}|the (?:process|result) ")
_CLAUSE_END = regex.compile(r"(?<= )(?:; |, (?:whereas|while|but) |\( (?:see |fig|table|\[ link|[^()]*\d{4} \)))")
_FEWEST_TOKENS = 4  # Less than this, taken from beside a term, says less than the sentence does.
_FINITE = frozenset(["VBZ", "VBP", "VBD", "MD"])
_NO_SUBJECT = frozenset(["IN", "TO", "RB", "VBN"])


class Definition(NamedTuple):
    """A range of tokens. If `points_back`, it says only "This", and the sentence before holds the meaning."""

    start: int
    end: int
    points_back: bool = False


def find_definition(sentence: Sentence, start: int, end: int) -> Definition:
    """The definition of the term at tokens start to end. Where no pattern fits, the whole sentence."""
    words = [fold(token.word).replace(" ", "_") + " " for token in sentence.tokens]
    before, after = "".join(words[:start]), "".join(words[end:])
    right, left = _after_term(sentence, before, after, end), _before_term(sentence, before, after)
    if (
        left
        and not left.points_back
        and (left.end - left.start < _FEWEST_TOKENS or _has_cue(words[left.start : left.end]))
    ):
        left = None
    named = left and not left.points_back and left.end - left.start > (5 if _IS_CALLED.match(before) else 8)
    if left and (not right or named):
        return left
    if (
        right
        and right.end - right.start < end - start + 4
        and "".join(words[start:end]) in "".join(words[slice(*right[:2])])
    ):
        right = None  # It only repeats the term.
    if right and (right.end - right.start >= _FEWEST_TOKENS or start <= 1 or _DEFINE.match(before)):
        return right
    return Definition(0, _stop(sentence, 0, "", len(sentence)))


def _has_cue(words: list[str]) -> bool:
    """Whether these words name another term, or are a list."""
    text = "".join(words)
    return regex.search(rf"\b{_NAMED} |, or ", text) is not None or text.count(", ") > 3


def _count(text: str, upto: int | None = None) -> int:
    return text.count(" ", 0, upto)


def _stop(sentence: Sentence, start: int, text: str, limit: int) -> int:
    """The end of the clause that `text` begins at this token, less its closing punctuation."""
    if found := _CLAUSE_END.search(text, pos=min(len(text), 20)):
        inside = text.count("(", 0, found.start()) > text.count(")", 0, found.start())
        limit = limit if inside else min(limit, start + _count(text, found.start()))
    for at in range(start + 3, limit - 1):  # What follows a full stop is a footnote.
        if sentence.tokens[at].word == "." and sentence.tokens[at + 1].word == "[":
            limit = at
            break
    while limit > start + 1 and sentence.tokens[limit - 1].word in ".,;:":
        limit -= 1
    return limit


def _after_term(sentence: Sentence, before: str, after: str, end: int) -> Definition | None:
    def rest(offset: int, limit: int = len(sentence)) -> Definition | None:
        first = end + _count(after, offset)
        last = _stop(sentence, first, after[offset:], limit)
        return Definition(first, last) if last > first else None

    aside = _ASIDE.match(after)
    assert aside
    at, tokens = aside.end(), sentence.tokens
    position = end + _count(after, at)
    is_subject = not any(token.tag in _FINITE for token in tokens[: _count(before)])
    if _DEFINE.match(before) and after.startswith(("as ", "to be "), at):
        return rest(at + (3 if after.startswith("as ", at) else 6))
    named = _CALLED.match(before) or _BESIDE.match(before)
    if link := _LINK.match(after, at):
        inserted = link[0].startswith(",") and is_subject
        return rest(
            link.end(),
            _main_verb_comma(sentence, end + _count(after, link.end())) if inserted else len(sentence),
        )
    if (mark := _MARK.match(after, at)) and not (mark["sign"] == "-" and sentence.glued(position)):
        if not before and not sentence.glued(position + 1):  # After a label, all the rest belongs to it.
            return (
                Definition(position + 1, _stop(sentence, position + 1, "", len(sentence)))
                if mark["sign"] and after[mark.end() :]
                else rest(mark.end())
            )
        closing = regex.compile(r"(?<= )--+ ").search(after, mark.end()) if mark[0].startswith("--") else None
        return rest(mark.end(), end + _count(after, closing.start()) if closing else len(sentence))
    if (apposition := _APPOSITION.match(after, at)) and (is_subject or not _LIST.match(after, apposition.end())):
        if apposition[0] == ", which " or (named and tokens[position + 1].tag == "VBG"):
            return None  # A remark on the term, which says too little without its sentence.
        return rest(apposition.end(), _main_verb_comma(sentence, position + 1) if is_subject else len(sentence))
    if (brackets := _BRACKETS.match(after)) and not any(map(str.isdigit, brackets["inside"])):
        return Definition(end + _count(after, brackets.start("inside")), end + _count(after, brackets.end("inside")))
    verb = next((token for token in tokens[position : position + 3] if token.tag != "RB"), None)
    if verb and verb.tag in _FINITE and is_subject and not named and _count(before) < 8:
        return rest(at)
    return None


def _main_verb_comma(sentence: Sentence, start: int) -> int:
    """Where an insertion between a subject and its verb ends."""
    tokens = sentence.tokens
    closing = (at for at in range(start, len(tokens) - 2) if tokens[at].word == ",")
    return next((at for at in closing if tokens[at + 1 + (tokens[at + 1].tag == "RB")].tag in _FINITE), len(tokens))


def _before_term(sentence: Sentence, before: str, after: str) -> Definition | None:
    clause = before.rfind("; ") + 2 if "; " in before else 0
    lead_in = _LEAD_IN.match(before, clause)
    assert lead_in
    first, closes = lead_in.end(), regex.match(r"""["' ]*(?:[.,;)(]|--|$)""", after)
    if cue := _IS_CALLED.match(before) or (closes and _count(before) > 5 and _IS.match(before)):
        last = cue.start()
        if cue.re is _IS and sentence.tokens[_count(before, first)].tag in _NO_SUBJECT:
            return None  # "Under the skin is the X" says where it is, and the words after X say what.
    elif cue := _CALLED.match(before) or (closes and _BESIDE.match(before)):
        last = cue.start()
        start = _phrase_start(sentence, _count(before, first), _count(before, last))
        # "A process called X" defines nothing by itself.
        if _count(before, last) - start < 3 or _POINTS_BACK.fullmatch(
            "".join(w + " " for w in before.split()[start : _count(before, last)])
        ):
            whole = _count(before, last) < 5 and _POINTS_BACK.match(before)
            return Definition(0, _count(before, last), True) if whole else None
        # Further into a sentence, a phrase often leans on the words before it.
        stands_alone = start == _count(before, first) or sentence.tokens[start - 1].lemma in ("be", ",")
        phrase = before[:last].split(" ", start)[-1].removesuffix(", ")
        is_one_phrase = sentence.tokens[start].tag[:2] in ("DT", "NN", "JJ") and not regex.search(r", |^due ", phrase)
        return Definition(start, _count(before, last)) if stands_alone and is_one_phrase else None
    elif closes and (call := _WE_CALL.match(before)) and call.end() < len(before):
        opening = regex.compile(rf"(?r){_OPENING}").match(before)
        first, last = call.end(), opening.start() if opening else len(before)
    else:
        return None
    if (
        last <= first
        or (cue and cue[0].removeprefix(", ").startswith("and "))
        or (cue and "what" in cue[0] and not cue[0].startswith(("is ", "are ")))
    ):
        return None
    if clause and _POINTS_BACK.fullmatch(before, first, last):
        return Definition(0, _count(before, clause) - 1)
    end = _count(before, last) - before[:last].endswith(", ")
    return Definition(_count(before, first), end, bool(_POINTS_BACK.fullmatch(before, first, last)))


def _phrase_start(sentence: Sentence, first: int, end: int) -> int:
    """Where the noun phrase that ends here begins: after the main verb, if there is one."""
    tokens = sentence.tokens
    for at in range(end - 1, first, -1):
        if tokens[at].word == "," and end - at > 3 and tokens[at + 1].tag == "DT":
            return at + 1
        relative = any(token.tag in ("WDT", "WP", "WRB") for token in tokens[max(at - 3, 0) : at])
        if tokens[at].tag in _FINITE and not relative:
            return next((n for n in range(at + 1, end) if tokens[n].tag[:2] in ("DT", "JJ", "NN", "CD")), end)
    return first
