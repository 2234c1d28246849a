"""How the learned bot takes in a position: it finds what has changed since the seat last looked, and adds up the rows.

This is where its time goes, so the tables are read unchecked. `Wiring.fits_in` checks them beforehand.
"""

from typing import Any, TypeAlias

from evenhand_kernels.bots.learned.memory import LearnedMemory
from evenhand_kernels.bots.learned.weights import (
    BIAS,
    BLANK,
    BLOCKS,
    DROPPED,
    FIRST,
    GUARDS,
    KEY_MASK,
    LIMIT,
    LOW,
    NO_ROW,
    POWER,
    PRECISION,
    SALT,
    SLOT,
    TOP,
    VIEWS,
)
from evenhand_kernels.core.contract import GameState
from evenhand_kernels.core.memory import loops_are_short, word_at
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.chance import mix
from evenhand_kernels.core.toolkit.sets import lowest, members
from evenhand_kernels.core.vectors import (
    BLOCK,
    Rows,
    Vector,
    clipped,
    differences,
    row,
    set_row,
    shifted_product,
    unchecked,
    unchecked_row,
)

BLOCKS_AT_ONCE = 7  # so that their words make a set
Sums: TypeAlias = tuple[int, int, Vector, Vector]  # how many rows have come into view and gone, and the two sums


@rule
def picture_of(state: GameState, network: int, wiring: int, rows: Rows, memory: LearnedMemory) -> Vector:
    loops_are_short()
    seat = state.seat
    if memory.seated[seat] != network:
        forget(seat, network, wiring, rows, memory)
    comes, goes, gate, value = take_in_changes(state, wiring, rows, memory)
    if memory.networks.wirings.seats[wiring, seat, VIEWS] > 0:
        new, old = recognise(seat, wiring, memory)
        lists = unchecked(memory.comes), unchecked(memory.goes)
        comes, goes, gate, value = exchanged(new, old, rows, lists, (comes, goes, gate, value))
    memory.filled.comes, memory.filled.goes = comes, goes
    set_row(memory.sums, 2 * seat, gate)
    set_row(memory.sums, 2 * seat + 1, value)
    return shifted_product(clipped(gate, 0, LIMIT), clipped(value, -LIMIT, LIMIT), PRECISION)


@rule
def forget(seat: int, network: int, wiring: int, rows: Rows, memory: LearnedMemory) -> None:
    """Go back to a view that has no rows."""
    memory.seated[seat], memory.familiar[seat] = network, NO_ROW
    for slot in range(memory.views.shape[1]):
        memory.views[seat, slot] = memory.networks.wirings.slots[wiring, seat, slot, BLANK]
    set_row(memory.sums, 2 * seat, row(rows, BIAS))
    set_row(memory.sums, 2 * seat + 1, row(rows, BIAS + 1))


@rule
def take_in_changes(state: GameState, wiring: int, rows: Rows, memory: LearnedMemory) -> Sums:
    loops_are_short()
    seat, wirings = state.seat, memory.networks.wirings
    blocks, view = unchecked(wirings.blocks[wiring, seat]), unchecked(memory.views[seat])
    tables = unchecked(wirings.slots[wiring, seat]), unchecked(wirings.inputs[wiring]), rows
    lists = unchecked(memory.comes), unchecked(memory.goes)
    count, sums = (
        wirings.seats[wiring, seat, BLOCKS],
        (0, 0, row(memory.sums, 2 * seat), row(memory.sums, 2 * seat + 1)),
    )
    for first in range(0, count, BLOCKS_AT_ONCE):
        changed = 0
        for block in range(first, min(first + BLOCKS_AT_ONCE, count)):
            found = differences(state, blocks[2 * block], view, BLOCK * block) & blocks[2 * block + 1]
            changed |= found << (BLOCK * (block - first) & 63)
        for member in members(changed):
            slot = BLOCK * first + member
            word = word_at(state, blocks[2 * (slot // BLOCK)] + slot % BLOCK)
            sums = take_in_word(word, slot, view, tables, lists, sums)
    for guard in range(wirings.seats[wiring, seat, GUARDS]):
        word, slot = if_revealed(state, wirings.guards[wiring, seat, guard]), BLOCK * count + guard
        if word != view[slot]:
            sums = take_in_word(word, slot, view, tables, lists, sums)
    return sums


@rule
def recognise(seat: int, wiring: int, memory: LearnedMemory) -> tuple[int, int]:
    """The rows of this view and of the last. One that is often met has its own, which makes a small game a table."""
    wirings, view, key = memory.networks.wirings, memory.views[seat], int(seat)
    for slot in range(len(view)):
        key += int(view[slot] ^ view[slot] >> 32) * int(wirings.slots[wiring, seat, slot, SALT])
    old = memory.familiar[seat]
    new = row_of_key(unchecked(wirings.moves[wiring]), wirings.seats[wiring, seat, KEY_MASK], mix(0, key))
    memory.familiar[seat] = new
    return new, old


@rule
def row_of_key(keys: Ints, mask: int, key: int) -> int:
    slot = key & mask
    while keys[2 * slot] != key and keys[2 * slot + 1] != NO_ROW:
        slot = slot + 1 & mask
    return int(keys[2 * slot + 1])


@rule
def take_in_word(word: int, slot: int, view: Any, tables: Any, lists: Any, sums: Sums) -> Sums:
    (slots, inputs, rows), about = tables, SLOT * slot
    dropped, low, power = slots[about + DROPPED] & 63, slots[about + LOW], slots[about + POWER] & 7
    top, first, mask = slots[about + TOP], slots[about + FIRST], ~(-2 << ((1 << power) - 1 & 63))
    old, view[slot] = max(view[slot] >> dropped, low), word
    new = max(view[slot] >> dropped, low)
    left = old ^ new
    while left != 0:
        lane = lowest(left) >> power
        shift, zero = lane << power & 63, first + lane * (top + 1)
        coming, going = inputs[zero + min(new >> shift & mask, top)], inputs[zero + min(old >> shift & mask, top)]
        sums = exchanged(coming, going, rows, lists, sums)
        left &= ~(mask << shift)
    return sums


@rule
def exchanged(coming: int, going: int, rows: Rows, lists: Any, sums: Sums) -> Sums:
    """Either may be NO_ROW, which is all zeros. They are added at once, so that fetching them overlaps the search."""
    (come, gone), (comes, goes, gate, value) = lists, sums
    come[comes], gone[goes] = coming, going
    gate = gate + unchecked_row(rows, coming) - unchecked_row(rows, going)
    value = value + unchecked_row(rows, coming + 1) - unchecked_row(rows, going + 1)
    return comes + int(coming != NO_ROW), goes + int(going != NO_ROW), gate, value


@rule
def if_revealed(state: GameState, guard: Ints) -> int:
    """A word that is hidden at times; then it reads as 0."""
    value = word_at(state, guard[1]) >> (guard[2] & 63) & guard[3]
    return word_at(state, guard[0]) * int(guard[4] >> (value & 63) & int(value >> 6 == 0))
