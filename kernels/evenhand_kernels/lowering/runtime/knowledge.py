"""What each seat knows of the cards. Only a line-up with `search` or `learned` keeps this.

For each seat, a card is known, or it is in a group of cards that the seat could confuse. Seeing a card singles it out.
A shuffle, or a choice that the seat does not see, merges groups. Merging may make a seat forget, but never tells it
anything. A seat that does not see where in a pile a card was taken from has lost the order of that pile.
"""

from evenhand_kernels.core.contract import MAX_SEATS
from evenhand_kernels.core.memory import arguments_never_overlap, loops_are_short
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.chance import mix
from evenhand_kernels.core.toolkit.sets import first, has, members, only
from evenhand_kernels.lowering.runtime.heap import append, copied, either, find, insert, is_card, new_list, pop
from evenhand_kernels.lowering.runtime.piles import kind_of
from evenhand_kernels.lowering.runtime.slots import (
    ALTERATION,
    ALTERED_SHUFFLE,
    CARD_FIELDS,
    CARD_FIELDS_END,
    CARDS,
    CLOCK,
    EVERYBODY,
    FACE_DOWN,
    HEAD,
    IS_WITNESSED,
    ITEMS,
    LENGTH,
    MARKS,
    NONE,
    NUMBERS,
    PILE,
    PLAYERS,
    ROLES_HIDDEN,
    ROW,
    SCRAMBLED,
    SHOWN,
    SHUFFLES,
    USED,
    WAITING,
    WATCHERS,
    Memory,
)

# A card's marks: the seats that chose it, two flags, and the time when it was chosen or else came to its pile.
CHOSEN, GATHERED, TIME_SHIFT = 1 << MAX_SEATS, 2 << MAX_SEATS, MAX_SEATS + 2
MOST_FACE_DOWN = 64  # lists. The rules have surely done with any older ones


@rule
def watchers_of(mem: Memory, pile: int) -> int:
    return int(mem[pile + WATCHERS] & EVERYBODY)


@rule
def jumbled_for(mem: Memory, pile: int) -> int:
    """The seats that have lost the order of the pile. They are kept above its watchers."""
    return int(mem[pile + WATCHERS] >> MAX_SEATS)


@rule
def set_jumbled(mem: Memory, pile: int, seats: int) -> None:
    mem[pile + WATCHERS] = watchers_of(mem, pile) | (seats & ~watchers_of(mem, pile)) << MAX_SEATS


@rule
def _in_play(mem: Memory, table: Memory, card: int) -> bool:
    return is_card(card) and kind_of(mem, table, card) != card


@rule
def show(mem: Memory, table: Memory, card: int, seats: int) -> None:
    for seat in members(seats & first(table[PLAYERS])):
        mem[card + table[CARD_FIELDS_END] + seat] = 0
        if table[IS_WITNESSED]:
            mem[SHOWN + seat] = mix(mem[SHOWN + seat], mem[card + ROW])


@rule
def _arrive(mem: Memory, table: Memory, card: int, seen_by: int) -> None:
    mem[card + MARKS] = mem[CLOCK] << TIME_SHIFT
    show(mem, table, card, seen_by)


@rule
def merge(mem: Memory, table: Memory, seat: int, cards: int, row: int) -> None:
    """Make one group of these cards and all that they may be confused with; with a `row`, of those that may be it."""
    arguments_never_overlap()
    field, every = table[CARD_FIELDS_END] + seat, mem[CARDS]
    start, end = mem[every + ITEMS], mem[every + ITEMS] + mem[every + LENGTH]
    mem[CLOCK] += 1
    merged = mem[CLOCK]
    for place in range(mem[cards + LENGTH]):
        card = mem[mem[cards + ITEMS] + place]
        if not _in_play(mem, table, card):
            continue
        group = mem[card + field]
        if group == 0 and row == 0:
            mem[card + field] = 0 if has(watchers_of(mem, mem[card + PILE]), seat) else merged
        elif group != 0 and group != merged and (row == 0 or _may_be(mem, field, group, row)):
            for other in range(start, end):
                mem[mem[other] + field] = either(mem[mem[other] + field] == group, merged, mem[mem[other] + field])


