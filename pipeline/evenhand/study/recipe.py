"""A study before its variants are crossed: what its file and the flags come to, with every sheet read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from evenhand.study.schema import DeepKeys, Games, SkillKeys
from evenhand_kernels.facade import Game, Value


@dataclass(frozen=True)
class Changes:
    options: Mapping[str, Value] = field(default_factory=dict)
    cards: Game | None = None  # the game with another card list

    def then(self, later: "Changes") -> "Changes":
        """A later card list replaces the earlier one, and all that was set of its cards."""
        replaced = later.cards.card_columns if later.cards else {}
        kept = {name: value for name, value in self.options.items() if name.partition(".")[0] not in replaced}
        return Changes({**kept, **later.options}, later.cards or self.cards)

    def only(self, options: Collection[str]) -> bool:
        """Whether varying these options would undo every change, and leave the baseline under a false name."""
        return not self.cards and bool(self.options) and all(name in options for name in self.options)


@dataclass(frozen=True)
class Seating:
    """Which line-ups play, and how many games."""

    bots: Sequence[str]
    games: Games | None = None
    variant_games: Games | None = None
    skill: SkillKeys | None = None
    deep: DeepKeys = field(default_factory=DeepKeys)
    stages: bool = True  # whether a baseline that the learned bot plays is also played as it learns


@dataclass(frozen=True)
class Recipe:
    game: Game  # with the baseline's card list
    baseline: Mapping[str, Value]
    variants: Mapping[str, Changes]
    vary: Mapping[str, Sequence[Value]]
    seating: Seating
    baseline_name: str | None = None  # its deck's, where it is one of several
