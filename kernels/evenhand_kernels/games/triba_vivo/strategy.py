"""The heuristic. It narrows the set of its moves by one preference after another, and draws from what is left."""

from evenhand_kernels import Chance, Ints, first, has, only, pick, rule
from evenhand_kernels.games.triba_vivo.star import (
    ARMS,
    ONE_OF_EACH,
    SEATS,
    TYPES,
    Decision,
    Rules,
    State,
    card_on,
    rondel_at,
)

OUT_OF_REACH = 100  # more than any type is worth
FIRST_RONDELS = sum(only(rondel_at(arm, 0)) for arm in range(ARMS))


@rule
def heuristic(state: State, rules: Rules, actions: Ints, luck: Chance) -> int:
    moves = 0
    for place in range(len(actions)):
        moves |= only(actions[place])
    if state.decision == Decision.card:
        return pick(luck, best_lays(state, moves))
    if state.decision == Decision.piece:
        return pick(luck, earliest(moves))
    return pick(luck, by_points(state, moves, 1))


@rule
def prefer(moves: int, liked: int) -> int:
    return moves & liked if moves & liked != 0 else moves


@rule
def by_points(state: State, moves: int, sign: int) -> int:
    """The moves whose type is worth most; or least, with the sign -1."""
    top, best = -OUT_OF_REACH, 0
    for card in range(TYPES):
        of_type = moves & first(ARMS) << card_on(card, 0)
        worth = sign * state.points[card] - 2 * OUT_OF_REACH * (of_type == 0)
        best = best * (worth <= top) | of_type * (worth >= top)
        top = max(top, worth)
    return best


@rule
def best_lays(state: State, moves: int) -> int:
    """Our best card on an arm where we pick first; failing such an arm, our worst card anywhere."""
    arms = 0
    for arm in range(ARMS):
        arms |= has(state.pieces[state.seat], rondel_at(arm, 0)) << arm
    ours = arms * ONE_OF_EACH
    return by_points(state, prefer(moves, ours), 1 if moves & ours != 0 else -1)


@rule
def earliest(rondels: int) -> int:
    best = 0
    for place in range(SEATS):
        best |= (rondels & FIRST_RONDELS << place) * (best == 0)
    return best
