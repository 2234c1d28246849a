"""The flags that change a study."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.study.changes import Given
from evenhand.study.naming import unused_name
from evenhand.study.schema import CardKeys, Settings, SheetKeys, SkillKeys, StudyKeys, checked
from evenhand_kernels.errors import InputError

DECK = "deck="  # begins the name of a variant that is a sheet
CARD_PRECISION = 0.01
BESIDE_CARDS = 20_000  # games for the rest of a report on cards


@dataclass(frozen=True)
class Overrides:
    """The flags, as typed."""

    set: Given = ()
    vary: Given = ()
    deck: Sequence[str | Path] = ()
    bots: Sequence[str] = ()
    games: int | Mapping[str, int] | None = None
    precision: float | None = None
    seed: int | None = None
    tolerance: float | None = None
    name: str | None = None
    target_win_rate: float | None = None
    count_column: str | None = None
    name_column: str | None = None
    sheet: str | Sequence[str] | None = None
    playtests: str | Path | None = None
    playtest_column: Mapping[str, str] | Sequence[str] = ()
    cost: Sequence[str] = ()
    pair: Sequence[str] = ()
    deep: bool = False

    @property
    def given(self) -> dict[str, object]:
        """Those that are not as they are by default."""
        return {name: value for name, value in vars(self).items() if repr(value) != repr(getattr(Overrides, name))}


NO_FLAGS = Overrides()


def checked_settings(flags: Overrides) -> Settings:
    typed = {name: getattr(flags, name) for name in Settings.model_fields} | {"bots": flags.bots or None}
    given = checked(Settings, {name: value for name, value in typed.items() if value is not None}, as_flags=True)
    if given.games and given.precision:
        raise InputError("--precision decides how many games are played. Give it or --games, not both.")
    return given


def with_settings(keys: StudyKeys, flags: Overrides) -> StudyKeys:
    given = checked_settings(flags)
    asked = {"cost": flags.cost or keys.cards.cost, "pairs": flags.pair or keys.cards.pairs}
    cards = checked(CardKeys, dict(keys.cards) | asked, as_flags=True)
    skill = None if given.bots else keys.skill
    deep = keys.deep.model_copy(update={"always": keys.deep.always or flags.deep})
    update = given.model_dump(exclude_unset=True)
    if given.bots:
        update |= {"baseline_bots": (), "verdicts": None}
    if update.get("seed", keys.seed) != keys.seed:
        update["learned_from"] = {}
    if given.games or given.precision:
        update |= {"games": given.games, "variant_games": None, "precision": given.precision}
    if isinstance(given.games, int):
        skill = skill and SkillKeys(games=given.games)
        deep = deep.model_copy(update={"games": given.games}) if deep.always else deep
    return keys.model_copy(update=update | {"skill": skill, "deep": deep, "cards": cards})


def column_choices(flags: Overrides) -> dict[str, str]:
    return {name: typed for name in ("name_column", "count_column") if (typed := getattr(flags, name))}


def tab_choices(flags: Overrides) -> tuple[str, ...]:
    return tuple(filter(None, [flags.sheet] if isinstance(flags.sheet, str) else flags.sheet or ()))


def deck_files(flags: Overrides, sheet_names: Collection[str]) -> dict[str, SheetKeys]:
    """Each file by its name, after as many of its folders as tell it from another of that name."""
    given = []
    for typed in map(str, flags.deck):
        sheet, _, file = typed.partition("=")  # as in events=new.csv
        is_told = file and sheet in sheet_names and not Path(typed).exists()
        given.append((sheet, Path(file)) if is_told else (None, Path(typed)))
    files: dict[str, SheetKeys] = {}
    for replaces, path in given:
        others = [other.parts for _, other in given if other != path]
        ends = (path.parts[-length:] for length in range(1, len(path.parts)))
        name = Path(
            *next((end for end in ends if all(each[-len(end) :] != end for each in others)), path.parts)
        ).as_posix()
        files[unused_name(f"{replaces}={name}" if replaces else name, files)] = SheetKeys(
            file=str(path), replaces=replaces
        )
    return files
