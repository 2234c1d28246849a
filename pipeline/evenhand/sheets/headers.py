"""Finds a grid's header, which may take two rows or none."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from evenhand.sheets.cells import FAILED_FORMULA, FEW_ROWS, Grid, Row, count_in, letter, mostly_numbers
from evenhand.sheets.words import SERIAL, TOTAL, gist, heads_counts, heads_names, plain

ROWS_SEARCHED = 100
REPEATED = re.compile(r"(.+) \((\d+)\)")  # `Cost (2)` is the second column that is headed Cost


@dataclass(frozen=True)
class Hints:
    """What the designer, and the game if there is one, say of a sheet."""

    name_column: str | None = None
    count_column: str | None = None
    groups: Collection[str] = ()  # the options of a card that the game reads from columns
    cards: Collection[str] = ()  # the game's, if it has no others
    shared: Mapping[str, str] = field(default_factory=dict)  # the first two, as flags that several sheets may share
    headings: Collection[str] = ()  # those that a card class reads
    in_game: bool = False  # the game's own file names the sheet, and so it is there that a doubt is settled
    has_decks: bool = False  # the game has deck lists, so other columns may well hold counts
    has_games_counts: bool = False  # the column of counts is as the game gives it for another version of the sheet

    def saying(self, key: str, value: str = "") -> str:
        """How the designer gives a `count_column`, say."""
        if self.in_game:
            return f'{"tab" if key == "sheet" else key}="{value or "..."}" in `sheet(...)`'
        return f"--{key.replace('_', '-')} {value}".strip()

    def or_in_a_study(self, key: str) -> str:
        return "" if self.in_game else f" (in a study, {key})"


@dataclass(frozen=True)
class Header:
    row: int  # 0 if the sheet has no header
    headings: Row
    body: Mapping[int, Row]
    aliases: Mapping[int, Sequence[str]] = field(default_factory=dict)  # what a header of two rows also calls them
    second_row: int | None = None

    @cached_property
    def cells(self) -> dict[int, list[str]]:
        """The filled cells below the header, by column."""
        cells: dict[int, list[str]] = {column: [] for column in self.headings}
        for row in self.body.values():
            for column, text in row.items():
                cells.setdefault(column, []).append(text)
        return cells

    def called(self, wanted: str) -> list[int]:
        return columns_called(wanted, self.headings, self.aliases, self.cells)

    def holds_numbers(self, column: int) -> bool:
        numbers = sum(count_in(text) is not None or text == FAILED_FORMULA for text in self.cells[column])
        return 2 * numbers > len(self.cells[column])

    def numbers_the_rows(self, column: int) -> bool:
        numbers = sorted(number for text in self.cells[column] if (number := count_in(text)) is not None)
        runs = len(numbers) > 2 and numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        heading = gist(self.headings.get(column, ""))
        return runs and (len(numbers) > FEW_ROWS or not heading or heading in SERIAL or column == min(self.cells))

    def ends_in_its_total(self, column: int) -> bool:
        *numbers, last = [count_in(text) or 0 for text in self.cells[column]]
        row = next(row for row in reversed(list(self.body.values())) if column in row)
        return last == sum(numbers) and any(gist(text) in TOTAL for text in row.values())

    def shown(self, *columns: int) -> str:
        names = (
            f"'{self.headings[each]}' (column {letter(each)})" if each in self.headings else f"column {letter(each)}"
            for each in columns
        )
        return " and ".join(names)


def find_header(grid: Grid, hints: Hints) -> Header | None:
    """The row near the top that looks most like a header. A title above it may look a little like one."""
    given = (hints.name_column, hints.count_column, *hints.shared.values(), *hints.headings)
    chosen = {plain(each) or _bare(each) for each in given if each}

    def likeness(number: int) -> tuple[int, bool, int]:
        cells = grid.rows[number].values()
        names, counts = any(map(heads_names, cells)), any(map(heads_counts, cells))
        known = (names + counts) if len(cells) > 1 else names
        asked = sum((plain(cell) or _bare(cell)) in chosen for cell in cells)
        return known + asked, all(count_in(cell) is None for cell in cells), len(cells)

    number = max(islice(grid.rows, ROWS_SEARCHED), key=likeness, default=None)
    if number is None:
        return None
    header = _below(grid, number)
    by_letter = re.fullmatch("[A-Z]{1,2}", hints.shared.get("name_column") or hints.name_column or "")
    if by_letter and _is_a_card(header):
        return Header(0, {}, grid.rows)
    return _with_second_row(grid, header, hints) if likeness(number)[0] or by_letter else None


def columns_called(
    wanted: str, headings: Row, aliases: Mapping[int, Sequence[str]], columns: Iterable[int]
) -> list[int]:
    """By their heading, as exactly as any has it, or else by their letter."""
    for names in ({column: [heading] for column, heading in headings.items()}, aliases):
        for form in (_bare, lambda text: _bare(text).casefold(), plain):
            if found := [column for column in names if form(wanted) in filter(None, map(form, names[column]))]:
                return found
    if repeated := REPEATED.fullmatch(wanted):
        return columns_called(repeated[1], headings, aliases, ())[int(repeated[2]) - 1 :][:1]
    return [column for column in columns if letter(column) == wanted]


def _bare(text: str) -> str:
    """An emoji may be saved with or without the mark that asks for colour."""
    return " ".join(re.sub("[\ufe0e\ufe0f]", "", text).split())


def _below(grid: Grid, number: int) -> Header:
    return Header(number, grid.rows[number], {below: row for below, row in grid.rows.items() if below > number})


def _is_a_card(header: Header) -> bool:
    """Whether the row that was taken for the header has numbers where the cards have them, and no words there."""
    above_numbers = [text for column, text in header.headings.items() if mostly_numbers(header.cells[column])]
    if not any(map(mostly_numbers, header.cells.values())):
        return not any(map(heads_names, header.headings.values()))
    return mostly_numbers(above_numbers)


def _with_second_row(grid: Grid, header: Header, hints: Hints) -> Header:
    """One row may name groups of columns, such as Cost, and the row below it their parts, such as Wood and Clay."""
    given = [hints.name_column, hints.shared.get("name_column")]
    names = [column for column, text in header.headings.items() if heads_names(text) or text in given]
    above, below = grid.rows.get(header.row - 1, {}), grid.rows.get(header.row + 1, {})
    if names and _only_words(below) and not below.keys() & names and below.keys() - header.headings.keys():
        top, parts, other = header.headings, below, header.row + 1
    elif _only_words(above) and (len(above) > 1 or min(above) > min(header.headings)):
        top, parts, other = above, header.headings, header.row - 1
    else:
        return header
    groups = {column: group for column in parts if (group := _group_above(column, top, parts))}
    aliases = {column: [parts[column], f"{group} {parts[column]}"] for column, group in groups.items()}
    headings = {column: text for column, text in top.items() if other > header.row or column in header.cells} | parts
    for column, (part, both) in aliases.items():
        if other < header.row and list(parts.values()).count(part) == 1:
            continue
        is_alone = list(groups.values()).count(groups[column]) == 1
        headings[column] = groups[column] if is_alone and other > header.row else both
    body = {number: row for number, row in header.body.items() if number != other}
    return Header(header.row, dict(sorted(headings.items())), body, aliases, other)


def _group_above(column: int, top: Row, parts: Row) -> str:
    """A merged cell is saved in its first column, and reaches as far as there are parts below it."""
    start = max((each for each in top if each <= column), default=None)
    return "" if start is None or not all(each in parts for each in range(start, column)) else top[start]


def _only_words(row: Row) -> bool:
    return bool(row) and not any(mostly_numbers([text]) for text in row.values())
