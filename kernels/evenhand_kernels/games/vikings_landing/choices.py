"""What the seat to move may choose from in each action. Only moves with which it can be completed are listed."""

from evenhand_kernels import MAX_SEATS, members, rule
from evenhand_kernels.games.vikings_landing.about import Kind
from evenhand_kernels.games.vikings_landing.boats import destinations, open_rim
from evenhand_kernels.games.vikings_landing.cards import (
    Land,
    Resource,
    best_value,
    card_of,
    cards_in,
    less_than,
    total_of,
    value_of,
)
from evenhand_kernels.games.vikings_landing.land import worth_at_most
from evenhand_kernels.games.vikings_landing.options import Influence, Rules
from evenhand_kernels.games.vikings_landing.squares import (
    NO_SQUARES,
    Squares,
    both,
    copy_of,
    either,
    just,
    some,
    take_first,
    without,
)
from evenhand_kernels.games.vikings_landing.state import State, mover
from evenhand_kernels.games.vikings_landing.supply import held, holding


@rule
def possible_kinds(state: State, rules: Rules) -> int:
    return (
        (scouts(state) != 0) << Kind.scout
        | ((holding(state, Resource.boats) != 0) & some(landing_places(state, rules))) << Kind.invade
        | some(movable_boats(state, rules)) << Kind.move
        | (state.resources_left > 0) << Kind.draw
        | some(destroyable(state)) << Kind.destroy
        | ((buildable(state) != 0) & some(building_sites(state))) << Kind.build
        | (affordable(state, others_boats(state)) != 0) << Kind.buy
        | some(removable(state, rules)) << Kind.remove
    )


@rule
def scouts(state: State) -> int:
    return held(state, Resource.diplomacy) | held(state, Resource.money)


@rule
def landing_places(state: State, rules: Rules) -> Squares:
    return both(rules.rim, state.showing[Land.face_down])


@rule
def movable_boats(state: State, rules: Rules) -> Squares:
    movable = waiting = copy_of(state.fleet[mover(state)])
    while not some(open_rim(state, rules)) and some(waiting):
        square, waiting = take_first(waiting)
        if not some(destinations(state, rules, square)):
            movable = without(movable, just(square))
    return movable


@rule
def destroyable(state: State) -> Squares:
    water = without(either(state.showing[Land.shores], state.showing[Land.rivers]), state.boats)
    return worth_at_most(state, water, best_value(holding(state, Resource.might)))


@rule
def might_for(state: State, land_card: int) -> int:
    return held(state, Resource.might) & ~less_than(value_of(land_card))


@rule
def buildable(state: State) -> int:
    shores, rivers = state.land_discards[Land.shores], state.land_discards[Land.rivers]
    discarded = cards_in(shores, Land.shores) | cards_in(rivers, Land.rivers)
    return discarded & less_than(best_value(holding(state, Resource.might)) + 1)


@rule
def building_sites(state: State) -> Squares:
    return without(state.showing[Land.empty], state.boats)


@rule
def others_boats(state: State) -> int:
    """Not a true holding, but it has a count for each value that an opponent holds, and for no other."""
    boats = 0
    for difference in range(1, MAX_SEATS):  # reaches every other seat without a branch
        boats |= state.supply[mover(state) ^ difference, Resource.boats]
    return boats


@rule
def affordable(state: State, boats: int) -> int:
    return cards_in(boats, Resource.boats) & less_than(total_of(holding(state, Resource.money)))


@rule
def offers(state: State, rules: Rules) -> Squares:
    """Each opponent's boats that the seat can pay for, numbered so as to fit in a set of squares."""
    found = NO_SQUARES
    for seller in range(rules.players):
        for boat in members(affordable(state, state.supply[seller, Resource.boats]) if seller != state.seat else 0):
            found = either(found, just(value_of(boat) * MAX_SEATS + seller))
    return found


@rule
def seller_and_boat(offer: int) -> tuple[int, int]:
    return offer % MAX_SEATS, card_of(offer // MAX_SEATS, Resource.boats)


@rule
def influential_money(state: State, rules: Rules) -> int:
    return holding(state, Resource.money) if rules.influence == Influence.both else 0


@rule
def influence_cards(state: State, rules: Rules) -> int:
    return held(state, Resource.diplomacy) | cards_in(influential_money(state, rules), Resource.money)


@rule
def removable(state: State, rules: Rules) -> Squares:
    people = without(either(state.showing[Land.thugs], state.showing[Land.nobles]), state.boats)
    influence = total_of(holding(state, Resource.diplomacy)) + total_of(influential_money(state, rules))
    return worth_at_most(state, people, influence)
