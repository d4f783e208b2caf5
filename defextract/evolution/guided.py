"""GP operators that take their material from the examples that the model gets wrong.

Among thousands of objects, a blind edit almost never makes a rule that matches anything.
"""

from collections.abc import Callable

from defextract.evolution.dice import dice
from defextract.evolution.grammar import Grammar, RuleTree
from defextract.evolution.residuals import ResidualProblem
from defextract.rules.simplifying import simplify, smaller_rules
from defextract.rules.tree import (
    ANY,
    END,
    GAP,
    NP,
    START,
    TERM,
    TOKEN_KINDS,
    Rule,
    combine,
    option,
    star,
    term,
)

Steps = list[Rule]


def fragment_tree(pset: Grammar, problem: ResidualProblem) -> RuleTree:
    """A few neighbouring tokens of a wrongly scored example, or a set of words that lean the same way."""
    sign = dice.choice((1, -1))
    if dice.random() < 0.08:
        return pset.tree(simplify(combine("choice", problem.leaning_words(sign, dice.randint(2, 16)))))
    return pset.tree(simplify(_fragment(problem, problem.wrong_example(sign))))


def guided_mutation(individual: RuleTree, pset: Grammar, problem: ResidualProblem) -> tuple[RuleTree]:
    rule = simplify(individual.rule)
    chance = dice.random()
    if chance < 0.12:
        rule = dice.choice([*smaller_rules(rule)] or [rule])
    elif chance < 0.37 and rule.kind != "and" and problem.table.facts is None:
        # Phrases that are each too rare to earn a weight can share one.
        sign = problem.served_example(rule)[1]
        rule = combine("choice", [rule, problem.leaning_rule(sign) or _fragment(problem, problem.wrong_example(sign))])
    elif chance < (0.45 if problem.table.facts is None else 0.32):
        row = problem.served_example(rule)[0]
        facts = problem.facts(row)
        extra = term([dice.choice(facts)]) if facts and dice.random() < 0.8 else _fragment(problem, row)
        rule = combine("and", [rule, extra])
    else:
        conjuncts = list(rule.conjuncts)
        at = dice.randrange(len(conjuncts))
        edit = dice.choices(_EDITS, _EDIT_ODDS)[0]
        conjuncts[at] = combine("sequence", edit(list(conjuncts[at].steps), rule, problem))
        rule = combine("and", conjuncts)
    return (pset.tree(simplify(rule)),)


def _describe(problem: ResidualProblem, ids: list[int], at: int) -> Rule:
    """One of the objects that a token satisfies; beyond either end, that end."""
    if not 0 <= at < len(ids):
        return START if at < 0 else END
    items, odds = problem.descriptions(ids[at])
    return dice.choices(items, odds)[0] if items else ANY


def _fragment(problem: ResidualProblem, row: int) -> Rule:
    ids, facts = problem.token_ids(row), problem.facts(row)
    if facts and dice.random() < 0.85:
        centre = ids.index(0)
        first, last = (
            centre - dice.choice((0, 0, 0, 1, 1, 2, 3)),
            centre + dice.choice((0, 0, 0, 1, 1, 2, 3)),
        )
    elif dice.random() < 0.5:
        return _skeleton(problem, ids)
    else:
        first = dice.randint(-1, max(len(ids) - 1, 0))
        last = first + dice.choice((0, 1, 1, 1, 2, 2, 3))
    steps = [_describe(problem, ids, at) for at in range(max(first, -1), min(last, len(ids)) + 1)]
    chosen = term(dice.sample(facts, min(len(facts), dice.choice((0, 1, 1, 2)) + (len(steps) == 1))))
    return combine("sequence", [chosen if step == TERM else step for step in steps])


def _skeleton(problem: ResidualProblem, ids: list[int]) -> Rule:
    """A fragment in which each noun phrase is one step, so that it spans the frame of a definition."""
    at = -1 if dice.random() < 0.25 else dice.randrange(len(ids) + 1)
    steps: Steps = []
    for _ in range(dice.randint(2, 5)):
        end = problem.phrase_end(ids, at) if at >= 0 else at
        steps.append(NP if end > at else _describe(problem, ids, at))
        if (at := max(end, at + 1)) > len(ids):
            break
    return combine("sequence", steps)


