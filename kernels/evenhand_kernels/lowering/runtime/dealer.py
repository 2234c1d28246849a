"""What an experiment on cards needs of a lowered game: the cards that a move takes, and a hand in the deal.

Outside an experiment the dealer's notes are blank, and it does nothing.
"""

from evenhand_kernels.core.contract import NOBODY, NOTHING, GameRules, GameState
from evenhand_kernels.core.memory import arguments_never_overlap, memory_of
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.chance import mix
from evenhand_kernels.core.toolkit.sets import lowest, members
from evenhand_kernels.lowering.runtime.decisions import OF_CARDS, OF_TUPLES, PLACE, card_taken, option_at, places_taken
from evenhand_kernels.lowering.runtime.piles import kind_of
from evenhand_kernels.lowering.runtime.slots import (
    ASKED,
    AVOIDABLE,
    CARD_FIELDS,
    CARD_FIELDS_END,
    EVERYBODY,
    HAS_COPIES,
    ITEMS,
    KINDS,
    LENGTH,
    NONE,
    PILE,
    PILE_FIELDS,
    PLAYERS,
    POOL,
    ROW,
    SEAT,
    VERB,
    WATCHERS,
    LoweredState,
    Memory,
)

# The notes. A draw is one card that comes to a seat from a face-down pile, where another kind could have come.
(
    IS_WATCHING,
    DRAWS,  # so far in the game
    SWAP_AT,  # the draw at which another card comes instead, or NOTHING
    SWAP_LUCK,
    FIRST,  # the cards of a pair, neither of which may stand in for the other; or NOTHING
    SECOND,
    AWAITING_SEAT,  # whose next draw of the second is awaited, or NOBODY
    AWAITED_FROM,  # a number of draws
    WITHHOLDS,  # whether another card comes in its place
    DONE,  # how many of those two things have come about
    LOGGED,  # draws in the log, or NOTHING if none is kept
    LOG,  # from here on, a seat and a kind for each draw
) = range(12)
MOST_LOGGED = 1024


@rule
def notes_of(state: LoweredState, rules: GameRules, spare: Ints) -> Ints:
    return state._notes


@rule
def verb_of(state: GameState, rules: GameRules) -> int:
    mem, table = memory_of(state), memory_of(rules)
    for kind in range(table[table[AVOIDABLE]]):
        if table[table[AVOIDABLE] + 1 + kind] == mem[VERB]:
            return kind
    return NOTHING


@rule
def cards_of(state: LoweredState, rules: GameRules, action: int, found: Ints) -> int:
    """Fills in each card's kind, and whether it is the seat's own already. Gives how many."""
    mem, table, move, count = memory_of(state), memory_of(rules), action & PLACE, 0
    for place in members(places_taken(mem, move) if mem[ASKED] & (OF_CARDS | OF_TUPLES) else 0):
        card = card_taken(mem, option_at(mem, move, place))
        if card != NONE:
            found[count, 0] = table[mem[card + ROW]]
            found[count, 1] = _owner(mem, table, mem[card + PILE]) == mem[SEAT]
            count += 1
    return count


@rule
def _owner(mem: Memory, table: Memory, pile: int) -> int:
    if pile == NONE:
        return NOBODY
    watchers = mem[pile + WATCHERS] & EVERYBODY
    if 0 < watchers < EVERYBODY:
        return lowest(watchers)
    for field in range(table[table[PILE_FIELDS]]):
        for seat in range(table[PLAYERS]):
            if mem[table[table[PILE_FIELDS] + 1 + field] + seat] == pile:
                return seat
    return NOBODY


@rule
def dealing(state: LoweredState, rules: GameRules, pile: int, source: int, count: int) -> None:
    """The top cards of the source are about to be drawn."""
    if state._notes[IS_WATCHING]:
        _watch(state, rules, pile, source, count)


