"""How a document uses a candidate term, and what its words look like."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from defextract.text.candidates import STYLES, Candidate, in_quotes, listed_ends
from defextract.text.lexicon import book_rates
from defextract.text.outline import Flags
from defextract.text.sentence import Sentence

# Mentions count within this many sentences, about a chapter, so that a whole book reads like its chapters.
REACH = 500
_BRIEF_TOKENS, _SHORT_TOKENS = 300, 2500
_STYLED_TERMS, _EMPHASISED_TERMS = 5, 3
_KEYED_TERMS, _KEYED_TOKENS = 7, 2500  # At least so many styled terms in running text, and one in so many tokens.

# name: what it says of the term
USAGE_FACTS = {
    "first": "is at its first mention",
    "second": "is at its second mention",
    "later": "was mentioned before",
    "familiar": "was mentioned at least four times before",
    "first-whole": "stands as a whole phrase for the first time",
    "first-subject": "opens a sentence for the first time",
    "fresh": "is absent from the last 15 sentences",
    "just-used": "is in one of the last two sentences",
    "echoed": "returns within two sentences",
    "dwelt-on": "returns at least twice within ten sentences",
    "dropped": "is absent from the next 30 sentences",
    "once": "is used once",
    **{f"uses>={n}": f"is used at least {n} times" for n in (2, 3, 5, 10, 25)},
    "subject": "opens another sentence too",
    "whole": "is a whole phrase here",
    "part": "is part of a longer phrase here",
    "free": "is nearly always a whole phrase",
    "bound": "is mostly part of a longer phrase",
    "siblings": "shares its last word with other repeated phrases",
    "new-word": "has a word that the document has not used before",
    "heading": "is in a heading",
    "title": "is a heading by itself",
    "topic": "is in the heading above",
    "upcoming": "is in a heading soon after",
    "heading-word": "shares an uncommon word with the heading above",
    "first-in-section": "is new to this section",
    "opening": "is in a paragraph's first sentence",
    "lead": "is in the first three sentences under a heading",
    "question": "is in a question",
    "brief": "is in a text of a paragraph or two",
    "short": "is in a text of a few pages at most",
    "words=1": "is one word",
    "words=2": "is two words",
    "words>=2": "is several words",
    "words>=3": "is three words or more",
    "plural": "is plural",
    "adjective": "is an adjective",
    "gerund": "ends in an -ing form",
    "participle-first": "begins with a participle",
    "adjective-first": "begins with an adjective",
    "compound": "is a compound of nouns",
    "of": "contains “of”",
    "and": "contains “and”",
    "possessive": "contains a possessive",
    "name": "is capitalised like a name",
    "acronym": "is in capitals",
    "ism": "ends like “realism” or “biology”",
    "abstract": "ends like “erosion” or “density”",
    "rare": "has a word that is rare in textbooks",
    "uncommon": "has a word that is uncommon in textbooks",
    "everyday": "has only everyday words",
    "everyday-start": "begins with an everyday word",
    "everyday-end": "ends in an everyday word",
    "rare-end": "ends in a word that is rare in textbooks",
    "keyword": "is far more frequent here than in textbooks",
    "styled": "is bold, in small capitals or set apart by the layout",
    "label": "is set apart by the layout",
    "bold": "is bold",
    "smallcaps": "is in small capitals",
    "italic": "is italic",
    "unstyled": "is plain in a document that styles several phrases",
    "keyed": "is in a document that styles its key terms throughout, as textbooks do",
    "emphasised": "is bold, italic, in small capitals or set apart by the layout",
    "emphasised-nearby": "is plain here, but emphasised within three sentences",
    "emphasised-elsewhere": "is plain here, but emphasised somewhere else",
    "never-emphasised": "is never emphasised, in a document that emphasises several phrases",
    "listed": "stands in a list of three or more",
    "quoted": "is in quotes",
    "item": "is in a list item",
    "borrowed": "stands in for a pronoun",
}


class _Uses:
    """Counts, for each mention, the nearby sentences that hold a chosen mention with the same key."""

    def __init__(self, keys: NDArray[Any], positions: NDArray[Any]) -> None:
        # Keys lie so far apart on this line that no window reaches from one to the next.
        points = keys.astype(np.int64) * (int(positions.max()) + 2 * REACH + 2) + positions
        self._points, self._point_of = np.unique(points, return_inverse=True)

    def __call__(self, chosen: Flags, low: int = -REACH, high: int = REACH) -> NDArray[Any]:
        held = np.zeros(len(self._points), bool)
        held[self._point_of[chosen]] = True
        points = self._points[held]
        counts = np.searchsorted(points, self._points + high, "right") - np.searchsorted(points, self._points + low)
        return counts[self._point_of]


def _opens_as_label(sentence: Sentence, candidate: Candidate) -> bool:
    """Like a run-in heading or "Name:", which say nothing of how the author treats key terms."""
    return candidate.start == 0 and (
        len(sentence) - candidate.end < 3 or not sentence.tokens[candidate.end].word.isalnum()
    )


def _is_run_in_heading(sentence: Sentence, candidate: Candidate) -> bool:
    """Several words in title case that open a sentence, and that the sentence then starts afresh after."""
    words = [
        token.word for token in sentence.tokens[: candidate.end + 2] if token.word.isalpha() and len(token.word) > 3
    ]
    return candidate.start == 0 and candidate.end > 1 and candidate.style == "bold" and all(map(str.istitle, words))


def _numbered(values: Sequence[Any]) -> tuple[NDArray[Any], list[Any]]:
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values]), list(numbers)


def usage_facts(
    sentences: Sequence[Sentence], positions: NDArray[Any], found: Sequence[Candidate], keys: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    key_of, distinct_keys = _numbered(keys)
    _, firsts, sentence_of = np.unique([id(s) for s in sentences], return_index=True, return_inverse=True)
    distinct = [sentences[index] for index in firsts]
    starts, ends, whole, styles = map(np.array, zip(*found, strict=True))

    def per_sentence(values: Any) -> NDArray[Any]:
        return np.array(list(values))[sentence_of]

    def per_key(values: Any) -> NDArray[Any]:
        return np.array(list(values))[key_of]

    in_heading = per_sentence(s.place.kind == "heading" for s in distinct)
    body = ~in_heading
    quoted = np.array([in_quotes(s, c.start, c.end) for s, c in zip(sentences, found, strict=True)])
    subject = body & whole & (starts - quoted <= per_sentence(s.tokens[0].tag in ("DT", "DET") for s in distinct))
    uses = _Uses(key_of, positions)
    before, total = uses(body, high=-1), np.maximum(uses(body), 1)
    yield from {
        "first": before == 0,
        "second": before == 1,
        "later": before > 0,
        "familiar": before >= 4,
        "first-whole": whole & (uses(body & whole, high=-1) == 0),
        "first-subject": subject & (uses(subject, high=-1) == 0),
        "fresh": uses(body, -15, -1) == 0,
        "just-used": uses(body, -2, -1) > 0,
        "echoed": uses(body, 1, 2) > 0,
        "dwelt-on": uses(body, 1, 10) > 1,
        "dropped": uses(body, 1, 30) == 0,
        "once": total == 1,
        **{f"uses>={n}": total >= n for n in (2, 3, 5, 10, 25)},
        "subject": uses(subject) > subject,
        "whole": whole,
        "part": ~whole,
        "free": (total > 1) & (uses(body & whole) >= 0.8 * total),
        "bound": (total > 1) & (uses(body & whole) < 0.4 * total),
    }.items()

    # Headings, and the place in the text.
    listed = [listed_ends(sentence) for sentence in distinct]
    lengths = per_sentence(map(len, distinct))
    heading_at = np.concatenate([[-REACH], np.unique(positions[in_heading])])
    above = heading_at[np.searchsorted(heading_at, positions, "right") - 1]
    section = _Uses(key_of, np.searchsorted(heading_at, positions, "right"))
    in_section = _Uses(
        np.unique(key_of * (int(positions.max()) + REACH + 1) + above, return_inverse=True)[1], positions
    )
    blocks = per_sentence(s.place.block for s in distinct)
    opens = np.full(int(blocks.max()) + 1, positions.max())
    np.minimum.at(opens, blocks, positions)
    yield from {
        "heading": uses(in_heading & whole) > 0,
        "title": uses(in_heading & (starts <= 1) & whole & (ends == lengths)) > 0,
        "topic": section(in_heading, 0, 0) > 0,
        "upcoming": uses(in_heading & whole, 1, 40) > 0,
        "first-in-section": in_section(body, high=-1) == 0,
        "opening": positions == opens[blocks],
        "lead": positions - above <= 3,
        "question": per_sentence(s.text.endswith("?") for s in distinct),
        "item": per_sentence(s.place.kind == "item" for s in distinct),
        "brief": sum(map(len, distinct)) < _BRIEF_TOKENS,
        "short": sum(map(len, distinct)) < _SHORT_TOKENS,
        "quoted": quoted,
        "listed": [c.end in listed[n] for n, c in zip(sentence_of.tolist(), found, strict=True)],
    }.items()

    # The words of the phrase.
    rates = book_rates()
    words = [key.split() or [""] for key in distinct_keys]
    word_rates = [[max(rates.get(word, 0), rates.get(word + "s", 0)) for word in phrase] for phrase in words]
    size, lowest = per_key(map(len, words)), per_key(map(min, word_rates))
    last_rate = per_key(rate[-1] for rate in word_rates)
    rarest = [phrase[rate.index(min(rate))] for phrase, rate in zip(words, word_rates, strict=True)]
    last_word = _numbered([phrase[-1] for phrase in words])[0][key_of]
    repeated = np.unique(key_of[body & whole & (total > 1) & (size > 1)])
    family = np.bincount(_numbered([phrase[-1] for phrase in words])[0][repeated], minlength=last_word.max() + 1)
    headings = [(s.place.heading or "").lower() for s in sentences]
    yield from {
        "words=1": size == 1,
        "words=2": size == 2,
        "words>=2": size >= 2,
        "words>=3": size >= 3,
        "of": per_key("of" in phrase for phrase in words),
        "and": per_key("and" in phrase for phrase in words),
        "possessive": per_key("'" in key for key in distinct_keys),
        "ism": per_key(
            key.endswith(("ism", "logy", "nomy", "graphy", "cracy", "archy", "sis")) for key in distinct_keys
        ),
        "abstract": per_key(key.endswith(("ion", "ity", "ment", "nce", "ncy", "ness")) for key in distinct_keys),
        "rare": lowest < 2,
        "uncommon": lowest < 20,
        "everyday": lowest >= 120,
        "everyday-start": (size > 1) & (per_key(rate[0] for rate in word_rates) >= 150),
        "everyday-end": last_rate >= 200,
        "rare-end": last_rate < 5,
        "keyword": total * 100 >= 20 * (lowest + 10) / size**2,
        "siblings": (size > 1) & (family[last_word] >= 3),
        "new-word": _Uses(_numbered(rarest)[0][key_of], positions)(body, high=-1) == 0,
        "heading-word": (lowest < 120)
        & [rarest[key] in text for key, text in zip(key_of.tolist(), headings, strict=True)],
    }.items()

    # Its tags and its looks.
    first_tags = np.array([s.tokens[c.start].tag for s, c in zip(sentences, found, strict=True)])
    last_tokens = [s.tokens[c.end - 1] for s, c in zip(sentences, found, strict=True)]
    last_tags = np.array([token.tag for token in last_tokens])
    term_styles = np.isin(styles, STYLES[:3]) & body
    emphasised = (styles != "") & body
    labels = {
        key for key, s, c in zip(key_of.tolist(), sentences, found, strict=True) if c.style and _opens_as_label(s, c)
    }
    in_running_text = len(set(key_of[term_styles].tolist()) - labels)
    yield from {
        "plural": np.isin(last_tags, ["NNS", "NNPS"]),
        "adjective": np.isin(last_tags, ["JJ", "JJR", "VBN", "ADJ"]),
        "gerund": per_key(key.endswith("ing") for key in distinct_keys),
        "participle-first": (size > 1) & np.isin(first_tags, ["VBG", "VBN"]),
        "adjective-first": (size > 1) & np.isin(first_tags, ["JJ", "JJR", "ADJ"]),
        "compound": (size > 1) & np.isin(first_tags, ["NN", "NOUN"]),
        "name": (ends > 1) & [token.word.istitle() for token in last_tokens],
        "acronym": [token.word[:2].isupper() and len(token.word) > 1 for token in last_tokens],
        **{style: styles == style for style in STYLES},
        "keyed": (in_running_text >= max(_KEYED_TERMS, sum(map(len, distinct)) / _KEYED_TOKENS))
        & ~np.array([bool(c.style) and _is_run_in_heading(s, c) for s, c in zip(sentences, found, strict=True)]),
        "styled": np.isin(styles, STYLES[:3]),
        "emphasised": styles != "",
        "emphasised-nearby": (styles == "") & (uses(emphasised, -3, 3) > 0),
        "emphasised-elsewhere": (styles == "") & (uses(emphasised) > 0),
        "never-emphasised": (uses(emphasised) == 0) & (len(np.unique(key_of[emphasised])) >= _EMPHASISED_TERMS),
        "unstyled": (len(np.unique(key_of[term_styles])) >= _STYLED_TERMS) & (styles == ""),
    }.items()
