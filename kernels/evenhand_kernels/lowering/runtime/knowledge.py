"""What each seat knows of the cards. Only a line-up with search has this compiled.

For each seat, a card is known, or it is in a group of cards that the seat could confuse. Seeing a card singles it out.
A shuffle, or a choice that the seat does not see, merges groups. Merging may make a seat forget, but never tells it
anything.
"""

from evenhand_kernels.core.memory import arguments_never_overlap
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.sets import first, has, members, only
from evenhand_kernels.lowering.runtime.heap import append, find
from evenhand_kernels.lowering.runtime.piles import kind_of
from evenhand_kernels.lowering.runtime.slots import (
    CARD_FIELDS_END,
    CARDS,
    ITEMS,
    LAST_GROUP,
    LENGTH,
    MARKS,
    NONE,
    PILE,
    PLAYERS,
    ROLES_HIDDEN,
    ROW,
    WATCHERS,
    Memory,
)


@rule
def _in_play(mem: Memory, table: Memory, card: int) -> bool:
    return card != NONE and kind_of(mem, table, card) != card


@rule
def _show(mem: Memory, table: Memory, card: int, seats: int) -> None:
    for seat in members(seats & first(table[PLAYERS])):
        mem[card + table[CARD_FIELDS_END] + seat] = 0


@rule
def _merge(mem: Memory, table: Memory, seat: int, cards: int, row: int) -> None:
    """Make one group of these cards and all that they may be confused with; with a `row`, of those that may be it."""
    arguments_never_overlap()
    field, every = table[CARD_FIELDS_END] + seat, mem[CARDS]
    start, end = mem[every + ITEMS], mem[every + ITEMS] + mem[every + LENGTH]
    mem[LAST_GROUP] += 1
    merged = mem[LAST_GROUP]
    for place in range(mem[cards + LENGTH]):
        card = mem[mem[cards + ITEMS] + place]
        if not _in_play(mem, table, card):
            continue
        group, wanted = mem[card + field], row == 0
        if group == 0 and wanted:
            mem[card + field] = merged
        elif group != 0 and group != merged:
            for other in range(start, end):
                wanted |= mem[mem[other] + field] == group and mem[mem[other] + ROW] == row
            for other in range(start, end if wanted else start):
                if mem[mem[other] + field] == group:
                    mem[mem[other] + field] = merged


@rule
def created(mem: Memory, table: Memory, pile: int, count: int) -> None:
    """The top cards of the pile are new. The rules say what they are, so everybody knows."""
    for place in range(mem[pile + LENGTH] - count, mem[pile + LENGTH]):
        _welcome(mem, table, mem[mem[pile + ITEMS] + place])


@rule
def _welcome(mem: Memory, table: Memory, card: int) -> None:
    mem[card + MARKS] = 0
    _show(mem, table, card, -1)
    append(mem, mem[CARDS], card)


@rule
def placed(mem: Memory, table: Memory, card: int, pile: int, is_new: int) -> None:
    if is_new:
        _welcome(mem, table, card)
    _show(mem, table, card, mem[pile + WATCHERS])


@rule
def drawn(mem: Memory, table: Memory, pile: int, count: int) -> None:
    for place in range(mem[pile + LENGTH] - count, mem[pile + LENGTH]):
        card = mem[mem[pile + ITEMS] + place]
        mem[card + MARKS] = 0
        _show(mem, table, card, mem[pile + WATCHERS])


@rule
def shuffled(mem: Memory, table: Memory, pile: int) -> None:
    for place in range(mem[pile + LENGTH]):
        mem[mem[mem[pile + ITEMS] + place] + MARKS] = 0
    for seat in members(first(table[PLAYERS]) & ~mem[pile + WATCHERS] if mem[pile + LENGTH] > 1 else 0):
        _merge(mem, table, seat, pile, 0)


@rule
def looked_at(mem: Memory, table: Memory, seat: int, cards: int) -> None:
    for place in range(mem[cards + LENGTH]):
        if _in_play(mem, table, card := mem[mem[cards + ITEMS] + place]):
            _show(mem, table, card, only(seat))


@rule
def looked_at_roles(mem: Memory, seat: int, players: int) -> None:
    for place in range(mem[players + LENGTH]):
        mem[ROLES_HIDDEN + seat] &= ~only(mem[mem[players + ITEMS] + place] & 7)


@rule
def roles_dealt(mem: Memory, table: Memory, seen_by_all: int, seen_by_owner: int) -> None:
    for seat in range(table[PLAYERS]):
        mem[ROLES_HIDDEN + seat] = 0 if seen_by_all else first(table[PLAYERS]) & ~(seen_by_owner << seat)


@rule
def chosen(mem: Memory, table: Memory, choosers: int, card: int, among: int) -> None:
    """Only the choosers see which card of a face-down pile is taken. From a hand, that waits until the card moves."""
    if _in_play(mem, table, card) and mem[card + PILE] != NONE:
        mem[card + MARKS] = choosers | 1 << 8
        if mem[mem[card + PILE] + WATCHERS] == 0 and mem[among + LENGTH] > 1:
            for seat in members(first(table[PLAYERS]) & ~choosers):
                _merge(mem, table, seat, among, 0)


@rule
def moving(mem: Memory, table: Memory, card: int, target: int) -> None:
    """The card is about to leave its pile."""
    arguments_never_overlap()
    pile = mem[card + PILE]
    if pile == NONE or find(mem, pile, card) < 0:
        return
    is_top = mem[mem[pile + ITEMS] + mem[pile + LENGTH] - 1] == card
    in_plain_order = mem[pile + WATCHERS] == 0 and (is_top or mem[card + MARKS] != 0)
    if not in_plain_order and mem[pile + LENGTH] > 1:
        for seat in members(first(table[PLAYERS]) & ~mem[pile + WATCHERS] & ~mem[card + MARKS]):
            if has(mem[target + WATCHERS], seat):
                _confuse_with_its_kind(mem, table, seat, card)
            else:
                _merge(mem, table, seat, pile, 0)
    mem[card + MARKS] = 0
    _show(mem, table, card, mem[target + WATCHERS])


@rule
def _confuse_with_its_kind(mem: Memory, table: Memory, seat: int, card: int) -> None:
    """A seat that sees a card come out of a hand cannot tell which copy it was."""
    field, pile = table[CARD_FIELDS_END] + seat, mem[card + PILE]
    if mem[card + field] == 0:
        return
    for place in range(mem[pile + LENGTH]):
        other = mem[mem[pile + ITEMS] + place]
        if mem[other + field] == 0 and mem[other + ROW] == mem[card + ROW]:
            mem[other + field] = mem[card + field]
            return
    _merge(mem, table, seat, pile, mem[card + ROW])
