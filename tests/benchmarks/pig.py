"""Two-player Pig with no heuristic, in which one seat can be played perfectly, by value iteration."""

import numpy as np

from evenhand_kernels import About, GameRules, GameState, Names, below, end_game, option, rule

TARGET = 100
Move = Names("roll", "stop")
End = Names(reached="a seat reached the target")
ABOUT = About(title="Pig", ends=End)


def solve():
    """The first seat's chance under perfect play, and whether to roll, by own score, the rival's and turn total."""
    own, rival = np.indices((TARGET, TARGET))
    wins, rolls = np.ones((TARGET + 6, TARGET, TARGET)), np.zeros((TARGET, TARGET, TARGET), np.bool_)
    wins[0] = 0.5
    while True:
        before = wins[0].copy()
        for total in reversed(range(TARGET)):
            stop = 1 - before[rival, np.minimum(own + total, TARGET - 1)]
            roll = (1 - before.T + wins[total + 2 : total + 7].sum(axis=0)) / 6
            wins[total] = np.where(own + total >= TARGET, 1, np.maximum(roll, stop))
            rolls[..., total] = roll > stop
        if abs(wins[0] - before).max() < 1e-9:
            return float(wins[0, 0, 0]), rolls


FIRST_SEATS_CHANCE, ROLLS = solve()


class Rules(GameRules):
    players: int = option(2, "Seats", between=(2, 2))
    perfect_seat: int = option(0, "The seat that the rules play perfectly, or 0 for none", between=(0, 2))


class State(GameState):
    total: int


@rule
def setup(state, rules, chance):
    pass


@rule
def legal(state, rules, actions):
    if state.seat + 1 == rules.perfect_seat:
        rolls = ROLLS[state.score[state.seat], state.score[1 - state.seat], state.total]
        actions.append(Move.roll if rolls else Move.stop)
    else:
        actions.append(Move.roll)
        actions.append(Move.stop)


@rule
def apply(state, rules, move, chance):
    die = below(chance, 6) + 1 if move == Move.roll else 0
    state.total = 0 if die == 1 else state.total + die
    is_won = state.score[state.seat] + state.total >= TARGET
    if die <= 1 or is_won:
        state.score[state.seat] += state.total
        state.seat, state.total, state.turns = 1 - state.seat, 0, state.turns + 1
    if is_won or state.turns == 1000:
        end_game(state, rules, End.reached)
