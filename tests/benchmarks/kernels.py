"""Each game's kernel beside its C program, on one core, and how long it takes to compile."""

import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from evenhand_kernels.loading import builtin_ids, load_game
from tests.benchmarks.figures import on_one_core, seconds, show
from tests.kernels.games.harness import match_of
from tests.reference.programs import reference_speed

LARGE_GAMES = ("eketorp", "vikings_landing")
SECONDS_A_TURN, TURNS = 0.05, 30
COMPILE = "from tests.kernels.games.harness import match_of; match_of({!r}, bots={!r}).compile()"


def timed(match, games):
    """Games a CPU second, and turns a CPU second."""
    start = time.thread_time()
    turns = match.play(0, games)["turns"]
    spent = time.thread_time() - start
    return games / spent, turns.sum() / spent


def games_for_a_turn(match):
    match.compile()
    return int(timed(match, 2000)[0] * SECONDS_A_TURN)


@on_one_core()
def against_c(game_id, players):
    changes = {"players": players}
    match = match_of(game_id, changes)
    in_a_long_run, games = replace(match), games_for_a_turn(match)
    in_a_long_run.compiled.specialise()
    turns = [
        (timed(match, games)[0], timed(in_a_long_run, games)[0], reference_speed(game_id, changes, games))
        for _ in range(TURNS)
    ]
    general, ours, theirs = map(max, zip(*turns, strict=True))
    what = f"{game_id}, {players} players: {ours:,.0f} ({general:,.0f}) beside {theirs:,.0f}"
    return show(what, ours / theirs, "{:.2f}", at_least=0.85)


def cold_compile(target, bots, at_most=30):
    with TemporaryDirectory() as cache:
        command = [sys.executable, "-c", COMPILE.format(str(target), bots)]
        spent = seconds(subprocess.run, command, env=os.environ | {"EVENHAND_CACHE": cache}, check=True)
    return show(f"{Path(target).stem}, {bots}", spent, "{:.1f} s", at_most=at_most)


def main():
    print(f"Random games a second on one core in a long run (and a short one), beside C; the best of {TURNS}")
    met = []
    for game in map(load_game, builtin_ids()):
        counts = {game.options["players"].default}
        counts |= {game.player_counts[0], game.player_counts[-1]} if game.id in LARGE_GAMES else set()
        met += [against_c(game.id, players) for players in sorted(counts)]
    print("Compiling from a cold cache, in a new process")
    met += [cold_compile(game_id, bots) for game_id in builtin_ids() for bots in ("random", "heuristic", "search")]
    return all(met)
