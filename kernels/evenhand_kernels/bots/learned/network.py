"""How the learned bot chooses a move."""

import math

import numpy as np

from evenhand_kernels.bots.learned.memory import FIRST_ROW, SHARPNESS, WIRING, LearnedMemory
from evenhand_kernels.bots.learned.notes import has_room, make_survey, note_part, note_rating, note_step
from evenhand_kernels.bots.learned.seeing import picture_of, row_of_key
from evenhand_kernels.bots.learned.weights import (
    ADVISED,
    KEY_MASK,
    NO_ROW,
    ONE,
    PHASE_PLACE,
    PRECISION,
    ROLE_PLACE,
)
from evenhand_kernels.core.contract import NOTHING, GameRules, GameState
from evenhand_kernels.core.memory import seldom, word_at
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import Rule, rule
from evenhand_kernels.core.toolkit.chance import Chance, below, mix
from evenhand_kernels.core.vectors import dot, row, unchecked
from evenhand_kernels.model.compiled import EntryPoints

# The best of the ratings, each plus a draw from Gumbel's distribution, falls on a move with odds of e to its rating.
DRAWS = 1024
GUMBEL = np.array([round(-ONE * math.log(-math.log((each + 0.5) / DRAWS))) for each in range(DRAWS)], np.int16)
ANY_CONTEXT = 0
NOTED = 0  # the network whose moves are noted


def make_learned(entries: EntryPoints) -> Rule:
    look, parts_of, advise = entries.look, entries.parts_of, entries.advise
    survey = make_survey(entries)

    @rule
    def learned(
        state: GameState, rules: GameRules, listed: Ints, luck: Chance, network: int, memory: LearnedMemory
    ) -> int:
        networks, seat = memory.networks, state.seat
        wiring, rows = networks.listed[network, WIRING], networks.rows[networks.listed[network, FIRST_ROW] :]
        noting = network == NOTED and len(memory.trace.steps) > 0 and has_room(memory, len(listed))
        advice = advise(state, rules, listed, luck)
        look(state, rules)
        picture = picture_of(state, network, wiring, rows, memory)
        about, moves = networks.wirings.seats[wiring, seat], unchecked(networks.wirings.moves[wiring])
        mask = about[KEY_MASK]
        context = context_of(word_or_0(state, about[ROLE_PLACE]), word_or_0(state, about[PHASE_PLACE]))
        best, sharpness = -(1 << 62), networks.listed[network, SHARPNESS]
        advised = row_of_part(moves, mask, context, ADVISED) if advice != NOTHING else NO_ROW
        bonus = dot(picture, row(rows, advised)) >> PRECISION
        for place in range(len(listed)):
            rating = bonus * int(listed[place] == advice)
            for part in range(parts_of(state, rules, listed[place], memory.parts)):
                found = row_of_part(moves, mask, context, memory.parts[part])
                rating += dot(picture, row(rows, found)) >> PRECISION
                if seldom(noting):
                    note_part(memory, found)
            if seldom(noting):
                if listed[place] == advice:
                    note_part(memory, advised)
                note_rating(memory, rating)
            best = max(best, rating * sharpness + int(GUMBEL[below(luck, DRAWS)]) << 12 | place)
        chosen = best & 4095
        if noting:
            note_step(memory, seat, chosen)
        memory.filled.decisions += int(network == NOTED)
        if len(memory.survey.seats) > 0 and network == NOTED:
            survey(state, rules, listed, chosen, advice, luck, memory)
        return int(listed[chosen])

    return learned


@rule
def word_or_0(state: GameState, place: int) -> int:
    return word_at(state, place) if place >= 0 else 0


@rule
def context_of(role: int, phase: int) -> int:
    return mix(mix(1, role), phase)


@rule
def row_of_part(moves: Ints, mask: int, context: int, part: int) -> int:
    """A part that was never met with this role and phase has its row for any."""
    found = row_of_key(moves, mask, mix(context, part))
    return found if found != NO_ROW else row_of_key(moves, mask, mix(ANY_CONTEXT, part))
