"""Who wins: seats, turn order, roles and teams against their fair shares."""

from collections.abc import Iterator
from functools import partial

from evenhand.analysis import Finding, widened
from evenhand.report import words
from evenhand.report.document import Block, Chart, Section, Sentence, Table
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.facts import GRAVITY, Facts
from evenhand.report.sections import disagreement, roles, unfairness, unjudged
from evenhand.report.sections.common import INTERVALS, KINDS, TONES, ByVariant, ChartEntry, band, mark
from evenhand_kernels.facade import LineUp

SEATS_AND_ORDER = (
    "The seats do not always play in their own order. "
    "So the seats can be fair while the order of play is not, and each has its own charts."
)
SEATS_ARE_ORDER = "Seat 1 opens every game, so the figures for seats are also those for turn order."
UNTOLD = (
    "as these games do not show one. If the players do take turns, let each make the first choice of their own turn, "
    "even if it has only one option, and count each player's turn apart."
)
FAVOURED = "an advantage"


def section(facts: Facts) -> Section:
    blocks: list[Block] = [_verdict(facts, bots) for bots in facts.baseline_line_ups]
    blocks += [*_first_player(facts), *disagreement.sentences(facts)]
    blocks += _about_order(facts)
    for metric in sorted(facts.balance_metrics, key=partial(_gravity, facts), reverse=True):
        blocks += _baseline_chart(facts, metric)
        if len(facts.variants) > 1:
            blocks += _variants_chart(facts, metric)
    return Section("Who wins", [*blocks, *roles.blocks(facts), verdict_table(facts)])


def _about_order(facts: Facts) -> Iterator[Sentence]:
    runs = facts.everywhere("fair_share")
    untold = [row for row in runs if not facts.all("win_rate_order", row.variant, row.bots)]
    if len(untold) == len(runs):
        yield Sentence(f"No place in turn order is judged, {UNTOLD}")
        return
    yield Sentence(SEATS_AND_ORDER if "win_rate_order" in facts.balance_metrics else SEATS_ARE_ORDER)
    if untold:
        where = words.listed([f"{facts.setting(row.variant)} and {words.line_up(row.bots)}" for row in untold], 3)
        yield Sentence(f"{words.capital(where)}, no place in turn order is judged, {UNTOLD}")


def _gravity(facts: Facts, metric: str) -> int:
    """Of the baseline's worst verdict, so that the chart which shows a problem comes first."""
    rows = (row for bots in facts.baseline_line_ups for row in facts.all(metric, facts.baseline, bots).values())
    return max((GRAVITY.index(row.verdict) for row in rows), default=0)


def headlines(facts: Facts) -> list[Sentence]:
    """What is unfair in the baseline, or failing that how sure we are that nothing is."""
    line_ups = [bots for bots in facts.strongest_first if not facts.is_weaker(bots)]
    unfair: dict[float, list[Finding]] = {}  # by distance, as a team or role that keeps its seat is one finding
    for metrics in (("win_rate_team",), ("win_rate_role",), ("win_rate_deck",), ("win_rate_seat", "win_rate_order")):
        by_line_up = (
            [row for row in facts.win_rates(facts.baseline, bots) if row.metric in metrics] for bots in line_ups
        )
        worst = [row for row in (facts.worst(rows) for rows in by_line_up if rows) if row.verdict]
        if first := next((row for row in worst if row.verdict == "unfair"), None):
            unfair.setdefault(round(facts.distance(first), 9), worst)
    if unfair:
        order = sorted(unfair, key=lambda distance: (unfair[distance][0].verdict == "unfair", distance), reverse=True)
        return [unfairness.sentence(facts, unfair[distance]) for distance in order[:2]]
    verdicts = {bots: facts.all("imbalance", facts.baseline, bots)[""].verdict for bots in line_ups}
    fair = [bots for bots in facts.baseline_line_ups if verdicts.get(bots) == "fair"]
    undecided = [_verdict(facts, bots) for bots in line_ups if verdicts[bots] == "undecided"]
    opening = words.capital(facts.setting(facts.baseline))
    if len(fair) < len(line_ups):  # or the two findings would seem to contradict each other
        opening += f", with {words.listed([words.line_up(bots) for bots in fair])}"
    found = [*([_all_fair(facts, fair, opening)] if fair else []), *undecided[:1]]
    return found[::-1] if verdicts.get(facts.lead) == "undecided" else found


