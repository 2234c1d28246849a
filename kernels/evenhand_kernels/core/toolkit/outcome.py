"""Rounds, the end of the game, winners and tie-breaks."""

from evenhand_kernels.core.contract import GameRules, GameState
from evenhand_kernels.core.mistakes import EARLY_TIE_BREAK, RulesMistake
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.sets import first, lowest, members, only

LOWEST_NUMBER = -(1 << 62)


@rule
def leaders(state: GameState, rules: GameRules) -> int:
    """The set of seats with the best score."""
    return best_of(first(rules.players), state.score, rules._score_sign)


@rule
def end_round(state: GameState, rules: GameRules) -> None:
    """Count a round, and note who leads. Bring the scores up to date first."""
    leading = leaders(state, rules)
    leader = lowest(leading) + 1 if is_one_side(state, rules, leading) else 0
    state._round_leaders = (state._round_leaders & first(56)) << 4 | leader
    state.rounds += 1


@rule
def end_game(state: GameState, rules: GameRules, reason: int) -> None:
    """End the game: the seats with the best score win. In a team game, give each seat its team's score."""
    end_game_won_by(state, rules, reason, leaders(state, rules))
    if state._tied == 0 and not is_one_side(state, rules, state.winners):
        state._tied = state.winners


@rule
def end_game_won_by(state: GameState, rules: GameRules, reason: int, seats: int) -> None:
    """End the game, whatever the scores: this set of seats wins, with their teams. 0 means that nobody does."""
    state.over = True
    state._end = reason
    state.winners = seats
    if rules._has_teams:
        for seat in members(seats & first(rules.players)):
            state.winners |= side_of(state, rules, seat)


@rule
def break_tie(state: GameState, rules: GameRules, step: int, keys: Ints) -> None:
    """After `end_game`: of the winners, keep those with the highest `keys[seat]`, and their teams."""
    if not state.over:
        raise RulesMistake(EARLY_TIE_BREAK)
    if not is_one_side(state, rules, state.winners):
        end_game_won_by(state, rules, state._end, best_of(state.winners, keys, 1))
        state._tie_break = step + 1


@rule
def play_on(state: GameState, rules: GameRules, step: int) -> None:
    """The game would end now in a tie, but goes on. The first such tie is the one reported, and `step` settles it."""
    leading = leaders(state, rules)
    if state._tied == 0 and not is_one_side(state, rules, leading):
        state._tied = leading
        state._tie_break = step + 1


@rule
def side_of(state: GameState, rules: GameRules, seat: int) -> int:
    """The set of seats that win or lose with this one."""
    side = only(seat)
    if rules._has_teams:
        for other in range(rules.players):
            side |= only(other) if state.team[other] == state.team[seat] else 0
    return side


@rule
def is_one_side(state: GameState, rules: GameRules, seats: int) -> bool:
    if rules._has_teams and seats != 0:
        return seats & ~side_of(state, rules, lowest(seats)) == 0
    return seats & (seats - 1) == 0


@rule
def best_of(seats: int, keys: Ints, sign: int) -> int:
    top, best = LOWEST_NUMBER, 0
    for seat in members(seats):
        key = sign * keys[seat]
        best = (best if key <= top else 0) | (key >= top) << seat
        top = max(top, key)
    return best
