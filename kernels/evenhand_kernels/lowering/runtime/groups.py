"""The groups that `choose_several` offers, in the language's order, each as a set of places among the options.

Groups of up to two are only counted, and one is worked out from its number when it is wanted. Larger ones are listed.
"""

import math

from evenhand_kernels.core.contract import MAX_ACTIONS
from evenhand_kernels.core.memory import loops_are_short
from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.sets import members, nth, set_size
from evenhand_kernels.language.game import MOST_IN_A_GROUP
from evenhand_kernels.lowering.runtime.heap import FAILED, allocate, new_list
from evenhand_kernels.lowering.runtime.slots import (
    GROUPS,
    HEAD,
    ITEMS,
    LASTS,
    LENGTH,
    NUMBERS,
    OFFER,
    ROOM,
    SECONDS,
    TOO_SMALL,
    Memory,
)

LISTED = -1  # in place of LASTS


@rule
def offer_groups(mem: Memory, keys: int, fewest: int, most: int) -> int:
    """Gives their number. Options with the same key are alike."""
    loops_are_short()
    length, source = mem[keys + LENGTH], mem[keys + ITEMS]
    if length > MOST_IN_A_GROUP or most < 0:
        raise RulesMistake(FAILED)
    if most > 2:
        mem[LASTS], mem[GROUPS] = LISTED, _listed(mem, keys, fewest, most)
        return int(mem[mem[GROUPS] + LENGTH])
    lasts = seconds = 0
    for place in range(length):
        later = 0
        for other in range(place + 1, length):
            later += mem[source + other] == mem[source + place]
        lasts |= int(later == 0) << place
        seconds |= int(later == 1) << place
    kinds = set_size(lasts)
    pairs = set_size(seconds) + kinds * (kinds - 1) // 2
    too_small = int(fewest > 0) + kinds * (fewest > 1) + pairs * (fewest > 2)
    mem[GROUPS], mem[LASTS], mem[SECONDS], mem[TOO_SMALL] = keys, lasts, seconds, too_small
    return max(1 + kinds * (most > 0) + pairs * (most > 1) - too_small, 0)


@rule
def group_at(mem: Memory, move: int) -> int:
    """Small groups come in this order: none, each one, two alike, and two unlike."""
    lasts, seconds, source = mem[LASTS], mem[SECONDS], mem[mem[GROUPS] + ITEMS]
    if lasts == LISTED:
        return int(mem[source + move])
    kinds, number = set_size(lasts), move + mem[TOO_SMALL] - 1
    if number < kinds:
        return 1 << nth(lasts, number) if number >= 0 else 0
    number -= kinds
    if number < set_size(seconds):
        second = last = nth(seconds, number)
        for place in members(lasts):
            last = place if mem[source + place] == mem[source + second] else last
        return 1 << second | 1 << last
    from_the_end = set_size(seconds) + kinds * (kinds - 1) // 2 - 1 - number
    above = int((math.sqrt(8 * from_the_end + 1) + 1) / 2)  # the kinds that come after the first of the two
    return 1 << nth(lasts, kinds - 1 - above) | 1 << nth(lasts, kinds - 1 - from_the_end + above * (above - 1) // 2)


@rule
def group_chosen(mem: Memory, shape: int, move: int) -> int:
    group, source = group_at(mem, move), mem[mem[OFFER] + ITEMS]
    made = new_list(mem, shape, set_size(group), set_size(group))
    target = made + HEAD
    for place in members(group):
        mem[target] = mem[source + place]
        target += 1
    return made


@rule
def _listed(mem: Memory, keys: int, fewest: int, most: int) -> int:
    """They are built past the end of the heap."""
    length, source = mem[keys + LENGTH], mem[keys + ITEMS]
    groups = new_list(mem, NUMBERS, 0, 0)
    first = groups + HEAD
    mem[first], end = 0, first + 1
    place = length
    while place > 0:
        place -= 1
        needed, other = 0, length - 1
        while other > place:
            needed = 1 << other if mem[source + other] == mem[source + place] else needed
            other -= 1
        old, old_end = first, end
        while old < old_end:
            group = mem[old]
            mem[end] = group | 1 << place
            end += (set_size(group) < most) & (group & needed == needed)
            old += 1
        if place < fewest:
            old, old_end, end = first, end, first
            while old < old_end:
                mem[end] = mem[old]
                end += set_size(mem[old]) + place >= fewest
                old += 1
        if end - first > MAX_ACTIONS:
            raise RulesMistake(FAILED)
    count = end - first if length >= fewest else 0
    allocate(mem, count)
    mem[groups + LENGTH] = mem[groups + ROOM] = count
    return groups
