"""Lifeboat: a co-operative game, also for one player. Reach the shore before the boat sinks or night falls.

On its turn a seat rows or bails, by the roll of a die. After each round the sea comes in.
"""

from evenhand_kernels import *

Move = Names("row", "bail")
End = Names(shore="the boat reached the shore", sunk="the boat sank", night="night fell")
ABOUT = About(title="Lifeboat", summary="Row for the shore, and bail enough to get there.", ends=End, cooperative=True)


class Rules(GameRules):
    players: int = option(2, "Seats in the boat", between=(1, 4))
    distance: int = option(lambda players: 20 * players, "Lengths to the shore", between=(1, 200))
    capacity: int = option(lambda players: 6 * players, "Water that sinks the boat", between=(1, 100))
    daylight: int = option(10, "Rounds until night falls", between=(1, 50))


class State(GameState):
    rowed: int = counter("lengths rowed")
    water: int


@rule
def setup(state: State, rules: Rules, chance: Chance) -> None:
    state.seat = state.first_seat = 0


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    actions.append(Move.row)
    if state.water > 0:
        actions.append(Move.bail)


@rule
def apply(state: State, rules: Rules, action: int, chance: Chance) -> None:
    die = below(chance, 6) + 1
    if action == Move.row:
        state.rowed += die
        state.score[state.seat] += die
    else:
        state.water = max(state.water - die, 0)
    state.turns += 1
    state.seat = next_seat(state.seat, rules.players)
    if state.rowed >= rules.distance:
        end_round(state, rules)
        end_game_won_by(state, rules, End.shore, first(rules.players))
    elif state.seat == 0:
        take_on_water(state, rules, chance)


@rule
def take_on_water(state: State, rules: Rules, chance: Chance) -> None:
    """A heavier boat lies lower: 1 to 3 buckets come in for each seat."""
    for _ in range(rules.players):
        state.water += below(chance, 3) + 1
    end_round(state, rules)
    if state.water >= rules.capacity:
        end_game_won_by(state, rules, End.sunk, 0)
    elif state.rounds == rules.daylight:
        end_game_won_by(state, rules, End.night, 0)


@rule
def heuristic(state: State, rules: Rules, actions: Ints, luck: Chance) -> int:
    """Row, unless the next wave could sink the boat."""
    return Move.bail if state.water + 3 * rules.players >= rules.capacity else Move.row


def describe_action(state: State, rules: Rules, action: int) -> str:
    return f"{Move[action]}s"


def describe_position(state: State, rules: Rules) -> dict[str, object]:
    return {"Lengths to go": max(rules.distance - state.rowed, 0), "Water": state.water}
