"""Plays a job's games with any bots, and takes each one's row from its final state."""

from typing import Any, NamedTuple

from evenhand_kernels.core.contract import NOTHING, GameRules, GameState
from evenhand_kernels.core.memory import clear, seldom, word_at
from evenhand_kernels.core.mistakes import HUGE_NUMBER, ROUNDS_AT_ONCE, ROUNDS_BY_HAND, UNNAMED_STEP, RulesMistake
from evenhand_kernels.core.records import Ints, Record
from evenhand_kernels.core.rule import Rule, rule
from evenhand_kernels.core.toolkit.outcome import is_one_side
from evenhand_kernels.engine.loop import Context, make_play
from evenhand_kernels.engine.probing import Probe, make_begin, make_probe, no_probe, own_game
from evenhand_kernels.engine.turn_order import Opening, is_still_open, note_mover, turn_order
from evenhand_kernels.model.compiled import EntryPoints

MAX_ROUNDS_AT_ONCE = 15
LEAD_CHANGES, HALFWAY_LEADER, TURN_ORDER, FIRST_PICKED = range(4)  # rows of `Output.numbers`


class Progress(Record):
    """Of the game at hand."""

    rounds: int  # whose leaders are noted
    decisions: int  # if its moves are kept
    is_watched: bool  # whether more of its decisions may need to be noted


class Output(NamedTuple):
    """`numbers` and `tallies` get the words at the given places of each final state."""

    progress: Progress
    leaders: Any  # by round
    opening: Opening
    moves: Ints  # empty, unless they are to be kept
    number_places: Ints
    numbers: Any
    tally_places: Ints
    tallies: Any
    probe: Probe


def make_driver(entries: EntryPoints, choose: Rule, note_result: Rule, probes: bool) -> Rule:
    is_in_turn = entries.is_in_turn
    begin, probe = (make_begin(entries), make_probe(entries)) if probes else (own_game, no_probe)

    @rule
    def observe(context: Context, output: Output) -> None:
        if context.state.rounds != output.progress.rounds and context.job.marks_rounds:
            output.progress.rounds = note_leaders(context.state, output.leaders, output.progress.rounds)

    @rule
    def decide(context: Context, output: Output, bot: Ints, seat: int, decisions: int) -> int:
        state, rules = context.state, context.rules
        while True:
            action: int = choose(state, rules, context.actions, context.lucks[seat], bot, context.memory)
            if not seldom(bool(output.progress.is_watched)):  # one test for all that is seldom so
                return action
            action = probe(context, output.probe, output.number_places, action, decisions)
            if not probes or action != NOTHING:
                break
        is_opening = is_still_open(output.opening, state.turns, rules.players)
        if is_opening and state.turns >= 0 and is_in_turn(state, rules):
            note_mover(output.opening, state.turns, seat)
        if decisions < len(output.moves):
            output.moves[decisions], output.progress.decisions = action, decisions + 1
        else:
            output.progress.is_watched = is_opening or output.probe.cursor.awaits_fork
        return action

    play = make_play(entries, observe, decide)

    @rule
    def play_games(context: Context, output: Output) -> None:
        job, state, rules, numbers = context.job, context.state, context.rules, output.numbers
        for row in range(job.games):
            clear(output.opening)
            clear(output.progress)
            output.progress.is_watched = True
            if not play(context, output, begin(context, output.probe, row)):
                return
            settle_tie_break(state, rules, job.shared)
            note_result(state, rules, context.memory)
            numbers[LEAD_CHANGES, row] = count_lead_changes(output.leaders, output.progress.rounds)
            numbers[HALFWAY_LEADER, row] = output.leaders[output.progress.rounds // 2]
            numbers[TURN_ORDER, row] = turn_order(
                output.opening, rules.players, state.first_seat, job.names_starter != 0
            )
            store_row(state, output.number_places, numbers[FIRST_PICKED:, row])
            store_tallies(state, output.tally_places, output.tallies, row)
            job.played = row + 1

    return play_games


@rule
def note_leaders(state: GameState, history: Any, noted: int) -> int:
    """Move the leaders of the rounds just ended to `history`, where place r is for round r, and 0 is nobody."""
    if state.rounds < noted:
        raise RulesMistake(ROUNDS_BY_HAND)
    if state.rounds > noted + MAX_ROUNDS_AT_ONCE:
        raise RulesMistake(ROUNDS_AT_ONCE)
    while noted < state.rounds:
        noted += 1
        history[noted] = state._round_leaders >> 4 * (state.rounds - noted) & 15
    return noted


@rule
def count_lead_changes(history: Any, rounds: int) -> int:
    changes = last = 0
    for leader in history[1 : rounds + 1]:
        changes += int((leader != 0) & (last != 0) & (leader != last))
        last = int(leader) if leader != 0 else last
    return changes


@rule
def settle_tie_break(state: GameState, rules: GameRules, shared: int) -> None:
    """Leave the code that is stored: -1 without a tie, else the step that left one side, or `shared`."""
    if state._tied == 0:
        state._tie_break = -1
    elif state.winners == 0 or not is_one_side(state, rules, state.winners):
        state._tie_break = shared
    elif 0 < state._tie_break <= shared:
        state._tie_break -= 1
    else:
        raise RulesMistake(UNNAMED_STEP)


@rule
def store_row(state: GameState, places: Ints, row: Any) -> None:
    for column in range(len(places)):
        word = word_at(state, places[column])
        if not -(1 << 31) <= word < 1 << 31:
            raise RulesMistake(HUGE_NUMBER)
        row[column] = word


@rule
def store_tallies(state: GameState, starts: Ints, tallies: Any, row: int) -> None:
    """There is a table for each tally and seat, with a row of counts for each game."""
    for table in range(len(starts)):
        start, counts = starts[table], tallies[table, row]
        spilt = 0
        for card in range(len(counts)):
            spilt |= (word_at(state, start + card) + (1 << 31)) >> 32
        if spilt != 0:
            raise RulesMistake(HUGE_NUMBER)
        for card in range(len(counts)):
            counts[card] = word_at(state, start + card)
