"""How each built-in game lies on the table, in a module named as the game is.

`zones(state, rules)` shows everything. `reasons(before, action, after, rules)` says what came of a move, as every seat
may know it. `before` is a copy that it may change, and if the move ends a round, `after` is the state at that moment.
They are kept apart from the rules, so that an edit to them outdates no stored game.
"""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from evenhand_kernels import count_in
from evenhand_kernels.model.description import Description


def view_of(game: Description) -> ModuleType | None:
    return None if game.path else import_module(f"{__name__}.{game.id}")


def in_bag(bag: int, names: Sequence[str]) -> list[str]:
    return [name for kind, name in enumerate(names) for _ in range(count_in(int(bag), kind))]
