"""A game's code without what only a reader sees: comments, layout, docstrings, and the words about the game."""

import ast
import functools
from collections.abc import Sequence

ABOUT = ("title", "summary", "credit", "assumptions", "__doc__")


@functools.lru_cache(maxsize=256)
def without_wording(source: bytes) -> bytes:
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError):
        return source
    nodes = list(ast.walk(module))
    unread = unread_words(nodes)
    for node in nodes:
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and "__doc__" in unread:
            node.body = [each for each in node.body if not _is_text(each) and not isinstance(each, ast.Pass)]
        if isinstance(node, ast.ClassDef) and any(ast.unparse(base).endswith("Game") for base in node.bases):
            node.body = [each for each in node.body if not _sets(each, unread)]
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("About"):
            node.keywords = [each for each in node.keywords if each.arg not in unread]
    return ast.unparse(module).encode(errors="backslashreplace")


def unread_words(nodes: Sequence[ast.AST]) -> set[str]:
    """The names of the words about the game that this code never reads. Rules that read one may depend on it."""
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    read = {node.attr for node in nodes if isinstance(node, ast.Attribute) and id(node) not in called}
    read |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    return set(ABOUT) - read


def _is_text(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


def _sets(statement: ast.stmt, names: set[str]) -> bool:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name in names
    return False
