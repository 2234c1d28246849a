"""Gathers what a report's folder holds besides its figures."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

from evenhand import DEFAULT_OUT
from evenhand.analysis import Results
from evenhand.analysis.workflow import example_tables
from evenhand.remembering import remembered
from evenhand.report.extras import Extras
from evenhand.report.history import history_of
from evenhand.report.place import Place, place_for
from evenhand.report.replays import Film, film_of
from evenhand.study import study_files
from evenhand.tuning import Sensitivity, Tuned, recalled
from evenhand_kernels.facade import Table, replay, shell_words


def extras_for(
    results: Results, out: Path, tuning: Tuned | Sensitivity | None = None, place: Place | None = None
) -> Extras:
    """A report's folder is itself a target, so the command that reproduces the report names it."""
    place = place or place_for(results.study, out)
    target = shell_words(place.folder.as_posix())
    command = f"evenhand report {target}" + f" --out {shell_words(out.as_posix())}" * (out != DEFAULT_OUT)
    files, tuning = study_files(results.study, place.folder), tuning or recalled(place.folder, results)
    with redirect_stdout(sys.stderr):  # the rules may print
        told = {label: _told(table) for label, table in example_tables(results).items()}
    replays, films = {label: each[0] for label, each in told.items()}, {label: each[1] for label, each in told.items()}
    return Extras(files, command, replays, target, tuning, place, history_of(place.folder, results), films)


def _told(table: Table) -> tuple[str, Film]:
    """A designer's game is told afresh, as its words are no part of a match's id."""

    def tell() -> tuple[str, Film]:
        return replay(table.match, table.index)[0], film_of(table)

    return tell() if table.match.game.path else remembered(("replay", table.match.id, table.index), tell)
