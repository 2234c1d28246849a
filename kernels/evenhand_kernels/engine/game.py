"""A game that can be played: its description, its compiled rules and its plain rules.

Nothing above this asks which kind of game it has. `core_games` and `python_games` each fill it in.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from evenhand_kernels.core.options import Value
from evenhand_kernels.core.rule import Rule
from evenhand_kernels.engine.course import Course, Futures
from evenhand_kernels.engine.failures import Mistake
from evenhand_kernels.engine.scene import Walk
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.errors import InputError
from evenhand_kernels.language.decks import Build
from evenhand_kernels.model.compiled import CompiledRules
from evenhand_kernels.model.description import Description
from evenhand_kernels.model.reading import FilesRead
from evenhand_kernels.model.source import Place

if TYPE_CHECKING:
    from evenhand_kernels.engine.columns import Columns
    from evenhand_kernels.engine.inspection import Inspector
    from evenhand_kernels.engine.loop import Job
    from evenhand_kernels.engine.match import Match


class Step(NamedTuple):
    position: int  # a hash
    choices: int
    luck: int  # how far the stream has been read


class Chain(NamedTuple):
    """Of effects, within one move."""

    links: int = 0  # how often one card acted
    cards: tuple[str, ...] = ()
    move: int = 0  # from 1


class PlainRules(ABC):
    """The rules of one match, as plain Python. Its games are the very ones that compiled play gives."""

    has_every_bot: bool  # if not, search and the learned bot play only compiled

    @abstractmethod
    def play(self, first_game: int, games: int, stop: Stop, moves: list[int] | None = None) -> "Columns":
        """`moves` gets those of the last game."""

    @abstractmethod
    def experiment(self, job: "Job", stop: Stop, workspace: Any) -> None:
        """Go on with the job's games, as the compiled experiment does."""

    @abstractmethod
    def choices(self, index: int, moves: list[int]) -> list[str]:
        """The first moves of a game, in words."""

    @abstractmethod
    def steps(self, index: int, moves: list[int]) -> Iterator[Step]:
        """The position before each of these moves, and after the last."""

    @abstractmethod
    def walk(self, index: int, viewer: int | None) -> Walk:
        """Shows a seat its view at each decision. Without a viewer, everything is shown."""

    @abstractmethod
    def explain(
        self, index: int, moves: list[int], error: BaseException, site: Place | None = None, forced: bool = False
    ) -> Mistake | None:
        """The designer's own line behind a failure after these moves, which the bots chose unless they are `forced`."""

    @abstractmethod
    def inspector(self, thorough: bool, redealing: bool) -> "Inspector":
        """It serves every match of this game."""

    @abstractmethod
    def courses(self, games: Sequence[int], stop: Stop) -> list[Course]:
        """What happens inside these games."""

    @abstractmethod
    def futures(self, forks: Any, most_decisions: int, stop: Stop) -> Futures:
        """How these forks end."""

    def longest_chain(self, index: int, moves: list[int]) -> Chain:
        return Chain()


@dataclass(frozen=True, eq=False, kw_only=True)
class Game(Description, ABC):
    files: FilesRead = field(default_factory=FilesRead, repr=False)
    names_starter: bool = True  # whether `first_seat` is the rules' word on who started
    has_scenarios: bool = False

    @property
    @abstractmethod
    def compiled(self) -> CompiledRules | None:
        """None if it plays only as plain Python."""

    @abstractmethod
    def plain(self, match: "Match") -> PlainRules: ...

    @property
    @abstractmethod
    def main_rule(self) -> Rule:
        """What a fault is laid to, if it has no line of its own."""

    @property
    def own_rules(self) -> list[Rule]:
        """Those of the designer's functions that Numba compiles."""
        return []

    @property
    def is_compiled(self) -> bool:
        return self.compiled is not None

    @abstractmethod
    def identity(self, values: Mapping[str, Value]) -> str:
        """Names all of the game's own code and data that decides its rows, under these options."""

    @abstractmethod
    def with_cards(self, *sheets: Mapping[str, Mapping[str, object]], deck_flags: tuple[str, ...] = ()) -> "Game":
        """This game with other card lists: for each card's name, its cells by card column."""

    def tokens(self, values: Mapping[str, Value]) -> set[int]:
        """The numbers of the cards that only the rules make."""
        return set()

    def deck_limits(self, values: Mapping[str, Value]) -> dict[Build, list[int]]:
        """For each deck that it deals: the most copies of each card, in a deck that is built from that one."""
        return {}

    def for_options(self, values: Mapping[str, Value]) -> "Game":
        """The game that plays these values of the options."""
        return self

    def resolve(self, changes: Mapping[str, object]) -> dict[str, Value]:
        """Refuses what cannot be played."""
        values = super().resolve(changes)
        try:
            self.for_options(values).try_options(values)
        except ValueError as refusal:
            raise InputError(f"{self.about.title} cannot be played with these options: {refusal}") from None
        return values

    def try_options(self, values: Mapping[str, Value]) -> None:
        if self.compiled:
            self.compiled.rules_for(values)
