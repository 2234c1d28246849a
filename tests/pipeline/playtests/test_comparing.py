"""Playtests against the bots' games, and what a report's folder keeps of them."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.analysis.playtests import Simulated, checks
from evenhand.runs import Workers
from evenhand.sheets.playtests import Player, Playtest
from evenhand.studio import saving
from evenhand.studio.sitting import Sitting
from evenhand.study import Overrides, load_study
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import ALL_RANDOM, ORDER_COLUMN
from tests.examples.commands import run
from tests.kernels.games.harness import match_of, rows_of
from tests.pipeline.playtests.logs import GAMES, in_short, read

pytestmark = pytest.mark.usefixtures("in_a_scratch_folder")


@cache
def simulated(game, players):
    target, games = ("savana", 20_000) if game == "savana" else (str(GAMES / f"{game}.py"), 2000)
    match = match_of(target, {"players": players}, debug=game != "savana")
    return Simulated(rows_of(match, games), match.layout)


def compared(log, game, games=None):
    playtests = read(log, game=game).games
    players = playtests[0].players
    found = checks(playtests, ALL_RANDOM, {players: games or simulated(game, players)})
    return {each.measure.name: each for each in found}


def test_games_that_the_bots_played_raise_a_false_alarm_in_at_most_one_sheet_of_twenty():
    luck, alarms = np.random.default_rng(1), 0
    others = rows_of(match_of("savana"), 2000, first=20_000).to_dict("records")

    def playtest(row):
        seats = [
            Player((n - row["first_seat"]) % 4 + 1, row[f"role_{n}"], None, row[f"score_{n}"]) for n in range(1, 5)
        ]
        winners = [each for n, each in enumerate(seats, 1) if row[f"won_{n}"]]
        return Playtest(4, tuple(seats), tuple(winners), rounds=row["rounds"], turns=row["turns"])

    for _ in range(200):
        real = [playtest(others[each]) for each in luck.integers(2000, size=10)]
        alarms += any(each.surprising for each in checks(real, ALL_RANDOM, {4: simulated("savana", 4)}))
    assert alarms <= 10


@pytest.mark.parametrize(
    ("game", "log", "measure", "real", "bots"),
    [
        ("start", "Players,First player,Winner\n" + "2,1,1\n2,2,2\n" * 8, "Player 1 in turn wins", 1, 0.9),
        ("start", "Players,First player won?\n" + "2,yes\n" * 9 + "2,no\n", "Player 1 in turn wins", 0.9, 0.9),
        ("coop", "Players,Winner\n" + "2,players\n2,nobody\n" * 8, "The players win", 0.5, 0.5),
        ("pairs", "Winner\nred\nred\nred\nblue\n", "Team “red” wins", 0.75, 0.75),
        ("table", "Players,Winner\n2,draw\n" + "2,1\n2,2\n" * 4, "The win is shared", 1 / 9, 0.1),
        ("table", "Players,Winner\n2,draw\n" + "2,1\n2,2\n" * 4, "Player 1 in turn wins", 0.5, 0.5),
        ("table", "Scores\n12-12\n9-14\n", "Player 2 in turn wins", 0.75, 0.5),
    ],
)
def test_a_measure_has_its_right_value(game, log, measure, real, bots):
    check = compared(log, game)[measure]
    assert (check.mean, check.expected) == (pytest.approx(real), pytest.approx(bots, abs=0.03))
    assert not check.surprising


def test_only_what_every_game_could_have_told_is_measured():
    found = compared("Players,First player,Winner\n3,Ann,Ann\n3,Ann,Bo\n", "start")
    assert {name: each.mean for name, each in found.items()} == {"The win is shared": 0, "Player 1 in turn wins": 0.5}
    assert not compared("Winner\n1\n2\n", "pairs"), "one winner's seat does not tell the partner's"


def test_places_follow_the_order_in_which_the_seats_really_play_and_are_left_out_if_that_is_untold():
    study = load_study(GAMES / "backwards.py")
    sitting = Sitting.begin(study, ["you"] * 3, 1, Path("data"), Workers(1))
    while sitting.to_move is not None:
        sitting.choose(0)
    log = saving.playtest(sitting).read_text(encoding="utf-8-sig")
    check = compared(log, "backwards")["Player 2 in turn wins"]
    assert (check.mean, check.expected) == (1, 1)
    games = simulated("backwards", 3)
    untold = Simulated(games.rows.assign(**{ORDER_COLUMN: 0}), games.layout)
    assert not [name for name in compared(log, "backwards", untold) if "in turn wins" in name]


def with_winners(won):
    table = simulated("table", 2)
    return Simulated(table.rows.assign(won_1=won(table.rows), won_2=~won(table.rows)), table.layout)


def test_scores_tell_the_winner_only_as_far_as_they_do_for_the_bots():
    log = "Scores\n12-12\n9-14\n"
    found = compared(log, "table", with_winners(lambda rows: rows.score_1 >= rows.score_2))
    assert "The win is shared" not in found and found["Player 2 in turn wins"].real == [1]
    assert found["Player 2 in turn wins"].expected == pytest.approx(0.5, abs=0.03)
    found = compared(log, "table", with_winners(lambda rows: rows.game_index % 2 == 0))
    assert not any(measure.is_rate for measure in (each.measure for each in found.values()))


def test_a_rare_result_among_many_playtests_is_judged_by_its_true_chance():
    table = simulated("table", 2)
    rare = Simulated(table.rows.assign(won_1=True, won_2=table.rows.game_index % 1000 == 0), table.layout)
    check = compared("Players,Winner\n" + "2,1\n" * 248 + "2,1 & 2\n" * 2, "table", rare)["The win is shared"]
    assert check.p_value > 0.02  # twice the chance of two or more, 0.026; a bell curve gives 0.001


def test_a_study_the_flags_and_a_notebook_say_what_a_column_means():
    Path("log.csv").write_text("Dauer?,Champion\n12:30,2\n", encoding="utf-8")
    Path("s.toml").write_text(
        'game = "savana"\nplaytests = "log.csv"\n[playtest_column]\nChampion = "Winner"\n', "utf-8"
    )
    assert in_short(load_study("s.toml", Overrides(set=["players=3"])).playtests) == "3p 12.5m > #2"
    assert in_short(load_study("s.toml", Overrides(playtest_column=["champion=ignore"])).playtests) == "4p 12.5m"
    found = evenhand.findings(
        "savana", bots="random", games=500, playtests="log.csv", playtest_column={"Champion": "Winner"}
    )
    assert {each["measure"]: each["real"] for each in found.attrs["playtests"]}["Player 2 in turn wins"] == 1
    with pytest.raises(InputError, match="Name their file with --playtests"):
        load_study("savana", Overrides(playtest_column=["Champion=Winner"]))


def test_the_report_tells_what_is_surprising_and_its_folder_gives_the_same_again_without_anything_private():
    turns = evenhand.simulate("savana", games=10, seed=5, set={"players": 3}).turns
    log = {"Game name": "Savana", "Winner": "Zelda (lion)", "Players": 3, "Turns": turns, "Zelda's clock": turns / 2}
    log = pd.DataFrame(log | {"E-mail": "zelda@example.org", "Notes": "Zelda sulked"})
    pd.concat([log, log.assign(**{"Game name": "Zelda's secret"})]).to_csv("zelda.csv", index=False)
    flags = "--playtests", "zelda.csv", "--playtest-column", "Zelda's clock=Minutes", "--games", 4000, "--json"
    [report] = run("report", "savana", *flags)["reports"]
    folder, said = Path(report["path"]), " ".join(report["headlines"])
    found = pd.read_csv(folder / "playtests.csv").set_index("measure")
    assert found.surprising["Role “lion” wins"] and not found.surprising["Length in turns"]
    assert "role “lion” wins (100%" in said and "about 27 minutes" in said
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert "With 10 games, a win rate would have to be off by about" in page and "30 seconds a turn" in page
    files = [each for each in Path("reports").rglob("*") if each.is_file()]
    assert not [each for each in files if b"zelda" in bytes(each).lower() + each.read_bytes().lower()]
    Path("zelda.csv").unlink()
    again = pd.DataFrame(evenhand.findings(folder).attrs["playtests"]).set_index("measure")
    pd.testing.assert_frame_equal(again, found, check_dtype=False)


def test_thousands_of_playtests_are_bars_and_not_dots():
    simulated("savana", 4).rows[["rounds"]].head(5000).to_csv("log.csv", index=False)
    chart = evenhand.charts("savana", bots="random", games=500, playtests="log.csv")["playtests-length-in-rounds"]
    assert sum(len(line.get_xdata()) for axes in chart.axes for line in axes.lines) < 10
