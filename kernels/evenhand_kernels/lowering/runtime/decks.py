"""Deals each player a deck. The lists lie in the rules, so a game costs no more for having thousands to deal from."""

from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.chance import Chance, below
from evenhand_kernels.lowering.runtime.heap import new_list
from evenhand_kernels.lowering.runtime.slots import (
    BUILDS,
    DEALS,
    DECK,
    HEAD,
    ITEMS,
    KINDS,
    LISTS,
    PLAYERS,
    WATCHERS,
    Memory,
)

# A deck in the rules. In the heap it is a list of kinds, which has its name where a pile has its watchers.
DECK_NAME, DECK_SIZE, DECK_CARDS = range(3)


@rule
def deal_decks(mem: Memory, table: Memory, chance: Chance) -> int:
    players, builds, deals = table[PLAYERS], table[BUILDS], table[DEALS]
    dealt = new_list(mem, LISTS, players, players)
    deal = deals + 1 + players * below(chance, table[deals]) if table[deals] > 0 else 0
    for seat in range(players):
        number = table[deal + seat] if deal > 0 else below(chance, table[builds])
        build = table[builds + 1 + number]
        deck = new_list(mem, LISTS, table[build + DECK_SIZE], table[build + DECK_SIZE])
        for place in range(table[build + DECK_SIZE]):
            mem[deck + HEAD + place] = mem[mem[mem[KINDS] + ITEMS] + table[build + DECK_CARDS + place]]
        mem[deck + WATCHERS], mem[DECK + seat], mem[dealt + HEAD + seat] = table[build + DECK_NAME], number + 1, deck
    return dealt
