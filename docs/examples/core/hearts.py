"""Hearts: one hand for four, with no passing. A card is 16 × suit + rank, and a hand is a set of cards."""

from typing import Annotated

from evenhand_kernels import *

Suit = Names("clubs", "diamonds", "spades", "hearts")
End = Names(played="the tricks were played out", moon="a seat shot the moon")
ABOUT = About(title="Hearts", credit="A traditional card game.", ends=End, low_score_wins=True)
ONE_SUIT = first(13)
PACK = sum(ONE_SUIT << 16 * suit for suit in range(4))
TWO_OF_CLUBS, QUEEN_OF_SPADES = only(16 * Suit.clubs), only(16 * Suit.spades + 10)
HEARTS = ONE_SUIT << 16 * Suit.hearts
POINT_CARDS = HEARTS | QUEEN_OF_SPADES


class Rules(GameRules):
    players: int = option(4, "Seats at the table", between=(4, 4))
    queen: int = option(13, "Points for the queen of spades", between=(1, 26))
    moon: bool = option(True, "A seat that takes every point gives them to each of the others instead")


class State(GameState):
    hand: Annotated[Ints, 4] = hidden()
    lacks: Annotated[Ints, 4]  # the cards that a seat's play has shown it not to hold
    played: int
    trick: int
    suit_led: int  # all the cards of that suit; empty before the lead
    top_seat: int


@rule
def setup(state: State, rules: Rules, chance: Chance) -> None:
    pack = PACK
    for seat in range(4):
        for _ in range(13):
            card = only(pick(chance, pack))
            pack -= card
            state.hand[seat] |= card
        if state.hand[seat] & TWO_OF_CLUBS:
            state.seat = state.first_seat = seat


@rule
def required(state: State) -> tuple[int, int]:
    """The cards from which a seat must play if it can, and those from which it must play failing that."""
    if state.trick == 0:
        unbroken = PACK if state.played & POINT_CARDS else PACK & ~HEARTS
        return TWO_OF_CLUBS if state.played == 0 else unbroken, PACK
    return state.suit_led, PACK & ~POINT_CARDS if state.rounds == 0 else PACK


@rule
def playable(state: State) -> int:
    hand: int = state.hand[state.seat]
    best, next_best = required(state)
    return hand & best or hand & next_best or hand


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    for card in members(playable(state)):
        actions.append(card)


@rule
def random_action(state: State, rules: Rules, luck: Chance) -> int:
    return pick(luck, playable(state))


@rule
def apply(state: State, rules: Rules, card: int, chance: Chance) -> None:
    seat = state.seat
    best, next_best = required(state)
    state.lacks[seat] |= 0 if has(best, card) else best if has(next_best, card) else best | next_best
    state.suit_led = state.suit_led or ONE_SUIT << (card & ~15)
    state.hand[seat] -= only(card)
    state.played |= only(card)
    state.trick |= only(card)
    state.top_seat = seat if card == highest(state.trick & state.suit_led) else state.top_seat
    state.turns += 1
    state.seat = next_seat(seat, 4)
    if set_size(state.trick) == 4:
        take_trick(state, rules)


@rule
def take_trick(state: State, rules: Rules) -> None:
    state.seat = state.top_seat
    state.score[state.seat] += set_size(state.trick & HEARTS) + rules.queen * set_size(state.trick & QUEEN_OF_SPADES)
    state.trick = state.suit_led = 0
    if state.played == PACK:
        every_point, reason = 13 + rules.queen, End.played
        if rules.moon and max(state.score[:4]) == every_point:
            reason = End.moon
            for seat in range(4):
                state.score[seat] = every_point - state.score[seat]
        end_game(state, rules, reason)
    end_round(state, rules)


@rule
def resample(state: State, rules: Rules, seat: int, chance: Chance) -> None:
    """Redeal the other hands, giving no seat a card that it is known to lack."""
    a, b, c = (seat + 1) % 4, (seat + 2) % 4, (seat + 3) % 4
    unseen = PACK & ~state.played & ~state.hand[seat]
    size_a, size_b = set_size(state.hand[a]), set_size(state.hand[b])
    while True:
        hand_a = deal(chance, size_a, unseen & ~state.lacks[a], unseen & state.lacks[b] & state.lacks[c])
        rest = unseen - hand_a
        hand_b = deal(chance, size_b, rest & ~state.lacks[b], rest & state.lacks[c])
        if set_size(hand_a) == size_a and set_size(hand_b) == size_b:
            state.hand[a], state.hand[b], state.hand[c] = hand_a, hand_b, rest - hand_b
            return


@rule
def deal(chance: Chance, size: int, possible: int, certain: int) -> int:
    """The cards that nobody else can hold, made up to `size` from the possible ones as far as they go."""
    hand = certain
    for _ in range(min(size, set_size(possible)) - set_size(certain)):
        hand |= only(pick(chance, possible & ~hand))
    return hand


@rule
def heuristic(state: State, rules: Rules, actions: Ints, luck: Chance) -> int:
    return best_action(state, rules, actions, luck, appeal)


@rule
def appeal(state: State, rules: Rules, card: int) -> int:
    """Be rid of the worst card that cannot take the trick; failing that, play low."""
    danger = card % 16 + 13 * has(QUEEN_OF_SPADES, card)
    safe = state.trick != 0 and (not has(state.suit_led, card) or card < highest(state.trick & state.suit_led))
    return danger if safe else -1 - danger


def describe_action(state: State, rules: Rules, card: int) -> str:
    return f"{'plays' if state.trick else 'leads'} {in_words(only(card))}"


def describe_position(state: State, rules: Rules) -> dict[str, object]:
    return {f"Seat {seat + 1} holds": in_words(state.hand[seat]) for seat in range(4)}


def in_words(cards: int) -> str:
    return " ".join("23456789TJQKA"[card % 16] + "♣♦♠♥"[card // 16] for card in members(cards)) or "nothing"
