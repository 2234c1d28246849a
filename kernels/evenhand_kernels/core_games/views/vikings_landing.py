"""Vikings Are Landing! on the table."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from evenhand_kernels.games.vikings_landing.about import End
from evenhand_kernels.games.vikings_landing.cards import ACE, JOKER, ROYAL, Land, beats, suit_of, value_of
from evenhand_kernels.games.vikings_landing.land import flip
from evenhand_kernels.games.vikings_landing.state import Step
from evenhand_kernels.games.vikings_landing.supply import give_up
from evenhand_kernels.games.vikings_landing.words import (
    LAND_NAMES,
    RESOURCE_NAMES,
    cards_of,
    land_name,
    resource_name,
    square_name,
    squares_in,
)
from evenhand_kernels.zones import EMPTY, Piece, Zone, value

HAS_SECRET_SCORES = False


def zones(state: Any, rules: Any) -> Iterator[Zone]:
    empty, down = (squares_in(state.showing[kind]) for kind in (Land.empty, Land.face_down))
    owners = {number: seat for seat in range(rules.players) for number in squares_in(state.fleet[seat])}

    def square(number: int, card: int) -> Piece:
        place, seat = square_name(rules, number), owners.get(number)
        boat = () if seat is None else (resource_name(state.boat_at[number]),)
        name, suit = (EMPTY, "") if number in empty else (land_name(card), _land_type(card))
        return Piece(name, boat, place, number in down, place, seat, suit)

    def resource(card: int, seat: int) -> Piece:
        key = resource_name(card) + ("" if seat == state.seat else f" from seat {seat + 1}")
        is_in_play = (seat == state.seat) != (state.step == Step.buy_offer)
        return Piece(resource_name(card), key=key if is_in_play else "", suit=RESOURCE_NAMES[suit_of(card)])

    board = tuple(square(*each) for each in enumerate(state.land[: rules.squares].tolist()))
    yield Zone("The land", None, board, rules.grid, in_order=True)
    discards = (
        Piece(land_name(card), (), land_name(card), suit=_land_type(card)) for card in cards_of(state.land_discards)
    )
    yield Zone("Land discards", None, tuple(discards))
    yield value("Cards in the resource deck", state.resources_left)
    yield value("Boats wrecked", state.wrecks)
    if state.over and state._end == End.no_action:
        yield value("Could not act", f"seat {state.seat + 1}")
    for seat in range(rules.players):
        yield Zone("Supply", seat, tuple(resource(card, seat) for card in cards_of(state.supply[seat])))


def reasons(before: Any, action: int, after: Any, rules: Any) -> Iterator[str]:
    if before.step == Step.scout_square:
        yield from _scouting(before, action, after, rules)
    elif before.step in (Step.invade_square, Step.move_square):
        yield from _arrival(before, action, after, rules)
    elif before.step == Step.kind:
        yield from _draw(before, _supply(before, before.seat), before.resources_left, after, rules)
    elif after.step in (Step.buy_payment, Step.remove_payment):
        yield f"It owes {after.owed}."
    elif before.step == Step.buy_payment:
        yield f"That is enough, so it takes {resource_name(before.chosen_card)} from seat {before.seller + 1}."
    elif before.step in (Step.remove_payment, Step.destroy_might):
        fate = "goes to the land discards" if before.step == Step.destroy_might else "leaves the game"
        yield f"The {_named(before, before.chosen_square, rules)} {fate}."


def _scouting(state: Any, square: int, after: Any, rules: Any) -> Iterator[str]:
    scout, found = state.chosen_card, state.land[square]
    yield f"The scout finds the {_named(state, square, rules)}."
    if value_of(found) != JOKER and beats(found, scout):
        give_up(state, scout)
        yield f"That suit beats the scout's, so {resource_name(scout)} is discarded."
    yield from _flip(state, square, rules)
    if beside := _turned_up(state, after):
        named = ", ".join(_named(state, each, rules) for each in beside)
        yield f"The scout's suit beats it, so the squares beside it are turned up too: {named}."
    for each in beside:
        yield from _flip(state, each, rules)


def _arrival(state: Any, square: int, after: Any, rules: Any) -> Iterator[str]:
    boat, is_invading = state.chosen_card, state.step == Step.invade_square
    if is_invading:
        give_up(state, boat)
    flipped = sorted(_turned_up(state, after), key=lambda each: each != square)
    if flipped:
        yield f"It turns up {', '.join(_named(state, each, rules) for each in flipped)}."
    for each in flipped:
        yield from _flip(state, each, rules)
    higher = [each for each in flipped if value_of(boat) < value_of(state.land[each]) < ROYAL]
    hazards = {suit_of(state.land[each]): _named(state, each, rules) for each in higher}
    gone = [each for each in squares_in(state.showing[Land.royals]) if each in squares_in(after.showing[Land.empty])]
    name = resource_name(boat)
    if after.wrecks > state.wrecks:
        yield f"The {hazards.get(Land.shores) or hazards[Land.thugs]} is higher than {name}, and wrecks it."
    elif Land.nobles in hazards and (is_invading or rules.hazards_on_move):
        yield f"The {hazards[Land.nobles]} is higher than {name}, and sends it back to the supply."
        if square in squares_in(state.showing[Land.rivers]):
            yield f"The noble also sends the {_named(state, square, rules)}, where the boat was, to the land discards."
    elif square in squares_in(state.showing[Land.shores]):
        yield f"A boat cannot stay on a shore, so {name} goes back to the supply."
    elif gone:
        yield from (f"It captures the {_named(state, each, rules)}, and scores 1." for each in gone)
        spent = [*(_supply(state, state.seat) - _supply(after, state.seat)).elements()]
        spent += [] if square in squares_in(after.boats) else [boat]
        yield f"That costs {' and '.join(map(resource_name, spent))}."


def _flip(state: Any, square: int, rules: Any) -> Iterator[str]:
    """Turns a square up on this copy, and tells what an ace or a joker does."""
    held, left, card = _supply(state, state.seat), state.resources_left, state.land[square]
    flip(state, rules, square)
    if value_of(card) in (ACE, JOKER):
        yield f"The {_named(state, square, rules)} leaves the grid."
    yield from _draw(state, held, left, state, rules)
    for lost in held - _supply(state, state.seat):
        yield f"It makes seat {state.seat + 1} discard its highest card, {resource_name(lost)}."


def _draw(before: Any, held: Counter[int], left: int, after: Any, rules: Any) -> Iterator[str]:
    for card in before.resource_deck[after.resources_left : left].tolist():
        is_kept = _supply(after, before.seat)[card] > held[card]
        why = "" if is_kept else f", and discards it, as it would take that suit over the cap of {rules.suit_cap}"
        yield f"Seat {before.seat + 1} draws {resource_name(card)}{why}."


def _turned_up(before: Any, after: Any) -> list[int]:
    return squares_in(before.showing[Land.face_down] & ~after.showing[Land.face_down])


def _supply(state: Any, seat: int) -> Counter[int]:
    return Counter(cards_of(state.supply[seat]))


def _named(state: Any, square: int, rules: Any) -> str:
    return f"{land_name(state.land[square])} at {square_name(rules, square)}"


def _land_type(card: int) -> str:
    return LAND_NAMES[suit_of(card)] if value_of(card) < ROYAL else "royal"