def _place(step: Rule, problem: ResidualProblem, ids: list[int]) -> int | None:
    """A place in an example where a step of a rule holds."""
    if step in (START, END):
        return -1 if step == START else len(ids)
    wanted = {TERM if leaf.kind == "term" else leaf for leaf in step.leaves()}
    places = [at for at, token in enumerate(ids) if not wanted.isdisjoint(problem.descriptions(token)[0])]
    return dice.choice(places) if places else None


def _extend(steps: Steps, rule: Rule, problem: ResidualProblem) -> Steps:
    """Add what stands next to the match, or further along, in an example that the rule helps."""
    ids = problem.token_ids(problem.served_example(rule)[0])
    way = dice.choice((1, -1))
    at = _place(steps[-1 if way == 1 else 0], problem, ids)
    if at is None:
        return steps
    distance, between = dice.choice(
        [(1, []), (1, []), (1, []), (2, [ANY]), (2, [option(ANY)]), (dice.randint(2, 10), [GAP])]
    )
    if way == 1 and dice.random() < 0.5 and (end := problem.phrase_end(ids, at + 1)) > at + 1:
        distance, between = end - at, [NP]
    added = [*between, _describe(problem, ids, at + way * distance)]
    return steps + added if way == 1 else added[::-1] + steps


def _widen(steps: Steps, rule: Rule, problem: ResidualProblem) -> Steps:
    """Let one step also accept what stands in its place in an example that is still wrong."""
    index = dice.randrange(len(steps))
    step, sign = steps[index], problem.served_example(rule)[1]
    if any(leaf.kind == "term" for leaf in step.leaves()):
        return steps
    neighbours = [at for at in (index - 1, index + 1) if 0 <= at < len(steps) and steps[at] != GAP]
    extra = []
    for _ in range(4 if neighbours else 0):
        ids, beside = problem.token_ids(problem.wrong_example(sign)), dice.choice(neighbours)
        if (at := _place(steps[beside], problem, ids)) is not None:
            extra = [_describe(problem, ids, at + index - beside)]
            break
    extra = extra or problem.leaning_words(sign, dice.randint(1, 3))
    if step.kind in ("star", "option"):
        steps[index] = step._replace(parts=(combine("choice", [*step.parts, *extra]),))
    else:
        steps[index] = combine("choice", [step, *extra])
    return steps


def _redescribe(steps: Steps, rule: Rule, problem: ResidualProblem) -> Steps:
    """Name a token another way, such as by its tag for its word; give a term another of its facts."""
    row, index = problem.served_example(rule)[0], dice.randrange(len(steps))
    if steps[index].kind == "term" and (facts := problem.facts(row)):
        kept = steps[index].value.split()
        steps[index] = term([*dice.sample(kept, max(len(kept) - 1, 0)), dice.choice(facts)])
    elif (at := _place(steps[index], problem, ids := problem.token_ids(row))) is not None:
        steps[index] = _describe(problem, ids, at)
    return steps


def _loosen(steps: Steps, rule: Rule, problem: ResidualProblem) -> Steps:
    """Make an inner step optional or repeated, or let something stand between two steps."""
    if len(steps) < 2:
        return _widen(steps, rule, problem)
    index = dice.randrange(1, len(steps))
    if index < len(steps) - 1 and steps[index].kind in TOKEN_KINDS - {"term"} and dice.random() < 0.4:
        steps[index] = dice.choice([option(steps[index]), star(steps[index]), NP])
        return steps
    ids = problem.token_ids(problem.wrong_example(problem.served_example(rule)[1]))
    at = _place(steps[index], problem, ids)
    seen = ANY if at is None else _describe(problem, ids, at - 1)
    steps.insert(index, dice.choice([GAP, option(ANY), option(NP), option(seen), option(seen), star(seen)]))
    return steps


_EDITS: list[Callable[[Steps, Rule, ResidualProblem], Steps]] = [_extend, _widen, _redescribe, _loosen]
_EDIT_ODDS = [3, 5, 1.5, 2]
