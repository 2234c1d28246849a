"""The cards behind a runaway chain of effects."""

from functools import partial

from evenhand.analysis.cards.records import RunawayChain
from evenhand.remembering import remembered
from evenhand.runs import Workers
from evenhand_kernels.facade import Match, runaway_in

MOST_GAMES = 4000


def runaway_chain(match: Match, games: int, workers: Workers) -> RunawayChain | None:
    games = min(games, MOST_GAMES)
    found = remembered(("chain", match.id, games), partial(workers.on_this_machine, partial(runaway_in, match, games)))
    return found and RunawayChain(*found.chain, found.game_index, found.seen_in, found.games, match)
