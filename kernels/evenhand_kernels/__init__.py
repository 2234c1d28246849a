"""What a game is written with. Only the names in `__all__` are public; the modules behind them are internal."""

from evenhand_kernels.core.contract import (
    MAX_CARDS,
    MAX_SEATS,
    NOBODY,
    NOTHING,
    About,
    Actions,
    GameRules,
    GameState,
    counter,
    hidden,
    tally,
)
from evenhand_kernels.core.names import Names
from evenhand_kernels.core.options import card_column, option
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.actions import best_action, card_kind, pair, unpair
from evenhand_kernels.core.toolkit.bags import bag_size, count_in, kinds_in, one_of
from evenhand_kernels.core.toolkit.chance import Chance, below, draw, pick, shuffle
from evenhand_kernels.core.toolkit.outcome import break_tie, end_game, end_game_won_by, end_round, leaders, play_on
from evenhand_kernels.core.toolkit.sets import first, has, highest, lowest, members, next_seat, nth, only, set_size

__all__ = [
    "MAX_CARDS",
    "MAX_SEATS",
    "NOBODY",
    "NOTHING",
    "About",
    "Actions",
    "Chance",
    "GameRules",
    "GameState",
    "Ints",
    "Names",
    "bag_size",
    "below",
    "best_action",
    "break_tie",
    "card_column",
    "card_kind",
    "count_in",
    "counter",
    "draw",
    "end_game",
    "end_game_won_by",
    "end_round",
    "first",
    "has",
    "hidden",
    "highest",
    "kinds_in",
    "leaders",
    "lowest",
    "members",
    "next_seat",
    "nth",
    "one_of",
    "only",
    "option",
    "pair",
    "pick",
    "play_on",
    "rule",
    "set_size",
    "shuffle",
    "tally",
    "unpair",
]
