"""Readings of what may be hidden, and the taints that they leave.

A taint is 0, or holds the seats that could not see some reading, and above those how early the first such was made.
While search imagines a game, a reading that its seat could not see gives what is imagined.
"""

from evenhand_kernels.core.contract import MAX_SEATS
from evenhand_kernels.core.memory import arguments_never_overlap
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.sets import first, has, members, only
from evenhand_kernels.lowering.runtime.heap import find
from evenhand_kernels.lowering.runtime.knowledge import jumbled_for, watchers_of
from evenhand_kernels.lowering.runtime.piles import count_kind
from evenhand_kernels.lowering.runtime.redeal import (
    SECRET_IS_LIST,
    SECRET_OF_PLAYERS,
    SECRET_SIZE,
    SECRET_SLOT,
    imagined_secret,
    is_unseen_choice,
    redeal_list,
)
from evenhand_kernels.lowering.runtime.slots import (
    CARD_FIELDS_END,
    CARDS,
    EVERYBODY,
    IMAGINED_ROLES,
    IMAGINING,
    ITEMS,
    KINDS,
    LENGTH,
    LOOSE_FIELDS,
    NONE,
    PEEK_SITE,
    PEEKED,
    PILE,
    PLAYERS,
    ROLES_HIDDEN,
    ROW,
    SEAT,
    SECRETS,
    STAND_INS,
    TIME,
    Memory,
)

END_OF_TIME = 1 << 40


def face(card: int, site: int) -> int:
    """Marks a card whose kind or fields are read, in lowered code. It is only the card, unless `secrecy` notes it."""
    return card


def role_of(role: int, player: int, is_a_card: int, site: int) -> int:
    """Marks the reading of a role, likewise."""
    return role


def secret_of(value: int, slot: int, player: int, site: int) -> int:
    """Marks the reading of a secret field, likewise."""
    return value


@rule
def both(one: int, other: int) -> int:
    return max(one, other) | (one | other) & EVERYBODY


@rule
def earliest(taint: int) -> int:
    return END_OF_TIME - (taint >> MAX_SEATS)


@rule
def _is_imagined(mem: Memory, blind: int, site: int) -> bool:
    """Notes a reading that these seats could not see."""
    if blind == 0:
        return False
    mem[PEEKED] = both(mem[PEEKED], END_OF_TIME - mem[TIME] << MAX_SEATS | blind)
    if has(blind, mem[SEAT]) and mem[PEEK_SITE] == 0:
        mem[PEEK_SITE] = site + 1
    return bool(mem[IMAGINING] & blind != 0)


@rule
def _blind_to(mem: Memory, table: Memory, card: int) -> int:
    pile, blind = mem[card + PILE], 0
    for seat in members(first(table[PLAYERS]) & ~watchers_of(mem, pile)):
        is_lost = has(jumbled_for(mem, pile), seat) or is_unseen_choice(mem, seat, card)
        blind |= int(is_lost or mem[card + table[CARD_FIELDS_END] + seat] != 0) << seat
    return blind


@rule
def written_on(mem: Memory, table: Memory, card: int, field: int) -> None:
    """A seat that cannot see the card does not learn which kind has been given the value."""
    for seat in members(_blind_to(mem, table, card) if mem[card + PILE] != NONE else 0):
        mem[LOOSE_FIELDS + seat] |= only(field)


@rule
def peek(mem: Memory, table: Memory, card: int, site: int) -> int:
    if card <= 0 or mem[card + PILE] == NONE or watchers_of(mem, mem[card + PILE]) == EVERYBODY:
        return card
    return _peek_closely(mem, table, card, site)


@rule
def _peek_closely(mem: Memory, table: Memory, card: int, site: int) -> int:
    arguments_never_overlap()
    if not _is_imagined(mem, _blind_to(mem, table, card), site):
        return card
    number = find(mem, mem[CARDS], card)
    other = table[STAND_INS + number] if number >= 0 else number
    return int(mem[mem[mem[CARDS] + ITEMS] + other]) if 0 <= other < mem[mem[CARDS] + LENGTH] else card


@rule
def peek_at_pile(mem: Memory, table: Memory, pile: int, card: int) -> int:
    """Counts those of the card's kind."""
    arguments_never_overlap()
    row, count = mem[peek(mem, table, card, 0) + ROW], 0
    for place in range(mem[pile + ITEMS], mem[pile + ITEMS] + mem[pile + LENGTH]):
        count += mem[peek(mem, table, mem[place], 0) + ROW] == row
    return count


@rule
def peek_at_role(mem: Memory, table: Memory, role: int, player: int, is_a_card: int, site: int) -> int:
    arguments_never_overlap()
    blind = 0
    for seat in range(table[PLAYERS]):
        blind |= (mem[ROLES_HIDDEN + seat] >> player & 1) << seat
    if not _is_imagined(mem, blind, site):
        return role
    imagined: int = table[IMAGINED_ROLES + player]
    return int(mem[mem[mem[KINDS] + ITEMS] + imagined]) if is_a_card and imagined > NONE else imagined


@rule
def peek_at_secret(mem: Memory, table: Memory, value: int, slot: int, player: int, site: int) -> int:
    arguments_never_overlap()
    secret = table[SECRETS] + 1
    while table[secret + SECRET_SLOT] != slot:
        secret += SECRET_SIZE
    owners = only(player) if table[secret + SECRET_OF_PLAYERS] else 0
    if not _is_imagined(mem, first(table[PLAYERS]) & ~owners, site):
        return value
    if table[secret + SECRET_IS_LIST]:
        redeal_list(mem, table, secret, player)
        return value
    return imagined_secret(mem, table, secret, player, 0, value)


def unnoted(mem: Memory, table: Memory, read: int, *details: int) -> int:
    return read


@rule
def _unnoted_count(mem: Memory, table: Memory, pile: int, card: int) -> int:
    return count_kind(mem, pile, card)


# In code that does not keep what the seats know.
UNNOTED = {"peek": unnoted, "peek_at_role": unnoted, "peek_at_secret": unnoted, "peek_at_pile": _unnoted_count}
