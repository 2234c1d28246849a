"""What happens inside a game, in games whose answers are known."""

import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand_kernels.compiler import machine_code
from evenhand_kernels.facade import load_game
from tests.examples.commands import EXAMPLES, as_read, assert_fits, reported, row_of, run

pytestmark = pytest.mark.usefixtures("in_a_scratch_folder")
GAME = """
from evenhand.rules import *

class Seat(Player):
    hand = Pile(seen_by="owner")
    goods = Counts()
    coins = 2
    finds = counter("gems found")

class Trial(Game):
    players = seats(Seat, 2)
    cards = [Card(name="Gem", worth=1, copies=6), Card(name="Rock", worth=0, copies=6)]
    decisive = option(4, "The round that decides", between=(1, 30))
    deck = Pile(seen_by="nobody")
    board = [[0] * 3 for _ in range(3)]

    def play(self):
        self.deck.fill(self.cards)
        self.deck.shuffle()
{rules}
"""
ONE_ROUND_DECIDES = """
for number in range(1, {length} + 1):
    if number == self.decisive:
        self.players[{luck}].score += 100
    for player in self.players:
        player.score += self.roll(2)
        {choice}
    self.{mark}()
"""
DIE, CARD, WAVE = "self.roll(2) - 1", "self.deck[-1].worth", 'player.choose(["wave", "nod"], "greet")'
NOT_COMPILED = "\ntry:\n    pass\nfinally:\n    pass"
FEW = ("--bots", "random", "--games", 2000)


def game(rules):
    Path("trial.py").write_text(GAME.format(rules=textwrap.indent(rules.strip(), " " * 8)), encoding="utf-8")
    return "trial.py"


def decided_by(luck=DIE, length=8, choice=WAVE, mark="end_round", more=""):
    return game(ONE_ROUND_DECIDES.format(luck=luck, length=length, choice=choice, mark=mark).rstrip() + more)


def table(name, key):
    return pd.read_csv(Path("reports", "this", name)).set_index(key)


@pytest.mark.parametrize(
    ("rules", "decisive"),
    [({}, 4), ({"luck": CARD}, 4), ({"choice": "", "mark": "end_turn"}, 4), ({"length": 30}, 17)],
    ids=["a die", "a card that was shuffled at the start", "turns, and no choice", "a long game"],
)
def test_the_round_that_decides_is_found(rules, decisive):
    found = evenhand.findings(decided_by(**rules), set={"decisive": decisive}, bots="random", games=2000)
    assert row_of(found, "decided_round")[6:9] == (decisive,) * 3
    assert row_of(found, "comeback_rate").estimate == 0
    if decisive == 4:
        assert row_of(found, "hopeless_rounds").estimate == 4


def test_it_is_found_in_a_game_that_does_not_compile():
    found = evenhand.findings(decided_by(CARD, length=5, more=NOT_COMPILED), bots="random", games=400)
    assert row_of(found, "decided_round").estimate == 4


def test_a_comeback_is_a_win_from_a_chance_of_one_in_ten():
    rules = """
leader = self.pick(self.players)
for _ in range(3):
    self.end_round()
self.end("over", winners=[leader] if self.roll(10) > 1 else self.others(leader))
"""
    found = evenhand.findings(game(rules.replace("self.end(", "self.end_turn()\nself.end(")), bots="random", games=2000)
    assert_fits(row_of(found, "comeback_rate"), 0.1)
    assert row_of(found, "comeback_rate").estimate > 0 and row_of(found, "decided_round").estimate == 1


CHOICES = """
me, you = self.players
for _ in range(3):
    me.choose(["wave", "nod", "wink"], "greet")
    for _ in range(you.choose([1, 2], "rattle")):
        self.roll(6)
    you.choose(["wait"], "wait")
    you.choose([], "buy", or_else="pass")
    self.end_round()
odds = {odds}[me.choose([0, 1], "pick")]
self.end("over", winners=[me if self.roll(10) <= odds else you])
"""


