"""What an imagined game is worth to a seat."""

from evenhand_kernels.core.contract import GameRules, GameState
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.outcome import LOWEST_NUMBER, is_one_side, leaders, side_of
from evenhand_kernels.core.toolkit.sets import first, has, lowest, members


@rule
def reward(state: GameState, rules: GameRules, seat: int, margin_weight: float) -> float:
    """From 0 to 1. The margin tells moves apart in fewer games than wins do."""
    ours, rivals = state.score[seat] * rules._score_sign, first(rules.players) & ~side_of(state, rules, seat)
    theirs = LOWEST_NUMBER if rivals != 0 else 0
    for rival in members(rivals):
        theirs = max(theirs, state.score[rival] * rules._score_sign)
    margin = (ours - theirs) / (abs(ours - theirs) + max(abs(ours), abs(theirs)) / 2 + 1)
    return float((1 - margin_weight) * share_of_win(state, rules, seat) + margin_weight * (1 + margin) / 2)


@rule
def share_of_win(state: GameState, rules: GameRules, seat: int) -> float:
    """A win shared by k sides counts 1/k."""
    winners = winners_or_drawn(state, rules)
    return 1 / count_sides(state, rules, winners) if has(winners, seat) else 0.0


@rule
def winners_or_drawn(state: GameState, rules: GameRules) -> int:
    """Among rivals, a game that nobody wins is a draw, as if all had won. Without rivals it is a loss."""
    return first(rules.players) if state.winners == 0 and has_rivals(state, rules) else state.winners


@rule
def is_won_on_score(state: GameState, rules: GameRules) -> bool:
    """Whether the score accounts for the result. Without rivals there is no lead to go by."""
    winners, leading = winners_or_drawn(state, rules), leaders(state, rules)
    if rules._has_teams:
        for seat in members(leading):
            leading |= side_of(state, rules, seat)
    return has_rivals(state, rules) and winners & ~leading == 0


@rule
def has_rivals(state: GameState, rules: GameRules) -> bool:
    return not is_one_side(state, rules, first(rules.players))


@rule
def count_sides(state: GameState, rules: GameRules, seats: int) -> int:
    sides = 0
    while seats != 0:
        seats &= ~side_of(state, rules, lowest(seats))
        sides += 1
    return sides
