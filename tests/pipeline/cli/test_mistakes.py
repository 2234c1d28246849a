"""What the command line says before any game is played."""

import pytest

from evenhand.cli.flags import RulesFlags, study_from
from evenhand.study import shipped_studies
from tests.examples.commands import run
from tests.pipeline.study.samples import FIXTURES, refusal

pytestmark = pytest.mark.usefixtures("in_a_scratch_folder")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("report savana --players 3", "write --set players=3."),
        ("compare savana --hand-size=4,5", "write --vary hand_size=4,5."),
        ("report savana --deck a.csv b.csv", "--deck a.csv --deck b.csv"),
        ("compare savana --set players=3 hand_size=4", "--set players=3 --set hand_size=4"),
        ("report savana --bots random,heuristic", "repeat --bots"),
    ],
)
def test_a_mistake_is_shown_the_way_out(line, advice):
    assert advice in refusal(run, *line.split())


def test_only_the_users_own_sheets_get_receipts(capsys):
    for study in shipped_studies():
        study_from(study)
    assert capsys.readouterr().err == ""
    savana = next(each for each in shipped_studies() if each.stem == "savana")
    study_from(savana, RulesFlags(deck=[str(FIXTURES / "clean.csv")]))
    assert "96 cards" in capsys.readouterr().err
