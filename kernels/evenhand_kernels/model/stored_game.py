"""A game known only from what a stored run says of it. It cannot be played."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from evenhand_kernels.core.contract import About, GameRules, GameState
from evenhand_kernels.core.names import Names
from evenhand_kernels.core.options import Option, Value
from evenhand_kernels.errors import InputError
from evenhand_kernels.model.game import Game
from evenhand_kernels.model.layout import SHARED, Layout


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredGame(Game):
    columns: Layout
    words: Mapping[str, Mapping[str, str]]
    values: Mapping[str, Value]

    @classmethod
    def described_by(cls, manifest: Mapping[str, Any]) -> "StoredGame":
        given: dict[str, Any] = {
            name: tuple(each) if isinstance(each, list) else each for name, each in manifest["columns"].items()
        }
        columns, words = Layout(**given), manifest["words"]
        about = About(
            title=manifest["game"].replace("_", " ").title(),
            ends=Names(**words["ends"]),
            low_score_wins=columns.low_score_wins,
            cooperative=columns.one_side,
            roles=Names(*columns.roles),
            teams=Names(*columns.teams),
            tie_breaks=Names(**{name: text for name, text in words["tie_breaks"].items() if name != SHARED}),
        )
        parts = manifest["game"], None, about, GameRules, GameState, _unplayable, _unplayable, _unplayable
        cards: dict[str, dict[str, Value]] = {card: {} for card in columns.cards}
        return cls(*parts, cards=cards, columns=columns, words=words, values=manifest["options"])

    @cached_property
    def options(self) -> dict[str, Option]:
        return {name: Option("", value, field=name) for name, value in self.values.items()}

    @property
    def counters(self) -> dict[str, str]:
        return dict(self.words["counters"])

    @property
    def tallies(self) -> dict[str, str]:
        return dict(self.words["tallies"])

    def layout(self, players: int, bots: tuple[str, ...] = ()) -> Layout:
        return self.columns


def _unplayable(*_: object) -> NoReturn:
    raise InputError("A run's folder holds only rows, so no more games can be played from it.")
