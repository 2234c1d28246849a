"""A study, checked and ready to play: variants of one game, and the line-ups that play each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from evenhand.sheets import Sheet
from evenhand.sheets.playtests import Playtests
from evenhand.study.recipe import Recipe
from evenhand.study.schema import CardKeys
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.facade import Bot, Game, Learning, LineUp, Value, players_in

BASELINE = "baseline"
MANY_VARIANTS = 32  # more make a sweep, in which each is not measured and sized by itself
PLAYOUTS_A_GAME = 3  # of cards, in a report: for each of the baseline's own games. A variant gets one
FEWEST_PLAYOUTS_A_CARD = 400  # fewer would leave a card in doubt by over ±10 points, and are not worth compiling for


@dataclass(frozen=True)
class Variant:
    """One set of rules."""

    name: str
    game: Game
    options: Mapping[str, Value]  # every option, flat
    baseline: str | None  # the variant that it is compared with; None for the study's own baseline
    games: Mapping[LineUp, int]  # how many games each line-up plays
    only_charted: frozenset[LineUp] = frozenset()  # those that nobody asked for, but the chart of skill needs
    unsized: frozenset[LineUp] = frozenset()  # those whose number of games nobody gave

    @property
    def players(self) -> int:
        return players_in(self.options)


@dataclass(frozen=True)
class Tune:
    """What to search for, written as on the command line."""

    levers: tuple[str, ...] = ()
    goals: tuple[str, ...] = ()
    keep_total: tuple[str, ...] = ()
    budget: int | None = None


@dataclass(frozen=True)
class Origin:
    """Where a study came from, which tells it from another of the same name."""

    source: Path | str = ""  # the file of a study or a game; or words for what comes with evenhand
    flags: Mapping[str, str] = field(default_factory=dict)  # those that changed it
    named: bool = False  # whether --name chose its folder


@dataclass(frozen=True)
class Study:
    name: str  # the report's folder; safe as a file name
    title: str
    variants: tuple[Variant, ...]  # the baseline comes first
    seed: int = 1
    tolerance: float = 0.02
    precision: float | None = None
    seconds_per_turn: float | None = None
    target_win_rate: float | None = None
    tune: Tune = field(default_factory=Tune)
    cards: CardKeys = field(default_factory=CardKeys)
    playtests: Playtests | None = None
    stored: Path | None = None  # a run's folder, whose rows are reported as they are
    receipts: tuple[Sheet, ...] = ()  # the sheets that were read
    sheets: tuple[Sheet, ...] = field(default=(), compare=False)  # those of them that hold the baseline's cards
    recipe: Recipe | None = None  # what the variants were made from
    learned_from: Mapping[Bot, Learning | None] = field(default_factory=dict, compare=False)  # before an edit, if so
    rough: frozenset[LineUp] = frozenset()  # those that play the baseline far less than usual, as it is slow
    origin: Origin = field(default_factory=Origin, compare=False)  # a copy elsewhere is the same study

    @property
    def baseline(self) -> Variant:
        return self.variants[0]

    @property
    def game(self) -> Game:
        return self.baseline.game

    @property
    def stated_options(self) -> dict[str, Value]:
        """Those of the baseline that somebody set. The others follow the number of players."""
        assert self.recipe
        return {**self.recipe.baseline, **self.game.changes_in(self.baseline.options)}

    @property
    def strongest_decides(self) -> bool:
        return bool(self.recipe and self.recipe.seating.strongest_decides)

    @property
    def is_about_cards(self) -> bool:
        """Whether its cards are what was asked about, and not one topic among others."""
        return self.cards.precision is not None

    @property
    def is_too_short_for_cards(self) -> bool:
        playouts = PLAYOUTS_A_GAME * max(self.baseline.games.values(), default=0)
        is_asked = self.is_about_cards or self.cards.games
        return not is_asked and playouts < FEWEST_PLAYOUTS_A_CARD * len(self.game.cards)

    def variant_named(self, name: str) -> Variant:
        variants = {variant.name: variant for variant in self.variants}
        if name not in variants:
            raise InputError(f"There is no variant '{name}'. {suggestion(name, variants)}")
        return variants[name]

    def require_playable(self) -> None:
        if self.stored:
            raise InputError("A run's folder holds only rows, so it cannot be played. Name the game.")

    def has_one_side(self, players: int) -> bool:
        return self.game.about.cooperative or players == 1