@rule
def _may_be(mem: Memory, field: int, group: int, row: int) -> bool:
    """Whether the group has a card of this kind."""
    start = mem[mem[CARDS] + ITEMS]
    for place in range(start, start + mem[mem[CARDS] + LENGTH]):
        if (mem[mem[place] + field] == group) & (mem[mem[place] + ROW] == row):
            return True
    return False


@rule
def fellows_of(mem: Memory, card: int) -> int:
    """A new list of the card, and of those in its pile that may have been chosen in its place."""
    pile, marks = mem[card + PILE], mem[card + MARKS]
    fellows = new_list(mem, NUMBERS, mem[pile + LENGTH] + 1, 0)
    append(mem, fellows, card)
    for place in range(mem[pile + LENGTH]):
        other = mem[mem[pile + ITEMS] + place]
        came_later = mem[other + MARKS] & CHOSEN == 0 and mem[other + MARKS] >> TIME_SHIFT >= marks >> TIME_SHIFT
        if other != card and not (marks & CHOSEN != 0 and came_later):
            append(mem, fellows, other)
    return fellows


@rule
def created(mem: Memory, table: Memory, pile: int, count: int) -> None:
    """The top cards of the pile are new. The rules say what they are, so everybody knows."""
    for place in range(mem[pile + LENGTH] - count, mem[pile + LENGTH]):
        placed(mem, table, mem[mem[pile + ITEMS] + place], 1)


@rule
def placed(mem: Memory, table: Memory, card: int, is_new: int) -> None:
    if is_new:
        _arrive(mem, table, card, EVERYBODY)
        append(mem, mem[CARDS], card)


@rule
def drawing(mem: Memory, table: Memory, pile: int, source: int, count: int) -> None:
    """The top cards of the source are about to be drawn."""
    arguments_never_overlap()
    length, jumbled = mem[source + LENGTH], jumbled_for(mem, source)
    if count <= 0 or pile == source:
        return
    if count >= length and (watchers_of(mem, pile) != 0 or mem[pile + LENGTH] == 0):
        set_jumbled(mem, pile, jumbled_for(mem, pile) | jumbled)
    else:
        for seat in members(jumbled):
            merge(mem, table, seat, source, 0)
    set_jumbled(mem, source, 0)
    for place in range(max(length - count, 0), length):
        _arrive(mem, table, mem[mem[source + ITEMS] + place], watchers_of(mem, pile))


@rule
def shuffled(mem: Memory, table: Memory, pile: int) -> None:
    set_jumbled(mem, pile, 0)
    for place in range(mem[pile + LENGTH]):
        _arrive(mem, table, mem[mem[pile + ITEMS] + place], 0)
    for seat in members(first(table[PLAYERS]) & ~watchers_of(mem, pile) if mem[pile + LENGTH] > 1 else 0):
        merge(mem, table, seat, pile, 0)
    mem[SHUFFLES] += 1
    if mem[SHUFFLES] == table[ALTERED_SHUFFLE] and mem[pile + LENGTH] > 1:
        _alter(mem, table, pile)


@rule
def scrambling(mem: Memory, table: Memory, is_begun: int) -> None:
    """A list of cards is shuffled, or play waits. Nobody knows which went where unseen since the last such shuffle."""
    arguments_never_overlap()
    if mem[SCRAMBLED] != 0:
        used, cards = mem[USED], copied(mem, NUMBERS, mem[CARDS])
        for place in range(cards + HEAD, cards + HEAD + mem[cards + LENGTH]):
            mem[place] = mem[place] if mem[mem[place] + MARKS] >> TIME_SHIFT >= mem[SCRAMBLED] else NONE
        for seat in range(table[PLAYERS]):
            merge(mem, table, seat, cards, 0)
        mem[USED] = used
    mem[CLOCK] += is_begun
    mem[SCRAMBLED] = mem[CLOCK] * is_begun


