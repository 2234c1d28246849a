"""Finds the columns that hold names and counts."""

from collections.abc import Mapping
from dataclasses import replace

from evenhand.sheets.cells import Row, letter, may_be_serials, mostly_numbers
from evenhand.sheets.headers import Header, Hints
from evenhand.sheets.words import (
    NAME,
    NOT_A_COUNT,
    NUMBERING,
    REMARKS,
    card_meant,
    gist,
    group_headed,
    heads_counts,
    heads_names,
    is_vague,
    plain,
)
from evenhand_kernels.errors import InputError, suggestion

NO_COLUMN = "none"
NOT_USED = "(not used)"  # in the heading of a column that would else be asked about
OUR_NAMES, OUR_COUNTS = "card.name", "card.copies"


def with_shared(header: Header, hints: Hints) -> tuple[Hints, dict[str, str]]:
    """The hints with those shared columns that this sheet has, and a refusal for each that it lacks."""
    lacks = {
        key: _no_column(header, hints, wanted, key)
        for key, wanted in hints.shared.items()
        if not header.called(wanted) and (key, wanted.lower()) != ("count_column", NO_COLUMN)
    }
    had = {key: wanted for key, wanted in hints.shared.items() if key not in lacks}
    name, count = had.get("name_column", hints.name_column), had.get("count_column", hints.count_column)
    # A sheet that we wrote or added to says where these are, whatever the game says of its own.
    name = OUR_NAMES if OUR_NAMES in header.headings.values() else name
    count = OUR_COUNTS if OUR_COUNTS in header.headings.values() else count
    return replace(hints, name_column=name, count_column=count), lacks


def count_column(header: Header, hints: Hints) -> int | None:
    if hints.count_column is not None and hints.count_column.lower() != NO_COLUMN:
        return _chosen(header, hints, hints.count_column, "count_column")
    if hints.count_column is not None:
        _check_no_counts_were_added(header, hints)
        return None
    named = _chosen(header, hints, hints.name_column, "name_column") if hints.name_column else None
    found = [
        column
        for column, heading in _unclaimed(header, hints).items()
        # `Nombre` is a name in Spanish, and a count in French.
        if column != named and heads_counts(heading) and (header.holds_numbers(column) or not heads_names(heading))
    ]
    found = [each for each in found if not hints.has_decks or "deck" not in plain(header.headings[each])]
    doubts = {each: doubt for each in found if (doubt := _other_meaning(header, each))}
    if found and len(doubts) == len(found):
        raise InputError(
            f"{header.shown(found[0])} may count the cards or {doubts[found[0]]}. {_say_which(header, hints, found[0])}"
        )
    one_is_clear = not all(is_vague(header.headings[each]) for each in found)
    found = [each for each in found if not (each in doubts and (one_is_clear or header.numbers_the_rows(each)))]
    if len(found) > 1:
        raise InputError(
            f"{header.shown(*found)} may each hold the counts. {_choose(header, hints, found[0], 'count_column')}"
        )
    return next(iter(found), None)


def name_column(header: Header, hints: Hints, count: int | None) -> int:
    if hints.name_column is not None:
        if (named := _chosen(header, hints, hints.name_column, "name_column")) == count:
            raise InputError(f"{header.shown(named)} cannot hold both the names and the counts.")
        return named
    others = {column: heading for column, heading in _unclaimed(header, hints).items() if column != count}
    found = [column for column, heading in others.items() if heads_names(heading)]
    found = [each for each in found if gist(others[each]) in NAME] or found
    found = found or [each for each, text in header.headings.items() if hints.headings and gist(text) in NAME]
    found = _holding_text(header, found) or _likely_names(header, hints, count)
    if len(found) > 1 and (stats := _claimed(header, hints)) & set(found):
        found = [each for each in found if each not in stats and not mostly_numbers(header.cells[each])]
    if not found:
        raise InputError(
            f"The header in row {header.row} has no column for the cards' names. "
            f"Add one that is headed Name, or give {hints.saying('name_column')}."
        )
    if len(found) > 1:
        raise InputError(
            f"{header.shown(*found)} may each hold the names. {_choose(header, hints, found[0], 'name_column')}"
        )
    return found[0]


def check_no_counts(header: Header, hints: Hints, name: int) -> None:
    """Before each row is taken for one card: are there counts, under a heading that we do not know?"""
    names = header.cells[name]
    if hints.count_column is not None or hints.has_decks or len(names) > 2 * len(set(names)):
        return
    for column in header.cells:
        heading = header.headings.get(column, "")
        known = column in (name, *_claimed(header, hints)) or NOT_A_COUNT & set(gist(heading).split()[-1:])
        if not known and header.holds_numbers(column) and not header.numbers_the_rows(column):
            raise InputError(
                f"No column is headed Count, but {header.shown(column)} holds numbers. "
                f"{_say_which(header, hints, column)}"
            )


def _check_no_counts_were_added(header: Header, hints: Hints) -> None:
    """A game may say that each row is one card, and its sheet gain counts later."""
    if not (hints.in_game or hints.has_games_counts):
        return
    for column, heading in _unclaimed(header, hints).items():
        is_clear = heads_counts(heading) and not is_vague(heading) and NOT_USED not in heading.casefold()
        if is_clear and header.holds_numbers(column) and set(header.cells[column]) != {"1"}:
            raise InputError(
                f"The game says that each row is one card, but {header.shown(column)} holds counts. Give "
                f"{hints.saying('count_column', _typed(header, column))}, or add {NOT_USED} to its heading."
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
    claimed = _claimed(header, hints)
    return {column: heading for column, heading in header.headings.items() if column not in claimed}


def _claimed(header: Header, hints: Hints) -> set[int]:
    read = {column for wanted in hints.headings for column in header.called(wanted)}
    return read | {column for column, heading in header.headings.items() if group_headed(heading, hints.groups)}


def _no_column(header: Header, hints: Hints, wanted: str, key: str) -> str:
    return f"There is no column '{wanted}' for {hints.saying(key)}. {suggestion(wanted, header.headings.values())}"


def _chosen(header: Header, hints: Hints, wanted: str, key: str) -> int:
    if not (found := header.called(wanted)):
        raise InputError(_no_column(header, hints, wanted, key))
    if len(found) > 1:
        raise InputError(
            f"{header.shown(*found)} share a heading. Give a letter, as in {hints.saying(key, letter(found[0]))}."
        )
    return found[0]


def _choose(header: Header, hints: Hints, column: int, key: str) -> str:
    return f"Choose one, as in {hints.saying(key, _typed(header, column))}{hints.or_in_a_study(key)}."


def _say_which(header: Header, hints: Hints, column: int) -> str:
    return (
        f"If they are counts, head the column Count or give {hints.saying('count_column', _typed(header, column))}. "
        f"If each row is one card, give {hints.saying('count_column', NO_COLUMN)} or add a Count column of ones."
    )


def _typed(header: Header, column: int) -> str:
    heading = header.headings.get(column, "")
    return heading if heading.isalnum() and list(header.headings.values()).count(heading) == 1 else letter(column)
