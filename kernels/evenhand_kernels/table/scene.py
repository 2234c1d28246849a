"""A position, in the form that a page or a terminal draws. It holds only what its viewer may see."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

HIDDEN = "hidden"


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


@dataclass(frozen=True)
class Move:
    words: str
    keys: tuple[str, ...] = ()  # of the pieces that it is about
    choice: str = ""  # as a scenario names it


@dataclass(frozen=True)
class Seat:
    score: int | None
    role: str = ""
    won: bool = False


@dataclass(frozen=True)
class Scene:
    seats: Sequence[Seat]
    zones: Sequence[Zone]
    lines: Sequence[str]  # the story so far
    to_move: int | None = None
    moves: Sequence[Move] = field(default=())
    ending: str = ""  # once it is over
    rounds: int = 0
    turns: int = 0
    first_seat: int = 0


class Moment(Protocol):
    """A game at one of its decisions. A move is known by its place in the list."""

    @property
    def seat(self) -> int: ...

    @property
    def move_count(self) -> int: ...

    def scene(self) -> Scene: ...

    def listed_moves(self) -> list[Move]: ...

    def quick_move(self) -> int:
        """That of the seat's own bot, if it needs no compiling."""


Decide = Callable[[Moment], int]


def cards(name: str, names: Iterable[str], seat: int | None = None, keyed: bool = False) -> Zone:
    return Zone(name, seat, tuple(Piece(each, key=each * keyed) for each in names))


def value(name: str, shown: object, seat: int | None = None) -> Zone:
    return Zone(name, seat, text=str(shown))
