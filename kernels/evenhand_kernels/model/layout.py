"""What a game says of its result columns: all that a reader of stored rows needs to know."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

CAP = "cap"
SHARED = "shared"
GAMES_A_TURN = 24  # for each learner: long enough to keep its weights in the cache, and for most line-ups to go round

GAME_COLUMNS = ("game_index", "first_seat", "rounds", "turns", "end", "tied", "tie_break")
LEADER_COLUMNS = ("lead_changes", "halfway_leader")
ORDER_COLUMN = "evenhand_turn_order"
LONGEST_MOVE = "evenhand_longest_move"  # it is not stored, but can be read as a counter is
SEAT_COLUMNS = ("score", "won", "tied", "role", "team", "bot")


def is_a_stored_name(name: str, tallies: Collection[str] = ()) -> bool:
    """Whether a counter or a tally of this name would be taken for something else."""
    taken = {*GAME_COLUMNS, *LEADER_COLUMNS, *SEAT_COLUMNS, "winning_margin", "score_spread", "minutes"}
    return name in taken or bool(re.fullmatch(rf"({'|'.join([*SEAT_COLUMNS, *tallies])})_\d+|evenhand_.*", name))


@dataclass(frozen=True)
class Layout:
    """The columns of one run. A tuple of names is empty where the run has no such columns."""

    players: int
    ends: tuple[str, ...]  # always holds CAP
    tie_breaks: tuple[str, ...] = (SHARED,)  # the steps, then SHARED
    roles: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()  # the distinct bots of a mixed line-up
    counters: tuple[str, ...] = ()
    tallies: tuple[str, ...] = ()
    cards: tuple[str, ...] = ()  # what each place in a tally's list counts
    low_score_wins: bool = False
    marks_rounds: bool = True  # if not, LEADER_COLUMNS are null
    one_side: bool = False  # solo or co-operative: all seats win or lose together
    learners: int = 0  # how many independent learners take turns, in a line-up with the learned bot
    has_turn_order: bool = False  # not all stored runs have ORDER_COLUMN
    decks: tuple[str, ...] = ()
    seat_counters: tuple[str, ...] = ()  # those of the counters that are also stored for each seat

    def learner_of(self, game_index: Any) -> Any:
        """Which of them plays a game, or each of an array of games."""
        return game_index // GAMES_A_TURN % self.learners

    def by_seat(self, stem: str) -> list[str]:
        """`score_1`, `score_2`, … for the stem `score`."""
        return [f"{stem}_{seat}" for seat in range(1, self.players + 1)]

    @property
    def counted_by_seat(self) -> list[str]:
        return [name for counter in self.seat_counters for name in self.by_seat(counter)]

    @property
    def categories(self) -> dict[str, tuple[str, ...]]:
        """For each categorical column, the names that its codes stand for."""
        found = {"end": self.ends, "tie_break": self.tie_breaks}
        for stem, names in (("role", self.roles), ("team", self.teams), ("deck", self.decks), ("bot", self.bots)):
            found |= dict.fromkeys(self.by_seat(stem) if names else (), names)
        return found
