"""Tuning from end to end: read the levers and goals, search, and confirm the best few on fresh games."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from evenhand.analysis import add_up
from evenhand.conducting.inside import with_insides
from evenhand.conducting.playing import Runner, Runs, on_fresh_seed
from evenhand.conducting.results import analyse_runs, repeats
from evenhand.runs import Progress, Workers
from evenhand.study import Study, with_variants
from evenhand.tuning.confirmation import FINALISTS, confirming_games
from evenhand.tuning.goals import Goal, read_goals
from evenhand.tuning.journal import open_journal
from evenhand.tuning.levers import read_kept, read_levers
from evenhand.tuning.outcome import CHANGED, Confirmed, Tuned
from evenhand.tuning.recentring import search_and_learn, search_once, with_room_for_habits
from evenhand.tuning.search import Search
from evenhand.tuning.settings import matches_with, options_with, refuse_varied, sized, unchanged
from evenhand.tuning.space import Candidate, Space
from evenhand.tuning.trials import Evidence, Sampler, Trial, is_shown_better
from evenhand.tuning.trimming import Trimmer
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.facade import Match, Value, ensure_checked, work_of

BUDGET, BUDGET_WITH_LEARNED_BOTS, BUDGET_WITH_SEARCH_BOTS = 50_000_000, 10_000_000, 200_000
GAMES_FOR_HABITS, SHARE_FOR_HABITS = 40_000, 0.1  # the most to measure the learners' spread with; of the search's games
MOST_CONFIRMING_WITH_LEARNERS = 1_600_000  # in each setting: beyond this, their spread is nearly all of the doubt
MOST_WORK = 400e9  # a slow game gets fewer
SEARCH_SHARE = 0.6
TRIMMING_SHARE = 0.5  # the most that it may take of what the search leaves
LEAST_BUDGET = 500  # for each setting

log = logging.getLogger("evenhand")


def tune_options(study: Study, data: Path, workers: Workers, games: int | None) -> Tuned:
    plain = unchanged(study)
    levers = read_levers(study.tune.levers, plain.baseline)
    refuse_varied([lever.name for lever in levers], plain)
    space = Space(levers, read_kept(study.tune.keep_total, levers, plain.game))
    settings = matches_with({}, plain)
    goals = read_goals(study.tune.goals, [match.layout for match in settings], study.tolerance)
    budget, for_search = _budgets(study.tune.budget, games, settings)

    fresh = on_fresh_seed(plain)
    runner = Runner(fresh, data, workers)
    learns = any(match.line_up.learns for match in settings)
    pilot = _Confirmer(plain, space, goals, runner)
    aims = _aims(pilot, settings, for_search) if learns else goals
    piloted = sum(pilot.games.values())

    sampler = Sampler(aims, workers, open_journal(data, settings[0], goals))
    search = Search(
        space, lambda c: matches_with(space.values(c), plain), len(settings), sampler, for_search - piloted, study.seed
    )
    log.info("Searching with up to %s games, though it usually needs far fewer.", f"{for_search:,}")
    with _counting_on(sampler, for_search):
        searched = search_and_learn(search, runner.weights) if learns else search_once(search)
    finalists = searched.finalists
    log.info("Tried %s candidates. Confirming the best on fresh games.", f"{searched.candidates:,}")

    # A seed of its own, so that the confirming games have had no say in what they confirm.
    apart = on_fresh_seed(fresh)
    trimmer = Trimmer(space, lambda c: matches_with(space.values(c), apart), sampler)
    left = budget - piloted - searched.games
    most = MOST_CONFIRMING_WITH_LEARNERS if learns else left
    wanted = 2 * (games or max(confirming_games(finalists, min(most, left // len(settings)))))
    finalists = trimmer.trimmed(finalists, wanted, int((left - _reserved(games, settings)) * TRIMMING_SHARE))
    left -= trimmer.games

    sizes = [games] * len(finalists) if games else confirming_games(finalists, min(most, left // len(settings)))
    confirmer = _Confirmer(fresh, space, goals, runner)
    tried = sorted(map(confirmer.confirm, finalists, sizes), key=lambda each: each.trial.rank)
    size = tried[0].games
    before = confirmer.unchanged(size)
    best = next((each for each in tried if _is_worth_advising(each, before, space, len(tried))), before)
    if best.games != size:
        before = confirmer.unchanged(best.games)

    changes = best.confirmed.changes
    compared = with_variants(sized(fresh, best.games), {CHANGED: changes} if changes else {})
    results = with_insides(analyse_runs(compared, confirmer.play(compared), runner), runner)
    return Tuned(
        before=before.confirmed,
        finalists=[best.confirmed, *(each.confirmed for each in tried if each.confirmed.changes != changes)],
        results=results,
        candidates=searched.candidates,
        search_games=piloted + searched.games + trimmer.games,
        confirming_games=sum(confirmer.games.values()),
        simulated=pilot.simulated + sampler.simulated + confirmer.simulated,
        out_of_budget=searched.out_of_budget,
    )


def evidence_for(
    goals: Sequence[Goal], changes: Mapping[str, Value], fresh: Study, games: int, runner: Runner
) -> list[tuple[str, Evidence]]:
    return _Confirmer(fresh, Space([]), goals, runner).evidence(changes, games)


class _Tried(NamedTuple):
    trial: Trial
    confirmed: Confirmed
    games: int


def _aims(pilot: "_Confirmer", settings: Sequence[Match], for_search: int) -> list[Goal]:
    """The goals, less the room that the learners' habits take up in the rules as they are."""
    if failed := [match for match in settings if not pilot.runner.weights.has_learnt(match)]:
        raise RunError(
            f"The learned bot is not shown to beat random play at {failed[0].game.about.title}, so it can confirm "
            "nothing. Give it more practice, with --bots learned:effort=N, or tune with other bots."
        )
    games = min(GAMES_FOR_HABITS, int(SHARE_FOR_HABITS * for_search / len(settings)))
    return with_room_for_habits(pilot.goals, [each for _, each in pilot.evidence({}, games)])


