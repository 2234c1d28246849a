"""Allocation: each viking gets an order, and then a place.

A defender's place is a decision too, of one move, so that the number of decisions gives no order away.
"""

import numpy as np

from evenhand_kernels import bag_size, count_in, first, one_of, only, rule
from evenhand_kernels.games.eketorp.about import SEATS, Rules
from evenhand_kernels.games.eketorp.board import (
    ALL_AREAS,
    ALL_FIELDS,
    AREAS,
    FIELDS_A_CASTLE,
    FIRST_FIELD,
    HOME,
    PLACES,
    Decision,
    Order,
    Phase,
    State,
    ask,
    fields_round,
    going_round,
)

PLACES_FOR_ORDER = np.array([ALL_AREAS, only(HOME), ALL_FIELDS])
GATHERER_AT = np.array([one_of(place) if place < AREAS else 0 for place in range(PLACES)])


@rule
def begin_allocation(state: State, rules: Rules) -> None:
    state.phase, state.waiting = Phase.allocation, 0
    for seat in range(rules.players):
        call_home(state, rules, seat)
        state.waiting |= (state.ready[seat] > 0) << seat


@rule
def call_home(state: State, rules: Rules, seat: int) -> None:
    state.ready[seat] = rules.vikings - bag_size(state.hospital[seat])
    state.posts[seat] = state.gatherers[seat] = state.defenders[seat] = 0


@rule
def ask_next_to_allocate(state: State, rules: Rules) -> bool:
    """Like every `ask_…` that gives an answer, this tells whether there was a decision to ask for."""
    if state.waiting == 0:
        return False
    seat = going_round(state.waiting, state.starting_seat)
    state.waiting -= only(seat)
    state.open_fields = fields_open_to(state, rules, seat)
    ask(state, seat, Decision.order, orders(state.open_fields))
    return True


@rule
def fields_open_to(state: State, rules: Rules, seat: int) -> int:
    if state.rounds + 1 < rules.first_siege_round:
        return 0
    return first(FIELDS_A_CASTLE * rules.players) << FIRST_FIELD & ~fields_round(seat)


@rule
def orders(open_fields: int) -> int:
    return only(Order.gather) | only(Order.defend) | (open_fields != 0) << Order.besiege


@rule
def places(order: int, open_fields: int) -> int:
    return int(PLACES_FOR_ORDER[order] & (first(FIRST_FIELD) | open_fields))


@rule
def give_order(state: State, order: int) -> bool:
    ask(state, state.seat, Decision.place, places(order, state.open_fields))
    return True


@rule
def choose_place(state: State, place: int) -> bool:
    seat = state.seat
    send_viking(state, seat, place)
    state.open_fields &= ~only(place)
    ask(state, seat, Decision.order, orders(state.open_fields))
    return bool(state.ready[seat] > 0)


@rule
def send_viking(state: State, seat: int, place: int) -> None:
    state.ready[seat] -= 1
    state.posts[seat] |= only(place)
    state.gatherers[seat] += GATHERER_AT[place]
    state.defenders[seat] += place == HOME


@rule
def reveal(state: State) -> None:
    state.crowd = state.crowded = 0
    for seat in range(SEATS):
        state.crowd += state.gatherers[seat]
    for area in range(AREAS):
        state.crowded |= (count_in(state.crowd, area) > state.bricks[area]) << area
