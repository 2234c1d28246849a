"""Writes what the seat to move knows into the scratch space, for the learned bot.

A tree of nodes in the rules says how to show each value. Whatever is None, absent, dead or hidden is left at 0.
"""

from evenhand_kernels.core.contract import GameRules, GameState
from evenhand_kernels.core.memory import arguments_never_overlap, as_bits, as_float, loops_are_short, memory_of
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.sets import first, has, members, only
from evenhand_kernels.lowering.runtime import slots
from evenhand_kernels.lowering.runtime.heap import flipped, is_card
from evenhand_kernels.lowering.runtime.knowledge import jumbled_for, watchers_of
from evenhand_kernels.lowering.runtime.redeal import (
    SECRET_IS_LIST,
    SECRET_OF_PLAYERS,
    SECRET_SIZE,
    SECRET_SLOT,
    is_unseen_choice,
)
from evenhand_kernels.lowering.runtime.slots import (
    BRANCHED,
    CARD_FIELDS_END,
    CARDS,
    EVERYBODY,
    HEAD,
    HEAP_END,
    ITEMS,
    KIND_COUNT,
    LENGTH,
    MISSING,
    NONE,
    PILES,
    PLAYERS,
    RESUME,
    ROLES_HIDDEN,
    ROW,
    SEAT,
    SECRETS,
    VIEW,
    Memory,
)

# A node's first word. The classes in `senses/nodes.py` say what follows it.
NUMBER, FRACTION, LABEL, MAYBE, FIELDS, RECORD, CARD, PILE, LIST, KEYED, TARGET = range(11)
# The values that can be numbered from 0, so as to be a label or a key.
BY_WORD, BY_PLAYER, BY_CARD, BY_NUMBER, BY_SQUARE = range(5)
LEAST_NUMBER, LEAST_COORDINATE, SQUARES_A_SIDE = -8, -4, 16
# The view in the rules: its size, the node of the game's fields and of the mover's secrets, where the players' words
# start and how many each has, the nodes of a player's role and other fields, and then the wait at each block.
SIZE, GAME, OWN, PLAYERS_START, PLAYER_SIZE, ROLE, PLAYER, WAITS = range(8)
# A wait ends with a count of the locals that may be tainted, and for each the slot of its taint and its node.
WAIT_MARK, WAIT_LOCALS, WAIT_CALLER, WAIT_CALLER_SLOT, WAIT_TAINTED = range(5)
# The words of a pile. The sums of its cards' fields follow the counts.
PILE_SIZE, PILE_TOP, PILE_BOTTOM, PILE_COUNTS = range(4)
SUM, HOW_MANY_SET, HOW_MANY_OWN, LENGTHS = range(4)
SMALL_PILE, MOST_COUNT, SET_BITS = 8, 127, 32
NO_FRACTION = as_bits(float(NONE))


@rule
def look(state: GameState, rules: GameRules) -> None:
    arguments_never_overlap()
    mem, table = memory_of(state), memory_of(rules)
    view, seat = table[VIEW], mem[SEAT]
    tasks = HEAP_END + table[view + SIZE]
    for place in range(HEAP_END, tasks):
        mem[place] = 0
    top = _push(mem, _push(mem, tasks, table[view + GAME], 0, HEAP_END), table[view + OWN], seat, HEAP_END)
    for owner in range(table[PLAYERS]):
        out = HEAP_END + table[view + PLAYERS_START] + onward(mem, table, owner) * table[view + PLAYER_SIZE]
        top = _push(mem, top, table[view + PLAYER], owner, out)
        if not has(mem[ROLES_HIDDEN + seat], owner):
            top = _push(mem, top, table[view + ROLE], owner, out)
    wait = 0 if has(mem[BRANCHED], seat) else table[view + WAITS + mem[RESUME]]
    # A method that is met twice has called itself, and the variables of the outer calls have been put aside.
    while wait != 0 and mem[HEAP_END + table[wait + WAIT_MARK]] == 0:
        mem[HEAP_END + table[wait + WAIT_MARK]] = 1
        top = _push(mem, top, table[wait + WAIT_LOCALS], 0, HEAP_END)
        for entry in range(wait + WAIT_TAINTED + 1, wait + WAIT_TAINTED + 1 + 2 * table[wait + WAIT_TAINTED], 2):
            if not has(mem[table[entry]], seat):
                top = _push(mem, top, table[entry + 1], 0, HEAP_END)
        slot = table[wait + WAIT_CALLER_SLOT]
        wait = table[view + WAITS + (mem[slot] if slot != 0 else table[wait + WAIT_CALLER])]
    while top > tasks:
        top = _show(mem, table, top - 3, mem[top - 3], mem[top - 2], mem[top - 1])


@rule
def onward(mem: Memory, table: Memory, player: int) -> int:
    steps: int = player - mem[SEAT]
    return steps + table[PLAYERS] if steps < 0 else steps


@rule
def is_known(mem: Memory, table: Memory, card: int) -> bool:
    """Whether the seat to move knows its kind."""
    pile, seat = mem[card + slots.PILE], mem[SEAT]
    return pile == NONE or has(mem[pile + slots.WATCHERS], seat) or mem[card + table[CARD_FIELDS_END] + seat] == 0


