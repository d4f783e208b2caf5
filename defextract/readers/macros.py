"""The commands that a LaTeX file defines for itself, written out. This is substitution of text, and runs nothing."""

import regex

_GROUP = r"(?P<group>\{(?:[^{}\\]|\\.|(?&group))*+\})"
_DEFINITION = regex.compile(
    r"\\(?:(?:re)?new|provide)command\*?\s*\{?\\(?P<name>[A-Za-z]+)\}?\s*(?:\[(?P<count>\d)\])?\s*"
    rf"(?:\[(?P<default>[^\]]*)\])?\s*(?P<body>{_GROUP})"
    rf"|\\def\\(?P<name>[A-Za-z]+)(?P<parameters>(?:#\d)*)\s*(?P<body>(?&group))"
    rf"|\\DeclareMathOperator\*?\s*\{{?\\(?P<name>[A-Za-z]+)\}}?\s*(?P<body>(?&group))",
    regex.S,
)
_COMMAND = regex.compile(r"\\(?:([A-Za-z]+)|.)", regex.S)
_ARGUMENT = regex.compile(rf"\s*(?:{_GROUP}|\\[A-Za-z]+|[^\s{{}}])", regex.S)
_OPTION = regex.compile(r"\[([^\]]*)\]")
_COMMENT = regex.compile(r"(?<=(?:^|[^\\])(?:\\\\)*)%.*(?:\n[ \t]*(?=\S)|(?=\n)|\Z)", regex.M)
_PASSES, _MOST_GROWTH = 6, 10  # A command may use others, but one that uses itself must end.
# However a file restyles these, they mean the same.
_KEPT = frozenset("section subsection subsubsection chapter paragraph emph item label ref cite footnote index".split())


def expanded(source: str) -> str:
    source = _COMMENT.sub("", source)
    macros = {found["name"]: found for found in _DEFINITION.finditer(source) if found["name"] not in _KEPT}
    source = _DEFINITION.sub("", source)
    room = _MOST_GROWTH * len(source) + 10_000
    for _ in range(_PASSES if macros else 0):
        if (longer := _once(source, macros, room)) in (None, source):
            break
        source = longer or source
    return source


def _once(source: str, macros: dict[str, regex.Match[str]], room: int) -> str | None:
    pieces, done = [], 0
    for command in _COMMAND.finditer(source):
        if command.start() < done or (macro := macros.get(command[1])) is None:
            continue
        end = command.end()
        arguments: list[str] = []
        if macro["default"] is not None:
            option = _OPTION.match(source, end)
            end, arguments = (option.end(), [option[1]]) if option else (end, [macro["default"]])
        count = int(macro["count"] or (macro["parameters"] or "").count("#"))
        while len(arguments) < count and (argument := _ARGUMENT.match(source, end)):
            end = argument.end()
            arguments.append(argument[0].strip()[1:-1] if argument["group"] else argument[0].strip())
        body = macro["body"][1:-1]
        for number, text in enumerate(arguments, 1):
            body = body.replace(f"#{number}", text)
        if (room := room - len(body) - (command.start() - done)) < 0:
            return None
        pieces += [source[done : command.start()], body]
        done = end
    return "".join(pieces) + source[done:]
