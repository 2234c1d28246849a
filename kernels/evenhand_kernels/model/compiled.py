"""The boundary: all that the driver, the bots and the experiments know of a game's rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from evenhand_kernels.core.contract import GameRules, GameState
from evenhand_kernels.core.options import Value
from evenhand_kernels.core.rule import Rule
from evenhand_kernels.core.senses import Senses
from evenhand_kernels.model.source import Place


@dataclass(frozen=True, kw_only=True)
class EntryPoints:
    """A kernel is made from these alone, so games that have the same share it. Each takes `state, rules` first."""

    state_class: type[GameState]

    setup: Rule  # chance
    legal: Rule  # actions
    apply: Rule  # action, chance
    update_result: Rule  # for a game that is stopped before its end
    is_in_turn: Rule  # whether the choice is one seat's own, and not a simultaneous one
    random_action: Rule  # luck: gives NOTHING to have the moves listed
    is_of_kind: Rule  # action, kind
    strategy: Rule  # listed, luck, number: that strategy's move
    unnamed_bits: int = 0  # the low bits of a move, which say only where it lies in its list

    # For search.
    heuristic: Rule  # listed, luck: any move, if the game has none
    resample: Rule  # seat, chance
    seen_as: Rule  # action
    may_be_open: bool  # if not, looking ahead is not compiled

    # For the learned bot.
    look: Rule  # writes the words of its senses for the seat to move
    parts_of: Rule  # move, parts: fills in numbers that stand for it, and gives how many
    advise: Rule  # listed, luck: the move of the game's usual strategy, or NOTHING
    writes_its_view: bool  # if not, the bot looks at the state, and `resample` must show what is open

    # For logs and forks.
    kind_of: Rule  # action: its kind, or NOTHING
    pause_at: Rule  # step, seat: has the next game ask that seat for a move as that step ends, if it would not anyway

    # For experiments on cards.
    cards_of: Rule  # action, found: fills in each card that it takes and the way, and gives how many
    verb_of: Rule  # the place among the game's kinds of move of what is being asked, or NOTHING
    dealers_notes: Rule  # spare: gives that, unless the state has its own

    @property
    def place_mask(self) -> int:
        """The bits of a move that tell it from the others in its list."""
        return (1 << self.unnamed_bits) - 1 if self.unnamed_bits else -1


class CompiledRules(ABC):
    entries: EntryPoints
    is_shared: bool  # whether other games have the same entry points
    is_open: bool  # whether every seat sees all, so that looking ahead from the true state is no cheating

    @abstractmethod
    def rules_for(self, values: Mapping[str, Value]) -> GameRules:
        """The record that the rules read. Raises ValueError for options that cannot be played."""

    @abstractmethod
    def ready(self, rules: GameRules, keeps_knowledge: bool, redeals: bool) -> GameRules:
        """A copy of that record to play one game at a time with. It keeps what seats know only for bots that ask."""

    @abstractmethod
    def counter_places(self) -> Mapping[str, int]:
        """Where each counter, and any other number of the game's own that a row holds, lies among the state's words."""

    @abstractmethod
    def tally_places(self, players: int) -> list[int]:
        """Where each row of counts starts: by tally, and then seat."""

    @abstractmethod
    def senses(self, values: Mapping[str, Value]) -> Senses:
        """What the learned bot may look at."""

    def prepare(self, keeps_knowledge: bool = False) -> None:  # noqa: B027  (a fused game has none)
        """Make any machine code of the game's own now, which `ready` would otherwise do."""

    def statements_run(self, rules: GameRules) -> int:
        """In all play with a record from `ready`, or 0 if they are not counted."""
        return 0

    def site(self, state: GameState) -> Place | None:
        """The line that met a limit of compiled play, if the state tells."""
        return None

    def places_of(self, moves: list[int]) -> list[int]:
        """The moves as plain Python takes them."""
        mask = self.entries.place_mask
        return [move & mask for move in moves]
