"""Tells one game move by move, and how it ended."""

import io
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import nullcontext, redirect_stdout
from typing import Any

from evenhand_kernels.engine.background import in_background
from evenhand_kernels.engine.columns import Columns
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.scene import Moment, Scene, Walk, counted, seats_in_words
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.errors import RunError
from evenhand_kernels.model.description import Description
from evenhand_kernels.system.shell import shell_words

GameRow = dict[str, Any]
SECONDS_BETWEEN_LOOKS = 0.1  # on Windows, Ctrl-C does not end a wait


def replay(match: Match, game_index: int, watch: Callable[[Scene], None] | None = None) -> tuple[str, GameRow]:
    """The story of a game, and its row as it is stored. `watch` is shown the table before each move, and at the end."""
    moves, columns = _moves_heeding_ctrl_c(match, game_index)
    row, seats = _named_row(match, columns), range(1, match.layout.players + 1)
    lines = [f"{match.game.about.title}: game {game_index} of seed {match.seed}, played by {match.line_up}."]
    lines += [f"Seat {seat} is played by {row[f'bot_{seat}']}." for seat in seats if match.layout.bots]
    walk = match.plain.walk(game_index, None)
    end = _followed(match, game_index, walk, moves, watch)
    stored = [(row[f"score_{seat}"], row[f"won_{seat}"]) for seat in seats]
    if not end or [(each.counted_score, each.won) for each in end.seats] != stored:
        raise RunError(
            f"Game {game_index} ends differently as plain Python than compiled, so it cannot be told. "
            f"`evenhand check {shell_words(match.game.target)}` looks for the cause."
        )
    if watch:
        watch(end)
    return "\n".join([*lines, "", *walk.transcript, "", *_ending(match.game, row, end)]) + "\n", row


class _Parted(BaseException):
    """Plain play does not offer the move that was made."""


def _followed(
    match: Match, index: int, walk: Walk, moves: list[int], watch: Callable[[Scene], None] | None
) -> Scene | None:
    def decide(moment: Moment) -> int:
        if watch:
            watch(moment.scene(with_moves=False))
        if len(walk.moves) == len(moves) or (place := moment.place_of(moves[len(walk.moves)])) is None:
            raise _Parted
        return place

    try:
        # A debugger or a `print` has had its turn already, unless compiled code made the moves.
        with redirect_stdout(io.StringIO()) if match.is_plain else nullcontext():
            return walk.run(decide)
    except _Parted:
        return None
    except Exception as error:
        raise match.failure(index, error, match.plain.explain(index, moves, error)) from error


def _moves_heeding_ctrl_c(match: Match, game_index: int) -> tuple[list[int], Columns]:
    """Compiled code is deaf to Ctrl-C, so it plays on another thread while this one listens."""
    if match.debug:
        return match.moves(game_index)
    stop = Stop()
    try:
        played, _ = in_background(lambda: match.moves(game_index, stop))
        while not wait([played], SECONDS_BETWEEN_LOOKS).done:
            pass
        return played.result()
    finally:
        stop.set()


def _named_row(match: Match, columns: Columns) -> GameRow:
    row = {name: column[0].tolist() for name, column in columns.items()}
    return row | {name: names[row[name]] if row[name] >= 0 else None for name, names in match.layout.categories.items()}


def _ending(game: Description, row: GameRow, end: Scene) -> Iterator[str]:
    rounds = f"{counted(row['rounds'], 'round')} and " if row["rounds"] else ""
    name, words = row["end"], game.ends[row["end"]]
    ending = name if words == name else f"{words} ({name})"
    yield f"The game ends after {rounds}{counted(row['turns'], 'turn')}: {ending}."
    for number, seat in enumerate(end.seats, 1):
        labels = "".join(f" ({row[name]})" for stem in ("role", "team", "deck") if (name := f"{stem}_{number}") in row)
        team = "" if seat.team_score is None else f", and its team {seat.team_score}"
        yield f"    Seat {number}{labels} scores {seat.score}{team}."
    if end.tie:
        yield end.tie
    winners = [number for number, seat in enumerate(end.seats) if seat.won]
    yield f"{seats_in_words(winners)} {'win' if winners[1:] else 'wins'}." if winners else "Nobody wins."
