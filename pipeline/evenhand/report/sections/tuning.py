"""What `tune` found: what to change, and how the goals stand before and after."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from evenhand.analysis import BALANCE_METRICS, frame
from evenhand.analysis.cards.records import CARD_GAP
from evenhand.analysis.intervals import HABITS
from evenhand.analysis.metrics import ONE_SIDE
from evenhand.report import words
from evenhand.report.card_faces import changes_in_words
from evenhand.report.document import Answer, Block, Chart, Links, Section, Sentence, Table
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.facts import Facts
from evenhand.report.sections import unjudged
from evenhand.report.sections.common import AFTER, BEFORE, INTERVALS, band
from evenhand.study import Sheet, changed_decks
from evenhand.tuning import RECORD, record_of
from evenhand.tuning.outcome import CHANGED, MET, MISSED, Confirmed, GoalCheck, Tuned
from evenhand_kernels.facade import assignments

MOST_CHANGES_NAMED = 8


def headlines(tuned: Tuned) -> list[Sentence]:
    best, before = tuned.best, tuned.before.options
    moves = changes_in_words(tuned.results.study.game, before, best.changes, MOST_CHANGES_NAMED)
    change = moves or "leave the rules as they are"
    basis = words.basis(best.checks)
    if best.met:
        found = [Sentence(f"To meet every goal, {change}.", basis, "good", "Goals met")]
    else:
        text = f"The nearest is to {change}." if moves else f"No change is shown to help, so {change}."
        if not any(each.met for each in tuned.finalists):
            text = f"No candidate was shown to meet every goal. {text}"
        found = [Sentence(text, basis, "bad", "Not met")]
    no_verdict = unjudged.headlines(Facts(tuned.results))
    found += no_verdict
    if moves and tuned.before.met:
        found.append(Sentence("The rules as they are already meet every goal.", "", "good", "No need"))
    for check in best.worst:
        figure = _figure(check) + _where(check, tuned)
        if check.verdict == MISSED:
            found.append(Sentence(f"That misses {check.goal}: {figure}.", "", "bad", "Missed"))
        elif check.verdict == HABITS:
            text = (
                f"The learners differ too much to confirm {check.goal}, and more games would not help: {figure}. "
                "It depends on the table's habits. A wider --tolerance or bound may be confirmed."
            )
            found.append(Sentence(text, "", "unsure", "Habits"))
        elif check.verdict != MET and not no_verdict:
            found.append(Sentence(f"{check.goal} needs more --games to tell: {figure}.", "", "unsure", "Undecided"))
    if tuned.out_of_budget:
        better = "a smaller change" if best.met else "one that meets the goals"
        found.append(Sentence(f"The search used up its games. A larger --budget may find {better}.", tag="Budget"))
    return found


def table(tuned: Tuned) -> Table:
    rows = [
        [name, check.goal, _figure(check) + _where(check, tuned), check.verdict, f"{check.games:,}"]
        for name, candidate in _candidates(tuned).items()
        for check in candidate.worst
    ]
    note = (
        f"The search tried {words.counted(tuned.candidates, 'candidate')} on {tuned.search_games:,} games. "
        "These figures are from fresh games, since the winner of a search has had luck on its side."
    )
    return Table("How each goal stands, at its worst", ["Rules", "Goal", "Worst case", "Verdict", "Games"], rows, note)


def answer(tuned: Tuned, facts: Facts) -> Answer:
    checks = [(name, *check) for name, candidate in _candidates(tuned).items() for check in candidate.checks]
    sheets, deck = {"goals.csv": frame(checks, ["rules", *GoalCheck._fields])}, _deck(tuned)
    blocks: list[Block] = [
        *_charts(tuned, facts),
        table(tuned),
        Links("Files", [(name, name) for name in (*sheets, *deck)]),
    ]
    if tuned.best.changes:
        blocks.append(Sentence(f"In the sections below, “{CHANGED}” has this change, and the other variants do not."))
    files = deck | {RECORD: record_of(tuned)}
    return Answer("tuning", headlines(tuned), Section("Before and after", blocks), sheets, files)


def _deck(tuned: Tuned) -> dict[str, bytes]:
    """With only the columns in use, as the folder may be sent to others."""
    study = tuned.results.study
    decks = changed_decks(replace(study, sheets=tuple(map(_in_use, study.sheets))), tuned.best.changes)
    return {name: text.encode("utf-8-sig") for name, text in decks.items()}


def _in_use(sheet: Sheet) -> Sheet:
    def kept(row: Mapping[int, str]) -> dict[int, str]:
        return {place: text for place, text in row.items() if place in used}

    used = {sheet.name_column, sheet.count_column, *sheet.option_columns.values()}
    rows = [replace(row, cells=kept(row.cells)) for row in sheet.rows]
    return replace(sheet, headings=kept(sheet.headings), rows=rows, other_rows={})


def _candidates(tuned: Tuned) -> dict[str, Confirmed]:
    changed = {", ".join(assignments(each.changes)): each for each in tuned.finalists if each.changes}
    return {"as they are": tuned.before, **changed}


def _figure(check: GoalCheck) -> str:
    if check.subject == ONE_SIDE or check.metric == "tie_rate":
        return words.percent(check.estimate)
    if check.metric == "mean":
        return f"a mean of {words.number(check.estimate)}"
    side = "above" if check.estimate > 0 else "below"
    if check.metric == CARD_GAP:
        return f"{words.quoted(check.subject)} is {words.points(check.estimate)} {side} its like"
    return f"{words.who(check.metric, check.subject)} is {words.points(check.estimate)} {side} fair"


def _where(check: GoalCheck, tuned: Tuned) -> str:
    checks = tuned.before.checks
    parts = [check.variant] * (len({each.variant for each in checks}) > 1)
    parts += [words.line_up(check.bots)] * (len({each.bots for each in checks}) > 1)
    return f" ({', '.join(parts)})" if parts else ""


def _charts(tuned: Tuned, facts: Facts) -> Iterator[Chart]:
    """The win rates that a `fair` goal is about, before and after."""
    variants = tuned.results.study.variants
    pairs = [
        (each.baseline, each.name) for each in variants[len(variants) // 2 :] if tuned.best.changes and each.baseline
    ]
    for check in (each for each in tuned.best.worst if each.metric in BALANCE_METRICS and each.subject != ONE_SIDE):
        rows, shown = [], []
        for old, new in pairs:
            rows += [PlotRow(old)] * (len(pairs) > 1 and not facts.has_one_side(old))
            for subject in facts.subjects(check.metric):
                cells = {}
                for bots in facts.all_line_ups:
                    before, after = (facts.get(check.metric, subject, variant, bots) for variant in (old, new))
                    if before and after:
                        marks = [Mark(r.estimate, r.low, r.high, key) for r, key in ((before, BEFORE), (after, AFTER))]
                        note = f"{words.percent(before.estimate)} → {words.percent(after.estimate)}"
                        fair = facts.fair_for(after) or None
                        cells[words.line_up(bots)] = Cell(marks, note, after.verdict == "unfair", fair, facts.tolerance)
                        shown += [before, after]
                rows += [PlotRow(words.label(check.metric, subject), cells)] * bool(cells)
        if shown:
            kind = check.metric.removeprefix("win_rate_")
            gaps = (
                max(abs(c.estimate) for c in each.checks if c.goal == check.goal) for each in (tuned.before, tuned.best)
            )
            title = "The largest gap from fair by {} goes from {} to {}".format(kind, *map(words.points, gaps))
            plot = Dots(list(map(words.line_up, facts.all_line_ups)), rows, "Win rate", "percent", [BEFORE, AFTER])
            yield Chart(f"before-and-after-{kind}", title, f"{band(facts)} {INTERVALS}", plot, words.basis(shown))
