"""`evenhand cards`."""

import math
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from evenhand import DEFAULT_OUT
from evenhand.cli.flags import (
    Json,
    MachineFlags,
    Out,
    ReportFlags,
    RulesFlags,
    SheetFlags,
    SizeFlags,
    Target,
    in_own_folder,
    study_from,
)
from evenhand.cli.reporting import print_summary
from evenhand.cli.terminal import output_kept_clean, print_json, print_table, print_wrapped

if TYPE_CHECKING:
    from evenhand.analysis.cards.records import Appraisal


def cards(
    *,
    target: Target,
    games: Annotated[int | None, Option(metavar="N", help="Games to experiment in. [default: as needed]")] = None,
    precision: Annotated[
        float | None, Option(metavar="P", help="Play until each card's worth is known to ±P. [default: 0.01]")
    ] = None,
    rules: RulesFlags,
    columns: SheetFlags,
    judging: ReportFlags,
    machine: MachineFlags,
    out: Out = DEFAULT_OUT,
    as_json: Json = False,
) -> None:
    """Find what each card is worth, which are out of line, and what they should cost."""
    study = study_from(target, rules, SizeFlags(games, precision), columns, judging, appraising=True)
    from evenhand.analysis.workflow import results_of
    from evenhand.report import extras_for, opening, write_report
    from evenhand.report.sections.cards import table

    with output_kept_clean(as_json), machine.working() as workers:
        results = results_of(in_own_folder(study, "cards", judging), machine.data, workers)
    extras = extras_for(results, out)
    page, lead = write_report(results, out, extras), next(iter(results.cards.values()))
    if as_json:
        print_json(_without_nans(_described(lead)) | {"path": str(page.parent.resolve())})
    else:
        shown = table(lead)
        print(shown.title)
        print_table(shown.header, shown.rows, shown.numeric)
        print_wrapped(shown.note)
        print()
        print_summary(results.study.title, opening(results, extras), page)


def _described(lead: "Appraisal") -> dict[str, Any]:
    from evenhand.analysis.cards.frames import described, figures, parts

    return {
        "bots": str(lead.bots),
        "games": lead.games,
        "cost_columns": list(lead.cost_columns),
        "cards": [
            described(card)
            | {
                f"by_{by}": {n: figures("worth", each) for n, each in found.items()}
                for by, found in parts(card).items()
            }
            for card in lead.cards
        ],
        "pairs": [{"cards": list(pair.cards), **figures("synergy", pair.gain)} for pair in lead.pairs],
    }


def _without_nans(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nans(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_nans, value))
    return None if isinstance(value, float) and math.isnan(value) else value
