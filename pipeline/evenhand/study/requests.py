"""What each command asks for. The command line, the notebook's functions and the studio all make these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.sheets.files import blaming
from evenhand.study.bots import can_learn
from evenhand.study.loading import ONLY_ROWS, Loader, load_study
from evenhand.study.model import BASELINE, Study
from evenhand.study.naming import folder_name, unused_name
from evenhand.study.overrides import BESIDE_CARDS, CARD_PRECISION, NO_FLAGS, Overrides, checked_settings, with_settings
from evenhand.study.recipe import Changes, Seating
from evenhand.study.schema import CardKeys, StudyKeys, TuneKeys, checked
from evenhand.study.targets import Target, find_target
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import RANDOM, SHORT_COURSE, Game, has_cards


@dataclass(frozen=True)
class Request:
    """A target's study, with the flags on top, to be judged. Where it names no bots, skilled ones play."""

    target: str | Path
    flags: Overrides = NO_FLAGS

    def study(self) -> Study:
        return load_study(self.target, self.flags, _SkilledLoader)

    def _playable_target(self) -> Target:
        if (found := find_target(self.target)).run:
            raise InputError(f"This {ONLY_ROWS}")
        return found

    def _beside_the_report(self, study: Study, topic: str) -> Study:
        name = study.name if self.flags.name else folder_name(f"{study.name}-{topic}")
        return replace(study, name=name, title=f"{study.title}: {topic}")


@dataclass(frozen=True)
class PlayRequest(Request):
    """To play or check, with no verdict."""

    def study(self) -> Study:
        return load_study(self.target, self.flags)


@dataclass(frozen=True)
class CompareRequest(Request):
    rivals: tuple[str | Path, ...] = ()  # other targets, each of which becomes a variant

    def study(self) -> Study:
        study = _CompareLoader(self._playable_target(), self.flags, self.rivals).study()
        if len(study.variants) == 1:
            raise InputError(
                "There is nothing to compare with the baseline. Add --vary NAME=A,B or --deck FILE, "
                "name a second game, or give a study that has variants."
            )
        return study


@dataclass(frozen=True)
class CardsRequest(Request):
    """The flags' `games` and `precision` are those of the experiments on cards."""

    def study(self) -> Study:
        study = _CardsLoader(self._playable_target(), self.flags).study()
        if not has_cards(study.game):
            raise InputError(
                f"{study.game.about.title} has no cards to appraise. In a game of your own, use `Card`s. On the core, "
                "read a sheet with `card_column`, and have `kind` give `card_kind(card)` for a move that takes one."
            )
        return self._beside_the_report(study, "cards")


@dataclass(frozen=True)
class MetaRequest(Request):
    def study(self) -> Study:
        study = _AdviceLoader(self._playable_target(), self.flags).study()
        baseline, title = study.baseline, study.game.about.title
        if not study.game.decks:
            raise InputError(
                f"{title} deals no decks. Declare them with `decks = deck_lists(...)`, and call `self.deal_decks()`."
            )
        if baseline.players != 2 or study.has_one_side(2):
            raise InputError(
                f"meta sets one deck against another, so {title} needs two rival players: --set players=2."
            )
        if self.flags.vary or len(self.flags.bots) > 1 or next(iter(baseline.games)).is_mixed:
            raise InputError("meta plays one set of rules with one kind of bot. Run it once for each.")
        is_its_own_folder = study.title.endswith(": meta")
        return study if is_its_own_folder else self._beside_the_report(study, "meta")


@dataclass(frozen=True)
class SensitivityRequest(Request):
    levers: Sequence[str] = ()

    def study(self) -> Study:
        return self._beside_the_report(load_study(self.target, self.flags, _AdviceLoader), "sensitivity")


