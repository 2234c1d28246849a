"""Rewrites the author's rules, for plain Python alone, so that a silent mistake raises on its own line."""

import ast
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from evenhand_kernels.checks.fault import Breach
from evenhand_kernels.compiler.diagnosis import KEEP_IN_STATE
from evenhand_kernels.core.rule import Rule, is_rule
from evenhand_kernels.model.fingerprint import reached_from
from evenhand_kernels.model.game import Game
from evenhand_kernels.model.source import authors_rules, definition_of, place_of, syntax_of

LUCK_MODULES = ("random", "numpy.random", "secrets", "time")
OUTSIDE_LUCK = (
    "This takes randomness from outside the given stream, so the same seed would not give the same game. "
    "Use `below(chance, n)`, `shuffle`, `draw` or `pick`, with the `chance` or `luck` that the rule is given."
)
GLOBAL = f"A change to a global {KEEP_IN_STATE}"
NEGATIVE = " NOBODY, NOTHING and a `draw` from an empty pile are all -1. To wrap round on purpose, use `%`."


class Tripwires:
    def __init__(self, game: Game) -> None:
        self.certain: list[Breach] = []  # lines that are wrong whether or not a game reaches them
        self._tables = [each for rule in game.rules for each in reached_from(rule) if isinstance(each, np.ndarray)]
        self._code: dict[FunctionType, CodeType] = {}
        rules = authors_rules(*game.rules)
        for file in dict.fromkeys(each.__code__.co_filename for each in rules):
            self._rewrite(file, [each for each in rules if each.__code__.co_filename == file])

    def _rewrite(self, file: str, rules: list[FunctionType]) -> None:
        module = syntax_of(file)
        for each in rules:
            definition = definition_of(each, module)
            _Rewriter(each, definition, self.certain).visit(definition)
        whole = compile(ast.fix_missing_locations(module), file, "exec", dont_inherit=True)
        rewritten = {(code.co_qualname, code.co_firstlineno): code for code in _code_in(whole)}
        for each in rules:
            self._code[each] = rewritten.get((each.__code__.co_qualname, each.__code__.co_firstlineno), each.__code__)
            each.__globals__.update({wire.__name__: wire for wire in (_Indexed, _compared_with_text, _forbidden)})

    @contextmanager
    def laid(self) -> Iterator[None]:
        """Nothing may be compiled while this lasts."""
        with ExitStack() as undo:
            for function, code in self._code.items():
                undo.callback(setattr, function, "__code__", function.__code__)
                function.__code__ = code
            for table in self._tables:
                undo.enter_context(read_only(table))
            yield


@contextmanager
def read_only(array: Any) -> Iterator[None]:
    before, array.flags.writeable = array.flags.writeable, False
    try:
        yield
    finally:
        array.flags.writeable = before


def _code_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _code_in(constant)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: FunctionType, definition: ast.AST, certain: list[Breach]) -> None:
        self.function, self.definition, self.certain = function, definition, certain

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        from_the_end = any(isinstance(each, ast.UnaryOp) and isinstance(each.op, ast.USub) for each in indices)
        words = ast.unparse(node)
        self.generic_visit(node)
        node.value = _call(_Indexed, node, node.value, ast.Constant(words), ast.Constant(from_the_end))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if _is_text(node.comparators[0]):
            node.left = _call(_compared_with_text, node, node.left)
        elif _is_text(node.left):
            node.comparators[0] = _call(_compared_with_text, node, node.comparators[0])
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        return self._forbid(node, OUTSIDE_LUCK) if self._is_outside_luck(node.func) else self.generic_visit(node)

    def visit_Global(self, node: ast.Global) -> ast.AST | list[ast.AST]:
        names = [each for each in ast.walk(self.definition) if isinstance(each, ast.Name) and each.id in node.names]
        if any(isinstance(each.ctx, ast.Store) for each in names):
            return [node, ast.copy_location(ast.Expr(self._forbid(node, GLOBAL)), node)]
        return node

    def _forbid(self, node: ast.AST, problem: str) -> ast.expr:
        self.certain.append(Breach(problem, place_of(self.function, node)))
        return _call(_forbidden, node, ast.Constant(problem))

    def _is_outside_luck(self, callee: ast.expr) -> bool:
        """Whether this names something of a module of random numbers, or a method of such a thing."""
        found = self._global_named(callee)
        homes = getattr(found, "__module__", None), type(getattr(found, "__self__", None)).__module__
        return not is_rule(found) and any(
            f"{home}.".startswith(f"{module}.") for home in homes for module in LUCK_MODULES
        )

    def _global_named(self, node: ast.expr) -> object:
        if isinstance(node, ast.Attribute):
            return getattr(self._global_named(node.value), node.attr, None)
        is_global = isinstance(node, ast.Name) and node.id not in self.function.__code__.co_varnames
        return self.function.__globals__.get(ast.unparse(node)) if is_global else None


def _call(wire: Rule, at: ast.AST, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(wire.__name__, ast.Load()), list(arguments), []), at)


def _is_text(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        return any(map(_is_text, node.elts))
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _forbidden(problem: str) -> None:
    raise Breach(problem)


def _compared_with_text(value: object) -> object:
    if isinstance(value, int | float | np.number | np.ndarray):
        raise Breach(
            "A number is compared with text, and is never equal to it. A choice is held as its number: "
            'with `Mode = Names("slow", "fast")`, compare with `Mode.fast`.'
        )
    return value


class _Indexed:
    """Stands for what is being indexed. Bounds checking lets -1 through, as the last place."""

    def __init__(self, target: Any, words: str, from_the_end: bool) -> None:
        self.target, self.words, self.from_the_end = target, words, from_the_end

    def __getitem__(self, index: Any) -> Any:
        return self.target[self._checked(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.target[self._checked(index)] = value

    def __delitem__(self, index: Any) -> None:
        del self.target[self._checked(index)]

    def _checked(self, index: Any) -> Any:
        target = self.target
        shape = (len(target),) if isinstance(target, (list, tuple)) else getattr(target, "shape", ())
        if type(index) is int and shape and 0 <= index < shape[0]:
            return index
        for each, size in zip(index if isinstance(index, tuple) else (index,), shape, strict=False):
            if each is None or each is Ellipsis:
                break
            if isinstance(each, int | np.integer) and not -size * self.from_the_end <= each < size:
                raise Breach(
                    f"An index is out of bounds in `{self.words}`: it is {each}, and there are {size} places, "
                    f"numbered from 0.{NEGATIVE if each < 0 else ''}"
                )
        return index
