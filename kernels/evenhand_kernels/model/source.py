"""The author's own source, as against evenhand's and the libraries': its functions, their syntax and their lines."""

import ast
import functools
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from traceback import FrameSummary
from types import FunctionType

from evenhand_kernels.core.rule import KERNELS, Rule, is_rule
from evenhand_kernels.model.fingerprint import reached_from

NOT_AUTHORS = (KERNELS, *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")))


@dataclass(frozen=True)
class Place:
    file: str
    line: int

    def __str__(self) -> str:
        lines = Path(self.file).read_bytes().splitlines()[self.line - 1 : self.line]
        return f"{self.file}, line {self.line}:\n    {b''.join(lines).decode(errors='replace').strip()}"


@functools.lru_cache(maxsize=1024)
def is_authors(file: str) -> bool:
    path = Path(file)
    return path.is_relative_to(KERNELS / "games") or (path.is_file() and not any(map(path.is_relative_to, NOT_AUTHORS)))


def authors_rules(root: Rule) -> list[FunctionType]:
    """The author's rules that this function can reach, each once."""
    reached = (each for each in reached_from(root) if isinstance(each, FunctionType))
    return [each for each in dict.fromkeys(reached) if is_rule(each) and is_authors(each.__code__.co_filename)]


def authors_places(frames: Iterable[FrameSummary]) -> list[Place]:
    return [Place(frame.filename, frame.lineno or 1) for frame in frames if is_authors(frame.filename)]


def syntax_of(file: str) -> ast.Module:
    return ast.parse(Path(file).read_bytes(), file)


def definition_of(function: Rule, module: ast.Module | None = None) -> ast.AST:
    """The function's node in the syntax of its file; an empty one if the file no longer has it."""
    code = function.__code__
    for node in ast.walk(module or syntax_of(code.co_filename)):
        if isinstance(node, ast.FunctionDef):
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if first_line == code.co_firstlineno:
                return node
    return ast.Pass(lineno=code.co_firstlineno, col_offset=0)


def place_of(function: Rule, node: ast.AST | None = None) -> Place:
    """The line of a node within a function, or else of its `def`."""
    return Place(function.__code__.co_filename, getattr(node or definition_of(function), "lineno", 1))
