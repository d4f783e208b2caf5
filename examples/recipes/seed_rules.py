"""The hand-written rules that the bundled model starts from. The GA weighs them like the evolved ones."""

SEEDS = [
    "TERM[styled]",
    "TERM[italic]",
    "TERM[quoted]",
    "TERM[unstyled]",
    '^ TERM[item] (":" | "--" | "-") any any any',
    '^ DET? TERM[whole] ("(" any any? ")")? (is | are) (a | an | the)',
    '^ DET? TERM[short, whole] ("(" any any? ")")? ((is | are) (a | an | the) NP | means | refer to | denotes)',
    '^ DET? TERM[whole] ("(" any any? ")")? (mean | denote | refer | describe)',
    "TERM[whole] MD? be ADV? define as",
    "define DET? TERM[whole] as",
    'TERM "(" [capital] any? any? any? any? [digit] ")"',
    '"(" any? any? any? TERM[name] any? any? any? [digit] ")"',
    "by TERM[whole] PRON mean",
    "(know | refer to) ADV? as DET? TERM[whole]",
    'TERM[whole] ("--" | ":") (a | an | the)',
    '(mean | denote | refer to | define any? any? any? as | "--") any* TERM',
]
