"""Eketorp on the table."""

from collections.abc import Iterator
from typing import Any

from evenhand_kernels import kinds_in, lowest, one_of, unpair
from evenhand_kernels.core_games.views import in_bag
from evenhand_kernels.engine.scene import counted
from evenhand_kernels.games.eketorp import battles, walls, words
from evenhand_kernels.games.eketorp.about import TOP_CARD, Area, Material
from evenhand_kernels.games.eketorp.board import STOP, Decision, Phase, Swap, Ward, castle_at
from evenhand_kernels.zones import EMPTY, Piece, Zone, cards, value

HAS_SECRET_SCORES = False
LABELS = {"Vikings": "'s vikings", "In hospital": " in hospital", "Gained": " has gained", "Amulets": "'s amulets"}


def zones(state: Any, rules: Any) -> Iterator[Zone]:
    def area(number: int, name: str) -> Piece:
        material = Material[walls.YIELD[number]]
        return Piece(f"{state.bricks[number]} {material}", key=f"area {name}", place=f"area {name}", suit=material)

    def segment(number: int, stack: int, is_in_play: bool) -> Piece:
        top, *below = words.bricks_in(stack)[::-1] or [EMPTY]
        key = f"segment {number + 1}" if is_in_play else ""
        return Piece(top, tuple(below), key, place=f"{number + 1} {words.ENGINES[number // 2]}")

    values = [str(each) for each in range(TOP_CARD + 1)]
    yield Zone("Bricks", None, tuple(area(*each) for each in enumerate(Area)), len(Area), in_order=True)
    yield value("Worth", ", ".join(f"{name} {rules.worth[kind]}" for kind, name in enumerate(Material)))
    yield value("A full wall", f"{rules.wall_height} high: scores {rules.wall_bonus}, and ends the game")
    yield value("Last round", rules.max_rounds)
    yield value("Starting seat", state.starting_seat + 1)
    in_play = castle_at(state.place) if state.decision == Decision.breach else state.seat
    for seat in range(rules.players):
        wall = tuple(segment(number, stack, seat == in_play) for number, stack in enumerate(state.wall[seat].tolist()))
        yield Zone(f"Castle {seat + 1}", seat, wall, len(wall), in_order=True, key=f"castle {seat + 1}")
        is_playing = seat == state.seat and state.decision == Decision.card
        hand = (Piece(each, key=f"a {each}" if is_playing else "") for each in in_bag(state.hand[seat], values))
        yield Zone("Hand", seat, tuple(hand))
        yield cards("Set aside", in_bag(state.set_aside[seat], values), seat)
        told = words.seat_in_words(state, seat)
        yield from (value(name, told[label], seat) for name, label in LABELS.items())


def reasons(before: Any, action: int, after: Any, rules: Any) -> Iterator[str]:
    seats, (decision, move) = range(rules.players), unpair(action)
    if before.phase == Phase.allocation and after.phase != Phase.allocation:
        yield from (f"Seat {seat + 1} reveals its vikings: {words.vikings_in_words(after, seat)}." for seat in seats)
    elif decision == Decision.swap and move == Swap.swap:
        paid = before.amulets[before.seat] - after.amulets[before.seat]
        yield f"It pays {counted(paid, 'amulet')}, and so loses {counted(paid, 'point')}."
    elif after.duels > before.duels:
        yield from _casualties(before, before.attack_card - move, rules)
    elif decision == Decision.breach and move != STOP:
        castle = castle_at(before.place)
        yield f"Seat {castle + 1} loses {counted(before.score[castle] - after.score[castle], 'point')} with that brick."
    elif decision == Decision.loot:
        before.gained[before.seat] += one_of(move)  # so that it is not told as gathered
    elif decision == Decision.build:
        material, _ = walls.material_and_segment(move)
        bonus = f" The wall is full, which scores {rules.wall_bonus} more." if after.room[before.seat] == 0 else ""
        yield f"That brick scores {rules.worth[material]}.{bonus}"
    if before.phase != Phase.building and after.phase == Phase.building:
        for seat in seats:
            if gathered := words.counted(after.gained[seat] - before.gained[seat], list(Material)):
                yield f"Seat {seat + 1} gathers {words.listed(gathered)}."
    for seat in seats if after.rounds > before.rounds else ():
        amulets = after.amulets[seat]
        yield f"Seat {seat + 1} has {after.score[seat] - amulets} for its wall, and {amulets} for amulets."


def _casualties(before: Any, margin: int, rules: Any) -> Iterator[str]:
    defender = battles.casualty(-margin)
    hurt = {
        before.attacker: battles.casualty(margin),
        before.opponent: battles.one_ward_on(defender) if before.assaulting else defender,
    }
    for seat, bag in hurt.items():
        if bag:
            yield f"Seat {seat + 1}'s viking goes to hospital, in ward {Ward[lowest(kinds_in(bag, 1))]}."
    if rules.exchange_cards and margin:
        yield "The two cards change hands."
