"""Tells one game move by move, and how it ended."""

from collections.abc import Iterator
from concurrent.futures import wait
from typing import Any

from evenhand_kernels.core.toolkit.sets import members
from evenhand_kernels.engine.background import in_background
from evenhand_kernels.engine.columns import Columns
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.errors import RunError
from evenhand_kernels.model.description import Description
from evenhand_kernels.system.shell import shell_words

GameRow = dict[str, Any]
SECONDS_BETWEEN_LOOKS = 0.1  # on Windows, Ctrl-C does not end a wait


def replay(match: Match, game_index: int) -> tuple[str, GameRow]:
    """The story of a game, and its row as it is stored."""
    moves, columns = _moves_heeding_ctrl_c(match, game_index)
    row = _named_row(match, columns)
    lines = [f"{match.game.about.title}: game {game_index} of seed {match.seed}, played by {match.line_up}."]
    seats = range(1, match.layout.players + 1)
    lines += [f"Seat {seat} is played by {row[f'bot_{seat}']}." for seat in seats if match.layout.bots]
    story = match.plain.story(game_index, moves)
    scores, winners = [row[f"score_{seat}"] for seat in seats], [seat - 1 for seat in seats if row[f"won_{seat}"]]
    if story.scores != scores or (story.winners is not None and list(members(story.winners)) != winners):
        raise RunError(
            f"Game {game_index} ends differently as plain Python than compiled, so it cannot be told. "
            f"`evenhand check {shell_words(match.game.target)}` looks for the cause."
        )
    return "\n".join([*lines, "", *story.lines, "", *_ending(match.game, row, seats)]) + "\n", row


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


def _ending(game: Description, row: GameRow, seats: range) -> Iterator[str]:
    rounds = f"{_counted(row['rounds'], 'round')} and " if row["rounds"] else ""
    name, words = row["end"], game.ends[row["end"]]
    ending = name if words == name else f"{words} ({name})"
    yield f"The game ends after {rounds}{_counted(row['turns'], 'turn')}: {ending}."
    for seat in seats:
        labels = "".join(f" ({row[name]})" for name in (f"role_{seat}", f"team_{seat}", f"deck_{seat}") if name in row)
        yield f"    Seat {seat}{labels} scores {row[f'score_{seat}']}."
    if row["tied"]:
        tied = _seats([seat for seat in seats if row[f"tied_{seat}"]])
        opening = "" if row["tie_break"] == "shared" else "tie-break: "
        yield f"{tied} tied for the best score; {opening}{game.tie_breaks[row['tie_break']]}."
    winners = [seat for seat in seats if row[f"won_{seat}"]]
    yield f"{_seats(winners)} {'win' if winners[1:] else 'wins'}." if winners else "Nobody wins."


def _seats(seats: list[int]) -> str:
    return f"Seats {', '.join(map(str, seats[:-1]))} and {seats[-1]}" if len(seats) > 1 else f"Seat {seats[0]}"


def _counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count} {thing}s"
