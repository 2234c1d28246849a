"""A position, in the form that a page or a terminal draws. It holds only what its viewer may see."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from evenhand_kernels.core.toolkit.sets import members
from evenhand_kernels.model.description import Description
from evenhand_kernels.model.layout import SHARED
from evenhand_kernels.zones import Zone

HIDDEN = "hidden"
LUCK_STREAM = 1000  # of a bot at the table, and one more for each decision


class Move(NamedTuple):
    words: str
    keys: tuple[str, ...] = ()  # of the pieces, zones and seats that it is about
    choice: str = ""  # as a scenario names it


class Seat(NamedTuple):
    score: int | None
    role: str = ""
    won: bool = False
    team_score: int | None = None  # where the seats of a team add up their scores
    key: str = ""

    @property
    def counted_score(self) -> int | None:
        return self.score if self.team_score is None else self.team_score


class Scene(NamedTuple):
    seats: Sequence[Seat]
    zones: Sequence[Zone]
    lines: Sequence[str]  # the story. It is the walk's own, and so grows if that goes on
    to_move: int | None = None
    moves: Sequence[Move] = ()
    rounds: int = 0
    turns: int = 0
    # Once it is over.
    ending: str = ""
    tie: str = ""
    order: Sequence[int] = ()  # the seats, as they took their turns


class Moment(Protocol):
    """A game at one of its decisions. A move is known by its place in the list."""

    @property
    def seat(self) -> int: ...

    @property
    def move_count(self) -> int: ...

    def scene(self, with_moves: bool = True) -> Scene: ...

    def listed_moves(self) -> list[Move]: ...

    def place_of(self, move: int) -> int | None:
        """That of a move as `Match.moves` gives it, if it is on offer."""

    def quick_move(self) -> int:
        """That of the seat's own bot, if it needs no compiling."""


Decide = Callable[[Moment], int]


class Walk(Protocol):
    moves: list[int]  # so far

    @property
    def transcript(self) -> list[str]:
        """The story, for a reader who has no table to look at."""

    def run(self, decide: Decide) -> Scene:
        """Gives the last scene."""


def tie_in_words(game: Description, tied: int, step: int) -> str:
    """For a set of seats, and the stored code of what settled their tie."""
    if not tied:
        return ""
    name, words = list(game.tie_breaks.items())[step]
    outcome = words if name == SHARED else f"tie-break: {words}"
    return f"{seats_in_words(list(members(tied)))} tied for the best score; {outcome}."


def seats_in_words(seats: Sequence[int]) -> str:
    *others, last = (str(seat + 1) for seat in seats)
    return f"Seats {', '.join(others)} and {last}" if others else f"Seat {last}"


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count} {thing}s"
