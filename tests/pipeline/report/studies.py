"""Studies of made-up games, analysed for real. Nothing is compiled."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from evenhand.analysis import Results
from evenhand.analysis.cards.records import (
    FINE,
    TOO_STRONG,
    TOO_WEAK,
    Appraisal,
    CardWorth,
    Estimate,
    Screening,
    Synergy,
)
from evenhand.study.model import Study, Variant
from evenhand_kernels import About, Names
from evenhand_kernels.core.options import Option
from evenhand_kernels.engine.game import Game
from evenhand_kernels.model.layout import Layout
from tests.pipeline.analysis.tables import Stored, analysed, table

HOSTILE = ["<b>bold</b>", "$5 deck$", "=1+1", "../x"]
LONG = "Élémentaire, très équilibrée et améliorée pour la Bibliothèque d’Åkersberga"


@dataclass(frozen=True, eq=False, kw_only=True)
class MadeUp(Game):
    """It passes for a compiled game, and is never played."""

    is_compiled = True
    compiled = plain = main_rule = identity = with_cards = None


def game(title="Dice", steps=(), **about):
    ends = Names(deck="the deck ran out", flood="the island sank")
    return MadeUp(
        id="dice",
        about=About(title=title, ends=ends, tie_breaks=Names(*steps), assumptions=["Seat 1 starts."], **about),
        options={"players": Option("Seats", 2, (1, 8), field="players")},
        counters={"level_ties": "rounds that ended level"},
        tallies={"bought": "bought"},
        marks_rounds=False,
    )


def results(game, runs, title="A study", name="study", **settings):
    """`runs` holds stored games by variant and table. The first variant is the baseline."""
    players = {variant: stored.layout.players for (variant, _), stored in runs.items()}
    first = next(iter(players))
    variants = [Variant(n, game, {"players": p}, None if n == first else first, {}) for n, p in players.items()]
    return analysed(Study(name, title, tuple(variants), **settings), runs)


def layout(game, players, **more):
    names = {"roles": tuple(game.about.roles), "teams": tuple(game.about.teams)}
    return Layout(players, tuple(game.ends), tuple(game.tie_breaks), has_turn_order=True, **names, **more)


def won_by(*counts, bots=(), **columns):
    """Games of which seat 1 wins the first so many, seat 2 the next, and so on."""
    winner = np.repeat(np.arange(len(counts)), counts)
    shape = layout(game(), len(counts), bots=bots)
    return Stored(shape, table(shape, winner[:, None] == np.arange(len(counts)), **columns))


def dice(game, players, games=600, seed=0, edge=0.0, cards=(), bots=()):
    """The highest roll wins. Seat 1 and the first role get `edge`, and the first card and bot a larger one."""
    random = np.random.default_rng(seed)
    shape = layout(game, players, counters=("level_ties",), cards=cards, tallies=("bought",) * bool(cards), bots=bots)
    roll, seats, columns = random.random((games, players)), np.arange(players), {}
    roll[:, 0] += edge
    if shape.roles:
        columns["role"] = random.integers(len(shape.roles), size=(games, players))
        roll += edge * (columns["role"] == 0)
    if cards:
        columns["bought"] = random.random((games, players, len(cards))) < np.linspace(0.3, 0, len(cards))
        roll += 0.5 * columns["bought"][:, :, 0]
    if bots:
        columns["bot"] = ((seats - np.arange(games)[:, None]) % players > 0).astype(int)
        roll += (-0.3 if "without" in bots[0] else 0.3) * (columns["bot"] == 0)
    side = np.broadcast_to(seats % 2 if shape.teams else seats, roll.shape)
    if shape.teams:
        columns["team"], roll = side, np.take_along_axis(roll, side, axis=1)
    score = (roll * 12).astype(int)
    best = score == score.max(axis=1, keepdims=True)
    first = side == np.where(best, side, 9).min(axis=1, keepdims=True)
    tied = (best & ~first).any(axis=1)
    step = random.integers(len(shape.tie_breaks), size=games)
    columns |= {"score": score, "tied": best & tied[:, None], "tie_break": np.where(tied, step, -1)}
    columns |= {name: random.integers(1, players + 1, games) for name in ("first_seat", "halfway_leader")}
    columns |= {name: random.integers(2, size=games) for name in ("end", "level_ties", "lead_changes")}
    columns |= {"turns": random.binomial(90, 0.6, games), "rounds": random.binomial(9, 0.6, games)}
    return Stored(shape, table(shape, np.where((step < len(shape.tie_breaks) - 1)[:, None], first, best), **columns))


def together(players, wins, games=1000):
    """A co-operative game that is won so many times, and otherwise lost to the flood."""
    shape = layout(game(), players, one_side=True)
    won = np.repeat(np.arange(games)[:, None] < wins, players, axis=1)
    return Stored(shape, table(shape, won, tied=won & False, end=1 - won[:, 0], turns=np.arange(games) % 7 + 20))


@cache
def small():
    return results(game(), {("baseline", "random"): won_by(600, 400)})


@cache
def hostile():
    """Every kind of chart, with names that could be taken for markup, maths, formulas and paths."""
    played = game("<i>$x$</i>", steps=["../up"], roles=Names(*HOSTILE))
    cards = (*HOSTILE, LONG, *(f"card {n}" for n in range(25)))
    runs = {
        (name, bots): dice(played, 3, 1500, seed=n, edge=0.1 * n, cards=cards)
        for n, name in enumerate([*HOSTILE, LONG])
        for bots in ("random", "heuristic")
    }
    for odd, usual in (("heuristic", "random"), ("heuristic:without=<b>", "heuristic")):
        runs[HOSTILE[0], f"{odd},{usual},{usual}"] = dice(played, 3, cards=cards, bots=(odd, usual))
    return results(played, runs, title="<script>alert(1)</script> $5 deck$", seconds_per_turn=20)


@cache
def crowded():
    """Eight seats, thirty variants, three tables and long names."""
    played = game(LONG, roles=Names(*(f"{LONG[:30]} {n}" for n in range(9))))
    runs = {("baseline", bots): dice(played, 8, seed=len(bots), edge=0.2) for bots in ("random", "heuristic", "search")}
    runs |= {("other", bots): dice(played, 8, seed=1) for bots in ("random", "heuristic")}
    return _cloned(results(played, runs, title=LONG), [f"{n} {LONG[: 20 + 2 * n]}" for n in range(29)])


@cache
def sweep():
    runs = {(name, "random"): dice(game(), 4, 3000, edge=0.03 * n) for n, name in enumerate(["baseline", *"abcdefg"])}
    cloned = _cloned(results(game(), runs), [f"deck.lion={n // 25}, hand_size={n % 25}" for n in range(1, 500)])
    variants = [replace(v, options={"players": 4, "deck.lion": n // 25}) for n, v in enumerate(cloned.study.variants)]
    return replace(cloned, study=replace(cloned.study, variants=tuple(variants)))


@cache
def many_cards():
    """Card 0 is broken, card 498 is shunned, and card 499 never comes up."""
    found = results(game(), {("baseline", "heuristic"): dice(game(), 2, 3000)})
    cards = [card_worth("card 0", 0.3, 2, TOO_STRONG), card_worth(LONG, -0.1, 6, TOO_WEAK)]
    cards += [card_worth(f"card {n}", (n % 21 - 10) / 1000, n % 9, FINE) for n in range(2, 499)]
    cards[-1] = replace(cards[-1], taken=0.001)
    cards.append(CardWorth("card 499", "", 0, np.nan, Estimate(), 1, Estimate(), "undecided", {}, {}, {}))
    bots, pairs = found.findings[0].bots, [Synergy(("card 3", LONG), Estimate(0.04, 0.03, 0.05, 900))]
    appraisal = Appraisal(bots, 3000, cards, ["cost"], pairs, screening=Screening(pairs, 780, 700, 0.02))
    return replace(found, cards={("baseline", bots): appraisal})


def card_worth(name, excess, cost, verdict):
    worth = Estimate(excess, excess - 0.01, excess + 0.01, 1000)
    return CardWorth(name, "buy", 1.5, 0.4, worth, cost, worth, verdict, {}, {}, {})


@cache
def teams():
    played = game(teams=Names("wolves", "sheep"))
    return results(played, {("baseline", "random"): dice(played, 4, 4000, edge=0.2)})


@cache
def cooperative(target=None):
    runs = {("baseline", "random"): together(2, 100), ("baseline", "heuristic"): together(2, 400)}
    runs |= {("3 players", "random"): together(3, 200), ("3 players", "heuristic"): together(3, 700)}
    return results(game(cooperative=True), runs, target_win_rate=target)


def _cloned(original, names):
    """The baseline, and its other variants over and over under these names."""
    baseline, *others = original.study.variants
    copies = {name: others[n % len(others)] for n, name in enumerate(names)}
    originals = {baseline.name: baseline} | copies
    cloned = (
        [row._replace(variant=name) for name, each in originals.items() for row in rows if row.variant == each.name]
        for rows in (original.findings, original.differences)
    )
    variants = tuple(replace(each, name=name) for name, each in originals.items())
    return Results(replace(original.study, variants=variants), *cloned)
