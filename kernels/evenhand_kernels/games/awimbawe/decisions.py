"""What the seat to move may choose."""

from evenhand_kernels import NOTHING, Actions, Chance, below, first, members, only, pair, pick, rule, set_size
from evenhand_kernels.games.awimbawe.cards import EAGLES, NO_CARD, same_suit
from evenhand_kernels.games.awimbawe.table import (
    FLEE,
    FROM_HAND,
    MOST_PILES,
    PASS,
    Decision,
    Kind,
    Rules,
    State,
    available,
    face_up_tops,
    hand_of,
    other,
    top_of,
)


@rule
def or_else(cards: int, fallback: int) -> int:
    return cards | fallback * (cards == 0)


@rule
def unblocked(state: State, seat: int) -> int:
    """Blocks lapse if they leave nothing to play."""
    cards = available(state, seat)
    return or_else(cards & ~state.blocked[seat], cards)


@rule
def playable(state: State) -> int:
    cards = unblocked(state, state.seat)
    if state.lead == NO_CARD:
        return cards
    return or_else(cards & same_suit(state.lead), or_else(cards & EAGLES, cards))


@rule
def filled_piles(state: State, seat: int) -> int:
    piles = 0
    for pile in range(MOST_PILES):
        piles |= (top_of(state, seat, pile) != 0) << pile
    return piles


@rule
def other_piles(rules: Rules, pile: int) -> int:
    return first(rules.piles) & ~only(pile)


@rule
def snake_choices(state: State) -> int:
    victim = other(state.seat)
    return only(PASS) | face_up_tops(state, victim) | (hand_of(state, victim) != 0) << FROM_HAND


@rule
def choices(state: State) -> int:
    """The set of the moves of any decision but a rhino's."""
    if state.decision == Decision.card:
        return playable(state)
    return snake_choices(state) if state.decision == Decision.snake else first(2)  # either seat; or fight or flee


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    if state.decision == Decision.rhino:
        actions.append(PASS)
        for source in members(filled_piles(state, other(state.seat))):
            for target in members(other_piles(rules, source)):
                actions.append(pair(source, target))
    else:
        for action in members(choices(state)):
            actions.append(action)


@rule
def random_action(state: State, rules: Rules, luck: Chance) -> int:
    if state.decision != Decision.rhino:
        return pick(luck, choices(state))
    sources = filled_piles(state, other(state.seat))
    if below(luck, set_size(sources) * (rules.piles - 1) + 1) == 0:
        return PASS
    source = pick(luck, sources)
    return pair(source, pick(luck, other_piles(rules, source)))


@rule
def kind(state: State, rules: Rules, action: int) -> int:
    if state.decision == Decision.eagle and action == FLEE:
        return Kind.flee
    if state.decision == Decision.rhino and action != PASS:
        return Kind.move_card
    if state.decision == Decision.snake and action != PASS:
        return Kind.block
    return NOTHING
