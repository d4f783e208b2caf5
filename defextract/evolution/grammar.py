"""The rule grammar as a strongly typed DEAP primitive set, and the trees that GP works on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from operator import is_
from typing import Any

from deap import gp

from defextract.errors import InputError, RuleError
from defextract.evolution.dice import dice
from defextract.evolution.loop import Fitness
from defextract.rules.parsing import parse_rule
from defextract.rules.tree import ANY, EMPTY, Rule, combine, option, star

NODE_WEIGHTS = {"object": 30, "sequence": 14, "choice": 14, "star": 14, "option": 14, "empty": 7, "any": 7}
_ADDED_WEIGHT = 14


class _NodeType(type):
    def __hash__(cls) -> int:
        """DEAP's crossovers draw from a set of types. Hashed by address, its order would differ between processes."""
        return len(cls.__name__)


class Simple(metaclass=_NodeType):
    """The type of a pattern."""


class Feature(metaclass=_NodeType):
    """The type of a conjunction of patterns. No Simple contains one, so "&" stays at the top."""


class _Primitive(gp.Primitive):
    """It carries its function, so that a tree needs no `eval` to become a rule."""

    def __init__(self, name: str, args: Sequence[type], ret: type, function: Callable[..., Rule | str]) -> None:
        super().__init__(name, list(args), ret)
        self.function = function

    def __call__(self, *parts: Rule) -> Rule:
        rule = self.function(*parts)
        if not isinstance(rule, Rule | str):
            raise RuleError(f"the primitive {self.name!r} must return a rule; got {rule!r:.60}")
        if (rule := parse_rule(rule)).kind == "and" and self.ret is Simple:
            raise RuleError(f'the primitive {self.name!r} returns "&", so its type must be Feature, not Simple')
        return rule


class RuleTree(gp.PrimitiveTree):
    """A GP individual. `weights` are those of its fitness."""

    def __init__(self, nodes: Iterable[Any], rule: Rule | None = None, weights: Sequence[float] = (1.0,)) -> None:
        super().__init__(nodes)
        self.fitness = Fitness(weights=weights)
        # Operators edit the list in place, so a remembered rule holds only for the nodes it was read from.
        self._read = (list(self) if rule else [], rule or EMPTY)

    def __deepcopy__(self, memo: object) -> "RuleTree":
        twin = type(self).__new__(type(self))
        twin.extend(self)
        twin.__dict__ = dict(self.__dict__, fitness=copy(self.fitness))
        return twin

    def __str__(self) -> str:
        return str(self.rule)

    def become(self, other: "RuleTree") -> None:
        """Take another tree's nodes. Its fitness, and what DEAP's tools have noted on it, stay."""
        list.__setitem__(self, slice(None), other)
        self._read = other._read

    @property
    def rule(self) -> Rule:
        nodes = self._read[0]
        if len(nodes) != len(self) or not all(map(is_, nodes, self)):
            self._read = list(self), _rule_of(self)
        return self._read[1]


def _rule_of(nodes: Sequence[Any]) -> Rule:
    stack: list[Rule] = []
    for node in reversed(nodes):
        if isinstance(node, _Primitive):
            stack.append(node(*[stack.pop() for _ in node.args]))
        elif isinstance(node, gp.Terminal):
            stack.append(parse_rule(node.value))
        else:
            raise RuleError(
                f"the node {getattr(node, 'name', node)!r} has no function: add it with Grammar.addPrimitive"
            )
    return stack[0]


def _feature(part: Rule) -> Rule:
    return part


def _and(*parts: Rule) -> Rule:
    return combine("and", parts)


def _sequence(*parts: Rule) -> Rule:
    return combine("sequence", parts)


def _choice(*parts: Rule) -> Rule:
    return combine("choice", parts)


_OPERATORS = {
    node.name: node
    for node in (
        _Primitive("feature", [Simple], Feature, _feature),
        _Primitive("and", [Simple, Feature], Feature, _and),
        _Primitive("sequence", [Simple, Simple], Simple, _sequence),
        _Primitive("choice", [Simple, Simple], Simple, _choice),
        _Primitive("star", [Simple], Simple, star),
        _Primitive("option", [Simple], Simple, option),
    )
}


