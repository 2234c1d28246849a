"""Writes a study, and a deck, so that they read back the same."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomli_w

from evenhand.sheets.columns import OUR_COUNTS, OUR_NAMES
from evenhand.sheets.editing import csv_text
from evenhand.sheets.values import text_of
from evenhand.study.card_fields import own_heading
from evenhand.study.copying import game_copy
from evenhand.study.deck_options import card_groups, count_options
from evenhand.study.model import Study
from evenhand.study.paths import discreet_path_from, path_from
from evenhand.study.recipe import Changes
from evenhand.study.targets import STUDY_FILE
from evenhand_kernels.facade import (
    COUNTS,
    NAME,
    Card,
    Cells,
    Counts,
    Game,
    Learning,
    Value,
    are_alike,
    columns_of,
    counts_in,
    written,
)

GAME_FOLDER = "game"


def study_files(study: Study, folder: Path, copies: bool = True) -> dict[str, bytes]:
    """`study.toml` and all the files that it needs, by their paths within `folder`, the report's.

    Without `copies`, it names a designer's game where that lies.
    """
    if study.stored:
        run = discreet_path_from(folder, study.stored)
        keys: dict[str, Any] = {"game": run, "games": sum(study.baseline.games.values())}
        given = {name: getattr(study, name) for name in ("title", "tolerance", "target_win_rate")}
        keys |= {name: value for name, value in given.items() if value not in (None, "")}
        return {STUDY_FILE: tomli_w.dumps(keys).encode()}
    assert study.recipe, "only a study that was loaded can be written"
    recipe, seating = study.recipe, study.recipe.seating
    files: dict[str, bytes] = {}
    homes: dict[Path, str] = {}

    def name_of(game: Game) -> str:
        if game.path and not copies:
            return path_from(folder, game.path)
        if game.path and game.path not in homes:
            home = f"{GAME_FOLDER}-{len(homes) + 1}" if homes else GAME_FOLDER
            copy = game_copy(game)
            homes[game.path] = f"{home}/{copy.main}"
            files.update({f"{home}/{name}": content for name, content in copy.files.items()})
        return homes[game.path] if game.path else game.id

    def variant_keys(changes: Changes) -> dict[str, object]:
        other = changes.cards if changes.cards and changes.cards.target != recipe.game.target else None
        sheets = sheets_of(changes.cards, changes.replaced) if changes.cards else {}
        return {**({"game": name_of(other)} if other else {}), **sheets, **changes.options}

    def sheets_of(game: Game, numbers: Collection[int] | None = None) -> dict[str, object]:
        cells = {name: each.default_for(0) for name, each in game.options.items() if each.member}
        tables = []
        for number in sorted(numbers or (range(len(game.sheets)) if copies else _replaced(game))):
            file = f"decks/cards-{sum(name.startswith('decks/') for name in files) + 1}.csv"
            files[file] = deck_sheet(game, cells, number).encode()
            if len(game.sheets) == 1:
                return {"sheet": file}
            tables.append({"file": file, "replaces": game.declared_sheets[number].name})
        return {"sheet": tables} if tables else {}

    def weights_of(old: Learning | None) -> str:
        """What a bot knew of earlier rules. Without it, the bot would learn other habits, and give other figures."""
        file = f"learned/bot-{sum(name.startswith('learned/') for name in files) + 1}.npz" if old else ""
        files.update({file: old.to_bytes()} if old else {})
        return file

    named: dict[str, object] = {recipe.baseline_name: {}} if recipe.baseline_name else {}
    keys = {
        "game": name_of(recipe.game),
        "title": study.title,
        **sheets_of(recipe.game),
        "bots": seating.bots,
        "baseline_bots": seating.baseline_bots or None,
        "verdicts": "strongest" if seating.strongest_decides else None,
        "games": seating.games,
        "variant_games": seating.variant_games,
        **{
            name: getattr(study, name)
            for name in ("precision", "seed", "tolerance", "target_win_rate", "seconds_per_turn")
        },
        "playtests": study.playtests and f"playtests/{study.playtests.path.name}",
        "stages": False if not seating.stages and any(bots.learns for bots in study.baseline.games) else None,
        "set": recipe.baseline or None,
        "vary": recipe.vary or None,
        "variants": named | {name: variant_keys(each) for name, each in recipe.variants.items()} or None,
        "learned_from": {str(bot): weights_of(old) for bot, old in study.learned_from.items() if copies} or None,
        "skill": seating.skill and seating.skill.model_dump(exclude_defaults=True),
        "deep": seating.deep.model_dump(exclude_defaults=True) or None,
        "cards": study.cards.model_dump(exclude_defaults=True) or None,
        "tune": {name: value for name, value in asdict(study.tune).items() if value} or None,
    }
    files |= {keys["playtests"]: study.playtests.content} if study.playtests else {}
    return {STUDY_FILE: tomli_w.dumps({key: each for key, each in keys.items() if each is not None}).encode(), **files}


def _replaced(game: Game) -> list[int]:
    """The sheets that are not as the game's own file reads them."""
    if not game.declared_sheets:
        return [0] if game.deck_flags else []
    return [
        number for number, each in enumerate(game.declared_sheets) if not are_alike(each.deck.saved_cells, each.cells)
    ]


def deck_sheet(game: Game, options: Mapping[str, Value], number: int = 0) -> str:
    """A CSV of the cards of one sheet, with their counts and their other options. `options` holds every option."""
    if game.declared_sheets:
        declared = game.declared_sheets[number]
        return own_columns(declared.deck.card_class, declared.cells_with(options))
    counts, others = card_groups(game)
    rows = [["name", "count", *others]]
    for name, count in count_options(counts).items():
        cells = [options[group[count.member].name] if count.member in group else "" for group in others.values()]
        rows.append(list(map(written, (name, options[count.name], *cells))))
    return csv_text(rows)


def own_columns(card_class: type[Card], cards: Cells) -> str:
    """It holds each field's very value, so it reads the same whatever becomes of the game's headings and patterns."""
    columns = columns_of(card_class)
    rows = [[OUR_NAMES, OUR_COUNTS, *map(own_heading, columns)]]
    for card, row in cards.items():
        cells = (counts_in(row, name) if each.type is Counts else row[name] for name, each in columns.items())
        rows.append(list(map(text_of, (row.get(NAME, card), row[COUNTS], *cells))))
    return csv_text(rows)
