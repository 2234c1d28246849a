"""Pig: roll as often as you dare, but a 1 loses all that you rolled in this turn."""

from evenhand_kernels import *

Move = Names("roll", "stop")
End = Names(target="a seat reached the target")
ABOUT = About(title="Pig", credit="A folk dice game.", ends=End)


class Rules(GameRules):
    players: int = option(2, "Seats at the table", between=(2, 6))
    target: int = option(100, "Points that win", between=(1, 500))
    hold_at: int = option(20, "Turn total at which the heuristic stops", between=(1, 50))


class State(GameState):
    turn_total: int
    busts: int = counter("turns lost to a 1")


@rule
def setup(state: State, rules: Rules, chance: Chance) -> None:
    state.seat = state.first_seat = 0


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    if state.score[state.seat] + state.turn_total < rules.target:
        actions.append(Move.roll)
    actions.append(Move.stop)


@rule
def apply(state: State, rules: Rules, action: int, chance: Chance) -> None:
    if action == Move.stop:
        state.score[state.seat] += state.turn_total
    else:
        die = below(chance, 6) + 1
        if die > 1:
            state.turn_total += die
            return
        state.busts += 1
    state.turn_total = 0
    state.turns += 1
    if state.score[state.seat] >= rules.target:
        end_game(state, rules, End.target)
    state.seat = next_seat(state.seat, rules.players)
    if state.over or state.seat == state.first_seat:
        end_round(state, rules)


@rule
def heuristic(state: State, rules: Rules, actions: Ints, luck: Chance) -> int:
    return Move.stop if state.turn_total >= rules.hold_at else Move.roll


def describe_action(state: State, rules: Rules, action: int) -> str:
    return f"{Move[action]}s with a turn total of {state.turn_total}"
