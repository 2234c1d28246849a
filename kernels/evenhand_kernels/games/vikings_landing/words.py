"""Actions and positions in words. Columns are lettered from A on the left, and rows numbered from 1 at the top."""

from collections.abc import Iterable
from string import ascii_uppercase

from evenhand_kernels import Ints
from evenhand_kernels.games.vikings_landing.about import Kind
from evenhand_kernels.games.vikings_landing.cards import (
    ACE,
    JOKER,
    LOWEST_VALUE,
    ROYAL,
    TOP_VALUE,
    Land,
    card_of,
    copies_in,
    suit_of,
    value_of,
)
from evenhand_kernels.games.vikings_landing.choices import seller_and_boat
from evenhand_kernels.games.vikings_landing.options import SPADES_FIRST, Rules
from evenhand_kernels.games.vikings_landing.squares import ALONE
from evenhand_kernels.games.vikings_landing.state import State, Step

SUIT_NAMES = ("diamonds", "clubs", "hearts", "spades")
RESOURCE_NAMES = ("money", "might", "diplomacy", "boat")
LAND_NAMES = ("shore", "thug", "river", "noble")
PHRASES = {
    Step.scout_card: "scouts with {resource}",
    Step.scout_square: "scouts {square}",
    Step.invade_boat: "invades with {resource}",
    Step.invade_square: "lands it at {square}",
    Step.move_boat: "moves the boat at {square}",
    Step.move_square: "sails it to {square}",
    Step.destroy_square: "destroys the card at {square}",
    Step.destroy_might: "spends {resource}",
    Step.build_card: "builds {land}",
    Step.build_might: "spends {resource}",
    Step.build_square: "builds it at {square}",
    Step.buy_payment: "pays {resource}",
    Step.remove_square: "removes the card at {square}",
    Step.remove_payment: "pays {resource}",
}


def describe_action(state: State, rules: Rules, move: int) -> str:
    if state.step == Step.kind:
        return f"chooses to {Kind[move]}"
    if state.step == Step.buy_offer:
        seller, boat = seller_and_boat(move)
        return f"buys {resource_name(boat)} from seat {seller + 1}"
    readings = {"square": square_name(rules, move), "resource": resource_name(move), "land": land_name(move)}
    return PHRASES[state.step].format_map(readings)


def describe_position(state: State, rules: Rules) -> dict[str, object]:
    empty, down = (squares_in(state.showing[kind]) for kind in (Land.empty, Land.face_down))
    position: dict[str, object] = {
        name: f"empty ({land} has left)" if n in empty else f"{land}, face {'down' if n in down else 'up'}"
        for n, (name, land) in enumerate(named_squares(state, rules))
    }
    position["Set aside"] = listed(map(land_name, sorted(state.set_aside[: rules.land_size - rules.squares])))
    position["Land discards"] = listed(map(land_name, cards_of(state.land_discards)))
    for seat in range(rules.players):
        boats = squares_in(state.fleet[seat])
        position |= {
            f"Seat {seat + 1}'s supply": listed(map(resource_name, cards_of(state.supply[seat]))),
            f"Seat {seat + 1}'s boats on the grid": listed(
                f"{resource_name(state.boat_at[square])} at {square_name(rules, square)}" for square in boats
            ),
            f"Royals captured by seat {seat + 1}": state.score[seat],
        }
    deck, left = state.resource_deck, state.resources_left
    position["Resource deck"] = f"{left} left" + (f", with {resource_name(deck[left - 1])} on top" if left else "")
    return position | {"Boats wrecked": state.wrecks}


def squares_in(squares: Ints) -> list[int]:
    """Far quicker in plain Python than asking after each."""
    found: list[int] = (ALONE & squares[:]).any(axis=1).nonzero()[0].tolist()
    return found


def named_squares(state: State, rules: Rules) -> list[tuple[str, str]]:
    """Each one's name, and that of its card."""
    return [(square_name(rules, n), land_name(card)) for n, card in enumerate(state.land[: rules.squares].tolist())]


def square_name(rules: Rules, square: int) -> str:
    row, column = divmod(square, rules.grid)
    return f"{ascii_uppercase[column]}{row + 1}"


def resource_name(card: int) -> str:
    return f"{RESOURCE_NAMES[suit_of(card)]} {value_of(card)}"


def land_name(card: int) -> str:
    suit = SUIT_NAMES[suit_of(card)]
    pictures = {ROYAL: f"royal of {suit}", ACE: f"ace of {suit}", JOKER: "joker"}
    return pictures.get(value_of(card), f"{LAND_NAMES[suit_of(card)]} {value_of(card)}")


def cards_of(holdings: Ints) -> list[int]:
    values = range(LOWEST_VALUE, TOP_VALUE + 1)
    return [card_of(v, suit) for suit in SPADES_FIRST for v in values for _ in range(copies_in(holdings[suit], v))]


def listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "nothing"
