"""Writes a study, and a deck, so that they read back the same."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomli_w

from evenhand.study.card_fields import own_heading
from evenhand.study.decks import card_groups, count_options
from evenhand.study.model import Study
from evenhand.study.sheets.columns import OUR_COUNTS, OUR_NAMES
from evenhand.study.sheets.editing import csv_text
from evenhand.study.sheets.values import text_of
from evenhand.study.targets import STUDY_FILE
from evenhand_kernels.facade import COUNTS, NAME, Counts, Game, PythonGame, Value, columns_of, counts_in, written


def study_files(study: Study, folder: Path) -> dict[str, str]:
    """`study.toml` and the card lists that it names, by their paths within `folder`, the report's."""
    assert study.recipe, "only a study that was loaded can be written"
    recipe, seating = study.recipe, study.recipe.seating
    sheets: dict[str, str] = {}

    def sheet_of(game: Game | None) -> dict[str, str]:
        if game is None or not game.sheet_cards:
            return {}
        name = f"decks/cards-{len(sheets) + 1}.csv"
        sheets[name] = deck_sheet(
            game, {name: each.default_for(0) for name, each in game.options.items() if each.member}
        )
        return {"sheet": name}

    named: dict[str, object] = {recipe.baseline_name: {}} if recipe.baseline_name else {}
    keys: dict[str, Any] = {
        "game": path_from(folder, recipe.game.path) if recipe.game.path else recipe.game.id,
        "title": study.title,
        **sheet_of(recipe.game),
        "bots": seating.bots,
        "games": seating.games,
        "variant_games": seating.variant_games,
        **{
            name: getattr(study, name)
            for name in ("precision", "seed", "tolerance", "target_win_rate", "seconds_per_turn")
        },
        "stages": False if not seating.stages and any(bots.learns for bots in study.baseline.games) else None,
        "set": recipe.baseline or None,
        "vary": recipe.vary or None,
        "variants": named | {name: {**sheet_of(each.cards), **each.options} for name, each in recipe.variants.items()}
        or None,
        "skill": seating.skill and seating.skill.model_dump(exclude_defaults=True),
        "deep": seating.deep.model_dump(exclude_defaults=True) or None,
        "cards": study.cards.model_dump(exclude_defaults=True) or None,
        "tune": {name: value for name, value in asdict(study.tune).items() if value} or None,
    }
    return {STUDY_FILE: tomli_w.dumps({key: value for key, value in keys.items() if value is not None}), **sheets}


def deck_sheet(game: Game, options: Mapping[str, Value]) -> str:
    """A CSV of the game's cards, with their counts and their other options. `options` holds every option."""
    if isinstance(game, PythonGame) and game.sheet_cards:
        return _class_sheet(game, options)
    counts, others = card_groups(game)
    rows = [["name", "count", *others]]
    for name, count in count_options(counts).items():
        cells = [options[group[count.member].name] if count.member in group else "" for group in others.values()]
        rows.append(list(map(written, (name, options[count.name], *cells))))
    return csv_text(rows)


def _class_sheet(game: PythonGame, options: Mapping[str, Value]) -> str:
    """It holds each field's very value, so it reads the same whatever becomes of the game's headings and patterns."""
    columns = columns_of(game.definition.decks[0].card_class)
    rows = [[OUR_NAMES, OUR_COUNTS, *map(own_heading, columns)]]
    for card, row in game.definition.cells(0, options).items():
        cells = (counts_in(row, name) if each.type is Counts else row[name] for name, each in columns.items())
        rows.append(list(map(text_of, (row.get(NAME, card), row[COUNTS], *cells))))
    return csv_text(rows)


def path_from(folder: Path, file: Path) -> str:
    """Relative, so that a project can be moved; but whole where the two are in no one folder, as on two drives."""
    folder = Path(os.path.realpath(folder))
    together = folder.parts[:2] == file.parts[:2]
    return Path(os.path.relpath(file, folder) if together else file).as_posix()
