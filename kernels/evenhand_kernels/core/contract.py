"""The records that every game builds on, and how a game describes itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from evenhand_kernels.core.names import Names
from evenhand_kernels.core.records import Declaration, Ints, Record

MAX_SEATS = 8
MAX_CARDS = 500
MAX_ACTIONS = 4096
NOBODY = -1
NOTHING = -1


class GameRules(Record):
    """The base of a game's `Rules`: its options, and tables worked out from them. Play never changes it."""

    players: int
    cards: int  # kinds of card in the game's sheet
    _score_sign: int  # -1 if the low score wins
    _has_teams: bool  # co-operative games are one team

    card_names = tuple[str, ...]()  # not a field: only for plain Python


class GameState(Record):
    """The base of a game's `State`: all that changes in play. Every field is 0 when `setup` is called."""

    seat: int  # whose decision it is, from 0
    first_seat: int
    turns: int
    score: Annotated[Ints, MAX_SEATS]
    role: Annotated[Ints, MAX_SEATS]
    team: Annotated[Ints, MAX_SEATS]

    # The toolkit keeps the rest.
    rounds: int
    over: bool
    winners: int  # a set of seats
    _end: int
    _tied: int  # a set of seats, or 0 without a tie
    _tie_break: int  # the last step that was tried, plus 1
    _round_leaders: int  # of rounds that the driver has not yet noted: four bits each, the latest lowest


class Actions(Record):
    """The moves of a decision, which `legal` fills."""

    _count: int
    _moves: Annotated[Ints, MAX_ACTIONS]

    def append(self, action: int) -> None:
        """Add a move: any whole number from 0 up."""
        self._moves[self._count & (MAX_ACTIONS - 1)] = action  # the driver refuses a list that has wrapped round
        self._count += 1


@dataclass(frozen=True)
class Counter(Declaration):
    words: str


@dataclass(frozen=True)
class Tally(Declaration):
    words: str


class Hidden(Declaration):
    pass


def counter(words: str) -> Any:
    """Declare a field of the state as a number to store with each game."""
    return Counter(None, words)


def tally(words: str) -> Any:
    """Declare a field of the state as a count for each seat and card, `[seat, card]`, to store with each game."""
    return Tally((MAX_SEATS, MAX_CARDS), words)


def hidden() -> Any:
    """Declare that some seat cannot see all of this field of the state, so that `resample` must redeal it."""
    return Hidden(None)


@dataclass(frozen=True, kw_only=True)
class About:
    """What a game says of itself, under the name `ABOUT`."""

    title: str
    ends: Names
    summary: str = ""
    credit: str = ""
    assumptions: Sequence[str] = ()
    low_score_wins: bool = False
    cooperative: bool = False
    roles: Names = field(default_factory=Names)
    teams: Names = field(default_factory=Names)
    tie_breaks: Names = field(default_factory=Names)
    kinds: Names = field(default_factory=Names)
    decks: Sequence[str] = ("deck",)  # the groups of options that a deck sheet's counts set
    sheet: str | Mapping[str, Any] | None = None  # a game's card list, relative to its file; or a table, as in a study
