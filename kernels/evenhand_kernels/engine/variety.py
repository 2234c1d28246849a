"""Tells bots that play the same few games over and over from a game that is small, or is left to luck."""

from collections import defaultdict
from collections.abc import Sequence

from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.stopping import Stop

MOST_MOVES_FOLLOWED = 1_000  # of one game, as plain Python is slow. Later luck still shows in its row


def repeated_games(match: Match, game_indexes: Sequence[int], most: int, stop: Stop) -> int | None:
    """How many distinct games these are, if they only repeat at most `most`.

    They do not if luck changes anything once play has begun, as in a coin toss. Nor do several that between them try
    every legal move: they are all the game that there is.
    """
    rows: dict[tuple[int, ...], int] = {}  # by the opening position and the moves
    leads_to: defaultdict[int, dict[int, int]] = defaultdict(dict)  # by position, then move
    choices: dict[int, int] = {}
    without_luck = set()
    plainly = (match.moves(index, stop) for index in game_indexes)
    played = plainly if match.is_plain else match.compiled.each(game_indexes, stop)
    for index, (moves, columns) in zip(game_indexes, played, strict=True):
        stop.check()
        row = hash(tuple(column.tobytes() for name, column in columns.items() if name != "game_index"))
        steps = match.plain.steps(index, moves[:MOST_MOVES_FOLLOWED])
        before = opening = next(steps)
        game = (opening.position, *moves)
        game += (index % len(match.line_up),) if match.line_up.is_mixed else ()
        if rows.setdefault(game, row) != row or len(rows) > most:
            return None
        if game in without_luck:
            continue
        for move, after in zip(moves, steps, strict=False):
            choices[before.position] = before.choices
            if leads_to[before.position].setdefault(move, after.position) != after.position:
                return None
            before = after
        if before.luck == opening.luck:
            without_luck.add(game)
    untried = any(len(leads_to[position]) < count for position, count in choices.items())
    return len(rows) if untried or len(rows) == 1 else None
