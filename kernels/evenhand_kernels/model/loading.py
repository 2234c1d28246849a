"""Finds a game, built in or in a designer's own file, and checks that it has the parts that the contract names."""

import functools
import importlib
import inspect
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from evenhand_kernels import games
from evenhand_kernels.core.contract import MAX_SEATS, About, GameRules, GameState
from evenhand_kernels.core.rule import is_rule
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.model.game import Game
from evenhand_kernels.model.layout import GAME_COLUMNS, LEADER_COLUMNS, SEAT_COLUMNS, SHARED

REQUIRED_RULES = {
    "setup": "state, rules, chance",
    "legal": "state, rules, actions",
    "apply": "state, rules, action, chance",
}
OPTIONAL_RULES = {
    "resample": "state, rules, seat, chance",
    "seen_as": "state, rules, action",
    "kind": "state, rules, action",
    "heuristic": "state, rules, actions, luck",
    "random_action": "state, rules, luck",
}
PLAIN_FUNCTIONS = {"prepare": "rules", "describe_action": "state, rules, action", "describe_position": "state, rules"}


def builtin_ids() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(games.__path__))


def load_game(target: str | Path) -> Game:
    """A built-in game by its id, or a designer's by the path of its `.py` file, which is read afresh each time."""
    if Path(target).suffix.lower() == ".py":
        path = Path(target).resolve()
        if not path.is_file():
            raise InputError(f"There is no game file {target}. {suggestion(path.name, _games_beside(path))}")
        return _game_from(_run_file(path), path.stem, path)
    if str(target) not in builtin_ids():
        own = f"{target}.py"
        hint = f"Did you mean '{own}'?" if own in _games_beside(Path()) else suggestion(str(target), builtin_ids())
        raise InputError(f"There is no game '{target}'. {hint}")
    return _builtin(str(target))


@functools.cache
def _builtin(game_id: str) -> Game:
    return _game_from(importlib.import_module(f"{games.__name__}.{game_id}"), game_id, None)


def _games_beside(path: Path) -> list[str]:
    return sorted(each.name for each in path.parent.glob("*.py"))


def _run_file(path: Path) -> ModuleType:
    module = ModuleType("evenhand_game")
    module.__file__ = str(path)
    try:
        with _own_modules(path.parent), redirect_stdout(sys.stderr):
            exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if path.parent in Path(frame.filename).parents[:2]]
        where = f"{own[-1].filename}, line {own[-1].lineno}" if own else str(path)
        raise InputError(f"{where}: {type(error).__name__}: {error}") from error
    return module


@contextmanager
def _own_modules(folder: Path) -> Iterator[None]:
    """Lets a game import the modules beside it: always as they are on disk now, and for that game alone."""

    def take_out() -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if _lives_in(folder, name)}

    earlier, wrote_bytecode = take_out(), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # a .pyc hides an edit made within the same second
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
        take_out()
        sys.modules.update(earlier)


def _lives_in(folder: Path, module_name: str) -> bool:
    file = getattr(sys.modules[module_name], "__dict__", {}).get("__file__")
    stem = str(folder.joinpath(*module_name.split(".")))
    return file in (f"{stem}.py", str(Path(stem, "__init__.py")))


def _game_from(module: ModuleType, game_id: str, path: Path | None) -> Game:
    parts = vars(module)
    try:
        _check_parts(parts)
        functions = {name: parts.get(name) for name in OPTIONAL_RULES | PLAIN_FUNCTIONS}
        functions |= {name: parts[name] for name in REQUIRED_RULES}
        game = Game(game_id, path, parts["ABOUT"], parts["Rules"], parts["State"], **functions)  # type: ignore[arg-type]
        _check_description(game)
    except InputError as error:
        raise InputError(f"{module.__file__}: {error}") from None
    return game


def _check_parts(parts: dict[str, object]) -> None:
    if not isinstance(parts.get("ABOUT"), About):
        raise InputError("a game needs ABOUT = About(...). `evenhand new NAME` writes a game to start from.")
    for name, base in (("Rules", GameRules), ("State", GameState)):
        if not (isinstance(record := parts.get(name), type) and issubclass(record, base)):
            raise InputError(f"a game needs `class {name}({base.__name__}):`.")
    for name, parameters in (REQUIRED_RULES | OPTIONAL_RULES | PLAIN_FUNCTIONS).items():
        function = parts.get(name)
        if function is None and name not in REQUIRED_RULES:
            continue
        if not callable(function) or len(inspect.signature(function).parameters) != parameters.count(",") + 1:
            raise InputError(f"a game's {name} must be a function `def {name}({parameters}):`.")
        if name not in PLAIN_FUNCTIONS and not is_rule(function):
            raise InputError(f"put @rule on the line above `def {name}`.")


def _check_description(game: Game) -> None:
    if "players" not in game.options or not set() < set(game.player_counts) <= set(range(1, MAX_SEATS + 1)):
        raise InputError(f'Rules needs `players: int = option(2, "Seats", between=(2, 4))`, within 1 to {MAX_SEATS}.')
    for each in game.options.values():
        for players in game.player_counts:
            each.read(each.default_for(players))
    seat_column = re.compile(rf"({'|'.join([*SEAT_COLUMNS, *game.tallies])})_\d+|evenhand_.*")
    taken = {*GAME_COLUMNS, *LEADER_COLUMNS, *SEAT_COLUMNS, "winning_margin", "score_spread", "minutes"}
    for name in [*game.counters, *game.tallies]:
        if name in taken or seat_column.fullmatch(name):
            raise InputError(f"'{name}' is a name that stored results use. Give the counter or tally another.")
    if SHARED in list(game.about.tie_breaks):
        raise InputError(f"'{SHARED}' is what remains when no tie-break settles a tie. Take it out of tie_breaks.")
    if bool(game.card_columns) != bool(game.about.sheet) or (game.card_columns and "deck" not in game.card_columns):
        raise InputError("a game with a card list needs both About(sheet=...) and `deck: Ints = card_column(...)`.")
    if game.tallies and not game.card_columns:
        raise InputError("a tally counts by card, so the game needs a card list: About(sheet=...).")
    if len(game.about.kinds) > 0 and game.kind is None:
        raise InputError("About names kinds of action, so the game needs `def kind(state, rules, action):`.")
    if game.about.cooperative and len(game.about.teams) > 0:
        raise InputError("a co-operative game is one side, and so cannot have teams.")
