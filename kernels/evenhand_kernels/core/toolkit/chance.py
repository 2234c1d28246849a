"""Random streams. The generator is Wang Yi's wyrand, and SplitMix64's finaliser spreads the seeds."""

from evenhand_kernels.core.records import Ints, Record
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.sets import nth, set_size

STEP, TWIST = 0xA0761D6478BD642F, 0xE7037ED1A0B428DB
SCRAMBLES = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
WORD = (1 << 64) - 1


class Chance(Record):
    """A stream of random numbers: a game's only source of luck."""

    _position: int


def below(chance: Chance, limit: int) -> int:
    """A random number from 0 to `limit - 1`."""
    position = (int(chance._position) + STEP) & WORD
    chance._position = _signed(position)
    product = position * (position ^ TWIST)
    return ((product >> 64 ^ product) & WORD) * (int(limit) & WORD) >> 64 & WORD >> 1


def mix(key: int, salt: int) -> int:
    """A number that looks unrelated to those of any other key or salt."""
    bits = (int(key) + (int(salt) + 1) * STEP) & WORD
    for shift, factor in SCRAMBLES:
        bits = (bits ^ bits >> shift) * factor & WORD
    return _signed(bits)


def _signed(bits: int) -> int:
    return bits - (bits >> 63 << 64)


@rule
def pick(chance: Chance, group: int) -> int:
    """A random member of a set that is not empty."""
    return nth(group, below(chance, set_size(group)) & 63)  # the mask spares `nth` its own test


@rule
def shuffle(chance: Chance, cards: Ints) -> None:
    """Shuffle an array, or a slice of one, in place."""
    for left in range(len(cards), 1, -1):
        place = below(chance, left)
        cards[place], cards[left - 1] = cards[left - 1], cards[place]


@rule
def draw(chance: Chance, counts: Ints) -> int:
    """Take a random card from a pile that is kept as a count of each kind. Returns the kind, or -1 if there is none."""
    total = 0
    for kind in range(len(counts)):
        total += counts[kind]
    place = below(chance, total)
    for kind in range(len(counts)):
        place -= counts[kind]
        if place < 0:
            counts[kind] -= 1
            return kind
    return -1
