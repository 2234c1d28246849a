"""Looks for a runaway chain of effects: a move in which cards act far more often than in the usual game's longest."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from evenhand_kernels.engine.game import Chain
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.stopping import Stop

FEWEST_LINKS, TIMES_THE_USUAL = 10, 3
GAMES_FOLLOWED, FEWEST_FOLLOWED, USUAL_GAMES = 40, 6, 5  # as plain Python, which is slow


class Runaway(NamedTuple):
    chain: Chain  # the longest with these cards
    game_index: int
    seen_in: int  # so many games at the least
    games: int


def runaway_in(match: Match, games: int, stop: Stop) -> Runaway | None:
    """Compiled play shows which games have the longest moves, and those are followed."""
    if match.is_plain:
        games = min(games, GAMES_FOLLOWED)
        longest_first = np.arange(games)
    elif (lengths := match.compiled.longest_moves(games, stop)) is None:
        return None
    else:
        longest_first = np.argsort(-lengths, kind="stable")
    found: dict[int, Chain] = {}
    for place, index in enumerate(longest_first[:GAMES_FOLLOWED].tolist()):
        if not match.is_plain and place >= FEWEST_FOLLOWED + 2 * len(found):
            break
        if (chain := _chain_in(match, index, stop)).links >= FEWEST_LINKS:
            found[index] = chain
    if not found:
        return None
    usual = np.median([_chain_in(match, index, stop).links for index in longest_first[games * 3 // 4 :][:USUAL_GAMES]])
    found = {index: chain for index, chain in found.items() if chain.links >= TIMES_THE_USUAL * usual}
    for cards, count in Counter(chain.cards for chain in found.values()).most_common(1):
        index = max((each for each in found if found[each].cards == cards), key=lambda each: found[each].links)
        return Runaway(found[index], index, count, games)
    return None


def _chain_in(match: Match, index: int, stop: Stop) -> Chain:
    return match.plain.longest_chain(int(index), match.moves(int(index), stop)[0])
