"""Small sets, of seats, cards or places. A set is one number, with a bit for each member from 0 to 62.

0 is the empty set, `a | b` the union, `a & b` what both hold, and `a & ~b` what only `a` holds.
"""

from collections.abc import Iterator

from evenhand_kernels.core.rule import rule


@rule
def only(member: int) -> int:
    """The set of one member."""
    return 1 << member


@rule
def first(count: int) -> int:
    """The set of the numbers from 0 to `count - 1`."""
    return ~(-1 << count)


@rule
def has(group: int, member: int) -> bool:
    """Whether a set holds a member."""
    return group >> member & 1 != 0


@rule
def next_seat(seat: int, players: int) -> int:
    """The seat after this one, wrapping round."""
    return seat + 1 if seat + 1 < players else 0


# The compiler has a machine instruction or two for each of the rest.


def set_size(group: int) -> int:
    """How many members a set has."""
    return int(group).bit_count()


def lowest(group: int) -> int:
    """The lowest member; 64 for the empty set."""
    return int(group & -group).bit_length() - 1 if group else 64


def highest(group: int) -> int:
    """The highest member; -1 for the empty set."""
    return int(group).bit_length() - 1


def nth(group: int, place: int) -> int:
    """The member that has `place` members below it; 64 if there is none."""
    for _ in range(place if 0 <= place < 64 else 64):
        group &= group - 1
    return lowest(group)


def members(group: int) -> Iterator[int]:
    """The members, lowest first, for a `for` loop."""
    while group:
        yield lowest(group)
        group &= group - 1
