"""Tells the learned bot what a move is, as numbers that mean the same in every position."""

from evenhand_kernels.core.contract import MAX_SEATS, GameRules, GameState
from evenhand_kernels.core.memory import as_float, loops_are_short, memory_of
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.senses import MOST_PARTS
from evenhand_kernels.core.toolkit.sets import lowest, members, set_size
from evenhand_kernels.lowering.runtime import slots
from evenhand_kernels.lowering.runtime.decisions import FLAG_BITS, PLACE, SEVERAL, option_at, places_taken
from evenhand_kernels.lowering.runtime.heap import find, flipped, is_card
from evenhand_kernels.lowering.runtime.knowledge import watchers_of
from evenhand_kernels.lowering.runtime.piles import kind_of
from evenhand_kernels.lowering.runtime.slots import (
    ASKED,
    EVERYBODY,
    ITEMS,
    LENGTH,
    MISSING,
    NONE,
    OFFER,
    OR_ELSE,
    PARTS,
    PILES,
    ROW,
    VERB,
    Memory,
)
from evenhand_kernels.lowering.runtime.view import NO_FRACTION, is_known, onward

# An atom is a value above one of these forms. PLACED is an option's place in its list, for want of anything better.
NOTHING, WORD, NUMBER, PLAYER, CARD, PILE, FRACTION, PLACED = range(8)
FORM_BITS, MOST_VALUE, THOUSANDTHS = 3, (1 << 30) - 1, 1000
# A part holds, from its lowest bit: an atom, what that is of the option, the size of the option's group, and the verb.
ASPECT_SHIFT, GROUP_SHIFT, VERB_SHIFT, MOST_GROUP = 35, 41, 46, 15
# The aspects: the option itself, `or_else`, the pile that a card lies in, a tuple's items, and a card's fields.
ITSELF, INSTEAD, SOURCE, FIRST_ITEM, FIRST_FIELD, ASPECTS = 0, 1, 2, 3, 3 + MOST_PARTS, 64
# With this bit, all that lies below the verb is the atoms of a small tuple.
WHOLE, SMALL_BITS, MOST_IN_A_WHOLE = 1 << 45, 11, 4
# The parts in the rules: the lists of the cards' fields and of the piles, and then each type of option.
FIELDS, NAMED_PILES, TYPES = range(3)
# A type of option: its form, and the number of its items. Each has a form, an index, and an inner index or -1.
OPTION_FORM, ITEM_COUNT, OPTION_ITEMS = range(3)
OWNERS = MAX_SEATS + 1


@rule
def parts_of(state: GameState, rules: GameRules, action: int, parts: Ints) -> int:
    loops_are_short()
    mem, table, move = memory_of(state), memory_of(rules), action & PLACE
    asked, taken = mem[ASKED], places_taken(mem, move)
    verb = max(mem[VERB], 0) << VERB_SHIFT
    if asked == 0 or taken == 0:
        has_word = mem[OR_ELSE] != NONE
        parts[0] = verb | INSTEAD << ASPECT_SHIFT | (mem[OR_ELSE] << FORM_BITS | WORD if has_word else NOTHING)
        return 1
    kind, count = table[table[PARTS] + TYPES + (asked >> FLAG_BITS)], 0
    start = verb | (min(set_size(taken), MOST_GROUP) if asked & SEVERAL else 0) << GROUP_SHIFT
    for place in members(taken):
        option, form = option_at(mem, move, place), table[kind + OPTION_FORM]
        if table[kind + ITEM_COUNT] > 0 and option > NONE:
            count = _add_items(mem, table, parts, count, start, kind, option)
            if form == NOTHING:
                continue
        value = (place if asked & SEVERAL else move) if form == PLACED and option > NONE else option
        count = _add(parts, count, start | _atom(mem, table, form, value))
        if form == CARD and is_card(option) and (table[table[table[PARTS] + FIELDS]] > 0 or _is_spread(mem, option)):
            count = _add_details(mem, table, parts, count, start, option)
    return count if count > 0 else _add(parts, 0, start)


@rule
def _add(parts: Ints, count: int, part: int) -> int:
    if count == MOST_PARTS:
        return count
    parts[count] = part
    return count + 1


