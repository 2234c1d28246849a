"""Each player's own deck, from its list to `meta`, in games whose answers are known."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.metagame.building import Deck
from evenhand.metagame.equilibrium import equilibrium
from evenhand.metagame.strength import Record, pair_gains
from evenhand.sheets.deck_lists import read_deck_list
from evenhand_kernels.experiments.experiment import Experiment
from evenhand_kernels.experiments.workspace import ALWAYS, Design, Pair
from evenhand_kernels.facade import Match, load_game
from tests.examples.commands import EXAMPLES, as_typed, assert_fits, reported, row_of, run

pytestmark = pytest.mark.usefixtures("in_a_scratch_folder")
GAME = """
from evenhand.rules import *

class Unit(Card):
    power: int = column("Power")
    side: str = column("Side")

class Seat(Player):
    deck = Pile(seen_by="nobody")
    hand = Pile(seen_by="owner")

class Duel(Game):
    players = seats(Seat, 2, between=(2, 3))
    cards = sheet(Unit, "duel.csv")
    decks = deck_lists(cards, {lists}, most_copies=2)

    def may_hold(self, deck, card):
        return {may_hold}

    def play(self):
        for player, deck in zip(self.players, self.deal_decks()):
            player.deck.fill(deck)
            player.deck.shuffle()
            player.hand.draw(player.deck, {drawn})
            self.end_turn()
        for me, you in zip(self.players, self.players[::-1]):
            names = [card.name for card in me.hand]
            me.score = {score}
        self.end("shown")