def wins(facts: Facts, row: Finding) -> str:
    fair = words.percent(facts.fair_for(row))
    share = words.percent(row.estimate)
    if facts.one_side:
        return f"{share} of games are won, where the target is {fair}"
    return f"{words.who(row.metric, row.subject)} wins {share} of its games, where {fair} is fair"


def both_ends(facts: Facts, row: Finding) -> str:
    """A win rate, and if it is a loser's, the furthest winner's too."""
    top = max(facts.all(row.metric, row.variant, row.bots).values(), key=lambda each: each.estimate)
    if not row.estimate < facts.fair_for(row) < top.estimate:
        return wins(facts, row)
    return f"{wins(facts, row)}, and {words.who(top.metric, top.subject)} wins most, {words.percent(top.estimate)}"


def to_settle(facts: Facts, variant: str, bots: LineUp) -> str:
    """One rate shown to be unfair settles whether all are fair. Failing that, each must be shown fair."""
    needs = [
        (needed.estimate, facts.distance(row) > facts.tolerance)
        for row in facts.win_rates(variant, bots)
        if (needed := facts.about("games_to_settle", row))
    ]
    if any(map(facts.hangs_on_habits, facts.win_rates(variant, bots))) and not any(outside for _, outside in needs):
        return " More games would not settle it, as the learners differ."
    if any(map(facts.hangs_on_skill, facts.win_rates(variant, bots))) and not any(outside for _, outside in needs):
        return " More games would not settle it, as a challenger can still beat these bots."
    if not needs:
        return ""
    games = min((games for games, outside in needs if outside), default=max(needs)[0])
    return f" About {words.counted(games, 'game')} would settle it."


def _first_player(facts: Facts) -> Iterator[Sentence]:
    """In the baseline, and in the variant that favours the first player most, if one does so more."""
    rows = [row for row in facts.everywhere("win_rate_order", "1") if row.verdict]
    told = [row for row in rows if row.variant == facts.baseline]
    ahead = [row for row in rows if _standing(facts, row) == FAVOURED]
    most = max(ahead, key=facts.relative_distance, default=None)
    if most and all(_is_further_ahead(facts, most, row, len(rows)) for row in told if row.bots == most.bots):
        told.append(most)
    for variant in dict.fromkeys(row.variant for row in told):
        found = [row for row in told if row.variant == variant]
        rates = [f"{words.percent(r.estimate)} with {words.line_up(r.bots)} ({_standing(facts, r)})" for r in found]
        fair = words.percent(facts.fair_for(found[0]))
        opening = words.capital(facts.setting(variant))
        text = f"{opening}, the first player wins {words.listed(rates)}, where {fair} is fair."
        yield Sentence(text, words.basis(found), tag="First player")


def _is_further_ahead(facts: Facts, row: Finding, other: Finding, claims: int) -> bool:
    fair, other_fair = (facts.fair_for(each) or 1 for each in (row, other))
    return widened(row, claims)[0] / fair > widened(other, claims)[1] / other_fair


def _standing(facts: Facts, row: Finding) -> str:
    if row.verdict == "unfair":
        return FAVOURED if row.estimate > facts.fair_for(row) else "a disadvantage"
    if row.verdict == "fair":
        return f"within {words.exact_points(facts.tolerance)} of fair"
    if facts.hangs_on_skill(row):
        return "better play may change it"
    return "the learners differ" if facts.hangs_on_habits(row) else "too few games to judge"


