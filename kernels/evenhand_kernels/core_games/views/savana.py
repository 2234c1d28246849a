"""Savana on the table."""

from collections.abc import Iterator
from typing import Any

from evenhand_kernels import bag_size, count_in, members, set_size
from evenhand_kernels.core_games.views import in_bag
from evenhand_kernels.engine.scene import counted
from evenhand_kernels.games import savana
from evenhand_kernels.games.savana import Animal, RoundTie, Scoring
from evenhand_kernels.zones import Piece, Zone, value

HAS_SECRET_SCORES = True  # they would tell who backs which animal
SECRET_MOVE = "plays a card face down"
TIE_RULES = {
    RoundTie.most_cards: "the one with most cards takes the round",
    RoundTie.fewest_cards: "the one with fewest cards takes the round",
    RoundTie.void: "a tied round is void",
}


def zones(state: Any, rules: Any) -> Iterator[Zone]:
    animals = list(Animal)
    stats = {animal: (f"strength {rules.value[kind]}",) for kind, animal in enumerate(animals)}

    def animal_cards(name: str, bag: int, seat: int | None = None, are_playable: bool = False) -> Zone:
        pieces = (Piece(each, stats[each], each if are_playable else "") for each in in_bag(bag, animals))
        return Zone(name, seat, tuple(pieces))

    yield animal_cards("Face up", state.face_up)
    yield value("Face down", f"{state.face_down_count} of the {rules.face_down_limit} that end the round")
    yield value("Cards in the deck", state.deck_left)
    yield from (value(f"Taken by the {name}", state.cards_taken[kind]) for kind, name in enumerate(animals))
    for seat in range(rules.players):
        yield animal_cards("Hand", state.hand[seat], seat, seat == state.seat)
        yield animal_cards("Face down", state.face_down[seat], seat)


def reasons(before: Any, action: int, after: Any, rules: Any) -> Iterator[str]:
    if after.rounds == before.rounds:
        return
    turned_up = int(before.face_down.sum()) + action
    table = before.face_up + turned_up
    yield f"The face-down cards are turned up: {savana.in_words(turned_up)}."
    counts = [(name, count_in(table, kind), rules.value[kind]) for kind, name in enumerate(Animal)]
    yield f"Strengths: {', '.join(f'{name} {n} × {each} = {n * each}' for name, n, each in counts if n)}."
    if set_size(strongest := savana.strongest_animals(table, rules)) > 1:
        level = " and the ".join(Animal[kind] for kind in members(strongest))
        yield f"The {level} are level, and {TIE_RULES[rules.round_tie]}."
    takers = [name for kind, name in enumerate(Animal) if after.rounds_taken[kind] > before.rounds_taken[kind]]
    gain = bag_size(table) if rules.scoring == Scoring.cards else 1
    cards = counted(bag_size(table), "card")
    yield f"The {takers[0]} takes {cards}, so its backer scores {gain}." if takers else f"Nobody takes the {cards}."
