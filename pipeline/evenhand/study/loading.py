"""From a target and the flags to a study that is ready to play."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from evenhand.sheets import Sheet
from evenhand.sheets.files import MEGABYTE, blaming, read_bytes
from evenhand.sheets.playtests import Playtests
from evenhand.study.changes import check_size, read_set, read_vary
from evenhand.study.costs import cost_columns
from evenhand.study.decks import Decks, Placed
from evenhand.study.model import BASELINE, Origin, Study, Tune, Variant
from evenhand.study.naming import REPORT_MANIFEST, folder_name, unused_name
from evenhand.study.overrides import DECK, NO_FLAGS, Overrides, tab_choices, with_settings
from evenhand.study.pairs import read_pair
from evenhand.study.paths import beside
from evenhand.study.recipe import Changes, Recipe, Seating
from evenhand.study.schema import SheetKeys, StudyKeys, WithSheet, checked
from evenhand.study.targets import Target, find_target, game_named, run_description
from evenhand.study.variants import cross
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import (
    RANDOM,
    Bot,
    DamagedWeights,
    Game,
    Learning,
    Value,
    assignments,
    stored_line_up,
    written,
)

LONGEST_TITLE_NOTE = 80
LARGEST_WEIGHTS = 500 * MEGABYTE
FOR_STORED_ROWS = ("games", "tolerance", "target_win_rate", "name")
ONLY_ROWS = "needs a game to play, and a run's folder holds only rows. Report or export it as it is."

log = logging.getLogger("evenhand")


def load_study(target: str | Path, flags: Overrides = NO_FLAGS, loader: "type[Loader] | None" = None) -> Study:
    """The study of a game's id, a game's file, a study's file or a report's folder, with the flags on top."""
    found = find_target(target)
    return _stored_study(found, flags) if found.run else (loader or Loader)(found, flags).study()


def _stored_study(target: Target, flags: Overrides) -> Study:
    assert target.run
    if given := [name for name, value in flags.given.items() if value and name not in FOR_STORED_ROWS]:
        raise InputError(f"--{given[0].replace('_', '-')} {ONLY_ROWS}")
    keys, run = with_settings(target.keys, flags), run_description(target.run)
    games = keys.games if isinstance(keys.games, int) else run["games"]
    variant = Variant(BASELINE, target.game, run["options"], None, {stored_line_up(run["bots"]): games})
    return Study(
        name=folder_name(flags.name or target.name),
        title=keys.title or f"{target.game.about.title}: a stored run",
        variants=(variant,),
        seed=run["seed"],
        tolerance=keys.tolerance,
        target_win_rate=keys.target_win_rate,
        stored=target.run,
        origin=Origin(target.source, named=bool(flags.name)),
    )


class Loader:
    """A command that asks for more than its target's study overrides some of the public methods."""

    def __init__(self, target: Target, flags: Overrides) -> None:
        self.target, self.flags = target, flags
        self.keys = self.keys_with_flags()
        self.decks = Decks(target.game, flags)
        self.files = self.decks.given()
        self.other_receipts: list[Sheet] = []
        self.baseline_deck = self.deck_of_the_baseline()
        # This is how a report's study keeps the name of its first deck.
        self.kept_name = next(
            (name for name, own in self.keys.variants.items() if name.startswith(DECK) and not own), None
        )
        check_size(len(self.keys.variants) + len(self.files))

        given = self.files[self.baseline_deck] if self.baseline_deck else {}
        with blaming(target.file):
            own = self.decks.placed(self.keys.sheet, target.folder)
            sheet = self.decks.read_for_the_baseline({number: own[number] for number in own if number not in given})
        deck = self.decks.read_for_the_baseline(given)
        self.game = self.decks.own_game()
        self.sheets = self.decks.of_the_baseline()
        for warning in self.game.warnings:
            log.warning("%s", warning)
        with self._blaming("[set]"):
            stated = read_set(self.keys.set, self.game)
        with blaming("--set"):
            self.pinned = read_set(flags.set, self.game)
        with blaming("--vary"):
            self.varied = read_vary(flags.vary, self.game)
        self.stated = stated | self.pinned
        self.baseline = sheet.then(Changes(stated)).then(deck).then(Changes(self.pinned)).options

    def study(self) -> Study:
        keys, game = self.keys, self.game
        vary = self._vary()
        named = self.variants(vary)
        games = [game, *(each.cards for each in named.values() if each.cards)]
        for warning in dict.fromkeys(text for each in games for text in each.warnings if text not in game.warnings):
            log.warning("In a variant: %s", warning)
        seating = self.seating(games)
        recipe = Recipe(game, self.baseline, named, vary, seating, self._baseline_name(named))
        self.decks.check_choices_used()
        cost_columns(self.game, keys.cards.cost)
        for text in keys.cards.pairs:
            read_pair(text, self.game)
        with blaming(self.target.file):
            variants = cross(recipe, precise=keys.precision is not None)
        if keys.target_win_rate is not None and not any(game.layout(each.players).one_side for each in variants):
            raise InputError(
                f"A target win rate is for co-operative and solo games, and {game.about.title} is neither."
            )
        asked = {name: repr(value) for name, value in self.asked().items()}
        return Study(
            name=folder_name(self.flags.name) if self.flags.name else self._name(),
            title=self._title(),
            variants=variants,
            seed=keys.seed,
            tolerance=keys.tolerance,
            precision=keys.precision,
            seconds_per_turn=keys.seconds_per_turn,
            target_win_rate=keys.target_win_rate,
            tune=Tune(**dict(keys.tune)),
            cards=keys.cards,
            playtests=self._playtests(variants[0].players),
            receipts=(*self.decks.receipts, *self.other_receipts),
            sheets=self.sheets,
            recipe=recipe,
            learned_from=self._learned_from(),
            origin=Origin(self.target.source, asked, named=bool(self.flags.name)),
        )

    def keys_with_flags(self) -> StudyKeys:
        return with_settings(self.target.keys, self.flags)

    def deck_of_the_baseline(self) -> str | None:
        return next(iter(self.files), None)

    def seating(self, games: Sequence[Game]) -> Seating:
        """`games` are those of all the variants. If nobody is named, random bots play."""
        keys = self.keys
        seating = Seating(keys.bots or [RANDOM], keys.games, keys.variant_games, keys.skill, keys.deep, keys.stages)
        return replace(seating, baseline_bots=keys.baseline_bots, strongest_decides=keys.verdicts == "strongest")

    def _learned_from(self) -> dict[Bot, Learning | None]:
        """An outdated bot is learnt again from nothing."""
        found: dict[Bot, Learning | None] = {}
        for bot, file in self.keys.learned_from.items():
            with self._blaming("[learned_from]"):
                path = beside(self.target.folder, file)
                try:
                    old = Learning.from_bytes(read_bytes(path, LARGEST_WEIGHTS)) if file else None
                except DamagedWeights:
                    raise InputError(f"{path} is damaged. Delete this line, and the bot learns afresh.") from None
                found[stored_line_up(bot)[0]] = old if old and not old.is_outdated else None
        return found

    def asked(self) -> dict[str, object]:
        """What sets this study apart from its target's own. A report's folder stores these names."""
        return replace(self.flags, name=None, playtests=None, playtest_column=()).given  # those may name people

    def _playtests(self, players: int) -> Playtests | None:
        """What a study says of columns holds for its own log."""
        flags, keys, folder = self.flags, self.keys, self.target.folder
        if not (flags.playtests or keys.playtests):
            if flags.playtest_column or keys.playtest_column:
                raise InputError(
                    "There are no playtests whose columns could be meant. Name their file with --playtests."
                )
            return None
        from evenhand.sheets.playtests.questions import by_heading
        from evenhand.sheets.playtests.reading import read_playtests

        meanings = by_heading(flags.playtest_column)
        if flags.playtests:
            return read_playtests(Path(flags.playtests), self.game, meanings, players)
        path, is_kept = beside(folder, keys.playtests or ""), (folder / REPORT_MANIFEST).exists()
        return read_playtests(path, self.game, by_heading(keys.playtest_column) | meanings, players, is_kept)

    def _vary(self) -> dict[str, list[Value]]:
        with self._blaming("[vary]"):
            vary = read_vary(self.keys.vary, self.game)
        vary = {name: values for name, values in vary.items() if name not in self.pinned} | self.varied
        for name, value in self.stated.items():
            if value not in vary.get(name, [value]):
                log.warning("%s=%s is not played, as it is not among the values that are varied.", name, written(value))
        return vary

    def variants(self, vary: Mapping[str, object]) -> dict[str, Changes]:
        variants = {}
        for name, given in self.keys.variants.items():
            if name == self.kept_name:
                continue
            with self._blaming(f"variant '{name}'"):
                sources = checked(WithSheet, {"sheet": given.get("sheet")}).sheet
                is_other = isinstance(given.get("game"), str) and "game" not in self.game.options
                if is_other:
                    sheet = self._other_game(game_named(given["game"], self.target.folder), sources)
                else:
                    sheet = self._other_sheets(self.decks.placed(sources, self.target.folder)) if sources else Changes()
                not_options = ("sheet", "game") if is_other else ("sheet",)
                options = {key: value for key, value in given.items() if key not in not_options}
                changes = sheet.then(Changes(read_set(options, sheet.cards or self.game)))
            if changes.only(vary) and changes.options.keys() & self.varied.keys():
                log.warning("The variant '%s' is left out, as all that it changes is varied.", name)
            else:
                variants[name] = changes
        for name, placed in self.files.items():
            if name != self.baseline_deck:
                taken = [*variants, self.baseline_deck or self.kept_name or ""]
                variants[unused_name(name, taken)] = self._other_sheets(placed)
        return variants

    def _other_game(self, game: Game, sources: Sequence[SheetKeys]) -> Changes:
        decks = Decks(game, NO_FLAGS)
        sheet = decks.read_for_the_baseline(decks.placed(sources, self.target.folder))
        changes = Changes(sheet.options, decks.own_game())
        self.other_receipts += decks.receipts
        return changes

    def _baseline_name(self, variants: Mapping[str, Changes]) -> str | None:
        if self.baseline_deck and (len(self.files) > 1 or self.kept_name):
            return unused_name(self.baseline_deck, variants)
        return self.kept_name

    def _other_sheets(self, placed: Placed) -> Changes:
        """They take the place of the baseline's, so whatever only those set goes back to what it was."""
        options, before = self.game.options, {}
        for name, value in self.baseline.items():
            if (unsheeted := self.stated[name] if name in self.stated else options[name].default_for(0)) != value:
                before[name] = unsheeted
        return Changes(before).then(self.decks.read(placed))

    def sources(self) -> list[str]:
        """The files of the flags, as the name of the report's folder shows them."""
        return [name if self.baseline_deck else f"vs-{name}" for name in self.files]

    def _name(self) -> str:
        choices = {"sheet": ",".join(tab_choices(self.flags)), "count_column": self.flags.count_column}
        changes = self.sources() + assignments({key: typed for key, typed in choices.items() if typed})
        changes += sorted(assignments(self.pinned))
        changes += [f"{name}={','.join(map(written, values))}" for name, values in self.varied.items()]
        return folder_name(self.target.name, changes, [Path(each.file) for each in self.decks.files.values()])

    def _title(self) -> str:
        title = self.keys.title or self.game.about.title
        decks = " vs ".join(name.removeprefix(DECK) for name in self.files)
        note = ", ".join(filter(None, [self.baseline_deck and DECK + decks, *assignments(self.pinned)]))
        return f"{title} ({note})" if 0 < len(note) <= LONGEST_TITLE_NOTE else title

    def _blaming(self, part: str) -> AbstractContextManager[None]:
        return blaming(f"{self.target.file}, {part}")
