"""Cards in their sheet's own words: their stats, their rules text, and changes to them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from evenhand.report import words
from evenhand.study import Study, Variant
from evenhand.study.card_texts import CardTexts
from evenhand.study.costs import cost_columns
from evenhand_kernels.facade import COUNTS, Counts, Game, Value, columns_of, counts_in, written

LONGEST_STAT = 24  # letters. A longer cell is rules text


class CardFace(NamedTuple):
    stats: str
    text: str

    def __str__(self) -> str:
        return ". ".join(filter(None, self))


class CardFront(NamedTuple):
    """As it is drawn on the table. A cell is a heading and its text."""

    costs: list[tuple[str, str]]
    stats: list[tuple[str, str]]
    text: str
    picture: str = ""


def faces_of(study: Study) -> dict[str, CardFace]:
    faces = {}
    for card, cells in _printed(study, study.baseline).items():
        stats, text = _stats_and_text(cells)
        faces[card] = CardFace(", ".join(" ".join(each).strip() for each in stats), text)
    return {card: face for card, face in faces.items() if any(face)}


def fronts_of(study: Study, variant: Variant) -> dict[str, CardFront]:
    fields = {field.partition(".")[0] for field in cost_columns(variant.game, study.cards.cost)}
    headings, fronts = {next(_headings(variant.game, field), field) for field in fields}, {}
    for card, cells in _printed(study, variant).items():
        costs = [(heading, str(cell or 0)) for heading, cell in cells.items() if heading in headings]
        fronts[card] = CardFront(costs, *_stats_and_text({h: cell for h, cell in cells.items() if h not in headings}))
    return fronts


def _printed(study: Study, variant: Variant) -> dict[str, dict[str, object]]:
    """By card and heading. Only the cells that the rules use, as a report may be sent to others."""
    game, options = variant.game, variant.options
    texts = CardTexts.of(game, study.sheets if game.sheets == study.game.sheets else ())
    found: dict[str, dict[str, object]] = {}
    for sheet in game.declared_sheets:
        columns = {name: each for name, each in columns_of(sheet.deck.card_class).items() if not each.is_a_deck}
        for card, row in sheet.cells_with(options).items():
            read = {heading: text for heading, text in texts.cells.get(card, {}).items() if heading in texts.fields}
            cells: dict[str, object] = {}
            for name, each in columns.items():
                value, saved = (_cell(own, name, each.type) for own in (row, sheet.cells[card]))
                if not each.find and each.heading not in read:
                    cells[each.heading] = value
                elif value != saved:  # so the text is out of date
                    cells[f"{words.spelt(name)} now"] = str(value)
                elif not read:
                    cells[words.spelt(name)] = value
            found[sheet.labels[card]] = cells | read
    for card in () if game.declared_sheets else game.cards:
        found[card] = {field: options.get(f"{field}.{card}", "") for field in game.card_columns if field != COUNTS}
    return found


def _cell(row: Mapping[str, Value], name: str, kind: type) -> Value:
    return ", ".join(f"{n} {word}" for word, n in counts_in(row, name).items() if n) if kind is Counts else row[name]


def change_in_words(game: Game, name: str, old: Value, new: Value) -> str:
    """Such as "raise Gilded Champion's Cost to 4"."""
    option = game.options[name]
    verb = "change" if type(new) not in (int, float) else "raise" if float(str(new)) > float(str(old)) else "lower"
    if option.member is None or option.field not in game.card_columns:
        return f"change {name} from {written(old)} to {written(new)}"
    if option.field in (COUNTS, *game.decks):
        where = "" if option.field == COUNTS else f" in {words.who('deck', option.field)}"
        return f"{verb} the copies of {option.member}{where} to {written(new)}"
    return f"{verb} {option.member}'s {next(_headings(game, option.field), option.field)} to {written(new)}"


def changes_in_words(game: Game, before: Mapping[str, Value], changes: Mapping[str, Value], most: int = 100) -> str:
    parts = [change_in_words(game, name, before[name], value) for name, value in changes.items()]
    verbs = ["", *(part.partition(" ")[0] for part in parts)]
    return words.listed(
        [part.removeprefix("change " * (verb == "change")) for part, verb in zip(parts, verbs, strict=False)], most
    )


def _headings(game: Game, field: str) -> Iterator[str]:
    name, _, resource = field.partition(".")
    for sheet in game.declared_sheets:
        if column := columns_of(sheet.deck.card_class).get(name):
            part = name if column.find else resource
            yield column.heading + f" ({part})" * bool(part)


def _stats_and_text(cells: Mapping[str, object]) -> tuple[list[tuple[str, str]], str]:
    filled = {heading: " ".join(str(cell).split()) for heading, cell in cells.items() if cell}
    text = [cell for cell in filled.values() if len(cell) > LONGEST_STAT or cell.endswith(".")]
    stats = [(heading, "" if cells[heading] is True else cell) for heading, cell in filled.items() if cell not in text]
    return stats, " ".join(text)
