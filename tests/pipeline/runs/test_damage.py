"""Files that are not as they were written."""

import json
import shutil

import pandas as pd
import pytest

from evenhand.runs import parts
from evenhand.runs.folder import RunFolder
from evenhand_kernels.errors import InputError, RunError
from tests.pipeline.runs.stores import assert_true_rows, contents, match_of, parts_in, stored


def three_parts(data, **more):
    """Of 100 games each."""
    return [stored(match_of(**more), games, data) for games in (100, 200, 300)][-1]


def rewrite(part):
    frame = pd.read_parquet(part)
    frame.assign(turns=frame["turns"] + 1).to_parquet(part)


def take_from_another_run(part):
    shutil.copy(three_parts(part.parents[2], seed=2).path / part.name, part)


def take_its_neighbour(part):
    shutil.copy(next(each for each in parts_in(part.parent) if each != part), part)


DAMAGE = {
    "deleted": lambda part: part.unlink(),
    "emptied": lambda part: part.write_bytes(b""),
    "truncated": lambda part: part.write_bytes(part.read_bytes()[:-9]),
    "lengthened": lambda part: part.write_bytes(part.read_bytes() + b"\n"),
    "rewritten": rewrite,
    "foreign": take_from_another_run,
    "misplaced": take_its_neighbour,
}


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_part_is_named_and_played_again(damage, place, tmp_path, caplog):
    part = parts_in(three_parts(tmp_path).path)[place]
    DAMAGE[damage](part)
    run = stored(match_of(), 300, tmp_path)
    assert run.simulated == 100
    assert [str(part) in message for message in caplog.messages] == [True]
    assert_true_rows(run.frame(), match_of(), 300)
    assert_true_rows(pd.read_parquet(run.path), match_of(), 300)


def test_every_byte_of_a_part_is_checked(tmp_path):
    [part] = parts_in(stored(match_of(), 3, tmp_path).path)
    content = part.read_bytes()
    assert parts.label_of(content) == parts.Label(1, match_of().id, range(3))
    for place, byte in enumerate(content):
        assert parts.label_of(content[:place] + bytes([byte ^ 1]) + content[place + 1 :]) is None


def test_several_gaps_are_filled(tmp_path):
    first, _, last = parts_in(three_parts(tmp_path).path)
    first.unlink()
    last.unlink()
    assert stored(match_of(), 50, tmp_path).simulated == 50
    run = stored(match_of(), 400, tmp_path)
    assert run.simulated == 250
    assert_true_rows(pd.read_parquet(run.path), match_of(), 400)


def test_folders_copied_over_each_other_hold_no_game_twice(tmp_path, caplog):
    three_parts(tmp_path / "one")
    shutil.copytree(stored(match_of(), 150, tmp_path / "two").path.parents[1], tmp_path / "one", dirs_exist_ok=True)
    run = stored(match_of(), 300, tmp_path / "one")
    assert run.simulated == 50
    assert "part-000000000100.parquet repeats games" in caplog.text
    assert_true_rows(pd.read_parquet(run.path), match_of(), 300)


def test_a_disk_that_spoils_what_is_written_is_given_up(tmp_path, monkeypatch):
    write = RunFolder.write
    monkeypatch.setattr(RunFolder, "write", lambda folder, name, content: write(folder, name, content[:3000]))
    with pytest.raises(RunError, match="does not stay as written"):
        stored(match_of(), 10, tmp_path)


@pytest.mark.parametrize("damage", ["deleted", "rewritten"])
def test_damage_after_the_check_gives_no_number(damage, tmp_path):
    run = three_parts(tmp_path)
    DAMAGE[damage](parts_in(run.path)[1])
    with pytest.raises(RunError, match=r"part-000000000100\.parquet"):
        run.frame()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: None,
        lambda text: b"",
        lambda text: text[:200],
        lambda text: b"\xff\xfe\x00",
        lambda text: b"[]",
        lambda text: b"{}",
        lambda text: text.replace(b'"lion"', b'"mouse"'),
        lambda text: text.replace(b'"games": 300', b'"games": 999'),
        lambda text: text.replace(b'"format": 1', b'"format": "one"'),
    ],
)
def test_a_damaged_description_is_written_again(change, tmp_path, caplog):
    manifest = three_parts(tmp_path).path / "_run.json"
    sound = manifest.read_bytes()
    manifest.unlink()
    if (damaged := change(sound)) is not None:
        manifest.write_bytes(damaged)
    run = stored(match_of(), 300, tmp_path)
    assert (run.simulated, manifest.read_bytes()) == (0, sound)
    assert str(manifest) in caplog.text
    assert_true_rows(run.frame(), match_of(), 300)


def test_the_description(tmp_path):
    match = match_of(changes={"players": 3}, seed=7)
    manifest = json.loads((stored(match, 5, tmp_path).path / "_run.json").read_bytes())
    expected = {"format": 1, "run": match.id, "game": "savana", "game_file": None, "fingerprint": match.fingerprint}
    expected |= {"options": match.options, "bots": "random", "seed": 7, "games": 5}
    assert manifest.keys() == {*expected, "columns", "words", "sheets", "sha256"}
    assert {key: manifest[key] for key in expected} == expected
    assert manifest["columns"]["roles"] == ["antelope", "giraffe", "elephant", "lion"]


def test_a_newer_description_is_refused_by_name(tmp_path):
    manifest = three_parts(tmp_path).path / "_run.json"
    manifest.write_text('{"format": 2}', encoding="utf-8")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"_run\.json has format version 2"):
        stored(match_of(), 400, tmp_path)
    assert contents(tmp_path) == before


def test_a_newer_part_is_refused_by_name(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(parts, "FORMAT", 2)
        with pytest.raises(InputError):
            stored(match_of(), 5, tmp_path)
    with pytest.raises(InputError, match=r"part-000000000000\.parquet has format version 2"):
        stored(match_of(), 5, tmp_path)