@rule
def _is_located(mem: Memory, table: Memory, card: int) -> bool:
    """Whether the seat also knows which card this is. It may know all of a rival's hand, but not which was chosen."""
    pile, seat = mem[card + slots.PILE], mem[SEAT]
    if pile == NONE or has(watchers_of(mem, pile), seat):
        return True
    is_in_order = watchers_of(mem, pile) == 0 and not has(jumbled_for(mem, pile), seat)
    return is_in_order and mem[card + table[CARD_FIELDS_END] + seat] == 0


@rule
def _push(mem: Memory, top: int, node: int, value: int, out: int) -> int:
    """Leave a value to be shown later, as a rule cannot call itself."""
    mem[top], mem[top + 1], mem[top + 2] = node, value, out
    return top + 3


@rule
def _show(mem: Memory, table: Memory, top: int, node: int, value: int, out: int) -> int:
    """Gives the new top of the tasks."""
    loops_are_short()
    form = table[node]
    if form == FIELDS:
        for field in range(node + 2, node + 2 + 3 * table[node + 1], 3):
            word, inner, place = mem[value + table[field]], table[field + 1], out + table[field + 2]
            if table[inner] == NUMBER:
                mem[place] = word if word > NONE else 0
            elif table[inner] == LABEL:
                mem[place] = _key(mem, table, table[inner + 1], table[inner + 2], word) + 1
            else:
                top = _push(mem, top, inner, word, place)
    elif MISSING <= value <= NONE:
        pass
    elif form == PILE:
        if value > 0:
            _show_pile(mem, table, node, value, out)
    elif form in (LABEL, CARD):
        mem[out] = key = _key(mem, table, table[node + 1], table[node + 2], value) + 1
        if form == CARD and key > 1:
            top = _push(mem, top, table[node + 3], value, out + 1)
    elif form == TARGET:
        top = _push(mem, top, table[node + 1 + int(is_card(value))], value, out + int(is_card(value)))
    elif form == NUMBER:
        mem[out] = value
    elif form == FRACTION:
        mem[out] = value if abs(as_float(value)) < 1e15 else 0
    elif form == MAYBE:
        if value < NONE and table[node + 2] != 0:
            mem[out] = 2 + flipped(value)
        elif value != NO_FRACTION:
            mem[out] = 1
            top = _push(mem, top, table[node + 1], value, out + 1)
    elif value <= 0 or _is_anothers_secret(mem, table, value):
        pass
    elif form == RECORD:
        top = _push(mem, top, table[node + 1], mem[value + ITEMS], out)
    elif form == LIST:
        top = _show_list(mem, table, top, node, value, out)
    else:
        top = _show_keyed(mem, table, top, node, value, out)
    return top


@rule
def _key(mem: Memory, table: Memory, by: int, room: int, value: int) -> int:
    """A value's number, or -1 if it has none below `room`."""
    key = -1
    if value <= NONE:
        pass
    elif by == BY_WORD:
        key = value
    elif by == BY_PLAYER:
        key = onward(mem, table, value)
    elif by == BY_NUMBER:
        key = min(value, room) - LEAST_NUMBER
    elif by == BY_CARD and value > 0:
        is_told = _is_located(mem, table, value) and not is_unseen_choice(mem, mem[SEAT], value)
        key = 1 + table[mem[value + ROW]] if is_told else 0
    elif value > 0:
        row, column = mem[value + HEAD] - LEAST_COORDINATE, mem[value + HEAD + 1] - LEAST_COORDINATE
        key = row * SQUARES_A_SIDE + column if 0 <= row | column < SQUARES_A_SIDE else -1
    return key if 0 <= key < room else -1


@rule
def _is_anothers_secret(mem: Memory, table: Memory, items: int) -> bool:
    """An ordinary variable may name the very list that a secret field holds."""
    found = False
    for number in range(table[table[SECRETS]]):
        secret = table[SECRETS] + 1 + number * SECRET_SIZE
        for owner in members(first(table[PLAYERS]) & ~only(mem[SEAT]) if table[secret + SECRET_OF_PLAYERS] else 1):
            found |= table[secret + SECRET_IS_LIST] != 0 and mem[table[secret + SECRET_SLOT] + owner] == items
    return found


@rule
def _count(mem: Memory, out: int, key: int) -> None:
    place, shift = out + (key >> 3), (key & 7) << 3
    if mem[place] >> shift & MOST_COUNT != MOST_COUNT:
        mem[place] += 1 << shift


@rule
def _count_all(mem: Memory, table: Memory, start: int, end: int, out: int) -> None:
    """Too few cards to fill a count. If one word holds every kind, it stays in a register."""
    loops_are_short()
    if table[KIND_COUNT] <= 8:
        counts = 0
        while start < end:
            counts += 1 << (table[mem[mem[start] + ROW]] << 3 & 63)
            start += 1
        mem[out] = counts
    while start < end:
        kind = table[mem[mem[start] + ROW]]
        mem[out + (kind >> 3)] += 1 << (kind << 3 & 63)
        start += 1


