"""The notes that the learned bot takes while it learns."""

from typing import Any

from evenhand_kernels.bots.learned.memory import (
    CHANGES_END,
    CHOSEN,
    GAME,
    LEAD,
    PARTS_END,
    RATINGS_END,
    SEAT,
    UPSET,
    WIN,
    LearnedMemory,
)
from evenhand_kernels.bots.learned.weights import ADVISED
from evenhand_kernels.bots.reward import is_won_on_score, share_of_win
from evenhand_kernels.core.contract import GameRules, GameState
from evenhand_kernels.core.memory import copy_into, word_at
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import Rule, rule
from evenhand_kernels.core.toolkit.chance import Chance, below
from evenhand_kernels.core.toolkit.outcome import side_of
from evenhand_kernels.core.toolkit.sets import first, members, set_size
from evenhand_kernels.core.vectors import row, set_row
from evenhand_kernels.model.compiled import EntryPoints

REDEALS = 2  # of each position in a survey


@rule
def has_room(memory: LearnedMemory, moves: int) -> bool:
    """Once a step is left out, so are all later ones, as each builds on the last."""
    filled, trace = memory.filled, memory.trace
    return bool(
        filled.steps == filled.decisions
        and filled.steps < len(trace.steps)
        and filled.changes + 2 * len(memory.comes) < len(trace.changes)
        and filled.parts + len(memory.parts) * moves <= len(trace.parts)
    )


@rule
def note_part(memory: LearnedMemory, found: int) -> None:
    filled = memory.filled
    memory.trace.parts[filled.parts, 0], memory.trace.parts[filled.parts, 1] = found, filled.ratings
    filled.parts += 1


@rule
def note_rating(memory: LearnedMemory, rating: int) -> None:
    memory.trace.ratings[memory.filled.ratings] = rating
    memory.filled.ratings += 1


@rule
def note_step(memory: LearnedMemory, seat: int, chosen: int) -> None:
    filled, step, changes = memory.filled, memory.trace.steps[memory.filled.steps], memory.trace.changes
    start, comes, goes = filled.changes, filled.comes, filled.goes
    for place in range(comes):
        changes[start + place] = memory.comes[place]
    for place in range(goes):
        changes[start + comes + place] = -memory.goes[place]
    filled.changes = start + comes + goes
    step[SEAT], step[GAME], step[CHOSEN] = seat, filled.games, chosen
    step[CHANGES_END], step[RATINGS_END], step[PARTS_END] = filled.changes, filled.ratings, filled.parts
    set_row(memory.trace.sums, 2 * filled.steps, row(memory.sums, 2 * seat))
    set_row(memory.trace.sums, 2 * filled.steps + 1, row(memory.sums, 2 * seat + 1))
    filled.steps += 1


@rule
def note_result(state: GameState, rules: GameRules, bots_memory: Any) -> None:
    memory = bots_memory.learned
    if memory.filled.games < len(memory.trace.results):
        for seat in range(rules.players):
            result = memory.trace.results[memory.filled.games, seat]
            result[WIN] = share_of_win(state, rules, seat)
            result[LEAD], result[UPSET] = lead_of(state, rules, seat), not is_won_on_score(state, rules)
        memory.filled.games += 1


@rule
def lead_of(state: GameState, rules: GameRules, seat: int) -> float:
    """Over the mean of its rivals."""
    rivals, theirs = first(rules.players) & ~side_of(state, rules, seat), 0
    for rival in members(rivals):
        theirs += state.score[rival]
    return float((state.score[seat] - theirs / max(set_size(rivals), 1)) * rules._score_sign)


@rule
def _no_redeal(state: GameState, rules: GameRules, seat: int, chance: Chance) -> None:
    """Spares compiling the game's own."""


def make_survey(entries: EntryPoints) -> Rule:
    is_of_kind, look, parts_of = entries.is_of_kind, entries.look, entries.parts_of
    resample, redeals = (_no_redeal, 0) if entries.writes_its_view else (entries.resample, REDEALS)

    @rule
    def survey(
        state: GameState, rules: GameRules, listed: Ints, chosen: int, advice: int, luck: Chance, memory: LearnedMemory
    ) -> None:
        filled, notes, position = memory.filled, memory.survey, memory.filled.positions
        if below(luck, notes.stride) != 0 or position == len(notes.seats):
            return
        filled.positions += 1
        notes.seats[position], places = state.seat, notes.places[state.seat]
        for feature in range(len(places)):
            notes.values[position, feature] = word_at(state, places[feature])
        for _ in range(redeals):
            copy_into(notes.twin, state)
            resample(notes.twin, rules, state.seat, luck)
            look(notes.twin, rules)
            for feature in range(len(places)):
                notes.redealt[position, feature] |= (
                    word_at(notes.twin, places[feature]) != notes.values[position, feature]
                )
        for place in range(len(listed)):
            count = parts_of(state, rules, listed[place], memory.parts)
            memory.parts[count] = ADVISED
            count += int(listed[place] == advice)
            for part in range(min(count, len(notes.keys) - filled.keys)):
                key = notes.keys[filled.keys]
                key[0], key[1], key[2] = memory.parts[part], position, place == chosen
                filled.keys += 1
        for kind in range(len(notes.habits)):
            offered = taken = 0
            for place in range(len(listed)):
                if is_of_kind(state, rules, listed[place], kind):
                    offered, taken = offered + 1, taken + int(place == chosen)
            if 0 < offered < len(listed):
                notes.habits[kind, 0] += 1
                notes.habits[kind, 1] += taken
                notes.habits[kind, 2] += offered / len(listed)

    return survey
