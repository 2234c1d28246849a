"""Deals afresh all that a seat cannot see. What it deals is sorted first, so nothing of the true deal is left."""

from evenhand_kernels.core.contract import MAX_SEATS
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.chance import Chance, below, mix
from evenhand_kernels.core.toolkit.sets import first, has, members, only
from evenhand_kernels.lowering.runtime.decisions import OF_CARDS
from evenhand_kernels.lowering.runtime.heap import append, extend, find, new_list, shuffle_list
from evenhand_kernels.lowering.runtime.knowledge import (
    CHOSEN,
    GATHERED,
    TIME_SHIFT,
    fellows_of,
    jumbled_for,
    looked_at,
    merge,
    set_jumbled,
    watchers_of,
)
from evenhand_kernels.lowering.runtime.slots import (
    ASKED,
    CARD_FIELDS,
    CARD_FIELDS_END,
    CARDS,
    EVERYBODY,
    FACE_DOWN,
    FACES_FROM,
    HEAD,
    HEAP_END,
    IS_DOUBTFUL,
    ITEMS,
    KIND_COUNT,
    LENGTH,
    LOOSE_FIELDS,
    MARKS,
    NONE,
    NUMBERS,
    OFFER,
    PILE,
    PILES,
    PLAYERS,
    ROLE_SLOT,
    ROLES_HIDDEN,
    ROW,
    SEAT,
    SECRET_LUCK,
    SECRETS,
    SHAPE,
    SPARE_ROLES,
    TRACKING,
    USED,
    WAITING,
    Memory,
)

# A secret field in the rules: its slot, whether each player has one, whether it is a list, and the slot of its values.
# Last is the slot of a word for each owner, which is the secret's form of None if it may be that, and else 0.
SECRET_SLOT, SECRET_OF_PLAYERS, SECRET_IS_LIST, SECRET_VALUES, SECRET_NONE, SECRET_SIZE = range(6)


@rule
def redeal(mem: Memory, table: Memory, seat: int, chance: Chance) -> None:
    used = mem[USED]
    _hide_choices(mem, table, seat)
    for place in range(mem[mem[PILES] + LENGTH]):
        _put_in_order(mem, table, seat, mem[mem[mem[PILES] + ITEMS] + place])
    _redeal_cards(mem, table, seat, chance)
    for place in range(mem[mem[FACE_DOWN] + LENGTH]):
        items = mem[mem[mem[FACE_DOWN] + ITEMS] + place]
        _sort(mem, mem[items + ITEMS], mem[items + LENGTH])
        shuffle_list(mem, chance, items)
    _redeal_roles(mem, table, seat, chance)
    _redeal_secrets(mem, table, seat, chance)
    mem[USED] = used
    if mem[WAITING] != 0:  # those who have made a simultaneous choice will make it again
        mem[WAITING] = first(table[PLAYERS])
    mem[TRACKING] = 0  # nobody searches within an imagined game


@rule
def is_unseen_choice(mem: Memory, seat: int, card: int) -> bool:
    """Whether the card was chosen without this seat's seeing which, and has not moved since."""
    if mem[card + MARKS] & (CHOSEN | only(seat)) != CHOSEN:
        return False
    watchers = watchers_of(mem, mem[card + PILE])
    has_a_chooser = mem[card + MARKS] & EVERYBODY != 0  # a card picked at random from a face-down pile has none
    return (watchers != 0 or has_a_chooser) and not has(watchers, seat)


@rule
def _hide_choices(mem: Memory, table: Memory, seat: int) -> None:
    """A variable may name such a card, so it must become any that could have been chosen."""
    for place in range(mem[mem[CARDS] + LENGTH]):
        card = mem[mem[mem[CARDS] + ITEMS] + place]
        if is_unseen_choice(mem, seat, card):
            merge(mem, table, seat, fellows_of(mem, card), 0)
            set_jumbled(mem, mem[card + PILE], only(seat))
    if mem[ASKED] & OF_CARDS and mem[SEAT] == seat:
        looked_at(mem, table, seat, mem[OFFER])


