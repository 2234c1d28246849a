"""Finds the parts of a note that change the game. The rest, which only makes text, is left out of compiled play.

Such code often cannot be compiled, so it is judged by the names that it calls.
"""

import ast
from collections.abc import Iterator, Sequence

from evenhand_kernels.language.words import name_of

CHANGE_THE_GAME = {"choose", "choose_several", "all_choose", "roll", "pick", "deal_roles", "look_at", "play_on"}
CHANGE_THE_GAME |= {"end", "end_turn", "end_round", "move_to", "move_under", "move_all", "put", "fill", "shuffle"}
CHANGE_THE_GAME |= {"draw", "setattr"}
CHANGE_A_LIST = {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "add", "discard"}
CHANGE_A_LIST |= {"update", "subtract", "setdefault", "popleft", "appendleft", "popitem"}
NEW = (ast.List, ast.ListComp, ast.Dict, ast.DictComp, ast.Set, ast.SetComp)


def changing_parts(note: ast.Call, modules: Sequence[ast.Module]) -> list[ast.expr]:
    if "changing parts" not in vars(note):
        functions = [node for module in modules for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
        growing = _defaultdicts_in(modules)
        parts = [part for each in (*note.args, *(keyword.value for keyword in note.keywords)) for part in _parts(each)]
        vars(note)["changing parts"] = [
            part
            for part in parts
            if any(isinstance(node, ast.NamedExpr) for node in ast.walk(part)) or _changes(part, functions, growing)
        ]
    return list(vars(note)["changing parts"])


def _parts(node: ast.expr) -> Iterator[ast.expr]:
    """What a text is put together from, in order."""
    match node:
        case ast.JoinedStr(values):
            yield from (part for each in values for part in _parts(each))
        case ast.FormattedValue(value) | ast.Call(ast.Name("str"), [value]):
            yield from _parts(value)
        case ast.Call(ast.Attribute(ast.Constant(str()), "format"), values, []) | ast.BinOp(
            ast.Constant(str()), ast.Mod(), ast.Tuple(values)
        ):
            yield from (part for each in values for part in _parts(each))
        case ast.BinOp(left, ast.Add(), right) | ast.BinOp(ast.Constant(str()) as left, ast.Mod(), right):
            yield from (*_parts(left), *_parts(right))
        case _:
            yield node


def _defaultdicts_in(modules: Sequence[ast.Module]) -> set[str]:
    """The names of all that may be one, or hold one. Reading one adds the key."""
    nodes, names = [node for module in modules for node in ast.walk(module)], {"defaultdict"}
    if names.isdisjoint(map(name_of, nodes)):
        return set()
    parameters = {each.name: each.args.args for each in nodes if isinstance(each, ast.FunctionDef)}
    gifts: list[tuple[ast.AST, ast.AST]] = []  # a target and its value
    for node in nodes:
        match node:
            case ast.Assign(targets, value):
                gifts += [(target, value) for target in targets]
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value) | ast.For(target, value):
                gifts.append((target, value))
            case ast.Call(callee, given) if name_of(callee) in parameters:
                gifts += zip(reversed(parameters[name_of(callee)]), reversed(given), strict=False)
            case ast.FunctionDef(name):
                gifts += [(ast.Name(name), each) for each in ast.walk(node) if isinstance(each, ast.Return)]
    while more := {_label(target) for target, value in gifts if names & {*map(name_of, ast.walk(value))}} - {
        *names,
        "",
    }:
        names |= more
    return names


def _label(node: ast.AST) -> str:
    return node.arg if isinstance(node, ast.arg) else name_of(node)


def _changes(code: ast.AST, functions: Sequence[ast.FunctionDef], growing: set[str]) -> bool:
    nodes = list(ast.walk(code))
    made = [each.targets[0] for each in nodes if isinstance(each, ast.Assign) and isinstance(each.value, NEW)]
    own = {each.id for each in made if isinstance(each, ast.Name)}
    for node in nodes:
        match node:
            case ast.Subscript(owner) if name_of(owner) in growing:
                pass
            case ast.Attribute(owner, _, ast.Store()) | ast.Subscript(owner, _, ast.Store() | ast.Del()):
                pass
            case ast.Call(ast.Attribute(owner, name)) if name in CHANGE_A_LIST:
                pass
            case _:
                continue
        if getattr(owner, "id", None) not in own:
            return True
    names = {name_of(each.func) for each in nodes if isinstance(each, ast.Call)}
    others = [each for each in functions if each.name not in names]
    return bool(names & CHANGE_THE_GAME) or any(
        _changes(each, others, growing) for each in functions if each.name in names
    )
