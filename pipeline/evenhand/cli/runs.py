"""`evenhand runs`."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from rich.filesize import decimal
from typer import Option

from evenhand.cli.flags import Data, Json
from evenhand.cli.terminal import agrees_to_prune, output_kept_clean, print_json, print_table, tell
from evenhand.defaults import DEFAULT_DATA

if TYPE_CHECKING:
    from evenhand.runs import StoredRun

LONGEST_OPTIONS = 60


def runs(
    data: Data = DEFAULT_DATA,
    prune: Annotated[bool, Option("--prune", help="Remove the outdated runs, after asking.")] = False,
    yes: Annotated[bool, Option("--yes", help="With --prune, do not ask.")] = False,
    as_json: Json = False,
) -> None:
    """List the stored runs, with their sizes and whether today's rules would still use them."""
    from evenhand.runs import stored_runs
    from evenhand_kernels.errors import InputError

    if yes and not prune:
        raise InputError("--yes answers the question that --prune asks. Give both, or neither.")
    with output_kept_clean(as_json):
        stored = stored_runs(data)
    useless = [run for run in stored if run.useless]
    removed = _prune(useless, ask=not yes) if prune else []
    if as_json:
        kept = [run for run in stored if run not in removed]
        listed = {"runs": [_described(run) for run in kept if not run.is_weights]}
        if weights := [_described(run) for run in kept if run.is_weights]:
            listed["weights"] = weights
        print_json(listed | {"removed": list(map(_described, removed))})
    elif prune:
        print(f"Removed {_amount(removed)}." if removed else "Nothing was removed.")
    elif stored:
        _print_runs(stored)
        print(f"{_amount(stored)} in {data}.")
        if useless:
            print(f"`evenhand runs --prune` removes the {_amount(useless)} that will not be used again.")
    else:
        print(f"Nothing is stored in {data}.")


def _prune(useless: Sequence["StoredRun"], ask: bool) -> list["StoredRun"]:
    from evenhand.runs import remove

    if not useless:
        tell("No run is outdated.")
        return []
    if ask:
        tell("\n".join(f"{run.path}: {run.games:,} games, {decimal(run.size)}, {run.status}" for run in useless))
        if not agrees_to_prune(f"Remove {_amount(useless)}?"):
            return []
    removed = []
    for run in useless:
        if remove(run):
            removed.append(run)
        else:
            tell(f"{run.path} is kept, as another command is writing to it.")
    return removed


def _described(run: "StoredRun") -> dict[str, Any]:
    return (
        {"game": run.game}
        | {name: run.manifest.get(name) for name in ("bots", "options", "seed")}
        | {"games": run.games, "bytes": run.size, "status": run.status, "path": str(run.path.resolve())}
    )


def _print_runs(stored: Sequence["StoredRun"]) -> None:
    rows = []
    for run in sorted(stored, key=lambda run: (run.game, run.is_weights, run.status, _changes(run))):
        played = _changes(run), _bots(run), run.manifest.get("seed", "")
        name = run.path.relative_to(run.home).as_posix()
        rows.append((run.game, name, *played, f"{run.games:,}", decimal(run.size), run.status))
    print_table(("game", "run", "changed options", "bots", "seed", "games", "size", "status"), rows)


def _bots(run: "StoredRun") -> str:
    bots: str = run.manifest.get("bots", "")
    if not (run.is_weights and bots):
        return bots
    course = run.manifest["learned"]
    return f"{bots}: {'further' if course['start'] else 'first'} weights{'' if course['finished'] else ', unfinished'}"


def _changes(run: "StoredRun") -> str:
    from evenhand_kernels.facade import assignments

    return textwrap.shorten(", ".join(assignments(run.changes)), LONGEST_OPTIONS, placeholder=" …")


def _amount(stored: Sequence["StoredRun"]) -> str:
    from evenhand.sheets.sheet import some

    weights = sum(run.is_weights for run in stored)
    also = f" and {some(weights, 'set')} of weights" if weights else ""
    return f"{some(len(stored) - weights, 'run')}{also} ({decimal(sum(run.size for run in stored))})"
