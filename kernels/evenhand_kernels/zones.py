"""What lies on a table: cards, boards and plain values."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    """A card, or a square of a board."""

    name: str  # empty for the back of a card
    stats: tuple[str, ...] = ()
    key: str = ""  # by which moves name it
    face_down: bool = False


@dataclass(frozen=True)
class Zone:
    """Cards, a board or a plain value."""

    name: str
    seat: int | None = None  # whose it is
    pieces: tuple[Piece, ...] | None = None
    columns: int = 0  # of a board
    text: str = ""
    in_order: bool = False  # whether each piece has a place of its own, so that it can be known without the others


def cards(name: str, names: Iterable[str], seat: int | None = None, keyed: bool = False) -> Zone:
    return Zone(name, seat, tuple(Piece(each, key=each * keyed) for each in names))


def value(name: str, shown: object, seat: int | None = None) -> Zone:
    return Zone(name, seat, text=str(shown))