def _all_fair(facts: Facts, line_ups: list[LineUp], opening: str) -> Sentence:
    rows = [row for bots in line_ups for row in facts.win_rates(facts.baseline, bots)]
    furthest = max(rows, key=facts.distance)
    text = (
        f"{opening}, every {_kinds(rows)} wins within {words.exact_points(facts.tolerance)} of its fair share. "
        f"At the furthest, {wins(facts, furthest)}{words.at(furthest.bots, line_ups)}."
    )
    return Sentence(text, words.basis(facts.all("imbalance", facts.baseline, b)[""] for b in line_ups), "good", "Fair")


def _kinds(rows: list[Finding]) -> str:
    return words.listed(list(dict.fromkeys(KINDS[row.metric] for row in rows)))


def _verdict(facts: Facts, bots: LineUp) -> Sentence:
    rows = facts.win_rates(facts.baseline, bots)
    worst = facts.worst(rows)
    opening = facts.opening(bots)
    if not worst.verdict:
        return unjudged.sentence(facts, facts.baseline, bots)
    if worst.verdict == "fair":
        return _all_fair(facts, [bots], opening)
    if worst.verdict == "unfair":
        rest = [row for row in rows if row.verdict == "unfair" and row is not worst]
        also = [f"{words.who(row.metric, row.subject)} ({words.percent(row.estimate)})" for row in rest]
        text = f"{opening}, {wins(facts, worst)}." + (f" Also unfair: {words.listed(also, 5)}." if also else "")
    else:
        worst = facts.worst(list(filter(facts.hangs_on_habits, rows)) or rows)
        is_for_good = facts.hangs_on_habits(worst) or any(map(facts.hangs_on_skill, rows))
        cannot = "these games cannot" if is_for_good else "there are too few games to"
        fair = facts.fair_for(worst)
        seems_clear = max(worst.low - fair, fair - worst.high) > facts.tolerance
        luck = " Among so many rates, luck could carry one that far." * (seems_clear and not is_for_good)
        text = (
            f"{opening}, {cannot} tell whether every {_kinds(rows)} is within "
            f"{words.exact_points(facts.tolerance)} of its fair share: {wins(facts, worst)}, with an interval of "
            f"{words.interval(worst)}.{luck}{to_settle(facts, facts.baseline, bots)}"
        )
    return Sentence(text, words.basis([worst]), TONES[worst.verdict], worst.verdict.capitalize())


def _title(facts: Facts, rows: list[Finding], *, name_variant: bool) -> str:
    rows = [row for row in rows if not facts.is_weaker(row.bots)] or rows
    worst, kind = facts.worst(rows), KINDS[rows[0].metric]
    if worst.verdict == "unfair":
        if name_variant and not facts.standings.is_worse(worst.variant):  # then the worst is so only by luck
            worst = facts.worst(
                [row for row in rows if row.variant == facts.baseline and row.verdict == "unfair"] or rows
            )
        where = f"in {facts.name(worst.variant)}, " * name_variant
        return words.capital(f"{where}{wins(facts, worst)}{words.at(worst.bots, {row.bots for row in rows})}")
    if not worst.verdict:
        return unjudged.title(facts, worst) + words.at(worst.bots, {row.bots for row in rows})
    where = "in these variants, " * name_variant
    if worst.verdict == "fair":
        return words.capital(f"{where}every {kind} wins within {words.exact_points(facts.tolerance)} of its fair share")
    why = "the learners differ too much for all" if any(map(facts.hangs_on_habits, rows)) else "some need more games"
    why = "the bots play too weakly for all" if any(map(facts.hangs_on_skill, rows)) else why
    return words.capital(f"{where}no {kind} is shown to be unfair, but {why} to be shown fair")


