"""One toss of a coin that favours seat 1. `burn` and `waste` change nothing but which luck each game gets."""

import evenhand_kernels as eh

End = eh.Names("tossed")
ABOUT = eh.About(title="Loaded coin", ends=End)


class Rules(eh.GameRules):
    players: int = eh.option(2, "Seats", between=(2, 2))
    heads: int = eh.option(56, "Tosses in 100 that seat 1 wins", between=(0, 100))
    void: int = eh.option(0, "Games in 100 that nobody wins", between=(0, 100))
    burn: int = eh.option(0, "Dice rolled and ignored", between=(0, 500))
    waste: int = eh.option(0, "More of them", between=(0, 500))


class State(eh.GameState):
    pass


@eh.rule
def setup(state, rules, chance):
    for _ in range(rules.burn + rules.waste):
        eh.below(chance, 6)


@eh.rule
def legal(state, rules, actions):
    actions.append(0)


@eh.rule
def apply(state, rules, action, chance):
    state.turns += 1
    winner = eh.only(0 if eh.below(chance, 100) < rules.heads else 1)
    eh.end_game_won_by(state, rules, End.tossed, 0 if eh.below(chance, 100) < rules.void else winner)
