"""The search tree below the first move. It is a hash table: a node is named by a hash of the moves that lead to it."""

import math
from typing import Any

import numpy as np

from evenhand_kernels.core.records import Ints, Record
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.chance import Chance, below, mix

EXPLORATION = 0.7


class Node(Record):
    name: int
    visits: int
    offers: int  # how often its move could have been chosen, which varies with the hidden cards
    reward: float


@rule
def tree_size(sims: int) -> int:
    """A simulation adds one node at most, so the table is never more than half full."""
    size = 2
    while size < 2 * sims:
        size *= 2
    return size


@rule
def find(nodes: Any, name: int) -> int:
    """The node's slot, or the free one that it would take."""
    slot = name & (len(nodes) - 1)
    while nodes[slot].visits > 0 and nodes[slot].name != name:
        slot = (slot + 1) & (len(nodes) - 1)
    return slot


@rule
def descend(nodes: Any, parent: int, moves: Ints, luck: Chance, unnamed_bits: int) -> tuple[int, int]:
    """The move with the highest upper confidence bound, or an untried one, and the slot of its node."""
    best, best_slot, most = 0, 0, -np.inf
    start = below(luck, len(moves))
    for step in range(len(moves)):
        action = moves[start + step if start + step < len(moves) else start + step - len(moves)]
        name = mix(parent, action >> unnamed_bits)
        slot = find(nodes, name)
        node = nodes[slot]
        if node.visits == 0:
            node.name, node.offers, node.reward = name, 1, 0.0
            return action, slot
        node.offers += 1
        bound = node.reward / node.visits + EXPLORATION * math.sqrt(math.log(node.offers) / node.visits)
        if bound > most:
            best, best_slot, most = action, slot, bound
    return best, best_slot
