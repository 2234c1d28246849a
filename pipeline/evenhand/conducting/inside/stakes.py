"""How much hangs on a choice. Its best and worst options are picked on some playouts, and measured on fresh ones.

So luck cannot pass for stakes: it adds nothing on average, though it may hide which option is best.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from evenhand.analysis.cards.records import Estimate
from evenhand.analysis.inside.estimates import FEWEST_GAMES, ratio
from evenhand.analysis.inside.records import NEGLIGIBLE
from evenhand.analysis.intervals import RISK
from evenhand.conducting.inside.forks import Forker, mean_of
from evenhand_kernels.facade import ALL_RANDOM, FIRST_CARD_KIND, Choice, Course, Fork, Square, new_forks

MOST_OPTIONS = 40  # of one decision
FEWEST_DECISIONS, MOST_DECISIONS = 16, 240
FEWEST_PLAYOUTS, USUAL_PLAYOUTS, MOST_PLAYOUTS = 2, 12, 64  # of each option
OWN_MOVE_BONUS = 2  # standard errors: where playouts leave a doubt, a skilled bot's own move is the likeliest best
CLAIMS, CLOSER_LOOK = 4, 3  # the last is times the first look's playouts
USUAL_SPREAD = 0.06  # of an option's advantage, from one decision to the next
NEARLY_ALWAYS, FEWEST_TRIES = 0.9, 15


class Tried(NamedTuple):
    """One decision. Arrays are by option."""

    names: Sequence[str]
    squares: Sequence[Square | None]
    chances: Any
    gap: float  # between the best and the worst, on fresh playouts


def decisions_tried(courses: Sequence[Course], verb: str, forker: Forker, playouts: int) -> list[Tried]:
    """None if the playouts are too few."""
    found = [(c.game_index, each) for c in courses for each in c.choices if each.verb == verb and each.options[1:]]
    options = np.mean([min(len(each.options), MOST_OPTIONS) for _, each in found])
    count = min(int(np.clip(playouts / 2 / options / USUAL_PLAYOUTS, FEWEST_DECISIONS, MOST_DECISIONS)), len(found))
    if count < FEWEST_GAMES or playouts / 2 < count * options * FEWEST_PLAYOUTS / 2:
        return []
    luck = np.random.default_rng([forker.match.seed, len(found)])
    picked = [found[place] for place in sorted(luck.choice(len(found), count, replace=False))]
    places = [_places(choice, luck) for _, choice in picked]
    each = int(np.clip(playouts / 2 / count / options, FEWEST_PLAYOUTS, MOST_PLAYOUTS))
    shares, leads, kinds = _play(picked, places, each, forker)
    # A lead in score tells options apart in fewer playouts than wins do, as far as it goes with winning.
    known = np.isfinite(shares)
    spread = leads[known].var() if known.any() else 0
    slope = np.cov(shares[known], leads[known], bias=True)[0, 1] / spread if spread else 0
    cuts = np.cumsum(list(map(len, places)))[:-1]
    appeals = np.split(shares + slope * leads, cuts)
    chances = np.split(mean_of(shares, axis=1), cuts)
    names = [
        _names(c, tried, its, forker) for (_, c), tried, its in zip(picked, places, np.split(kinds, cuts), strict=True)
    ]
    extremes = _best_and_worst(places, names, appeals, forker.match.line_up != ALL_RANDOM)

    def gaps_in(count: int) -> Any:
        again = _play(picked, extremes, count, forker)[0]
        return again[0::2] - again[1::2]

    fresh = min(max(playouts // 4 // count, FEWEST_PLAYOUTS), 2 * MOST_PLAYOUTS)
    found_gaps = gaps_in(fresh)
    first_look = ratio(np.nan_to_num(mean_of(found_gaps, axis=1)), claims=CLAIMS)
    if first_look.low < first_look.value / 2 and first_look.high > NEGLIGIBLE:
        found_gaps = np.hstack([found_gaps, gaps_in(CLOSER_LOOK * fresh)])
    return [
        Tried(its_names, [choice.options[place].square for place in tried], its_chances, gap)
        for (_, choice), tried, its_names, its_chances, gap in zip(
            picked, places, names, chances, mean_of(found_gaps, axis=1), strict=True
        )
        if np.isfinite(gap) and np.isfinite(its_chances).all()
    ]


def stakes_of(tried: Sequence[Tried]) -> Estimate:
    """It is 0 unless it is shown to be more. The gaps among the first playouts overstate it, and so bound it."""
    gap, most = ratio([each.gap for each in tried], claims=CLAIMS), ratio([np.ptp(each.chances) for each in tried])
    if not gap.is_known:
        return Estimate()
    high = min(max(most.high, gap.high, 0), 1)
    return Estimate(*((gap.value, gap.low) if gap.low > 0 else (0.0, 0.0)), high, len(tried))


def options_that_stand_out(tried: Sequence[Tried]) -> tuple[list[str], list[str]]:
    """Those that came out best nearly always, and never, where the options differed and luck cannot explain that."""
    records = defaultdict[str, list[tuple[float, float]]](list)
    for each in (each for each in tried if np.ptp(each.chances) > 0):
        for name in filter(None, dict.fromkeys(each.names)):
            if not (own := np.array(each.names) == name).all():
                records[name].append((each.chances[own].max() - each.chances[~own].max(), own.mean()))
    always, never, risk = [], [], RISK / 5 / max(len(records), 1)
    for name, record in records.items():
        leads, by_luck = np.array(record).T
        if len(leads) >= FEWEST_TRIES:
            misses = int((leads <= 0).sum())
            is_no_luck = math.comb(len(leads), misses) * np.prod(np.sort(by_luck)[misses:]) < risk
            always += [name] * bool((leads > 0).mean() >= NEARLY_ALWAYS and is_no_luck)
            never += [name] * bool((leads < 0).all() and np.prod(1 - by_luck) < risk)
    return always, [] if always and len(records) == 2 else never


def worth_of_squares(tried: Sequence[Tried]) -> dict[Square, Estimate]:
    gains = defaultdict[Square, list[float]](list)
    for each in tried:
        for square in filter(None, dict.fromkeys(each.squares)):
            own = [other == square for other in each.squares]
            gains[square].append(each.chances[own].mean() - each.chances.mean())
    return {square: worth for square, values in sorted(gains.items()) if (worth := ratio(values)).is_known}


def _places(choice: Choice, luck: np.random.Generator) -> list[int]:
    """The bot's own first."""
    others = luck.permutation(np.delete(np.arange(len(choice.options)), choice.chosen))
    return [choice.chosen, *others[: MOST_OPTIONS - 1].tolist()]


