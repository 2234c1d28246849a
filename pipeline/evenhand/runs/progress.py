"""Tells the caller how far playing has come."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from evenhand_kernels.facade import LineUp, Match

Doing = Literal["checking", "waiting", "compiling", "learning", "playing", "telling"]

PAUSE_SECONDS = 0.25  # between looks, while waiting for another command
NEARLY_ALL = 0.99
ACTIVITIES = {
    "checking": "Checking what is stored",
    "compiling": "Preparing the rules (new or edited ones are compiled once)",
    "waiting": "Waiting for work that evenhand has already begun in another process",
    "telling": "Looking into the games",
}


@dataclass(frozen=True)
class Progress:
    """Only the games that must be played now are counted. `total` falls if another command plays some of them."""

    done: int
    total: int
    doing: Doing
    about: str = ""  # what is being learnt or tried out. The games are then those of its lessons or experiments
    share: float | None = None  # of the whole job, if that has a forecast

    @property
    def words(self) -> str:
        if self.doing == "learning":
            return f"Learning {self.about}: {self.done:,} of at most {self.total:,} games"
        trying = f"Trying {self.about}: " if self.about else ""
        return ACTIVITIES.get(self.doing) or f"{trying}{self.done:,} of {self.total:,} games"


@dataclass
class Meter:
    listener: Callable[[Progress], None] | None
    total: int = 0
    done: int = 0
    about: str = ""

    def show(self, doing: Doing) -> None:
        if self.listener:
            self.listener(Progress(self.done, self.total, doing, self.about))


@dataclass
class Forecast:
    """The work of a whole job: its learning, its games and its experiments. What is found stored is taken off."""

    expected: float = 0
    done: float = 0
    costs: dict[tuple[LineUp, int], float] = field(default_factory=dict)  # of a game, by line-up and players

    def cost(self, match: Match, games: int) -> float:
        return games * self.costs.get((match.line_up, match.players), 0)

    @property
    def share(self) -> float | None:
        return min(self.done / max(self.expected, self.done, 1), NEARLY_ALL) if self.costs else None
