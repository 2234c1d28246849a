"""Whether `meta` finds what is planted in Three Banners, how long it takes, and how the bot plays decks new to it."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from evenhand.metagame.building import Builder
from evenhand.runs import Workers, play_unstored
from tests.benchmarks.figures import show
from tests.benchmarks.releases import Installation
from tests.examples.commands import EXAMPLES
from tests.kernels.bots.learning import learnt, taught
from tests.kernels.games.harness import match_of

GAME, COMBO, TOO_CHEAP = EXAMPLES / "banners.py", {"Bell Ringer", "Leech Totem"}, "Gilded Champion"
GAMES = 1536


def meta(today):
    cost = today.evenhand("meta", GAME, "--workers", 2, "--json")
    found, _ = json.JSONDecoder().raw_decode(cost.printed, cost.printed.index("{"))
    staples, combos = set(found["in_every_good_deck"]), [set(each["cards"]) for each in found["combos"]]
    return [
        show(f"meta, with learning: {cost.cpu_seconds:.0f} CPU s", cost.seconds, "{:.0f} s", at_most=300),
        show("planted cards that are in every good deck", len(staples & {*COMBO, TOO_CHEAP}), "{}", at_least=3),
        show("the planted combo is named", COMBO in combos, "{:d}", at_least=1),
    ]


def with_new_decks():
    builder = Builder.of(match := match_of(GAME))
    practice = builder.for_practice(match)
    learning = learnt(practice, start=learnt(practice, short=True), short=True)
    contest = taught(match_of(GAME, bots="learned,search:sims=25"), learning)
    contest = builder.dealing(contest, builder.at_random(200, np.random.default_rng(2024)))
    with Workers() as workers:
        wins = sum(
            int((rows[f"won_{seat}"] & (rows[f"bot_{seat}"] == "learned")).sum())
            for _, rows in play_unstored([(contest, range(GAMES))], workers)
            for seat in (1, 2)
        )
    return show("the short course with new decks, against search:sims=25", 2 * wins / GAMES, "{:.2f}", at_least=1)


def main():
    print("Three Banners, once the bots are compiled")
    with TemporaryDirectory() as folder:
        today = Installation(Path(folder))
        today.evenhand("report", EXAMPLES / "pig.py", "--bots", "random", "--games", 100)  # compiles the shared kernels
        return all([*meta(today), with_new_decks()])
