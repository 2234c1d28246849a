"""What happens inside single games, and how else they might have gone.

A game's steps are its rounds, or its turns if it marks no rounds. One that ends within a step has that as its last.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from evenhand_kernels.core.names import Names
from evenhand_kernels.model.layout import Layout

# A fork plays a game as the bots did, up to a decision or else the end of a step, and from there with other luck.
# What its seat cannot see is dealt afresh. At a decision, the move at `place` is made.
Fork = Names("game", "decision", "place", "step", "seat", "luck", "kind", "is_lost")
Square = tuple[int, int]


class Option(NamedTuple):
    name: str = ""  # by which a designer knows it in any position
    square: Square | None = None


class Choice(NamedTuple):
    decision: int  # its place among the game's
    step: int  # from 1
    seat: int
    verb: str
    options: Sequence[Option]
    chosen: int
    is_a_pass: bool = False
    cards: Sequence[str] = ()  # that the seat played


class Course(NamedTuple):
    """Of one game."""

    game_index: int
    of_seats: Sequence[Sequence[Mapping[str, float]]]  # by step and seat: each number, and the size of each pile
    of_game: Sequence[Mapping[str, float]]  # by step
    choices: Sequence[Choice]
    piles: frozenset[str] = frozenset()  # which of the seats' fields are
    held: Sequence[tuple[str, bool]] = ()  # each card that a seat had in hand at a choice, and if it was left there
    has_a_board: bool = False


class Futures(NamedTuple):
    """By fork and seat. Both are NaN where the rules failed, or no other deal fits what the seat has seen."""

    shares: Any  # of the win
    leads: Any  # in score, over the average seat
    kinds: Any  # by fork: of the move that was made, if the game can only name its options so

    @classmethod
    def of(cls, words: Mapping[str, Any], forks: Any, layout: Layout) -> "Futures":
        """`words` are those of the final states."""
        won = np.array([words["winners"] >> seat & 1 for seat in range(layout.players)], float).T
        teams = np.array([words[name] for name in layout.by_seat("team")]).T if layout.teams else None
        scores = np.array([words[name] for name in layout.by_seat("score")], float).T
        scores *= -1 if layout.low_score_wins else 1
        leads = scores if layout.one_side else scores - scores.mean(axis=1, keepdims=True)
        kept = np.where(forks[:, Fork.is_lost], np.nan, 1)[:, None]
        return cls(shares_of(won, teams, layout) * kept, leads * kept, forks[:, Fork.kind])


def shares_of(won: Any, teams: Any, layout: Layout) -> Any:
    """By game and seat. A win that several sides share is split among them."""
    if layout.one_side:
        return won
    mates = 1 if teams is None else (teams[:, :, None] == teams[:, None]).sum(axis=2)
    return won / np.maximum((won / mates).sum(axis=1, keepdims=True).round(), 1)


def new_forks(count: int) -> Any:
    forks = np.zeros((count, len(Fork)), np.int64)
    forks[:, [Fork.decision, Fork.kind]] = -1
    return forks
