"""Real playtests, set against the bots' games."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from evenhand.analysis.playtests import TO_TELL, Check, Measure
from evenhand.report import words
from evenhand.report.document import Block, Bullets, Chart, Section, Sentence, Table
from evenhand.report.drawing.histogram import Histogram
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.drawing.style import GREY, RED, Key
from evenhand.report.facts import Facts
from evenhand.report.names import slug
from evenhand.sheets.playtests import Playtest

MOST_BARS, MOST_NAMED = 40, 3
FEW = 100  # playtests
MOST_DOTS = 100
PLAIN_GAP = 0.1  # in a win rate
LIKELY, REAL = Key("the bots, with the range that luck allows", GREY), Key("your playtests", RED, "D")


def section(facts: Facts) -> Section:
    if not (sheet := facts.study.playtests):
        return Section("Playtests", [])
    by_measure = _by_measure(facts)
    blocks: list[Block] = [*headlines(facts), *_how_little(facts)]
    if any(each.minutes for each in sheet.games) and (pace := facts.study.seconds_per_turn):
        blocks.append(
            Sentence(f"Your playtests ran at {words.number(pace)} seconds a turn. Playing times use that pace.")
        )
    blocks += _rates_chart({measure: each for measure, each in by_measure.items() if measure.is_rate})
    blocks += [_histogram(each) for measure, each in by_measure.items() if not measure.is_rate]
    return Section(
        "Playtests", [*blocks, *_table(by_measure), Bullets("What was read", _read(sheet.games, by_measure))]
    )


def _read(games: Sequence[Playtest], by_measure: dict[Measure, list[Check]]) -> list[str]:
    """Nothing of the log's own words, which may name people."""
    sizes = sorted(Counter(each.players for each in games).items())
    lines = [f"{words.counted(count, 'playtest')} with {words.counted(size, 'player')}." for size, count in sizes]
    compared = " ".join(measure.name for measure in by_measure)
    if any(each.rounds for each in games) and "in rounds" not in compared:
        lines.append("Rounds are not compared, as the rules count none.")
    if any(each.turns for each in games) and "in turns" not in compared:
        lines.append("Turns are not compared, as the rules count none.")
    if any(each.winners for each in games) and "in turn wins" not in compared:
        lines.append(
            "Wins by place in turn order are not compared, as the playtests or the rules do not tell the places."
        )
    return lines


def headlines(facts: Facts) -> Iterator[Sentence]:
    if not (facts.study.playtests and (by_measure := _by_measure(facts))):
        return
    count = words.counted(len(facts.study.playtests.games), "playtest")
    odd = [_nearest(each) for each in by_measure.values() if all(check.surprising for check in each)]
    if odd:
        named = [
            (
                f"{each.measure.name[0].lower()}{each.measure.name[1:]} ({_figure(each, each.mean)}, against "
                f"{_figure(each, each.expected)})"
            )
            for each in odd
        ]
        text = f"Your {count} differ from the bots' games by more than luck: {words.listed(named, MOST_NAMED)}."
    else:
        text = f"Your {count} could have come from the bots: no measure is shown to differ."
        text += " So few games could show only a large difference." * (len(facts.study.playtests.games) < FEW)
    yield Sentence(text + _likeness(facts), tone="unsure" if odd else "plain", tag="Playtests", is_aside=True)


def _by_measure(facts: Facts) -> dict[Measure, list[Check]]:
    found = defaultdict(list)
    for check in facts.everything.playtests:
        found[check.measure].append(check)
    return found


def _nearest(checks: Sequence[Check]) -> Check:
    return min(checks, key=lambda each: each.z_score)


def _figure(check: Check, value: float) -> str:
    return words.percent(value) if check.measure.is_rate else words.number(round(value, 2))


def _likeness(facts: Facts) -> str:
    misfits: dict[str, float] = defaultdict(float)
    for check in facts.everything.playtests:
        misfits[words.line_up(check.bots)] += min(check.z_score, 10) ** 2
    if len(misfits) < 2:
        return ""
    best, second, *_ = sorted(misfits, key=misfits.__getitem__)
    is_close = misfits[second] - misfits[best] < TO_TELL**2
    return f" They are most like {best}" + (
        f", though luck could as well have made that {second}." if is_close else "."
    )


