"""Games that are written on the core, against figures from outside."""

import re

import numpy as np
import pytest

import evenhand
from evenhand.study import open_game
from evenhand_kernels import Chance, members
from evenhand_kernels.checks.examination import full_check
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.playthrough import Playthrough
from evenhand_kernels.model.fingerprint import fingerprint
from tests.examples.commands import CORE_GAMES, EXAMPLES, as_read, assert_fits, reported, row_of
from tests.kernels.games.harness import match_for

pytestmark = pytest.mark.xdist_group("examples")
FILES = {path.stem: path for path in sorted([*CORE_GAMES.glob("*.py"), *EXAMPLES.glob("core/*.py")])}
DECK_BUILDER = FILES["deck_builder"]


def match_of(name, bots="random"):
    game = open_game(FILES[name])
    return match_for(game, bots=bots)


def assert_mean(values, expected, rounding=0.0):
    assert abs(np.mean(values) - expected) < 4 * np.std(values) / len(values) ** 0.5 + rounding


@pytest.mark.parametrize("name", FILES)
def test_an_example_passes_its_check(name):
    assert full_check([match_of(name)], games=4000, seconds=30).notes == []


def test_pig_agrees_with_its_exact_solution():
    match = match_of("pig")
    assert_mean(match.play(0, 300_000)["won_1"], 0.512658)
    assert_mean([len(match.moves(index)[0]) for index in range(2000)], 120.90)
    assert_mean(match_of("pig", "heuristic").play(0, 500_000)["won_1"], 0.534698)


def test_hearts_agrees_with_open_spiel():
    rows = match_of("hearts").play(0, 300_000)
    scores = np.stack([rows[f"score_{seat}"] for seat in range(1, 5)])
    moon = scores.sum(axis=0) == 78
    assert set(scores.sum(axis=0)) == {26, 78} and np.array_equal(moon, rows["end"] == 1)
    assert_mean(scores.mean(axis=0), 6.644, rounding=0.0005)
    assert_mean(moon, 0.0110, rounding=0.00005)
    assert_mean(rows["tied"], 0.2495, rounding=0.00005)


def test_a_redeal_of_hearts_could_have_led_to_the_same_play():
    """Give each seat back the cards that it played, and every move so far must be legal again."""
    match = match_of("hearts")
    for index in range(12):
        moves = match.moves(index)[0][: 4 * index + index % 4 + 1]
        play, again = (Playthrough(match, index) for _ in range(2))
        dealt = play.state.hand.copy()
        for card in moves:
            play.apply(card)
        held = play.state.hand.copy()
        match.game.resample(play.state, play.rules, play.state.seat, Chance())
        assert play.state.hand[play.state.seat] == held[play.state.seat]
        again.state.hand = dealt - held + play.state.hand
        assert len({card for hand in again.state.hand for card in members(int(hand))}) == 52
        for card in moves:
            assert card in again.legal()
            again.apply(card)


@pytest.fixture
def planted(tmp_path):
    """The example's sheet, with a card that is far too cheap and two that are alike."""
    sheet = tmp_path / "planted.csv"
    added = "golden_goose,3,3,12,4,draw\ncastor,4,4,3,2,none\npollux,4,4,3,2,none\n"
    sheet.write_text(DECK_BUILDER.with_suffix(".csv").read_text(encoding="utf-8") + added, encoding="utf-8")
    return sheet


def test_a_broken_card_ranks_first_and_twins_rank_alike(planted):
    findings, page = reported(DECK_BUILDER, "--deck", planted, "--games", 30_000)
    cards = findings[findings.metric == "win_rate_tally"]
    best = cards.loc[cards.estimate.idxmax()]
    assert (best.subject, best.verdict) == ("bought.golden_goose", "")
    assert re.search(r"“golden_goose” \([\d.]+ points of win rate above cards of like cost\)", as_read(page))
    for metric in ("win_rate_tally", "tally_rate"):
        assert_fits(row_of(findings, metric, "bought.castor"), row_of(findings, metric, "bought.pollux").estimate)


def test_restricted_play_confirms_the_broken_card(planted):
    def loss_without(card):
        bot = f"heuristic:without={card}"
        findings = evenhand.findings(DECK_BUILDER, deck=planted, bots=f"{bot},heuristic", games=10_000)
        row = row_of(findings, "win_rate_bot", bot)
        return 0.5 - row.high, 0.5 - row.low

    least, _ = loss_without("golden_goose")
    _, most = loss_without("castor")
    assert least > 0.05 > most


def test_another_sheet_is_the_same_code():
    usual = open_game(DECK_BUILDER)
    other = usual.with_cards({f"card {number}": {"deck": 1, "points": number % 5} for number in range(500)})
    match = Match(other, other.resolve({"cost.card 7": 5}))
    assert fingerprint(match.compiled.driver.plain) == fingerprint(
        Match(usual, usual.resolve({})).compiled.driver.plain
    )
    assert match.play(0, 10)["bought_1"].shape == (10, 500)
