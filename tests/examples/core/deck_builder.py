"""Harbour Market: a small deck-builder that takes its whole card list from deck_builder.csv.

A seat starts with a deck of pennies. On its turn it draws a hand, and spends the hand's coins on one card from the
market. What it buys scores at once, and joins its deck. Nothing is hidden, since a card is chosen only as it is drawn.
"""

from typing import Annotated

from evenhand_kernels import *

Effect = Names("none", "draw", "haggle", "fame")  # when drawn: draw another card; buy once more; score a point
End = Names(rounds="the last round was played")
ABOUT = About(
    title="Harbour Market",
    summary="Draw a hand, and spend its coins on cards that score and improve your deck.",
    ends=End,
    sheet="deck_builder.csv",
)
PENNY = PASS = MAX_CARDS  # not a row of the sheet
LARGEST_DECK, LARGEST_MARKET = 64, 10


class Rules(GameRules):
    players: int = option(2, "Seats at the table", between=(2, 4))
    rounds: int = option(12, "Turns that each seat takes", between=(1, 25))
    pennies: int = option(8, "Cards worth one coin with which each deck starts", between=(1, 12))
    hand_size: int = option(5, "Cards drawn each turn", between=(1, 8))
    market_size: int = option(6, "Cards for sale", between=(1, LARGEST_MARKET))
    deck: Ints = card_column("Copies in the supply", between=(0, 100))
    cost: Ints = card_column("Coins to buy it", between=(0, 100))
    points: Ints = card_column("Points for buying it", between=(-1000, 1000))
    coins: Ints = card_column("Coins that it gives when drawn", between=(0, 100))
    effect: Ints = card_column("What else it does when drawn", choices=Effect)


class State(GameState):
    supply: Annotated[Ints, MAX_CARDS]  # a count of each kind
    market: Annotated[Ints, LARGEST_MARKET]
    deck: Annotated[Ints, 4, LARGEST_DECK]  # for each seat: the cards still to be drawn, then its discards
    deck_size: Annotated[Ints, 4]
    undrawn: Annotated[Ints, 4]
    coins: int
    buys: int
    passes: int = counter("times that a seat bought nothing")
    bought: Ints = tally("bought")


@rule
def setup(state: State, rules: Rules, chance: Chance) -> None:
    for card in range(rules.cards):
        state.supply[card] = rules.deck[card]
    for place in range(rules.market_size):
        restock(state, rules, place, chance)
    for seat in range(rules.players):
        state.deck[seat, : rules.pennies] = PENNY
        state.deck_size[seat] = rules.pennies
    draw_hand(state, rules, chance)


@rule
def restock(state: State, rules: Rules, place: int, chance: Chance) -> None:
    """Once the supply has run out, this leaves NOTHING."""
    state.market[place] = draw(chance, state.supply[: rules.cards])


@rule
def draw_hand(state: State, rules: Rules, chance: Chance) -> None:
    """A seat that cannot draw a full hand first shuffles its discards back in."""
    seat, to_draw = state.seat, rules.hand_size
    if state.undrawn[seat] < to_draw:
        state.undrawn[seat] = state.deck_size[seat]
    state.coins, state.buys = 0, 1
    while to_draw > 0 and state.undrawn[seat] > 0:
        place, last = below(chance, state.undrawn[seat]), state.undrawn[seat] - 1
        card = state.deck[seat, place]
        state.deck[seat, place], state.deck[seat, last] = state.deck[seat, last], card
        state.undrawn[seat] = last
        effect = Effect.none if card == PENNY else rules.effect[card]
        state.coins += 1 if card == PENNY else rules.coins[card]
        to_draw -= effect != Effect.draw
        state.buys += effect == Effect.haggle
        state.score[seat] += effect == Effect.fame


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    """Pass, or buy a card. Two alike in the market make one move."""
    actions.append(PASS)
    if state.deck_size[state.seat] < LARGEST_DECK:
        for place in range(rules.market_size):
            card = state.market[place]
            if card != NOTHING and rules.cost[card] <= state.coins and place_of(state, card) == place:
                actions.append(card)


@rule
def place_of(state: State, card: int) -> int:
    place = 0
    while state.market[place] != card:
        place += 1
    return place


@rule
def apply(state: State, rules: Rules, card: int, chance: Chance) -> None:
    if card == PASS:
        state.passes += 1
        state.buys = 0
    else:
        buy(state, rules, card, chance)
    if state.buys == 0:
        end_turn(state, rules, chance)


@rule
def buy(state: State, rules: Rules, card: int, chance: Chance) -> None:
    seat = state.seat
    state.coins -= rules.cost[card]
    state.buys -= 1
    state.score[seat] += rules.points[card]
    state.bought[seat, card] += 1
    state.deck[seat, state.deck_size[seat]] = card
    state.deck_size[seat] += 1
    restock(state, rules, place_of(state, card), chance)


@rule
def end_turn(state: State, rules: Rules, chance: Chance) -> None:
    """Each stall in turn gives up its card for a new one, so that the market cannot clog."""
    restock(state, rules, state.turns % rules.market_size, chance)
    state.turns += 1
    state.seat = next_seat(state.seat, rules.players)
    if state.seat == 0:
        end_round(state, rules)
    if state.rounds == rules.rounds:
        end_game(state, rules, End.rounds)
    else:
        draw_hand(state, rules, chance)


@rule
def kind(state: State, rules: Rules, card: int) -> int:
    return NOTHING if card == PASS else card_kind(card)


@rule
def heuristic(state: State, rules: Rules, actions: Ints, luck: Chance) -> int:
    return best_action(state, rules, actions, luck, appeal)


@rule
def appeal(state: State, rules: Rules, card: int) -> float:
    """A card's points, and what it adds over a penny each time that it is likely to be drawn."""
    if card == PASS:
        return 0
    draws = (rules.rounds - state.rounds - 1) * rules.hand_size / (state.deck_size[state.seat] + rules.hand_size)
    gain = rules.coins[card] - 1 + (rules.effect[card] != Effect.none)
    return float(rules.points[card] + 0.7 * draws * gain)


def describe_action(state: State, rules: Rules, card: int) -> str:
    return f"{'passes' if card == PASS else f'buys {rules.card_names[card]}'}, with {state.coins} to spend"


def describe_position(state: State, rules: Rules) -> dict[str, object]:
    for_sale = [rules.card_names[card] for card in state.market[: rules.market_size].tolist() if card != NOTHING]
    return {"Market": ", ".join(for_sale) or "empty"}
