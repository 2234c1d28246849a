"""How a game in the language ends, on top of the core's toolkit. Plain and compiled play share these."""

from evenhand_kernels.core.contract import GameRules, GameState
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.outcome import best_of, end_game_won_by, is_one_side, leaders, side_of
from evenhand_kernels.core.toolkit.sets import highest, members


@rule
def add_up_teams(state: GameState, rules: GameRules) -> None:
    """A team's score is the sum of its players', and the core wants it in each of their seats."""
    for seat in range(rules.players):
        side = side_of(state, rules, seat)
        if highest(side) == seat:
            total = 0
            for mate in members(side):
                total += state.score[mate]
            for mate in members(side):
                state.score[mate] = total


@rule
def leaders_among(state: GameState, rules: GameRules, seats: int) -> int:
    return best_of(seats, state.score, rules._score_sign)


@rule
def name_winners(state: GameState, rules: GameRules, reason: int, seats: int) -> None:
    end_game_won_by(state, rules, reason, seats)
    if state._tied == 0 and is_tied(state, rules):
        state._tied = state.winners


@rule
def is_tied(state: GameState, rules: GameRules) -> bool:
    return not is_one_side(state, rules, state.winners)


@rule
def keep_winners(state: GameState, rules: GameRules, step: int, seats: int) -> None:
    end_game_won_by(state, rules, state._end, seats)
    state._tie_break = step + 1


@rule
def lead_is_shared(state: GameState, rules: GameRules) -> bool:
    return not is_one_side(state, rules, leaders(state, rules))
