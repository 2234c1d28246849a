"""Imagines a game in which the rules still hold something that they worked out from what a seat cannot see.

A redeal alone would leave that as it truly is. So play is taken up again from before it was read, with the same moves
and luck, and with each such reading giving what the redeal has put there. If the seat would then have seen just what it
has, the game is kept. If not, another redeal is tried.
"""

from evenhand_kernels.core.memory import call_at, loops_are_short, memory_of
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.chance import Chance, mix
from evenhand_kernels.core.toolkit.sets import only
from evenhand_kernels.lowering.runtime.decisions import FLAG_BITS, OF_CARDS, OF_NUMBERS, OF_WORDS
from evenhand_kernels.lowering.runtime.heap import is_card
from evenhand_kernels.lowering.runtime.knowledge import scrambling
from evenhand_kernels.lowering.runtime.redeal import redeal
from evenhand_kernels.lowering.runtime.slots import (
    ASKED,
    BEFORE,
    CARD_FIELDS_END,
    CARDS,
    FACES_FROM,
    HEAP_END,
    IMAGINED_ROLES,
    ITEMS,
    LENGTH,
    LOG,
    MOST_LOGGED,
    MOVES,
    NONE,
    NOW,
    OFFER,
    OR_ELSE,
    PLAYERS,
    ROLE_IS_A_CARD,
    ROLE_SLOT,
    ROW,
    STAND_INS,
    USED,
    VIEW,
    LoweredRules,
    LoweredState,
    Memory,
)
from evenhand_kernels.lowering.runtime.taints import earliest
from evenhand_kernels.lowering.runtime.view import SIZE, look

MOST_TRIES = 100
LOGGED_MOVE, LOGGED_LUCK, LOGGED_SEAT, LOGGED_VERB = range(4)


@rule
def run_tracking(state: LoweredState, rules: LoweredRules, move: int, chance: Chance) -> int:
    """Plays on to the next choice, keeping what the seats know. Gives the number of any failure."""
    state._held = state._branched = 0
    failure = call_at(rules._tracking_entries[0], memory_of(state), memory_of(rules), memory_of(chance), move, 0)
    if state._scrambled != 0:
        scrambling(memory_of(state), memory_of(rules), 0)
    state._time += 1
    return failure


@rule
def remember(state: LoweredState, rules: LoweredRules, move: int, chance: Chance) -> None:
    """Before each move of the true game. The state is kept as it was when nothing hidden was last held."""
    table = memory_of(rules)
    if state._held == 0:
        put_aside(memory_of(state), table, BEFORE)
    entry = LOG + 4 * (state._time % MOST_LOGGED)
    table[entry + LOGGED_MOVE], table[entry + LOGGED_LUCK] = move, chance._position
    table[entry + LOGGED_SEAT], table[entry + LOGGED_VERB] = state.seat, state._verb


@rule
def put_aside(mem: Memory, table: Memory, place: int) -> None:
    for word in range(mem[USED]):
        table[place + word] = mem[word]


@rule
def take_back(mem: Memory, table: Memory, place: int) -> None:
    for word in range(table[place + USED]):
        mem[word] = table[place + word]


@rule
def imagine_afresh(state: LoweredState, rules: LoweredRules, seat: int, chance: Chance) -> bool:
    """If it succeeds, the state is as it would be after the redeal that `chance` will make next."""
    mem, table = memory_of(state), memory_of(rules)
    now, first_reading, seen, found = state._time, earliest(state._held), 0, False
    put_aside(mem, table, NOW)
    # So that each part is compiled once, the first turn only looks, and the second only moves the kept state on.
    for turn in range(2 + MOST_TRIES):
        start = chance._position
        if turn > 1:
            take_back(mem, table, NOW)
            redeal(mem, table, seat, chance)
            _note_stand_ins(mem, table, seat)
        after, secret_luck = chance._position, state._secret_luck
        if turn > 0:
            take_back(mem, table, BEFORE)
            state._imagining, state._secret_luck = only(seat) * (turn > 1), secret_luck
        arrives = _replay(state, rules, first_reading if turn == 1 else now, chance)
        chance._position = after
        if turn == 1 and arrives:
            put_aside(mem, table, BEFORE)
        elif arrives and not state.over:
            view = mix(hash_of_view(state, rules), hash_of_offer(mem))
            seen = view if turn == 0 else seen
            if found := turn > 1 and view == seen and state.seat == seat:
                chance._position, state._imagining = start, 0
                break
    if not found:
        take_back(mem, table, NOW)
    return found


@rule
def _replay(state: LoweredState, rules: LoweredRules, until: int, chance: Chance) -> bool:
    """Whether the same seats are asked the same things, so that the logged moves can be made."""
    table = memory_of(rules)
    while state._time < until <= state._time + MOST_LOGGED:
        entry = LOG + 4 * (state._time % MOST_LOGGED)
        move, chance._position = table[entry + LOGGED_MOVE], table[entry + LOGGED_LUCK]
        is_asked = (state.seat, state._verb) == (table[entry + LOGGED_SEAT], table[entry + LOGGED_VERB])
        if state.over or not is_asked or move >= max(state._moves, 1) or run_tracking(state, rules, move, chance) != 0:
            return False
    return state._time >= until


@rule
def _note_stand_ins(mem: Memory, table: Memory, seat: int) -> None:
    """Cards and kinds go by their numbers, as their places in the heap change."""
    loops_are_short()
    cards, count = mem[mem[CARDS] + ITEMS], mem[mem[CARDS] + LENGTH]
    for number in range(count):
        mem[HEAP_END + mem[cards + number]] = number
    for number in range(count):
        card = mem[cards + number]
        is_redealt = mem[card + table[CARD_FIELDS_END] + seat] != 0
        table[STAND_INS + number] = mem[HEAP_END + table[FACES_FROM + card]] if is_redealt else number
    for player in range(table[PLAYERS]):
        role = mem[table[ROLE_SLOT] + player]
        table[IMAGINED_ROLES + player] = table[mem[role + ROW]] if table[ROLE_IS_A_CARD] and role > NONE else role


@rule
def hash_of_view(state: LoweredState, rules: LoweredRules) -> int:
    loops_are_short()
    mem, table, seen = memory_of(state), memory_of(rules), 0
    look(state, rules)
    for place in range(HEAP_END, HEAP_END + table[table[VIEW] + SIZE]):
        seen = mix(seen, mem[place])
    return seen


@rule
def hash_of_offer(mem: Memory) -> int:
    seen = mix(mix(mem[MOVES], mem[OR_ELSE]), mem[ASKED] & (1 << FLAG_BITS) - 1)
    for place in range(mem[mem[OFFER] + LENGTH] if mem[ASKED] & (OF_CARDS | OF_WORDS | OF_NUMBERS) else 0):
        option = mem[mem[mem[OFFER] + ITEMS] + place]
        seen = mix(seen, mem[option + ROW] if mem[ASKED] & OF_CARDS and is_card(option) else option)
    return seen
