"""Cards in their sheet's own words: their stats, their rules text, and changes to them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from evenhand.report import words
from evenhand.study import Study
from evenhand.study.card_texts import CardTexts
from evenhand_kernels.facade import COUNTS, Counts, Game, Value, columns_of, counts_in, written

LONGEST_STAT = 24  # letters. A longer cell is rules text


class CardFace(NamedTuple):
    stats: str
    text: str

    def __str__(self) -> str:
        return ". ".join(filter(None, self))


def faces_of(study: Study) -> dict[str, CardFace]:
    """Only of the cells that the rules use, as a report may be sent to others."""
    texts, options = CardTexts.of(study.game, study.sheets), study.baseline.options
    found = {}
    for sheet in study.game.declared_sheets:
        columns = {name: each for name, each in columns_of(sheet.deck.card_class).items() if not each.is_a_deck}
        for card, row in sheet.cells_with(options).items():
            read = {heading: text for heading, text in texts.cells.get(card, {}).items() if heading in texts.fields}
            cells = {
                each.heading: ", ".join(f"{n} {word}" for word, n in counts_in(row, name).items() if n)
                if each.type is Counts
                else row[name]
                for name, each in columns.items()
                if not each.find and each.heading not in read
            }
            found[sheet.labels[card]] = _face(cells | read)
    for card in () if study.game.declared_sheets else study.game.cards:
        fields = (field for field in study.game.card_columns if field != COUNTS)
        found[card] = _face({field: options.get(f"{field}.{card}", "") for field in fields})
    return {card: face for card, face in found.items() if any(face)}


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


def _face(cells: Mapping[str, object]) -> CardFace:
    filled = {heading: " ".join(str(cell).split()) for heading, cell in cells.items() if cell}
    text = [cell for cell in filled.values() if len(cell) > LONGEST_STAT or cell.endswith(".")]
    stats = (head if cells[head] is True else f"{head} {cell}" for head, cell in filled.items() if cell not in text)
    return CardFace(", ".join(stats), " ".join(text))