@rule
def _atom(mem: Memory, table: Memory, form: int, value: int) -> int:
    if form == FRACTION:
        if value == NO_FRACTION or not abs(as_float(value)) < 1e15:
            return NOTHING
        value = int(as_float(value) * THOUSANDTHS)
    elif value <= NONE:
        return NOTHING if value >= MISSING else flipped(value) << FORM_BITS | WORD
    form = PLAYER if form == CARD and not is_card(value) else form
    if form == CARD:
        value = 1 + table[mem[value + ROW]] if is_known(mem, table, value) else 0
    elif form == PLAYER:
        value = onward(mem, table, value)
    elif form == PILE:
        value = _pile_number(mem, table, value)
    elif form in (NUMBER, FRACTION):  # the sign goes in the lowest bit, so that small numbers stay small
        value = min(abs(value), MOST_VALUE) << 1 | int(value < 0)
    return value << FORM_BITS | form


@rule
def _pile_number(mem: Memory, table: Memory, pile: int) -> int:
    """Its name and its owner. A pile that is made during play is named by how many were made before it."""
    place, named, watchers = find(mem, mem[PILES], pile), table[table[PARTS] + NAMED_PILES], watchers_of(mem, pile)
    if place >= table[named]:
        return place * OWNERS
    name, owner = table[named + 1 + 2 * place], table[named + 2 + 2 * place]
    owner = lowest(watchers) if 0 < watchers < EVERYBODY else owner  # hands may have been passed round
    return int(name * OWNERS + (1 + onward(mem, table, owner) if owner >= 0 else 0))


@rule
def _is_spread(mem: Memory, card: int) -> bool:
    """Whether this card lies in another pile than the first or the last on offer."""
    start, pile = mem[mem[OFFER] + ITEMS], mem[card + slots.PILE]
    one, other = mem[start], mem[start + mem[mem[OFFER] + LENGTH] - 1]
    return bool(
        (is_card(one) and mem[one + slots.PILE] != pile) or (is_card(other) and mem[other + slots.PILE] != pile)
    )


@rule
def _add_details(mem: Memory, table: Memory, parts: Ints, count: int, start: int, card: int) -> int:
    """The fields in which a card differs from its kind, and where it lies if that varies."""
    loops_are_short()
    fields, kind = table[table[PARTS] + FIELDS], kind_of(mem, table, card)
    for number in range(table[fields]):
        form, field = table[fields + 1 + 2 * number], table[fields + 2 + 2 * number]
        if mem[card + field] != mem[kind + field]:
            aspect = (FIRST_FIELD + number) << ASPECT_SHIFT
            count = _add(parts, count, start | aspect | _atom(mem, table, form, mem[card + field]))
    if mem[card + slots.PILE] != NONE and _is_spread(mem, card):
        pile = _pile_number(mem, table, mem[card + slots.PILE]) << FORM_BITS | PILE
        count = _add(parts, count, start | SOURCE << ASPECT_SHIFT | pile)
    return count


@rule
def _add_items(mem: Memory, table: Memory, parts: Ints, count: int, start: int, kind: int, option: int) -> int:
    """Each item of a tuple, a list or an object, and then all of them together if they are few and small."""
    loops_are_short()
    whole = found = spilt = 0
    for number in range(table[kind + ITEM_COUNT]):
        item = kind + OPTION_ITEMS + 3 * number
        index, inner = table[item + 1], table[item + 2]
        if index >= mem[option + LENGTH]:
            break
        value = mem[mem[option + ITEMS] + index]
        if inner >= 0 and value > NONE:
            if inner >= mem[value + LENGTH]:
                continue
            value = mem[mem[value + ITEMS] + inner]
        atom = _atom(mem, table, table[item], value)
        count = _add(parts, count, start | (FIRST_ITEM + number) << ASPECT_SHIFT | atom)
        if found < MOST_IN_A_WHOLE:
            spilt |= atom >> SMALL_BITS
            whole |= (atom & (1 << SMALL_BITS) - 1) << SMALL_BITS * found
        found += 1
    if 1 < found <= MOST_IN_A_WHOLE and spilt == 0:
        count = _add(parts, count, start >> VERB_SHIFT << VERB_SHIFT | WHOLE | whole)
    return count
