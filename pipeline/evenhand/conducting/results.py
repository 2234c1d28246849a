"""From a study to its results: its games, its playtests, its advice played again, and its cards."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from evenhand.analysis import Difference, Results, Standings, Totals, analyse, playtests
from evenhand.analysis.metrics import FRESH_GAP
from evenhand.analysis.reading import Family, Reading, read
from evenhand.analysis.repeats import HANDFUL
from evenhand.analysis.skill import from_skilled_play
from evenhand.conducting.cards.studies import line_ups_to_appraise, with_cards
from evenhand.conducting.inside import with_insides
from evenhand.conducting.playing import Runner, Runs, on_fresh_seed
from evenhand.conducting.sizing import sized
from evenhand.remembering import keep, recall, remembered
from evenhand.runs import Run, Workers
from evenhand.runs.progress import Meter
from evenhand.study import Study, Variant
from evenhand.study.bots import need_to_learn
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.facade import (
    ALL_RANDOM,
    GAMES_A_TURN,
    LineUp,
    Match,
    Stop,
    ensure_checked,
    offers_no_choice,
    repeated_games,
)

GAMES_BESIDE_PLAYTESTS = 20_000
GAMES_REPLAYED = 100
LEAST_COPIES = 5  # of each game on average: fewer may be a coincidence


def results_of(
    study: Study, data: Path, workers: Workers, debug: bool = False, early: Callable[[Results], None] | None = None
) -> Results:
    """With every lead that would be given as advice played again, on a fresh seed.

    `early` gets the results without the cards, if those are still to be tried and the rest is news.
    """
    runner = Runner(study, data, workers, debug)
    if study.stored:
        return analyse(study, runner.play(study), workers.count)
    if study.is_about_cards:
        require_skill(study)
    study, checks = _against_playtests(sized(study, runner), runner)
    runs = runner.play(study)
    if study.is_about_cards:
        require_learning(study, runner)
    results = replace(analyse_runs(study, runs, runner), playtests=checks)
    fresh = [_played_again(lead, study, runner) for lead in Standings(results).to_confirm]
    results = replace(results, differences=[*results.differences, *fresh])
    if early and line_ups_to_appraise(results) and any(run.simulated for run in runs.values()):
        Meter(workers.progress).show("telling")
        early(results)
    return with_cards(with_insides(results, runner), runner)


def lacks_skill(study: Study) -> bool:
    """Whether it has only random bots, that nobody asked for, in a game whose choices may matter."""
    if not study.strongest_decides or list(study.baseline.games) != [ALL_RANDOM]:
        return False
    matches = [Match(each.game, each.options, seed=study.seed) for each in study.variants]
    ensure_checked(matches)
    return not all(remembered(("no choice", match.id), partial(offers_no_choice, match)) for match in matches)


def require_skill(study: Study) -> None:
    """Advice cannot be shown beside a verdict, as figures can, so without a skilled bot there is none."""
    if lacks_skill(study):
        raise InputError(
            f"Only random bots can play {study.game.about.title}, and advice that rests on them may be wrong. "
            f"Give the game a strategy, or let a bot learn it: that needs {need_to_learn(study.game)}. "
            "To go by random play anyway, add --bots random."
        )


def require_learning(study: Study, runner: Runner) -> None:
    """Nor is there any from a bot that nobody asked for, and that failed to learn the game."""
    matches = (Match(study.game, study.baseline.options, bots, study.seed) for bots in study.baseline.games)
    if study.strongest_decides and not all(map(runner.weights.has_learnt, matches)):
        raise RunError(
            f"After its short course, the bot is not shown to beat random play at {study.game.about.title}, so its "
            "advice may be wrong. Give it the full course with --bots learned, or name other bots."
        )


def analyse_runs(study: Study, runs: Runs, runner: Runner) -> Results:
    matches = {
        (variant.name, bots): runner.match(study, variant, bots) for variant in study.variants for bots in variant.games
    }
    unlearnt = [run for run, match in matches.items() if not runner.weights.has_learnt(match)]
    results = analyse(
        replace(study, learned_from=dict(runner.weights.inherited)),
        runs,
        runner.workers.count,
        lambda run, totals: repeats(matches[run], totals, runner),
        unlearnt,
        _read_once,
        lambda run: runner.gains(matches[run]),
    )
    of_baseline = (matches[study.baseline.name, bots] for bots in study.baseline.games)
    weights = {bot: each for match in of_baseline for bot, each in match.weights.items()}
    results = replace(results, lessons=runner.weights.records(), weights=weights)
    if not study.strongest_decides:
        return results
    return from_skilled_play(results, list(study.baseline.games) == [ALL_RANDOM] and not lacks_skill(study))


def repeats(match: Match, totals: Totals, runner: Runner) -> int | None:
    """How many distinct games a run holds, if it only repeats them. Rows that are alike may hide unlike games.

    Learners that found the same few games apart, and that no challenger beats, have found how the game is played.
    """
    challenge = runner.weights.challenge(match)
    if challenge and challenge.is_withstood:
        return None
    if totals.rows is None:
        return None
    replayed = max(GAMES_REPLAYED, GAMES_A_TURN * match.layout.learners)  # one learner may vary where others do not
    indexes = sorted({*range(min(totals.games, replayed)), *totals.rows.values()})
    most = min(HANDFUL, totals.games // LEAST_COPIES)
    if match.debug:
        return repeated_games(match, indexes, most, Stop())
    count = partial(runner.workers.on_this_machine, partial(repeated_games, match, indexes, most))
    return remembered(("repeats", match.id, indexes, most), count)


def _against_playtests(study: Study, runner: Runner) -> tuple[Study, list[playtests.Check]]:
    """The study, at the pace of its playtests; and those, against the baseline at their own numbers of players."""
    if not (study.playtests and study.recipe):
        return study, []
    baseline, real = study.baseline, study.playtests.games
    asked = {bots: games for bots, games in baseline.games.items() if not bots.is_mixed and not bots[0].stage}
    asked = asked or {ALL_RANDOM: GAMES_BESIDE_PLAYTESTS}
    sizes = {bots: min(asked[bots], GAMES_BESIDE_PLAYTESTS) for bots in sorted(asked, key=lambda bots: bots.skill)}
    variants = tuple(
        Variant(str(players), study.game, study.game.resolve(study.stated_options | {"players": players}), None, sizes)
        for players in sorted({each.players for each in real})
    )
    games: dict[LineUp, dict[int, playtests.Simulated]] = {bots: {} for bots in sizes}
    for (players, bots), run in runner.play(replace(study, variants=variants, precision=None)).items():
        games[bots][int(players)] = playtests.Simulated(run.frame(), run.layout)
    checks = [each for bots in sizes for each in playtests.checks(real, bots, games[bots])]
    pace = playtests.seconds_a_turn(real, games[list(sizes)[-1]])
    return replace(study, seconds_per_turn=pace or study.seconds_per_turn), checks


def _read_once(families: Sequence[Family], threads: int) -> Iterator[Reading]:
    """Runs that were added up before are not read again."""
    keys = [
        (family.whole_baseline, [run.identity for run in family.sources if isinstance(run, Run)]) for family in families
    ]
    known = list(map(recall, keys))
    fresh = read([family for family, reading in zip(families, known, strict=True) if reading is None], threads)
    for key, reading in zip(keys, known, strict=True):
        if reading is None:
            keep(key, reading := next(fresh))
        yield reading


def _played_again(lead: Difference, study: Study, runner: Runner) -> Difference:
    games = {lead.bots: lead.games}
    old = replace(study.variant_named(lead.baseline), baseline=None, games=games)
    new = replace(study.variant_named(lead.variant), baseline=old.name, games=games)
    pair = replace(on_fresh_seed(study), variants=(old, new), precision=None)
    changes = analyse(
        pair,
        runner.play(pair),
        runner.workers.count,
        read=_read_once,
        gains=lambda run: runner.gains(runner.match(pair, pair.variant_named(run[0]), run[1])),
    ).differences
    unshown = lead._replace(difference=math.nan, low=math.nan, high=math.nan, verdict="")  # if nobody won any of them
    return next((row for row in changes if row.metric == lead.metric), unshown)._replace(
        metric=FRESH_GAP.format(lead.metric)
    )
