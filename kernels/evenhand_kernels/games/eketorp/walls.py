"""Bricks: turning them up, gathering them, building with them and breaking them.

A wall segment is a stack in one number: an octal digit for each brick, the top one last.
"""

import numpy as np

from evenhand_kernels import Chance, count_in, highest, kinds_in, members, one_of, only, pick, rule
from evenhand_kernels.games.eketorp.about import Area, Material, Rules
from evenhand_kernels.games.eketorp.board import (
    AREAS,
    STOP,
    Decision,
    Phase,
    State,
    ask,
    castle_at,
    going_round,
    segments_facing,
)

YIELD = np.array([Material.grass] * 3 + [Material.lumber] * 2 + [Material.clay, Material.stone])


@rule
def stacked(stack: int, material: int) -> int:
    return stack << 3 | 4 | material


@rule
def top_of(stack: int) -> int:
    return stack & 3


@rule
def under_top(stack: int) -> int:
    return stack >> 3


@rule
def height_of(stack: int) -> int:
    return (highest(stack) + 1 & 63) // 3


@rule
def brick_on(material: int, segment: int) -> int:
    return material << 3 | segment


@rule
def material_and_segment(placing: int) -> tuple[int, int]:
    return placing >> 3, placing & 7


# For each set of materials, the ways to place one on segment 0. Times a set of segments, the ways to place one on any.
PLACINGS = np.array([sum(only(brick_on(each, 0)) for each in members(held)) for held in range(only(len(Material)))])


@rule
def add_bricks(state: State, rules: Rules, chance: Chance) -> None:
    card = state.material_card = pick(chance, state.material_deck)
    state.material_deck -= only(card)
    for area in range(AREAS):
        state.bricks[area] += rules.material_cards[card, area]
    state.bricks[Area.A] += rules.players >= 5
    state.bricks[Area.D] += rules.players == 6


@rule
def begin_breach(state: State, rules: Rules, margin: int) -> bool:
    state.sieges_won += 1
    state.strength, state.broken = margin, 0
    return ask_to_break(state, rules)


@rule
def ask_to_break(state: State, rules: Rules) -> bool:
    breakable = 0
    for segment in segments_facing(state.place):
        stack = state.wall[castle_at(state.place), segment]
        breakable |= ((stack != 0) & (rules.worth[top_of(stack)] <= state.strength)) << segment
    ask(state, state.attacker, Decision.breach, breakable | only(STOP))
    return breakable != 0


@rule
def break_or_stop(state: State, rules: Rules, segment: int) -> bool:
    if segment != STOP:
        castle = castle_at(state.place)
        material = top_of(state.wall[castle, segment])
        state.wall[castle, segment] = under_top(state.wall[castle, segment])
        state.room[castle] |= only(segment)
        state.wall_bricks[castle] -= 1
        state.score[castle] -= rules.worth[material]
        state.strength -= rules.worth[material]
        state.broken |= only(material)
        state.bricks_broken += 1
        if ask_to_break(state, rules):
            return True
    ask(state, state.attacker, Decision.loot, state.broken)
    return state.broken != 0


@rule
def keep_brick(state: State, material: int) -> bool:
    state.gained[state.seat] += one_of(material)
    return False


@rule
def gather(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        gatherers, gained = state.gatherers[seat], state.gained[seat]
        for area in range(AREAS):
            taken = min(count_in(gatherers, area), state.bricks[area])
            state.bricks[area] -= taken
            gained += taken * one_of(YIELD[area])
        state.gained[seat] = gained


@rule
def begin_building(state: State, rules: Rules) -> None:
    state.phase, state.waiting = Phase.building, 0
    for seat in range(rules.players):
        state.waiting |= (state.gained[seat] != 0) << seat


@rule
def ask_next_to_build(state: State) -> bool:
    """A wall has room when building begins, or the game would be over."""
    if state.waiting == 0:
        return False
    seat = going_round(state.waiting, state.starting_seat)
    state.waiting -= only(seat)
    return ask_to_build(state, seat)


@rule
def ask_to_build(state: State, seat: int) -> bool:
    ask(state, seat, Decision.build, PLACINGS[kinds_in(state.gained[seat], 1)] * state.room[seat])
    return state.moves != 0


@rule
def build(state: State, rules: Rules, placing: int) -> bool:
    seat = state.seat
    material, segment = material_and_segment(placing)
    stack = state.wall[seat, segment] = stacked(state.wall[seat, segment], material)
    state.gained[seat] -= one_of(material)
    state.room[seat] -= (height_of(stack) == rules.wall_height) << segment
    state.wall_bricks[seat] += 1
    state.score[seat] += rules.worth[material]
    if state.room[seat] == 0:
        state.score[seat] += rules.wall_bonus
        state.gained[seat] = 0
    return ask_to_build(state, seat)
