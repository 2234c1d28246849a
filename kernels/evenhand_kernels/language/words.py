"""Which words can reach a place in the rules, judged from their text.

Results have fixed categories, so a game's ends, roles and verbs must be known before it is played. Words are followed
by name alone, which may find too many, but does not need the rules to be of a kind that can be compiled.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any

from evenhand_kernels.language.cards import Card
from evenhand_kernels.language.referee import OTHER, label
from evenhand_kernels.language.source import Source

# These give back some of what they are given, or of what they are called on.
PASS_ON_ARGUMENTS = {"choose", "choose_several", "pick", "highest", "list", "tuple", "set", "sorted", "reversed"}
PASS_ON_ARGUMENTS |= {"min", "max", "next", "zip", "enumerate", "dict"}
PASS_ON_CONTENTS = {"pop", "get", "keys", "values", "items", "copy"}
ADD_TO = {"append", "extend", "add", "insert", "setdefault"}
CHOICES = ("choose", "choose_several", "all_choose")


class WordFlow:
    def __init__(self, sources: Sequence[Source], known: Iterable[tuple[str, Any]]) -> None:
        """`known` holds the values that names are known to take: constants, options and the fields of cards."""
        self.nodes = [(source.file, node) for source in sources for node in _in_order(source.syntax)]
        self._known: dict[str, list[Any]] = defaultdict(list)
        self._given: dict[str, list[ast.expr]] = defaultdict(list)
        self._functions = {node.name: node for _, node in self.nodes if isinstance(node, ast.FunctionDef)}
        self._fields = {node.name: _fields_of(node) for _, node in self.nodes if isinstance(node, ast.ClassDef)}
        for name, value in known:
            self._known[name].append(value)
        for _, node in self.nodes:
            self._note(node)

    def calls(self, *names: str) -> list[ast.Call]:
        return [node for _, node in self.nodes if isinstance(node, ast.Call) and name_of(node.func) in names]

    def arguments(self, functions: Sequence[str], place: int, keyword: str) -> list[ast.expr]:
        return [found for call in self.calls(*functions) if (found := argument(call, place, keyword))]

    def is_a_collection(self, name: str) -> bool:
        """Whether `in` looks there for a whole word, and not for a part of a text."""
        return any(isinstance(each, list | tuple | set | frozenset | dict) for each in self._known.get(name, ()))

    def given_to(self, name: str) -> list[ast.expr]:
        """What is assigned to a name, or returned by a function of that name."""
        return self._given.get(name, [])

    def words(self, *nodes: ast.expr) -> list[str]:
        """In the order of the text. OTHER is among them if some cannot be told."""
        followed: set[str] = set()
        return list(dict.fromkeys(word for node in nodes for word in self._words(node, followed)))

    def names(self, node: ast.expr) -> list[str]:
        """As `words`, for a part of a field's name, whose case may be changed or which may come from an Enum."""
        match node:
            case ast.Call(ast.Attribute(inner, method), given) if hasattr(str, method) and all(map(_is_text, given)):
                found = (getattr(word, method)(*map(ast.literal_eval, given)) for word in self.names(inner))
                return [OTHER] if OTHER in self.names(inner) else list(dict.fromkeys(map(str, found)))
            case ast.Attribute(inner, "name" | "value" as part):
                enums = [each for values in self._known.values() for each in values if _is_enum([each])]
                if members := [each for enum in enums for each in enum if each.name in self.words(inner)]:
                    return list(dict.fromkeys(str(getattr(each, part)) for each in members))
            case ast.Name(name) if len(given := self.given_to(name)) == 1 and isinstance(given[0], ast.Call):
                return self.words(node) if name in map(name_of, ast.walk(given[0])) else self.names(given[0])
        return self.words(node)

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, value) | ast.AugAssign(target, _, value) | ast.NamedExpr(target, value) if (
                value
            ):
                self._assign(target, value)
            case ast.For(target, source) | ast.comprehension(target, source):
                self._assign(target, source)
            case ast.FunctionDef(name, parameters):
                self._given[name] += [
                    each.value for each in ast.walk(node) if isinstance(each, ast.Return) and each.value
                ]
                for parameter, default in zip(reversed(parameters.args), reversed(parameters.defaults), strict=False):
                    self._given[parameter.arg].append(default)
            case ast.Call(function, arguments):
                self._note_call(node, name_of(function), arguments)

    def _note_call(self, call: ast.Call, name: str, arguments: list[ast.expr]) -> None:
        if name in self._functions or name in self._fields:
            if name in self._functions:
                parameters = [each.arg for each in self._functions[name].args.args if each.arg != "self"]
            else:
                parameters = self._fields[name]
            pairs = [
                *zip(parameters, arguments, strict=False),
                *((each.arg or "", each.value) for each in call.keywords),
            ]
            for parameter, value in pairs:
                self._given[parameter].append(value)
        elif name == "deal_roles" and (roles := argument(call, 0, "roles")):
            self._given["role"].append(roles)
        elif name in ADD_TO and isinstance(call.func, ast.Attribute):
            self._given[name_of(call.func.value)] += arguments

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            paired = isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts)
            for place, each in enumerate(target.elts):
                self._assign(each, value.elts[place] if paired and isinstance(value, ast.Tuple) else value)
        elif isinstance(target, ast.Subscript):
            self._given[name_of(target)] += [target.slice, value]
        else:
            self._given[name_of(target)].append(value)

    def _words(self, node: ast.AST | None, followed: set[str]) -> Iterator[str]:
        parts: Sequence[ast.AST | None] = ()
        match node:
            case ast.Constant(str(word)):
                yield word
            case ast.Attribute(ast.Name(owner), member) if _is_enum(self._known.get(owner)):
                yield member
            case ast.Name(name) | ast.Attribute(_, name) if name not in followed:
                followed.add(name)
                yield from (word for value in self._known.get(name, ()) for word in words_in(value))
                parts = self.given_to(name)
            case ast.IfExp(_, one, other):
                parts = [one, other]
            case ast.BinOp(one, operator, other):
                joins = isinstance(operator, ast.Add | ast.Mod)
                is_text = joins and any(isinstance(getattr(each, "value", None), str) for each in (one, other))
                yield from [OTHER] * is_text
                parts = [] if is_text else [one, other]
            case ast.BoolOp(_, items) | ast.List(items) | ast.Tuple(items) | ast.Set(items):
                parts = items
            case ast.Dict(keys, values):
                parts = [*keys, *values]
            case ast.Subscript(inner) | ast.Starred(inner) | ast.NamedExpr(_, inner):
                parts = [inner]
            case ast.ListComp(inner) | ast.SetComp(inner) | ast.GeneratorExp(inner) | ast.DictComp(inner):
                parts = [inner, getattr(node, "value", None)]
            case ast.JoinedStr():
                yield OTHER
            case ast.Call():
                yield from self._words_from_call(node, followed)
        for part in parts:
            yield from self._words(part, followed)

    def _words_from_call(self, call: ast.Call, followed: set[str]) -> Iterator[str]:
        name, first = name_of(call.func), next(iter(call.args), None)
        parts: Sequence[ast.AST | None] = ()
        if name in self._functions:
            parts = [call.func]
        elif name == "all_choose":
            parts = [first.body if isinstance(first, ast.Lambda) else first]
        elif name in PASS_ON_ARGUMENTS:
            parts = call.args if name in ("zip", "min", "max", "next") else [first]
            yield from (each.arg for each in call.keywords if name == "dict" and each.arg)
        elif name in PASS_ON_CONTENTS and isinstance(call.func, ast.Attribute):
            parts = [call.func.value, *call.args[1:]]
        elif name == "str" or hasattr(str, name):
            yield OTHER
        for part in parts:
            yield from self._words(part, followed)


