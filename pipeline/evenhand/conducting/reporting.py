"""Writes a report, with all that its folder holds besides the figures."""

import logging
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from evenhand.analysis import Results
from evenhand.analysis.cards.records import RunawayChain
from evenhand.defaults import DEFAULT_OUT
from evenhand.metagame.outcome import Metagame
from evenhand.remembering import remembered
from evenhand.report import Sentence, opening, write_report
from evenhand.report.card_faces import fronts_of
from evenhand.report.extras import Extras
from evenhand.report.history import history_of
from evenhand.report.metagame import write_metagame
from evenhand.report.place import Place, place_for
from evenhand.report.replays import Film, filmed, with_fronts
from evenhand.report.sections.combos import RUNAWAY
from evenhand.study import Study, study_files
from evenhand.study.copying import game_copy
from evenhand.study.paths import from_here
from evenhand.study.targets import STUDY_FILE
from evenhand.tuning import Sensitivity, Tuned, recalled
from evenhand_kernels.facade import Game, Match, Table, shell_words

EXAMPLE_GAMES = {"typical": "A typical game", "longest": "The longest game", "tie": "A tied game"}

_TOLD: WeakKeyDictionary[Game, dict[object, tuple[str, Film]]] = WeakKeyDictionary()

log = logging.getLogger("evenhand")


class Report(NamedTuple):
    results: Results
    extras: Extras
    page: Path

    @property
    def path(self) -> str:
        """Of its folder, in full."""
        return str(self.page.parent.resolve())

    @property
    def headlines(self) -> list[Sentence]:
        return opening(self.results, self.extras)


def report_on(
    results: Results, out: Path, tuning: Tuned | Sensitivity | None = None, place: Place | None = None
) -> Report:
    extras = extras_for(results, out, tuning, place)
    return Report(results, extras, write_report(results, out, extras))


def report_before_cards(results: Results, out: Path) -> Report:
    extras = replace(extras_for(results, out), awaits_cards=True)
    return Report(results, extras, write_report(results, out, extras))


def place_to_export(study: Study, out: Path) -> Place:
    """Exports must match the report beside them, and one that was made with other flags is not ours to replace."""
    place = place_for(study, out)
    there, ours = place.folder / STUDY_FILE, study_files(study, place.folder)[STUDY_FILE]
    if not (place.was_asked_otherwise and there.is_file() and there.read_bytes() != ours):
        return place
    log.info("The report in %s is of other variants, bots or games, and is left as it is.", place.folder)
    log.info("To export that one: evenhand export %s", shell_words(place.folder.as_posix()))
    return place_for(replace(study, name=f"{place.folder.name}-export", origin=replace(study.origin, named=False)), out)


def extras_for(
    results: Results, out: Path, tuning: Tuned | Sensitivity | None = None, place: Place | None = None
) -> Extras:
    """A report's folder is itself a target, so the command that reproduces the report names it."""
    place = place or place_for(results.study, out)
    tables = _example_tables(results)
    for appraisal in results.cards.values():
        tables |= _runaway_table(appraisal.runaway)
    return replace(
        _extras(results.study, tables, out, place),
        tuning=tuning or recalled(place.folder, results),
        history=history_of(place.folder, results),
    )


def report_on_metagame(found: Metagame, out: Path) -> Path:
    return write_metagame(found, _extras(found.study, _runaway_table(found.runaway), out, place_for(found.study, out)))


def _extras(study: Study, tables: Mapping[str, Table], out: Path, place: Place) -> Extras:
    with redirect_stdout(sys.stderr):  # the rules may print
        told = {label: _told(table) for label, table in tables.items()}
    fronts = fronts_of(study, study.baseline) if told else {}
    replays = {label: story for label, (story, _) in told.items()}
    films = {label: with_fronts(film, fronts) for label, (_, film) in told.items()}
    files = study_files(study, place.folder)  # after the replays, as a game may read a file in play
    if left_out := dict.fromkeys(each.name for each in game_copy(study.game).entries if each.seal):
        log.info(
            "The folder leaves out %s, which may be private. So only this computer can make the report again.",
            ", ".join(left_out),
        )
    game = study.game.path
    near_game = from_here(game) if game else None
    return replace(
        _commands(out, place, near_game or str(game or "")),
        files=files,
        replays=replays,
        place=place,
        films=films,
        on_the_page=_commands(Path(from_here(out) or "."), place, (near_game or game.name) if game else ""),
    )


def _runaway_table(chain: RunawayChain | None) -> dict[str, Table]:
    return {RUNAWAY: Table(chain.match, chain.game_index)} if chain else {}


def _commands(out: Path, place: Place, game: str) -> Extras:
    target = shell_words((out / place.folder.name).as_posix())
    command = f"evenhand report {target}"
    if out != DEFAULT_OUT:
        command += f" --out {shell_words(out.as_posix())}"
    return Extras(command=command, target=target, game=shell_words(game) if game else "")


def _example_tables(results: Results) -> dict[str, Table]:
    """The baseline's example games, by label, as its first line-up played them."""
    study, baseline = results.study, results.study.baseline
    if study.stored:
        return {}
    bots = next(iter(baseline.games))
    # For so few games plain Python is quicker than loading compiled code, unless a bot needs that.
    match = Match(baseline.game, baseline.options, bots, study.seed, not bots.needs_compiling, weights=results.weights)
    return {
        EXAMPLE_GAMES[row.subject]: Table(match, int(row.estimate))
        for row in results.findings
        if (row.metric, row.variant, row.bots) == ("example_game", baseline.name, bots)
    }


def _told(table: Table) -> tuple[str, Film]:
    """A designer's game is told afresh each time that it is loaded, as its words are no part of a match's id."""
    game, key = table.match.game, ("replay", table.match.id, table.index)
    if not game.path:
        return remembered(key, lambda: filmed(table))
    told = _TOLD.setdefault(game, {})  # a report is written once before its cards are tried, and once after
    return told.get(key) or told.setdefault(key, filmed(table))
