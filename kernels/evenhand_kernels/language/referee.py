"""What stands behind a game in plain Python: it gives the luck, asks the bots, and keeps the result."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from evenhand_kernels.core.contract import MAX_SEATS
from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.language.decks import Pairings

OTHER = "other"  # stands for an end, a role or a team that cannot be told from the game's text
NUMBERED = range(10)  # the numbers that may be roles or teams
QUIET_ROUNDS = 15  # the driver must be given a move after so many rounds without one


class GameOver(BaseException):
    """Not an Exception, so that no `except` in the rules can keep a game going."""


class Decision(NamedTuple):
    """A move is a place in `options`. The place after the last is `or_else`."""

    player: Any
    verb: str
    options: Sequence[Any]
    or_else: str | None = None
    several: bool = False  # each option is a list of things

    @property
    def moves(self) -> int:
        return len(self.options) + (self.or_else is not None)


@dataclass(frozen=True)
class Outline:
    """The names that a game's results may hold."""

    ends: tuple[str, ...]
    tie_breaks: tuple[str, ...]
    roles: tuple[str, ...]
    teams: tuple[str, ...]

    def number(self, what: str, word: object) -> int:
        """The place of a word among the `ends`, say; or -1."""
        names: tuple[str, ...] = getattr(self, what)
        fallback = [OTHER] * (what != "teams" or word is None)  # two teams must never be taken for one
        return next((names.index(name) for name in (label(word), *fallback) if name in names), -1)


@dataclass
class Standing:
    """The fields of the core's state and rules that its toolkit ranks seats by."""

    players: int
    _score_sign: int
    _has_teams: bool
    score: list[int] = field(default_factory=lambda: [0] * MAX_SEATS)
    role: list[int] = field(default_factory=lambda: [0] * MAX_SEATS)
    team: list[int] = field(default_factory=lambda: [0] * MAX_SEATS)
    deck: list[int] = field(default_factory=lambda: [0] * MAX_SEATS)  # from 1
    turns: int = 0
    rounds: int = 0
    over: bool = False
    winners: int = 0
    _end: int = 0
    _tied: int = 0
    _tie_break: int = 0
    _round_leaders: int = 0


@dataclass(slots=True)
class Stream:
    """A `Chance` that is quick in plain Python."""

    _position: int = 0


class Referee:
    """One for each game that is played. A subclass may watch what happens, as a replay does."""

    def __init__(self, decide: Callable[[Decision], int]) -> None:
        self.decide = decide
        self.game: Any = None
        self.seats: list[Any] = []  # the players, whatever the rules do to `game.players`
        self.chance: Any = None  # there is no luck until play starts
        self.outline: Outline
        self.standing: Any
        self.kinds: Sequence[Any] = ()
        self.pairings = Pairings(())
        self.leaders: list[int] = []  # after each round: the seat from 1, or 0 for none
        self.quiet_rounds = 0
        self.all_are_choosing = False
        self.roles_seen_by = "all"

    def luck(self) -> Any:
        if self.chance is None:
            raise RulesMistake("There is no luck here. Roll, pick and shuffle in `play` and the methods that it calls.")
        return self.chance

    def loaded_roll(self, sides: int) -> int | None:
        """A scenario may say what a die shows."""
        return None

    def number(self, what: str, word: object) -> int:
        if (found := self.outline.number(what, word)) < 0:
            raise RulesMistake(
                f"'{word}' cannot be found among the game's {what.replace('_', '-')}. Write it out here."
            )
        return found

    def ask(self, decision: Decision) -> Any:
        if self.chance is None:
            raise RulesMistake("Nobody can choose here. Choose in `play` and the methods that it calls.")
        self.quiet_rounds = 0
        move = self.decide(decision)
        chosen = decision.options[move] if move < len(decision.options) else None
        self.chose(decision, chosen)
        return chosen

    def chose(self, decision: Decision, chosen: Any) -> None:
        pass

    def drawing(self, pile: Any, source: Any, count: int) -> None:
        """An experiment may change what is about to be drawn."""

    def moved(self, cards: Sequence[Any], source: Any, target: Any, under: bool = False) -> None:
        pass

    def changed(self) -> None:
        """A field of a card has been set."""

    def happened(self, what: str, *details: Any) -> None:
        pass


current_referee: ContextVar[Referee] = ContextVar("referee")


def label(word: object) -> str:
    """How a role, a team or an end is written in results."""
    return word.name if isinstance(word, Enum) else str(int(word) if isinstance(word, bool) else word)