"""
TWO, POWER = '{"Red": "Red deck", "Blue": "Blue deck"}', "sum(card.power for card in me.hand)"
LUCKY = f"{POWER} + self.roll(12)"


def duel(rows, lists=TWO, score=POWER, drawn=1, may_hold="True", headings="Red deck,Blue deck"):
    Path("duel.csv").write_text("\n".join([f"Name,Power,Side,{headings}", *rows.split()]), encoding="utf-8")
    Path("duel.py").write_text(GAME.format(lists=lists, score=score, drawn=drawn, may_hold=may_hold), encoding="utf-8")
    return "duel.py"


def plain_duel():
    """Red draws 3 two times in three, and else 1. Blue always draws 2."""
    return duel("Ace,3,,2, Pawn,1,,1, Guard,2,,,2 Twin,2,,,1")


def test_the_report_gives_each_deck_against_each_and_its_folder_gives_that_again():
    found, page = reported(plain_duel(), "--games", 20_000)
    assert_fits(row_of(found, "win_rate_deck", "Red"), (1 / 2 + 2 / 3) / 2)
    for subject, exact in {"Red vs Blue.1": 2 / 3, "Blue vs Red.2": 1 / 3, "Red vs Red.2": 1 / 2}.items():
        assert_fits(row_of(found, "win_rate_deck_matchup", subject), exact)
    assert "the Red deck wins too often" in page and "chart-deck-match-ups" in page
    Path("duel.csv").unlink()
    shutil.rmtree("data")
    assert reported("reports/this")[0].equals(found)


def test_the_counts_are_options_that_tune_can_search():
    rows = evenhand.simulate(plain_duel(), games=400, set={"Red.Pawn": 0})
    assert (rows.score_1 == np.where(rows.deck_1 == "Red", 3, 2)).all()
    assert len(rows.groupby(["deck_1", "deck_2"], observed=True)) == 4
    tuned = run("tune", "duel.py", "--goal", "fair:deck", "--lever", "Red.Pawn", "--json")
    assert tuned["met"] and tuned["changes"] == {"Red.Pawn": 2}
    assert "raise the copies of Pawn in the Red deck to 2" in Path(tuned["path"], "index.html").read_text("utf-8")
    assert list(pd.read_csv(Path(tuned["path"], "deck.csv"))["Red deck"][:2]) == [2, 2]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("2 Ace\n1 Café 7\n", "utf-8"),
        ("// Red\r\nDeck\r\n2x ace\r\nCafé 7\r\n\r\nSideboard\r\n2 Guard\r\n", "cp1252"),
        ("Units (3)\nAce x2\n1 Café 7 (ABC) 12", "utf-16"),
        ("Ace\nAce\n1\tCafé 7", "utf-8-sig"),
    ],
)
def test_a_list_is_read_as_people_save_it(text, encoding):
    Path("red.txt").write_bytes(text.encode(encoding))
    assert read_deck_list(Path("red.txt"), ["Ace", "Café 7", "Guard"]) == {"Ace": 2, "Café 7": 1}


def test_a_list_in_a_file_plays_as_a_column_does_and_the_folder_needs_no_file():
    in_columns = evenhand.simulate(plain_duel(), games=200)
    Path("red.txt").write_text("2 Ace\n1 Pawn\n", encoding="utf-8")
    game = duel("Ace,3,, Pawn,1,, Guard,2,,2 Twin,2,,1", '{"Red": "red.txt", "Blue": "Blue"}', headings="Blue")
    assert evenhand.simulate(game, games=200).equals(in_columns)
    found, _ = reported(game, "--games", 200)
    Path("red.txt").unlink()
    assert reported("reports/this")[0].equals(found)


@pytest.mark.parametrize(
    ("rows", "lists", "words"),
    [
        ("Ace,3,,3, Guard,2,,,2", TWO, r"Red\.Ace.*0 to 2"),
        ("Ace,3,,2, Guard,2,,,", TWO, "the deck Blue has no cards"),
        ("Ace,3,,2, Guard,2,,,2", '{"Red": "Red dek"}', "no column 'Red dek'.*Red deck"),
        ("Ace,3,,2, Guard,2,,,2", '{"Red": "red.txt"}', "Line 2 names 'Gaurd'.*Guard"),
        ("Ace,3,,2, Guard,2,,,2", '{"Red": "lost.txt"}', r"lost\.txt"),
        ("Ace,3,,2, Guard,2,,,2", '{"power": "Red deck"}', "cannot be called 'power'"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(rows, lists, words):
    Path("red.txt").write_text("2 Ace\n1 Gaurd\n", encoding="utf-8")
    with pytest.raises(evenhand.InputError, match=f"(?s){words}"):
        evenhand.simulate(duel(rows, lists), games=1)


def test_a_card_is_not_banned_while_a_list_holds_it():
    with pytest.raises(evenhand.InputError, match=r"set `Red\.Ace` to 0"):
        evenhand.simulate(plain_duel(), set={"deck.Ace": 0}, games=1)


def test_a_faction_that_is_too_strong_throughout_shows_and_tokens_are_not_judged():
    rows = "A,9,,2,, B,9,,2,, C,1,,,2, D,1,,,2, E,1,,,,2 F,1,,,,2 Spark,1,Token,,,"
    game = duel(rows, '{"Red": "R", "Blue": "B", "Green": "G"}', LUCKY, headings="R,B,G")
    found = evenhand.cards(game, games=3000).set_index("card").verdict
    assert set(found[found == "too strong"].index) == {"A", "B"} and list(found.index) == list("ABCDEF")


def test_experiments_on_decks_and_tuples_are_the_same_in_plain_python():
    game = load_game(EXAMPLES / "banners.py")
    design = Design(((ALWAYS // 30,) * len(game.cards),) * 3, (Pair(1, 2, 2, 2, ALWAYS),))
    compiled, plain = (Experiment(Match(game, game.resolve({}), debug=how), design).play(0, 8) for how in (False, True))
    assert len(compiled.rows) > 20 and compiled.rows.tolist() == plain.rows.tolist()
    assert np.array_equal(compiled.counts, plain.counts) and (compiled.counts[0, :2].sum(axis=(0, 1)) > 100).all()


def combo_duel():
    """Key and Lock are in different lists, and add 9 together."""
    rows = "Key,1,,2, Lock,1,,,2 " + " ".join(f"{name},1,,{'2,' if name < 'E' else ',2'}" for name in "ABCDEFGH")
    return duel(rows, score=f"{LUCKY} + 9 * ('Key' in names and 'Lock' in names)", drawn=5)


def test_a_combo_is_found_though_no_list_holds_both_and_the_page_says_what_may_be_missed():
    found = as_typed("cards", combo_duel(), "--games", 3000, "--json")
    assert [sorted(each["cards"]) for each in found["pairs"]] == [["Key", "Lock"]]
    assert found["pairs_screened"] == 45 and 0 < found["largest_missed"] < found["pairs"][0]["synergy"]
    page = Path(found["path"], "index.html").read_text(encoding="utf-8")
    assert "could have been missed" in page and 'data-face="Power 1">“Key”' in page


def test_one_pair_is_tested_whatever_it_comes_to():
    real, none = evenhand.cards(combo_duel(), pair=["key, Lock", "A,H"], precision=0.03).attrs["pairs"]
    assert real["low"] > 0.1 and none["low"] < 0 < none["high"] < 0.05
    with pytest.raises(evenhand.InputError, match="no card 'Lok'"):
        evenhand.cards("duel.py", pair="Key,Lok")


def test_meta_finds_a_planted_best_deck():
    rows = "A,1,,2, B,2,,2, C,3,,2,2 D,1,,,2 E,2,,,2 X,6,,, Y,5,,, Z,4,,, Dragon,9,Token,, Barred,9,no,,"
    found = as_typed("meta", duel(rows, score=LUCKY, drawn=3, may_hold="card.side != 'no'"), "--games", 6000, "--json")
    best = [deck for deck in found["decks"] if deck["share"]]
    assert all(deck["cards"] == {"X": 2, "Y": 2, "Z": 2} and deck["low"] > 0.85 for deck in best)
    assert found["dominant"] in [deck["name"] for deck in best] and found["settled"]
    assert found["in_every_good_deck"] == list("XYZ") and found["in_no_good_deck"] == list("ABCDE")
    assert {(each["deck"], each["out"], each["in"]) for each in found["swaps"]} >= {
        ("Red", "A", "X"),
        ("Blue", "D", "X"),
    }
    assert len(found["matchups"]) == 2 * len(found["decks"]) ** 2
    assert read_deck_list(Path(found["path"], "lists", "built-red.txt"), list("XYZ")) == best[0]["cards"]
    again = as_typed("meta", found["path"], "--json")
    assert again == found


def test_meta_finds_a_combo_of_which_neither_half_pays_alone():
    rows = "Key,0,,, Lock,0,,, " + " ".join(f"{name},1,,{'2,' if name < 'F' else ',2'}" for name in "ABCDEFGHIJ")
    found = evenhand.meta(duel(rows, score=f"{LUCKY} + 8 * ('Key' in names and 'Lock' in names)", drawn=5), games=6000)
    assert all(cards["Key"] == cards["Lock"] == 2 for cards in found[found.share > 0].cards)
    assert [sorted(each["cards"]) for each in found.attrs["combos"]] == [["Key", "Lock"]]


@pytest.mark.parametrize("may_hold", ["False", "True"])
def test_meta_gives_equal_shares_to_three_decks_in_a_ring(may_hold):
    rows, lists = "Rock,0,,2,, Paper,1,,,2, Scissors,2,,,,2", '{"R": "R deck", "P": "P deck", "S": "S deck"}'
    score = "int(bool(you.hand) and (me.hand[0].power - you.hand[0].power) % 3 == 1)"
    found = evenhand.meta(duel(rows, lists, score, may_hold=may_hold, headings="R deck,P deck,S deck"), games=6000)
    assert list(found.name) == list("RPS") and list(found.share) == pytest.approx([1 / 3] * 3, abs=0.01)
    assert found.attrs["dominant"] is None
    rates = {(each["deck"], each["against"], each["first"]): each["win_rate"] for each in found.attrs["matchups"]}
    assert (rates["P", "R", True], rates["P", "R", False], rates["P", "S", True], rates["P", "P", True]) == (
        1,
        1,
        0,
        0.5,
    )


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_meta_raises_no_alarm_over_equal_cards(seed):
    rows = " ".join(f"{name},1,,{'2,' if name < 'D' else ',2' if name < 'G' else ','}" for name in "ABCDEFGHI")
    found = evenhand.meta(duel(rows, score=LUCKY, drawn=3), games=4000, seed=seed)
    assert list(found.name) == ["Red", "Blue"] and list(found.share) == pytest.approx([0.5, 0.5])
    assert not any(found.attrs[key] for key in ("dominant", "swaps", "combos", "in_every_good_deck", "in_no_good_deck"))


def test_an_uneven_ring_has_the_shares_of_its_equilibrium_and_a_lead_within_the_noise_counts_for_nothing():
    leads = np.array([[0, -0.1, 0.2], [0.1, 0, -0.3], [-0.2, 0.3, 0]])
    assert equilibrium(leads, np.zeros((3, 3))) == pytest.approx([3 / 6, 2 / 6, 1 / 6], abs=0.005)
    assert equilibrium(np.array([[0, 0.01], [-0.01, 0]]), np.full((2, 2), 0.02)) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("words", "why"),
    [([EXAMPLES / "pig.py"], "deals no decks"), (["duel.py", "--set", "players=3"], "two rival players")],
)
def test_meta_says_what_it_cannot_answer(words, why):
    plain_duel()
    with pytest.raises(evenhand.InputError, match=why):
        as_typed("meta", *words)


def test_three_banners_has_its_runaway_chain_named_and_replayed():
    found = as_typed("cards", EXAMPLES / "banners.py", "--bots", "random", "--games", 400, "--json")
    assert found["runaway"]["cards"] == ["Bell Ringer", "Leech Totem"]
    assert all(card["offered"] > 0 and 0 < card["taken"] < 1 for card in found["cards"]) and len(found["cards"]) == 36
    story = Path(found["path"], "replays", "a-runaway-chain.txt").read_text(encoding="utf-8-sig")
    assert "Leech Totem" in story and "Whenever you gain life" in Path(found["path"], "index.html").read_text("utf-8")


def test_a_card_that_does_more_for_one_list_makes_no_combo_with_that_lists_own_cards():
    luck, families = np.random.default_rng(1), np.arange(4000) % 2
    counts = luck.integers(0, 3, (4000, 2)) * np.column_stack([np.ones(4000, int), families])
    leads = 0.1 * counts[:, 0] * families + luck.normal(0, 0.02, 4000)
    decks = [Deck(family, tuple(each)) for family, each in zip(families, counts, strict=True)]
    [gain] = pair_gains(Record(decks, leads, np.ones(4000)), [(0, 1)])
    assert gain.low < 0 < gain.high < 0.03
