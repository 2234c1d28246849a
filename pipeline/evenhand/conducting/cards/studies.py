"""The appraisals that a study needs."""

from dataclasses import replace

from evenhand.analysis.cards.gaps import with_appraisals
from evenhand.analysis.line_ups import counted, strongest_first
from evenhand.analysis.metrics import WEAKER
from evenhand.analysis.results import Results
from evenhand.conducting.cards.appraising import Appraiser, Effort
from evenhand.conducting.cards.mending import with_suggestions
from evenhand.conducting.cards.trial_plan import TrialPlan
from evenhand.conducting.playing import Runner, on_fresh_seed
from evenhand.study.costs import cost_columns
from evenhand.study.model import MANY_VARIANTS, PLAYOUTS_A_GAME, Study, Variant
from evenhand.study.overrides import CARD_PRECISION
from evenhand.study.pairs import read_pair
from evenhand_kernels.facade import ALL_RANDOM, LineUp, has_cards, read_line_up

MOST_PLAYOUTS = 1_000_000
PLAYOUTS_FOR_PRECISION, WITH_PAIRS = 9, 1.3  # of a card, times the square of the precision; and a factor
FEWEST_GAMES = 20_000  # a wide sweep of fewer games would tell nothing of its cards


def with_cards(results: Results, runner: Runner) -> Results:
    study, line_ups, found = results.study, line_ups_to_appraise(results), {}
    if not line_ups:
        return results
    for variant in study.variants:
        is_baseline = variant is study.baseline
        for bots in line_ups if is_baseline else _for_variants(line_ups, variant, study):
            appraiser = appraiser_for(study, variant, bots)
            plan = TrialPlan.of(runner.match(study, variant, bots), runner)
            is_lead = is_baseline and bots == line_ups[0]
            appraisal = appraiser.appraise(plan, in_full=is_lead)
            # To confirm new costs, a learned bot must learn them, which is more than an ordinary report can wait for.
            if (
                is_lead
                and study.cards.suggest
                and not study.cards.pairs
                and len(study.variants) == 1
                and (study.is_about_cards or not bots.learns)
            ):
                appraisal = with_suggestions(plan, appraisal, appraiser, on_fresh_seed(study).seed)
            found[variant.name, bots] = appraisal
    return with_appraisals(results, found)


def appraiser_for(study: Study, variant: Variant, bots: LineUp) -> Appraiser:
    asked, effort = study.cards, Effort(study.cards.precision or CARD_PRECISION, games=study.cards.games)
    if not asked.precision:
        games = variant.games.get(bots) or max(variant.games.values())
        playouts = games * (PLAYOUTS_A_GAME if len(study.variants) <= MANY_VARIANTS and variant.game.is_compiled else 1)
        effort = replace(effort, playouts=min(playouts, MOST_PLAYOUTS))
    pairs = [read_pair(text, variant.game) for text in asked.pairs] if variant is study.baseline else []
    return Appraiser(effort, cost_columns(variant.game, asked.cost), study.tolerance, pairs)


def playouts_expected(study: Study) -> list[tuple[LineUp, float]]:
    """Roughly, for the forecast."""
    if not has_cards(study.game) or study.is_too_short_for_cards:
        return []
    line_ups = [bots for bots in study.baseline.games if not (bots.is_mixed or bots.searches or bots[0].stage)]
    found = []
    for place, bots in enumerate(line_ups[:1] if study.strongest_decides else line_ups):
        for variant in (
            each for each in study.variants if each is study.baseline or (bots in each.games and not place)
        ):
            effort = appraiser_for(study, variant, bots).effort
            playouts = min(effort.playouts, PLAYOUTS_FOR_PRECISION * len(study.game.cards) / effort.precision**2)
            found.append((bots, playouts * (WITH_PAIRS if variant is study.baseline and not place else 1)))
    return found


def line_ups_to_appraise(results: Results) -> list[LineUp]:
    """The strongest first. Search is too slow unless it was asked for, and random play alone says little."""
    study, baseline = results.study, results.study.baseline
    if not has_cards(study.game) or study.is_too_short_for_cards:
        return []
    rows = [row for row in counted(results).findings if row.variant == baseline.name]
    weaker = {row.bots for row in rows if row.metric == WEAKER}
    played = [bots for bots in dict.fromkeys(row.bots for row in rows) if bots not in weaker]
    usable = [bots for bots in played if not bots.is_mixed and not bots[0].without] or played
    usable = [bots for bots in usable if study.is_about_cards or not bots.searches] or usable
    if usable == [ALL_RANDOM] and len(study.variants) == 1 and not study.is_about_cards:
        usable = list(dict.fromkeys([*usable, read_line_up(study.game.quick_bots[-1], study.game)]))
    return strongest_first(results, usable)


def _for_variants(line_ups: list[LineUp], variant: Variant, study: Study) -> list[LineUp]:
    shared = [bots for bots in line_ups if bots in variant.games and has_cards(variant.game)][:1]
    return [bots for bots in shared if len(study.variants) <= MANY_VARIANTS or variant.games[bots] >= FEWEST_GAMES]
