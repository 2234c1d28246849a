"""How the five games lie on the table, with everything in view, and why things happen in them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from evenhand_kernels import count_in, lowest, members
from evenhand_kernels.games import savana
from evenhand_kernels.games.awimbawe import cards as awimbawe_cards
from evenhand_kernels.games.awimbawe import table as awimbawe_table
from evenhand_kernels.games.awimbawe import words as awimbawe
from evenhand_kernels.games.eketorp import about as eketorp_about
from evenhand_kernels.games.eketorp import walls
from evenhand_kernels.games.eketorp import words as eketorp
from evenhand_kernels.games.triba_vivo import star
from evenhand_kernels.games.triba_vivo import words as triba
from evenhand_kernels.games.vikings_landing import squares
from evenhand_kernels.games.vikings_landing import words as vikings
from evenhand_kernels.games.vikings_landing.cards import Land
from evenhand_kernels.table.scene import Piece, Zone, cards, value


def _in_bag(bag: int, names: Sequence[str]) -> list[str]:
    return [name for kind, name in enumerate(names) for _ in range(count_in(int(bag), kind))]


def _savana(state: Any, rules: Any) -> Iterator[Zone]:
    animals = list(savana.Animal)

    def animal_cards(name: str, bag: int, seat: int | None = None) -> Zone:
        stats = {animal: (f"strength {rules.value[kind]}",) for kind, animal in enumerate(animals)}
        return Zone(
            name, seat, tuple(Piece(each, stats[each], each * (name == "Hand")) for each in _in_bag(bag, animals))
        )

    yield animal_cards("Face up", state.face_up)
    yield value("Cards in the deck", state.deck_left)
    yield from (value(f"Taken by the {name}", state.cards_taken[kind]) for kind, name in enumerate(animals))
    for seat in range(rules.players):
        yield animal_cards("Hand", state.hand[seat], seat)
        yield animal_cards("Face down", state.face_down[seat], seat)


def _triba_vivo(state: Any, rules: Any) -> Iterator[Zone]:
    types = list(star.Type)
    yield from (value(f"Points for {name}", state.points[kind]) for kind, name in enumerate(types))
    for arm in range(star.ARMS):
        yield Zone(
            f"Arm {arm + 1}",
            None,
            tuple(Piece(each, key=f"{each} from arm {arm + 1}") for each in _in_bag(state.on_arm[arm], types)),
        )
    rondels = [
        Piece(owner.replace("free", "·"), (f"arm {arm + 1}, rondel {place}",), f"rondel {place} of arm {arm + 1}")
        for arm in range(star.ARMS)
        for place, owner in enumerate(triba.picking_order(state, rules, arm).split(", "), 1)
    ]
    yield Zone("Rondels", None, tuple(rondels), rules.players, in_order=True)
    for seat in range(rules.players):
        yield Zone("Hand", seat, tuple(Piece(each, key=f"lays {each}") for each in _in_bag(state.hand[seat], types)))
        yield cards("Taken", _in_bag(state.taken[seat], types), seat)


def _awimbawe(state: Any, rules: Any) -> Iterator[Zone]:
    def piece(card: int, seat: int) -> Piece:
        crowns, is_down = awimbawe_table.crowns_of(rules, 1 << card), bool(state.face_down >> card & 1)
        stats = (f"{crowns} crown{'s' * (crowns != 1)}", *["blocked"] * int(state.blocked[seat] >> card & 1))
        return Piece(awimbawe.name_of(card), stats, awimbawe.name_of(card), is_down)

    trick = [card for card in (state.lead, state.reply) if card != awimbawe_cards.NO_CARD]
    yield cards("Trick", map(awimbawe.name_of, trick))
    for seat in range(rules.players):
        yield Zone("Hand", seat, tuple(piece(card, seat) for card in members(awimbawe_table.hand_of(state, seat))))
        for pile in range(rules.piles):
            found, top = list[Piece](), awimbawe_table.top_of(state, seat, pile)
            while top:
                found, top = [*found, piece(lowest(top), seat)], state.under[lowest(top)]
            yield Zone(f"Pile {pile + 1}, from the top", seat, tuple(found), in_order=True)
        yield cards("Won", map(awimbawe.name_of, members(state.won[seat])), seat)
        yield value("Crowns", awimbawe_table.crowns_of(rules, state.won[seat]), seat)


def _vikings_landing(state: Any, rules: Any) -> Iterator[Zone]:
    def square(number: int) -> Piece:
        name, is_down = vikings.square_name(rules, number), bool(squares.holds(state.showing[Land.face_down], number))
        land = "·" if squares.holds(state.showing[Land.empty], number) else vikings.land_name(state.land[number])
        owners = (seat for seat in range(rules.players) if squares.holds(state.fleet[seat], number))
        boats = (f"seat {seat + 1}: {vikings.resource_name(state.boat_at[number])}" for seat in owners)
        return Piece(land, (name, *boats), name, is_down)

    yield Zone("The land", None, tuple(map(square, range(rules.squares))), rules.grid, in_order=True)
    yield cards("Land discards", map(vikings.land_name, vikings.cards_of(state.land_discards)), keyed=True)
    yield value("Cards in the resource deck", state.resources_left)
    yield value("Boats wrecked", state.wrecks)
    for seat in range(rules.players):
        yield cards("Supply", map(vikings.resource_name, vikings.cards_of(state.supply[seat])), seat, keyed=True)


def _eketorp(state: Any, rules: Any) -> Iterator[Zone]:
    materials, values = list(eketorp_about.Material), [str(each) for each in range(eketorp_about.TOP_CARD + 1)]
    areas = [
        Piece(f"Area {name}", (f"{state.bricks[area]} {materials[walls.YIELD[area]]}",), f"area {name}")
        for area, name in enumerate(eketorp_about.Area)
    ]
    yield Zone("Bricks", None, tuple(areas), len(areas), in_order=True)
    yield value("Starting seat", state.starting_seat + 1)
    for seat in range(rules.players):
        told = eketorp.seat_in_words(state, seat)
        wall = [
            Piece(f"{number}", tuple(eketorp.bricks_in(stack)[::-1]), f"segment {number}")
            for number, stack in enumerate(state.wall[seat].tolist(), 1)
        ]
        yield Zone("Wall", seat, tuple(wall), len(wall), in_order=True)
        hand = cards("Hand", _in_bag(state.hand[seat], values), seat)
        yield replace(hand, pieces=tuple(replace(each, key=f"a {each.name}") for each in hand.pieces or ()))
        yield cards("Set aside", _in_bag(state.set_aside[seat], values), seat)
        labels = {
            "Vikings": "'s vikings",
            "In hospital": " in hospital",
            "Gained": " has gained",
            "Amulets": "'s amulets",
        }
        yield from (value(name, told[label], seat) for name, label in labels.items())


def _why_in_savana(before: Any, action: int, after: Any, rules: Any) -> Iterator[str]:
    if after.rounds > before.rounds:
        table = int(before.face_up + before.face_down.sum() + action)
        counts = [(name, count_in(table, kind), rules.value[kind]) for kind, name in enumerate(savana.Animal)]
        yield f"Strengths: {', '.join(f'{name} {n} × {each} = {n * each}' for name, n, each in counts if n)}."
        takers = [
            name for kind, name in enumerate(savana.Animal) if after.rounds_taken[kind] > before.rounds_taken[kind]
        ]
        level = " after a tie for the strongest" * bool(after.round_ties > before.round_ties)
        yield f"{f'The {takers[0]}' if takers else 'Nobody'} takes the {sum(n for _, n, _ in counts)} cards{level}."


def _why_in_vikings(before: Any, action: int, after: Any, rules: Any) -> Iterator[str]:
    old, new = (vikings.cards_of(state.supply[before.seat]) for state in (before, after))
    for card in before.resource_deck[after.resources_left : before.resources_left].tolist():
        is_lost = new.count(card) == old.count(card)
        why = f", and discards it, as it would take that suit over the cap of {rules.suit_cap}"
        yield f"Seat {before.seat + 1} draws {vikings.resource_name(card)}{why * is_lost}."
    if after.wrecks > before.wrecks:
        yield "A hazard wrecks the boat."


def _why_in_awimbawe(before: Any, action: int, after: Any, rules: Any) -> Iterator[str]:
    for seat in range(rules.players):
        if after.rounds == before.rounds and (won := int(after.won[seat] & ~before.won[seat])):
            yield f"Seat {seat + 1} wins the trick: {awimbawe.in_words(won)}."
    if after.hyena_losses > before.hyena_losses:
        yield f"The seat that has won {rules.fatal_hyenas} hyenas loses the round."


TABLES: dict[str, Callable[[Any, Any], Iterator[Zone]]] = {
    "savana": _savana,
    "triba_vivo": _triba_vivo,
    "awimbawe": _awimbawe,
    "vikings_landing": _vikings_landing,
    "eketorp": _eketorp,
}
REASONS = {"savana": _why_in_savana, "vikings_landing": _why_in_vikings, "awimbawe": _why_in_awimbawe}
