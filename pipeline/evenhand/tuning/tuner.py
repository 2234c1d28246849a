"""Tuning from end to end: read the levers and goals, search, and confirm the best few on fresh games."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from evenhand.analysis import add_up, analyse, workflow
from evenhand.runs import Progress, Workers
from evenhand.study import Study, with_variants
from evenhand.study.schema import LARGEST_SEED
from evenhand.tuning.confirmation import FINALISTS, confirming_games
from evenhand.tuning.goals import Goal, read_goals
from evenhand.tuning.journal import open_journal
from evenhand.tuning.levers import read_kept, read_levers
from evenhand.tuning.outcome import CHANGED, Confirmed, Tuned
from evenhand.tuning.search import Search
from evenhand.tuning.settings import options_with, refuse_varied, sized, unchanged
from evenhand.tuning.space import Candidate, Space
from evenhand.tuning.trials import Evidence, Sampler, Trial
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Match, Value

BUDGET, BUDGET_WITH_SEARCH_BOTS = 50_000_000, 200_000
SEARCH_SHARE = 0.6
LEAST_BUDGET = 500  # for each setting
FRESH = 1_000_000  # added to the seed for the confirming games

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

    fresh = replace(plain, seed=(study.seed + FRESH) % (LARGEST_SEED + 1))
    sizes = [games] * len(finalists) if games else confirming_games(finalists, (budget - search.games) // len(settings))
    confirmer = _Confirmer(fresh, space, goals, data, workers)
    tried = [(*confirmer.confirm(trial, size), size) for trial, size in zip(finalists, sizes, strict=True)]
    tried.sort(key=lambda each: each[0].rank)
    _, best, size = tried[0]

    compared = with_variants(sized(fresh, size), {CHANGED: best.changes} if best.changes else {})
    results = analyse(compared, confirmer.play(compared), workers.count)
    current = {lever.name: lever.current for lever in levers}
    return Tuned(
        before=Confirmed.of(current, {}, confirmer.evidence({}, size)),
        finalists=[confirmed for _, confirmed, _ in tried],
        results=results,
        candidates=len(search.trials),
        search_games=search.games,
        confirming_games=sum(confirmer.games.values()),
        simulated=sampler.simulated + confirmer.simulated,
        out_of_budget=search.out_of_budget,
    )


def _matches(changes: Mapping[str, Value], plain: Study) -> list[Match]:
    changed = zip(plain.variants, options_with(changes, plain), strict=True)
    return [Match(each.game, options, bots, plain.seed) for each, options in changed for bots in each.games]


def _budgets(given: int | None, games: int | None, settings: Sequence[Match]) -> tuple[int, int]:
    """The games in all, and those that the search may take."""
    slow = any(match.line_up.searches for match in settings)
    usual = BUDGET_WITH_SEARCH_BOTS if slow else BUDGET
    reserved = (games or 0) * (FINALISTS + 1) * len(settings)
    budget = usual + reserved if given is None else given
    if budget < (least := LEAST_BUDGET * len(settings) + reserved):
        why = f", as confirming with --games {games} takes {reserved:,}" if games else ""
        raise InputError(f"A budget of {budget:,} games is too small{why}. Give --budget at least {least}.")
    return budget, min(budget - reserved, int(budget * SEARCH_SHARE))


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

    def confirm(self, trial: Trial, games: int) -> tuple[Trial, Confirmed]:
        changes = self._changes(trial.candidate)
        evidence = self.evidence(changes, games)
        confirmed = Confirmed.of(self.space.values(trial.candidate), changes, evidence)
        return replace(trial, evidence=[each for _, each in evidence]), confirmed

    def evidence(self, changes: Mapping[str, Value], games: int) -> list[tuple[str, Evidence]]:
        """For each setting, with the name of its variant."""
        study = sized(self.fresh, games)
        changed = zip(study.variants, options_with(changes, study), strict=True)
        study = replace(study, variants=tuple(replace(each, options=options) for each, options in changed))
        runs = zip(self.play(study).items(), _matches({}, study), strict=True)
        return [
            (name, Evidence(match, self.goals, games, add_up(run, self.workers.count).sums))
            for ((name, _), run), match in runs
        ]

    def play(self, study: Study) -> workflow.Runs:
        runs = workflow.play(study, self.data, self.workers)
        for run in runs.values():
            self.games[run.path] = max(run.games, self.games.get(run.path, 0))
            self.simulated += run.simulated
        return runs

    def _changes(self, candidate: Candidate) -> dict[str, Value]:
        values = self.space.values(candidate)
        return {name: value for name, value in values.items() if value != self.fresh.baseline.options[name]}
