"""A game that is written in ordinary Python: lowered if it can be, and else plain."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from evenhand_kernels.core.contract import About
from evenhand_kernels.core.names import Names
from evenhand_kernels.core.options import Option, Value
from evenhand_kernels.core.rule import Rule, source_digest
from evenhand_kernels.engine.game import Game, PlainRules
from evenhand_kernels.engine.match import Match
from evenhand_kernels.errors import InputError
from evenhand_kernels.language.decks import Build
from evenhand_kernels.language.definition import Definition
from evenhand_kernels.language.sheets import (
    NAME_THE_SHEET,
    NOT_IN_A_SHEET,
    Cells,
    are_alike,
    checked_cells,
    column_options,
)
from evenhand_kernels.language.spelling import misspellings
from evenhand_kernels.lowering.program import Program, lower
from evenhand_kernels.lowering.runtime.slots import Machine
from evenhand_kernels.lowering.types import Unsupported
from evenhand_kernels.model.description import DeclaredSheet
from evenhand_kernels.model.fingerprint import digest
from evenhand_kernels.model.layout import is_a_stored_name
from evenhand_kernels.model.reading import TAG
from evenhand_kernels.model.source import Place
from evenhand_kernels.python_games.compiled import Lowered


@dataclass(frozen=True, eq=False, kw_only=True)
class PythonGame(Game):
    definition: Definition
    program: Program | None
    source_digest: str
    reload: Callable[[Mapping[int, Cells]], "PythonGame"] | None = None  # with other cells, by `Deck.number`
    original: "PythonGame | None" = None  # of a game that was loaded again for other values of its options

    @cached_property
    def compiled(self) -> Lowered | None:
        return Lowered(self, self.program) if self.program else None

    def plain(self, match: Match) -> PlainRules:
        from evenhand_kernels.python_games.plain import PlainPython  # which needs this class

        return PlainPython(self, match)

    @property
    def main_rule(self) -> Rule:
        return self.definition.game_class.play

    @property
    def tallied_verbs(self) -> Sequence[str]:
        return self.program.tallied if self.program else self.definition.card_verbs

    def identity(self, values: Mapping[str, Value]) -> str:
        return digest(self.source_digest, self.definition.data_at_the_start(values))

    def try_options(self, values: Mapping[str, Value]) -> None:
        if self.compiled:
            self.compiled.rules_for(values)
        else:
            self.definition.game_before_play(values)

    def tokens(self, values: Mapping[str, Value]) -> set[int]:
        from evenhand_kernels.python_games.building import tokens_in  # which needs this class

        return tokens_in(self, values)

    def deck_limits(self, values: Mapping[str, Value]) -> dict[Build, list[int]]:
        from evenhand_kernels.python_games.building import deck_limits

        return deck_limits(self, values)

    def option_named(self, name: str) -> Option:
        if name not in self.options and (card := name.partition(".")[2]) in self.listed_cards:
            raise InputError(f"{name} cannot be changed, as {card} is {NOT_IN_A_SHEET}")
        return super().option_named(name)

    def changes_in(self, values: Mapping[str, Value]) -> dict[str, Value]:
        return self.original.changes_in(values) if self.original else super().changes_in(values)

    def with_cards(self, *sheets: Mapping[str, Mapping[str, object]], deck_flags: tuple[str, ...] = ()) -> "PythonGame":
        definition = self.definition
        cells = [checked_cells(deck.card_class, sheet) for deck, sheet in zip(definition.decks, sheets, strict=False)]
        cells += self.sheets[len(cells) :]
        if not (edited := [number for number, sheet in enumerate(cells) if not are_alike(sheet, self.sheets[number])]):
            return self
        if self.reload and any(definition.is_fixed[number] for number in edited):
            changed = self.reload({deck.number: sheet for deck, sheet in zip(definition.decks, cells, strict=True)})
            if list(changed.sheets) != cells:
                raise InputError(f"With these cards, {self.about.title} uses only a part of a sheet. {NAME_THE_SHEET}")
        else:
            changed = python_game(Definition(definition.game_class, definition.sources, cells), self.id, self.path)
        return replace(changed, deck_flags=deck_flags, files=self.files, reload=self.reload)

    def for_options(self, values: Mapping[str, Value]) -> "PythonGame":
        """What its file works out from a sheet as it loads follows a changed cell only if it is loaded again."""
        if not (self.reload and any(self.definition.is_fixed)):
            return self
        both = zip(self.declared_sheets, self.definition.is_fixed, strict=True)
        sheets = [sheet.cells_with(values) if is_fixed else sheet.cells for sheet, is_fixed in both]
        if sheets == self.sheets:
            return self
        return self.original.for_options(values) if self.original else _loaded_again(self, json.dumps(sheets))

    def __getstate__(self) -> dict[str, Any]:
        """For another process, which plays the game but does not load it again."""
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"reload": None, "original": None}


@lru_cache(maxsize=64)
def _loaded_again(game: PythonGame, sheets: str) -> PythonGame:
    """The sheets come as JSON, which can be a key."""
    again = game.with_cards(*json.loads(sheets), deck_flags=game.deck_flags)
    if again.cards.keys() != game.cards.keys() or _own_defaults(again) != _own_defaults(game):
        raise InputError(
            f"As its file loads, {game.about.title} works out other cards or options from the cells that are changed. "
            "Make the change in a copy of the sheet, and give that with --deck."
        )
    return replace(again, original=game)


def _own_defaults(game: PythonGame) -> dict[str, list[Value]]:
    own = (each for each in game.options.values() if each.field not in game.card_columns)
    return {each.name: list(map(each.default_for, game.player_counts)) for each in own}


def python_game(definition: Definition, game_id: str, path: Path | None) -> PythonGame:
    for name in definition.counters:
        if hasattr(Machine, name):
            raise InputError(f"'{name}' is a name that stored results use. Give the counter another.")
    program, slowness = _lowered(definition)
    remarks = [f"{Place(file, line)}\n{text}" for file, line, text in misspellings(definition.flow, definition.verbs)]
    code, files = [source_digest(Path(each.file)) for each in definition.sources], definition.sources[0].names.get(TAG)
    # Plain Python may keep its data where nothing can describe it.
    data_files = files.fix_data() if files is not None and not program else []
    cells = dict(
        zip(definition.names_as_written, (row for each in definition.sheets for row in each.values()), strict=False)
    )
    sheets = list(map(DeclaredSheet, definition.sheet_names, definition.decks, definition.sheets, definition.labels))
    return PythonGame(
        id=game_id,
        path=path,
        about=_about(definition),
        options=definition.options,
        counters=definition.counters,
        seat_counters=definition.seat_counters,
        tallies=_tallies(program.tallied if program else definition.card_verbs, definition.counters),
        marks_rounds=definition.marks_rounds,
        strategies=list(definition.strategies),
        warnings=[*remarks, slowness] if slowness else remarks,
        unmet_need=slowness and f"a game that is compiled. {slowness}",
        cards={name: cells.get(name, {}) for name in definition.card_names},
        cards_as_written=definition.names_as_written,
        card_columns={
            name: column for each in sheets for name, column in column_options(each.deck.card_class, each.cells).items()
        },
        card_verbs=definition.card_verbs,
        tells_cards=True,
        decks=definition.dealt_decks,
        sheets=definition.sheets,
        declared_sheets=sheets,
        names_starter=definition.names_starter,
        has_scenarios=True,
        definition=definition,
        program=program,
        source_digest=digest(code, definition.data, data_files, definition.card_names),
    )


def _lowered(definition: Definition) -> tuple[Program | None, str]:
    """The program, or else the warning that there is none."""
    players = definition.seats.option.default_for(0)
    assert isinstance(players, int)
    try:
        return lower(definition, {name: each.default_for(players) for name, each in definition.options.items()}), ""
    except Unsupported as refusal:
        return None, _slowness(definition, [refusal])
    except ExceptionGroup as refusals:
        return None, _slowness(definition, refusals.exceptions)
    except ValueError as refusal:
        raise InputError(f"{definition.title} cannot be played with these options: {refusal}") from None


def _slowness(definition: Definition, refusals: Sequence[Any]) -> str:
    heading = definition.sources[0].file, definition.line
    changes = "\n\n".join(f"{Place(*each.place or heading)}\n{each}" for each in refusals)
    slow = f"{definition.title} plays as plain Python, hundreds of times slower, with no search or learning."
    several = f"these {len(refusals)} lines.\n\n" if len(refusals) > 1 else ""
    return f"{slow} For speed, change {several}{changes}"


def _about(definition: Definition) -> About:
    game_class, outline = definition.game_class, definition.outline
    assumptions = game_class.assumptions
    return About(
        title=definition.title,
        summary=definition.summary,
        credit=game_class.credit,
        assumptions=[assumptions] if isinstance(assumptions, str) else list(assumptions),
        low_score_wins=game_class.low_score_wins,
        cooperative=game_class.cooperative,
        ends=_names(outline.ends),
        tie_breaks=_names(outline.tie_breaks),
        roles=_names(outline.roles),
        teams=_names(outline.teams),
        kinds=_names(definition.kinds_of_move),
    )


def _names(words: Sequence[str]) -> Names:
    return Names(**{word: word for word in words})


def _tallies(verbs: Sequence[str], counters: Collection[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for verb in verbs:
        name = re.sub(r"\W+", "_", verb.casefold()).strip("_")
        while not name or name in found or name in counters or is_a_stored_name(name):
            name = f"chose_{name}"
        found[name] = f"chosen to {verb}"
    return found
