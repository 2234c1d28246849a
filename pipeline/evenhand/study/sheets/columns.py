"""Finds a grid's header, and the columns that hold names and counts."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from evenhand.study.sheets.cells import (
    FAILED_FORMULA,
    FEW_ROWS,
    Grid,
    Row,
    count_in,
    letter,
    may_be_serials,
    mostly_numbers,
)
from evenhand.study.sheets.words import (
    NAME,
    NOT_A_COUNT,
    NUMBERING,
    REMARKS,
    SERIAL,
    TOTAL,
    card_meant,
    gist,
    group_headed,
    heads_counts,
    heads_names,
    is_vague,
    plain,
)
from evenhand_kernels.errors import InputError, suggestion

ROWS_SEARCHED = 100
NO_COLUMN = "none"


@dataclass(frozen=True)
class Hints:
    """What the designer, and the game if there is one, say of a sheet."""

    name_column: str | None = None
    count_column: str | None = None
    groups: Collection[str] = ()  # the options of a card that the game reads from columns
    cards: Collection[str] = ()  # the game's, if it has no others
    shared: Mapping[str, str] = field(default_factory=dict)  # the first two, as flags that several sheets may share


@dataclass(frozen=True)
class Header:
    row: int
    headings: Row
    body: Mapping[int, Row]

    @cached_property
    def cells(self) -> dict[int, list[str]]:
        """The filled cells below the header, by column."""
        cells: dict[int, list[str]] = {column: [] for column in self.headings}
        for row in self.body.values():
            for column, text in row.items():
                cells.setdefault(column, []).append(text)
        return cells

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
    chosen = {plain(each) or each for each in (hints.name_column, hints.count_column, *hints.shared.values()) if each}

    def likeness(number: int) -> tuple[int, bool, int]:
        cells = grid.rows[number].values()
        names, counts = any(map(heads_names, cells)), any(map(heads_counts, cells))
        known = (names + counts) if len(cells) > 1 else names
        asked = sum((plain(cell) or cell) in chosen for cell in cells)
        return known + asked, all(count_in(cell) is None for cell in cells), len(cells)

    number = max(islice(grid.rows, ROWS_SEARCHED), key=likeness, default=None)
    if number is None or not likeness(number)[0]:
        return None
    return Header(number, grid.rows[number], {below: row for below, row in grid.rows.items() if below > number})


def with_shared(header: Header, hints: Hints) -> tuple[Hints, dict[str, str]]:
    """The hints with those shared columns that this sheet has, and a refusal for each that it lacks."""
    lacks = {
        key: _no_column(header, wanted, f"--{key.replace('_', '-')}")
        for key, wanted in hints.shared.items()
        if not _columns_called(header, wanted) and (key, wanted.lower()) != ("count_column", NO_COLUMN)
    }
    had = {key: wanted for key, wanted in hints.shared.items() if key not in lacks}
    name, count = had.get("name_column", hints.name_column), had.get("count_column", hints.count_column)
    return replace(hints, name_column=name, count_column=count), lacks


def count_column(header: Header, hints: Hints) -> int | None:
    if hints.count_column is not None:
        return (
            None if hints.count_column.lower() == NO_COLUMN else _chosen(header, hints.count_column, "--count-column")
        )
    named = _chosen(header, hints.name_column, "--name-column") if hints.name_column else None
    found = [
        column
        for column, heading in _unclaimed(header, hints).items()
        # `Nombre` is a name in Spanish, and a count in French.
        if column != named and heads_counts(heading) and (header.holds_numbers(column) or not heads_names(heading))
    ]
    doubts = {each: doubt for each in found if (doubt := _other_meaning(header, each))}
    if found and len(doubts) == len(found):
        raise InputError(
            f"{header.shown(found[0])} may count the cards or {doubts[found[0]]}. {_say_which(header, found[0])}"
        )
    one_is_clear = not all(is_vague(header.headings[each]) for each in found)
    found = [each for each in found if not (each in doubts and (one_is_clear or header.numbers_the_rows(each)))]
    if len(found) > 1:
        raise InputError(f"{header.shown(*found)} may each hold the counts. {_choose(header, found[0], 'count')}")
    return next(iter(found), None)


def name_column(header: Header, hints: Hints, count: int | None) -> int:
    if hints.name_column is not None:
        if (named := _chosen(header, hints.name_column, "--name-column")) == count:
            raise InputError(f"{header.shown(named)} cannot hold both the names and the counts.")
        return named
    others = {column: heading for column, heading in _unclaimed(header, hints).items() if column != count}
    found = [column for column, heading in others.items() if heads_names(heading)]
    found = [each for each in found if gist(others[each]) in NAME] or found
    found = _holding_text(header, found) or _likely_names(header, hints, count)
    if not found:
        raise InputError(f"The header in row {header.row} has no column for the cards' names.")
    if len(found) > 1:
        raise InputError(f"{header.shown(*found)} may each hold the names. {_choose(header, found[0], 'name')}")
    return found[0]


def check_no_counts(header: Header, hints: Hints, name: int) -> None:
    """Before each row is taken for one card: are there counts, under a heading that we do not know?"""
    names = header.cells[name]
    if hints.count_column is not None or len(names) > 2 * len(set(names)):
        return
    for column in header.cells:
        heading = header.headings.get(column, "")
        known = column == name or group_headed(heading, hints.groups) or NOT_A_COUNT & set(gist(heading).split()[-1:])
        if not known and header.holds_numbers(column) and not header.numbers_the_rows(column):
            raise InputError(
                f"No column is headed Count, but {header.shown(column)} holds numbers. {_say_which(header, column)}"
            )


def _other_meaning(header: Header, column: int) -> str | None:
    """What else a column with a vague heading, such as Number or Amount, may do."""
    heading = header.headings[column]
    if not is_vague(heading) or not header.cells[column] or header.ends_in_its_total(column):
        return None
    if gist(heading) in NUMBERING and may_be_serials(header.cells[column]):
        return "only number them"
    filled = [each for each in header.headings if each != column and header.cells[each]]
    texts = [each for each in filled if not header.holds_numbers(each) and not mostly_numbers(header.cells[each])]
    texts = [each for each in texts if not set(gist(header.headings[each]).split()) <= REMARKS]
    if len(texts) < 2:  # one holds the names
        return None
    beside = min(texts, key=lambda each: (heads_names(header.headings[each]), abs(each - column)))
    return f"go with {header.shown(beside)}"


def _likely_names(header: Header, hints: Hints, count: int | None) -> list[int]:
    """Where no heading tells. Notes may name a card here and there, and are often blank."""
    rest = [each for each in header.cells if each != count]
    named = {each: sum(bool(card_meant(text, hints.cards)) for text in set(header.cells[each])) for each in rest}
    found = _holding_text(header, _near_the_most(named, 1 / 2))
    return _near_the_most({each: len(header.cells[each]) for each in found}, 3 / 4)


def _near_the_most(scores: Mapping[int, int], share: float) -> list[int]:
    most = max(scores.values(), default=0)
    return [column for column, score in scores.items() if score > share * most or not most]


def _holding_text(header: Header, columns: list[int]) -> list[int]:
    texts = [each for each in columns if header.cells[each] and not header.holds_numbers(each)]
    return [each for each in texts if not mostly_numbers(header.cells[each])] or columns


def _unclaimed(header: Header, hints: Hints) -> Row:
    """A game may have a card column of its own called `amount` or `title`."""
    return {column: heading for column, heading in header.headings.items() if not group_headed(heading, hints.groups)}


def _columns_called(header: Header, wanted: str) -> list[int]:
    found = [column for column, heading in header.headings.items() if heading == wanted.strip()]
    found = found or [column for column, heading in header.headings.items() if plain(heading) == plain(wanted) != ""]
    return found or [column for column in header.cells if letter(column) == wanted]


def _no_column(header: Header, wanted: str, flag: str) -> str:
    return f"There is no column '{wanted}' for {flag}. {suggestion(wanted, header.headings.values())}"


def _chosen(header: Header, wanted: str, flag: str) -> int:
    if not (found := _columns_called(header, wanted)):
        raise InputError(_no_column(header, wanted, flag))
    if len(found) > 1:
        raise InputError(f"{header.shown(*found)} share a heading. Give a letter, as in {flag} {letter(found[0])}.")
    return found[0]


def _choose(header: Header, column: int, what: str) -> str:
    return f"Choose one, as in --{what}-column {_typed(header, column)} (in a study, {what}_column)."


def _say_which(header: Header, column: int) -> str:
    return (
        f"If they are counts, head the column Count or give --count-column {_typed(header, column)}. "
        f"If each row is one card, give --count-column {NO_COLUMN} or add a Count column of ones."
    )


def _typed(header: Header, column: int) -> str:
    heading = header.headings.get(column, "")
    return heading if heading.isalnum() and list(header.headings.values()).count(heading) == 1 else letter(column)
