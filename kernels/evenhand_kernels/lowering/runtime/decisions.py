"""A decision's options, and the rules by which the core's bots see them.

A move is a place among the options. `legal` puts a name above that, which is the same whatever the other options are,
so that search can know a move again after a redeal.
"""

from evenhand_kernels.core.contract import MAX_ACTIONS, Actions, GameRules, GameState
from evenhand_kernels.core.memory import memory_of
from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.actions import FIRST_CARD_KIND
from evenhand_kernels.core.toolkit.chance import Chance, below, mix
from evenhand_kernels.core.toolkit.sets import has, members, set_size
from evenhand_kernels.lowering.runtime.groups import group_at
from evenhand_kernels.lowering.runtime.heap import FAILED, card_or_none, find, flipped, is_card, new_list
from evenhand_kernels.lowering.runtime.slots import (
    A_CARD,
    ASKED,
    AVOIDABLE,
    CARD_FIELDS,
    CARD_FIELDS_END,
    HAS_COPIES,
    HEAD,
    HEAP_END,
    ITEMS,
    LAST_SHAPED,
    LENGTH,
    LISTS,
    MOVES,
    NONE,
    NUMBERS,
    OFFER,
    OR_ELSE,
    QUIET,
    ROW,
    SEAT,
    SHAPE,
    SPINS,
    VERB,
    WAITING,
    Memory,
)

PLACE_BITS = 12
PLACE = MAX_ACTIONS - 1
# What `_asked` says of the options.
OF_CARDS, OF_WORDS, OF_NUMBERS, AND_WORDS, SEVERAL, SECRET, OF_TUPLES = (1 << bit for bit in range(7))
FLAG_BITS = 7
UNSEEN = 1 << 62


@rule
def ask(mem: Memory, seat: int, asked: int, options: int, verb: int, or_else: int) -> None:
    moves = options + int(or_else != NONE)
    if moves < 1 or moves > MAX_ACTIONS:
        raise RulesMistake(FAILED)
    mem[SEAT] = seat
    mem[ASKED] = asked
    mem[MOVES] = moves
    mem[VERB] = verb
    mem[OR_ELSE] = or_else
    mem[QUIET] = mem[SPINS] = 0


@rule
def distinct_cards(mem: Memory, table: Memory, cards: int) -> int:
    """One of each kind, for a game in which play sets no card apart."""
    if mem[HAS_COPIES] == 0:
        return cards
    start, length = mem[cards + ITEMS], mem[cards + LENGTH]
    place, kinds = start, 0
    while place < start + length:
        kinds |= 1 << min(table[mem[mem[place] + ROW]] & 63, 62)
        place += 1
    if set_size(kinds) == length:  # as is usual, no two are alike
        return cards
    made, count = new_list(mem, LISTS, length, 0), 0
    place = start
    while place < start + length:
        mem[HEAP_END + table[mem[mem[place] + ROW]]] = length
        place += 1
    place = start
    while place < start + length:
        card = mem[place]
        mark = HEAP_END + table[mem[card + ROW]]
        slot = min(mem[mark], count)
        mem[mark] = slot
        mem[made + HEAD + slot] = card
        count += slot == count
        place += 1
    mem[made + LENGTH] = count
    return made


@rule
def kind_keys(mem: Memory, cards: int) -> int:
    length, source = mem[cards + LENGTH], mem[cards + ITEMS]
    keys = new_list(mem, NUMBERS, length, length)
    for place in range(length):
        card = mem[source + place]
        mem[keys + HEAD + place] = mem[card + ROW] if is_card(card) else card
    return keys


@rule
def card_keys(mem: Memory, table: Memory, cards: int) -> int:
    """A number for each card, the same for those that are alike."""
    keys = kind_keys(mem, cards)
    for place in range(mem[cards + LENGTH]):
        card = mem[mem[cards + ITEMS] + place]
        for field in range(CARD_FIELDS, table[CARD_FIELDS_END] if is_card(card) else 0):
            mem[keys + HEAD + place] = mix(mix(0, mem[keys + HEAD + place]), mem[card + field])
    return keys


@rule
def tuple_keys(mem: Memory, tuples: int) -> int:
    """Tuples of small numbers keep their order, so that a list of squares is quickly seen to hold none twice."""
    length = mem[tuples + LENGTH]
    keys = new_list(mem, NUMBERS, length, length)
    for place in range(length):
        parts, key = mem[mem[tuples + ITEMS] + place], 0
        for part in range(parts + HEAD, parts + HEAD + mem[parts + LENGTH]):
            is_small = 0 <= key < 1 << 40 and 0 <= mem[part] < 1 << 20
            key = key << 20 | mem[part] if is_small else mix(mix(0, key), mem[part])
        mem[keys + HEAD + place] = key
    return keys