@pytest.mark.parametrize("more", ["", NOT_COMPILED], ids=["compiled", "plain"])
def test_a_choice_that_does_nothing_beside_one_that_decides_all(more):
    _, page = reported(game(CHOICES.format(odds=[0, 10]) + more), *FEW)
    choices = table("choices.csv", "verb")[["per_game", "options", "forced", "passed", "stakes"]]
    assert choices.T.to_dict("list") == {
        "greet": [3, 3, 0, 0, 0],
        "rattle": [3, 2, 0, 0, 0],
        "wait": [3, 1, 1, 0, 0],
        "buy": [3, 1, 1, 1, 0],
        "pick": [1, 2, 0, 0, 1],
    }
    assert "What a player chooses at “greet” or “rattle” does not matter" in page
    assert "At “pick”, “1” nearly always came out best" in page


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_noise_does_not_pass_for_stakes(seed):
    """Rattling changes every later die, and nothing else."""
    _, page = reported(game(CHOICES.format(odds=[3, 7])), *FEW, "--seed", seed)
    choices = table("choices.csv", "verb")
    assert choices.stakes["rattle"] == choices.high["greet"] == 0
    assert choices.stakes["pick"] == pytest.approx(0.4, abs=0.05) and "At “rattle”" not in page


def test_a_choice_is_judged_by_what_its_seat_knows():
    rules = 'me, you = self.players\nguess = me.choose([0, 1], "guess")\nself.end_turn()\n'
    reported(game(rules + 'self.end("over", winners=[me if guess == self.deck[-1].worth else you])'), *FEW)
    assert table("choices.csv", "verb").stakes["guess"] == 0


MINING = """
while self.deck:
    for player in self.players:
        player.hand.draw(self.deck)
        player.coins += player.seat + 1
        if gem := player.choose([card for card in player.hand if card.worth], "sell", or_else="keep"):
            player.hand.remove(gem)
            player.finds += 1
            player.score += 1
            player.goods["gold"] += 2
        self.end_turn()
    self.end_round()
    if self.roll(5) == 1:
        self.end("a cave-in")
"""


def test_the_timeline_has_each_field_at_each_rounds_end_and_no_row_after_the_end():
    rows = evenhand.timeline(game(MINING), bots="random", games=200).reset_index(drop=True)
    games = evenhand.simulate("trial.py", games=200).set_index("game_index")
    assert list(rows)[:5] == ["game_index", "round", "seat", "won", "score"]
    assert rows.groupby("game_index")["round"].max().tolist() == games.rounds.tolist()
    assert (rows.coins == 2 + rows["round"] * rows.seat).all() and (rows.deck == 12 - 2 * rows["round"]).all()
    assert (rows.hand == rows["round"] - rows.finds).all() and (rows["goods.gold"] == 2 * rows.score).all()
    last = rows.groupby(["seat", "game_index"]).last()
    for seat in (1, 2):
        for name in ("score", "won", "finds"):
            assert last.loc[seat][name].tolist() == games[f"{name}_{seat}"].tolist()
    assert (games.finds == games.finds_1 + games.finds_2).all() and "decisive" not in rows


@pytest.mark.parametrize("target", ["savana", EXAMPLES / "pig.py"], ids=["on the core", "with the learned bot"])
def test_the_timeline_ends_with_the_stored_scores(target):
    bots = "heuristic" if target == "savana" else "learned:effort=1000"
    rows, games = (each(target, bots=bots, games=50) for each in (evenhand.timeline, evenhand.simulate))
    games = games[games.index.get_level_values("bots") == bots]
    last = rows[rows.seat == 2].groupby("game_index").last()
    assert last.score.tolist() == games.score_2.tolist() and last.won.tolist() == games.won_2.tolist()
    assert (last["round"].to_numpy() - games.rounds.to_numpy() <= 1).all()


def test_supplies_dead_cards_and_the_win_rate_by_a_counter():
    findings, page = reported(game(MINING), "--bots", "random", "--games", 4000)
    curves, figures = table("curves.csv", ["field", "group", "round"]), table("inside.csv", ["metric", "subject"])
    assert curves.loc["coins", "all", 4][["mean", "low", "high"]].tolist() == [8, 6, 10]
    assert curves.going["deck", "all", 3] == pytest.approx(0.8**2, abs=0.06)
    assert "“deck” runs out in 3" in page and "typically by the end of round 6" in page
    assert figures.estimate["card_left", "Rock"] == 1 and "“Rock” is left dead in a hand 100%" in as_read(page)
    games = evenhand.simulate("trial.py", games=4000)
    seats = pd.concat(
        pd.DataFrame({"finds": games[f"finds_{n}"], "share": games[f"won_{n}"] / (1 + (games.won_1 & games.won_2))})
        for n in (1, 2)
    )
    assert row_of(findings, "win_rate_counter", "finds.2").estimate == pytest.approx(
        seats.share[seats.finds == 2].mean()
    )
    assert "no proof of cause" in page


