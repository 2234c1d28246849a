"""Tells bots that play the same few games over and over from a game that is small, or is left to luck."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout, suppress
from typing import NamedTuple

from evenhand_kernels.core.records import words_in
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.narrator import in_words
from evenhand_kernels.engine.plain import ScriptEnded
from evenhand_kernels.engine.playthrough import Playthrough
from evenhand_kernels.language.referee import Decision
from evenhand_kernels.model.python_game import PythonGame

MOST_MOVES_FOLLOWED = 1_000  # of one game, as plain Python is slow. Later luck still shows in its row


class _Step(NamedTuple):
    position: int
    choices: int
    luck: int  # how far the stream has been read


def repeated_games(match: Match, game_indexes: Iterable[int], most: int) -> int | None:
    """How many distinct games these are, if they only repeat at most `most`.

    They do not if luck changes anything once play has begun, as in a coin toss. Nor do several that between them try
    every legal move: they are all the game that there is.
    """
    rows: dict[tuple[int, ...], int] = {}  # by the opening position and the moves
    leads_to: defaultdict[int, dict[int, int]] = defaultdict(dict)  # by position, then move
    choices: dict[int, int] = {}
    follow = _follow_python if isinstance(match.game, PythonGame) else _follow_rules
    without_luck = set()
    for index in game_indexes:
        moves, columns = match.moves(index)
        row = hash(tuple(column.tobytes() for name, column in columns.items() if name != "game_index"))
        steps = follow(match, index, moves[:MOST_MOVES_FOLLOWED])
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


def _follow_rules(match: Match, index: int, moves: list[int]) -> Iterator[_Step]:
    play = Playthrough(match.game, match.options, match.seed, index)
    for move in [*moves, None]:
        choices = 0 if play.state.over else len(set(play.legal()))
        yield _Step(hash(words_in(play.state).tobytes()), choices, play.chance._position)
        if move is not None:
            play.apply(move)


def _follow_python(match: Match, index: int, moves: list[int]) -> Iterator[_Step]:
    """Local variables cannot be seen, so the moves so far are part of a position."""
    steps: list[_Step] = []

    def note(decision: Decision | None) -> None:
        referee = game.referee
        fields = [vars(each) | {"_referee": None} for each in (referee.game, *referee.seats)]
        shown = in_words([list(each.values()) for each in fields], None), decision and in_words(decision.options, None)
        steps.append(_Step(hash((shown, *game.moves)), decision.moves if decision else 0, game.luck))

    game = match.plain_games.start(index, script=match.places_of(moves))
    game.before_each_move = note
    with suppress(ScriptEnded), redirect_stdout(io.StringIO()):
        game.play()
        note(None)
    return iter(steps)
