"""Sets of squares, which are numbered in reading order. The largest grid takes three of the toolkit's small sets.

A record keeps such a set as an array, and a rule passes it on as a tuple. Either will do wherever one is only read.
"""

from typing import TypeAlias

import numpy as np

from evenhand_kernels import Chance, Ints, below, lowest, nth, only, pick, rule, set_size

LARGEST_GRID = 12
SQUARES = LARGEST_GRID**2
PARTS, PART_SIZE = 3, 60

Squares: TypeAlias = tuple[int, int, int]
AnySquares: TypeAlias = Squares | Ints

NO_SQUARES = (0, 0, 0)
ALONE = np.array([[only(n % PART_SIZE) * (n // PART_SIZE == part) for part in range(PARTS)] for n in range(SQUARES)])


@rule
def unsigned(place: int) -> int:
    """A place below 256, unchanged. The compiler can see that it is small, and makes faster code."""
    return place & 255


@rule
def just(square: int) -> Squares:
    return copy_of(ALONE[unsigned(square)])


@rule
def either(one: AnySquares, other: AnySquares) -> Squares:
    return one[0] | other[0], one[1] | other[1], one[2] | other[2]


@rule
def both(one: AnySquares, other: AnySquares) -> Squares:
    return one[0] & other[0], one[1] & other[1], one[2] & other[2]


@rule
def without(one: AnySquares, other: AnySquares) -> Squares:
    return one[0] & ~other[0], one[1] & ~other[1], one[2] & ~other[2]


@rule
def some(squares: AnySquares) -> bool:
    return squares[0] | squares[1] | squares[2] != 0


@rule
def count_squares(squares: AnySquares) -> int:
    return set_size(squares[0]) + set_size(squares[1]) + set_size(squares[2])


@rule
def holds(squares: AnySquares, square: int) -> bool:
    return some(both(squares, just(square)))


@rule
def put(kept: Ints, squares: AnySquares) -> None:
    kept[0], kept[1], kept[2] = copy_of(squares)


@rule
def copy_of(squares: AnySquares) -> Squares:
    return squares[0], squares[1], squares[2]


@rule
def toggle(kept: Ints, square: int) -> None:
    """Add a square that is not in a record's set, or take out one that is."""
    for part in range(PARTS):
        kept[part] ^= ALONE[unsigned(square), part]


@rule
def take_first(squares: Squares) -> tuple[int, Squares]:
    """The first square in reading order, and the rest."""
    low, middle, high = squares
    if low != 0:
        return lowest(low), (low & (low - 1), middle, high)
    if middle != 0:
        return PART_SIZE + lowest(middle), (0, middle & (middle - 1), high)
    return 2 * PART_SIZE + lowest(high), (0, 0, high & (high - 1))


@rule
def pick_square(luck: Chance, squares: AnySquares) -> int:
    low, middle, high = copy_of(squares)
    if middle | high == 0:
        return pick(luck, low)
    in_low, below_high = set_size(low), set_size(low) + set_size(middle)
    place = below(luck, below_high + set_size(high))
    start, part, before = (PART_SIZE, middle, in_low) if place >= in_low else (0, low, 0)
    start, part, before = (2 * PART_SIZE, high, below_high) if place >= below_high else (start, part, before)
    return start + nth(part, place - before)