def _best_and_worst(
    places: Sequence[Sequence[int]], names: Sequence[Sequence[str]], appeals: Sequence[Any], is_skilled: bool
) -> list[list[int]]:
    """Of each decision. As far as its playouts disagree, it goes by how options of each name did in all decisions."""
    advantages = [np.nan_to_num(each - each.mean(axis=0)) for each in appeals]
    by_name = defaultdict[str, list[float]](list)
    for its_names, advantage in zip(names, advantages, strict=True):
        for name, mean in zip(its_names, advantage.mean(axis=1), strict=True):
            by_name[name].append(mean)
    usual = {name: sum(means) / (len(means) + 4) for name, means in by_name.items() if name}
    found = []
    for tried, its_names, advantage in zip(places, names, advantages, strict=True):
        error = math.sqrt(advantage.var(axis=1, ddof=1).mean() / advantage.shape[1])
        prior = np.array([usual.get(name, 0) for name in its_names]) * (error / USUAL_SPREAD) ** 2
        prior[0] += OWN_MOVE_BONUS * error * is_skilled
        order = np.argsort(-advantage.mean(axis=1) - prior, kind="stable")
        found.append([tried[order[0]], tried[order[-1]]])
    return found


def _play(
    decisions: Sequence[tuple[int, Choice]], places: Sequence[Sequence[int]], playouts: int, forker: Forker
) -> tuple[Any, Any, Any]:
    """By option and playout, the chooser's share and lead; and each option's kind. Options share their luck."""

    def rows() -> Iterator[tuple[int, ...]]:
        for number, ((game, choice), tried) in enumerate(zip(decisions, places, strict=True)):
            yield from ((game, choice.decision, place, choice.seat, number * playouts) for place in tried)

    asked = np.array(list(rows())).repeat(playouts, axis=0)
    forks, every = new_forks(len(asked)), np.arange(len(asked))
    forks[:, [Fork.game, Fork.decision, Fork.place, Fork.seat, Fork.luck]] = asked
    forks[:, Fork.luck] += forker.played + every % playouts
    futures = forker.play(forks)
    shares, leads = (each[every, forks[:, Fork.seat]].reshape(-1, playouts) for each in futures[:2])
    return shares, leads, futures.kinds[::playouts]


def _names(choice: Choice, places: Sequence[int], kinds: Any, forker: Forker) -> list[str]:
    game = forker.match.game
    named = dict(enumerate(game.kinds)) | dict(enumerate(game.cards, FIRST_CARD_KIND))
    return [choice.options[place].name or named.get(kind, "") for place, kind in zip(places, kinds, strict=True)]