def _how_little(facts: Facts) -> Iterator[Sentence]:
    rates = [each for each in facts.everything.playtests if each.measure.is_rate and each.error]
    if typical := max(rates, key=lambda each: (len(each.real), each.error), default=None):
        gap, near = typical.least_gap, max(facts.tolerance, 0.005)
        text = (
            f"With {words.counted(len(typical.real), 'game')}, a win rate would have to be off by about "
            f"{gap * 100:.0f} points to show."
        )
        needs = [
            f"{_rounded(typical.games_to_see(each))} games to see {words.exact_points(each)}"
            for each in (PLAIN_GAP, near)
            if each < gap
        ]
        text += f" It takes about {words.listed(needs)}." * bool(needs)
        yield Sentence(f"{text} Length and scores tell more in few games than wins do.", tone="unsure", tag="How sure")
    elif others := [each for each in facts.everything.playtests if each.error]:
        first = others[0]
        text = (
            f"With {words.counted(len(first.real), 'game')}, {first.measure.name.lower()} would have to be off "
            "by about "
            f"{words.number(first.least_gap)} to show. Four times as many games would halve that."
        )
        yield Sentence(text, tone="unsure", tag="How sure")


def _rounded(games: int) -> str:
    return f"{int(float(f'{games:.2g}')):,}"


def _table(by_measure: dict[Measure, list[Check]]) -> Iterator[Table]:
    rows = [
        [
            measure.name,
            f"{len(check.real):,}",
            _figure(check, check.mean),
            str(check.bots) + " (most alike)" * (len(checks) > 1 and check is _nearest(checks)),
            _figure(check, check.expected),
            f"{_figure(check, check.low)} to {_figure(check, check.high)}",
            "surprising" if check.surprising else "not surprising",
        ]
        for measure, checks in by_measure.items()
        for check in checks
    ]
    header = ["Measure", "Playtests", "Yours", "Bots", "Theirs", "Luck allows", "Verdict"]
    note = (
        "Luck keeps 95 in 100 sets of so many games in its range. A verdict also allows for how many measures "
        "are judged."
    )
    yield from [Table("Each measure, against the bots", header, rows, note)] * bool(rows)


def _rates_chart(by_measure: dict[Measure, list[Check]]) -> Iterator[Chart]:
    def cell(check: Check) -> Cell:
        marks = [Mark(check.expected, check.low, check.high, LIKELY), Mark(check.mean, check.mean, check.mean, REAL)]
        return Cell(marks, f"{check.mean:.0%} of {len(check.real)}", check.surprising)

    if checks := [check for each in by_measure.values() for check in each]:
        rows = [
            PlotRow(m.name, {words.line_up(check.bots): cell(check) for check in each})
            for m, each in by_measure.items()
        ]
        odd = [measure.name for measure, each in by_measure.items() if all(check.surprising for check in each)]
        yield Chart(
            "playtests-wins",
            f"Surprising in your playtests: {words.listed(odd, MOST_NAMED)}"
            if odd
            else "Who won your playtests is no surprise",
            "The grey line is the range in which luck keeps 95 in 100 sets of so many games.",
            Dots(
                list(dict.fromkeys(words.line_up(c.bots) for c in checks)), rows, "Share of games", keys=[LIKELY, REAL]
            ),
            words.counted(max(len(check.real) for check in checks), "playtest"),
        )


def _histogram(checks: Sequence[Check]) -> Chart:
    """A few playtests are dots among the bots' bars. Many have bars of their own."""
    nearest, panels = _nearest(checks), {words.line_up(check.bots): check.simulated for check in checks}
    dots, legend = nearest.real, "The bars are the bots' games, and the dashed line is their median. "
    legend += "Each dot is one of your playtests."
    if len(dots) > MOST_DOTS:
        panels[REAL.label] = np.array(nearest.real)
        dots, legend = (), "The bars are shares of the games, and the dashed line is their median."
    ends = np.array([np.quantile(each.round(), [0.0005, 0.9995]) for each in panels.values()]).round()
    low, high = int(ends.min()), int(ends.max())
    width = ceil((high - low + 1) / MOST_BARS)
    bars = [range(start, start + width) for start in range(low, high + 1, width)]
    shares = {
        panel: {bar: float(((values.round() - bar.start) // width == 0).mean()) for bar in bars}
        for panel, values in panels.items()
    }
    medians = {panel: float(np.median(values)) for panel, values in panels.items()}
    return Chart(
        slug(f"playtests {nearest.measure.name}"),
        f"{nearest.measure.name}: {_figure(nearest, nearest.mean)} in your playtests, and "
        f"{_figure(nearest, nearest.expected)} "
        f"with {words.line_up(nearest.bots)}. That is {'surprising' if nearest.surprising else 'no surprise'}",
        legend,
        Histogram(shares, medians, nearest.measure.name, dots),
        words.counted(len(nearest.real), "playtest"),
    )
