"""Which columns of a sheet hold what a card costs."""

import re
from collections.abc import Mapping, Sequence

from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.facade import ANY_NUMBER, COUNTS, Game, Option, Value, columns_of, loosely

COST_WORDS = {"cost", "costs", "price", "mana", "cmc", "kosten", "preis", "coût", "prix", "coste", "precio", "custo"}
NO_COST = "none"


def cost_columns(game: Game, asked: Sequence[str]) -> list[str]:
    """The fields that were asked for, or else those whose name or heading is a word for cost. They add up."""
    names = _number_columns(game)
    if not asked:
        return [field for field, known in names.items() if COST_WORDS & set(re.split(r"[\W_]+", " ".join(known)))]
    return list(
        dict.fromkeys(field for each in asked if loosely(each) != NO_COST for field in columns_named(each, game))
    )


def columns_named(text: str, game: Game) -> list[str]:
    """By field or by heading. A column of several resources is a field for each."""
    names = _number_columns(game)
    found = [field for field in names if loosely(field) == loosely(text)]
    if not (found := found or [field for field, known in names.items() if loosely(text) in known]):
        raise InputError(
            f"The cards of {game.about.title} have no column of numbers '{text}'. {suggestion(text, names)}"
        )
    return found


def costs_in(game: Game, options: Mapping[str, Value], columns: Sequence[str]) -> list[float]:
    return [sum(float(str(options.get(f"{field}.{card}", 0))) for field in columns) for card in game.cards]


def cost_values(game: Game, options: Mapping[str, Value], columns: Sequence[str], card: str) -> dict[str, range]:
    """What each of the card's costs might be made."""
    dearest = int(max(costs_in(game, options, columns), default=0))
    found = [each for field in columns if (each := game.options.get(f"{field}.{card}")) and not each.takes]
    ends = {each.name: each.between or ANY_NUMBER for each in found}
    return {name: range(max(low, 0), min(high, highest_to_try(dearest)) + 1) for name, (low, high) in ends.items()}


def highest_to_try(largest: int) -> int:
    """For a cell, given the largest that its column holds."""
    return 3 * largest + 3


def _number_columns(game: Game) -> dict[str, list[str]]:
    """Each field, with the names that it goes by."""
    columns = (each for sheet in reversed(game.declared_sheets) for each in columns_of(sheet.deck.card_class).items())
    headings = {name: each.heading for name, each in columns if not each.find}
    return {
        field: [loosely(name) for name in (field, field.partition(".")[0], headings.get(field.partition(".")[0], ""))]
        for field, option in game.card_columns.items()
        if field not in (COUNTS, *game.decks) and _is_number(option)
    }


def _is_number(option: Option) -> bool:
    return option.between is not None and option.takes is not str