@rule
def _show_list(mem: Memory, table: Memory, top: int, node: int, items: int, out: int) -> int:
    loops_are_short()
    room, item, size, by, keys = table[node + 1], table[node + 2], table[node + 3], table[node + 4], table[node + 5]
    start, length = mem[items + ITEMS], mem[items + LENGTH]
    mem[out] = length
    for place in range(min(length, room)):
        top = _push(mem, top, item, mem[start + place], out + 1 + place * size)
    for place in range(length if keys > 0 else 0):
        key = _key(mem, table, by, keys, mem[start + place])
        if key >= 0:
            _count(mem, out + 1 + room * size, key)
    return top


@rule
def _show_keyed(mem: Memory, table: Memory, top: int, node: int, held: int, out: int) -> int:
    """A set, or a dict."""
    loops_are_short()
    by, room, item, size = table[node + 1], table[node + 2], table[node + 3], table[node + 4]
    keys = mem[held + HEAD] if item != 0 else held
    for place in range(mem[keys + LENGTH]):
        key = _key(mem, table, by, room, mem[mem[keys + ITEMS] + place])
        word = out + room * size + key // SET_BITS
        if key >= 0 and not has(mem[word], key % SET_BITS):
            mem[word] |= only(key % SET_BITS)
            if item != 0:
                top = _push(mem, top, item, mem[mem[mem[held + HEAD + 1] + ITEMS] + place], out + key * size)
    return top


@rule
def _show_pile(mem: Memory, table: Memory, node: int, pile: int, out: int) -> None:
    loops_are_short()
    seat, watchers = mem[SEAT], watchers_of(mem, pile)
    start, length = mem[pile + ITEMS], mem[pile + LENGTH]
    sees, group, sums = has(watchers, seat), table[CARD_FIELDS_END] + seat, table[node + 3]
    if length == 0:
        return
    mem[out + PILE_SIZE] = length
    last = mem[start + length - 1]
    if watchers == EVERYBODY or (watchers == 0 and _is_located(mem, table, last) and not _has_choice(mem, pile)):
        mem[out + PILE_TOP] = 2 + table[mem[last + ROW]]
    if watchers == EVERYBODY and length <= table[node + 1]:
        mem[out + PILE_BOTTOM] = 2 + table[mem[mem[start] + ROW]]
    if sees and length <= MOST_COUNT:
        _count_all(mem, table, start, start + length, out + PILE_COUNTS)
    elif sees or _can_be_counted(mem, table, pile):
        for place in range(start, start + length):
            if sees or mem[mem[place] + group] == 0:
                _count(mem, out + PILE_COUNTS, table[mem[mem[place] + ROW]])
    else:
        return
    for number in range(sums):
        field, how, total = table[node + 4 + 2 * number], table[node + 5 + 2 * number], 0
        for place in range(start, start + length):
            value = mem[mem[place] + field]
            if (sees or mem[mem[place] + group] == 0) and not MISSING <= value <= NONE:
                total += (
                    value
                    if how == SUM
                    else mem[value + LENGTH]
                    if how == LENGTHS
                    else int(how == HOW_MANY_SET or value == seat)
                )
        mem[out + table[node + 2] + number] = total


@rule
def _can_be_counted(mem: Memory, table: Memory, pile: int) -> bool:
    """Whether the seat knows some card of a pile that it cannot see, and is sure that the card is still there."""
    loops_are_short()
    seat, start = mem[SEAT], mem[pile + ITEMS]
    place, end, group = start, start + mem[pile + LENGTH], table[CARD_FIELDS_END] + seat
    while place < end and mem[mem[place] + group] != 0:
        place += 1
    if place == end or _has_choice(mem, pile):
        return False
    is_in_order = watchers_of(mem, pile) == 0 and not has(jumbled_for(mem, pile), seat)
    return is_in_order or not _has_lost_a_card(mem, pile)


@rule
def _has_choice(mem: Memory, pile: int) -> bool:
    """Whether another seat has chosen one of its cards, unseen by the seat to move."""
    loops_are_short()
    found = False
    for place in range(mem[pile + ITEMS], mem[pile + ITEMS] + mem[pile + LENGTH]):
        found |= is_unseen_choice(mem, mem[SEAT], mem[place])
    return found


@rule
def _has_lost_a_card(mem: Memory, pile: int) -> bool:
    """Whether one has been taken out, and put in no other pile. The other seats cannot tell which."""
    loops_are_short()
    in_piles = own = 0
    for place in range(mem[mem[PILES] + LENGTH]):
        in_piles += mem[mem[mem[mem[PILES] + ITEMS] + place] + LENGTH]
    if in_piles == mem[mem[CARDS] + LENGTH]:
        return False
    for place in range(mem[mem[CARDS] + LENGTH]):
        own += mem[mem[mem[mem[CARDS] + ITEMS] + place] + slots.PILE] == pile
    return bool(own != mem[pile + LENGTH])
