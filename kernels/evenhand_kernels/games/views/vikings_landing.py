"""Vikings Are Landing! on the table."""

from collections.abc import Iterator
from typing import Any

from evenhand_kernels.games.vikings_landing import squares
from evenhand_kernels.games.vikings_landing import words as vikings
from evenhand_kernels.games.vikings_landing.cards import Land
from evenhand_kernels.zones import Piece, Zone, cards, value


def zones(state: Any, rules: Any) -> Iterator[Zone]:
    def square(number: int) -> Piece:
        name, is_down = vikings.square_name(rules, number), bool(squares.holds(state.showing[Land.face_down], number))
        land = "·" if squares.holds(state.showing[Land.empty], number) else vikings.land_name(state.land[number])
        owners = (seat for seat in range(rules.players) if squares.holds(state.fleet[seat], number))
        boats = (f"seat {seat + 1}: {vikings.resource_name(state.boat_at[number])}" for seat in owners)
        return Piece(land, (name, *boats), name, is_down)

    yield Zone("The land", None, tuple(map(square, range(rules.squares))), rules.grid, in_order=True)
    yield cards("Land discards", map(vikings.land_name, vikings.cards_of(state.land_discards)), keyed=True)
    yield value("Cards in the resource deck", state.resources_left)
    yield value("Boats wrecked", state.wrecks)
    for seat in range(rules.players):
        yield cards("Supply", map(vikings.resource_name, vikings.cards_of(state.supply[seat])), seat, keyed=True)


def reasons(before: Any, action: int, after: Any, rules: Any) -> Iterator[str]:
    old, new = (vikings.cards_of(state.supply[before.seat]) for state in (before, after))
    for card in before.resource_deck[after.resources_left : before.resources_left].tolist():
        is_lost = new.count(card) == old.count(card)
        why = f", and discards it, as it would take that suit over the cap of {rules.suit_cap}"
        yield f"Seat {before.seat + 1} draws {vikings.resource_name(card)}{why * is_lost}."
    if after.wrecks > before.wrecks:
        yield "A hazard wrecks the boat."
