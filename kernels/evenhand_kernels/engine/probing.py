"""What the driver does at a decision to log a game or to fork it. As part of the driver, it needs no kernel more."""

from typing import Any, NamedTuple

from evenhand_kernels.bots.simple import make_list_moves
from evenhand_kernels.core.contract import MAX_SEATS, NOTHING
from evenhand_kernels.core.memory import word_at
from evenhand_kernels.core.names import Names
from evenhand_kernels.core.records import Ints, Record
from evenhand_kernels.core.rule import Rule, rule
from evenhand_kernels.engine.course import Fork
from evenhand_kernels.engine.loop import Context, seed_stream
from evenhand_kernels.model.compiled import EntryPoints

Logged = Names("seat", "options", "chosen", "kind", "kinds")  # then the words that a row is made of
FIRST_WORD, ANY_OTHER_KIND = len(Logged), 61  # the last is a member of `kinds`
STREAMS_A_FORK = MAX_SEATS + 1


class Cursor(Record):
    fork: int  # at hand
    awaits_fork: bool
    has_new_luck: bool  # then only the redeal is awaited, as the core allows one only for the seat to move


class Probe(NamedTuple):
    """Both tables are empty in an ordinary run."""

    cursor: Cursor
    log: Any  # by decision
    forks: Any  # each is played in place of one of the job's games


@rule
def no_probe(context: Context, probe: Probe, places: Ints, action: int, decisions: int) -> int:
    return action


@rule
def own_game(context: Context, probe: Probe, row: int) -> int:
    return context.job.first_game + row


def make_begin(entries: EntryPoints) -> Rule:
    pause_at = entries.pause_at

    @rule
    def begin(context: Context, probe: Probe, row: int) -> int:
        """Gives the index of the game to play."""
        if len(probe.forks) == 0:
            return context.job.first_game + row
        probe.cursor.fork, probe.cursor.awaits_fork, probe.cursor.has_new_luck = row, True, False
        pause_at(context.state, context.rules, probe.forks[row, Fork.step], probe.forks[row, Fork.seat])
        return int(probe.forks[row, Fork.game])

    return begin


def make_probe(entries: EntryPoints) -> Rule:
    list_moves, kind_of, bits = make_list_moves(entries), entries.kind_of, entries.place_mask
    resample = entries.resample

    @rule
    def at_a_decision(context: Context, probe: Probe, places: Ints, action: int, decisions: int) -> int:
        """Gives the move to make, or NOTHING to have the bot choose again."""
        job, state, rules, actions = context.job, context.state, context.rules, context.actions
        forks = probe.cursor.awaits_fork and _is_due(context, probe, decisions)
        if not forks and decisions >= len(probe.log):
            return action
        list_moves(state, rules, actions)
        chosen = kinds = 0
        kind = NOTHING
        wanted = probe.forks[probe.cursor.fork, Fork.place] if forks else NOTHING
        for place in range(actions._count):
            its_kind = kind_of(state, rules, actions._moves[place])
            kinds |= 1 << (its_kind if 0 <= its_kind < ANY_OTHER_KIND else ANY_OTHER_KIND)
            if place == wanted or (not forks and actions._moves[place] & bits == action & bits):
                chosen, kind = place, its_kind
        if not forks:
            entry = probe.log[decisions]
            entry[Logged.seat], entry[Logged.options], entry[Logged.chosen] = state.seat, actions._count, chosen
            entry[Logged.kind], entry[Logged.kinds] = kind, kinds
            for column in range(len(places)):
                entry[FIRST_WORD + column] = word_at(state, places[column])
            return action
        fork = probe.forks[probe.cursor.fork]
        if not probe.cursor.has_new_luck:
            first, probe.cursor.has_new_luck = -STREAMS_A_FORK * (fork[Fork.luck] + 1), True  # a game's own count up
            seed_stream(context.chance, job.seed, fork[Fork.game], first)
            for seat in range(rules.players):
                seed_stream(context.lucks[seat], job.seed, fork[Fork.game], first + 1 + seat)
        move = actions._moves[chosen]
        if state.seat == fork[Fork.seat]:
            resample(state, rules, state.seat, context.chance)
            probe.cursor.awaits_fork, fork[Fork.kind], fork[Fork.is_lost] = False, kind, state.over
        return NOTHING if fork[Fork.decision] == NOTHING and not state.over else int(move)

    return at_a_decision


@rule
def _is_due(context: Context, probe: Probe, decisions: int) -> bool:
    fork = probe.forks[probe.cursor.fork]
    if probe.cursor.has_new_luck:
        return bool(context.state.seat == fork[Fork.seat])
    if fork[Fork.decision] != NOTHING:
        return bool(decisions == fork[Fork.decision])
    return bool((context.state.rounds if context.job.marks_rounds else context.state.turns) >= fork[Fork.step])