@rule
def turned_down(mem: Memory, items: int) -> None:
    """A list is shuffled, to be drawn from."""
    lists = mem[FACE_DOWN]
    for place in range(mem[lists + LENGTH] - 1, -1, -1):
        if mem[mem[mem[lists + ITEMS] + place] + LENGTH] == 0 or place == MOST_FACE_DOWN:
            pop(mem, lists, place)
    if find(mem, lists, items) < 0:
        insert(mem, lists, 0, items)


@rule
def _alter(mem: Memory, table: Memory, pile: int) -> None:
    """Make the deal another, in which one card from near the top has changed faces with any other."""
    arguments_never_overlap()
    length, luck = mem[pile + LENGTH], table[ALTERATION]
    depth = (luck & 0xFFFF) % min(length, 1 << (luck >> 16 & 7))
    one, other = mem[mem[pile + ITEMS] + length - 1 - depth], mem[mem[pile + ITEMS] + (luck >> 19) % length]
    for field in range(CARD_FIELDS - 1, table[CARD_FIELDS_END]):
        word = ROW if field < CARD_FIELDS else field
        mem[one + word], mem[other + word] = mem[other + word], mem[one + word]


@rule
def covertly(mem: Memory, table: Memory, card: int, taint: int) -> None:
    """The seats in the taint cannot tell where in its pile the card is. `secrecy` puts that in, for its place."""
    arguments_never_overlap()
    if _in_play(mem, table, card):
        used, pile = mem[USED], mem[card + PILE]
        cards = copied(mem, NUMBERS, pile)
        append(mem, cards, card)  # it may have been taken out
        for seat in members(taint & first(table[PLAYERS]) & ~watchers_of(mem, pile)):
            merge(mem, table, seat, cards, 0)
        mem[USED] = used


@rule
def reordered(mem: Memory, table: Memory, pile: int, leaving: int, seats: int) -> None:
    """These seats lose the order of the pile, unless its cards are all one to them."""
    jumbled = jumbled_for(mem, pile) & ~seats
    for seat in members(seats & first(table[PLAYERS])):
        last = -1
        for place in range(mem[pile + LENGTH]):
            card = mem[mem[pile + ITEMS] + place]
            if card != leaving:
                group = mem[card + table[CARD_FIELDS_END] + seat]
                jumbled |= int(last == 0 or (last > 0 and group != last)) << seat
                last = group
    set_jumbled(mem, pile, jumbled)


@rule
def handed_over(mem: Memory, table: Memory, pile: int, seat: int) -> None:
    """A pile that only its owner sees has a new owner, as when hands are passed round."""
    if pile != NONE and 0 < watchers_of(mem, pile) < EVERYBODY:
        mem[pile + WATCHERS] = jumbled_for(mem, pile) << MAX_SEATS | only(seat)
        looked_at(mem, table, seat, pile)


@rule
def looked_at(mem: Memory, table: Memory, seat: int, cards: int) -> None:
    for place in range(mem[cards + LENGTH]):
        card = mem[mem[cards + ITEMS] + place]
        if _in_play(mem, table, card):
            show(mem, table, card, only(seat))
            pile = mem[card + PILE]
            if mem[cards + LENGTH] >= mem[pile + LENGTH]:
                set_jumbled(mem, pile, jumbled_for(mem, pile) & ~only(seat))


@rule
def looked_at_roles(mem: Memory, seat: int, players: int) -> None:
    for place in range(mem[players + LENGTH]):
        other = mem[mem[players + ITEMS] + place]
        if 0 <= other < MAX_SEATS:
            mem[ROLES_HIDDEN + seat] &= ~only(other)


