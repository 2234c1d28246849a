"""Reads a sheet of playtests, with a row for each game or a row for each player."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from evenhand.study.files import blaming, read_bytes
from evenhand.study.playtests.columns import NO, YES, Column, column_headed, is_blank
from evenhand.study.playtests.records import Playtest, Playtests
from evenhand.study.playtests.rows import TIES, Cells, GameReader, role_meant
from evenhand.study.sheets.cells import Grid, Row, mostly_numbers, refuse_any
from evenhand.study.sheets.delimited import read_delimited
from evenhand.study.sheets.reading import LARGEST_FILE
from evenhand.study.sheets.words import plain
from evenhand.study.sheets.workbook import SIGNATURES, read_workbook
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Game

ROWS_SEARCHED = 20
LABELS = ("game", "date")  # which only tell one game from the next
SUMMARIES = ("total", "totals", "average", "averages", "mean", "avg", "sum", "median")
NO_RESULTS = (
    "No row names its columns with words that are known. Head them with any of Winner, Score, Role, Players, Rounds, "
    "Turns and Minutes. With a row for each player, add a column Game."
)


def read_playtests(path: Path, game: Game) -> Playtests:
    with blaming(path):
        content = read_bytes(path, LARGEST_FILE)
        grids = read_workbook(content, None) if content.startswith(SIGNATURES) else [read_delimited(content)]
        starts = [(grid, number) for grid in grids for number in list(grid.rows)[:ROWS_SEARCHED]]
        if not starts or not _promise(*(start := max(starts, key=lambda each: _promise(*each)))):
            raise InputError(NO_RESULTS)
        grid, top = start
        header = grid.rows[top]
        body = {
            n: grid.merged.get(n, {}) | row for n, row in grid.rows.items() if n > top and _is_a_result(row, header)
        }
        columns = _columns(header, body, game)
        cells = {
            n: {columns[c]: text for c, text in row.items() if c in columns and not is_blank(text)}
            for n, row in body.items()
        }
        by_player = _has_a_row_a_player(set(columns.values()))
        reader = GameReader(game)
        games = list(_games(reader, cells, by_player))
        refuse_any(reader.faults)
        if not games:
            raise InputError(" ".join([f"There are no results below the header in row {top}.", *reader.notes]))
    used = {header[c]: _in_words(each) for c, each in columns.items() if by_player or each.meaning not in LABELS}
    layout = f"a row for each {'player' if by_player else 'game'}" + f", in the sheet '{grid.tab}'" * bool(grid.tab)
    notes = ["Seats are taken to be numbered in the order of play."] * any(p.place for g in games for p in g.seats)
    ignored = [heading for heading in header.values() if heading not in used]
    return Playtests(path, content, games, layout, used, ignored, [*notes, *reader.notes])


def _promise(grid: Grid, number: int) -> int:
    return len(
        {each for cell in grid.rows[number].values() if (each := column_headed(cell)) and each.meaning not in LABELS}
    )


def _is_a_result(row: Row, header: Row) -> bool:
    return row != header and plain(row[min(row)]) not in SUMMARIES


def _columns(header: Row, body: Mapping[int, Row], game: Game) -> dict[int, Column]:
    filled = {place: [row[place] for row in body.values() if not is_blank(row.get(place, ""))] for place in header}
    found = {place: each for place, heading in header.items() if (each := column_headed(heading)) and filled[place]}
    for place, each in found.items():
        if each.meaning == "name" and each.seat and mostly_numbers(filled[place]):
            found[place] = Column("score", each.seat)
        marks = set(map(plain, filled[place]))
        if (
            each.meaning == "winner"
            and marks <= (YES - set(TIES)) | NO | {""}
            and (marks != {"1"} or Column("name") in found.values())
        ):
            found[place] = Column("won")  # a mark beside each winner
    winners = {plain(cell) for place, each in found.items() if each.meaning == "winner" for cell in filled[place]}
    numbers = [place for place in header if place not in found and filled[place] and mostly_numbers(filled[place])]
    roles = [place for place in numbers if role_meant(header[place], game)]
    # A column for each person is known by a winner who heads one.
    owned = roles or numbers * any(plain(header[place]) in winners for place in numbers)
    found |= {place: Column("score", owner=header[place]) for place in owned}
    if Column("minutes") in found.values() and len(times := [p for p in found if found[p] == Column("minutes")]) > 1:
        found = {p: each for p, each in found.items() if p not in times or plain(header[p]) != "time"}
    for each in dict.fromkeys(found.values()):
        if len(twins := [header[place] for place in found if found[place] == each]) > 1 and each.meaning not in LABELS:
            raise InputError(
                f"Both '{twins[0]}' and '{twins[1]}' could hold the {_in_words(each)}. Rename one of them."
            )
    return dict(sorted(found.items()))


def _has_a_row_a_player(columns: set[Column]) -> bool:
    if any(each.seat or each.owner for each in columns):
        return False
    meanings = {each.meaning for each in columns}
    return bool(
        meanings & {"name", "place", "rank"} or {"won", "role"} <= meanings or {"game", "won", "score"} <= meanings
    )


def _games(reader: GameReader, cells: Mapping[int, Cells], by_player: bool) -> Iterator[Playtest]:
    groups = _by_game(cells) if by_player else ([number] for number in cells)
    for numbers in groups:
        rows = {number: cells[number] for number in numbers}
        if any(each.meaning not in LABELS for row in rows.values() for each in row) and (
            found := reader.read(rows, by_player)
        ):
            yield found


def _by_game(cells: Mapping[int, Cells]) -> Iterator[list[int]]:
    """A game ends where its label changes, or a player comes again. A label may stand on the first row alone."""
    has_labels = any(each.meaning in LABELS for row in cells.values() for each in row)
    keys, labels, seen, count, last = {}, dict[Column, str](), set[tuple[Column, str]](), 0, 0
    for number, row in cells.items():
        own = {each: text for each, text in row.items() if each.meaning in LABELS}
        who = {(each, plain(text)) for each, text in row.items() if each.meaning in ("name", "place")}
        comes_again = bool(who & seen) and Column("game") not in labels
        if labels | own != labels or comes_again or (not has_labels and number > last + 1):
            count, seen = count + 1, set()
        labels, seen, last = labels | own, seen | who, number
        keys[number] = (
            (labels.get(Column("date"), ""), labels[Column("game")]) if Column("game") in labels else ("", str(count))
        )
    for _, numbers in groupby(sorted(cells, key=keys.__getitem__), keys.__getitem__):
        yield list(numbers)


def _in_words(column: Column) -> str:
    meaning = {"won": "result", "place": "order of play", "players": "number of players"}.get(
        column.meaning, column.meaning
    )
    whose = f"seat {column.seat}" if column.seat else column.owner
    return f"{meaning} of {whose}" if whose else meaning
