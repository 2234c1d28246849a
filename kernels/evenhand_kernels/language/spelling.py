"""Finds a word that the rules look for where it can never be, such as a keyword that no card has."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from evenhand_kernels.errors import suggestion
from evenhand_kernels.language.referee import OTHER
from evenhand_kernels.language.words import WordFlow, name_of


def misspellings(flow: WordFlow, verbs: Collection[str]) -> Iterator[tuple[str, int, str]]:
    """Each with its file and line."""
    for file, node in flow.nodes:
        for literal, place, within in _comparisons(node):
            possible = [*flow.words(place), *(verbs if name_of(place) == "verb" else ())]
            is_text = within and (name_of(place) == "name" or not flow.is_a_collection(name_of(place)))
            for word in _literals(literal):
                found = any(word in each for each in possible) if is_text else word in possible
                if word and not found and any(possible) and OTHER not in possible:
                    hint = suggestion(word, filter(None, possible))
                    yield file, literal.lineno, f"`{ast.unparse(place)}` never holds '{word}'. {hint}"
    yield from _lone_keys(flow)


def _lone_keys(flow: WordFlow) -> Iterator[tuple[str, int, str]]:
    """A `Counts` takes any word, so only a key that is used once, and is nearly another, stands out."""
    uses = [(file, node) for file, node in flow.nodes if isinstance(node, ast.Subscript)]
    keys = Counter((name_of(node), word) for _, node in uses for word in flow.words(node.slice))
    for file, node in uses:
        for word in _literals(node.slice):
            others = [each for name, each in keys if name == name_of(node) and each != word]
            jumbled = [each for each in others if sorted(each) == sorted(word) and len(word) > 3]
            if keys[name_of(node), word] == 1 and (near := get_close_matches(word, others, 1, 0.85) or jumbled):
                yield file, node.lineno, f"'{word}' is counted nowhere else. Did you mean '{near[0]}'?"


def _comparisons(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr, bool]]:
    """What is written out, what it is compared with, and whether it may be only a part of that."""
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        left, right = node.left, node.comparators[0]
        if _literals(left) and not _literals(right):
            yield left, right, isinstance(node.ops[0], ast.In | ast.NotIn)
        elif _literals(right) and not _literals(left):
            yield right, left, False
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd):
        yield from ((node.left, node.right, False), (node.right, node.left, False))
    elif isinstance(node, ast.Match):
        patterns = (each for case in node.cases for each in ast.walk(case.pattern))
        yield from ((each.value, node.subject, False) for each in patterns if isinstance(each, ast.MatchValue))


def _literals(node: ast.expr) -> list[str]:
    items = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
    return [each.value for each in items if isinstance(each, ast.Constant) and isinstance(each.value, str)]