def words_in(value: object) -> Iterator[str]:
    if isinstance(value, str | Enum):
        yield label(value)
    elif isinstance(value, type) and issubclass(value, Enum):
        yield from map(label, value)
    elif isinstance(value, Mapping):
        yield from words_in([*value, *value.values()])
    elif isinstance(value, set | frozenset):
        yield from sorted(word for each in value for word in words_in(each))
    elif isinstance(value, list | tuple):
        yield from (word for each in value if not isinstance(each, Card) for word in words_in(each))


def argument(call: ast.Call, place: int, keyword: str) -> ast.expr | None:
    named = (each.value for each in call.keywords if each.arg == keyword)
    return call.args[place] if place < len(call.args) else next(named, None)


def name_of(node: ast.AST) -> str:
    """The last name in `player.hand` or `self.stock[kind]`."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Subscript(inner) | ast.Starred(inner):
            return name_of(inner)
    return ""


def _fields_of(owner: ast.ClassDef) -> list[str]:
    """The names of what a class is called with."""
    for each in owner.body:
        if isinstance(each, ast.FunctionDef) and each.name == "__init__":
            return [parameter.arg for parameter in each.args.args[1:]]
    return [name_of(each.target) for each in owner.body if isinstance(each, ast.AnnAssign)]


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _is_enum(values: list[Any] | None) -> bool:
    return any(isinstance(each, type) and issubclass(each, Enum) for each in values or ())


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _in_order(child)
