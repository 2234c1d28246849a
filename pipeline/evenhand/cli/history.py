"""`evenhand history`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evenhand.cli.flags import Json
from evenhand.cli.terminal import agrees_to_prune, print_json, print_table, tell


def history(
    report: Annotated[Path, Argument(metavar="FOLDER", help="A report's folder.")],
    prune: Annotated[bool, Option("--prune", help="Remove earlier versions.")] = False,
    keep: Annotated[int, Option(metavar="N", min=0, help="With --prune, keep the N latest earlier versions.")] = 0,
    yes: Annotated[bool, Option("--yes", help="Prune without asking.")] = False,
    as_json: Json = False,
) -> None:
    """List the earlier versions of a report, or remove them."""
    from evenhand.journal import make_whole
    from evenhand.report import history as kept
    from evenhand.study.naming import REPORT_MANIFEST
    from evenhand.study.targets import HISTORY
    from evenhand_kernels.errors import InputError

    if not (report / REPORT_MANIFEST).is_file():
        raise InputError(f"{report} is not a report's folder. Give one such as reports/my_game.")
    if (yes or keep) and not prune:
        raise InputError("--keep and --yes go with --prune.")
    make_whole(report)
    versions = kept.versions_in(report)
    unwanted = versions[: max(len(versions) - keep, 0)] if prune else []
    if unwanted and not yes and not agrees_to_prune(f"Remove {len(unwanted)} of {len(versions)} earlier versions?"):
        unwanted = []
    kept.prune(report, unwanted)
    rows = [(each.number, each.made, str(report / HISTORY / str(each.number))) for each in versions[len(unwanted) :]]
    if as_json:
        listed = [dict(zip(("version", "made", "path"), row, strict=True)) for row in rows]
        print_json({"versions": listed, "removed": [each.number for each in unwanted]})
    elif rows:
        print_table(["Version", "Made", "Folder"], rows)
    else:
        print(f"{report} has no earlier versions.")
    if unwanted:
        tell(f"Removed {len(unwanted)}. Report the folder again to take their links off its page.")
