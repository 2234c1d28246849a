"""What `sensitivity` found: a chart for each measure, with the step that moves it most at the top."""

from collections.abc import Iterator

from evenhand.analysis import Difference
from evenhand.analysis.summaries import widening
from evenhand.report import words
from evenhand.report.document import Answer, Chart, Section, Sentence, Table
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.facts import Facts
from evenhand.report.names import slug
from evenhand.report.sections import changes, unjudged
from evenhand.report.sections.common import INTERVALS, VERDICT_KEYS
from evenhand.tuning import RECORD, Sensitivity, record_of

STEPS_IN_CHART, STEPS_IN_TABLE = 24, 8
NAMES = {
    "win_rate_team": "Win rate",
    "imbalance": "Imbalance",
    "card_imbalance": "Card balance",
    "tie_rate": "Tie rate",
    "mean": "Length",
}

Steps = dict[str, list[Difference]]  # by the step's name, each the largest first

MOST_STEPS_NAMED = 6


class Levers:
    def __init__(self, found: Sensitivity, facts: Facts) -> None:
        self.found, self.facts, self.untried = found, facts, found.untried
        self.measures: dict[str, Steps] = {}
        for row in found.effects:
            self.measures.setdefault(row.metric, {}).setdefault(str(found.steps[row.variant]), []).append(row)
        self.settings = {row.baseline for row in found.effects}

    def headlines(self) -> list[Sentence]:
        found = [*unjudged.headlines(self.facts), *map(self._headline, self.measures.values())]
        if self.untried:
            left_out = f"Only the deck's counts were moved, and not {words.listed(self.untried, joint='or')}."
            found.append(Sentence(f'{left_out} Name those to try, as in --lever "{self.untried[0]}".', tag="Not tried"))
        if small := self.found.screened_out:
            text = (
                f"The bot learnt only the {len(set(self.found.steps.values()))} steps that did most in a first look. "
                f"It left out {words.listed(small, MOST_STEPS_NAMED)}. To see those, name fewer levers with --lever."
            )
            found.append(Sentence(text, tag="Left out"))
        return found

    def table(self) -> Table:
        rows = [
            [
                NAMES[metric],
                step,
                self._panel(row),
                _shown(row, row.difference),
                _interval(row),
                words.verdict(row.verdict),
            ]
            for metric, steps in self.measures.items()
            for step, (row, *_) in list(steps.items())[:STEPS_IN_TABLE]
        ]
        header = ["Measure", "Step", "Largest with", "Change", "95% interval", "Verdict"]
        note = "Changes are in percentage points, and those of length in turns. sensitivity.csv has them all."
        return Table("What one step of each lever does, the largest first", header, rows, note)

    def answer(self) -> Answer:
        section = Section("Which lever matters", [*self._charts(), self.table()])
        files = {RECORD: record_of(self.found)}
        return Answer("sensitivity", self.headlines(), section, {"sensitivity.csv": self.found.frame}, files)

    def _headline(self, steps: Steps) -> Sentence:
        """Of the largest change that stands clear of chance, given how many were tried."""
        rows = [(step, row) for step, found in steps.items() for row in found]
        # The interval of a change in imbalance already allows for every step.
        claims = 1 if rows[0][1].metric == "imbalance" else len(self.found.effects)
        clear = [(step, row) for step, row in rows if _clearance(row) > widening(row, claims)]
        step, row = max(clear or rows, key=lambda each: abs(each[1].difference))
        measure = changes.name(self.facts, row.metric, row.subject)
        if not clear:
            tried = " in the deck's counts" * bool(self.untried)
            return Sentence(f"No step{tried} is shown to move {measure}.", words.basis([row]), tag=NAMES[row.metric])
        amount = words.number(abs(row.difference)) if row.metric == "mean" else words.points(row.difference)
        effect = f"{step} {'raises' if row.difference > 0 else 'lowers'} {measure} by {amount}"
        where = f" at {row.baseline}" * (len(self.settings) > 1)
        larger = any(abs(other.difference) > abs(row.difference) for _, other in rows)
        among = "any step" + " that stands clear of chance" * larger
        close = [name for name, other in clear if name != step and _may_be_as_large(other, row, widening(row, claims))]
        rivals = words.listed(list(dict.fromkeys(close)), 2, "or")
        doubt = f", though these games cannot tell it from {rivals}" if rivals else ""
        return Sentence(f"{effect}{where}, the most of {among}{doubt}.", words.basis([row]), tag=NAMES[row.metric])

    def _charts(self) -> Iterator[Chart]:
        for metric, steps in self.measures.items():
            shown = dict(list(steps.items())[:STEPS_IN_CHART])
            found = [row for rows in shown.values() for row in rows]
            is_mean = metric == "mean"
            plot = Dots(
                sorted({self._panel(row) for row in found}),
                [PlotRow(step, {self._panel(row): self._cell(row) for row in rows}) for step, rows in shown.items()],
                "Change in turns" if is_mean else "Change in points",
                "whole" if is_mean else "points",
                changes.keys(found),
            )
            some = f" These are the {len(shown)} largest of {len(steps):,} steps." * (len(shown) < len(steps))
            subtitle = (
                "Each step played the same seeds as the rules without it. A change matters if it is shown to lie "
                f"outside the green band. {INTERVALS}{some}"
            )
            title, basis = self._headline(steps).text[:-1], words.basis(found)
            yield Chart(slug(f"levers {NAMES[metric]}"), title, subtitle, plot, basis)

    def _panel(self, row: Difference) -> str:
        return f"{row.baseline}, " * (len(self.settings) > 1) + words.line_up(row.bots)

    def _cell(self, row: Difference) -> Cell:
        before = self.facts.all(row.metric, row.baseline, row.bots)[row.subject].estimate
        band = self.facts.tolerance * (before if row.metric == "mean" else 1)
        mark = Mark(row.difference, row.low, row.high, VERDICT_KEYS[row.verdict])
        return Cell([mark], _shown(row, row.difference), row.verdict == "matters", 0, band)


def _clearance(row: Difference) -> float:
    """The change, in multiples of its interval's reach towards 0."""
    reach = row.difference - row.low if row.difference > 0 else row.high - row.difference
    return abs(row.difference) / max(reach, 1e-12)


def _may_be_as_large(row: Difference, largest: Difference, widening: float) -> bool:
    reach = (row.high - row.low + largest.high - largest.low) / 2
    return abs(largest.difference) - abs(row.difference) <= reach * widening


def _shown(row: Difference, value: float) -> str:
    return words.signed(value) if row.metric == "mean" else words.signed_points(value)


def _interval(row: Difference) -> str:
    return words.interval(row, lambda value: _shown(row, value))
