"""Savana: each player secretly backs one animal, and tries to make it the strongest on the table.

An action is the bag of cards played: two go face up, one goes face down.
"""

from itertools import combinations_with_replacement
from typing import Annotated

import numpy as np

from evenhand_kernels import (
    NOBODY,
    NOTHING,
    About,
    Actions,
    Chance,
    GameRules,
    GameState,
    Ints,
    Names,
    bag_size,
    below,
    break_tie,
    count_in,
    counter,
    end_game,
    end_round,
    has,
    hidden,
    kinds_in,
    lowest,
    members,
    next_seat,
    one_of,
    option,
    rule,
    set_size,
    shuffle,
)

Animal = Names("antelope", "giraffe", "elephant", "lion")
RoundTie = Names("most_cards", "fewest_cards", "void")
Scoring = Names("cards", "rounds")
GameTie = Names("shared", "most_rounds")
End = Names(deck="a round ended with the deck empty", hands="every hand ran out during a round")
TieBreak = Names(most_rounds="most rounds taken")
Kind = Names(face_down="playing a card face down")
ANIMALS = SEATS = len(Animal)
LARGEST_DECK = 400
EVERY_ANIMAL = sum(map(one_of, range(ANIMALS)))

ABOUT = About(
    title="Savana",
    summary="Each player secretly backs one animal and tries to make it the strongest on the table. "
    "Scarce animals are worth more.",
    credit="By Alessandra Nove Veronesi and Leo Colovini; also sold as Wikingerbande.",
    assumptions=[
        "Seat 1 starts the game, and the seat after the one that ended a round opens the next.",
        "A round ends on the third face-down card, as the designer's rules say, though their last paragraph speaks of "
        "the fifth: face_down_limit=5 plays that reading.",
        "The seat that ends a round draws before the round is settled.",
        "A seat with no cards is skipped, which is not a turn.",
        "If round_tie still leaves several animals level, none takes the round.",
        "Seats level on score share the win, unless game_tie says otherwise.",
    ],
    ends=End,
    roles=Animal,
    tie_breaks=TieBreak,
    kinds=Kind,
)


class Rules(GameRules):
    players: int = option(4, "Seats at the table", between=(2, SEATS))
    deck: Ints = option(dict(zip(Animal, (33, 26, 22, 19), strict=True)), "Cards of this animal", between=(0, 100))
    value: Ints = option(dict(zip(Animal, (4, 5, 6, 7), strict=True)), "Strength of each such card", between=(1, 20))
    hand_size: int = option(5, "Cards dealt to each seat", between=(2, 10))
    face_down_limit: int = option(3, "Face-down cards that end a round", between=(1, 10))
    round_tie: int = option(RoundTie, "Which of the equally strong animals takes a round")
    scoring: int = option(Scoring, "What a seat scores: the cards or the rounds that its animal took")
    game_tie: int = option(GameTie, "What settles a tied game")
    deck_size: int


def prepare(rules: Rules) -> None:
    rules.deck_size = int(rules.deck.sum())
    if rules.deck_size < (needed := rules.players * rules.hand_size):
        raise ValueError(f"the deal takes {needed} cards (players × hand_size), but the deck has {rules.deck_size}.")


class State(GameState):
    role: Annotated[Ints, 8] = hidden()
    hand: Annotated[Ints, SEATS] = hidden()  # bags
    face_down: Annotated[Ints, SEATS] = hidden()  # bags: what each seat has played so in this round
    face_up: int  # a bag
    face_down_count: int
    cards_taken: Annotated[Ints, ANIMALS]
    rounds_taken: Annotated[Ints, ANIMALS]
    rounds_won: Annotated[Ints, SEATS]
    round_ties: int = counter("rounds in which the top strength was shared")
    deck_left: int
    deck: Annotated[Ints, LARGEST_DECK + 1] = hidden()  # place n is the bag of the bottom n cards


def _list_plays() -> tuple[Ints, Ints]:
    """A hand's plays depend only on the animals of which it holds one, and two. Here they are for each such shape."""
    plays, counts = np.zeros((256, 16), np.int64), np.zeros(256, np.int64)
    for shape in range(256):
        held, doubles = shape & 15, shape >> 4
        pairs = combinations_with_replacement(members(held), 2)
        listed = [one_of(a) + one_of(b) for a, b in pairs if a != b or has(doubles, a)]
        listed += map(one_of, members(held))
        plays[shape, : len(listed)], counts[shape] = listed, len(listed)
    return plays, counts


