"""What the studio writes. Each file is new, but for its own sheet of playtests, which grows."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path

from evenhand.conducting.reporting import report_on
from evenhand.conducting.results import lacks_skill, results_of
from evenhand.sheets.editing import csv_text
from evenhand.studio.project import Project
from evenhand.studio.sitting import PERSON, Sitting
from evenhand.studio.tasks import current_task
from evenhand.study import Study, changed_decks, study_files, with_variants
from evenhand.study.changes import read_set
from evenhand.study.naming import folder_name
from evenhand.study.paths import path_from
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import assignments

FOLDER = Path("studio")
PLAYTEST_HEADER = ["Date", "Players", "Winner", "Scores", "Roles", "Rounds", "Turns", "Result", "Notes"]
SCENARIO = """\"\"\"A position that was saved from the studio. Add what must happen next.\"\"\"

from pathlib import Path

from evenhand.rules import Scenario

GAME = Path(__file__).parent / {game!r}
CHOICES = [
{choices}]


def test_the_position():
    scenario = Scenario.as_played(GAME, seed={seed}{options})
    game, seats = scenario.game, list(scenario.game.players)
    scenario.run(game.play, choices=CHOICES)
{checks}
"""

Pins = Mapping[str, Mapping[str, object]]  # each variant's changes, by its name


def scenario(sitting: Sitting) -> Path:
    match, scene = sitting.table.match, sitting.scene(reveal=True)
    if not match.game.has_scenarios or not match.game.path:
        raise InputError("A scenario test needs a game that is written with `evenhand.rules`.")
    if match.game.deck_flags:
        raise InputError("A scenario test reads the game's own sheet. Open the studio without another deck.")
    checks = [f"scenario.asked.player.seat == {scene.to_move}" if scene.to_move is not None else "scenario.ended"]
    if scene.to_move is not None:
        checks.append(f"len(scenario.asked.options) + (scenario.asked.or_else is not None) == {len(scene.moves)}")
    if (
        scene.to_move is not None
        and len(match.layout.teams) == 0
        and None not in (scores := [each.score for each in scene.seats])
    ):
        checks.append(f"[game.score_of(player) for player in seats] == {scores}")
    changes = match.game.changes_in(match.options)
    text = SCENARIO.format(
        game=path_from(FOLDER, match.game.path),
        choices="".join(f"    {choice!r},\n" for choice in sitting.table.choices(sitting.script)),
        seed=match.seed,
        options=f", **{changes!r}" if changes else "",
        checks="\n".join(f"    assert {check}" for check in checks),
    )
    stem = "".join(each if each.isalnum() else "_" for each in folder_name(match.game.id))
    return _new_file(f"test_{stem}_position_{{}}.py", text.encode())


def playtest(sitting: Sitting) -> Path:
    if sitting.to_move is not None:
        raise InputError("Finish the game first.")
    scene, game = sitting.scene(), sitting.table.match.game
    seats = [scene.seats[seat] for seat in scene.order]
    winners = ", ".join(f"Player {place}" for place, seat in enumerate(seats, 1) if seat.won)
    one_side = game.layout(len(seats)).one_side
    bots = ", ".join(dict.fromkeys(each for each in sitting.seats if each != PERSON))
    row = [
        date.today().isoformat(),
        str(len(seats)),
        "" if one_side else winners or "nobody",
        " / ".join(str(seat.counted_score) for seat in seats),
        " / ".join(seat.role for seat in seats) if game.about.roles else "",
        str(scene.rounds or ""),
        str(scene.turns or ""),
        ("won" if winners else "lost") if one_side else "",
        f"Studio, seed {sitting.table.match.seed}" + (f", against {bots}" if bots else ""),
    ]
    # Games under other rules go in a sheet of their own, as they are no test of these.
    changes = read_set({name: each for name, each in sitting.changes.items() if name != "players"}, game)
    header, name = csv_text([PLAYTEST_HEADER]).encode("utf-8-sig"), folder_name(game.id, assignments(changes))
    for file in sorted(FOLDER.glob("*-playtests-*.csv")):
        is_ours = file.name.startswith(f"{name}-playtests-") and not file.is_symlink()
        if is_ours and (kept := file.read_bytes()).startswith(header) and kept.endswith(b"\n"):
            with file.open("ab") as sheet:
                sheet.write(csv_text([row]).encode())
            return file
    return _new_file(f"{name}-playtests-{{}}.csv", header + csv_text([row]).encode())


def sheets(study: Study, changes: Mapping[str, object]) -> list[Path]:
    if not (decks := changed_decks(study, read_set(changes, study.game))):
        raise InputError("No cell of the sheet has been changed.")
    return [
        _new_file(f"{folder_name(study.game.id)}-deck-{{}}.csv", text.encode("utf-8-sig")) for text in decks.values()
    ]


def as_study(study: Study, pins: Pins, bots: str) -> Path:
    """It names the designer's own game and sheet, so it follows later edits."""
    pinned = _pinned(study, pins, bots)
    folder = _new_folder(f"{folder_name(study.game.id)}-study-{{}}")
    for name, content in study_files(pinned, folder, copies=False).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder / "study.toml"


def as_report(project: Project, pins: Pins, bots: str) -> Path:
    study = project.study
    names = (folder_name(f"{study.name}-studio-{number}") for number in count(1))
    pinned = replace(_pinned(study, pins, bots), name=next(name for name in names if not (project.out / name).exists()))
    with project.workers() as workers:
        results = results_of(pinned, project.data, workers)
    current_task().tell("Writing the report")
    return report_on(results, project.out).page


def _pinned(study: Study, pins: Pins, bots: str) -> Study:
    assert study.recipe
    if not pins:
        raise InputError("Change something, or pin a variant, first.")
    for name, changes in pins.items():
        if gone := changes.keys() - study.game.options.keys():
            raise InputError(f"The pin “{name}” changes {min(gone)}, which the game no longer has. Remove that pin.")
    seating = replace(study.recipe.seating, bots=[bots], strongest_decides=lacks_skill(study))
    alone = replace(study.recipe, vary={}, baseline=study.stated_options, seating=seating)
    return with_variants(replace(study, recipe=alone), pins)


def _new_file(pattern: str, content: bytes) -> Path:
    FOLDER.mkdir(exist_ok=True)
    for number in count(1):
        file = FOLDER / pattern.format(number)
        try:
            with file.open("xb") as new:
                new.write(content)
        except FileExistsError:
            continue
        break
    return file


def _new_folder(pattern: str) -> Path:
    folder = next(each for number in count(1) if not (each := FOLDER / pattern.format(number)).exists())
    folder.mkdir(parents=True)
    return folder
