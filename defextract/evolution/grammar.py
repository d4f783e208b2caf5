"""The rule grammar as a strongly typed DEAP primitive set, and the trees that GP works on."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from operator import is_
from typing import Any

from deap import gp

from defextract.errors import InputError
from defextract.evolution.dice import dice
from defextract.evolution.loop import Fitness
from defextract.rules.tree import ANY, EMPTY, Rule, combine, option, star

NODE_WEIGHTS = {"object": 30, "sequence": 14, "choice": 14, "star": 14, "option": 14, "empty": 7, "any": 7}


class Simple:
    """The type of a pattern."""


class Feature:
    """The type of a conjunction of patterns. No Simple contains one, so "&" stays at the top."""


class RuleTree(gp.PrimitiveTree):
    """A GP individual."""

    def __init__(self, nodes: Iterable[Any], rule: Rule | None = None) -> None:
        super().__init__(nodes)
        self.fitness = Fitness()
        # Operators edit the list in place, so a remembered rule holds only for the nodes it was read from.
        self._read = (list(self) if rule else [], rule or EMPTY)

    def __deepcopy__(self, memo: object) -> "RuleTree":
        twin = RuleTree(self)
        twin.fitness.wvalues, twin._read = self.fitness.wvalues, self._read
        return twin

    def __str__(self) -> str:
        return str(self.rule)

    @property
    def rule(self) -> Rule:
        nodes = self._read[0]
        if len(nodes) != len(self) or not all(map(is_, nodes, self)):
            self._read = list(self), self._as_rule()
        return self._read[1]

    def _as_rule(self) -> Rule:
        stack: list[Rule] = []
        for node in reversed(self):
            if type(node) is not gp.Primitive:
                stack.append(node.value)
            elif node.arity == 2:
                stack.append(combine(node.name, (stack.pop(), stack.pop())))
            elif node.name != "feature":
                stack.append(Rule(node.name, "", (stack.pop(),)))
        return stack[0]


class Grammar(gp.PrimitiveSetTyped):
    """The primitive set over some linguistic objects, with the weights that random trees are drawn by."""

    def __init__(self, objects: Iterable[Rule], weights: Mapping[str, float] = NODE_WEIGHTS, depth: int = 10) -> None:
        super().__init__("rule", [], Feature)
        self.objects, self.depth = list(objects), depth
        if not self.objects or not weights.keys() <= NODE_WEIGHTS.keys():
            raise InputError(f"a grammar needs objects, and node weights for some of {', '.join(NODE_WEIGHTS)}")
        self._kinds, self._odds = list(weights), list(accumulate(weights.values()))
        self.addPrimitive(lambda part: part, [Simple], Feature, "feature")
        self.addPrimitive(lambda *parts: combine("and", parts), [Simple, Feature], Feature, "and")
        self.addPrimitive(lambda *parts: combine("sequence", parts), [Simple, Simple], Simple, "sequence")
        self.addPrimitive(lambda *parts: combine("choice", parts), [Simple, Simple], Simple, "choice")
        self.addPrimitive(star, [Simple], Simple, "star")
        self.addPrimitive(option, [Simple], Simple, "option")
        # `mapping` also holds terminals by their text, where the word "star" would hide the primitive.
        self._operators = dict(self.mapping)
        self._leaves: dict[Rule, gp.Terminal] = {}
        for item in (ANY, EMPTY, *self.objects):
            self.addTerminal(item, Simple)
            self._leaves[item] = self.terminals[Simple][-1]

    def random_nodes(self, type_: type = Feature, depth: int | None = None) -> list[Any]:
        """A random subtree. `gp.generate` has no node weights, and fails on a type without terminals."""
        depth = self.depth if depth is None else depth
        if type_ is Feature:
            node = self._operators["and" if depth > 1 and dice.random() < 0.5 else "feature"]
        else:
            kind = dice.choices(self._kinds, cum_weights=self._odds)[0] if depth > 0 else "object"
            if kind not in self._operators:
                return [self._leaves[dice.choice(self.objects) if kind == "object" else Rule(kind)]]
            node = self._operators[kind]
        return [node, *(child for wanted in node.args for child in self.random_nodes(wanted, depth - 1))]

    def tree(self, rule: Rule) -> RuleTree:
        nodes: list[Any] = []
        for left, conjunct in enumerate(rule.conjuncts, 1 - len(rule.conjuncts)):
            nodes.append(self._operators["and" if left else "feature"])
            self._write(conjunct, nodes)
        return RuleTree(nodes, rule)

    def _write(self, rule: Rule, nodes: list[Any]) -> None:
        if not rule.parts:
            if rule not in self._leaves:
                self._leaves[rule] = gp.Terminal(rule, False, Simple)
            nodes.append(self._leaves[rule])
        for left, part in enumerate(rule.parts, 1 - len(rule.parts)):
            if left or len(rule.parts) == 1:
                nodes.append(self._operators[rule.kind])
            self._write(part, nodes)
