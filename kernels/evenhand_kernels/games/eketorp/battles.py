"""Battles: which there are to pick, and the duel that settles each.

A battle is a place and an opponent. An assault is listed as a battle against the seat itself.
"""

import numpy as np

from evenhand_kernels import Chance, below, count_in, first, kinds_in, nth, one_of, only, rule, set_size
from evenhand_kernels.games.eketorp.about import SEATS, TOP_CARD, Rules
from evenhand_kernels.games.eketorp.allocation import GATHERER_AT
from evenhand_kernels.games.eketorp.board import (
    ALL_FIELDS,
    AREAS,
    Decision,
    Phase,
    State,
    Swap,
    ask,
    castle_at,
    going_round,
)
from evenhand_kernels.games.eketorp.cards import may_swap, play_card, swap_hand
from evenhand_kernels.games.eketorp.walls import begin_breach

KEEP_OR_SWAP = first(len(Swap))
WARD_FOR_MARGIN = (0, 1, 1, 2, 2, 2)
CASUALTIES = np.array([one_of(ward) for ward in WARD_FOR_MARGIN[::-1]] + [0] * TOP_CARD)


@rule
def battle_at(place: int, opponent: int) -> int:
    return place << 3 | opponent


@rule
def place_and_opponent(battle: int) -> tuple[int, int]:
    return battle >> 3, battle & 7


@rule
def begin_battles(state: State) -> None:
    state.phase, state.attacker = Phase.battles, state.starting_seat - 1


@rule
def ask_next_to_fight(state: State) -> bool:
    held = shared = fighters = 0
    for seat in range(SEATS):
        shared |= held & state.posts[seat]
        held |= state.posts[seat]
    state.contested = shared & (state.crowded | ALL_FIELDS)
    for seat in range(SEATS):
        fighters |= (state.posts[seat] & (state.contested | ALL_FIELDS) != 0) << seat
    if fighters == 0:
        return False
    ask(state, going_round(fighters, state.attacker + 1), Decision.battle, 0)
    return True


@rule
def places_to_fight(state: State, opponent: int) -> int:
    """Where the seat to move can fight this opponent."""
    places = ALL_FIELDS & ~state.contested if opponent == state.seat else state.contested
    return int(state.posts[state.seat] & state.posts[opponent] & places)


@rule
def random_battle(state: State, luck: Chance) -> int:
    total = 0
    for other in range(SEATS):
        total += set_size(places_to_fight(state, other))
    chosen = below(luck, total)
    opponent = passed = listed = 0
    for other in range(SEATS - 1):
        count = set_size(places_to_fight(state, other))
        listed += count
        opponent += listed <= chosen
        passed += count * (listed <= chosen)
    return battle_at(nth(places_to_fight(state, opponent), chosen - passed), opponent)


@rule
def pick_battle(state: State, battle: int) -> bool:
    seat = state.seat
    place, opponent = place_and_opponent(battle)
    state.turns += 1
    state.attacker, state.place, state.assaulting = seat, place, opponent == seat
    if state.assaulting:
        state.posts[seat] -= only(place)
        opponent = castle_at(place) if state.defenders[castle_at(place)] > 0 else seat
    state.opponent = opponent
    if may_swap(state, seat):
        ask(state, seat, Decision.swap, KEEP_OR_SWAP)
    else:
        ask_after_swap(state)
    return True


@rule
def keep_or_swap(state: State, choice: int, chance: Chance) -> bool:
    if choice == Swap.swap:
        swap_hand(state, state.seat, chance)
    ask_after_swap(state)
    return True


@rule
def ask_after_swap(state: State) -> None:
    if (state.seat != state.opponent) & may_swap(state, state.opponent):
        ask(state, state.opponent, Decision.swap, KEEP_OR_SWAP)
    else:
        ask_for_card(state, state.attacker)


@rule
def ask_for_card(state: State, seat: int) -> None:
    ask(state, seat, Decision.card, kinds_in(state.hand[seat], 1))


@rule
def choose_card(state: State, rules: Rules, value: int) -> bool:
    if state.seat != state.opponent:
        state.attack_card = value
        ask_for_card(state, state.opponent)
        return True
    if state.seat == state.attacker:
        play_card(state, state.seat, value, value)
        margin = value
    else:
        margin = duel(state, rules, state.attack_card, value)
    return state.assaulting and margin > 0 and begin_breach(state, rules, margin)


@rule
def duel(state: State, rules: Rules, attack: int, answer: int) -> int:
    """Settle a duel, and give the attacker's margin: negative if it lost."""
    attacker, opponent, margin = state.attacker, state.opponent, attack - answer
    play_card(state, attacker, attack, answer if rules.exchange_cards else attack)
    play_card(state, opponent, answer, attack if rules.exchange_cards else answer)
    state.attack_card = 0
    state.duels += 1
    state.drawn_duels += margin == 0
    state.hospital[attacker] += casualty(margin)
    if state.assaulting:
        state.hospital[opponent] += one_ward_on(casualty(-margin))
        state.defenders[opponent] -= margin > 0
    else:
        state.hospital[opponent] += casualty(-margin)
        leave_place(state, attacker, margin <= 0)
        leave_place(state, opponent, margin >= 0)
        area = min(state.place, AREAS - 1)  # it does no harm to look again at an area where nothing happened
        state.crowded &= ~((count_in(state.crowd, area) <= state.bricks[area]) << area)
    return margin


@rule
def casualty(margin: int) -> int:
    """What the hospital gets from a seat that ended a duel this far ahead: a bag of one viking, or of none."""
    return int(CASUALTIES[margin + TOP_CARD - 1 & 15])


@rule
def one_ward_on(hospital: int) -> int:
    return hospital // one_of(1)


@rule
def leave_place(state: State, seat: int, hurt: bool) -> None:
    """Take a viking from the place of the duel, if it is hurt."""
    gatherer = GATHERER_AT[state.place]
    state.gatherers[seat] -= gatherer * hurt
    state.crowd -= gatherer * hurt
    none_left = state.gatherers[seat] & gatherer * 0xFF == 0
    state.posts[seat] &= ~((hurt & none_left) << state.place)
