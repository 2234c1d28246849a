"""Tells apart the variables that share a name, so that `choice` may be a card in one place and a player in the next.

Assignments belong to one variable if some use can see either of them.
"""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Definition = ast.FunctionDef | ast.Lambda
Reach = dict[str, frozenset["Variable"]] | None  # the assignments that each name may have; None where play cannot come


@dataclass(eq=False)
class Variable:
    name: str
    owner: Definition
    assignments: int = 1
    may_be_unset: bool = False
    merged_into: "Variable | None" = None

    @property
    def whole(self) -> "Variable":
        return self.merged_into.whole if self.merged_into else self

    def merge(self, other: "Variable") -> None:
        mine, theirs = self.whole, other.whole
        if mine is not theirs:
            theirs.merged_into = mine
            mine.assignments += theirs.assignments
            mine.may_be_unset |= theirs.may_be_unset


class Variables:
    """Those of one function, and of the functions and lambdas within it."""

    def __init__(self, function: Definition) -> None:
        self._of: dict[ast.AST, Variable] = {}
        self._unset: dict[tuple[Definition, str], Variable] = {}
        self._within: dict[ast.AST, list[Variable]] = {}
        self._reach: Reach = {}
        self._jumps: list[dict[type, Reach]] = []
        self._late: dict[Definition, tuple[Definition, ...]] = {}
        self._also_seen: dict[Definition, set[Variable]] = {}  # those not yet set, and those of a comprehension
        self._owners: tuple[Definition, ...] = ()
        self._named: set[Variable] = set()  # by a statement, and not by a comprehension
        self._function(function)
        while self._late:
            self._late_function(*self._late.popitem())

    def of(self, node: ast.AST) -> Variable | None:
        """None for a global."""
        return self._of[node].whole if node in self._of else None

    def within(self, node: ast.AST) -> list[Variable]:
        if node not in self._within:
            self._within[node] = list(dict.fromkeys(found for each in ast.walk(node) if (found := self.of(each))))
        return self._within[node]

    def _function(self, function: Definition) -> None:
        outside, self._owners = (self._reach, self._owners), (*self._owners, function)
        body = function.body if isinstance(function.body, list) else [function.body]
        unset = {
            name: self._unset.setdefault((function, name), Variable(name, function, 0, True))
            for name in _assigned(body)
        }
        self._reach = {**(self._reach or {}), **{name: frozenset([each]) for name, each in unset.items()}}
        given = function.args
        for parameter in filter(None, (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs)):
            self._assign(parameter, parameter.arg)
        self._all(body)
        self._reach, self._owners = outside

    def _late_function(self, function: Definition, owners: tuple[Definition, ...]) -> None:
        """It may be called at any time, and so can see every assignment of the functions around it."""
        self._reach, self._owners = {}, owners
        for owner in owners:
            own = [each for each in self._named | self._also_seen[function] if each.owner is owner]
            self._reach |= {
                name: frozenset(each for each in own if each.name == name) for name in {each.name for each in own}
            }
        self._function(function)

    def _assign(self, node: ast.AST, name: str, named: bool = True) -> None:
        variable = self._of.setdefault(node, Variable(name, self._owners[-1]))
        self._named |= {variable} if named else set()
        if self._reach is not None:
            self._reach = self._reach | {name: frozenset([variable])}

    def _use(self, node: ast.Name) -> None:
        for variable in (self._reach or {}).get(node.id, ()):
            self._of.setdefault(node, variable).merge(variable)

    def _all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self._visit(node)

    def _branches(self, *branches: Sequence[ast.AST]) -> None:
        before, after = self._reach, []
        for branch in branches:
            self._reach = before
            self._all(branch)
            after.append(self._reach)
        self._reach = _either(*after)

    def _visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(name, ast.Store()):
                self._assign(node, name)
            case ast.Name():
                self._use(node)
            case ast.AugAssign(ast.Name(name) as target, _, value):
                self._use(target)
                self._visit(value)
                self._assign(node, name)
                self._of.setdefault(target, self._of[node]).merge(self._of[node])
            case ast.FunctionDef() | ast.Lambda():
                if isinstance(node, ast.FunctionDef):
                    self._assign(node, node.name)
                self._late[node] = self._owners
                reaching = (each for own in (self._reach or {}).values() for each in own)
                self._also_seen.setdefault(node, set()).update(each for each in reaching if each not in self._named)
            case ast.Call(function, arguments, keywords):
                for each in (function, *arguments, *(keyword.value for keyword in keywords)):
                    self._argument(each)
            case ast.Assign(targets, value):
                self._all([value, *targets])
            case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value):
                self._all([value, target] if value else [])
            case ast.If(test, then, otherwise):
                self._visit(test)
                self._branches(then, otherwise)
            case ast.IfExp(test, then, otherwise):
                self._visit(test)
                self._branches([then], [otherwise])
            case ast.BoolOp(_, [first, *rest]):
                self._visit(first)
                self._branches(*(rest[:count] for count in range(len(rest) + 1)))
            case ast.Match(subject, cases):
                self._visit(subject)
                self._cases(cases)
            case ast.MatchOr(patterns):
                self._branches(*([each] for each in patterns))
            case ast.MatchAs(pattern, str(name)):
                self._all([pattern])
                self._assign(node, name)
            case ast.While() | ast.For():
                self._loop(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self._comprehension(node)
            case ast.Break() | ast.Continue():
                self._jumps[-1][type(node)] = _either(self._jumps[-1].get(type(node)), self._reach)
                self._reach = None
            case _:
                self._all(ast.iter_child_nodes(node))
                self._reach = None if isinstance(node, ast.Return | ast.Raise) else self._reach

    def _argument(self, node: ast.expr) -> None:
        """A lambda that is passed is called before the variables that it uses can change."""
        if isinstance(node, ast.Lambda):
            self._all(node.args.defaults)
            self._function(node)
        else:
            self._visit(node)

    def _cases(self, cases: Sequence[ast.match_case]) -> None:
        after = []
        for case in cases:
            before = self._reach
            self._all([case.pattern, case.guard])
            missed = _either(before, self._reach) if case.guard else before
            self._all(case.body)
            after.append(self._reach)
            self._reach = missed
        self._reach = _either(self._reach, *after)

    def _loop(self, loop: ast.While | ast.For) -> None:
        self._all([loop.iter] if isinstance(loop, ast.For) else [])
        self._jumps.append({})
        for _ in range(2):  # the second time, with what the first has assigned
            top = self._reach
            self._visit(loop.test if isinstance(loop, ast.While) else loop.target)
            done = self._reach if isinstance(loop, ast.While) else top
            self._all(loop.body)
            self._reach = _either(top, self._reach, self._jumps[-1].get(ast.Continue))
        broken = self._jumps.pop().get(ast.Break)
        endless = isinstance(loop, ast.While) and isinstance(loop.test, ast.Constant) and loop.test.value
        self._reach = None if endless else done
        self._all(loop.orelse)
        self._reach = _either(self._reach, broken)

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> None:
        targets = [[each for each in ast.walk(loop.target) if isinstance(each, ast.Name)] for loop in node.generators]
        own = {each.id for names in targets for each in names}
        for _ in range(2):
            before = self._reach
            for loop, names in zip(node.generators, targets, strict=True):
                self._visit(loop.iter)
                for each in names:
                    self._assign(each, each.id, named=False)
                self._all(loop.ifs)
            self._all([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
            self._reach = (
                _either(before, {name: each for name, each in (self._reach or {}).items() if name not in own})
                if before is not None
                else None
            )


def _either(*reaches: Reach) -> Reach:
    live = [each for each in reaches if each is not None]
    names = {name for each in live for name in each}
    return {name: frozenset().union(*(each.get(name, ()) for each in live)) for name in names} if live else None


def _assigned(nodes: Iterable[ast.AST]) -> Iterable[str]:
    """The names that a function's own statements assign to."""
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.MatchAs(_, str(name)) | ast.FunctionDef(name):
                yield name
            case ast.comprehension(_, source, conditions):
                yield from _assigned([source, *conditions])
            case ast.Lambda():
                pass
            case _:
                yield from _assigned(ast.iter_child_nodes(node))
