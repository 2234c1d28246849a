"""Gathers what a report's folder holds besides its figures."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

from evenhand import DEFAULT_OUT
from evenhand.analysis import Results
from evenhand.analysis.workflow import example_games, example_tables
from evenhand.report.extras import Extras
from evenhand.report.history import history_of
from evenhand.report.place import Place, place_for
from evenhand.report.replays import film_of
from evenhand.study import study_files
from evenhand.tuning import Sensitivity, Tuned, recalled
from evenhand_kernels.facade import shell_words


def extras_for(
    results: Results, out: Path, tuning: Tuned | Sensitivity | None = None, place: Place | None = None
) -> Extras:
    """A report's folder is itself a target, so the command that reproduces the report names it."""
    place = place or place_for(results.study, out)
    target = shell_words(place.folder.as_posix())
    command = f"evenhand report {target}" + f" --out {shell_words(out.as_posix())}" * (out != DEFAULT_OUT)
    files, tuning = study_files(results.study, place.folder), tuning or recalled(place.folder, results)
    with redirect_stdout(sys.stderr):  # the rules may print
        replays = example_games(results)
        films = {label: film_of(table)[1] for label, table in example_tables(results).items()}
    return Extras(files, command, replays, target, tuning, place, history_of(place.folder, results), films)
