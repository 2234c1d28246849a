"""How the learned bot chooses a move."""

import math

import numpy as np

from evenhand_kernels.bots.learned.memory import FIRST_ROW, SHARPNESS, WIRING, LearnedMemory
from evenhand_kernels.bots.learned.notes import has_room, make_survey, note_change, note_part, note_rating, note_step
from evenhand_kernels.bots.learned.weights import (
    BIAS,
    GUARDS,
    KEY_MASK,
    LIMIT,
    NO_ROW,
    ONE,
    PHASE_PLACE,
    PRECISION,
    ROLE_PLACE,
    WORDS,
)
from evenhand_kernels.core.contract import GameRules, GameState
from evenhand_kernels.core.memory import loops_are_short, word_at
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import Rule, rule
from evenhand_kernels.core.toolkit.chance import Chance, below, mix
from evenhand_kernels.core.toolkit.sets import lowest, members
from evenhand_kernels.core.vectors import Rows, Vector, clipped, dot, row, set_row, shifted_product
from evenhand_kernels.model.game import Game

# The best of the ratings, each plus a draw from Gumbel's distribution, falls on a move with odds of e to its rating.
DRAWS = 1024
GUMBEL = np.array([round(-ONE * math.log(-math.log((each + 0.5) / DRAWS))) for each in range(DRAWS)], np.int16)
WORDS_AT_ONCE = 62
ANY_CONTEXT = 0


def make_learned(game: Game) -> Rule:
    look, parts_of = game.look or _in_the_state, game.parts_of or _whole_move
    survey = make_survey(game, parts_of)

    @rule
    def learned(
        state: GameState, rules: GameRules, listed: Ints, luck: Chance, network: int, memory: LearnedMemory
    ) -> int:
        networks, seat = memory.networks, state.seat
        wiring, rows = networks.listed[network, WIRING], networks.rows[networks.listed[network, FIRST_ROW] :]
        noting = len(memory.trace.steps) > 0 and has_room(memory, len(listed))
        look(state, rules)
        picture = picture_of(state, network, wiring, rows, memory, noting)
        about, moves = networks.wirings.seats[wiring, seat], networks.wirings.moves[wiring]
        context = context_of(word_or_0(state, about[ROLE_PLACE]), word_or_0(state, about[PHASE_PLACE]))
        best = -(1 << 62)
        for place in range(len(listed)):
            rating = 0
            for part in range(parts_of(state, rules, listed[place], memory.parts)):
                found = row_of_part(moves, about[KEY_MASK], context, memory.parts[part])
                rating += dot(picture, row(rows, found)) >> PRECISION
                if noting:
                    note_part(memory, found)
            if noting:
                note_rating(memory, rating)
            best = max(
                best, rating * networks.listed[network, SHARPNESS] + int(GUMBEL[below(luck, DRAWS)]) << 12 | place
            )
        if noting:
            note_step(memory, seat, best & 4095)
        memory.filled.decisions += 1
        if len(memory.survey.seats) > 0:
            survey(state, rules, listed, best & 4095, luck, memory)
        return int(listed[best & 4095])

    return learned


@rule
def picture_of(state: GameState, network: int, wiring: int, rows: Rows, memory: LearnedMemory, noting: bool) -> Vector:
    loops_are_short()
    seat, wirings, view = state.seat, memory.networks.wirings, memory.now
    last, places, inputs = memory.views[seat], wirings.places[wiring, seat], wirings.inputs[wiring, seat]
    words, lanes = wirings.words[wiring], wirings.lanes[wiring]
    if memory.seated[seat] != network:
        memory.seated[seat] = network
        for word in range(len(last)):
            last[word] = words[word, 3]
        set_row(memory.sums, 2 * seat, row(rows, BIAS))
        set_row(memory.sums, 2 * seat + 1, row(rows, BIAS + 1))
    gate, value = row(memory.sums, 2 * seat), row(memory.sums, 2 * seat + 1)
    count, guarded = wirings.seats[wiring, seat, WORDS], wirings.seats[wiring, seat, GUARDS]
    for start in range(0, count, WORDS_AT_ONCE):
        changed = 0
        for word in range(start, min(start + WORDS_AT_ONCE, count)):
            seen = word_at(state, places[word])
            if word < guarded:
                seen *= is_revealed(state, wirings.guards[wiring, seat, word])
            view[word] = seen
            changed |= int(seen != last[word]) << (word - start & 63)
        for member in members(changed):
            word = start + member
            dropped, power, first_lane = words[word, 0] & 63, words[word, 1] & 7, words[word, 2]
            old, new, mask = last[word] >> dropped, view[word] >> dropped, lane_mask(power)
            last[word], left = view[word], old ^ new
            while left != 0:
                lane = lowest(left) >> power
                shift = lane << power & 63
                low, high, zero = lanes[first_lane + lane, 0], lanes[first_lane + lane, 1], lanes[first_lane + lane, 2]
                gone = inputs[zero + min(max(old >> shift & mask, low), high)]
                come = inputs[zero + min(max(new >> shift & mask, low), high)]
                gate = gate + row(rows, come) - row(rows, gone)
                value = value + row(rows, come + 1) - row(rows, gone + 1)
                if noting:
                    note_change(memory, gone, come)
                left &= ~(mask << shift)
    set_row(memory.sums, 2 * seat, gate)
    set_row(memory.sums, 2 * seat + 1, value)
    return shifted_product(clipped(gate, 0, LIMIT), clipped(value, -LIMIT, LIMIT), PRECISION)


@rule
def lane_mask(power: int) -> int:
    return ~(-2 << ((1 << power) - 1 & 63))


@rule
def is_revealed(state: GameState, guard: Ints) -> int:
    value = word_at(state, guard[0]) >> (guard[1] & 63) & guard[2]
    return int(guard[3] >> (value & 63) & int(value >> 6 == 0))


@rule
def word_or_0(state: GameState, place: int) -> int:
    return word_at(state, place) if place >= 0 else 0


@rule
def context_of(role: int, phase: int) -> int:
    return mix(mix(1, role), phase)


@rule
def row_of_part(moves: Ints, mask: int, context: int, part: int) -> int:
    """A part that was never met with this role and phase has its row for any."""
    key = mix(context, part)
    slot = key & mask
    while moves[slot, 0] != key:
        if moves[slot, 1] != NO_ROW:
            slot = slot + 1 & mask
        elif context == ANY_CONTEXT:
            break
        else:
            context, key = ANY_CONTEXT, mix(ANY_CONTEXT, part)
            slot = key & mask
    return int(moves[slot, 1])


@rule
def _in_the_state(state: GameState, rules: GameRules) -> None:
    pass


@rule
def _whole_move(state: GameState, rules: GameRules, move: int, parts: Ints) -> int:
    parts[0] = move
    return 1
