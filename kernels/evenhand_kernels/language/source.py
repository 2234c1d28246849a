"""The designer's own code: its modules, and the syntax of each."""

import ast
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

LIBRARIES = [Path(__file__).parents[1], *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib"))]


@dataclass(frozen=True)
class Source:
    file: str
    syntax: ast.Module
    names: dict[str, Any]  # its globals


def sources_of(game_class: type, names: dict[str, Any]) -> list[Source]:
    """The game's file, whose globals are `names`, and those of the designer's that it imports."""
    scopes = {names["__file__"]: names}
    waiting = [game_class, *names.values()]
    for value in waiting:
        for scope in _scopes_behind(value):
            file = scope.get("__file__")
            if file and file not in scopes and not _is_library(scope):
                scopes[file] = scope
                waiting += scope.values()
    return [Source(file, ast.parse(Path(file).read_bytes(), file), scope) for file, scope in scopes.items()]


def _scopes_behind(value: object) -> Iterator[dict[str, Any]]:
    if type(value) is ModuleType:
        yield vars(value)
    elif isinstance(value, FunctionType):
        yield value.__globals__
    elif isinstance(value, type):
        for base in value.__mro__:
            yield from (each.__globals__ for each in vars(base).values() if isinstance(each, FunctionType))


def _is_library(scope: dict[str, Any]) -> bool:
    package = str(scope.get("__name__")).partition(".")[0]
    path = Path(scope["__file__"])
    return (
        package in ("evenhand", *sys.stdlib_module_names)
        or any(map(path.is_relative_to, LIBRARIES))
        or path.suffix != ".py"
    )
