"""A game that is known only from what a stored run says of it. It has a description, and no rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from evenhand_kernels.core.contract import About
from evenhand_kernels.core.names import Names
from evenhand_kernels.core.options import Option, Value
from evenhand_kernels.engine.game import Game
from evenhand_kernels.errors import InputError
from evenhand_kernels.model.layout import SHARED, Layout


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredGame(Game):
    columns: Layout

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
        return cls(
            id=manifest["game"],
            about=about,
            options={name: Option("", value, field=name) for name, value in manifest["options"].items()},
            counters=dict(words["counters"]),
            tallies=dict(words["tallies"]),
            marks_rounds=columns.marks_rounds,
            cards={card: {} for card in columns.cards},
            cards_as_written=columns.cards,
            decks=columns.decks,
            columns=columns,
        )

    def layout(self, players: int, bots: tuple[str, ...] = ()) -> Layout:
        return self.columns

    @property
    def compiled(self) -> None:
        return None

    def identity(self, values: Mapping[str, Value]) -> str:
        return self.id

    def _unplayable(self, *_: object, **__: object) -> NoReturn:
        raise InputError("A run's folder holds only rows, so no more games can be played from it.")

    plain = with_cards = _unplayable
    main_rule = property(_unplayable)
