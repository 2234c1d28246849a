"""The heuristic. It allocates by weighted lots, as seats that all reasoned alike would all meet on one area."""

from evenhand_kernels import Chance, Ints, bag_size, below, best_action, count_in, has, one_of, rule, unpair
from evenhand_kernels.games.eketorp.about import TOP_CARD, Rules
from evenhand_kernels.games.eketorp.battles import place_and_opponent
from evenhand_kernels.games.eketorp.board import (
    AREAS,
    HOME,
    SEGMENTS,
    STOP,
    Decision,
    Order,
    Phase,
    State,
    Swap,
    castle_at,
    segments_facing,
)
from evenhand_kernels.games.eketorp.walls import YIELD, height_of, material_and_segment, top_of

ANY_HAND = sum(one_of(value) for value in range(1, TOP_CARD + 1))


@rule
def heuristic(state: State, rules: Rules, actions: Ints, luck: Chance) -> int:
    if state.phase != Phase.allocation:
        return best_action(state, rules, actions, luck, appeal)
    chosen = lots = 0
    for action in actions:
        move = unpair(action)[1]
        weight = order_weight(state, rules, move) if state.decision == Decision.order else prize(state, rules, move)
        own_lots = 1000 * weight + 1  # so that there is a choice even if nothing is worth having
        lots += own_lots
        chosen = action if below(luck, lots) < own_lots else chosen
    return int(chosen)


@rule
def order_weight(state: State, rules: Rules, order: int) -> int:
    """Bricks to be had on the areas count most, then those on top of a rival's wall, then those on top of our own."""
    weight, rivals = 0, rules.players - 1
    if order == Order.gather:
        for area in range(AREAS):
            weight += 4 * rivals * unclaimed(state, area)
    elif order == Order.besiege:
        for castle in range(rules.players):
            weight += 2 * min(state.wall_bricks[castle], SEGMENTS) * (castle != state.seat)
    elif state.defenders[state.seat] == 0 and state.rounds + 1 >= rules.first_siege_round:
        weight = rivals * min(state.wall_bricks[state.seat], SEGMENTS)
    return weight


@rule
def unclaimed(state: State, area: int) -> int:
    return int(max(state.bricks[area] - count_in(state.gatherers[state.seat], area), 0))


@rule
def prize(state: State, rules: Rules, place: int) -> int:
    """The worth of the bricks that one more of our vikings could hope for at a place."""
    if place < AREAS:
        return int(unclaimed(state, place) * rules.worth[YIELD[place]])
    return stake(state, rules, place) if place != HOME else 0


@rule
def stake(state: State, rules: Rules, place: int) -> int:
    """What a battle is about: a brick of its area, or the top bricks that its siege field faces."""
    if place < AREAS:
        return int(rules.worth[YIELD[place]] * (state.bricks[place] > 0))
    left, right = segments_facing(place)
    return top_worth(state, rules, castle_at(place), left) + top_worth(state, rules, castle_at(place), right)


@rule
def top_worth(state: State, rules: Rules, castle: int, segment: int) -> int:
    stack = state.wall[castle, segment]
    return int(rules.worth[top_of(stack)] * (stack != 0))


@rule
def appeal(state: State, rules: Rules, action: int) -> int:
    move = unpair(action)[1]
    if state.decision == Decision.battle:
        return stake(state, rules, place_and_opponent(move)[0])
    if state.decision == Decision.swap:
        return int((move == Swap.swap) == is_worth_swapping(state.hand[state.seat]))
    if state.decision == Decision.card:
        return card_appeal(state, rules, move)
    if state.decision == Decision.breach:
        return top_worth(state, rules, castle_at(state.place), move) if move != STOP else 0
    if state.decision == Decision.loot:
        return int(rules.worth[move])
    return placing_appeal(state, rules, move)


@rule
def is_worth_swapping(hand: int) -> bool:
    return hand == one_of(1) or hand == one_of(2)


@rule
def card_appeal(state: State, rules: Rules, value: int) -> int:
    """What a card stands to win, less its value: a high card is saved for high stakes."""
    at_stake = stake(state, rules, state.place)
    if state.opponent == state.attacker:
        return 2 * min(value, at_stake) - value
    rival = state.opponent + state.attacker - state.seat
    cards = ANY_HAND if has(state.unseen_hands, rival) else state.hand[rival]
    beaten, not_beating = bag_size(cards & one_of(value) - 1), bag_size(cards & one_of(value + 1) - 1)
    return (at_stake + 2) * (beaten + not_beating) - value * bag_size(cards)


@rule
def placing_appeal(state: State, rules: Rules, placing: int) -> int:
    """The dearest brick first. Dear bricks go low in the wall, and cheap ones cover them."""
    material, segment = material_and_segment(placing)
    worth, height = rules.worth[material], height_of(state.wall[state.seat, segment])
    return int(100 * worth + top_worth(state, rules, state.seat, segment) - (worth - 1) * height)