def test_a_board_has_its_use_and_its_worth():
    rules = """
me, you = self.players
square = me.choose([(row, column) for row in range(3) for column in range(3)], "place")
self.end_turn()
self.end("over", winners=[me if square == (0, 2) else you])
"""
    reported(game(rules), *FEW)
    figures = table("inside.csv", ["metric", "subject"]).estimate
    assert figures["square_worth", "place (0, 2)"] == pytest.approx(8 / 9)
    assert figures["square_worth", "place (2, 0)"] == pytest.approx(-1 / 9)
    assert figures["square_use"].tolist() == pytest.approx([1 / 9] * 9, abs=0.05)
    assert Path("reports/this/charts/squares-place.svg").exists()


def test_variants_and_versions_are_compared_and_only_an_early_decision_is_a_headline():
    moved = evenhand.compare(decided_by(choice=""), vary={"decisive": [4, 7]}, bots="random", games=2000)
    assert moved[moved.metric == "decided_round"].difference.tolist() == [3]
    late, early = (
        run("report", "trial.py", *FEW, "--set", f"decisive={n}", "--name", "this", "--json")["reports"][0]["headlines"]
        for n in (7, 2)
    )
    assert not any("is decided" in each for each in late) and any("end of round 2" in each for each in early)
    page = Path("reports/this/index.html").read_text(encoding="utf-8")
    assert '<td>The round that decides the game</td><td class="n">7</td><td class="n">2</td>' in page


def test_code_that_two_threads_load_at_once_is_never_replaced_while_it_runs(monkeypatch):
    compiled, both_are_loading = load_game(game(MINING)).compiled, threading.Barrier(2, timeout=60)
    monkeypatch.setattr(machine_code, "machine_code", lambda *_: (both_are_loading.wait(), object()))
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(compiled._code, [True, True])
    assert one is other is compiled._code(True)


def test_odd_fields_are_kept_under_their_names_and_break_no_report():
    rules = """
for number in range(30):
    for player in self.players:
        player.goods[number] += 1
        player.credit, player.won, player.deck = number, 5, 7
        player.best = 1e308 * 10 if number < 2 else 0.5
        player.score += self.roll(6)
        self.end_turn()
    self.end_round()
"""
    last = evenhand.timeline(game(rules), bots="random", games=3).iloc[-1]
    names = ["goods.0", "goods.29", "credit", "player.won", "deck", "game.deck", "best"]
    assert last[names].tolist() == [1, 1, 29, 5, 7, 12, 0.5]
    assert "Every number and pile" in reported("trial.py", "--bots", "random", "--games", 200)[1]


def test_a_game_of_secret_roles_is_decided_alike_on_the_core_and_in_the_language():
    core, language = (evenhand.findings(each, bots="random", games=500) for each in ("savana", EXAMPLES / "savana.py"))
    for metric in ("decided_round", "hopeless_rounds"):
        one, other = row_of(core, metric), row_of(language, metric)
        assert max(one.low, other.low) <= min(one.high, other.high)


def test_each_variant_is_set_against_its_own_baseline():
    path = Path(decided_by(choice=""))
    path.write_text(path.read_text("utf-8").replace("(Seat, 2)", "(Seat, 2, between=(2, 3))"), encoding="utf-8")
    study = "game = 'trial.py'\n[variants.three]\nplayers = 3\n[vary]\ndecisive = [4, 7]"
    Path("study.toml").write_text(study, encoding="utf-8")
    run("report", "study.toml", *FEW, "--name", "this")
    page = Path("reports/this/index.html").read_text(encoding="utf-8")
    assert page.count('decides the game</td><td class="n">4</td><td class="n">7') == 1  # not for "three" as well
