"""Step aside or jump. Who jumps loses, so good players step aside for ever."""

from evenhand_kernels import About, GameRules, GameState, Names, end_game_won_by, only, option, rule

End = Names(jumped="a seat jumped")
ABOUT = About(title="Stand-off", ends=End)


class Rules(GameRules):
    players: int = option(2, "Seats", between=(2, 2))


class State(GameState):
    pass


@rule
def setup(state, rules, chance):
    pass


@rule
def legal(state, rules, actions):
    actions.append(0)
    actions.append(1)


@rule
def apply(state, rules, jump, chance):
    state.turns += 1
    state.seat = 1 - state.seat
    if jump:
        end_game_won_by(state, rules, End.jumped, only(state.seat))
