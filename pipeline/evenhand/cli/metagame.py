"""`evenhand meta`."""

from typing import Annotated

from typer import Option

from evenhand.cli.flags import ReportFlags, SizeFlags, Target, loaded
from evenhand.cli.reporting import print_with_note
from evenhand.cli.terminal import print_json, print_wrapped


def meta(
    *,
    target: Target,
    games: Annotated[
        int | None, Option(metavar="N", help="Games to test each deck with. [default: by what a game costs]")
    ] = None,
    flags: ReportFlags,
) -> None:
    """Find the decks that players will build, whether one beats all, and the best swaps for yours."""
    from evenhand.conducting.metagame import metagame_of
    from evenhand.conducting.reporting import report_on_metagame
    from evenhand.report.metagame import headlines, swap_lines, table
    from evenhand.study import MetaRequest

    study = loaded(MetaRequest(target, flags.overrides(SizeFlags(games))))
    with flags.machine.working(flags.as_json) as workers:
        found = metagame_of(study, flags.machine.data, workers)
    page = report_on_metagame(found, flags.out)
    if flags.as_json:
        print_json(found.as_json() | {"path": str(page.parent.resolve())})
        return
    print_with_note(table(found))
    print(study.title)
    for line in (*map(str, headlines(found)), *swap_lines(found)):
        print_wrapped(line, bullet=True)
    print(f"Report: {page}\nLists: {page.with_name('lists')}")
