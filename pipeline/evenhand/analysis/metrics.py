"""The families of metrics that are treated alike. docs/statistics.md defines each."""

from typing import NamedTuple

BALANCE_METRICS = ("win_rate_seat", "win_rate_order", "win_rate_role", "win_rate_team", "win_rate_deck")
TIE_METRICS = ("tie_win_rate_seat", "tie_win_rate_order", "tie_win_rate_role", "tie_win_rate_deck")
DECK_MATCHUP = "win_rate_deck_matchup"  # going first, and going later
ORDER_METRICS = ("win_rate_order", "tie_win_rate_order")
BY_COUNTER = "win_rate_counter"
UNJUDGED_METRICS = ("win_rate_tally", "tally_rate", BY_COUNTER)  # they show what goes with winning, and not why

# What a variant is compared on. Win rates are comparable only while the fair share stays the same.
WIN_METRICS = (*BALANCE_METRICS, "win_rate_bot", "win_rate_matchup", DECK_MATCHUP, "win_rate_tally", BY_COUNTER)
OTHER_COMPARED_METRICS = (
    "tally_rate",
    "halfway_leader_wins",
    "draw_rate",
    "tie_rate",
    "tie_break_rate",
    "end_rate",
    "loss_rate",
    "counter_rate",
    "mean",
)

RELATIVE_GAP = "relative_imbalance"  # as a share of the fair share, which compares across player counts
FRESH_GAP = "fresh_{}"  # a change in either gap, measured again on games that had no part in picking the variant

UNLEARNT = "failed_to_learn"  # marks a run whose bot is not shown to beat random play
WEAKER = "weaker_play"  # marks one that is only shown beside a stronger bot's
GAIN = "challenger_gain"  # by seat

ONE_SIDE = "players"  # the team of a solo or co-operative game


class Subject(NamedTuple):
    """What a figure is of, where that has several parts. The stored column joins them with dots."""

    name: str = ""  # a seat, role, card or measure
    group: str = ""  # the metric, tally or step of the tie-break that it belongs to
    number: int | None = None  # a quantile's percent, a role's seat, or a learner
    span: range | None = None  # of lengths

    def __str__(self) -> str:
        parts = [self.group, self.name, self.number]
        if self.span:
            parts.append(f"{self.span[0]}-{self.span[-1]}" if len(self.span) > 1 else self.span[0])
        return ".".join(str(part) for part in parts if part not in ("", None))
