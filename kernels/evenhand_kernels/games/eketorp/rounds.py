"""The course of a game, from one decision to the next."""

from evenhand_kernels import (
    NOTHING,
    Actions,
    Chance,
    below,
    break_tie,
    end_game,
    end_round,
    first,
    members,
    next_seat,
    pair,
    pick,
    rule,
    unpair,
)
from evenhand_kernels.games.eketorp import allocation, battles, cards, walls
from evenhand_kernels.games.eketorp.about import End, GameTie, Kind, Rules, TieBreak
from evenhand_kernels.games.eketorp.board import SEGMENTS, Decision, Order, Phase, State, Swap

ORDERS = len(Order)


@rule
def setup(state: State, rules: Rules, chance: Chance) -> None:
    state.material_deck = first(rules.material_cards_rows)
    cards.deal(state, rules, chance)
    for seat in range(rules.players):
        state.amulets[seat] = state.score[seat] = rules.amulets
        state.room[seat] = first(SEGMENTS)
    begin_round(state, rules, chance)
    allocation.ask_next_to_allocate(state, rules)


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    if state.decision == Decision.battle:
        for opponent in range(rules.players):
            for place in members(battles.places_to_fight(state, opponent)):
                actions.append(pair(Decision.battle, battles.battle_at(place, opponent)))
    else:
        for move in members(state.moves):
            actions.append(pair(state.decision, move))


@rule
def random_action(state: State, rules: Rules, luck: Chance) -> int:
    if state.decision == Decision.order and state.open_fields != 0:
        return pair(Decision.order, below(luck, ORDERS))
    if state.decision == Decision.battle:
        return pair(Decision.battle, battles.random_battle(state, luck))
    return pair(state.decision, pick(luck, state.moves))


@rule
def apply(state: State, rules: Rules, action: int, chance: Chance) -> None:
    decision, move = unpair(action)
    if decision == Decision.order:
        asked = allocation.give_order(state, move)
    elif decision == Decision.place:
        asked = allocation.choose_place(state, move)
    elif decision == Decision.battle:
        asked = battles.pick_battle(state, move)
    elif decision == Decision.swap:
        asked = battles.keep_or_swap(state, move, chance)
    elif decision == Decision.card:
        asked = battles.choose_card(state, rules, move)
    elif decision == Decision.breach:
        asked = walls.break_or_stop(state, rules, move)
    elif decision == Decision.loot:
        asked = walls.keep_brick(state, move)
    else:
        asked = walls.build(state, rules, move)
    if not asked:
        carry_on(state, rules, chance)


@rule
def begin_round(state: State, rules: Rules, chance: Chance) -> None:
    walls.add_bricks(state, rules, chance)
    allocation.begin_allocation(state, rules)


@rule
def carry_on(state: State, rules: Rules, chance: Chance) -> None:
    """Go through the round, and the next if need be, until a seat has a decision or the game is over."""
    while True:
        if state.phase == Phase.allocation:
            if allocation.ask_next_to_allocate(state, rules):
                return
            allocation.reveal(state)
            battles.begin_battles(state)
        if state.phase == Phase.battles:
            if battles.ask_next_to_fight(state):
                return
            walls.gather(state, rules)
            walls.begin_building(state, rules)
        if walls.ask_next_to_build(state):
            return
        finish_round(state, rules)
        if state.over:
            return
        state.starting_seat = next_seat(state.starting_seat, rules.players)
        begin_round(state, rules, chance)


@rule
def finish_round(state: State, rules: Rules) -> None:
    full_wall = False
    for seat in range(rules.players):
        state.hospital[seat] = battles.one_ward_on(state.hospital[seat])
        full_wall |= state.room[seat] == 0
    end_round(state, rules)
    if full_wall or state.rounds == rules.max_rounds:
        end_game(state, rules, End.wall if full_wall else End.rounds)
        if rules.game_tie == GameTie.most_bricks:
            break_tie(state, rules, TieBreak.most_bricks, state.wall_bricks)
        elif rules.game_tie == GameTie.most_amulets:
            break_tie(state, rules, TieBreak.most_amulets, state.amulets)


@rule
def kind(state: State, rules: Rules, action: int) -> int:
    if action == pair(Decision.order, Order.defend):
        return Kind.defend
    if action == pair(Decision.order, Order.besiege):
        return Kind.besiege
    return Kind.swap if action == pair(Decision.swap, Swap.swap) else NOTHING
