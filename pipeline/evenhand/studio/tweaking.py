"""Figures for a change to the rules, which sharpen as games come in. They are those that `report` would give."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from evenhand.analysis import Finding, Totals
from evenhand.analysis.cards.records import CardWorth
from evenhand.analysis.findings import findings
from evenhand.conducting.cards.studies import appraiser_for
from evenhand.conducting.cards.trial_plan import TrialPlan
from evenhand.conducting.playing import Runner
from evenhand.conducting.results import lacks_skill, repeats
from evenhand.report import words
from evenhand.runs import play_unstored
from evenhand.studio.figures import figures_of
from evenhand.studio.project import Project, match_with
from evenhand.study import Study
from evenhand_kernels.facade import ALL_RANDOM, Match

GAMES, LEARNED_GAMES, GAMES_WITH_SEARCH = 200_000, 40_000, 2000
FIRST_GAMES, FIRST_SLOW_GAMES, GROWTH = 2400, 24, 4
SECONDS_A_STEP = 0.4
MOST_KEPT = 16


class Tweaker:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._played: dict[str, Totals] = {}  # by the match's id

    def figures(self, changes: Mapping[str, object], bots: str) -> Iterator[dict[str, Any]]:
        """From ever more games."""
        study = self.project.study
        matches = [match_with(study, each, bots) for each in ({}, changes)]
        self.project.check(matches)
        with self.project.workers() as workers:
            runner = Runner(study, self.project.data, workers)
            old, new = map(runner.weights.ready, matches)
            most, games = _most_games(old), 0
            size = FIRST_SLOW_GAMES if most == GAMES_WITH_SEARCH else FIRST_GAMES
            while games < most:
                started = time.monotonic()
                after = self._totals(new, min(games + size, most), runner)
                before, games = self._totals(old, after.games, runner), after.games
                seconds = max(
                    time.monotonic() - started, 1e-3
                )  # of play alone: smaller steps would not shorten the rest
                size = max(int(size * min(GROWTH, SECONDS_A_STEP / seconds)), FIRST_SLOW_GAMES)
                found = figures_of(_findings(study, old, before, runner), _findings(study, new, after, runner), study)
                yield found | {"games": games, "most": most, "rules": matches[0].id}

    def worths(self, changes: Mapping[str, object], bots: str) -> dict[str, Any]:
        study = self.project.study
        self.project.check([match := match_with(study, changes, bots)])
        variant = replace(study.baseline, options=match.options, games={match.line_up: _most_games(match)})
        with self.project.workers() as workers:
            runner = Runner(study, self.project.data, workers)
            plan = TrialPlan.of(runner.weights.ready(match), runner)
            found = appraiser_for(study, variant, match.line_up).appraise(plan)
            is_judged = runner.weights.has_learnt(match) and not _is_unasked(study, match)
        return {each.card: _worth(each, is_judged, found.peers) for each in found.cards if each.worth.is_known}

    def _totals(self, match: Match, games: int, runner: Runner) -> Totals:
        """Of at least so many games."""
        totals = self._played.get(match.id)
        wanted = range(totals.games if totals else 0, games)
        for _, frame in play_unstored([(match, wanted)] if wanted else [], runner.workers):
            more = Totals.of(frame, match.layout)
            totals = totals + more if totals else more
        assert totals
        others = [each for each in self._played.items() if each[0] != match.id]
        self._played = dict(others[-MOST_KEPT:]) | {match.id: totals}
        return totals


def _most_games(match: Match) -> int:
    if match.line_up.searches or match.is_plain:
        return GAMES_WITH_SEARCH
    return LEARNED_GAMES if match.line_up.learns else GAMES


def _is_unasked(study: Study, match: Match) -> bool:
    return match.line_up == ALL_RANDOM and lacks_skill(study)


def _findings(study: Study, match: Match, totals: Totals, runner: Runner) -> list[Finding]:
    doubts = repeats(match, totals, runner), not runner.weights.has_learnt(match), runner.gains(match)
    found = findings(totals, replace(study, seconds_per_turn=None), "", match.line_up, *doubts)
    return [row._replace(verdict="") for row in found] if _is_unasked(study, match) else found


def _worth(card: CardWorth, is_judged: bool, peers: str) -> dict[str, object]:
    excess = f"{words.points(card.excess.value)} {'above' if card.excess.value > 0 else 'below'} {peers}"
    verdict = f"{card.verdict}: {excess}" if card.is_outlier and is_judged else ""
    return {"value": card.worth.value, "low": card.worth.low, "high": card.worth.high, "verdict": verdict}
