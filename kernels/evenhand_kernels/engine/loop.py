"""The one compiled loop that plays a game. The driver, the experiments and the advice each give it the moves."""

from typing import Any, NamedTuple

from evenhand_kernels.core.contract import Actions, GameRules, GameState
from evenhand_kernels.core.memory import clear, is_raised, seldom
from evenhand_kernels.core.mistakes import NO_SUCH_SEAT, RulesMistake
from evenhand_kernels.core.records import Ints, Record
from evenhand_kernels.core.rule import Rule, rule
from evenhand_kernels.core.toolkit.chance import Chance, mix
from evenhand_kernels.core.toolkit.outcome import end_game, end_game_won_by
from evenhand_kernels.model.compiled import EntryPoints

MAX_DECISIONS = 250_000
DECISIONS_BETWEEN_LOOKS = 128  # at whether to stop


class Job(Record):
    """Which games to play, and how far play has come."""

    seed: int
    first_game: int
    games: int
    played: int
    most_decisions: int  # in one game, which is then capped

    # Of the game's description.
    cap: int  # among its ends
    shared: int  # among its tie-breaks
    cooperative: bool
    marks_rounds: bool
    names_starter: bool


class Context(NamedTuple):
    """All that a game is played with."""

    job: Job
    state: GameState
    rules: GameRules
    chance: Chance
    actions: Actions
    lucks: Any  # a Chance for each seat
    seatings: Ints  # by game and seat, the numbers of its bot
    memory: Any  # the bots'
    stop: Ints


@rule
def seed_stream(stream: Chance, seed: int, game_index: int, number: int) -> None:
    """Start one of a game's streams: 0 is chance's, and then each seat has its own."""
    stream._position = mix(mix(mix(0, seed), game_index), number)


def stream(number: int) -> Chance:
    """Luck for a trial on a copy, which leaves the game's own streams alone."""
    chance = Chance()
    seed_stream(chance, -1, number, 0)
    return chance


def make_play(entries: EntryPoints, observe: Rule, decide: Rule) -> Rule:
    """`observe(context, notes)` sees each position. `decide(context, notes, bot, seat, decisions)` gives each move."""
    setup, apply, update_result = entries.setup, entries.apply, entries.update_result

    @rule
    def play(context: Context, notes: Any, index: int) -> bool:
        """False if it was stopped from outside."""
        job, state, rules, chance = context.job, context.state, context.rules, context.chance
        seed_stream(chance, job.seed, index, 0)
        for seat in range(rules.players):
            seed_stream(context.lucks[seat], job.seed, index, seat + 1)
        seated = context.seatings[index % len(context.seatings)]
        clear(state)
        setup(state, rules, chance)
        seats = max(0, min(rules.players, len(context.lucks), len(seated)))  # so that one test stands for four
        decisions = next_look = 0
        while True:
            observe(context, notes)
            if state.over:
                break
            seat = state.seat
            if seat < 0 or seat >= seats:
                raise RulesMistake(NO_SUCH_SEAT)
            if seldom(decisions == next_look):  # one test for all that is seldom so
                if decisions == job.most_decisions or is_raised(context.stop):
                    break
                next_look = min(decisions + DECISIONS_BETWEEN_LOOKS, job.most_decisions)
            apply(state, rules, decide(context, notes, seated[seat], seat, decisions), chance)
            decisions += 1
        if is_raised(context.stop):
            return False
        if not state.over:
            update_result(state, rules)
            end_capped(state, rules, job.cap, job.cooperative)
        return True

    return play


@rule
def end_capped(state: GameState, rules: GameRules, cap: int, cooperative: bool) -> None:
    if cooperative or rules.players == 1:
        end_game_won_by(state, rules, cap, 0)
    else:
        end_game(state, rules, cap)
