"""`evenhand play` and `evenhand studio`."""

import os
import sys
import threading
import webbrowser
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from evenhand.cli.flags import (
    INTERRUPTED,
    Data,
    MachineFlags,
    Out,
    RulesFlags,
    SheetFlags,
    Target,
    loaded,
    overrides_from,
    study_from,
)
from evenhand.cli.terminal import output_kept_clean, print_wrapped, tell
from evenhand.defaults import DEFAULT_DATA, DEFAULT_OUT

if TYPE_CHECKING:
    from evenhand.studio.sitting import Sitting
    from evenhand_kernels.facade import Piece, Scene, Zone

Set = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="Change an option. Repeatable.")]
Deck = Annotated[
    list[str] | None, Option(metavar="FILE", help="Take the deck from a sheet. One for each of the game's.")
]
HELP = "Type a move's number, u to undo, h for a hint, or q to quit."


def play(
    *,
    target: Target,
    seat: Annotated[int, Option(metavar="N", min=1, help="Your seat.")] = 1,
    bots: Annotated[
        str | None, Option(metavar="LINE-UP", help="One bot for all rivals, or one each. [default: the best quick one]")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", min=0, max=2**62, help="The deal. [default: a new one]")] = None,
    set: Set = None,
    deck: Deck = None,
    columns: SheetFlags,
    data: Data = DEFAULT_DATA,
) -> None:
    """Play one seat against bots, here in the terminal."""
    study = study_from(target, RulesFlags(set=set, deck=deck), columns)
    from evenhand.studio.sitting import PERSON, Sitting
    from evenhand_kernels.errors import InputError

    players, rivals = study.baseline.players, (bots or study.game.quick_bots[-1]).split(",")
    if seat > players:
        raise InputError(f"There is no seat {seat}: the game has {players}. Change that with --set players=N.")
    if len(rivals) not in (1, players - 1, players):
        raise InputError(f"Give --bots one bot, or one for each of the {players - 1} other seats.")
    seats = rivals * players if len(rivals) == 1 else rivals
    if len(seats) < players:
        seats.insert(seat - 1, PERSON)
    seats[seat - 1] = PERSON
    with MachineFlags(data=data).working(True) as workers:
        sitting = Sitting.begin(study, seats, seed, data, workers)
    print(f"{study.title}: you are seat {seat}, and the seed is {sitting.table.match.seed}.\n{HELP}")
    _play_out(sitting)


def studio(
    *,
    target: Target,
    port: Annotated[int | None, Option(metavar="N", min=0, max=65535, help="[default: a free one]")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    rules: RulesFlags,
    columns: SheetFlags,
    workers: Annotated[int | None, Option(metavar="N", min=1, help="Threads to play on. [default: all cores]")] = None,
    data: Data = DEFAULT_DATA,
    out: Out = DEFAULT_OUT,
) -> None:
    """Open a page in your browser, to play the game, watch the bots, and turn the dials."""
    from evenhand.studio.project import Project
    from evenhand.studio.server import Studio
    from evenhand.study import Request

    server = Studio(Project(Request(target, overrides_from(rules, columns)), data, out, workers, loaded), port)
    # Only the main thread hears Ctrl-C, so it is kept free.
    serving = threading.Thread(target=server.run, daemon=True)
    try:
        serving.start()
        print(f"The studio is at {server.address}\nCtrl-C stops it.", flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[server.single_use_address], daemon=True).start()
        while serving.is_alive():
            serving.join(0.1)
    except KeyboardInterrupt:
        tell("Stopped.")
        os._exit(INTERRUPTED)  # an orderly exit would wait for a compile


def _play_out(sitting: "Sitting") -> None:
    from evenhand_kernels.errors import InputError

    told: Sequence[str] = []
    while True:
        with output_kept_clean(True):
            scene = sitting.scene()
        print("\n".join(["", *scene.lines[len(told) :], "", *_table(scene, sitting.seats)]))
        if sitting.to_move is None:
            winners = [f"seat {number}" for number, each in enumerate(scene.seats, 1) if each.won]
            print(
                f"\nThe game is over: {scene.ending}. Won by {' and '.join(winners) or 'nobody'}. {scene.tie}".rstrip()
            )
            return
        print("\n".join(["", *(f"{number:>3}. {move.words}" for number, move in enumerate(scene.moves, 1))]))
        told = scene.lines
        while True:
            print("> ", end="", flush=True)
            line = sys.stdin.readline()
            if not line or (typed := line.strip().lower()) in ("q", "quit"):
                print("\nThe game is left unfinished.")
                return
            try:
                if _obey(typed, sitting, scene):
                    break
            except InputError as refusal:
                print(refusal)


def _obey(typed: str, sitting: "Sitting", scene: "Scene") -> bool:
    """Whether the position has changed."""
    if typed in ("u", "undo"):
        sitting.undo()
        print("Your last move is taken back.")
        return True
    if typed in ("h", "hint"):
        chances, method = sitting.hint()
        for place in sorted(range(len(chances)), key=lambda place: -chances[place]):
            print(f"{place + 1:>3}. {chances[place]:>4.0%}  {scene.moves[place].words}")
        print_wrapped(method)
    elif typed.isdecimal() and len(typed) < 9 and 1 <= int(typed) <= len(scene.moves):
        with output_kept_clean(True):
            sitting.choose(int(typed) - 1)
        return True
    else:
        print(f"{HELP} The moves are 1 to {len(scene.moves)}.")
    return False


def _table(scene: "Scene", names: Sequence[str]) -> Iterator[str]:
    yield from (line for zone in scene.zones if zone.seat is None for line in _zone(zone, False))
    for number, seat in enumerate(scene.seats):
        notes = [names[number], "role hidden" if seat.role == "hidden" else seat.role]
        score = "hidden" if seat.score is None else seat.score
        team = "" if seat.team_score is None else f", team {seat.team_score}"
        yield f"Seat {number + 1} ({', '.join(filter(None, notes))}), score {score}{team}"
        own = (zone for zone in scene.zones if zone.seat == number)
        yield from (f"    {line}" for zone in own for line in _zone(zone, number == scene.to_move))


def _zone(zone: "Zone", is_own: bool) -> Iterator[str]:
    if zone.pieces is None:
        yield f"{zone.name}: {zone.text}"
    elif zone.columns:
        cells = [" ".join([f"{piece.place}:", piece.name or "?", *piece.stats]) for piece in zone.pieces]
        widths = [max(map(len, cells[column :: zone.columns])) for column in range(zone.columns)]
        yield f"{zone.name}:"
        for start in range(0, len(cells), zone.columns):
            yield "    " + " | ".join(map(str.ljust, cells[start : start + zone.columns], widths)).rstrip()
    else:
        counts = Counter(_piece(piece, is_own or len(zone.pieces) < 8) for piece in zone.pieces)
        yield f"{zone.name}: " + (", ".join(f"{name} ×{n}" if n > 1 else name for name, n in counts.items()) or "none")


def _piece(piece: "Piece", with_stats: bool) -> str:
    name = piece.name or "face down"
    return f"{name} ({', '.join(piece.stats)})" if piece.stats and with_stats else name
