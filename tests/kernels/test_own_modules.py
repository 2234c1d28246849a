"""A game's own modules are its alone, and are read afresh."""

import importlib
import sys

import pytest

from tests.kernels.compiler.mistakes import write_game
from tests.kernels.games.harness import match_of

ADDS_A_FOLDER = "import sys, pathlib\nsys.path.append(str(pathlib.Path(__file__).parent / '..' / 'common'))\n"


def game_with_bonus(folder, file, above, bonus):
    helper = folder / "game" / file
    (folder / "game").mkdir(parents=True, exist_ok=True)
    helper.parent.mkdir(parents=True, exist_ok=True)
    helper.write_text(f"BONUS = {bonus}", encoding="utf-8")
    return write_game(folder / "game", "state.total = consts.BONUS", above)


def total_of(path):
    return match_of(path, debug=True).play(0, 1)["total"][0]


@pytest.mark.parametrize(
    ("file", "above"),
    [
        ("consts.py", "import consts"),
        ("lib/consts.py", "from lib import consts"),
        ("lib/deep/consts.py", "from lib.deep import consts"),
        ("../common/consts.py", ADDS_A_FOLDER + "import consts"),
    ],
)
def test_each_game_gets_its_own_helper_as_it_is_now(tmp_path, file, above):
    path = list(sys.path)
    for folder, bonus in (("a", 0), ("b", 100), ("a", 7)):
        assert total_of(game_with_bonus(tmp_path / folder, file, above, bonus)) == bonus
    assert sys.path == path


@pytest.mark.parametrize(
    ("file", "above", "name"),
    [("consts.py", "import consts", "consts"), ("lib/consts.py", "from lib import consts", "lib.consts")],
)
def test_a_module_that_a_notebook_imported_does_not_stand_in(tmp_path, monkeypatch, file, above, name):
    game_with_bonus(tmp_path / "a", file, above, 1)
    monkeypatch.syspath_prepend(tmp_path / "a" / "game")
    notebooks = importlib.import_module(name)
    try:
        assert total_of(game_with_bonus(tmp_path / "b", file, above, 100)) == 100
        assert total_of(game_with_bonus(tmp_path / "a", file, above, 77)) == 77
        assert sys.modules[name] is notebooks
    finally:
        for each in {name, name.partition(".")[0]}:
            del sys.modules[each]
