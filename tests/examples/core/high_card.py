"""High Card: the game that `evenhand new` writes, on the core.

Each seat is dealt a secret hand. In each round every seat plays a card face up, and the highest card takes the round.
Of equal cards, the first one played wins. Whoever takes the most rounds wins the game.
"""

from typing import Annotated

from evenhand_kernels import *

End = Names(hands="the hands were played out")  # the ways in which a game can end
ABOUT = About(title="High Card", ends=End)
TOP_CARD = 9


class Rules(GameRules):
    """The options, which `--set` and `--vary` change. They stay the same throughout a game."""

    players: int = option(3, "Seats at the table", between=(2, 5))
    hand_size: int = option(5, "Cards dealt to each seat", between=(1, 10))
    copies: int = option(4, "Copies of each card from 1 to 9", between=(1, 10))
    lead_bonus: int = option(0, "Added to the first card of each round", between=(0, TOP_CARD))
    rotate: bool = option(False, "The lead moves on one seat each round")


def prepare(rules: Rules) -> None:
    """Optional: refuse options that cannot be played."""
    if rules.players * rules.hand_size > TOP_CARD * rules.copies:
        raise ValueError("there are too few cards for the deal.")


class State(GameState):
    """All that changes in a game. It starts as zeros, and already has `seat`, `score`, `turns` and `rounds`."""

    hand: Annotated[Ints, MAX_SEATS, TOP_CARD + 1] = hidden()  # hand[seat, card] is how many the seat holds
    deck: Annotated[Ints, TOP_CARD + 1] = hidden()
    best_card: int
    best_seat: int
    level_cards: int = counter("cards that only equalled the best one")  # a counter shows in the report


@rule
def setup(state: State, rules: Rules, chance: Chance) -> None:
    """Start a game. All luck must come from `chance`: see `draw`, `shuffle` and `below`."""
    for card in range(1, TOP_CARD + 1):
        state.deck[card] = rules.copies
    for seat in range(rules.players):  # seats are numbered from 0 here, and from 1 in reports
        deal(state, seat, rules.hand_size, chance)


@rule
def deal(state: State, seat: int, count: int, chance: Chance) -> None:
    """A function that a rule calls needs @rule too."""
    for _ in range(count):
        state.hand[seat, draw(chance, state.deck)] += 1


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    """List what `state.seat` may do, as whole numbers, each once. Here an action is the card to play."""
    for card in range(1, TOP_CARD + 1):
        if state.hand[state.seat, card] > 0:
            actions.append(card)


@rule
def apply(state: State, rules: Rules, action: int, chance: Chance) -> None:
    """Carry out an action, and all that follows from it, up to the next decision or the end."""
    state.hand[state.seat, action] -= 1
    strength = action + rules.lead_bonus if state.best_card == 0 else action
    if strength > state.best_card:
        state.best_card, state.best_seat = strength, state.seat
    elif strength == state.best_card:
        state.level_cards += 1
    state.turns += 1
    state.seat = next_seat(state.seat, rules.players)
    if state.turns % rules.players == 0:
        state.score[state.best_seat] += 1
        state.best_card = 0
        end_round(state, rules)
        if rules.rotate:
            state.seat = next_seat(state.seat, rules.players)
        if state.rounds == rules.hand_size:
            end_game(state, rules, End.hands)  # the best score wins


@rule
def resample(state: State, rules: Rules, seat: int, chance: Chance) -> None:
    """Only for a game with hidden() fields: redeal all that `seat` cannot see, so that the search bot cannot cheat."""
    for other in range(rules.players):
        if other != seat:
            for card in range(1, TOP_CARD + 1):
                state.deck[card] += state.hand[other, card]
    for other in range(rules.players):
        if other != seat:
            held = sum(state.hand[other])
            state.hand[other, :] = 0
            deal(state, other, held, chance)


@rule
def heuristic(state: State, rules: Rules, actions: Ints, luck: Chance) -> int:
    """Optional: a sensible player. This one plays its lowest card that would lead, or else its lowest card."""
    for card in actions:
        if card > state.best_card:
            return int(card)
    return int(actions[0])


def describe_action(state: State, rules: Rules, action: int) -> str:
    """Optional: words for `evenhand replay`. This is not a rule, so any Python will do."""
    return f"plays a {action}"


def describe_position(state: State, rules: Rules) -> dict[str, object]:
    """Optional too. A replay prints the entries that each move changes."""
    hands = [[card for card, held in enumerate(hand) for _ in range(held)] for hand in state.hand[: rules.players]]
    return {f"Seat {seat} holds": hand for seat, hand in enumerate(hands, 1)}
