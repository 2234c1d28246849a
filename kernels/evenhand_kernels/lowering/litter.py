"""Lets the heap be collected within long loops that come to no choice, such as a flood fill for each square of a board.

Only the machine collects, between its blocks, so the functions with such loops become part of it.
"""

from collections.abc import Iterator, Sequence

from evenhand_kernels.lowering.code import ALLOCATES, PAUSES, WRITES, Call, Function, Loop, Statement, walk
from evenhand_kernels.lowering.machine import reached_from


def collect_in_long_loops(main: Function, others: Sequence[Function]) -> None:
    """`others` are called from outside the machine, so nothing that they reach can be part of it."""
    outside = reached_from(*others)
    functions = [each for each in reached_from(main) if each not in outside]
    for function in functions:
        for loop in _littering_loops(function.body):
            loop.collects = loop.is_designers and (not loop.is_counted or _holds_littering_loop(loop.body))
            function.effects |= {PAUSES} if loop.collects else set()
    for function in functions:
        if any(PAUSES in each.effects for each in reached_from(function)):
            function.effects.add(PAUSES)


def _littering_loops(body: list[Statement]) -> Iterator[Loop]:
    """A function that writes nothing gives up its lists as it returns. So its loops, and its callers', are let be."""
    return (each for each in walk(body) if isinstance(each, Loop) and {ALLOCATES, WRITES} <= each.effects)


def _holds_littering_loop(body: list[Statement]) -> bool:
    called = reached_from(*(each.function for each in walk(body) if isinstance(each, Call)))
    return any(any(_littering_loops(each)) for each in [body, *(function.body for function in called)])
