"""`evenhand cards`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from evenhand.cli.flags import ReportFlags, SizeFlags, Target, loaded
from evenhand.cli.reporting import print_summary, print_with_note
from evenhand.cli.terminal import print_json

if TYPE_CHECKING:
    from evenhand.analysis.cards.records import Appraisal


def cards(
    *,
    target: Target,
    games: Annotated[int | None, Option(metavar="N", help="Games to experiment in. [default: as needed]")] = None,
    precision: Annotated[
        float | None, Option(metavar="P", help="Play until each card's worth is known to ±P. [default: 0.01]")
    ] = None,
    pair: Annotated[
        list[str] | None, Option(metavar="A,B", help="Test whether these two cards are a combo. Repeatable.")
    ] = None,
    flags: ReportFlags,
) -> None:
    """Find what each card is worth, which are out of line, and what they should cost."""
    from evenhand.conducting.reporting import report_on
    from evenhand.report.sections.cards import table
    from evenhand.study import CardsRequest

    study = loaded(CardsRequest(target, replace(flags.overrides(SizeFlags(games, precision)), pair=pair or ())))
    made = report_on(flags.results(study), flags.out)
    lead = next(iter(made.results.cards.values()))
    if flags.as_json:
        print_json(_described(lead) | {"path": made.path})
    else:
        print_with_note(table(lead))
        print_summary(made, made.headlines)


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
        "pairs_screened": lead.screening and lead.screening.screened,
        "largest_missed": lead.screening and lead.screening.missed,
        "runaway": lead.runaway and {"cards": list(lead.runaway.cards), "links": lead.runaway.links},
    }
