"""Information-set Monte Carlo tree search, for any game.

The first move is chosen by sequential halving: every candidate is tried on the same deals, the worse half is dropped,
and so on. The heuristic's own choice stays in to the end, and is played unless another is shown to be better.
"""

import math

import numpy as np
from numpy.typing import NDArray

from evenhand_kernels.bots.memory import SearchMemory
from evenhand_kernels.bots.simple import any_move
from evenhand_kernels.bots.simulation import VISITS_TO_BRANCH, make_simulate
from evenhand_kernels.bots.tree import tree_size
from evenhand_kernels.core.contract import GameRules, GameState
from evenhand_kernels.core.memory import is_raised
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import Rule, rule
from evenhand_kernels.core.toolkit.chance import Chance, below, mix, shuffle
from evenhand_kernels.model.game import Game

SUM, SQUARES = range(2)
LEAST_GUIDED_STEPS, GUIDED_PART = 3, 8  # the heuristic is slow, so it plays only the first eighth of a simulation
SIMS_FOR_EQUAL_WEIGHTS = 100  # with more, wins count for more than margins


def make_search(game: Game) -> Rule:
    simulate, heuristic, guided = make_simulate(game), game.heuristic or any_move, game.heuristic is not None

    @rule
    def search(
        state: GameState, rules: GameRules, moves: Ints, luck: Chance, without: int, sims: int, memory: SearchMemory
    ) -> int:
        plan, gains = memory.plan, memory.gains
        put_first(moves, heuristic(state, rules, moves, luck), luck)
        left, stages = affordable(len(moves), sims)
        begin(memory, left, without, sims)
        key, deal, budget = below(luck, 1 << 62), 0, sims
        for stages_left in range(stages, 0, -1):
            for _ in range(budget // stages_left // left):
                if is_raised(memory.stop):
                    break
                plan.uses_tree = deal >= VISITS_TO_BRANCH
                plan.guided_steps = max(LEAST_GUIDED_STEPS, plan.last_length // GUIDED_PART) if guided else 0
                usual = 0.0
                for place in range(left):
                    reward = simulate(state, rules, moves, moves[place], mix(key, deal), memory)
                    usual = reward if place == 0 else usual
                    gains[place, SUM] += reward - usual
                    gains[place, SQUARES] += (reward - usual) ** 2
                deal, budget = deal + 1, budget - left
            rank_challengers(moves[:left], gains)
            left = (left + 1) // 2
        # To overrule a heuristic, the gain must be more than its standard error.
        doubt = math.sqrt(gains[1, SQUARES]) if guided else 0.0
        return int(moves[1 if deal > 0 and gains[1, SUM] > doubt else 0])

    return search


@rule
def put_first(moves: Ints, usual: int, luck: Chance) -> None:
    """The others go in random order, so that ties among them fall at random."""
    shuffle(luck, moves)
    for place in range(len(moves)):
        if moves[place] == usual:
            moves[place], moves[0] = moves[0], usual


@rule
def affordable(moves: int, sims: int) -> tuple[int, int]:
    """How many moves can each be tried at least once a stage, and in how many stages."""
    candidates, stages = 1, 0
    while candidates < moves and min(2 * candidates, moves) * (stages + 1) <= sims:
        candidates, stages = min(2 * candidates, moves), stages + 1
    return candidates, stages


@rule
def begin(memory: SearchMemory, candidates: int, without: int, sims: int) -> None:
    plan = memory.plan
    plan.without, plan.tree_size, plan.last_length = without, tree_size(sims), 0
    plan.margin_weight = 1 / (1 + math.sqrt(sims / SIMS_FOR_EQUAL_WEIGHTS))
    for slot in range(plan.tree_size):
        memory.nodes[slot].visits = 0
    for place in range(candidates):
        memory.gains[place, SUM] = memory.gains[place, SQUARES] = 0.0


@rule
def rank_challengers(moves: Ints, gains: NDArray[np.float64]) -> None:
    """Sort all but the first move by their gains, highest first."""
    for unsorted in range(2, len(moves)):
        place = unsorted
        while place > 1 and gains[place, SUM] > gains[place - 1, SUM]:
            moves[place], moves[place - 1] = moves[place - 1], moves[place]
            for column in (SUM, SQUARES):
                gains[place, column], gains[place - 1, column] = gains[place - 1, column], gains[place, column]
            place -= 1
