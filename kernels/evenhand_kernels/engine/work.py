"""What a game costs to play, counted in work and not by the clock, so that a seed gives one report on any machine.

A unit of work is about a nanosecond.
"""

import sys
from contextlib import suppress
from dataclasses import replace
from types import FrameType
from typing import Any

from evenhand_kernels.bots.line_up import ALL_RANDOM
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.stopping import Stop, Stopped

GAMES_MEASURED, ENOUGH_WORK = 8, 1e8  # a slow game is measured on fewer
STATEMENT_WORK, DECISION_WORK, LINE_WORK = 1, 40, 100
LEARNED_WORK, WORD_WORK, MOST_VIEW_WORK = 500, 8, 1500  # of that bot's decision, and of writing what it sees
FOLLOWED_STATEMENT_WORK, FOLLOWED_DECISION_WORK, LOGGED_DECISION_WORK = 100, 30_000, 5000  # as plain Python
GAMES_FOR_CHOICES, MOST_STEPS_FOR_CHOICES = 200, 20_000


def work_of(match: Match) -> float:
    """Of an average game. Its bots need not have learnt."""
    line_up, players = match.line_up, match.players
    sims = sum(bot.sims for bot in line_up) / len(line_up)
    played = replace(match, line_up=ALL_RANDOM if sims else line_up, debug=False).untaught
    work = decisions = games = 0
    while games < GAMES_MEASURED and work < ENOUGH_WORK:
        more, moves = _plain_work(played, games) if played.is_plain else _compiled_work(played, games)
        work, decisions, games = work + more, decisions + moves, games + 1
    of_rules, length = max(work, players) / games, decisions / games
    # On average, a game that search imagines has half its length still to run.
    work_in_all = of_rules * (1 + sims * length / 2)
    if line_up.learns:
        rules = played.compiled.compiled
        words = len(rules.senses(match.options).features) if rules.entries.writes_its_view else 0
        work_in_all += length * (LEARNED_WORK + min(WORD_WORK * words, MOST_VIEW_WORK))
    return work_in_all


def work_to_follow(match: Match) -> float:
    """Of noting what happens inside an average game, besides playing it."""
    played = replace(match, line_up=ALL_RANDOM) if match.line_up.searches else match
    if played.is_plain:
        return work_of(played)
    statements, decisions = map(sum, zip(*map(played.compiled.measure, range(GAMES_MEASURED)), strict=True))
    noting = FOLLOWED_DECISION_WORK if statements else LOGGED_DECISION_WORK
    return float(FOLLOWED_STATEMENT_WORK * statements + noting * decisions) / GAMES_MEASURED


def offers_no_choice(match: Match) -> bool:
    """Whether every decision in many games has one option, so that no way of playing is better than another."""
    followed = 0
    for index in range(GAMES_FOR_CHOICES):
        moves, _ = match.moves(index)
        if any(step.choices > 1 for _, step in zip(moves, match.plain.steps(index, moves), strict=False)):
            return False
        if (followed := followed + len(moves)) > MOST_STEPS_FOR_CHOICES:
            break
    return True


def _compiled_work(match: Match, index: int) -> tuple[int, int]:
    statements, decisions = match.compiled.measure(index)
    return STATEMENT_WORK * statements + DECISION_WORK * decisions, decisions


def _plain_work(match: Match, index: int) -> tuple[int, int]:
    """By the lines of Python that run. A game that is far too slow is broken off, and counts as that much."""
    lines, stop = 0, Stop()

    def count(frame: FrameType, event: str, given: object) -> Any:
        nonlocal lines
        lines += event == "line"
        if lines * LINE_WORK > 10 * ENOUGH_WORK:
            stop.set()
        return count

    moves: list[int] = []
    rules, tracer = match.plain, sys.gettrace()
    sys.settrace(count)
    try:
        with suppress(Stopped):
            rules.play(index, 1, stop, moves)
    finally:
        sys.settrace(tracer)
    return LINE_WORK * lines, len(moves)
