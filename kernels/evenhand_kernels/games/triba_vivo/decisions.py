"""What the seat to move may choose."""

from evenhand_kernels import NOTHING, Actions, Chance, members, pick, rule
from evenhand_kernels.games.triba_vivo.star import (
    RONDELS_ON,
    Decision,
    Kind,
    Rules,
    State,
    arm_to_settle,
    cards_on,
    place_of,
)


@rule
def choices(state: State, rules: Rules) -> int:
    """The set of the moves of the pending decision."""
    if state.decision == Decision.card:
        # Where pieces follow cards, an arm that lacks a piece always has room.
        arms = state.arms_left[state.seat] if rules.piece_follows_card else state.open_arms
        return cards_on(state.hand[state.seat], arms)
    if state.decision == Decision.piece:
        return int(state.free_rondels & RONDELS_ON[state.piece_arms & 31])
    arm = arm_to_settle(state)
    return cards_on(state.on_arm[arm], 1) << arm


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    for action in members(choices(state, rules)):
        actions.append(action)


@rule
def random_action(state: State, rules: Rules, luck: Chance) -> int:
    return pick(luck, choices(state, rules))


@rule
def kind(state: State, rules: Rules, action: int) -> int:
    return Kind.first_rondel if state.decision == Decision.piece and place_of(action) == 0 else NOTHING
