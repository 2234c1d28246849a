"""The `evenhand` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import os
import sys
import traceback
from typing import Annotated

import typer

from evenhand.cli import authoring, by_hand, cards, games, history, metagame, playing, reporting, runs, tuning
from evenhand.cli.flags import with_flag_groups
from evenhand.cli.mistakes import HelpfulCommand
from evenhand.cli.terminal import prepare_streams, tell

app = typer.Typer(
    help="Is my game fair, how often does it tie, how long does it run, and what if I change this?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
COMMANDS = (
    games.games,
    playing.simulate,
    reporting.report,
    reporting.compare,
    reporting.export,
    cards.cards,
    metagame.meta,
    by_hand.studio,
    by_hand.play,
    playing.replay,
    games.deck,
    tuning.sensitivity,
    tuning.tune,
    authoring.new,
    authoring.check,
    runs.runs,
    history.history,
)
for command in COMMANDS:
    app.command(cls=HelpfulCommand, short_help=command.__doc__)(with_flag_groups(command))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"evenhand {version('evenhand')}")
        raise typer.Exit


@app.callback()
def _flags_of_no_command(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(50_000)  # a command makes many objects as it starts, and few of them are garbage
    atexit.register(gc.freeze)  # nor is any worth collecting at the end
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads would only spin beside ours
    prepare_streams()
    try:
        app(prog_name="evenhand", windows_expand_args=False)
    except (ValueError, RuntimeError, OSError) as error:
        from evenhand_kernels.errors import InputError, RunError

        if not isinstance(error, InputError | RunError | OSError):
            raise
        if "--debug" in sys.argv and error.__cause__:
            traceback.print_exception(error.__cause__)
        tell(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
