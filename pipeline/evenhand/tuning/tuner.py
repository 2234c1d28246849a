"""Tuning from end to end: read the levers and goals, search, and confirm the best few on fresh games."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from evenhand.analysis import add_up, workflow
from evenhand.analysis.repeats import repeats
from evenhand.runs import Progress, Workers
from evenhand.study import Study, with_variants
from evenhand.tuning.confirmation import FINALISTS, confirming_games
from evenhand.tuning.goals import Goal, read_goals
from evenhand.tuning.journal import open_journal
from evenhand.tuning.levers import read_kept, read_levers
from evenhand.tuning.outcome import CHANGED, Confirmed, Tuned
from evenhand.tuning.search import Search
from evenhand.tuning.settings import options_with, refuse_varied, sized, unchanged
from evenhand.tuning.space import Candidate, Space
from evenhand.tuning.trials import Evidence, Sampler, Trial, is_shown_better
from evenhand.tuning.trimming import Trimmer
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Match, Value

BUDGET, BUDGET_WITH_SEARCH_BOTS = 50_000_000, 200_000
SEARCH_SHARE = 0.6
TRIMMING_SHARE = 0.5  # the most that it may take of what the search leaves
LEAST_BUDGET = 500  # for each setting

log = logging.getLogger("evenhand")


def tune(study: Study, data: Path, workers: Workers, games: int | None = None) -> Tuned:
    """Search for what `study.tune` asks. `games` fixes the confirming games of each finalist in each setting."""
    plain = unchanged(study)
    levers = read_levers(study.tune.levers, plain.baseline)
    refuse_varied([lever.name for lever in levers], plain)
    space = Space(levers, read_kept(study.tune.keep_total, levers, plain.game))
    settings = _matches({}, plain)
    goals = read_goals(study.tune.goals, [match.layout for match in settings], study.tolerance)
    budget, for_search = _budgets(study.tune.budget, games, settings)

    sampler = Sampler(goals, workers, open_journal(data, settings[0], goals))
    search = Search(space, lambda c: _matches(space.values(c), plain), len(settings), sampler, for_search, study.seed)
    log.info("Searching with up to %s games, though it usually needs far fewer.", f"{for_search:,}")
    with _counting_on(sampler, for_search):
        search.run()
    finalists = search.finalists(FINALISTS)
    log.info("Tried %s candidates. Confirming the best on fresh games.", f"{len(search.trials):,}")

    fresh = workflow.on_fresh_seed(plain)
    # A seed of its own, so that the confirming games have had no say in what they confirm.
    apart = workflow.on_fresh_seed(fresh)
    trimmer = Trimmer(space, lambda c: _matches(space.values(c), apart), sampler)
    left = budget - search.games
    wanted = 2 * (games or max(confirming_games(finalists, left // len(settings))))
    finalists = trimmer.trimmed(finalists, wanted, int((left - _reserved(games, settings)) * TRIMMING_SHARE))
    left -= trimmer.games

    sizes = [games] * len(finalists) if games else confirming_games(finalists, left // len(settings))
    confirmer = _Confirmer(fresh, space, goals, data, workers)
    tried = sorted(map(confirmer.confirm, finalists, sizes), key=lambda each: each.trial.rank)
    size = tried[0].games
    before = confirmer.unchanged(size)
    best = next((each for each in tried if _is_worth_advising(each, before, space, len(tried))), before)
    if best.games != size:
        before = confirmer.unchanged(best.games)

    changes = best.confirmed.changes
    compared = with_variants(sized(fresh, best.games), {CHANGED: changes} if changes else {})
    results = workflow.analyse_runs(compared, confirmer.play(compared), workers)
    return Tuned(
        before=before.confirmed,
        finalists=[best.confirmed, *(each.confirmed for each in tried if each.confirmed.changes != changes)],
        results=results,
        candidates=len(search.trials),
        search_games=search.games + trimmer.games,
        confirming_games=sum(confirmer.games.values()),
        simulated=sampler.simulated + confirmer.simulated,
        out_of_budget=search.out_of_budget,
    )


class _Tried(NamedTuple):
    trial: Trial
    confirmed: Confirmed
    games: int


def _is_worth_advising(finalist: _Tried, before: _Tried, space: Space, rivals: int) -> bool:
    """A change must beat the rules as they are, unless the levers rule those out and it meets the goals as they do."""
    if not finalist.confirmed.changes:
        return finalist.confirmed.met
    forced = finalist.trial.candidate == space.origin and finalist.confirmed.met and before.confirmed.met
    return forced or is_shown_better(finalist.trial, before.trial, rivals)


def _matches(changes: Mapping[str, Value], plain: Study) -> list[Match]:
    changed = zip(plain.variants, options_with(changes, plain), strict=True)
    return [Match(each.game, options, bots, plain.seed) for each, options in changed for bots in each.games]


def _budgets(given: int | None, games: int | None, settings: Sequence[Match]) -> tuple[int, int]:
    """The games in all, and those that the search may take."""
    slow = any(match.line_up.searches for match in settings)
    usual = BUDGET_WITH_SEARCH_BOTS if slow else BUDGET
    reserved = _reserved(games, settings)
    budget = usual + reserved if given is None else given
    if budget < (least := LEAST_BUDGET * len(settings) + reserved):
        why = f", as confirming with --games {games} takes {reserved:,}" if games else ""
        raise InputError(f"A budget of {budget:,} games is too small{why}. Give --budget at least {least}.")
    return budget, int((budget - reserved) * SEARCH_SHARE)


def _reserved(games: int | None, settings: Sequence[Match]) -> int:
    """What confirming takes, if `--games` fixes that."""
    return (games or 0) * (FINALISTS + 1) * len(settings)


@contextmanager
def _counting_on(sampler: Sampler, total: int) -> Iterator[None]:
    """A search plays in many small steps, which should fill one progress bar."""
    workers = sampler.workers
    if show := workers.progress:
        workers.progress = lambda step: show(Progress(sampler.simulated + step.done, total, step.doing))
    try:
        yield
    finally:
        workers.progress = show


class _Confirmer:
    """Plays finalists as any study is played, so their games are stored, and the report can be made again."""

    def __init__(self, fresh: Study, space: Space, goals: Sequence[Goal], data: Path, workers: Workers) -> None:
        self.fresh, self.space, self.goals, self.data, self.workers = fresh, space, goals, data, workers
        self.games: dict[Path, int] = {}
        self.simulated = 0

    def confirm(self, trial: Trial, games: int) -> _Tried:
        changes = self._changes(trial.candidate)
        evidence = self.evidence(changes, games)
        confirmed = Confirmed.of(self.space.values(trial.candidate), changes, evidence)
        return _Tried(replace(trial, evidence=[each for _, each in evidence]), confirmed, games)

    def unchanged(self, games: int) -> _Tried:
        evidence = self.evidence({}, games)
        current = {lever.name: lever.current for lever in self.space.levers}
        return _Tried(Trial((), 0, [each for _, each in evidence]), Confirmed.of(current, {}, evidence), games)

    def evidence(self, changes: Mapping[str, Value], games: int) -> list[tuple[str, Evidence]]:
        """For each setting, with the name of its variant."""
        study = sized(self.fresh, games)
        changed = zip(study.variants, options_with(changes, study), strict=True)
        study = replace(study, variants=tuple(replace(each, options=options) for each, options in changed))
        runs = zip(self.play(study).items(), _matches({}, study), strict=True)
        found = []
        for ((name, _), run), match in runs:
            totals = add_up(run, self.workers.count)
            repeated = bool(repeats(match, totals.rows, games))
            found.append((name, Evidence(match, self.goals, games, totals.sums, repeated)))
        return found

    def play(self, study: Study) -> workflow.Runs:
        runs = workflow.play(study, self.data, self.workers)
        for run in runs.values():
            self.games[run.path] = max(run.games, self.games.get(run.path, 0))
            self.simulated += run.simulated
        return runs

    def _changes(self, candidate: Candidate) -> dict[str, Value]:
        values = self.space.values(candidate)
        return {name: value for name, value in values.items() if value != self.fresh.baseline.options[name]}
