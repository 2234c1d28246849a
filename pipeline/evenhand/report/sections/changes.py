"""What moved between each variant and its baseline."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from evenhand.analysis import Difference
from evenhand.analysis.cards.records import CARD_GAP
from evenhand.analysis.metrics import ONE_SIDE, RELATIVE_GAP
from evenhand.report import words
from evenhand.report.document import Chart, Sentence, Table
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.drawing.style import Key
from evenhand.report.facts import Facts
from evenhand.report.sections.common import INTERVALS, VERDICT_KEYS
from evenhand.report.sections.course import MEANS
from evenhand.study.model import BASELINE
from evenhand_kernels.facade import FULL_COURSE, LEARNED, SHORT_COURSE, LineUp

Measure = tuple[str, str]  # a metric and a subject
OTHER_RATES = ("tie_rate", "draw_rate", "halfway_leader_wins", "end_rate", "loss_rate", "counter_rate")
NAMES = {
    "imbalance": "the largest gap from fair",
    CARD_GAP: "the worst card's gap",
    RELATIVE_GAP: "the gap, in % of the fair share",
    "draw_rate": "the draw rate",
    "tie_rate": "the tie rate",
    "tie_break_rate": "the rate of shared wins",
    "halfway_leader_wins": "the halfway leader's win rate",
}
ROWS_IN_CHART, VARIANTS_IN_CHART = 16, 8
MORE_IN_TABLE = 12  # measures besides the usual ones, shared out among the variants
LONGEST_OPEN_TABLE = 30
LONGEST_NAME = 12  # of whoever has the largest gap
BORDERLINE = "borderline"
FEW = 4  # variants, among which even what did not move is news


def name(facts: Facts, metric: str, subject: str) -> str:
    """A measure, fit to stand in a sentence."""
    if metric in NAMES:
        return NAMES[metric]
    match metric:
        case "mean":
            return f"the mean {MEANS[subject]}"
        case "end_rate" | "loss_rate":
            return f"the share {'ending' if metric == 'end_rate' else 'lost'} by {words.term(subject)}"
        case "counter_rate":
            return f"the share of games with any {facts.counters.get(subject, words.spelt(subject))}"
        case "win_rate_team" if subject == ONE_SIDE:
            return "the win rate"
    return f"the win rate of {words.who(metric, subject)}"


def headlines(facts: Facts) -> Iterator[Sentence]:
    rates = [row for variant in facts.variants for row in _rates(facts, variant)]
    if not rates:
        return
    biggest = max(rates, key=_weight)
    if biggest.verdict == "matters":
        yield Sentence(f"{_moves(facts, biggest)}.", words.basis([biggest]), tag="What moved")
    else:
        yield Sentence(f"{_nothing_moved(facts, rates)}.", words.basis(rates), tag="What moved")


def chart(facts: Facts) -> Iterator[Chart]:
    """Counters are left to the table: a rule that is turned off takes one from all to none, and dwarfs the rest."""
    rates = {
        variant: each
        for variant in facts.variants
        if (each := [row for row in _rates(facts, variant) if row.metric != "counter_rate"])
    }
    if not rates:
        return
    variants = sorted(rates, key=lambda variant: max(map(_weight, rates[variant])), reverse=True)[:VARIANTS_IN_CHART]
    rows, shown = [], []
    for variant in variants:
        rows.append(PlotRow(_against(facts, variant)))
        others = [row for row in rates[variant] if row.metric != "imbalance"]
        fairness = _largest([row for row in rates[variant] if row.metric == "imbalance"], 1)
        for measure in fairness + _largest(others, ROWS_IN_CHART // max(len(variants), 2)):
            found = [row for row in rates[variant] if row.measure == measure]
            rows.append(PlotRow(_label(facts, *measure), {words.line_up(row.bots): _cell(facts, row) for row in found}))
            shown += found
    biggest, every = max(shown, key=_weight), [row for found in rates.values() for row in found]
    title = _nothing_moved(facts, every)
    if biggest.verdict == "matters":
        title = _moves(facts, biggest) + words.at(biggest.bots, facts.line_ups)
    some = f", for the {len(variants)} of {len(rates):,} variants that moved most" * (len(variants) < len(rates))
    subtitle = (
        f"The rates that changed most{some}. Each variant played the same seeds as its baseline. A change matters if "
        f"it is shown to lie outside the green band, of {words.exact_points(facts.tolerance)} each way. {INTERVALS}"
    )
    plot = Dots([words.line_up(bots) for bots in facts.line_ups], rows, "Change in points", "points", keys(shown))
    yield Chart("what-moved", title, subtitle, plot, words.basis(shown))


def keys(rows: list[Difference]) -> list[Key]:
    unjudged = [""] * any(not row.verdict for row in rows)
    return [VERDICT_KEYS[verdict] for verdict in ("matters", "undecided", "negligible", *unjudged)]


def table(facts: Facts) -> Table:
    """Every variant's fairness, its ties and length if they may have moved, and whatever else moved most."""
    rows: list[list[str]] = []
    alike = facts.standings.are_alike
    ranks = {row.variant: "1" if alike else f"{rank}" for rank, row in enumerate(facts.ranked, 1)}
    for variant in sorted(facts.notable, key=facts.variants.index) if alike else facts.notable:
        heading = [ranks.get(variant, "−"), _against(facts, variant)]
        for measure in _measures(facts, variant):
            label = _label(facts, *measure)
            for bots in facts.line_ups:
                if figures := _figures(facts, variant, bots, *measure):
                    rows.append([*heading, label, _name(facts, bots), *figures])
                    heading, label = ["", ""], ""
    header = ["Rank", "Variant", "Measure", "Bots", "Before", "Value", "Change", "95% interval", "Verdict", "Games"]
    note = (
        "Change is Value less Before, but for rounding. Before is the baseline in the games that both played, so it "
        "may differ a little from the baseline's own row. Gaps, and changes in rates, are in percentage points. "
        f"A change matters if it is shown to exceed {words.exact_points(facts.tolerance)}, or for a mean "
        f"{facts.tolerance * 100:.6g}% of it. differences.csv has them all."
    )
    if any(BORDERLINE in row for row in rows):
        note += " A borderline change is undecided: among so many, luck could carry one that far across the limit."
    if alike:
        note += " No variant's gap is shown to differ from the baseline's, so they share one rank."
    if len(facts.notable) < len(facts.variants):
        note += f" These are {len(facts.notable)} of {len(facts.variants):,} variants: the baseline and the extremes."
    title, first = "Each variant against its baseline", 0 if ranks else 1
    if ranks and not alike:
        title += ", the nearest to the target first" if facts.one_side else ", the fairest first"
    return Table(title, header[first:], [row[first:] for row in rows], note, len(rows) > LONGEST_OPEN_TABLE, 2 - first)