@dataclass(frozen=True)
class TuneRequest(Request):
    """What is given here takes the place of what the study says under [tune]."""

    levers: Sequence[str] | None = None
    goals: Sequence[str] | None = None
    keep_total: Sequence[str] | None = None
    budget: int | None = None

    def study(self) -> Study:
        given = {name: value for name in TuneKeys.model_fields if (value := getattr(self, name)) not in (None, [])}
        wanted = checked(TuneKeys, given, as_flags=True).model_dump(exclude_unset=True)
        study = load_study(self.target, self.flags, _AdviceLoader)
        return self._beside_the_report(replace(study, tune=replace(study.tune, **wanted)), "tuning")


class _SkilledLoader(Loader):
    def seating(self, games: Sequence[Game]) -> Seating:
        seating = super().seating(games)
        if self.keys.bots:
            return seating
        strategies = dict.fromkeys([*self.game.quick_bots[1:], *self.game.strategies])
        bots = [str(SHORT_COURSE)] if all(map(can_learn, games)) else []
        bots += [name for name in strategies if all(name in each.strategies for each in games)]
        return replace(seating, bots=[*bots, RANDOM], strongest_decides=self.keys.verdicts != "each")


class _AdviceLoader(_SkilledLoader):
    """Advice must hold for every line-up that plays, so weaker ones that nobody asked for stay away."""

    def seating(self, games: Sequence[Game]) -> Seating:
        seating = super().seating(games)
        bots = [*seating.baseline_bots, *seating.bots]  # what leads the report must confirm the advice too
        return replace(seating, bots=bots[:1] if seating.strongest_decides else bots, baseline_bots=())


class _CompareLoader(_SkilledLoader):
    def __init__(self, target: Target, flags: Overrides, rivals: tuple[str | Path, ...]) -> None:
        super().__init__(target, flags)
        self.rivals = rivals

    def deck_of_the_baseline(self) -> str | None:
        """A single one is set against the game's own."""
        return super().deck_of_the_baseline() if len(self.files) > 1 else None

    def asked(self) -> dict[str, object]:
        is_as_reported = self.keys.bots and not self.files
        more = {"rivals": self.rivals, "comparing": not is_as_reported}
        return super().asked() | {name: value for name, value in more.items() if value}

    def sources(self) -> list[str]:
        return super().sources() + [f"vs-{Path(each).stem}" for each in self.rivals]

    def variants(self, vary: Mapping[str, object]) -> dict[str, Changes]:
        variants = super().variants(vary)
        for rival in self.rivals:
            path = Path(rival)  # it is named as typed, but without the way to it from the root
            name = unused_name(path.name if path.is_absolute() else path.as_posix(), [*variants, BASELINE])
            variants[name] = self._rival(rival)
        return variants

    def _rival(self, target: str | Path) -> Changes:
        """Its own baseline, with the flags on top. What only the first target sets does not hold for it."""
        if (found := find_target(target)).run:
            raise InputError(f"{target} is a run's folder, which cannot be played. Compare games, studies or reports.")
        with blaming(target):
            other = Loader(found, Overrides(set=self.flags.set))
        self.other_receipts += other.decks.receipts
        own = other.game.resolve(other.baseline)
        return Changes({name: own[name] for name in (*self.baseline, *other.baseline) if name in own}, other.game)


class _CardsLoader(_AdviceLoader):
    def keys_with_flags(self) -> StudyKeys:
        given, stated = checked_settings(self.flags), self.target.keys
        games, precision = given.games or stated.cards.games, given.precision or stated.cards.precision
        asked = {"games": games, "precision": precision or CARD_PRECISION}
        cards = checked(CardKeys, dict(stated.cards) | asked, as_flags=True)
        keys = stated.model_copy(update={"cards": cards, "stages": False, "skill": None})
        beside = min(given.games, BESIDE_CARDS) if isinstance(given.games, int) else BESIDE_CARDS
        return with_settings(keys, replace(self.flags, games=beside, precision=None))

    def asked(self) -> dict[str, object]:
        return super().asked() | {"appraising": True}