PLAYS, PLAY_COUNTS = _list_plays()


@rule
def shape_of(hand: int) -> int:
    return (kinds_in(hand, 2) << 4 | kinds_in(hand, 1)) & 255


@rule
def size_of_play(cards: int) -> int:
    """Quicker than `bag_size`, which allows for hundreds."""
    return cards * EVERY_ANIMAL >> 8 * (ANIMALS - 1) & 0xFF


@rule
def setup(state: State, rules: Rules, chance: Chance) -> None:
    for animal in range(ANIMALS):
        state.role[animal] = animal
    shuffle(chance, state.role[:ANIMALS])
    cards = 0
    for animal in range(ANIMALS):
        cards += rules.deck[animal] * one_of(animal)
    shuffle_deck(state, cards, chance)
    for seat in range(rules.players):
        state.hand[seat] = draw_cards(state, rules.hand_size)


@rule
def shuffle_deck(state: State, cards: int, chance: Chance) -> None:
    """Make a bag of cards the deck. It is kept as running totals, so that any draw is one subtraction."""
    size = count_in(cards, Animal.antelope)
    for place in range(1, size + 1):  # cards that are all alike need no shuffling
        state.deck[place] = one_of(Animal.antelope)
    for animal in range(1, ANIMALS):
        for _ in range(count_in(cards, animal)):
            size += 1
            place = below(chance, size) + 1
            state.deck[size] = state.deck[place]
            state.deck[place] = one_of(animal)
    total = 0
    for place in range(1, size + 1):
        total += state.deck[place]
        state.deck[place] = total
    state.deck_left = size


@rule
def draw_cards(state: State, count: int) -> int:
    before = state.deck[state.deck_left]
    state.deck_left = max(state.deck_left - count, 0)
    return int(before - state.deck[state.deck_left])


@rule
def legal(state: State, rules: Rules, actions: Actions) -> None:
    shape = shape_of(state.hand[state.seat])
    for place in range(PLAY_COUNTS[shape]):
        actions.append(PLAYS[shape, place])


@rule
def random_action(state: State, rules: Rules, luck: Chance) -> int:
    shape = shape_of(state.hand[state.seat])
    return int(PLAYS[shape, below(luck, PLAY_COUNTS[shape])])


@rule
def apply(state: State, rules: Rules, cards: int, chance: Chance) -> None:
    seat, size = state.seat, size_of_play(cards)
    concealed = cards * (2 - size)
    state.hand[seat] += draw_cards(state, size) - cards
    state.face_down[seat] += concealed
    state.face_down_count += 2 - size
    state.face_up += cards - concealed
    state.turns += 1
    if state.face_down_count == rules.face_down_limit:
        settle_round(state, rules)
        if state.deck_left == 0:
            finish(state, rules, End.deck)
            return
    state.seat = next_seat(seat, rules.players)
    if state.deck_left == 0:
        skip_empty_hands(state, rules)


@rule
def skip_empty_hands(state: State, rules: Rules) -> None:
    for _ in range(rules.players):
        if state.hand[state.seat] != 0:
            return
        state.seat = next_seat(state.seat, rules.players)
    finish(state, rules, End.hands)


@rule
def settle_round(state: State, rules: Rules) -> None:
    """The strongest animal takes every card on the table."""
    table = state.face_up
    for seat in range(SEATS):
        table += state.face_down[seat]
        state.face_down[seat] = 0
    state.face_up = state.face_down_count = 0
    strongest = strongest_animals(table, rules)
    animal = lowest(strongest)
    if set_size(strongest) > 1:
        state.round_ties += 1
        animal = break_round_tie(table, rules, strongest)
    if animal != NOBODY:
        state.cards_taken[animal] += bag_size(table)
        state.rounds_taken[animal] += 1
        update_scores(state, rules)
    end_round(state, rules)


@rule
def top_strength(table: int, rules: Rules) -> int:
    top = 0
    for animal in range(ANIMALS):
        top = max(top, count_in(table, animal) * rules.value[animal])
    return top


@rule
def strongest_animals(table: int, rules: Rules) -> int:
    top, strongest = top_strength(table, rules), 0
    for animal in range(ANIMALS):
        strongest |= (count_in(table, animal) * rules.value[animal] == top) << animal
    return strongest


