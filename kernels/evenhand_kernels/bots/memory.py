"""The memory that search works in, made once so that a move allocates nothing."""

from typing import Any, NamedTuple

import numpy as np

from evenhand_kernels.bots.tree import Node, tree_size
from evenhand_kernels.core.contract import MAX_ACTIONS, MAX_SEATS, Actions, GameState
from evenhand_kernels.core.records import Ints, Record, record_array
from evenhand_kernels.core.toolkit.chance import Chance
from evenhand_kernels.model.compiled import CompiledRules

MAX_DEPTH = 64
MAX_FORESIGHT = 12  # decisions


class Plan(Record):
    """How the simulations of the present decision are run."""

    is_open: bool
    has_heuristic: bool

    without: int  # the kind of action that the searching seat avoids
    margin_weight: float  # how much of a reward comes from the score, and not from the win
    tree_size: int
    uses_tree: bool
    guided_steps: int  # decisions that the heuristic makes before random play takes over
    last_length: int  # decisions in the latest simulation
    last_won: bool  # whether the searching side won it alone
    upsets: int  # simulations whose result the score does not account for

    # For looking ahead.
    positions_left: int
    met_horizon: bool  # whether looking further could show more

    # A running total, for the benchmarks.
    turns: int


class Trial(Record):
    """How a first move has done in the simulations so far."""

    gain: float  # the sum of its gains in reward over the usual move
    squares: float  # and of their squares
    misses: int  # games that it did not win alone
    wins_at_once: bool  # in every one


class Fork(Record):
    """A decision on the line that is being looked down."""

    ours: bool
    tried: int  # moves
    at_least: int  # what the searching side can force
    at_most: int  # what its rivals can hold it to


class SearchMemory(NamedTuple):
    plan: Plan
    state: GameState  # the imagined game
    actions: Actions
    chance: Chance
    lucks: Any  # a Chance for each seat
    nodes: Any
    path: Ints  # the slot and the seat of each node passed
    trials: Any  # a Trial for each first move
    # The line that is being looked down: a state, its Actions and a Fork for each decision.
    states: tuple[GameState, ...]
    lists: tuple[Actions, ...]
    forks: Any
    stop: Ints


def new_search_memory(compiled: CompiledRules, has_heuristic: bool, sims: int, stop: Ints) -> SearchMemory:
    plan, state_class = Plan(), compiled.entries.state_class
    plan.is_open, plan.has_heuristic = compiled.is_open, has_heuristic
    foresight = MAX_FORESIGHT if compiled.entries.may_be_open else 1
    return SearchMemory(
        plan,
        state_class(),
        Actions(),
        Chance(),
        record_array(Chance, MAX_SEATS),
        record_array(Node, tree_size(sims)),
        np.zeros((MAX_DEPTH, 2), np.int64),
        record_array(Trial, MAX_ACTIONS),
        tuple(state_class() for _ in range(foresight)),
        tuple(Actions() for _ in range(foresight)),
        record_array(Fork, foresight),
        stop,
    )
