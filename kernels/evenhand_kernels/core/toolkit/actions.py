"""Helps with actions: two numbers in one, and a heuristic's choice among them."""

from collections.abc import Callable
from typing import TypeVar

from evenhand_kernels.core.mistakes import WIDE_PAIR, RulesMistake
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.chance import Chance, below

FIRST_CARD_KIND = 1000
State = TypeVar("State")
Rules = TypeVar("Rules")


@rule
def pair(one: int, other: int) -> int:
    """One action made of two numbers from 0 to 65535, such as a card and a place."""
    if (one | other) >> 16 != 0:
        raise RulesMistake(WIDE_PAIR)
    return one << 16 | other


@rule
def unpair(action: int) -> tuple[int, int]:
    """The two numbers of a `pair`."""
    return action >> 16 & 0xFFFF, action & 0xFFFF


@rule
def card_kind(card: int) -> int:
    """What `kind` returns for an action that takes this card of the sheet, so that `without=NAME` can avoid it."""
    return FIRST_CARD_KIND + card


@rule
def best_action(
    state: State, rules: Rules, actions: Ints, luck: Chance, appeal: Callable[[State, Rules, int], float]
) -> int:
    """The action to which the rule `appeal(state, rules, action)` gives the highest number. Ties fall at random."""
    best, most, best_lot = 0, -1e300, 0
    for place in range(len(actions)):
        worth, lot = float(appeal(state, rules, actions[place])), below(luck, 1 << 62)
        better = (worth > most) | ((worth == most) & (lot > best_lot))
        # Arithmetic, because a branch here would be mispredicted half the time.
        best, best_lot, most = best + (place - best) * better, best_lot + (lot - best_lot) * better, max(most, worth)
    return int(actions[best])