@rule
def _watch(state: LoweredState, rules: GameRules, pile: int, source: int, count: int) -> None:
    arguments_never_overlap()
    mem, table, notes = memory_of(state), memory_of(rules), state._notes
    if mem[source + WATCHERS] & EVERYBODY != 0 or pile == source:
        return
    seat, start = _owner(mem, table, pile), mem[source + ITEMS]
    left = mem[source + LENGTH] - count
    for taken in range(min(count, mem[source + LENGTH]) if seat != NOBODY else 0):
        card = mem[start + mem[source + LENGTH] - 1 - taken]
        kind, below = table[mem[card + ROW]], 0
        while below < left and table[mem[mem[start + below] + ROW]] == kind:
            below += 1
        if _is_pooled(table, kind):
            if note_draw(notes, seat, kind):
                _replace(mem, table, notes, card)
        elif below < left and note_draw(notes, seat, kind):
            _swap(mem, table, notes, card, start, left)


@rule
def _is_pooled(table: Memory, kind: int) -> bool:
    found = False
    for place in range(table[POOL] + 1, table[POOL] + 1 + table[table[POOL]]):
        found |= table[place] == kind
    return found


@rule
def _replace(mem: Memory, table: Memory, notes: Ints, card: int) -> None:
    """By a kind from any deck, so that a card is not set only against its own faction. What play has set stays."""
    old, kind, pool, count = kind_of(mem, table, card), table[mem[card + ROW]], table[POOL], 0
    for place in range(pool + 1, pool + 1 + table[pool]):
        count += may_stand_in(notes, kind, table[place])
    wanted = pick_stand_in(notes, count) if count > 0 else NOTHING
    for place in range(pool + 1, pool + 1 + table[pool]):
        if may_stand_in(notes, kind, table[place]):
            new = mem[mem[mem[KINDS] + ITEMS] + table[place]]
            for field in range(CARD_FIELDS - 1, table[CARD_FIELDS_END] if wanted == 0 else 0):
                word = ROW if field < CARD_FIELDS else field
                mem[card + word] = mem[new + word] if mem[card + word] == mem[old + word] else mem[card + word]
            wanted -= 1
    mem[HAS_COPIES] = 1


@rule
def note_draw(notes: Ints, seat: int, kind: int) -> bool:
    """Whether another card should come instead."""
    number = notes[DRAWS]
    notes[DRAWS] += 1
    if 0 <= notes[LOGGED] < MOST_LOGGED:
        notes[LOG + 2 * notes[LOGGED]], notes[LOG + 2 * notes[LOGGED] + 1] = seat, kind
        notes[LOGGED] += 1
    if seat == notes[AWAITING_SEAT] and kind == notes[SECOND] and number >= notes[AWAITED_FROM]:
        notes[AWAITING_SEAT] = NOBODY
        notes[DONE] += 1 - notes[WITHHOLDS]
        return bool(notes[WITHHOLDS])
    return bool(number == notes[SWAP_AT])


@rule
def may_stand_in(notes: Ints, kind: int, other: int) -> bool:
    return bool(other != kind and other != notes[FIRST] and other != notes[SECOND])


@rule
def pick_stand_in(notes: Ints, count: int) -> int:
    notes[DONE] += 1
    return int((mix(notes[SWAP_LUCK], notes[DRAWS]) & (1 << 62) - 1) % count)


@rule
def _swap(mem: Memory, table: Memory, notes: Ints, card: int, start: int, left: int) -> None:
    """With a card of another kind that stays in the pile. As in a redeal, only their faces move."""
    kind, count = table[mem[card + ROW]], 0
    for place in range(start, start + left):
        count += may_stand_in(notes, kind, table[mem[mem[place] + ROW]])
    wanted = pick_stand_in(notes, count) if count > 0 else NOTHING
    for place in range(start, start + left):
        other = mem[place]
        if may_stand_in(notes, kind, table[mem[other + ROW]]):
            for field in range(CARD_FIELDS - 1, table[CARD_FIELDS_END] if wanted == 0 else 0):
                word = ROW if field < CARD_FIELDS else field
                mem[card + word], mem[other + word] = mem[other + word], mem[card + word]
            wanted -= 1
