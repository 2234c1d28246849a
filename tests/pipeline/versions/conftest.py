import shutil
from pathlib import Path

import pytest


@pytest.fixture
def race(in_a_scratch_folder):
    """A project with a game, a module of its own and a sheet."""
    shutil.copy(Path(__file__).with_name("race.py"), "race.py")
    Path("track.py").write_text("LENGTH = 10\n", encoding="utf-8")
    Path("boosts.csv").write_text("Name,Copies,Steps\nWind,1,0\nRain,1,0\n", encoding="utf-8")
    return Path("race.py")
