"""Seat 1 chooses between one offer and any number of copies of another. Each has its odds and its points."""

from evenhand_kernels import (
    About,
    GameRules,
    GameState,
    Names,
    below,
    end_game,
    end_game_won_by,
    first,
    only,
    option,
    rule,
)

Ending = Names("named_winner", "best_score", "nobody_wins", "never")
Team = Names("ours", "theirs")
End = Names("done")
ABOUT = About(title="Wagers", ends=End, teams=Team)
OFFER = 0


class Rules(GameRules):
    players: int = option(2, "Seats", between=(1, 4))
    allies: int = option(1, "Seats in seat 1's team; with all of them the game is co-operative", between=(1, 4))
    others: int = option(1, "Copies of the other offer", between=(1, 4000))
    odds: int = option(100, "Per cent of games that the offer wins", between=(0, 100))
    points: int = option(0, "Its points", between=(-100, 100))
    ending: int = option(Ending, "How it ends the game")
    other_odds: int = option(0, "Per cent of games that the other offer wins", between=(0, 100))
    other_points: int = option(0, "Its points", between=(-100, 100))
    other_ending: int = option(Ending, "How it ends the game")
    delay: int = option(0, "Idle decisions before the end", between=(0, 20))
    advice: int = option(-1, "The heuristic's move, if any", between=(-1, 1))


class State(GameState):
    took_offer: bool


@rule
def setup(state, rules, chance):
    for seat in range(rules.players):
        state.team[seat] = Team.ours if seat < rules.allies else Team.theirs


@rule
def legal(state, rules, actions):
    for move in range(1 + rules.others if state.turns == 0 else 1):
        actions.append(move)


@rule
def apply(state, rules, move, chance):
    if state.turns == 0:
        state.took_offer = move == OFFER
    state.turns += 1
    if state.turns > rules.delay and state.took_offer:
        settle(state, rules, below(chance, 100) < rules.odds, rules.points, rules.ending)
    elif state.turns > rules.delay:
        settle(state, rules, below(chance, 100) < rules.other_odds, rules.other_points, rules.other_ending)


@rule
def settle(state, rules, won, points, ending):
    for seat in range(rules.players):
        ours = points if won or ending != Ending.best_score else 19
        state.score[seat] = ours if seat < rules.allies else 20
    if ending == Ending.named_winner:
        end_game_won_by(state, rules, End.done, only(0) if won else first(rules.players) & ~first(rules.allies))
    elif ending == Ending.best_score:
        end_game(state, rules, End.done)
    elif ending == Ending.nobody_wins:
        end_game_won_by(state, rules, End.done, 0)


@rule
def heuristic(state, rules, moves, luck):
    return rules.advice if rules.advice in moves else moves[below(luck, len(moves))]
