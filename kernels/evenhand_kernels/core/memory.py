"""What the driver and the bots do to whole records. The compiler has its own form of each."""

from evenhand_kernels.core.records import Ints, Record, words_in


def clear(record: Record) -> None:
    words_in(record)[:] = 0


def copy_into(target: Record, source: Record) -> None:
    words_in(target)[:] = words_in(source)


def word_at(record: Record, place: int) -> int:
    return int(words_in(record)[place])


def is_raised(flag: Ints) -> bool:
    """Read a flag that another thread may set; compiled, the read is never moved out of a loop."""
    return bool(flag[0])