@rule
def _put_in_order(mem: Memory, table: Memory, seat: int, pile: int) -> None:
    """A pile whose order the seat has lost is sorted by what the seat does know."""
    start, end = mem[pile + ITEMS], mem[pile + ITEMS] + mem[pile + LENGTH]
    for place in range(start, end if has(watchers_of(mem, pile), seat) else start):
        mem[mem[place] + table[CARD_FIELDS_END] + seat] = 0  # however the card came there
    for unsorted in range(start + 1, end if has(jumbled_for(mem, pile), seat) else start):
        place = unsorted
        while place > start and _rank(mem, table, seat, mem[place]) < _rank(mem, table, seat, mem[place - 1]):
            mem[place], mem[place - 1] = mem[place - 1], mem[place]
            place -= 1


@rule
def _rank(mem: Memory, table: Memory, seat: int, card: int) -> int:
    """Chosen cards come first, then the known ones by kind, and then each group."""
    if is_unseen_choice(mem, seat, card):
        return int(-(mem[card + MARKS] >> TIME_SHIFT))
    group = mem[card + table[CARD_FIELDS_END] + seat]
    return int(table[mem[card + ROW]] if group == 0 else table[KIND_COUNT] + group)


@rule
def _redeal_cards(mem: Memory, table: Memory, seat: int, chance: Chance) -> None:
    """A card keeps its place, so that a variable which names it gives nothing away. Only its kind and fields move."""
    field = table[CARD_FIELDS_END] + seat
    unseen = new_list(mem, NUMBERS, mem[mem[CARDS] + LENGTH], 0)
    for place in range(mem[mem[PILES] + LENGTH] + 1):  # last, the cards that lie in no pile
        pile = mem[mem[mem[PILES] + ITEMS] + place] if place < mem[mem[PILES] + LENGTH] else mem[CARDS]
        for address in range(mem[pile + ITEMS], mem[pile + ITEMS] + mem[pile + LENGTH]):
            card = mem[address]
            if mem[card + field] != 0 and mem[card + MARKS] & GATHERED == 0:
                mem[card + MARKS] |= GATHERED
                append(mem, unseen, card)
    for start in range(mem[unseen + LENGTH]):
        if mem[mem[unseen + HEAD + start] + MARKS] & GATHERED:
            used, group = mem[USED], mem[mem[unseen + HEAD + start] + field]
            cards = new_list(mem, NUMBERS, mem[unseen + LENGTH], 0)
            for place in range(start, mem[unseen + LENGTH]):
                card = mem[unseen + HEAD + place]
                if mem[card + field] == group:
                    mem[card + MARKS] &= ~GATHERED
                    append(mem, cards, card)
            _shuffle_faces(mem, table, cards, mem[LOOSE_FIELDS + seat], chance)
            mem[USED] = used


@rule
def _shuffle_faces(mem: Memory, table: Memory, cards: int, loose: int, chance: Chance) -> None:
    """A card's fields go with its kind, but for the `loose` ones, which are each shuffled apart."""
    count, size = mem[cards + LENGTH], table[CARD_FIELDS_END]
    order = _by_kind(mem, table, cards)
    for unsorted in range(order + HEAD + 1, order + HEAD + (count if size > CARD_FIELDS else 0)):
        place = unsorted
        while place > order + HEAD and _has_lower_fields(mem, size, loose, mem[place], mem[place - 1]):
            mem[place], mem[place - 1] = mem[place - 1], mem[place]
            place -= 1
    shuffle_list(mem, chance, order)
    for place in range(count):
        table[FACES_FROM + mem[cards + HEAD + place]] = mem[order + HEAD + place]
    for field in range(CARD_FIELDS - 1, size):
        word = ROW if field < CARD_FIELDS else field
        for place in range(count):
            mem[HEAP_END + place] = mem[mem[order + HEAD + place] + word]
        if has(loose, word):
            _sort(mem, HEAP_END, count)
            for place in range(1, count):
                other = HEAP_END + below(chance, place + 1)
                mem[HEAP_END + place], mem[other] = mem[other], mem[HEAP_END + place]
        for place in range(count):
            mem[mem[cards + HEAD + place] + word] = mem[HEAP_END + place]


