"""Cards and piles. What the seats see of this is kept apart, in `knowledge`."""

from evenhand_kernels.core.memory import loops_are_short
from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.sets import members
from evenhand_kernels.lowering.runtime.heap import FAILED, allocate, append, deep_copy, lengthen, new_list
from evenhand_kernels.lowering.runtime.slots import (
    A_CARD,
    CARD_FIELDS,
    CARD_FIELDS_END,
    CARD_SIZE,
    COPIES,
    HAS_COPIES,
    ITEMS,
    KINDS,
    LENGTH,
    LISTS,
    MARKS,
    NONE,
    OWN_LISTS,
    PILE,
    PILES,
    ROW,
    SHAPE,
    WATCHERS,
    Memory,
)


@rule
def new_pile(mem: Memory, watchers: int) -> int:
    pile = new_list(mem, LISTS, 16, 0)
    mem[pile + WATCHERS] = watchers
    append(mem, mem[PILES], pile)
    return pile


@rule
def kind_of(mem: Memory, table: Memory, card: int) -> int:
    return int(mem[mem[mem[KINDS] + ITEMS] + table[mem[card + ROW]]])


@rule
def new_cards(mem: Memory, table: Memory, model: int, copies: int, pile: int) -> int:
    """Gives the first. They lie side by side."""
    kind, size, row = model, table[CARD_SIZE], mem[model + ROW]
    if mem[model + PILE] != NONE:
        kind = kind_of(mem, table, model)
    mem[kind + MARKS] += copies
    mem[HAS_COPIES] |= mem[kind + MARKS] >> 1
    card = first = allocate(mem, copies * size)
    end = first + copies * size
    while card < end:
        mem[card + SHAPE] = A_CARD
        mem[card + ROW] = row
        mem[card + PILE] = pile
        for field in range(CARD_FIELDS, table[CARD_FIELDS_END]):
            mem[card + field] = mem[model + field]
        card += size
    for field in members(table[OWN_LISTS] if model == kind else 0):
        for copy in range(copies):
            mem[first + copy * size + field] = deep_copy(mem, mem[model + field])
    return first


@rule
def fill(mem: Memory, table: Memory, pile: int, kinds: int) -> int:
    """Gives the number of cards that were added."""
    loops_are_short()
    before = mem[pile + LENGTH]
    for place in range(mem[kinds + LENGTH]):
        model = mem[mem[kinds + ITEMS] + place]
        if model == NONE:
            raise RulesMistake(FAILED)
        copies = max(table[mem[model + ROW] + COPIES], 0)
        card, target = new_cards(mem, table, model, copies, pile), lengthen(mem, pile, copies)
        for copy in range(copies):
            mem[target + copy] = card + copy * table[CARD_SIZE]
    return int(mem[pile + LENGTH] - before)


@rule
def playable(mem: Memory, table: Memory, card: int, pile: int) -> int:
    """The card, or a new copy if it is a kind, marked as lying in the pile."""
    if kind_of(mem, table, card) == card:
        return new_cards(mem, table, card, 1, pile)
    mem[card + PILE] = pile
    return card


@rule
def take_out(mem: Memory, card: int, target: int) -> None:
    """Out of its pile, and marked as lying in the target. The cards above it close up."""
    pile = mem[card + PILE]
    if pile == NONE:
        raise RulesMistake(FAILED)
    place, length = mem[pile + ITEMS], mem[pile + LENGTH]
    if length == 0:
        raise RulesMistake(FAILED)
    mem[pile + LENGTH] = length - 1
    mem[card + PILE] = target
    last, here, is_past = place + length - 1, mem[place], False
    while place < last:
        above = mem[place + 1]
        is_past |= here == card
        mem[place] = above if is_past else here
        place, here = place + 1, above
    if not is_past and here != card:
        raise RulesMistake(FAILED)


@rule
def draw(mem: Memory, pile: int, source: int, count: int) -> int:
    """Gives the number of cards that were moved."""
    count = max(min(count, mem[source + LENGTH]), 0) if pile != source else 0
    target = lengthen(mem, pile, count)
    top, end = mem[source + ITEMS] + mem[source + LENGTH], target + count
    mem[source + LENGTH] -= count
    while target < end:
        top -= 1
        card = mem[top]
        mem[target] = card
        mem[card + PILE] = pile
        target += 1
    return count


@rule
def count_kind(mem: Memory, pile: int, card: int) -> int:
    row, place, count = mem[card + ROW], mem[pile + ITEMS], 0
    end = place + mem[pile + LENGTH]
    while place < end:
        count += mem[mem[place] + ROW] == row
        place += 1
    return count
