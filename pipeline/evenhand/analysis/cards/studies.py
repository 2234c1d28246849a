"""The appraisals that a study needs, and the findings that they add to it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from evenhand.analysis.cards.appraising import Appraiser, Effort
from evenhand.analysis.cards.mending import with_suggestions
from evenhand.analysis.cards.records import CARD_GAP, Appraisal
from evenhand.analysis.cards.trial_plan import Lab, TrialPlan
from evenhand.analysis.intervals import FAIR, MATTERS, NEGLIGIBLE, UNDECIDED, UNFAIR
from evenhand.analysis.line_ups import counted, strongest_first
from evenhand.analysis.results import Difference, Finding, Results
from evenhand.study.costs import cost_columns
from evenhand.study.model import Study, Variant
from evenhand.study.overrides import CARD_PRECISION
from evenhand_kernels.facade import ALL_RANDOM, LineUp, Match, has_cards, read_line_up

PLAYOUTS_A_GAME = 3  # in a report: for each of the baseline's own games. A variant gets one
MOST_PLAYOUTS = 1_000_000
FEWEST_PLAYOUTS_A_CARD = 400  # fewer would leave a card in doubt by over ±10 points, and are not worth compiling for
MANY_VARIANTS, FEWEST_GAMES = 32, 20_000  # a wide sweep of fewer games would tell nothing of its cards


def with_cards(results: Results, lab: Lab, fresh_seed: int, debug: bool) -> Results:
    study = results.study
    if not has_cards(study.game) or is_too_short(study):
        return results
    line_ups, found = _line_ups(results), {}
    for variant in study.variants:
        is_baseline = variant is study.baseline
        for bots in line_ups if is_baseline else _for_variants(line_ups, variant, study):
            appraiser = appraiser_for(study, variant, bots)
            plan = TrialPlan.of(lab.ready(Match(variant.game, variant.options, bots, study.seed, debug)), lab)
            is_lead = is_baseline and bots == line_ups[0]
            appraisal = appraiser.appraise(plan, in_full=is_lead)
            suggests = is_lead and study.cards.suggest and len(study.variants) == 1
            found[variant.name, bots] = (
                with_suggestions(plan, appraisal, appraiser, fresh_seed) if suggests else appraisal
            )
    findings, differences = list(_gaps(study, found)), list(_shifts(study, found))
    played = {(row.variant, row.bots) for row in results.findings}
    return replace(
        results,
        findings=[*results.findings, *(row for row in findings if (row.variant, row.bots) in played)],
        differences=[*results.differences, *(row for row in differences if (row.variant, row.bots) in played)],
        cards=found,
    )


def is_too_short(study: Study) -> bool:
    """Whether a report has too few games to say anything of its cards."""
    playouts = PLAYOUTS_A_GAME * max(study.baseline.games.values(), default=0)
    is_asked = study.cards.precision or study.cards.games
    return not is_asked and playouts < FEWEST_PLAYOUTS_A_CARD * len(study.game.cards)


def appraiser_for(study: Study, variant: Variant, bots: LineUp) -> Appraiser:
    asked, effort = study.cards, Effort(study.cards.precision or CARD_PRECISION, games=study.cards.games)
    if not asked.precision:
        games = variant.games.get(bots) or max(variant.games.values())
        playouts = games * (PLAYOUTS_A_GAME if len(study.variants) <= MANY_VARIANTS and variant.game.is_compiled else 1)
        effort = replace(effort, playouts=min(playouts, MOST_PLAYOUTS))
    return Appraiser(effort, cost_columns(variant.game, asked.cost), study.tolerance)


def _line_ups(results: Results) -> list[LineUp]:
    """The strongest first. Search is too slow unless it was asked for, and random play alone says little."""
    study, baseline = results.study, results.study.baseline
    played = list(dict.fromkeys(row.bots for row in counted(results).findings if row.variant == baseline.name))
    usable = [bots for bots in played if not bots.is_mixed and not bots[0].without] or played
    usable = [bots for bots in usable if study.cards.precision or not bots.searches] or usable
    if usable == [ALL_RANDOM] and len(study.variants) == 1 and not study.cards.precision:
        usable = list(dict.fromkeys([*usable, read_line_up(study.game.quick_bots[-1], study.game)]))
    return strongest_first(results, usable)


def _for_variants(line_ups: list[LineUp], variant: Variant, study: Study) -> list[LineUp]:
    shared = [bots for bots in line_ups if bots in variant.games and has_cards(variant.game)][:1]
    return [bots for bots in shared if len(study.variants) <= MANY_VARIANTS or variant.games[bots] >= FEWEST_GAMES]


def gap_verdict(appraisal: Appraisal, tolerance: float) -> str:
    return UNFAIR if appraisal.outliers else FAIR if appraisal.gap.high <= tolerance else UNDECIDED


def _gaps(study: Study, found: Mapping[tuple[str, LineUp], Appraisal]) -> Iterator[Finding]:
    players = {variant.name: variant.players for variant in study.variants}
    for (variant, bots), each in found.items():
        if each.gap.is_known:
            verdict = gap_verdict(each, study.tolerance)
            yield Finding(variant, players[variant], bots, CARD_GAP, "", *each.gap[:3], each.games, verdict)


def _shifts(study: Study, found: Mapping[tuple[str, LineUp], Appraisal]) -> Iterator[Difference]:
    """The intervals of the two gaps are laid end to end, which is safe however the runs share their luck."""
    baselines = {variant.name: variant.baseline or "" for variant in study.variants}
    for (variant, bots), each in found.items():
        if (before := found.get((baselines[variant], bots))) and before.gap.is_known and each.gap.is_known:
            old, new, limit = before.gap, each.gap, study.tolerance
            low, high = new.low - old.high, new.high - old.low
            verdict = MATTERS if max(low, -high) > limit else NEGLIGIBLE if max(high, -low) <= limit else UNDECIDED
            figures = new.value - old.value, low, high, each.games, verdict
            yield Difference(baselines[variant], variant, bots, CARD_GAP, "", *figures)
