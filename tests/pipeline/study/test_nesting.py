"""Studies that are too deep or too long to be read."""

import pytest

from evenhand.study import load_study
from tests.pipeline.study.samples import refusal, write

LONG = ".".join(["a"] * 1000)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"[set]\n{LONG} = 1", "key in line 3 has more than 16 parts"),
        (f"[set.{LONG}]", "key in line 2"),
        (f"set = {{ b = 1, {LONG} = 1 }}", "key in line 2"),
        (" . ".join(["'a'", '"b\\""'] * 10_000) + " = 1", "key in line 2"),
        ("set = " + "{a.a.a.a.a.a.a.a.a.a = " * 200 + "1" + "}" * 200, "nested more than 16 deep"),
        ("seed = 0x" + "f" * 5000, "hundreds of digits"),
    ],
    ids=["key", "table", "inline", "quoted", "nested", "number"],
)
def test_it_is_refused_in_a_sentence(tmp_path, text, words):
    message = refusal(load_study, write(tmp_path / "s.toml", f'game = "savana"\n{text}'))
    assert words in message and "s.toml" in message


def test_dots_in_text_are_no_key(tmp_path):
    study = write(tmp_path / "s.toml", f'game = "savana"\ntitle = "{LONG}"\n# {"." * 80}')
    assert load_study(study).title == LONG
