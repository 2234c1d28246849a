"""The eight actions, one decision at a time. A move is a kind of action, a card, a square or an offer."""

from evenhand_kernels import NOTHING, Actions, Chance, members, rule
from evenhand_kernels.games.vikings_landing import choices
from evenhand_kernels.games.vikings_landing.about import Kind
from evenhand_kernels.games.vikings_landing.boats import arrive, destinations, toggle_boat
from evenhand_kernels.games.vikings_landing.cards import JOKER, Land, Resource, beats, holding_of, value_of
from evenhand_kernels.games.vikings_landing.land import (
    build_land,
    card_at,
    discard_land,
    flip,
    flip_all,
    lift,
    touching,
)
from evenhand_kernels.games.vikings_landing.options import Rules
from evenhand_kernels.games.vikings_landing.squares import PART_SIZE, PARTS, pick_square
from evenhand_kernels.games.vikings_landing.state import State, Step, ask, ask_among
from evenhand_kernels.games.vikings_landing.supply import draw_resource, gain, give_up, held
from evenhand_kernels.games.vikings_landing.turns import begin_turn, count_turn


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    for part in range(PARTS):
        for move in members(state.moves[part]):
            actions.append(part * PART_SIZE + move)


@rule
def random_action(state: State, rules: Rules, luck: Chance) -> int:
    return pick_square(luck, state.moves)


@rule
def kind(state: State, rules: Rules, move: int) -> int:
    return move if state.step == Step.kind else NOTHING


@rule
def apply(state: State, rules: Rules, move: int, chance: Chance) -> None:
    step, state.step = state.step, Step.kind
    if step == Step.kind:
        begin_action(state, rules, move)
    elif step <= Step.scout_square:
        scout(state, rules, step, move)
    elif step <= Step.move_square:
        sail(state, rules, step, move)
    elif step <= Step.destroy_might:
        destroy(state, step, move)
    elif step <= Step.build_square:
        build(state, step, move)
    elif step <= Step.buy_payment:
        buy(state, step, move)
    else:
        remove(state, rules, step, move)
    if state.step == Step.kind:  # the action asked for nothing more
        count_turn(state, rules)
        begin_turn(state, rules)


@rule
def begin_action(state: State, rules: Rules, action: int) -> None:
    if action == Kind.scout:
        ask_among(state, Step.scout_card, choices.scouts(state))
    elif action == Kind.invade:
        ask_among(state, Step.invade_boat, held(state, Resource.boats))
    elif action == Kind.move:
        ask(state, Step.move_boat, choices.movable_boats(state, rules))
    elif action == Kind.draw:
        draw_resource(state, rules)
    elif action == Kind.destroy:
        ask(state, Step.destroy_square, choices.destroyable(state))
    elif action == Kind.build:
        ask_among(state, Step.build_card, choices.buildable(state))
    elif action == Kind.buy:
        ask(state, Step.buy_offer, choices.offers(state, rules))
    else:
        ask(state, Step.remove_square, choices.removable(state, rules))


@rule
def scout(state: State, rules: Rules, step: int, move: int) -> None:
    if step == Step.scout_card:
        state.chosen_card = move
        ask(state, Step.scout_square, state.showing[Land.face_down])
        return
    card, found = state.chosen_card, card_at(state, move)
    has_suit = value_of(found) != JOKER
    if has_suit & beats(found, card):
        give_up(state, card)
    flip(state, rules, move)
    if has_suit & beats(card, found):
        flip_all(state, rules, touching(rules, move))


@rule
def sail(state: State, rules: Rules, step: int, move: int) -> None:
    """Invade or move: choose a boat, and then where it arrives."""
    if step == Step.invade_boat:
        state.chosen_card = move
        ask(state, Step.invade_square, choices.landing_places(state, rules))
    elif step == Step.move_boat:
        state.chosen_square, state.chosen_card = move, state.boat_at[move]
        ask(state, Step.move_square, destinations(state, rules, move))
    else:
        invading = step == Step.invade_square
        if invading:
            give_up(state, state.chosen_card)
        else:
            toggle_boat(state, state.chosen_square)
        arrive(state, rules, state.chosen_card, move, invading or bool(rules.hazards_on_move))


@rule
def destroy(state: State, step: int, move: int) -> None:
    if step == Step.destroy_square:
        state.chosen_square = move
        ask_among(state, Step.destroy_might, choices.might_for(state, card_at(state, move)))
    else:
        give_up(state, move)
        discard_land(state, state.chosen_square)


@rule
def build(state: State, step: int, move: int) -> None:
    if step == Step.build_card:
        state.chosen_card = move
        ask_among(state, Step.build_might, choices.might_for(state, move))
    elif step == Step.build_might:
        give_up(state, move)
        ask(state, Step.build_square, choices.building_sites(state))
    else:
        build_land(state, state.chosen_card, move)


@rule
def buy(state: State, step: int, move: int) -> None:
    if step == Step.buy_offer:
        state.seller, state.chosen_card = choices.seller_and_boat(move)
        state.owed = value_of(state.chosen_card) + 1
    else:
        pay(state, move)
    if state.owed > 0:
        ask_among(state, Step.buy_payment, held(state, Resource.money))
    else:
        state.supply[state.seller, Resource.boats] -= holding_of(state.chosen_card)
        gain(state, state.chosen_card)


@rule
def remove(state: State, rules: Rules, step: int, move: int) -> None:
    if step == Step.remove_square:
        state.chosen_square, state.owed = move, value_of(card_at(state, move))
    else:
        pay(state, move)
    if state.owed > 0:
        ask_among(state, Step.remove_payment, choices.influence_cards(state, rules))
    else:
        lift(state, state.chosen_square)


@rule
def pay(state: State, card: int) -> None:
    give_up(state, card)
    state.owed -= value_of(card)
