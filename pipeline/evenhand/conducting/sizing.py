"""How many games are played where nobody says, and how much work a whole study is."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from evenhand.conducting.cards.studies import playouts_expected
from evenhand.conducting.playing import Runner
from evenhand.remembering import remembered
from evenhand.runs import Workers
from evenhand.study import Study, Variant
from evenhand.study.model import MANY_VARIANTS
from evenhand_kernels.facade import LineUp, Match, Training, ensure_checked

MOST_GROWTH = 16  # a narrower tolerance needs more games, up to a point
# The most work for one variant with one line-up.
WORK, BESIDE_WORK, SHORT_COURSE_WORK, PLAIN_WORK, SEARCH_WORK = 10e9, 0.5e9, 2e9, 20e9, 200e9
FEWEST_GAMES, ROUGH_GAMES = 48, 5000


def sized(study: Study, runner: Runner) -> Study:
    """With as many games as its tolerance needs, or as its game's cost allows. The workers get the forecast."""
    forecast = runner.workers.forecast
    is_open = any(each.unsized for each in study.variants)
    if runner.debug or (runner.workers.scheduler and not is_open):  # measuring compiles the game, on this machine
        return study
    ensure_checked([match for *_, match in _matches(study)])
    forecast.costs, sizes = {}, dict[str, dict[LineUp, int]]()
    for variant, bots, match in _matches(study):
        cost = forecast.costs.get((bots, variant.players))
        if cost is None or (bots in variant.unsized and len(study.variants) <= MANY_VARIANTS):
            cost = remembered(("work", match.id), partial(runner.workers.measure, match))
        forecast.costs.setdefault((bots, variant.players), cost)
        sizes.setdefault(variant.name, {})[bots] = _games(study, variant, bots, cost)
    variants = tuple(replace(each, games=sizes[each.name]) for each in study.variants)
    cut = {bots for bots in study.baseline.unsized if variants[0].games[bots] < study.baseline.games[bots] / 2}
    rough = frozenset(bots for bots in cut if variants[0].games[bots] < ROUGH_GAMES)
    study = replace(study, variants=variants, rough=rough)
    forecast.done, forecast.expected = 0, _work(study, runner)
    return study


def usual_games(match: Match, workers: Workers, most: int) -> int:
    """For a match that is no part of a study."""
    work = SHORT_COURSE_WORK if match.line_up[0].short else WORK
    return _round(min(most, work / remembered(("work", match.id), partial(workers.measure, match))))


def _matches(study: Study) -> Iterator[tuple[Variant, LineUp, Match]]:
    for variant in study.variants:
        yield from ((variant, bots, Match(variant.game, variant.options, bots, study.seed)) for bots in variant.games)


def _games(study: Study, variant: Variant, bots: LineUp, cost: float) -> int:
    games = variant.games[bots]
    if bots not in variant.unsized:
        return games
    if bots.searches:
        return _round(min(games, SEARCH_WORK / cost))
    growth = min(max(Study.tolerance / max(study.tolerance, 1e-9), 1) ** 2, MOST_GROWTH)
    is_beside = study.strongest_decides and not bots.learns and any(each.learns for each in variant.games)
    work = WORK if variant.game.is_compiled else PLAIN_WORK
    if is_beside or bots[0].short:
        work = BESIDE_WORK if is_beside else SHORT_COURSE_WORK
    return _round(growth * min(games, work / cost))


def _round(games: float) -> int:
    """To one figure, so that a small edit seldom changes the number."""
    return max(int(float(f"{games:.0e}")), FEWEST_GAMES)


def _work(study: Study, runner: Runner) -> float:
    forecast, baseline = runner.workers.forecast, study.baseline
    work = sum(forecast.cost(match, each.games[bots]) for each, bots, match in _matches(study))
    learners = {(each.name, bot.finished) for each, bots, _ in _matches(study) for bot in bots.learned_bots}
    work += sum(Training.work_of(bot, is_further=True) for _, bot in learners)
    work += sum(Training.work_of(bot, is_further=False) for bot in {bot for _, bot in learners})
    return work + sum(
        count * forecast.costs.get((bots, baseline.players), 0) for bots, count in playouts_expected(study)
    )
