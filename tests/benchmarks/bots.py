"""How strong the bots are, one against a table of another, and how fast."""

import time
from unittest.mock import patch

from evenhand.analysis import Totals
from evenhand.runs import Workers, play_unstored
from evenhand_kernels.bots.memory import new_search_memory
from tests.benchmarks.figures import on_one_core, show
from tests.benchmarks.kernels import TURNS, games_for_a_turn, timed
from tests.kernels.games.harness import match_of
from tests.pipeline.analysis.tables import findings_in

# The multiple of a fair share to win against random, and the games for a table with search.
GAMES = {
    "savana": (1.45, 6000),
    "triba_vivo": (2.8, 300),
    "awimbawe": (1.35, 1000),
    "vikings_landing": (1.9, 2400),
    "eketorp": (3.6, 240),
}
QUICK_GAMES = 60_000


def strength(game_id, bot, others, games, workers):
    """The bot's wins as a multiple of a fair share: the estimate and its 95% interval."""
    players = match_of(game_id).layout.players
    match = match_of(game_id, bots=",".join([bot, *[others] * (players - 1)]))
    first, *rest = (Totals.of(rows, match.layout) for _, rows in play_unstored([(match, range(games))], workers))
    rows = findings_in(sum(rest, first))
    (row,) = (row for row in rows if (row.metric, row.subject) == ("win_rate_bot", str(match.line_up[0])))
    return [rate * players for rate in (row.estimate, row.low, row.high)]


def show_strength(game_id, bot, others, games, workers, at_least=None):
    """A target counts as met only if the whole interval clears it."""
    estimate, low, high = strength(game_id, bot, others, games, workers)
    return show(
        f"{bot} against {others}: {estimate:.2f} ± {(high - low) / 2:.2f}, so at least", low, "{:.2f}", at_least
    )


def playout_turns_a_second(game_id):
    """With all that a simulation costs: the copy, the redeal, the tree and the heuristic's moves."""
    memories = []
    match = match_of(game_id, bots="search")
    match.compile()
    with patch(
        "evenhand_kernels.engine.match.new_search_memory",
        lambda *given: memories.append(new_search_memory(*given)) or memories[-1],
    ):
        start = time.thread_time()
        while time.thread_time() - start < 0.1:
            match.play(len(memories), 1)
    return sum(memory.plan.turns for memory in memories) / (time.thread_time() - start)


@on_one_core()
def speeds(game_id):
    matches = [match_of(game_id, bots=bots) for bots in ("random", "heuristic")]
    sizes = list(map(games_for_a_turn, matches))
    turns = [
        (
            *(timed(match, games)[1] for match, games in zip(matches, sizes, strict=True)),
            playout_turns_a_second(game_id),
        )
        for _ in range(TURNS)
    ]
    at_random, heuristic, playout = map(max, zip(*turns, strict=True))
    return [
        show("heuristic's turns a second, as a share of random's", heuristic / at_random, "{:.2f}", at_least=0.2),
        show("cost of a search playout, in random games as long", at_random / playout, "{:.2f}", at_most=2),
    ]


def main():
    met = []
    for game_id, (wanted, games) in GAMES.items():
        print(f"Bots in {game_id}: wins as a multiple of a fair share; {QUICK_GAMES:,} games, or {games:,} with search")
        contests = [
            ("heuristic", "random", QUICK_GAMES, wanted),
            ("search", "random", games, wanted),
            ("search:sims=10", "heuristic", games, None),
            ("search", "heuristic", games, 1),
            ("search:sims=400", "heuristic", games, 1),
            # Against the heuristic, search can be too near the ceiling to show what more sims add.
            ("search", "search:sims=25", games, 1),
        ]
        with Workers() as workers:
            met += [show_strength(game_id, bot, others, size, workers, least) for bot, others, size, least in contests]
        met += speeds(game_id)
    return all(met)
