"""What lies on a table: cards, boards and plain values."""

from collections.abc import Iterable
from typing import NamedTuple

EMPTY = "·"  # the name of a square with nothing on it


class Piece(NamedTuple):
    """A card, or a square of a board."""

    name: str  # empty for the back of a card
    stats: tuple[str, ...] = ()
    key: str = ""  # by which moves name it
    face_down: bool = False
    place: str = ""  # a square's coordinates, as the moves give them
    seat: int | None = None  # whose colour it has
    suit: str = ""  # pieces of one suit share a colour. Without one, those of one name do
    kind: str = ""  # among the game's cards, if a sheet has its face


class Zone(NamedTuple):
    """Cards, a board or a plain value."""

    name: str
    seat: int | None = None  # whose it is
    pieces: tuple[Piece, ...] | None = None
    columns: int = 0  # of a board
    text: str = ""
    in_order: bool = False  # whether each piece has a place of its own, so that it can be known without the others
    key: str = ""


def cards(name: str, names: Iterable[str], seat: int | None = None) -> Zone:
    return Zone(name, seat, tuple(map(Piece, names)))


def value(name: str, shown: object, seat: int | None = None) -> Zone:
    return Zone(name, seat, text=str(shown))
