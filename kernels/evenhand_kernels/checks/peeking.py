"""Finds a strategy that reads what its seat cannot see: its ratings change when the unseen cards are dealt afresh."""

import random
from collections.abc import Sequence
from time import process_time

from evenhand_kernels.checks.position import stream
from evenhand_kernels.core.memory import copy_into
from evenhand_kernels.core.rule import Rule
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.playthrough import Playthrough
from evenhand_kernels.model.python_game import PythonGame
from evenhand_kernels.model.source import place_of

SECONDS, MOST_POSITIONS, MOST_MOVES_RATED = 0.4, 300, 8
PEEKS = (
    "This strategy reads something that its seat cannot see, such as another's hand or the top of a deck. "
    "Its results will be better than an honest player's."
)


def peeking_notes(matches: Sequence[Match]) -> list[str]:
    game = matches[0].game
    if not (isinstance(game, PythonGame) and game.program and game.resample):
        return []
    rules, seated = game.program.rules(for_search=True), {bot.name for match in matches for bot in match.line_up}
    ratings = {name: rules[f"appeal_{number}"] for number, name in enumerate(game.strategies) if name in seated}
    return [f"{place_of(getattr(game.definition.game_class, name))}\n{PEEKS}" for name in _peekers(matches[0], ratings)]


def _peekers(match: Match, ratings: dict[str, Rule]) -> list[str]:
    game, luck, until = match.game.for_search(), random.Random(0), process_time() + SECONDS
    assert game.resample
    redealt, play = game.state_class(), None
    found: list[str] = []
    for number in range(MOST_POSITIONS):
        if len(found) == len(ratings) or process_time() > until:
            break
        try:
            if play is None or play.state.over:
                play = Playthrough(game, match.options, match.seed, number)
                continue
            moves = play.legal()
            copy_into(redealt, play.state)
            game.resample(redealt, play.rules, play.state.seat, stream(number))
            for name, rate in ratings.items():
                rated = moves[:MOST_MOVES_RATED] if len(moves) > 1 and name not in found else []
                if any(rate(play.state, play.rules, move) != rate(redealt, play.rules, move) for move in rated):
                    found.append(name)
            play.apply(luck.choice(moves))
        except Exception:  # the games that follow meet any mistake, and can name its line
            play = None
    return found
