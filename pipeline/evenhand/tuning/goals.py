"""What a designer wants of the game, and how far a run is from it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.analysis.balance import CAPPED, Distances, Gains, unfinished
from evenhand.analysis.intervals import Floats, critical
from evenhand.analysis.metrics import BALANCE_METRICS, ONE_SIDE
from evenhand.analysis.samples import UNTOLD_ORDER, excess, excess_over_seats, team_in
from evenhand.analysis.sums import Key, Sums
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.facade import Layout

FAIR_GOALS = {f"fair:{metric.removeprefix('win_rate_')}": metric for metric in BALANCE_METRICS}
FAIR_CARDS = "fair:card"
RATE_GOALS = {"tie_rate": ("tie_rate", ""), "win_rate": ("win_rate_team", ONE_SIDE)}
EXAMPLES = 'Write a goal as fair:role, "tie_rate<=0.05" or "turns=45..60".'
BOUNDED = re.compile(r"(?P<name>\w+)\s*(?P<sign><=|>=|≤|≥|<|>|=)\s*(?P<limits>.+)")

MOST_NARROWING = 0.7
NOTICEABLE = 0.02  # misses are added up in these units: two points of a rate, or 2% of a mean's bound


@dataclass(frozen=True)
class Reading:
    """What a run shows of the quantities that a goal bounds. The intervals hold all at once."""

    keys: list[Key]
    sums: Sums  # which move as the values do
    value: Floats
    low: Floats
    high: Floats
    claims: int  # that the intervals were widened for
    decided: float = 1  # for distances from a fair share: the share of games that are not drawn
    slack: float = 0  # the most that a challenger gains

    @property
    def error(self) -> Floats:
        """The standard error of each value."""
        return (self.high - self.low) / 2 / critical(self.claims)

    @property
    def lasting_reach(self) -> Floats:
        """What no number of games would take off each interval, since the learners differ or can be beaten."""
        learners = self.sums.learners
        spread = learners.lasting_reach(self.sums.variance, self.claims) if learners else np.zeros(len(self.keys))
        return spread + self.slack


@dataclass(frozen=True)
class Goal:
    """Bounds on one rate or mean; or, with no subject, on every distance from a fair share."""

    text: str
    metric: str
    subject: str | None
    least: float
    most: float

    @property
    def unit(self) -> float:
        bounds = [abs(bound) for bound in (self.least, self.most) if math.isfinite(bound)]
        return NOTICEABLE * (max(1, *bounds) if self.metric == "mean" else 1)

    def narrowed(self, margin: float) -> "Goal":
        """With each bound moved inwards, though never so far that nothing could be shown to lie between them."""
        margin = min(margin, MOST_NARROWING * (self.most - self.least) / 2)
        return replace(self, least=self.least + margin, most=self.most - margin)

    def applies_to(self, layout: Layout) -> bool:
        if self.metric == "mean":
            return True
        if layout.one_side or self.subject == ONE_SIDE:
            return layout.one_side and self.subject == ONE_SIDE
        held = {"win_rate_role": layout.roles, "win_rate_team": layout.teams, "win_rate_deck": layout.decks}
        return bool(held.get(self.metric, True))

    def needs(self, key: Key) -> bool:
        """Whether `read` looks at these sums."""
        if self.subject is None:
            distances = (name(self.metric) for name in (excess, excess_over_seats, team_in))
            return key in (UNTOLD_ORDER, CAPPED) or key[0] in (self.metric, *distances, "fair_share", "draw_rate")
        return key in ((self.metric, self.subject), CAPPED)

    def read(self, sums: Sums, layout: Layout, gains: Gains = ()) -> Reading:
        # At least as wide as behind the report's verdicts, so that a goal that is met is `fair` there too.
        claims = 2 * layout.players + len(layout.roles) + len(layout.teams) + len(layout.decks)
        if self.subject is None:
            distances = Distances.of(sums, [self.metric], gains=gains)
            if not distances.keys:
                raise InputError(f"The goal '{self.text}' cannot be judged, as these games show no turn order.")
            low, high = distances.interval(claims)
            low, high = low - distances.unfinished, high + distances.unfinished
            # Drawing most games makes no rules fair, so the intervals also span the gaps among the games that are won.
            won = max(distances.decided, 1e-9)
            low, high = np.maximum(np.minimum(low, low / won), -1), np.minimum(np.maximum(high, high / won), 1)
            drawn = float(sums[[("draw_rate", "")]].estimate[0])
            figures = distances.distance, low, high, claims, max(1 - drawn, 1e-9), max(gains, default=0)
            return Reading(distances.keys, distances.sums, *figures)
        one = sums[[(self.metric, self.subject)]]
        low, high = one.mean_interval(claims) if self.metric == "mean" else one.rate_interval(claims)
        doubt = unfinished(sums) + max(gains, default=0) if self.subject == ONE_SIDE else 0
        return Reading(one.keys, one, one.estimate, low, high + doubt, claims)

    def overshoot(self, above: Floats, below: Floats) -> Floats:
        """In units, how far `above` is over the upper bound or `below` under the lower; negative if neither is."""
        return np.maximum(above - self.most, self.least - below) / self.unit

    def hangs_on_habits(self, reading: Reading) -> bool:
        """Whether the spread between learners would leave it in doubt after any number of games."""
        above, below = reading.value + reading.lasting_reach, reading.value - reading.lasting_reach
        return bool(self.overshoot(below, above).max() <= 0 < self.overshoot(above, below).max())


def is_about_cards(text: str) -> bool:
    return text.replace(" ", "").lower().removesuffix("s") == FAIR_CARDS


def read_goals(texts: Sequence[str], layouts: Sequence[Layout], tolerance: float) -> list[Goal]:
    if not texts:
        raise InputError(f"Tuning needs at least one --goal. {EXAMPLES}")
    goals = [_read_goal(text, layouts[0], tolerance) for text in dict.fromkeys(text.strip() for text in texts)]
    for goal in goals:
        if not any(goal.applies_to(layout) for layout in layouts):
            raise InputError(f"The goal '{goal.text}' does not apply: {_why_not(goal, layouts[0])}")
    return goals


def _read_goal(text: str, layout: Layout, tolerance: float) -> Goal:
    if metric := FAIR_GOALS.get(text.replace(" ", "").lower()):
        return Goal(text, metric, None, -tolerance, tolerance)
    bounded = {name: ("mean", name) for name in ("turns", "rounds", *layout.counters)} | RATE_GOALS
    match = BOUNDED.fullmatch(text)
    name = match["name"] if match else text
    if not match or name not in bounded:
        hint = "" if name in bounded else suggestion(name, [*FAIR_GOALS, FAIR_CARDS, *bounded]) + " "
        raise InputError(f"'{text}' is not a goal. {hint}{EXAMPLES}")
    if "..." in text:
        raise InputError(f"In the goal '{text}', write the range with two dots: {name}=LOW..HIGH.")
    metric, subject = bounded[name]
    limits = [_read_limit(each, text, is_rate=name in RATE_GOALS) for each in match["limits"].split("..")]
    match match["sign"][0], limits:
        case "<" | "≤", [most]:
            return Goal(text, metric, subject, -math.inf, most)
        case ">" | "≥", [least]:
            return Goal(text, metric, subject, least, math.inf)
        case "=", [least, most] if least <= most:
            return Goal(text, metric, subject, least, most)
    raise InputError(
        f"The goal '{text}' needs one bound after <= or >=, or a range from low to high: {name}=LOW..HIGH."
    )


def _read_limit(text: str, goal: str, is_rate: bool) -> float:
    text = text.strip()
    try:
        limit = float(text[:-1]) / 100 if is_rate and text.endswith("%") else float(text)
    except ValueError:
        limit = math.nan
    if not math.isfinite(limit):
        raise InputError(f"In the goal '{goal}', '{text}' is not a number. {EXAMPLES}")
    if is_rate and not 0 <= limit <= 1:
        raise InputError(f"In the goal '{goal}', {text} is not a rate. Write one from 0 to 1, such as 0.05, or 5%.")
    return limit


def _why_not(goal: Goal, layout: Layout) -> str:
    if layout.one_side:
        return 'the players are all on one side. Bound how often they win instead, as in "win_rate=0.4..0.6".'
    if goal.subject == ONE_SIDE:
        return "win_rate is for solo and co-operative games. Use fair:seat, fair:order, fair:role or fair:team."
    return f"the game has no {goal.metric.removeprefix('win_rate_')}s. Use fair:seat or fair:order."
