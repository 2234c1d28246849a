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
        parts = [part for each in (*note.args, *(keyword.value for keyword in note.keywords)) for part in _parts(each)]
        vars(note)["changing parts"] = [
            part
            for part in parts
            if any(isinstance(node, ast.NamedExpr) for node in ast.walk(part)) or _changes(part, functions)
        ]
    return list(vars(note)["changing parts"])


def _parts(node: ast.expr) -> Iterator[ast.expr]:
    """What a text is put together from, in order."""
    match node:
        case ast.JoinedStr(values):
            yield from (part for each in values for part in _parts(each))
        case ast.FormattedValue(value) | ast.Call(ast.Name("str"), [value]):
            yield from _parts(value)
        case ast.BinOp(left, ast.Add(), right):
            yield from (*_parts(left), *_parts(right))
        case _:
            yield node


def _changes(code: ast.AST, functions: Sequence[ast.FunctionDef]) -> bool:
    nodes = list(ast.walk(code))
    made = [each.targets[0] for each in nodes if isinstance(each, ast.Assign) and isinstance(each.value, NEW)]
    own = {each.id for each in made if isinstance(each, ast.Name)}
    for node in nodes:
        match node:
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
    return bool(names & CHANGE_THE_GAME) or any(_changes(each, others) for each in functions if each.name in names)
