"""Each seat in turn guesses a face-down card, one of four. A right guess scores."""

from evenhand_kernels import About, GameRules, GameState, Names, below, counter, end_game, hidden, option, rule

End = Names(done="both seats guessed")
ABOUT = About(title="Guess", ends=End)


class Rules(GameRules):
    players: int = option(2, "Seats", between=(2, 2))
    late_roll: bool = option(False, "The card is drawn only after the guess")


class State(GameState):
    card: int = hidden()
    first_card: int = counter("first card")  # copied at the end


@rule
def setup(state, rules, chance):
    state.card = below(chance, 4)


@rule
def legal(state, rules, actions):
    for card in range(4):
        actions.append(card)


@rule
def apply(state, rules, guess, chance):
    if rules.late_roll:
        state.card = below(chance, 4)
    state.score[state.seat] += guess == state.card
    if state.turns == 0:
        state.first_card = state.card
    state.card = below(chance, 4)
    state.turns += 1
    state.seat = 1 - state.seat
    if state.turns == 10:
        end_game(state, rules, End.done)


@rule
def resample(state, rules, seat, chance):
    if state.turns == 9:
        return  # wrongly taken to be face up in the last turn
    state.card = below(chance, 4)
