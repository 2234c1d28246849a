"""What Windows and network drives do differently, imitated."""

import errno
from pathlib import Path

import pytest
from typer.core import TyperOption
from typer.main import get_command

from evenhand import cli
from evenhand.cli import wildcards
from evenhand_kernels.system import locks, shell
from tests.examples.commands import run

pytestmark = pytest.mark.usefixtures("in_a_scratch_folder")


@pytest.mark.parametrize(
    ("word", "posix", "windows"),
    [
        ("reports/a+players=2", "reports/a+players=2", "reports/a+players=2"),
        ("my game.py", "'my game.py'", '"my game.py"'),
        ("random,search", "random,search", '"random,search"'),
        ("R&D", "'R&D'", '"R&D"'),
        ("C:\\a b\\", "'C:\\a b\\'", '"C:\\a b\\\\"'),
        ('12"', "'12\"'", '"12\\""'),
        ("", "''", '""'),
    ],
)
def test_words_are_quoted_for_the_shell(monkeypatch, word, posix, windows):
    for is_windows, quoted in ((False, posix), (True, windows)):
        monkeypatch.setattr(shell, "WINDOWS", is_windows)
        assert shell.shell_words("report", word) == f"report {quoted}"


def test_windows_expands_wildcards_only_in_paths(monkeypatch):
    monkeypatch.setattr(wildcards, "WINDOWS", True)
    Path("deck.csv").write_text("Name,Count\nLion,18\n", encoding="utf-8")
    words = ["--lever", "deck.*", "--deck", "deck.*", "--json", "*.csv", "--deck=d*", "--lever=d*"]
    expanded = wildcards.paths_expanded(words, {"--lever": "NAME", "--deck": "FILE"})
    assert " ".join(expanded) == "--lever deck.* --deck deck.csv --json deck.csv --deck=deck.csv --lever=d*"
    assert run("deck", "--json", "*.csv")["total"] == 18
    with pytest.raises(ValueError, match=r"no column 'deck\.\*'"):
        run("deck", "deck.csv", "--count-column", "deck.*")
    with pytest.raises(ValueError, match=r"^deck\.csv: "):
        run("report", "savana", "--playtests", "deck.*")


def test_every_flag_says_whether_it_takes_a_path():
    no_paths = {"ADDRESS", "COLUMN", "GOAL", "GROUP", "LINE-UP", "LIST", "N", "NAME", "P", "RATE", "SECONDS", "T"}
    no_paths.add("A,B")
    flags = [each for command in get_command(cli.app).commands.values() for each in command.params]
    takes = {each.opts[0]: each.metavar for each in flags if isinstance(each, TyperOption) and not each.is_flag}
    unsorted = [flag for flag, word in takes.items() if word not in no_paths and "=" not in (word or "")]
    assert [flag for flag in unsorted if takes[flag] not in wildcards.PATH_METAVARS] == ["--fail-on"]


def test_typer_is_told_to_expand_nothing(monkeypatch):
    given = {}
    monkeypatch.setattr(cli, "prepare_streams", lambda: None)
    monkeypatch.setattr(cli, "app", given.update)
    cli.main()
    assert given["windows_expand_args"] is False


def test_a_lone_command_needs_no_locks(monkeypatch, caplog):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    locks._warn_once.cache_clear()
    run("report", "savana", "--games", 200)
    assert Path("reports/savana/index.html").is_file()
    assert caplog.text.count("no file locks") == 1
