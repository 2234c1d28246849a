"""Shows from a game's text that the order of a sheet's rows changes no odds. What is in doubt counts against that."""

import ast
from collections.abc import Collection, Iterator

from evenhand_kernels.language.sheet_uses import SheetUses
from evenhand_kernels.language.words import name_of

SUMMING_UP = {"len", "sum", "any", "all", "min", "max", "sorted", "range"}  # given a list and nothing else
CHOOSING = {"pick", "choose", "deal_roles"}
COPYING = {"list", "tuple", "set", "reversed", "sorted", "highest"}
ADDING = {"fill", "put", "append", "extend"}
READING = SUMMING_UP | COPYING | {"abs", "int", "str", "count", "get", "getattr", "values"}
READING |= {"join", "lower", "startswith"}


class RowOrder:
    def __init__(self, uses: SheetUses, names_differ: bool) -> None:
        self._uses, self._parents, self._names_differ = uses, uses.parents, names_differ
        self._functions = [node for node in uses.nodes if isinstance(node, ast.FunctionDef)]

    def is_ignored(self) -> bool:
        return all(self._is_ignored_in(use, ()) for use in self._uses.as_a_field())

    def _is_ignored_in(self, cards: ast.AST, followed: Collection[str]) -> bool:
        """`cards` gives a list in the order of the rows, which has been through the variables that are `followed`."""
        if self._is_only_noted(cards):
            return True
        parent = self._parents[cards]
        match parent:
            case ast.Call(function) if function is cards:
                return True
            case ast.Call(function, [first, *more], keywords) if first is cards and self._is_built_in(function):
                name = name_of(function)
                if name in CHOOSING or (name in SUMMING_UP and not more and not keywords):
                    return True
                if name in ADDING:
                    return self._is_shuffled(self._parents[parent])
                if name == "next":
                    return self._names_differ and _looks_up_a_name(cards)
                return name in COPYING and self._only_reads(parent) and self._is_ignored_in(parent, followed)
            case ast.comprehension() if isinstance(made := self._parents[parent], ast.ListComp | ast.GeneratorExp):
                return self._only_reads(made) and self._is_ignored_in(made, followed)
            case ast.BinOp():
                return self._is_ignored_in(parent, followed)
            case ast.Starred() if isinstance(made := self._parents[parent], ast.List):
                return self._is_ignored_in(made, followed)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [last]):
                return last is cards
            case ast.If() | ast.While() | ast.UnaryOp():
                return True
            case ast.For():
                return self._is_shuffled(parent)
            case ast.Subscript():
                return self._has_one_item(cards)
            case ast.Assign([ast.Name(name)]):
                scope = self._scope_of(parent)
                if any(isinstance(node, ast.Global | ast.Nonlocal) for node in scope):
                    return False
                uses = [] if name in followed else _reads_of(name, scope)
                return all(self._is_ignored_in(use, {*followed, name}) for use in uses)
        return False

    def _statement_of(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self._parents[node]
        return node

    def _is_only_noted(self, cards: ast.AST) -> bool:
        match self._statement_of(cards):
            case ast.Expr(ast.Call(ast.Attribute(_, "note") as method, [text])) if self._is_built_in(method):
                return self._only_reads(text)
        return False

    def _has_one_item(self, cards: ast.AST) -> bool:
        """Whether it stands in the line below `if len(cards) == 1:`, but for notes."""
        test, node = f"len({ast.unparse(cards)}) == 1", self._statement_of(cards)
        above = self._parents[node]
        if not isinstance(above, ast.If) or ast.unparse(above.test) != test or node not in above.body:
            return False
        return all(map(self._is_only_noted, above.body[: above.body.index(node)]))

    def _is_shuffled(self, start: ast.AST) -> bool:
        """Whether this statement only adds to piles, each of which is shuffled before anything can look at it."""
        if not isinstance(start, ast.stmt):
            return False
        parent = self._parents[start]
        block = next(part for _, part in ast.iter_fields(parent) if isinstance(part, list) and start in part)
        piles = [node.value for node in ast.walk(start) if isinstance(node, ast.Attribute) and node.attr in ADDING]
        shuffles = {f"{ast.unparse(pile)}.shuffle()" for pile in piles}
        for statement in block[block.index(start) :]:
            if not self._only_adds(statement, set(map(name_of, piles))):
                return False
            shuffles.discard(ast.unparse(statement))
            if not shuffles:
                return True
        return isinstance(parent, ast.If | ast.For) and self._is_shuffled(parent)

    def _only_adds(self, statement: ast.stmt, piles: Collection[str]) -> bool:
        """It may also shuffle. It reads none of the piles, and leaves nothing in a variable."""
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(_, name) as method, read, [])) if self._is_built_in(method):
                return name in {*ADDING, "shuffle"} and self._reads_none(piles, *read)
            case ast.If(test, body, orelse) if self._reads_none(piles, test):
                return all(self._only_adds(each, piles) for each in body + orelse)
            case ast.For(ast.Name(name), items, body, []) if self._reads_none(piles, items):
                return self._stays_in_loops(name, statement) and all(self._only_adds(each, piles) for each in body)
        return False

    def _reads_none(self, piles: Collection[str], *values: ast.AST) -> bool:
        names = (name_of(node) for value in values for node in self._reached_from(value))
        return all(map(self._only_reads, values)) and not any(name in piles for name in names)

    def _stays_in_loops(self, name: str, loop: ast.AST) -> bool:
        """After its loop, a variable still holds the last item."""
        scope = self._scope_of(loop)
        loops = (
            node for node in scope if isinstance(node, ast.For | ast.comprehension) and name_of(node.target) == name
        )
        inside = {
            node for each in loops for node in ast.walk(each if isinstance(each, ast.For) else self._parents[each])
        }
        return inside.issuperset(_reads_of(name, scope))

    def _only_reads(self, value: ast.AST) -> bool:
        for node in self._reached_from(value):
            match node:
                case ast.Call(function) if self._is_built_in(function) and name_of(function) not in READING:
                    return False
                case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                    return False
                case ast.AugAssign() | ast.NamedExpr() | ast.Global() | ast.Nonlocal():
                    return False
        return True

    def _reached_from(self, value: ast.AST) -> Iterator[ast.AST]:
        """Its nodes, and those of the designer's functions that it may call."""
        roots = [value]
        for root in roots:
            for node in ast.walk(root):
                roots += [each for each in self._functions if each.name == name_of(node) and each not in roots]
                yield node

    def _is_built_in(self, function: ast.expr) -> bool:
        return all(each.name != name_of(function) for each in self._functions)

    def _scope_of(self, node: ast.AST) -> list[ast.AST]:
        return list(ast.walk(self._uses.function_round(node) or node))


def _reads_of(name: str, nodes: Collection[ast.AST]) -> list[ast.Name]:
    return [node for node in nodes if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)]


def _looks_up_a_name(node: ast.AST) -> bool:
    match node:
        case ast.GeneratorExp(_, [ast.comprehension(ast.Name(card), _, [ast.Compare(left, [ast.Eq()], [right])])]):
            return ast.unparse(left) == f"{card}.name" and not _reads_of(card, list(ast.walk(right)))
    return False