@rule
def break_round_tie(table: int, rules: Rules, level: int) -> int:
    if rules.round_tie == RoundTie.void:
        return NOBODY
    best, taker = -LARGEST_DECK, NOBODY
    for animal in members(level):
        claim = count_in(table, animal) * (1 if rules.round_tie == RoundTie.most_cards else -1)
        if claim >= best:
            best, taker = claim, animal if claim > best else NOBODY
    return taker


@rule
def update_scores(state: State, rules: Rules) -> None:
    for seat in range(SEATS):
        animal = state.role[seat] & 3
        state.rounds_won[seat] = state.rounds_taken[animal]
        state.score[seat] = state.cards_taken[animal] if rules.scoring == Scoring.cards else state.rounds_won[seat]


@rule
def finish(state: State, rules: Rules, reason: int) -> None:
    end_game(state, rules, reason)
    if rules.game_tie == GameTie.most_rounds:
        break_tie(state, rules, TieBreak.most_rounds, state.rounds_won)


@rule
def kind(state: State, rules: Rules, cards: int) -> int:
    return Kind.face_down if size_of_play(cards) == 1 else NOTHING


@rule
def seen_as(state: State, rules: Rules, cards: int) -> int:
    """All face-down cards look alike."""
    return 0 if size_of_play(cards) == 1 else cards


@rule
def resample(state: State, rules: Rules, seat: int, chance: Chance) -> None:
    """Redeal the other roles, and the cards in other hands, under other seats' backs and in the deck."""
    spare = 0
    for animal in range(ANIMALS):
        if animal != state.role[seat]:
            state.role[spare + (spare >= seat)] = animal
            spare += 1
    for place in range(ANIMALS - 2, 0, -1):
        partner = below(chance, place + 1)
        one, other = place + (place >= seat), partner + (partner >= seat)
        state.role[one], state.role[other] = state.role[other], state.role[one]
    update_scores(state, rules)
    unseen = state.deck[state.deck_left]
    for other in range(rules.players):
        unseen += state.hand[other] + state.face_down[other] if other != seat else 0
    shuffle_deck(state, unseen, chance)
    for other in range(rules.players):
        if other != seat:
            state.hand[other] = draw_cards(state, bag_size(state.hand[other]))
            state.face_down[other] = draw_cards(state, bag_size(state.face_down[other]))


@rule
def heuristic(state: State, rules: Rules, actions: Ints, luck: Chance) -> int:
    """Lead by two of our cards and no more, and end a round only while we lead it."""
    ours = state.role[state.seat] & 3
    value, seen = rules.value[ours], state.face_up + state.face_down[state.seat]
    rivals_only = ~(0xFF * one_of(ours))
    for_ending = 2 * value if state.face_down_count + 1 == rules.face_down_limit else 0
    best = -(1 << 62)
    for place in range(len(actions)):
        cards = actions[place]
        face_down = 2 - size_of_play(cards)
        lead = count_in(seen + cards, ours) * value - top_strength(seen + cards & rivals_only, rules)
        standing = min(max(lead, -2 * value), 2 * value) + face_down * (for_ending if lead > 0 else -for_ending)
        appeal = 6 * standing - value * (2 * count_in(cards, ours) + face_down)
        # One number ranks the play, breaks ties at random and names it: quicker than `best_action`.
        best = max(best, appeal << 44 | below(luck, 1 << 40) << 4 | place)
    return int(actions[best & 15])


def describe_action(state: State, rules: Rules, cards: int) -> str:
    return f"plays {in_words(cards)} face {'down' if size_of_play(cards) == 1 else 'up'}"


def describe_position(state: State, rules: Rules) -> dict[str, object]:
    seats = range(rules.players)
    return {
        **{f"Seat {seat + 1} backs": Animal[state.role[seat]] for seat in seats},
        **{f"Seat {seat + 1} holds": in_words(state.hand[seat]) for seat in seats},
        "Face up": in_words(state.face_up),
        "Face down": in_words(int(state.face_down.sum())),
        "Cards in the deck": state.deck_left,
        **{f"Cards taken by the {name}": state.cards_taken[animal] for animal, name in enumerate(Animal)},
    }


def in_words(cards: int) -> str:
    counts = [(count_in(cards, animal), name) for animal, name in enumerate(Animal)]
    return ", ".join(f"{count} {name}{'s' * (count > 1)}" for count, name in counts if count) or "nothing"