@rule
def role_dealt(mem: Memory, table: Memory, owner: int, seen_by_all: int, seen_by_owner: int) -> None:
    for seat in range(table[PLAYERS]):
        is_seen = seen_by_all != 0 or (seen_by_owner != 0 and seat == owner)
        mem[ROLES_HIDDEN + seat] = mem[ROLES_HIDDEN + seat] & ~only(owner) | int(not is_seen) << owner


@rule
def _mark(mem: Memory, table: Memory, choosers: int, card: int) -> None:
    """Which card of a hand it is stays hidden, and the other seats' groups are merged only when it moves."""
    if _in_play(mem, table, card):
        mem[CLOCK] += 1
        mem[card + MARKS] = mem[CLOCK] << TIME_SHIFT | CHOSEN | choosers


@rule
def chosen_together(mem: Memory, table: Memory, seat: int, card: int) -> None:
    _mark(mem, table, only(seat), card)


@rule
def chosen(mem: Memory, table: Memory, choosers: int, card: int, among: int) -> None:
    """Only the choosers see which card of a face-down pile is taken."""
    if mem[WAITING] == 0:  # a simultaneous choice leaves no mark until all have been made
        _mark(mem, table, choosers, card)
    if _in_play(mem, table, card) and watchers_of(mem, mem[card + PILE]) == 0 and mem[among + LENGTH] > 1:
        for seat in members(first(table[PLAYERS]) & ~choosers):
            merge(mem, table, seat, among, 0)


@rule
def moving(mem: Memory, table: Memory, card: int, target: int) -> None:
    """The card is about to go to the target. It may have been taken out of its pile already."""
    arguments_never_overlap()
    if not _in_play(mem, table, card):
        return
    pile, marks, used = mem[card + PILE], mem[card + MARKS], mem[USED]
    unsure = first(table[PLAYERS]) & ~watchers_of(mem, pile) & ~marks
    if watchers_of(mem, pile) == 0:  # it lies on the table, so everybody sees which place is emptied
        unsure &= jumbled_for(mem, pile)
    blind = _blind_to(mem, table, card, unsure)  # as is usual; they have nothing to merge, and no order to lose
    set_jumbled(mem, pile, jumbled_for(mem, pile) & ~blind)
    if unsure != blind:
        fellows = fellows_of(mem, card)
        for seat in members(unsure & ~blind if mem[fellows + LENGTH] > 1 else 0):
            if has(watchers_of(mem, target), seat):
                _confuse_with_its_kind(mem, table, seat, card, fellows)
            else:
                merge(mem, table, seat, fellows, 0)
        mem[USED] = used
        reordered(mem, table, pile, card, unsure & ~blind)
    _arrive(mem, table, card, watchers_of(mem, target))


@rule
def _blind_to(mem: Memory, table: Memory, card: int, seats: int) -> int:
    """Those of the seats that could confuse the card with every other in its pile."""
    loops_are_short()
    start, length, blind = mem[mem[card + PILE] + ITEMS], mem[mem[card + PILE] + LENGTH], 0
    for seat in members(seats):
        field, differences = table[CARD_FIELDS_END] + seat, 0
        for place in range(start, start + length):
            differences |= mem[mem[place] + field] ^ mem[card + field]
        blind |= int((differences == 0) & (mem[card + field] != 0)) << seat
    return blind


@rule
def _confuse_with_its_kind(mem: Memory, table: Memory, seat: int, card: int, fellows: int) -> None:
    """A seat that sees a card come out of a hand cannot tell which copy it was."""
    field = table[CARD_FIELDS_END] + seat
    for place in range(mem[fellows + LENGTH]):
        other = mem[fellows + HEAD + place]
        is_known_copy = mem[other + field] == 0 and mem[other + ROW] == mem[card + ROW]
        for own in range(CARD_FIELDS, table[CARD_FIELDS_END]):
            is_known_copy &= mem[other + own] == mem[card + own]
        if is_known_copy:
            mem[other + field] = mem[card + field]
            return
    merge(mem, table, seat, fellows, mem[card + ROW])
