"""Plays a lowered game at random, and writes down what each mover has seen, and what the bots would be given."""

from typing import Any, NamedTuple

import numpy as np

from evenhand_kernels.compiler.kernel import Kernel
from evenhand_kernels.core.contract import MAX_ACTIONS, MAX_SEATS, NOTHING
from evenhand_kernels.core.memory import as_bits, copy_into, memory_of
from evenhand_kernels.core.records import Ints, Record
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.senses import MOST_PARTS
from evenhand_kernels.core.toolkit.actions import best_action
from evenhand_kernels.core.toolkit.chance import Chance, below, mix
from evenhand_kernels.core.toolkit.sets import has, members
from evenhand_kernels.engine.loop import Context, make_play
from evenhand_kernels.lowering.runtime import boundary
from evenhand_kernels.lowering.runtime.decisions import OF_CARDS, SECRET, option_at, places_taken
from evenhand_kernels.lowering.runtime.heap import find, is_card
from evenhand_kernels.lowering.runtime.imagining import hash_of_offer, hash_of_view
from evenhand_kernels.lowering.runtime.parts import parts_of
from evenhand_kernels.lowering.runtime.slots import (
    CARDS,
    EVERYBODY,
    NONE,
    PILE,
    PILES,
    ROW,
    WATCHERS,
    LoweredRules,
    LoweredState,
)
from evenhand_kernels.python_games.compiled import ENTRY_POINTS

MOST_DECISIONS, MOST_IMAGINED = 400, 200
# The columns of a decision's row. The last three are hashes: of all that the mover has seen since the game began, of
# the learned bot's view, and of a game that search might imagine.
BLOCK, IS_HELD, IS_GIVEN_UP, SEEN, VIEW, IMAGINED, COLUMNS = range(7)


class Testimony(Record):
    strategy: int  # to watch for peeking in place of all the rest, or NOTHING
    altered_decision: int  # at which another move is made, or NOTHING
    decisions: int
    peek_site: int  # as the state has it, once a peek has changed a rating


class Notes(NamedTuple):
    testimony: Testimony
    rows: Any
    seen: Ints  # by seat
    twin: LoweredState
    luck: Chance
    places: Ints  # of every move
    parts: Ints

    @classmethod
    def blank(cls) -> "Notes":
        rows, seen = np.zeros((MOST_DECISIONS, COLUMNS), np.int64), np.zeros(MAX_SEATS, np.int64)
        parts = np.zeros(MOST_PARTS + 1, np.int64)
        return cls(Testimony(), rows, seen, LoweredState(), Chance(), np.arange(MAX_ACTIONS, dtype=np.int64), parts)


@rule
def _observe(context: Context, notes: Notes) -> None:
    pass


@rule
def _decide(context: Any, notes: Notes, bot: Ints, seat: int, made: int) -> int:
    state, rules, testimony, twin = context.state, context.rules, notes.testimony, notes.twin
    move: int = (below(context.lucks[seat], state._moves) + int(made == testimony.altered_decision)) % state._moves
    listed, testimony.decisions, has_peeked = notes.places[: state._moves], made + 1, False
    if testimony.strategy != NOTHING:
        has_peeked = boundary.rate(state, rules, listed, testimony.strategy, True)
        if context.job.first_game % 2 == 0:  # some positions come about only by the strategy's own play
            move = best_action(state, rules, listed, context.lucks[seat], boundary.rating)
        if not has_peeked:
            return move
    notes.luck._position = mix(context.job.first_game, made)
    copy_into(twin, state)
    boundary.resample(twin, rules, seat, notes.luck)
    if has_peeked:
        boundary.rate(twin, rules, listed, testimony.strategy, False)
        for each in listed:
            if as_bits(boundary.rating(twin, rules, each)) != as_bits(boundary.rating(state, rules, each)):
                testimony.peek_site = state._peek_site
        return move
    row = notes.rows[made]
    row[BLOCK], row[IS_HELD], row[IS_GIVEN_UP] = state._resume, has(state._held, seat), twin.over
    row[IMAGINED] = _played_on(twin, rules, notes.luck)
    _look_round(state, rules, context.chance._position, notes, row)
    for other in range(rules.players):
        notes.seen[other] = mix(
            notes.seen[other], move if other == seat else _as_heard(state, rules, other, move, notes)
        )
    return move


@rule
def _played_on(state: LoweredState, rules: LoweredRules, luck: Chance) -> int:
    story = 0
    for _ in range(MOST_IMAGINED):
        if not state.over:
            story = mix(mix(story, state.seat), state._moves)
            boundary.apply(state, rules, below(luck, state._moves), luck)
    for seat in range(rules.players):
        story = mix(story, state.score[seat])
    return mix(story, state.winners)


@rule
def _look_round(state: LoweredState, rules: LoweredRules, luck: int, notes: Notes, row: Ints) -> None:
    """Each seat sees the table, and none of the rules' own variables. The last look is the learned bot's."""
    mover, branched = state.seat, state._branched
    for seat in range(rules.players + 1):
        is_the_bots = seat == rules.players
        state.seat, state._branched = (mover, branched) if is_the_bots else (seat, EVERYBODY)
        row[VIEW] = hash_of_view(state, rules)
        if not is_the_bots:
            notes.seen[seat] = mix(mix(mix(mix(notes.seen[seat], row[VIEW]), state._shown[seat]), mover), luck)
    row[SEEN] = notes.seen[mover] = mix(notes.seen[mover], hash_of_offer(memory_of(state)))


@rule
def _as_heard(state: LoweredState, rules: LoweredRules, seat: int, move: int, notes: Notes) -> int:
    """What another seat learns of a move. In any doubt it learns all, which only spares a comparison."""
    mem, heard = memory_of(state), 0
    if state._asked & SECRET and state._waiting == 0:
        return 0
    if not state._asked & OF_CARDS:
        for part in range(parts_of(state, rules, move, notes.parts)):
            heard = mix(heard, notes.parts[part])
        return mix(mix(heard, move), state._moves)
    for place in members(places_taken(mem, move)):
        card = option_at(mem, move, place)
        if not is_card(card):
            heard = mix(heard, card)
        elif mem[card + PILE] == NONE or has(mem[mem[card + PILE] + WATCHERS], seat):
            heard = mix(mix(heard, mem[card + ROW]), find(mem, mem[CARDS], card))
        else:
            heard = mix(heard, find(mem, mem[PILES], mem[card + PILE]))
    return heard


_play = make_play(ENTRY_POINTS, _observe, _decide)


@rule
def _witness(context: Context, notes: Notes) -> None:
    notes.seen[:] = 0
    notes.testimony.decisions = 0
    _play(context, notes, context.job.first_game)


witness = Kernel(_witness)
