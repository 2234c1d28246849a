"""The steps that the commands and the notebook's functions share: play a study, analyse it, tell its games."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from evenhand.analysis import Difference, Results, Standings, Totals, add_up, analyse, games_for_precision
from evenhand.analysis.metrics import FRESH_GAP
from evenhand.analysis.repeats import repeats
from evenhand.runs import Run, Workers, simulate, stored_row
from evenhand.study.model import Study, Variant
from evenhand.study.schema import LARGEST_SEED
from evenhand_kernels.errors import InputError, RunError, suggestion
from evenhand_kernels.facade import GameRow, LineUp, Match, ensure_checked, ready_to_tell, replay, shell_words

Runs = dict[tuple[str, LineUp], Run]  # by the variant's name and the line-up
FRESH = 1_000_000  # added to the seed for games that confirm advice
EXAMPLE_GAMES = {"typical": "A typical game", "longest": "The longest game", "tie": "A tied game"}


def match_of(study: Study, variant: Variant, bots: LineUp, debug: bool = False) -> Match:
    return Match(variant.game, variant.options, bots, study.seed, debug)


def play(study: Study, data: Path, workers: Workers, debug: bool = False) -> Runs:
    """Play and store the study's games that are not stored yet."""
    wanted = {
        (variant.name, bots): (match_of(study, variant, bots, debug), games)
        for variant in study.variants
        for bots, games in variant.games.items()
    }
    ensure_checked([match for match, _ in wanted.values()])
    runs: Runs = {}
    while wanted:
        for key, run in zip(wanted, simulate(list(wanted.values()), data, workers), strict=True):
            runs[key] = replace(run, simulated=run.simulated + runs[key].simulated) if key in runs else run
        if study.precision is None:
            break
        needed = {key: games_for_precision(add_up(runs[key], workers.count), study.precision) for key in wanted}
        wanted = {key: (wanted[key][0], games) for key, games in needed.items() if games > runs[key].games}
    return runs


def results_of(study: Study, data: Path, workers: Workers, debug: bool = False) -> Results:
    """With every lead that would be given as advice played again, on a fresh seed."""
    results = analyse_runs(study, play(study, data, workers, debug), workers, debug)
    fresh = [_played_again(lead, study, data, workers, debug) for lead in Standings(results).to_confirm]
    return replace(results, differences=[*results.differences, *fresh])


def analyse_runs(study: Study, runs: Runs, workers: Workers, debug: bool = False) -> Results:
    def repeated(variant: Variant, bots: LineUp, totals: Totals) -> int | None:
        return repeats(match_of(study, variant, bots, debug), totals.rows, totals.games)

    return analyse(study, runs, workers.count, repeated)


def on_fresh_seed(study: Study) -> Study:
    return replace(study, seed=(study.seed + FRESH) % (LARGEST_SEED + 1))


def _played_again(lead: Difference, study: Study, data: Path, workers: Workers, debug: bool) -> Difference:
    variants, games = {variant.name: variant for variant in study.variants}, {lead.bots: lead.games}
    old = replace(variants[lead.baseline], baseline=None, games=games)
    new = replace(variants[lead.variant], baseline=old.name, games=games)
    pair = replace(on_fresh_seed(study), variants=(old, new), precision=None)
    changes = analyse(pair, play(pair, data, workers, debug), workers.count).differences
    unshown = lead._replace(difference=math.nan, low=math.nan, high=math.nan, verdict="")  # if nobody won any of them
    return next((row for row in changes if row.metric == lead.metric), unshown)._replace(
        metric=FRESH_GAP.format(lead.metric)
    )


def require_variants(study: Study) -> None:
    if len(study.variants) == 1:
        raise InputError(
            "There is nothing to compare with the baseline. Add --vary NAME=A,B or --deck FILE, "
            "or give a study that has variants."
        )


def example_games(results: Results) -> Mapping[str, str]:
    """The stories of the baseline's example games, by label, as its first line-up played them."""
    baseline = results.study.baseline
    bots = next(iter(baseline.games))
    # For so few games plain Python is quicker than loading compiled code, unless a bot searches.
    match = match_of(results.study, baseline, bots, debug=not bots.searches)
    return {
        EXAMPLE_GAMES[row.subject]: replay(match, int(row.estimate))[0]
        for row in results.findings
        if (row.metric, row.variant, row.bots) == ("example_game", baseline.name, bots)
    }


def tell_game(study: Study, variant_name: str | None, game_index: int, data: Path, debug: bool) -> tuple[str, GameRow]:
    """A game's story and its row. The seed decides the game, so it need not be stored; if it is, the two must agree."""
    variants = {variant.name: variant for variant in study.variants}
    if variant_name is not None and variant_name not in variants:
        raise InputError(f"There is no variant '{variant_name}'. {suggestion(variant_name, variants)}")
    variant = variants[variant_name] if variant_name else study.baseline
    match = match_of(study, variant, next(iter(variant.games)), debug)
    story, row = replay(ready_to_tell(match), game_index)
    stored = stored_row(match, game_index, data)
    if stored is not None and any(stored[name] != row[name] for name in ("turns", *match.layout.by_seat("score"))):
        raise RunError(
            f"Game {game_index} was stored with another result, so the rules use luck from outside `chance`. "
            f"`evenhand check {shell_words(match.game.target)}` looks for it."
        )
    return story, row
