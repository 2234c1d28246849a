"""With no bots named, a verdict rests on skilled play: on games whose value is known, and after an edit."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand.conducting.results import results_of
from evenhand.runs import Workers
from evenhand.study import (
    CardsRequest,
    CompareRequest,
    Overrides,
    PlayRequest,
    Request,
    TuneRequest,
    shipped_studies,
    with_variants,
)
from tests.examples.commands import EXAMPLES, SOLVED, as_typed, row_of

pytestmark = pytest.mark.usefixtures("in_a_scratch_folder")
SHORT = "learned:course=short"
GAME = """
from evenhand.rules import *


class Trial(Game):
    players = seats(Player, 2)

    def play(self):
        me, you = self.players
        {rules}
        self.end_turn()
        self.end("over", winners=[me if won else you])
"""
PLAIN = "assert eval('True'); "  # which does not compile


def game_of(rules):
    Path("trial.py").write_text(GAME.format(rules=rules), encoding="utf-8")
    return "trial.py"


def findings_in(folder):
    found = pd.read_csv(Path("reports", folder, "findings.csv"), dtype={"subject": str, "verdict": str})
    return found.fillna({"subject": "", "verdict": ""})


def edit(file, old, new):
    text = Path(file).read_text(encoding="utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), encoding="utf-8")


def first_courses():
    return sum(b'"start": null' in each.read_bytes() for each in Path("data").glob("results/*/learned/*/_run.json"))


@pytest.mark.parametrize(
    ("request_of", "bots"),
    [
        (Request, [SHORT, "careful", "random"]),
        (lambda game: CompareRequest(game, Overrides(vary=["target=50,60"])), [SHORT, "careful", "random"]),
        (lambda game: TuneRequest(game, goals=["fair:seat"]), [SHORT]),
        (lambda game: CardsRequest(game.with_name("ironvale.py")), [SHORT]),
        (lambda game: Request(game, Overrides(bots=["random"])), ["random"]),
        (PlayRequest, ["random"]),
    ],
)
def test_who_plays_where_nobody_is_named(request_of, bots):
    assert list(map(str, request_of(EXAMPLES / "pig.py").study().baseline.games)) == bots


@pytest.mark.parametrize("target", [EXAMPLES / "pig.py", shipped_studies()[0]])
def test_a_deep_report_has_the_full_course_in_place_of_the_short_one(target):
    played = list(map(str, Request(target, Overrides(deep=True)).study().baseline.games))
    assert played[0] == "learned" and SHORT not in played


@pytest.mark.parametrize("file", shipped_studies(), ids=lambda file: file.stem)
def test_a_shipped_study_has_the_short_course_on_its_baseline_alone(file):
    baseline, *others = Request(file).study().variants
    assert str(next(iter(baseline.games))) == SHORT
    assert not any(bots.learns for each in others for bots in each.games)


def test_advice_on_a_shipped_study_must_hold_for_the_bot_that_leads_its_report():
    study = with_variants(TuneRequest(shipped_studies()[0], goals=["fair:seat"]).study(), {})
    assert all(SHORT in map(str, each.games) for each in study.variants)


def test_a_bot_that_failed_to_learn_gives_no_advice(monkeypatch):
    monkeypatch.setattr("evenhand.runs.weights.WeightStore.has_learnt", lambda *_: False)
    for words in (["cards", SOLVED / "kuhn.py"], ["sensitivity", EXAMPLES / "pig.py", "--lever", "target"]):
        with pytest.raises(evenhand.RunError, match="Give it the full course"):
            as_typed(*words)


@pytest.mark.parametrize(("game", "best"), [("kuhn", 35 / 72), ("penalty", 1 / 3), ("siege", 5 / 6)])
def test_a_game_that_needs_mixed_play_comes_near_its_known_value(game, best):
    found = evenhand.findings(SOLVED / f"{game}.py", games=60_000)
    row = row_of(found, "win_rate_seat", "1", bots=SHORT)
    assert row.estimate == pytest.approx(best, abs=0.02)
    assert row.low <= best <= row.high
    assert (row.verdict == "unfair") == (game != "kuhn")
    assert set(found[found.bots == "random"].verdict) == {""}


def test_nim_is_unfair_and_old_habits_do_not_hide_an_edit_that_turns_it_round():
    game = shutil.copy(SOLVED / "nim.py", "nim.py")
    said = as_typed("report", game, "--games", 2000, "--fail-on", "unfair", status=1)
    assert "seat 1 wins too often" in said and "within 2 points" not in said
    assert row_of(findings_in("nim"), "win_rate_seat", "1", bots=SHORT).estimate >= 0.97
    assert not Path("reports/nim/learned").exists()

    edit(game, "[3, 5, 7]", "[2, 5, 7]")  # now the second player always wins
    as_typed("report", game, "--games", 2000)
    assert row_of(findings_in("nim"), "win_rate_seat", "1", bots=SHORT).estimate <= 0.03


def test_after_an_edit_the_bot_agrees_with_one_that_started_from_nothing_and_the_folder_gives_its_figures_again():
    game = shutil.copy(SOLVED / "penalty.py", "penalty.py")
    evenhand.findings(game, games=100)
    edit(game, "[[20, 0], [0, 10]]", "[[5, 0], [0, 20]]")  # the old mixture is the wrong way round
    as_typed("report", game)
    edited, afresh = findings_in("penalty"), evenhand.findings(game, data="afresh")
    assert first_courses() == 1
    rates = [row_of(each, "win_rate_seat", "1", bots=SHORT).estimate for each in (edited, afresh)]
    assert rates == pytest.approx([0.2, 0.2], abs=0.01)

    shutil.rmtree("data")
    as_typed("report", "reports/penalty")
    assert findings_in("penalty").equals(edited) and first_courses() == 0


@pytest.mark.parametrize(
    ("rules", "verdict"),
    [(PLAIN + "won = self.roll(me.choose([2, 4], 'risk')) == 1", ""), (PLAIN + "won = self.roll(4) == 1", "unfair")],
)
def test_random_play_alone_gives_a_verdict_only_if_there_is_nothing_to_choose(rules, verdict):
    said = as_typed("report", game_of(rules), "--games", 1000)
    assert row_of(findings_in("trial"), "imbalance").verdict == verdict
    assert ("people do not play at random" in " ".join(said.split())) == (not verdict)
    assert row_of(evenhand.findings("trial.py", bots="random", games=1000), "imbalance").verdict == "unfair"


def test_random_play_alone_gives_no_advice():
    game = game_of(PLAIN + "won = self.roll(me.choose([2, self.sides], 'risk')) == 1")
    edit(game, "    def play", '    sides = option(4, "Of the die", between=(2, 8))\n\n    def play')
    for words in (["tune", "--goal", "fair:seat"], ["sensitivity"]):
        with pytest.raises(evenhand.InputError, match=r"needs a game that is compiled\. To go by random play anyway"):
            as_typed(*words, game, "--lever", "sides")


def test_a_slow_game_gets_fewer_games_and_says_so(monkeypatch):
    monkeypatch.setattr("evenhand.conducting.sizing.WORK", 1e8)
    rules = "won = sum((me.choose([1, 2], 'pick') if n == 0 else n * n) % 7 for n in range(30_000)) % 2 == 0"
    [report] = as_typed("report", game_of(rules), "--bots", "random", "--json")["reports"]
    assert 48 <= row_of(findings_in("trial"), "mean", "turns").games <= 2000
    assert any("slow to play" in each for each in report["headlines"])


def test_the_seats_are_told_before_the_cards_and_one_bar_covers_the_job(monkeypatch):
    monkeypatch.setattr("evenhand.runs.experiments.remembered", lambda _, play: play())
    shown, early = [], []
    study = Request(SOLVED / "kuhn.py", Overrides(seed=7)).study()
    with Workers(progress=shown.append) as workers:
        results = results_of(study, Path("data"), workers, early=lambda found: early.append((found, len(shown))))
    [(first, steps)] = early
    assert results.cards and not first.cards and set(first.findings) < set(results.findings)
    assert not any(each.about == "the cards" for each in shown[:steps])
    shares = [each.share for each in shown if each.doing in ("learning", "playing")]
    assert shares[0] < 0.05 and shares[-1] > 0.8 and shares == sorted(shares)
    assert all(each.total for each in shown if each.doing == "learning")
