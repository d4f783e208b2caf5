"""The thesis's settings, features and object sets, and a small hand-written grammar like the one it starts from."""

from defextract.errors import check_choice
from defextract.evolution.loop import Search
from defextract.model.features import WeightedRule
from defextract.model.model import Model
from defextract.rules.parsing import parse_rule

# The thesis gives no test for convergence, and no rates for the GP's operators.
GP_SEARCH = Search(population=500, generations=100, elite=10, crossover=0.9, mutation=0.1, patience=25)
GA_SEARCH = Search(population=100, generations=1000, patience=None)

# §6.1.2
HAND_FEATURES = {
    "to be": "be",
    "is a": "be DET",
    "foreign word is": "FW be",
    "pronoun": "i | we | you | they | my | your | it",
    "punctuation": 'any (":" | [dash]) any',
    "keyword": "[keyword]",
    "rendering": "[bold] | [italic]",
    "organisation": "[organisation]",
    "person": "[person]",
    "location": "[location]",
}

# §7.2
_VERB_CONTEXT = "NOUN ADV ADJ MD DET FW IN TO"
_CUES = "mean define relate call consist know"
_MARKS = '":" ";" ","'
OBJECT_SETS = {
    "is-a small": "be NOUN ADJ ADV MD".split(),
    "is-a large": "be NOUN ADJ ADV MD DET FW SYM IN WDT".split(),
    "verb tags": f"{_VERB_CONTEXT} VB VBD VBG VBN VBP VBZ".split(),
    "verb class": f"{_VERB_CONTEXT} VERB".split(),
    "verb cues": f"{_VERB_CONTEXT} VERB {_CUES}".split(),
    "punctuation": f"{_VERB_CONTEXT} VERB WDT {_MARKS}".split(),
    "all": f"{_VERB_CONTEXT} VERB WDT be {_CUES} {_MARKS}".split(),
}

HAND_GRAMMAR = {
    "is-a": ['NP ("(" any* ")")? (is | are) ADV? (a | an | the) (ADJ | NOUN | VBN)* NOUN'],
    "verb": [
        "be ADV? (call | termed | know as | define as | refer to as)",
        "NOUN (mean | denote | refer to | consist of)",
    ],
    "punctuation": ['NOUN (":" | "--") NP', 'NOUN "," (a | an | the | or) (ADJ | NOUN)* NOUN (WDT | IN)'],
}


def hand_grammar(category: str | None = None) -> Model:
    """The baseline: a sentence is a definition if any rule of the category, or of all three, matches."""
    if category is not None:
        check_choice("category", category, HAND_GRAMMAR)
    rules = [rule for name, group in HAND_GRAMMAR.items() if category in (name, None) for rule in group]
    return Model(tuple(WeightedRule(parse_rule(rule), 1.0) for rule in rules), threshold=0.5, intercept=-0.5)
