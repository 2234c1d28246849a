from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.analysis.playtests import Simulated, checks
from evenhand.study.playtests import Player, Playtest, read_playtests
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import ALL_RANDOM, load_game
from tests.examples.commands import run
from tests.kernels.games.harness import match_of, rows_of

pytestmark = [pytest.mark.xdist_group("savana"), pytest.mark.usefixtures("in_a_scratch_folder")]
SAME_GAMES = {
    "by game": "Date,Winner,P1 score,P2 score,P1 role,P2 role,Rounds,Duration,Notes\n"
    "2026-01-02,2,10,14,lion,giraffe,5,1:10,fun\n2026-01-02,Player 1,12,9,Elephant,Lions,4,45 min,\n",
    "lists": (
        "My playtests\n\nScores;Roles;Rounds;Minutes\n10-14;lion, giraffe;5;70\n12 / 9;elephant & lion;4;45\n"
        "Average;;4,5;57\n"
    ),
    "by player": "Game,Seat,Player,Faction,VP,Won?,Rounds,Time\n"
    "1,1,Ann,lion,10,,5,1h 10m\n,2,Bo,giraffe,14,x,,\n2,1,Bo,elephant,12,yes,4,45\n,2,Ann,lion,9,no,,\n",
    "by date": "Date\tTurn order\tRole\tScore\tRank\tRounds\tMins\n"
    "1 May\t1st\tlion\t10\t2\t5\t70\n1 May\t2nd\tgiraffe\t14\t1\t5\t70\n"
    "1 May\t1st\telephant\t12\t1\t4\t45\n1 May\t2nd\tlion\t9\t2\t4\t45\n",
    "named": "#,Player 1,Player 2,Score 1,Score 2,Role 1,Role 2,Winner,Rounds,Length (min)\n"
    "1,Ann,Bo,10,14,lion,giraffe,Bo,5,70\n2,Bo,Ann,12,9,elephant,lion,bo,4,45\n",
}


def read(text, encoding="utf-8"):
    Path("tests.csv").write_text(text, encoding=encoding)
    return read_playtests(Path("tests.csv"), load_game("savana"))


def summary(sheet):
    return [
        (game.players, game.rounds, game.minutes, [(s.place, s.role, s.score, bool(s.won)) for s in game.seats])
        for game in sheet.games
    ]


EXPECTED = [
    (2, 5, 70, [(1, "lion", 10, False), (2, "giraffe", 14, True)]),
    (2, 4, 45, [(1, "elephant", 12, True), (2, "lion", 9, False)]),
]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", SAME_GAMES)
def test_every_way_of_keeping_them_reads_the_same(kind, encoding):
    assert summary(read(SAME_GAMES[kind], encoding)) == EXPECTED


def test_a_workbook_is_searched_for_its_results():
    with pd.ExcelWriter("tests.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame({"Idea": ["more lions"]}).to_excel(book, sheet_name="Notes", index=False)
        Path("tests.csv").write_text(SAME_GAMES["named"], encoding="utf-8")
        pd.read_csv("tests.csv").to_excel(book, sheet_name="Log", index=False)
    assert summary(read_playtests(Path("tests.xlsx"), load_game("savana"))) == EXPECTED


def test_anything_may_be_missing_and_the_receipt_says_what_was_used():
    sheet = read("Winner,Players,Minutes,Notes\nlion,4,,ok\n?,,30,\nAnn,3,,\nabandoned,4,5,\nlion,9,,\n")
    assert summary(sheet) == [
        (4, None, None, [(None, "lion", None, True)]),
        (None, None, 30, []),
        (3, None, None, [(None, None, None, True)]),
    ]
    receipt = "\n".join(sheet.receipt())
    assert all(
        each in receipt for each in ("3 playtests", "Ignored: Notes", "Row 5 is left out", "does not take 9 players")
    )
    people = read("Date,Ann,Bo,Winner\nMay,3,8,Bo\n")
    assert summary(people) == [(2, None, None, [(None, None, 3, False), (None, None, 8, True)])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Date,Notes\nMay,fun\n", "Head them with any of Winner"),
        ("Winner,Rounds\n1,many\n", "In row 2, 'many' is not a number"),
        ("Role 1,Role 2,Winner\nloin,giraffe,1\n", "no role 'loin'. Did you mean 'lion'"),
        ("Winner,Players\n4,3\n", "the winner is seat 4"),
        ("Winner,Minutes,Duration\n1,3,4\n", "Both 'Minutes' and 'Duration'"),
    ],
)
def test_a_sheet_that_cannot_be_understood_says_why(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_games_that_the_bots_played_raise_a_false_alarm_in_at_most_one_sheet_of_twenty():
    match = match_of("savana")
    rows, luck, alarms = rows_of(match, 20_000), np.random.default_rng(1), 0
    others = rows_of(match, 2000, first=20_000).to_dict("records")

    def playtest(row):
        seats = [
            Player(
                "", (seat - row["first_seat"]) % 4 + 1, row[f"role_{seat}"], row[f"score_{seat}"], row[f"won_{seat}"]
            )
            for seat in range(1, 5)
        ]
        return Playtest(0, 4, seats, row["rounds"], row["turns"])

    for _ in range(200):
        real = [playtest(others[each]) for each in luck.integers(2000, size=10)]
        alarms += any(each.surprising for each in checks(real, 4, ALL_RANDOM, {4: Simulated(rows, match.layout)}))
    assert alarms <= 10


def test_the_report_tells_what_is_surprising_how_little_ten_games_show_and_the_pace():
    played = evenhand.simulate("savana", games=10, seed=5, set={"players": 3})
    pd.DataFrame({"Winner": "lion", "Players": 3, "Turns": played.turns, "Minutes": played.turns / 2}).to_csv(
        "tests.csv", index=False
    )
    [report] = run("report", "savana", "--playtests", "tests.csv", "--games", 4000, "--json")["reports"]
    folder, said = Path(report["path"]), " ".join(report["headlines"])
    found = pd.read_csv(folder / "playtests.csv").set_index("measure")
    assert found.surprising["Role “lion” wins"] and not found.surprising["Length in turns"]
    assert "role “lion” wins (100%" in said and "about 27 minutes" in said
    page = (folder / "index.html").read_text()
    assert "With 10 games, a win rate would have to be off by about" in page and "30 seconds a turn" in page
    Path("tests.csv").unlink()
    assert evenhand.findings(folder).attrs["playtests"][0]["playtests"] == 10
