"""What the driver, the bots and lowered code do to whole records. The compiler has its own form of each.

A record with a field `_used` means only so many of its words, and sets those from that field on by itself.
"""

import ctypes
import struct
from typing import Any

import numpy as np

from evenhand_kernels.core.records import Ints, Record, fields_of, words_in

USED = "_used"
ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 3, ctypes.c_int64, ctypes.c_int64)


def used_words(record: Record) -> Ints:
    return words_in(record)[: getattr(record, USED, None)]


def clear(record: Record) -> None:
    fields = fields_of(type(record))
    words_in(record)[: fields[USED].start if USED in fields else None] = 0


def copy_into(target: Record, source: Record) -> None:
    words = used_words(source)
    words_in(target)[: len(words)] = words


def word_at(record: Record, place: int) -> int:
    return int(words_in(record)[place])


def memory_of(record: Record) -> Any:
    """Its words, with no check on an index. Only for code that we generate."""
    return words_in(record).data


def call_at(address: int, mem: Any, table: Any, third: Any, one: int, other: int) -> int:
    """Call an entry of a lowered game's machine code, with three rows of words and two numbers."""
    return int(ENTRY(address)(*(np.asarray(each).ctypes.data for each in (mem, table, third)), one, other))


def as_bits(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


def as_float(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


def is_raised(flag: Ints) -> bool:
    """Read a flag that another thread may set; compiled, the read is never moved out of a loop."""
    return bool(flag[0])


def seldom(condition: bool) -> bool:
    """The condition, with a hint that keeps what it guards from taking registers that the usual path needs."""
    return condition


def loops_are_short() -> None:
    """Say this of the calling function, so that they are not unrolled or vectorised, which would only cost time."""


def arguments_never_overlap() -> None:
    """Promise this of the calling function, so that their fields may stay in registers. It is not inlined."""
