"""Whether the seats that do more of something win more."""

from collections.abc import Iterator, Mapping, Sequence

from evenhand.analysis import Finding
from evenhand.analysis.metrics import BY_COUNTER
from evenhand.report import words
from evenhand.report.document import Chart
from evenhand.report.drawing.rows import Cell, Dots, PlotRow
from evenhand.report.names import slug
from evenhand.report.sections.common import INTERVALS, mark
from evenhand.report.sections.inside.common import keys_of

FEWEST_GAMES, MOST_COUNTERS, MOST_VARIANTS = 30, 6, 4


def charts(findings: Mapping[str, Sequence[Finding]], counters: Mapping[str, str]) -> Iterator[Chart]:
    """`findings` are by variant, the baseline first, and of one line-up."""
    variants = list(findings)[:MOST_VARIANTS]
    keys = keys_of(variants)
    rates = {
        n: [row for row in findings[n] if row.metric == BY_COUNTER and row.games >= FEWEST_GAMES] for n in variants
    }
    for counter in list(dict.fromkeys(row.parts.group for row in rates[variants[0]]))[:MOST_COUNTERS]:
        if len(own := [row for row in rates[variants[0]] if row.parts.group == counter]) < 2:
            continue
        rows = []
        for row in own:
            marks = [mark(same, keys[n]) for n in variants for same in rates[n] if same.subject == row.subject]
            rows.append(PlotRow(row.parts.name, {"": Cell(marks, words.percent(row.estimate) * (len(variants) == 1))}))
        fewest, most = own[0], own[-1]
        yield Chart(
            f"wins-by-{slug(counter)}",
            f"{words.capital(counters[counter])}: seats with {fewest.parts.name} win {words.percent(fewest.estimate)}, "
            f"and seats with {most.parts.name} win {words.percent(most.estimate)}",
            "A seat's win rate, by its own count at the end. This is no proof of cause: a seat that is winning may "
            f"simply get more chances, or a longer game. Rare counts are left out. {INTERVALS}",
            Dots([""], rows, "Share of games won", keys=[key for key in keys.values() if key.label], from_zero=True),
            words.basis(own),
        )
