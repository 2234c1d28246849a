"""The keys of a study file, and what each may hold."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from evenhand.sheets.files import MEGABYTE, decode, read_bytes
from evenhand.study.nesting import check_depth, check_key_lengths
from evenhand_kernels.errors import InputError, suggestion

LARGEST_FILE = 5 * MEGABYTE
MOST_GAMES = 10**15
LARGEST_SEED = 2**63 - 1
LONGEST_QUOTE = 80


def _no_switch(given: object) -> object:
    if isinstance(given, bool):
        raise ValueError
    return given


def _listed(given: object) -> object:
    return [given] if isinstance(given, str) else given


def _file_tables(given: object) -> object:
    files = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return [{"file": each} if isinstance(each, str) else each for each in files]


def _key(takes: str, default: object = None, **limits: Any) -> Any:
    return Field(default, description=takes, **limits)


Whole = Annotated[int, BeforeValidator(_no_switch)]
Number = Annotated[float, BeforeValidator(_no_switch)]
Count = Annotated[int, Field(ge=1, le=MOST_GAMES), BeforeValidator(_no_switch)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Games = Count | dict[str, Count]

COUNT = f"a whole number from 1 to {MOST_GAMES:,}"
GAMES = f"{COUNT}; or in a study, one for each bot, as in {{random = 100_000, search = 2_000}}"
TEXT = "text in quotes"


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


SomeKeys = TypeVar("SomeKeys", bound=Keys)


class SheetKeys(Keys):
    file: str = _key("the path of a deck sheet, in quotes", ...)
    count_column: str | None = _key(TEXT)
    name_column: str | None = _key(TEXT)
    sheet: Texts = _key("the name of a workbook's sheet in quotes, or a list of them", ())
    replaces: str | None = _key("the name that the game gives to one of its sheets, in quotes")

    @property
    def columns(self) -> dict[str, str]:
        return self.model_dump(include={"count_column", "name_column"}, exclude_none=True)


class SkillKeys(Keys):
    games: Count | None = _key(COUNT)


class DeepKeys(Keys):
    bot: str = _key('a bot, such as "search:sims=500"', "search")
    games: Count | None = _key(COUNT)
    always: bool = _key("true or false", False)
    learned: bool = _key("true or false", True)
    effort: Count | None = _key(COUNT)


class TuneKeys(Keys):
    levers: Texts = _key('a list such as ["deck.lion=12..26"]', ())
    goals: Texts = _key('a list such as ["fair:role", "tie_rate<=0.05"]', ())
    keep_total: Texts = _key('a group of options, such as "deck"', ())
    budget: Count | None = _key(COUNT)


class CardKeys(Keys):
    cost: Texts = _key('the columns that hold what a card costs, such as ["Gold"]', ())
    precision: Number | None = _key("a fraction from 0.001 to 0.5, such as 0.01", ge=0.001, le=0.5)
    games: Count | None = _key(COUNT)
    suggest: bool = _key("true or false", True)
    pairs: Texts = _key('a list of pairs of cards, such as ["Smithy,Village"]', ())


class WithSheet(Keys):
    sheet: Annotated[tuple[SheetKeys, ...], BeforeValidator(_file_tables)] = _key(
        "the path of a deck sheet, in quotes", ()
    )


class Settings(Keys):
    """The keys that flags can give too."""

    games: Games | None = _key(GAMES)
    precision: Number | None = _key("a fraction from 0.00001 to 0.5, such as 0.005", ge=0.00001, le=0.5)
    seed: Whole = _key(f"a whole number from 0 to {LARGEST_SEED}", 1, ge=0, le=LARGEST_SEED)
    tolerance: Number = _key("a fraction from 0 to below 1, such as 0.02 for 2%", 0.02, ge=0, lt=1)
    target_win_rate: Number | None = _key("a fraction from 0 to 1, such as 0.4 for 40%", ge=0, le=1)
    bots: Texts | None = _key('a list of line-ups, such as ["random", "heuristic"]', min_length=1)


class StudyKeys(Settings, WithSheet):
    game: str = _key("a game's id or the path of its .py file, in quotes", ...)
    title: str = _key(TEXT, "")
    playtests: str | None = _key("the path of a sheet of real results, in quotes")
    playtest_column: dict[str, str] = _key('lines such as Time = "Minutes", below [playtest_column]', {})
    baseline_bots: Texts = _key('a list of line-ups, such as ["learned:course=short"]', ())
    verdicts: Literal["each", "strongest"] | None = _key('"each" or "strongest"')
    learned_from: dict[str, str] = _key("a file for each learned bot, on the lines below [learned_from]", {})
    variant_games: Games | None = _key(GAMES)
    seconds_per_turn: Number | None = _key("a number above 0, up to a million", gt=0, le=10**6)
    set: dict[str, Any] = _key("options, on the lines below [set]", {})
    vary: dict[str, Any] = _key("lists of values, on the lines below [vary]", {})
    variants: dict[str, dict[str, Any]] = _key('tables of options, each below a line such as [variants."Its name"]', {})
    stages: bool = _key("true or false", True)
    skill: SkillKeys | None = _key("keys, on the lines below [skill]")
    deep: DeepKeys = _key("keys, on the lines below [deep]", DeepKeys())
    cards: CardKeys = _key("keys, on the lines below [cards]", CardKeys())
    tune: TuneKeys = _key("keys, on the lines below [tune]", TuneKeys())


def read_keys(path: Path) -> StudyKeys:
    text, _ = decode(read_bytes(path, LARGEST_FILE))
    check_key_lengths(text)
    try:
        given = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(_syntax_fault(str(error), text)) from None
    check_depth(given)
    keys = checked(StudyKeys, given)
    if keys.precision and (keys.games or keys.variant_games):
        raise InputError("precision decides how many games are played. Give it or the number of games, not both.")
    return keys


def checked(model: type[SomeKeys], given: Mapping[str, object], as_flags: bool = False) -> SomeKeys:
    try:
        return model.model_validate(given)
    except ValidationError as refusal:
        faults = sorted(refusal.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise InputError(_in_words(faults[0], model, as_flags)) from None


def _in_words(fault: ErrorDetails, model: type[Keys], as_flags: bool) -> str:
    key, *deeper = map(str, fault["loc"])
    name = f"--{key.replace('_', '-')}" if as_flags else key
    deeper = [each for each in deeper if not each.isdigit()]  # a place in a list
    if deeper and (inner := _table_at(model, key)):
        model, key, name = inner, deeper[0], f"{key}.{deeper[0]}"
    if key not in model.model_fields:
        options = "A game's options go below [set]."
        hint = options if key == "players" else suggestion(key, model.model_fields)
        if hint != options and not hint.startswith("Did"):
            hint += f" {options}"
        return f"There is no key '{name}'. {hint}"
    takes = model.model_fields[key].description
    if fault["type"] == "missing":
        return f"The key '{name}' is missing: it takes {takes}."
    return f"{name} cannot be {repr(fault['input'])[:LONGEST_QUOTE]}: it takes {takes}."


def _table_at(model: type[Keys], key: str) -> type[Keys] | None:
    annotation = model.model_fields[key].annotation
    tables = (each for each in (annotation, *get_args(annotation)) if isinstance(each, type(Keys)))
    return next(tables, None)


def _syntax_fault(message: str, text: str) -> str:
    place = re.search(r"at line (\d+)", message)
    line = (text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]).strip()
    hints = {
        "[“”„’]": 'Use straight quotes, "like these".',
        "[\u00a0\u200b\u202f\ufeff]": "It holds an invisible character, such as a no-break space. Type it again.",
        r"\\": "Write a path with / between its folders.",
        r"=\s*\d+(,\d+)+": "Write numbers as 1_000_000 or 0.02, and a list as [2, 3].",
        r"=\s*(?!true|false)[^\W\d]": "Text goes in quotes, and a switch is true or false.",
        r"^\[variants\.[^\"']* ": 'A name with spaces goes in quotes: [variants."Its name"].',
    }
    hint = next((words for pattern, words in hints.items() if re.search(pattern, line)), "")
    return f"This is not valid TOML. {message}, in: {line[:LONGEST_QUOTE]}\n{hint}".strip()