@rule
def _by_kind(mem: Memory, table: Memory, cards: int) -> int:
    """A counting sort."""
    count, starts = mem[cards + LENGTH], HEAP_END
    order = new_list(mem, NUMBERS, count, count)
    for kind in range(table[KIND_COUNT] + 1):
        mem[starts + kind] = 0
    for place in range(count):
        mem[starts + 1 + table[mem[mem[cards + HEAD + place] + ROW]]] += 1
    for kind in range(table[KIND_COUNT]):
        mem[starts + kind + 1] += mem[starts + kind]
    for place in range(count):
        card = mem[cards + HEAD + place]
        start = starts + table[mem[card + ROW]]
        mem[order + HEAD + mem[start]] = card
        mem[start] += 1
    return order


@rule
def _has_lower_fields(mem: Memory, size: int, loose: int, card: int, other: int) -> bool:
    for field in range(CARD_FIELDS, size if mem[card + ROW] == mem[other + ROW] else 0):
        if mem[card + field] != mem[other + field] and not has(loose, field):
            return bool(mem[card + field] < mem[other + field])
    return False


@rule
def _sort(mem: Memory, start: int, count: int) -> None:
    for unsorted in range(start + 1, start + count):
        place = unsorted
        while place > start and mem[place] < mem[place - 1]:
            mem[place], mem[place - 1] = mem[place - 1], mem[place]
            place -= 1


@rule
def _redeal_roles(mem: Memory, table: Memory, seat: int, chance: Chance) -> None:
    hidden = mem[ROLES_HIDDEN + seat]
    if hidden == 0:
        return
    roles = new_list(mem, NUMBERS, table[PLAYERS] + mem[mem[SPARE_ROLES] + LENGTH], 0)
    extend(mem, roles, mem[SPARE_ROLES], 1)
    for other in members(hidden):
        append(mem, roles, mem[table[ROLE_SLOT] + other])
    _sort(mem, roles + HEAD, mem[roles + LENGTH])
    shuffle_list(mem, chance, roles)
    place = roles + HEAD
    for other in members(hidden):
        mem[table[ROLE_SLOT] + other] = mem[place]
        place += 1
    for spare in range(mem[mem[SPARE_ROLES] + LENGTH]):
        mem[mem[mem[SPARE_ROLES] + ITEMS] + spare] = mem[place + spare]


@rule
def _redeal_secrets(mem: Memory, table: Memory, seat: int, chance: Chance) -> None:
    if table[table[SECRETS]] > 0:
        mem[SECRET_LUCK] = below(chance, 1 << 62)
    for number in range(table[table[SECRETS]]):
        secret = table[SECRETS] + 1 + number * SECRET_SIZE
        for owner in members(first(table[PLAYERS]) & ~only(seat) if table[secret + SECRET_OF_PLAYERS] else 1):
            place = table[secret + SECRET_SLOT] + owner
            if table[secret + SECRET_IS_LIST]:
                redeal_list(mem, table, secret, owner)
            else:
                mem[place] = imagined_secret(mem, table, secret, owner, 0, mem[place])


@rule
def redeal_list(mem: Memory, table: Memory, secret: int, owner: int) -> None:
    items = mem[table[secret + SECRET_SLOT] + owner]
    for item in range(mem[items + LENGTH] if items > 0 else 0):
        place = mem[items + ITEMS] + item
        mem[place] = imagined_secret(mem, table, secret, owner, item, mem[place])


@rule
def imagined_secret(mem: Memory, table: Memory, secret: int, owner: int, item: int, value: int) -> int:
    """A field that holds none of its possible values has not been given one yet, and is left alone."""
    values, none = mem[table[secret + SECRET_VALUES]], mem[table[secret + SECRET_NONE] + owner]
    # Tuples that are equal need not lie in one place.
    is_among = find(mem, values, value) >= 0 if mem[values + SHAPE] == NUMBERS else value != NONE
    if not is_among and (none == 0 or value != none):
        return value
    count = mem[values + LENGTH] + int(none != 0 and find(mem, values, none) < 0)
    drawn = (mix(mix(mem[SECRET_LUCK], secret * MAX_SEATS + owner), item) & (1 << 62) - 1) % count
    if drawn < mem[values + LENGTH]:
        return int(mem[mem[values + ITEMS] + drawn])
    mem[IS_DOUBTFUL] = 1
    return int(none)