@rule
def distinct_by(mem: Memory, items: int, keys: int) -> int:
    """For each key, in the order in which they first come, the last item that has it."""
    length, source = mem[keys + LENGTH], mem[keys + ITEMS]
    rising = True
    for place in range(source + 1, source + length):
        rising &= mem[place] > mem[place - 1]
    if rising:
        return items
    made, seen = new_list(mem, mem[items + SHAPE], length, 0), new_list(mem, NUMBERS, length, 0)
    hashes = 0  # a set, which spares most keys the search
    for place in range(length):
        bit = 1 << (mix(mem[source + place], 0) & 63)
        slot = find(mem, seen, mem[source + place]) if hashes & bit != 0 else -1
        hashes |= bit
        if slot < 0:
            slot = mem[seen + LENGTH]
            mem[seen + HEAD + slot] = mem[source + place]
            mem[seen + LENGTH] += 1
        mem[made + HEAD + slot] = mem[mem[items + ITEMS] + place]
    mem[made + LENGTH] = mem[seen + LENGTH]
    return made


@rule
def places_taken(mem: Memory, move: int) -> int:
    """The places in the offer that a move takes: 0 for `or_else`, else a first place and a set from there."""
    if mem[ASKED] & SEVERAL:
        return group_at(mem, move)
    return int(move < mem[MOVES] - int(mem[OR_ELSE] != NONE))


@rule
def option_at(mem: Memory, move: int, place: int) -> int:
    return int(mem[mem[mem[OFFER] + ITEMS] + (place if mem[ASKED] & SEVERAL else move)])


@rule
def card_taken(mem: Memory, option: int) -> int:
    """The option if it is a card, or the first card of a tuple, as any later one is only its target; or NONE."""
    if mem[ASKED] & OF_CARDS:
        return card_or_none(option)
    for place in range(mem[option + LENGTH] if mem[ASKED] & OF_TUPLES and option > 0 else 0):
        item = mem[mem[option + ITEMS] + place]
        if has(mem[option + SHAPE], min(place, LAST_SHAPED)) and is_card(item) and mem[item + SHAPE] == A_CARD:
            return int(item)
    return NONE


@rule
def legal(state: GameState, rules: GameRules, actions: Actions) -> None:
    mem = memory_of(state)
    for move in range(mem[MOVES]):
        name = 0
        for place in members(places_taken(mem, move)):
            option = option_at(mem, move, place) if mem[ASKED] & (OF_CARDS | OF_WORDS | OF_NUMBERS) else move + place
            name += mix(0, mem[option + ROW] if mem[ASKED] & OF_CARDS and is_card(option) else option) >> 24
        actions.append((name & 0xFFFFFFFFFF) << PLACE_BITS | move)


@rule
def random_action(state: GameState, rules: GameRules, luck: Chance) -> int:
    return below(luck, memory_of(state)[MOVES])


@rule
def seen_as(state: GameState, rules: GameRules, action: int) -> int:
    return UNSEEN if memory_of(state)[ASKED] & SECRET else action


@rule
def is_in_turn(state: GameState, rules: GameRules) -> bool:
    mem = memory_of(state)
    return bool(mem[WAITING] == 0 and mem[VERB] != NONE)


@rule
def is_of_kind(state: GameState, rules: GameRules, action: int, kind: int) -> bool:
    mem, table, move = memory_of(state), memory_of(rules), action & PLACE
    word = table[table[AVOIDABLE] + 1 + kind] if kind < FIRST_CARD_KIND else -1
    offered = places_taken(mem, move)
    found: bool = word == (mem[VERB] if offered != 0 or mem[OR_ELSE] == NONE else mem[OR_ELSE])
    for place in members(offered if mem[ASKED] & (OF_CARDS | OF_WORDS | AND_WORDS | OF_TUPLES) else 0):
        option = option_at(mem, move, place)
        if mem[ASKED] & OF_WORDS:
            found |= option == word
        elif option < NONE:
            found |= flipped(option) == word
        else:
            card = card_taken(mem, option)
            found |= card != NONE and table[mem[card + ROW]] == kind - FIRST_CARD_KIND
    return found
