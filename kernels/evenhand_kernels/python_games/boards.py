"""Tells which of a game's fields are boards."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

from evenhand_kernels.language.game import Player

WIDEST_BOARD = 32
SHORTEST_TRACK, WIDEST_TRACK = 6, 12

Board = tuple[Sequence[tuple[Any, Any]], int]  # its squares by row, each with its place; and the number of columns


def as_board(held: Any) -> Board | None:
    if type(held) in (list, tuple) and len(held) > 1 and all(type(row) is list for row in held):
        if len({len(row) for row in held}) == 1 and 1 < len(held[0]) <= WIDEST_BOARD:
            squares = [((down, across), each) for down, row in enumerate(held) for across, each in enumerate(row)]
            return squares, len(held[0])
    elif (
        isinstance(held, dict)
        and held
        and all(type(key) is tuple and list(map(type, key)) == [int, int] for key in held)
    ):
        downs, acrosses = (range(min(each), max(each) + 1) for each in zip(*held, strict=True))
        if max(len(downs), len(acrosses)) <= WIDEST_BOARD:
            return [((down, across), held.get((down, across))) for down in downs for across in acrosses], len(acrosses)
    return None


def as_track(held: Any, at_the_start: Any) -> Board | None:
    """A flat list is one if it keeps its length, or has empty places or players in it."""
    if type(held) is not list or len(held) < SHORTEST_TRACK or any(isinstance(each, list | dict) for each in held):
        return None
    keeps_length = type(at_the_start) is list and len(at_the_start) == len(held)
    if not (keeps_length or any(each is None or isinstance(each, Player) for each in held)):
        return None
    side = isqrt(len(held))
    return list(enumerate(held)), side if side * side == len(held) else min(len(held), WIDEST_TRACK)
