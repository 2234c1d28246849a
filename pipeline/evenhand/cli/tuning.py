"""`evenhand sensitivity` and `tune`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from evenhand.cli.flags import ReportFlags, SizeFlags, Target, loaded
from evenhand.cli.reporting import print_summary, print_with_note
from evenhand.cli.terminal import print_json, tell

if TYPE_CHECKING:
    from evenhand.conducting.reporting import Report
    from evenhand.report import Sentence, Table
    from evenhand.tuning.outcome import Confirmed


def sensitivity(
    *,
    target: Target,
    lever: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="An option to move, or a group: value.*. Repeatable. [default: the deck]"),
    ] = None,
    size: SizeFlags,
    flags: ReportFlags,
) -> None:
    """Move each lever one step each way, and show what that does to imbalance, ties and length."""
    from evenhand.conducting.reporting import report_on
    from evenhand.conducting.sensitivity import sensitivity
    from evenhand.report.facts import Facts
    from evenhand.report.sections.sensitivity import Levers
    from evenhand.study import SensitivityRequest

    request = SensitivityRequest(target, flags.overrides(size), lever or ())
    study = loaded(request)
    with flags.machine.working(flags.as_json) as workers:
        found = sensitivity(study, request.levers, flags.machine.data, workers)
    made = report_on(found.results, flags.out, found)
    if flags.as_json:
        print_json({"effects": found.frame.to_dict("records"), "path": made.path})
    else:
        levers = Levers(found, Facts(found.results))
        _print(levers.table(), levers.headlines(), made)


def tune(
    *,
    target: Target,
    lever: Annotated[
        list[str] | None,
        Option(metavar="NAME=LOW..HIGH", help="What may change: a range, or choices as NAME=A,B. Repeatable."),
    ] = None,
    goal: Annotated[
        list[str] | None,
        Option(
            "--goal",
            metavar="GOAL",
            help='What must hold: fair:role, fair:deck, fair:card, "tie_rate<=0.05". Repeatable.',
        ),
    ] = None,
    keep_total: Annotated[
        list[str] | None, Option(metavar="GROUP", help="Hold the sum of this group of options, such as deck.")
    ] = None,
    budget: Annotated[
        int | None, Option(metavar="N", help="The most games to play in all. [default: 50000000]")
    ] = None,
    games: Annotated[
        int | None, Option(metavar="N", help="Games to confirm each finalist with. [default: as many as it needs]")
    ] = None,
    flags: ReportFlags,
) -> None:
    """Search the levers for the smallest change that meets the goals, and confirm it on fresh games."""
    from evenhand.conducting.reporting import report_on
    from evenhand.conducting.tuning import tune
    from evenhand.report import write_whole_decks
    from evenhand.report.sections import tuning
    from evenhand.study import TuneRequest

    study = loaded(TuneRequest(target, flags.overrides(SizeFlags(games)), lever, goal, keep_total, budget))
    with flags.machine.working(flags.as_json) as workers:
        tuned = tune(study, flags.machine.data, workers, games)
    made = report_on(tuned.results, flags.out, tuned)
    for deck in write_whole_decks(tuned, made.page.parent):
        tell(f"Your changed sheet, with the columns that the report's folder leaves out: {deck}")
    if flags.as_json:
        counts = {name: getattr(tuned, name) for name in ("candidates", "games", "simulated", "out_of_budget")}
        finalists = {"before": _described(tuned.before), "finalists": list(map(_described, tuned.finalists))}
        place = {"seed": tuned.results.study.seed, "path": made.path}
        print_json(_described(tuned.best) | finalists | counts | place)
    else:
        _print(tuning.table(tuned), tuning.headlines(tuned), made)


def _described(candidate: "Confirmed") -> dict[str, object]:
    from evenhand.analysis import frame

    goals = frame(candidate.worst).to_dict("records")
    return {"met": candidate.met, "options": candidate.options, "changes": candidate.changes, "goals": goals}


def _print(table: "Table", headlines: Sequence["Sentence"], made: "Report") -> None:
    from evenhand.report.compose import answered
    from evenhand.report.facts import Facts

    above = ["", *(row[0] for row in table.rows)]
    rows = [["" if row[0] == last else row[0], *row[1:]] for row, last in zip(table.rows, above, strict=False)]
    print_with_note(replace(table, rows=rows), outer=1)
    print_summary(made, answered(Facts(made.results), headlines))