def _baseline_chart(facts: Facts, metric: str) -> Iterator[Chart]:
    found = [row for bots in facts.baseline_line_ups for row in facts.all(metric, facts.baseline, bots).values()]
    if not found:
        return
    cells: dict[str, dict[str, Cell]] = {}
    for row in found:
        cells.setdefault(row.subject, {})[words.line_up(row.bots)] = Cell(
            [mark(row, facts.key(metric, row.subject))],
            words.percent(row.estimate) + f"\n{words.verdict(row.verdict)}" * (not facts.is_weaker(row.bots)),
            row.verdict == "unfair",
            facts.fair_for(row) or None,
            facts.tolerance,
        )
    rows = [PlotRow(words.label(metric, subject), by_line_up) for subject, by_line_up in cells.items()]
    is_mistakable = metric == "win_rate_seat" and "win_rate_order" in facts.balance_metrics
    aside = " The seats do not always play in their own order." * is_mistakable
    yield Chart(
        f"wins-by-{metric.removeprefix('win_rate_')}",
        _title(facts, found, name_variant=False),
        f"Win rate by {KINDS[metric]} {facts.setting(facts.baseline)}.{aside} {band(facts)} {INTERVALS}",
        Dots([words.line_up(bots) for bots in facts.baseline_line_ups], rows, "Share of games won"),
        words.basis(found),
    )


def _variants_chart(facts: Facts, metric: str) -> list[Chart]:
    """Where fair shares differ they are lined up, or the gaps between them would dwarf what matters."""
    rates = (row for subject in facts.subjects(metric) for row in facts.everywhere(metric, subject))
    shares = [facts.fair_for(row) for row in rates] or [0]
    lined_up = max(shares) - min(shares) > facts.tolerance
    return ByVariant(
        f"wins-by-{metric.removeprefix('win_rate_')}-and-variant",
        partial(_entry, facts, metric, lined_up),
        lambda entries: _title(facts, [entry.lead for entry in entries], name_variant=True),
        f"Win rate by {KINDS[metric]} in each variant. {band(facts)} {INTERVALS}",
        "Points above the fair share" if lined_up else "Share of games won",
        "points" if lined_up else "percent",
        [facts.key(metric, subject) for subject in facts.subjects(metric)],
    ).charts(facts)


def _entry(facts: Facts, metric: str, lined_up: bool, variant: str, bots: LineUp) -> ChartEntry | None:
    rows = list(facts.all(metric, variant, bots).values())
    if not rows:
        return None
    worst, marks = facts.worst(rows), []
    for row in rows:
        zero = facts.fair_for(row) if lined_up else 0
        key = facts.key(metric, row.subject)
        marks.append(Mark(row.estimate - zero, row.low - zero, row.high - zero, key, row.verdict))
    line = 0 if lined_up else facts.fair_for(worst)
    cell = Cell(
        marks,
        words.verdict(worst.verdict) * (not facts.is_weaker(bots)),
        worst.verdict == "unfair",
        line,
        facts.tolerance,
    )
    return ChartEntry(cell, worst, facts.relative_distance(worst))


def verdict_table(facts: Facts) -> Table:
    rows = []
    for variant in sorted(facts.notable, key=facts.variants.index):
        for bots in facts.line_ups:
            heading = [variant, str(bots)]
            for row in facts.win_rates(variant, bots):
                needed = facts.about("games_to_settle", row)
                fair = facts.fair_for(row)
                verdict = (words.verdict(row.verdict) if facts.fair(variant, bots) is not None else "") + (
                    f" (needs {words.number(needed.estimate)})" if needed else ""
                )
                verdict += " (the learners differ)" * facts.hangs_on_habits(row)
                verdict += " (the bots can be beaten)" * facts.hangs_on_skill(row)
                figures = [words.percent(row.estimate), words.interval(row), words.percent(fair) if fair else ""]
                rows.append([*heading, words.label(row.metric, row.subject), *figures, verdict, f"{row.games:,}"])
                heading = ["", ""]
    header = ["Variant", "Bots", "Who", "Wins", "95% interval", "Target" if facts.one_side else "Fair", "Verdict"]
    notes = ["Beside an undecided rate is about how many games in all would settle it."]
    notes *= any(row[-2].startswith("undecided (needs") for row in rows)
    notes += ["The other variants are in findings.csv."] * (len(facts.notable) < len(facts.variants))
    return Table("Win rates and verdicts, in figures", [*header, "Games"], rows, " ".join(notes), True, 2)
