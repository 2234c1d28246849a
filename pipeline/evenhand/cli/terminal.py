"""What the commands print. Results go to standard output; progress, warnings and errors to standard error."""

import io
import json
import logging
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from itertools import zip_longest

import typer

WIDTH_IN_A_FILE, WIDEST_TEXT = 160, 100
INDENT = "    "


class _Messages(logging.Handler):
    """A command gives each warning once."""

    def __init__(self) -> None:
        super().__init__()
        self._warned: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno < logging.WARNING:
            tell(message)
        elif message not in self._warned:
            self._warned.add(message)
            tell(f"Warning: {message}")


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack a letter of a card's name
    log = logging.getLogger("evenhand")
    log.handlers, log.propagate = [_Messages()], False
    log.setLevel(logging.INFO)


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def agrees_to_prune(question: str) -> bool:
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:
        tell("\nNothing was removed. To prune without being asked, add --yes.")
        raise typer.Exit(1) from None


def print_json(result: object) -> None:
    """JSON has null where a figure is NaN."""
    print(json.dumps(json.loads(json.dumps(result), parse_constant=lambda _: None)))


def print_wrapped(text: str, bullet: bool = False) -> None:
    first, others = ("  - ", "    ") if bullet else ("", "")
    print(textwrap.fill(text, min(_width(), WIDEST_TEXT), initial_indent=first, subsequent_indent=others))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], numeric: Sequence[bool] = ()) -> None:
    """The columns that are `numeric` go to the right, and never wrap."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
    for name, figures in zip(header, numeric or [False] * len(header), strict=True):
        table.add_column(Text(name), overflow="fold", justify="right" if figures else "left", no_wrap=figures)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=_width()).print(table, "")


def print_nested(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool], outer: int) -> None:
    """The first `outer` columns are filled only where they change. If the table is too wide, they become headings."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    if sum(widths) + 2 * len(widths) <= _width():
        print_table(header, rows, numeric)
        return

    widths, numeric = widths[outer:], numeric[outer:]
    widest, excess = widths.index(max(widths)), len(INDENT) + sum(widths) + len(widths) - 1 - _width()
    widths[widest] -= min(max(excess, 0), widths[widest] // 2)  # its longest cells take two lines

    def line(cells: Sequence[str]) -> str:
        parts = zip_longest(*map(textwrap.wrap, cells[outer:], widths), fillvalue="")
        aligned = (
            [cell.rjust(n) if right else cell.ljust(n) for cell, n, right in zip(part, widths, numeric, strict=True)]
            for part in parts
        )
        return "\n".join(INDENT + " ".join(part).rstrip() for part in aligned)

    print(line(header))
    for row in rows:
        *names, last = row[:outer]
        if any(names):
            print("", ". ".join(filter(None, names)), sep="\n")
        if last:
            print(f"  {last}")
        print(line(row))
    print()


def _width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else WIDTH_IN_A_FILE


@contextmanager
def output_kept_clean(for_json: bool) -> Iterator[None]:
    """A game's own `print` must not end up in the JSON."""
    with redirect_stdout(sys.stderr if for_json else sys.stdout):
        yield
