"""A study's results, arranged for looking things up. Nothing here works out a figure: it only finds and chooses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from evenhand.analysis import BALANCE_METRICS, Difference, Finding, Results, Standings, counted, strongest_first
from evenhand.analysis.intervals import HABITS
from evenhand.analysis.metrics import GAIN, UNLEARNT, WEAKER, Subject
from evenhand.analysis.settling import Climb, climbs
from evenhand.report import words
from evenhand.report.card_faces import CardFace, faces_of
from evenhand.report.drawing.style import Key, nth_key
from evenhand.study.model import BASELINE
from evenhand_kernels.facade import LineUp

MOST_VARIANTS = 32  # that a chart or table lists in full
EXTREMES = 8  # of more, this many from each end
GRAVITY = ("fair", "", "undecided", "unfair")


class Facts:
    def __init__(self, everything: Results) -> None:
        self.everything = everything  # with the line-ups that only the charts of skill show
        self.results = results = counted(everything)
        self.study = results.study
        self.game = results.study.game
        self.tolerance = results.study.tolerance
        self.baseline = results.study.baseline.name
        self.players = {variant.name: variant.players for variant in results.study.variants}
        self.variants = list(self.players)
        if all("=" in variant for variant in self.variants):  # a sweep reads best in the order of its values
            self.variants.sort(key=_natural)
        self._found: dict[tuple[str, LineUp, str], dict[str, Finding]] = defaultdict(dict)
        self._subjects: dict[str, dict[str, None]] = defaultdict(dict)
        for row in everything.findings:
            self._found[row.variant, row.bots, row.metric][row.subject] = row
            self._subjects[row.metric][row.subject] = None
        self.differences: dict[tuple[str, LineUp], list[Difference]] = defaultdict(list)
        for change in results.differences:
            self.differences[change.variant, change.bots].append(change)

        self.standings = Standings(results)
        self.one_side = self.has_one_side(self.baseline)
        self.played_line_ups = list(dict.fromkeys(bots for _, bots, _ in self._found))
        self.all_line_ups = list(dict.fromkeys(row.bots for row in results.findings))  # those that count
        self.mixed_line_ups = [bots for bots in self.all_line_ups if bots.is_mixed]
        even = [bots for bots in self.all_line_ups if not bots.is_mixed]
        self.line_ups = even or self.all_line_ups  # those that show what the game is like
        self.baseline_line_ups = [bots for bots in self.line_ups if self.played(self.baseline, bots)]

    @cached_property
    def counters(self) -> dict[str, str]:
        """Each counter's words, in whichever variant's game has it."""
        games = dict.fromkeys(variant.game for variant in reversed(self.everything.study.variants))
        return {name: text for game in games for name, text in game.counters.items()}

    @cached_property
    def faces(self) -> dict[str, CardFace]:
        return faces_of(self.everything.study)

    def all(self, metric: str, variant: str, bots: LineUp) -> Mapping[str, Finding]:
        """By subject."""
        return self._found.get((variant, bots, metric), {})

    def get(self, metric: str, subject: str, variant: str, bots: LineUp) -> Finding | None:
        return self.all(metric, variant, bots).get(subject)

    def about(self, metric: str, rate: Finding) -> Finding | None:
        """The figure of this metric that is about that win rate."""
        return self.get(metric, str(Subject(rate.subject, rate.metric)), rate.variant, rate.bots)

    def quantiles(self, measure: str, variant: str, bots: LineUp) -> dict[int | None, Finding]:
        """By percent."""
        rows = self.all("quantile", variant, bots).values()
        return {row.parts.number: row for row in rows if row.parts.name == measure}

    def everywhere(self, metric: str, subject: str = "") -> list[Finding]:
        found = (self.get(metric, subject, variant, bots) for variant in self.variants for bots in self.line_ups)
        return [row for row in found if row]

    def subjects(self, metric: str) -> list[str]:
        return list(self._subjects.get(metric, ()))

    def has_one_side(self, variant: str) -> bool:
        return self.study.has_one_side(self.players[variant])

    def played(self, variant: str, bots: LineUp) -> int:
        row = self.get("mean", "turns", variant, bots)
        return row.games if row else 0

    def failed_to_learn(self, variant: str, bots: LineUp) -> bool:
        return bool(self.all(UNLEARNT, variant, bots))

    def is_weaker(self, bots: LineUp) -> bool:
        """Whether it is only shown beside a stronger bot, without verdicts."""
        return bool(self.all(WEAKER, self.baseline, bots))

    def hangs_on_skill(self, row: Finding) -> bool:
        """Whether a win rate is undecided because a challenger beats the bots, so that more games would not help."""
        is_beaten = any(gain.estimate for gain in self.all(GAIN, row.variant, row.bots).values())
        is_explained = self.about("games_to_settle", row) or self.hangs_on_habits(row)
        return row.verdict == "undecided" and is_beaten and not is_explained

    def hangs_on_habits(self, row: Finding) -> bool:
        """Whether a win rate is undecided because the learners differ, so that more games would not settle it."""
        spread = self.about("learner_spread", row)
        return spread is not None and spread.verdict == HABITS

    @cached_property
    def strongest_first(self) -> list[LineUp]:
        """The baseline's line-ups. One that only repeats a few games comes last, however well it plays them."""
        ordered = strongest_first(self.results, self.baseline_line_ups)
        return sorted(
            ordered, key=lambda bots: (self.is_weaker(bots), bool(self.all("distinct_games", self.baseline, bots)))
        )

    @property
    def lead(self) -> LineUp:
        """The line-up to speak of where one must do."""
        return self.strongest_first[0]

    @cached_property
    def climbs(self) -> dict[LineUp, list[Climb]]:
        """Each win rate against skill, for each table of learned bots that played the baseline."""
        found = {
            bots: climbs(self.everything, bots, self.balance_metrics)
            for bots in self.played_line_ups
            if bots.is_finished_learner
        }
        return {bots: each for bots, each in found.items() if each}

    def fair(self, variant: str, bots: LineUp) -> float | None:
        """The win rate that a seat should have; with one side, the study's target if it has one."""
        share = self.get("fair_share", "", variant, bots)
        return share.estimate if share else self.study.target_win_rate

    def fair_for(self, row: Finding) -> float:
        """What this very win rate should be, or 0 if there is no target. Unequal teams can set it apart."""
        own = self.about("own_fair_share", row)
        return own.estimate if own else self.fair(row.variant, row.bots) or 0

    def distance(self, row: Finding) -> float:
        return abs(row.estimate - self.fair_for(row))

    def relative_distance(self, row: Finding) -> float:
        """As a share of the fair share, for setting one number of players against another."""
        return self.distance(row) / (self.fair_for(row) or 1)

    def worst(self, rows: Iterable[Finding]) -> Finding:
        """Of the win rates with the gravest verdict, the furthest from fair; of two as far, the winner."""

        def gravity(row: Finding) -> tuple[int, float, float]:
            return GRAVITY.index(row.verdict), round(self.relative_distance(row), 9), row.estimate

        return max(rows, key=gravity)

    def win_rates(self, variant: str, bots: LineUp) -> list[Finding]:
        return [row for metric in self.balance_metrics for row in self.all(metric, variant, bots).values()]

    @cached_property
    def balance_metrics(self) -> list[str]:
        """Turn order is left out where seat 1 always starts, as it would repeat the seats."""
        same = all(
            [row.estimate for row in rows.values()]
            == [row.estimate for row in self.all("win_rate_seat", variant, bots).values()]
            for (variant, bots, metric), rows in self._found.items()
            if metric == "win_rate_order"
        )
        return [m for m in BALANCE_METRICS if m in self._subjects and not (same and m == "win_rate_order")]

    @property
    def judges(self) -> list[LineUp]:
        return self.standings.judges

    @property
    def ranked(self) -> list[Finding]:
        return self.standings.ranked

    def few(self, ordered: Sequence[str]) -> list[str]:
        """All these variants if they are few, else the baseline and those at either end."""
        if len(ordered) <= MOST_VARIANTS:
            return list(ordered)
        kept = {self.baseline, *ordered[:EXTREMES], *ordered[-EXTREMES:]}
        return [variant for variant in ordered if variant in kept]

    @cached_property
    def notable(self) -> list[str]:
        """The variants that tables list, the fairest first where there is a ranking."""
        return self.few(list(dict.fromkeys([*(row.variant for row in self.ranked), *self.variants])))

    def key(self, metric: str, subject: str) -> Key:
        """The look of a seat, role, end reason or the like, which is the same in every chart."""
        index = int(subject) - 1 if metric.endswith(("_seat", "_order")) else self.subjects(metric).index(subject)
        return nth_key(words.label(metric, subject), index)

    def label(self, variant: str) -> str:
        """A variant's name, and its number of players where a reader could not tell."""
        players = self.players[variant]
        in_doubt = self.players_vary if variant == self.baseline else players != self.players[self.baseline]
        if in_doubt and "player" not in variant.lower():
            return f"{variant} ({words.counted(players, 'player')})"
        return variant

    def name(self, variant: str) -> str:
        """A variant, fit to stand in a sentence."""
        return "the baseline" if variant == BASELINE else words.quoted(variant)

    def setting(self, variant: str) -> str:
        """How a sentence about a variant opens: "with 3 players", or "in “One lion fewer”"."""
        count = self.players[variant]
        players = words.counted(count, "player")
        if variant in (players, f"players={count}") or self._is_alone:
            return f"with {players}"
        return f"in {self.name(variant)}" + f", with {players}" * (variant == BASELINE)

    def opening(self, bots: LineUp) -> str:
        """How a sentence about the baseline opens, where there is one for each line-up."""
        if self._is_alone:
            return f"With {words.line_up(bots)}"
        return f"In {self.name(self.baseline)}, with {words.line_up(bots)}"

    @property
    def _is_alone(self) -> bool:
        """Whether the study has no variant but its baseline."""
        return len(self.variants) == 1 and self.baseline == BASELINE

    @cached_property
    def players_vary(self) -> bool:
        return len(set(self.players.values())) > 1


def _natural(name: str) -> list[str | int]:
    return [int(part) if number % 2 else part for number, part in enumerate(re.split(r"([0-9]+)", name))]
