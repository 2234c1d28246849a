"""Rows of WIDTH numbers, int16 or float32, that compiled code keeps in vector registers.

They have `+`, `-` and `*`, with each other or with a number on the right. Whole numbers wrap round. Fractions are
added up in a fixed order, so every machine gets the same bits. In plain Python a vector is a NumPy array.
"""

from typing import Any, TypeAlias

import numpy as np

from evenhand_kernels.core.records import Record, words_in

WIDTH = 32
BLOCK = 8  # words that are compared at once
Vector: TypeAlias = Any
Rows: TypeAlias = Any  # an array of the shape (rows, WIDTH)


def new_rows(count: int, kind: type[np.int16] | type[np.float32]) -> Rows:
    """Zeros that start on a cache line, as a vector that straddles two loads at half the speed."""
    size = count * WIDTH * np.dtype(kind).itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(kind).reshape(count, WIDTH)


def row(rows: Rows, place: int) -> Vector:
    return np.array(rows[place])


def unchecked_row(rows: Rows, place: int) -> Vector:
    return row(rows, place)


def set_row(rows: Rows, place: int, vector: Vector) -> None:
    rows[place] = vector


def clipped(vector: Vector, low: float, high: float) -> Vector:
    return np.clip(vector, low, high)


def where_between(vector: Vector, low: float, high: float, kept: Vector) -> Vector:
    """`kept` where the vector lies strictly between the two, and elsewhere 0."""
    return np.where((low < vector) & (vector < high), kept, kept.dtype.type(0))


def shifted_product(one: Vector, other: Vector, shift: int) -> Vector:
    """Of whole numbers: the product does not wrap round until it has been shifted right."""
    return (one.astype(np.int32) * other >> shift).astype(np.int16)


def dot(one: Vector, other: Vector) -> Any:
    terms = one.astype(np.int32) * other if one.dtype == np.int16 else one * other
    while len(terms) > 1:
        terms = terms[: len(terms) // 2] + terms[len(terms) // 2 :]
    return terms[0].item()


def as_fractions(vector: Vector) -> Vector:
    return vector.astype(np.float32)


def as_whole(vector: Vector) -> Vector:
    """Rounded to the nearest. It must fit."""
    return np.rint(vector).astype(np.int16)


def unchecked(array: Any) -> Any:
    """A contiguous array's numbers in one line. Compiled, an index into it is not checked."""
    return array.reshape(-1)


def differences(record: Record, start: int, others: Any, other_start: int) -> int:
    """The set of the places in which a block of the record's words differs from one of an `unchecked` array."""
    differ = words_in(record)[start : start + BLOCK] != others[other_start : other_start + BLOCK]
    return int(np.packbits(differ, bitorder="little")[0])
