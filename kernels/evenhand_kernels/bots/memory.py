"""The memory that search works in, made once so that a move allocates nothing."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand_kernels.bots.tree import Node, tree_size
from evenhand_kernels.core.contract import MAX_ACTIONS, MAX_SEATS, Actions, GameState
from evenhand_kernels.core.records import Ints, Record, record_array
from evenhand_kernels.core.toolkit.chance import Chance
from evenhand_kernels.model.game import Game

MAX_DEPTH = 64


class Plan(Record):
    """How the simulations of the present decision are run."""

    without: int  # the kind of action that the searching seat avoids
    margin_weight: float  # how much of a reward comes from the score, and not from the win
    tree_size: int
    uses_tree: bool
    guided_steps: int  # decisions that the heuristic makes before random play takes over
    last_length: int  # decisions in the latest simulation

    # Running totals, for the benchmarks.
    simulations: int
    turns: int


class SearchMemory(NamedTuple):
    plan: Plan
    state: GameState  # the imagined game
    actions: Actions
    chance: Chance
    lucks: Any  # a Chance for each seat
    nodes: Any
    path: Ints  # the slot and the seat of each node passed
    gains: NDArray[np.float64]  # for each first move: the sum of its gains over the usual one, and of their squares
    stop: Ints


def new_search_memory(game: Game, sims: int, stop: Ints) -> SearchMemory:
    return SearchMemory(
        Plan(),
        game.state_class(),
        Actions(),
        Chance(),
        record_array(Chance, MAX_SEATS),
        record_array(Node, tree_size(sims)),
        np.zeros((MAX_DEPTH, 2), np.int64),
        np.zeros((MAX_ACTIONS, 2)),
        stop,
    )