def _name(facts: Facts, bots: LineUp) -> str:
    """As short as it can be, for a narrow terminal."""
    return LEARNED if bots == SHORT_COURSE and FULL_COURSE not in facts.line_ups else str(bots)


def _measures(facts: Facts, variant: str) -> list[Measure]:
    rows = [row for bots in facts.line_ups for row in facts.differences.get((variant, bots), ())]
    stayed = {row.measure for row in rows} if len(facts.variants) > FEW else set()
    stayed -= {row.measure for row in rows if row.verdict != "negligible"}
    first = ("win_rate_team", ONE_SIDE) if facts.has_one_side(variant) else ("imbalance", "")
    usual = [first, (CARD_GAP, ""), *[(RELATIVE_GAP, "")] * facts.players_vary]
    usual += [*(measure for measure in (("tie_rate", ""), ("mean", "turns")) if measure not in stayed)]
    moved = [row for row in _rates(facts, variant) if row.verdict == "matters" and row.measure not in usual]
    return usual + _largest(moved, ceil(MORE_IN_TABLE / len(facts.notable)))


def _figures(facts: Facts, variant: str, bots: LineUp, metric: str, subject: str) -> list[str]:
    if not (found := facts.get(metric, subject, variant, bots)):
        return []
    is_gap = metric in ("imbalance", CARD_GAP)
    figure = _gap if is_gap else words.number if metric == "mean" else words.percent
    is_judged = not facts.is_weaker(bots)
    verdict = f" {words.verdict(found.verdict)}" * (is_gap and is_judged)
    if metric == "imbalance":
        furthest = max(facts.win_rates(variant, bots), key=lambda row: (round(facts.distance(row), 9), row.estimate))
        verdict = f" {_short(words.label(furthest.metric, furthest.subject))}{',' * bool(verdict)}{verdict}"
    row = next((row for row in _changes(facts, variant, bots) if row.measure == (metric, subject)), None)
    if not row:
        return ["", figure(found.estimate) + verdict, "", "", "", f"{found.games:,}"]
    # The side that played fewer games has all of them in the change, which gives the other's figure on those games.
    value, old = found.estimate, facts.get(metric, subject, row.baseline, bots)
    if old and facts.played(variant, bots) > facts.played(row.baseline, bots):
        value = old.estimate + row.difference
    show = {"mean": words.signed, RELATIVE_GAP: _signed_share}.get(metric, words.signed_points)
    change = [show(row.difference), words.interval(row, show), _verdict(facts, row) * is_judged]
    return [figure(round(value - row.difference, 12)), figure(value) + verdict, *change, f"{row.games:,}"]


