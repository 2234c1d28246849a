"""Tug of War: a team game. Each round every seat plays one of its cards, 1 to 5, and the stronger team takes the round.

Seats join the two teams by turns, so with an odd number of players the blue team is one short.
"""

from typing import Annotated

from evenhand_kernels import *

Team = Names("red", "blue")
End = Names(cards="every card was played")
ABOUT = About(title="Tug of War", summary="Two teams spend their cards to take rounds.", ends=End, teams=Team)


class Rules(GameRules):
    players: int = option(4, "Seats at the table", between=(2, MAX_SEATS))
    hand_size: int = option(5, "Each seat holds the cards from 1 to this", between=(1, 12))
    handicap: int = option(3, "Strength added to a team that is one short", between=(0, 12))


class State(GameState):
    hand: Annotated[Ints, MAX_SEATS]  # sets of cards
    pull: Annotated[Ints, 2]  # each team's strength in this round
    level_rounds: int = counter("rounds that neither team took")


@rule
def setup(state: State, rules: Rules, chance: Chance) -> None:
    state.seat = state.first_seat = below(chance, rules.players)
    for seat in range(rules.players):
        state.team[seat] = seat % 2
        state.hand[seat] = first(rules.hand_size + 1) - only(0)
    start_round(state, rules)


@rule
def start_round(state: State, rules: Rules) -> None:
    state.pull[Team.red] = 0
    state.pull[Team.blue] = rules.handicap if rules.players % 2 == 1 else 0


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    for card in members(state.hand[state.seat]):
        actions.append(card)


@rule
def apply(state: State, rules: Rules, card: int, chance: Chance) -> None:
    state.hand[state.seat] -= only(card)
    state.pull[state.team[state.seat]] += card
    state.turns += 1
    state.seat = next_seat(state.seat, rules.players)
    if state.turns % rules.players == 0:
        settle_round(state, rules)


@rule
def settle_round(state: State, rules: Rules) -> None:
    """Every seat keeps its team's score. The lead then moves on a seat."""
    state.level_rounds += state.pull[Team.red] == state.pull[Team.blue]
    for seat in range(rules.players):
        team = state.team[seat]
        state.score[seat] += state.pull[team] > state.pull[1 - team]
    end_round(state, rules)
    if state.rounds == rules.hand_size:
        end_game(state, rules, End.cards)
    state.seat = next_seat(state.seat, rules.players)
    start_round(state, rules)


def describe_action(state: State, rules: Rules, card: int) -> str:
    return f"plays {card} for {Team[state.team[state.seat]]}"


def describe_position(state: State, rules: Rules) -> dict[str, object]:
    return {"Red against blue": f"{state.pull[Team.red]} to {state.pull[Team.blue]}"}
