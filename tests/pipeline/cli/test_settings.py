"""The notebook's functions, given the wrong kind of value."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import evenhand
from evenhand.api import Settings

pytestmark = pytest.mark.usefixtures("in_a_scratch_folder")
ENDLESS = {}
ENDLESS["deck"] = ENDLESS
ODD = [-5, 2.5, float("nan"), 10**5000, b"x", "\0", [None], [[1]], {1: 2}, object(), np.array(-1), np.ones(2), ENDLESS]


@pytest.mark.parametrize(
    ("target", "settings", "words"),
    [
        (None, {}, "The target cannot be None"),
        ("savana", {"set": 5}, "set cannot be 5: it takes a dict"),
        ("savana", {"workers": "2"}, "workers cannot be '2': it takes a whole number"),
    ],
)
def test_the_error_names_the_setting(target, settings, words):
    for function in (evenhand.simulate, evenhand.findings, evenhand.compare, evenhand.charts):
        with pytest.raises(evenhand.InputError, match=words):
            function(target, **settings)


@pytest.mark.parametrize("name", sorted(Settings.__annotations__.keys() - {"scheduler"}))
def test_no_odd_value_gets_through(name):
    for value in ODD:
        with pytest.raises(evenhand.InputError):
            evenhand.simulate("savana", **{"games": 5, name: value})
    assert not list(Path().iterdir())


def test_odd_values_of_options_raise_nothing_else():
    for value in ODD:
        for name in ("set", "vary"):
            with suppress(evenhand.InputError):
                evenhand.simulate("savana", games=5, **{name: {"players": value}})


def test_none_is_the_default_and_numpys_numbers_will_do():
    settings = {"workers": np.int64(1), "set": ["players=3"], "bots": ("random",), "data": None, "vary": None}
    assert len(evenhand.simulate(Path("savana"), games=5, **settings)) == 5