def _verdict(facts: Facts, row: Difference) -> str:
    """With whatever a reader needs to square it with the interval beside it."""
    limit, in_words = facts.tolerance, ""
    if row.metric == "mean":
        limit *= abs(facts.all("mean", row.baseline, row.bots)[row.subject].estimate)
    elif row.metric == RELATIVE_GAP:
        limit /= facts.fair(row.baseline, row.bots) or 1
        in_words = f" (within {limit * 100:.3g}%)" * (row.verdict == "negligible")
    is_clear = max(row.low, -row.high) > limit or max(row.high, -row.low) <= limit
    return BORDERLINE if row.verdict == "undecided" and is_clear else words.verdict(row.verdict) + in_words


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"


def _signed_share(share: float) -> str:
    return f"{words.signed_points(share)}%"


def _gap(gap: float) -> str:
    return f"{gap * 100:.1f}"


def _changes(facts: Facts, variant: str, bots: LineUp) -> list[Difference]:
    """Between player counts a change of the gap in points misleads, as a point is worth more among more players."""
    rows = facts.differences.get((variant, bots), [])
    if facts.has_one_side(variant) or not rows or facts.players.get(rows[0].baseline) == facts.players[variant]:
        return rows
    return [row for row in rows if row.metric != "imbalance"]


def _rates(facts: Facts, variant: str) -> list[Difference]:
    """The changes worth a reader's time: none that only repeats another."""
    metrics = {"imbalance", *facts.balance_metrics, *OTHER_RATES} - (
        {"end_rate", "imbalance"} if facts.one_side else set()
    )
    rows = [row for bots in facts.line_ups for row in _changes(facts, variant, bots)]
    rows = [row for row in rows if row.difference or row.metric not in ("end_rate", "loss_rate", "draw_rate")]
    shifts = Counter[str]()
    for row in rows:
        if row.metric == "end_rate":
            shifts[row.subject] += round(row.difference * row.games)
    if len(shifts) == 2:  # what one ending gains the other loses
        lost = min(shifts, key=shifts.__getitem__)
        rows = [row for row in rows if row.measure != ("end_rate", lost)]
    tied = {row.bots: row.difference for row in rows if row.metric == "tie_rate"}
    rows = [row for row in rows if row.metric != "draw_rate" or row.difference != tied[row.bots]]
    return [
        row
        for row in rows
        if row.metric in metrics or (row.measure == ("tie_break_rate", "shared") and row.difference != tied[row.bots])
    ]


def _weight(row: Difference) -> tuple[bool, bool, float]:
    """Of the changes that matter, those to who wins or ties come before those to how games go."""
    matters = row.verdict == "matters"
    central = row.metric.startswith(("win_rate", "tie", "draw", "imbalance"))
    return matters, central, abs(row.difference)


def _largest(rows: list[Difference], count: int) -> list[Measure]:
    return list(dict.fromkeys(row.measure for row in sorted(rows, key=_weight, reverse=True)))[:count]


def _label(facts: Facts, metric: str, subject: str) -> str:
    return name(facts, metric, subject).removeprefix("the ")


def _against(facts: Facts, variant: str) -> str:
    baseline = next(each.baseline for each in facts.study.variants if each.name == variant)
    if baseline is None:
        return variant if variant == BASELINE else f"{variant} (the baseline)"
    return variant if baseline == facts.baseline else f"{variant} (against {baseline})"


def _cell(facts: Facts, row: Difference) -> Cell:
    marks = [Mark(row.difference, row.low, row.high, VERDICT_KEYS[row.verdict])]
    return Cell(marks, words.signed_points(row.difference), row.verdict == "matters", 0, facts.tolerance)


def _moves(facts: Facts, row: Difference) -> str:
    return (
        f"Against {facts.name(row.baseline)}, {facts.name(row.variant)} {'raises' if row.difference > 0 else 'lowers'} "
        f"{name(facts, row.metric, row.subject)} by {words.points(row.difference)}"
    )


def _nothing_moved(facts: Facts, rates: list[Difference]) -> str:
    tolerance = words.exact_points(facts.tolerance)
    if not any(row.verdict for row in rates):
        return "No change gets a verdict, as the bots repeat the same few games"
    if all(row.verdict == "negligible" for row in rates if row.verdict):
        which = "compared here" if all(row.verdict for row in rates) else "that has a verdict"
        return f"No rate {which} moves by more than {tolerance}"
    return f"No rate is shown to move by more than {tolerance}, but some need more games to tell"