def _is_worth_advising(finalist: _Tried, before: _Tried, space: Space, rivals: int) -> bool:
    """A change must beat the rules as they are, unless the levers rule those out and it meets the goals as they do."""
    if not finalist.confirmed.changes:
        return finalist.confirmed.met
    forced = finalist.trial.candidate == space.origin and finalist.confirmed.met and before.confirmed.met
    return forced or is_shown_better(finalist.trial, before.trial, rivals)


def _budgets(given: int | None, games: int | None, settings: Sequence[Match]) -> tuple[int, int]:
    """The games in all, and those that the search may take."""
    slow = any(match.line_up.searches for match in settings)
    learns = any(match.line_up.learns for match in settings)
    usual = BUDGET_WITH_SEARCH_BOTS if slow else BUDGET_WITH_LEARNED_BOTS if learns else BUDGET
    if given is None:
        ensure_checked(settings)
        affordable = int(MOST_WORK / max(map(work_of, settings)))
        usual = min(usual, max(affordable, 10 * LEAST_BUDGET * len(settings)))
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

    def counted_on(step: Progress) -> Progress:
        return step if step.about else Progress(sampler.simulated + step.done, total, step.doing)

    if show := workers.progress:
        workers.progress = lambda step: show(counted_on(step))
    try:
        yield
    finally:
        workers.progress = show


class _Confirmer:
    """Plays finalists as any study is played, so their games are stored, and the report can be made again."""

    def __init__(self, fresh: Study, space: Space, goals: Sequence[Goal], runner: Runner) -> None:
        self.fresh, self.space, self.goals, self.runner = fresh, space, goals, runner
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
        runs = zip(self.play(study).items(), matches_with({}, study), strict=True)
        found, weights = [], self.runner.weights
        for ((name, _), run), match in runs:
            totals = add_up(run, self.runner.workers.count)
            unjudged = bool(repeats(weights.ready(match), totals, self.runner)) or not weights.has_learnt(match)
            found.append((name, Evidence(match, self.goals, games, totals.sums, unjudged, self.runner.gains(match))))
        return found

    def play(self, study: Study) -> Runs:
        runs = self.runner.play(study)
        for run in runs.values():
            self.games[run.path] = max(run.games, self.games.get(run.path, 0))
            self.simulated += run.simulated
        return runs

    def _changes(self, candidate: Candidate) -> dict[str, Value]:
        values = self.space.values(candidate)
        return {name: value for name, value in values.items() if value != self.fresh.baseline.options[name]}