class Grammar(gp.PrimitiveSetTyped):
    """The primitive set over some linguistic objects, with the weights that random trees are drawn by."""

    def __init__(
        self, objects: Iterable[Rule | str], weights: Mapping[str, float] = NODE_WEIGHTS, depth: int = 10
    ) -> None:
        super().__init__("rule", [], Feature)
        self.objects: list[Rule] = []
        self.added: dict[str, _Primitive] = {}  # A user's own primitives.
        self.weights, self.depth = dict(weights), depth
        self._leaves: dict[Rule, gp.Terminal] = {}
        for node in _OPERATORS.values():
            self._add(node)
        for item in (ANY, EMPTY):
            self._add_leaf(item)
        for given in objects:
            self.addTerminal(given)
        if not self.objects or not weights.keys() <= NODE_WEIGHTS.keys():
            raise InputError(f"a grammar needs objects, and node weights for some of {', '.join(NODE_WEIGHTS)}")

    def addPrimitive(
        self,
        primitive: Callable[..., Rule | str],
        in_types: Sequence[type],
        ret_type: type,
        name: str | None = None,
        *,
        weight: float = _ADDED_WEIGHT,
    ) -> None:
        """A function from rules to a rule. It is tried once here, and drawn by `weight` beside the node weights."""
        name = name or primitive.__name__
        if (
            not in_types
            or not {*in_types, ret_type} <= {Simple, Feature}
            or (ret_type is Simple and Feature in in_types)
        ):
            raise InputError(f"the primitive {name!r} must take Simple parts, or Feature ones if it returns a Feature")
        if name in (*self.added, *_OPERATORS, *NODE_WEIGHTS):
            raise InputError(f"the grammar has a primitive named {name!r} already; pass another name")
        node = _Primitive(name, in_types, ret_type, primitive)
        node(*[self.objects[0]] * node.arity)
        self._add(node)
        self.added[name], self.weights[name] = node, weight

    def addTerminal(self, terminal: Rule | str, ret_type: type = Simple, name: str | None = None) -> None:
        """One more object. It may be a whole pattern, which evolution then takes as one piece."""
        if (rule := parse_rule(terminal)).kind == "and":
            raise RuleError(f'an object can\'t hold "&"; got {rule}')
        self.objects.append(rule)
        self._add_leaf(rule)

    def _add_leaf(self, rule: Rule) -> None:
        # DEAP's generators need a terminal of every type.
        for kind in (Simple, Feature):
            self._add(gp.Terminal(rule, False, kind))
        self._leaves[rule] = self.terminals[Simple][-1]
        self.terms_count += 1

    def _add(self, node: Any) -> None:
        (self.primitives if node.arity else self.terminals)[node.ret].append(node)
        self.prims_count += bool(node.arity)
        self.mapping.setdefault(node.name, node)

    def random_nodes(self, type_: type = Feature, depth: int | None = None) -> list[Any]:
        """A random subtree, drawn by the node weights, which `gp.generate` lacks."""
        depth = self.depth if depth is None else depth
        nodes = _OPERATORS | self.added
        if type_ is Feature:
            joining = [node for node in nodes.values() if node.ret is Feature and node.name != "feature"]
            node = dice.choice(joining) if depth > 1 and dice.random() < 0.5 else nodes["feature"]
        else:
            kinds = [kind for kind in self.weights if kind not in nodes or nodes[kind].ret is Simple]
            kind = dice.choices(kinds, [self.weights[kind] for kind in kinds])[0] if depth > 0 else "object"
            if kind not in nodes:
                return [self._leaves[dice.choice(self.objects) if kind == "object" else Rule(kind)]]
            node = nodes[kind]
        return [node, *(child for wanted in node.args for child in self.random_nodes(wanted, depth - 1))]

    def with_added(self, rule: Rule) -> Rule:
        """The rule with one of the user's primitives applied to one of its parts, and objects for other arguments."""
        node, tree = dice.choice(list(self.added.values())), self.tree(rule)
        if not (places := [at for at, found in enumerate(tree) if found.ret is node.ret is node.args[0]]):
            return node(rule.conjuncts[0], *dice.choices(self.objects, k=node.arity - 1))
        place = tree.searchSubtree(dice.choice(places))
        others = [self._leaves[dice.choice(self.objects)] for _ in node.args[1:]]
        return _rule_of([*tree[: place.start], node, *tree[place], *others, *tree[place.stop :]])

    def tree(self, rule: Rule, weights: Sequence[float] = (1.0,)) -> RuleTree:
        nodes: list[Any] = []
        for left, conjunct in enumerate(rule.conjuncts, 1 - len(rule.conjuncts)):
            nodes.append(_OPERATORS["and" if left else "feature"])
            self._write(conjunct, nodes)
        return RuleTree(nodes, rule, weights)

    def _write(self, rule: Rule, nodes: list[Any]) -> None:
        if not rule.parts:
            if rule not in self._leaves:
                self._leaves[rule] = gp.Terminal(rule, False, Simple)
            nodes.append(self._leaves[rule])
        for left, part in enumerate(rule.parts, 1 - len(rule.parts)):
            if left or len(rule.parts) == 1:
                nodes.append(_OPERATORS[rule.kind])
            self._write(part, nodes)
