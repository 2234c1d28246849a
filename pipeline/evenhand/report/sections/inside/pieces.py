"""When cards are played, and which squares are used."""

from collections.abc import Iterator
from math import inf, isfinite

from evenhand.analysis.inside.records import Board, CardInPlay, Insides
from evenhand.analysis.intervals import critical
from evenhand.report import words
from evenhand.report.document import Block, Chart, Table
from evenhand.report.drawing.grid import Square
from evenhand.report.drawing.heat import Heat
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.names import slug
from evenhand.report.sections.inside.common import baseline_of, basis, roughly

MOST_ROWS, MOST_BOARDS, MOST_VARIANTS = 16, 3, 3
USE, WORTH = "Share of the choices, in %", "Worth, in points"


def cards(insides: Insides) -> Iterator[Block]:
    inside = baseline_of(insides)
    every = sorted(inside.cards, key=lambda each: (-each.left.low if each.left.is_known else 0, -each.per_game))
    if not any(each.step.is_known for each in every):
        return
    is_left = every[0].left.low > 0
    known = [each for each in every if each.step.is_known or (is_left and each.left.is_known)]
    shown = sorted(known[:MOST_ROWS] if is_left else known, key=lambda each: each.step.value if each.per_game else inf)
    shown = shown[: MOST_ROWS // 2] + shown[MOST_ROWS // 2 :][-MOST_ROWS // 2 :]
    title = f"{words.quoted(shown[-1].card)} is played latest, typically in {inside.unit} {_typical(shown[-1])}"
    about = f"Each dot is the {inside.unit} in which the card is typically chosen, and its line covers the middle half."
    if is_left:
        title = f"{words.quoted(every[0].card)} is left dead in a hand {_left(every[0])} of the time"
        about += " A card is left if a seat held it at a choice, and it is still in a hand as the game ends."
    if len(known) > MOST_ROWS:
        about += f" Of {len(known)} cards, these are {'most often left' if is_left else 'the earliest and the latest'}."
    if is_left or len(inside.going) > 1:
        plot = Dots([""], [_row(card, is_left) for card in shown], words.capital(inside.unit), "whole")
        yield Chart("cards-in-play", title, about, plot, basis(inside))
    lines = [[each.card, words.number(each.per_game), _typical(each), _left(each)] for each in every]
    header = ["Card", "Played in a game", f"Typical {inside.unit}", "Left in a hand"]
    yield Table("Every card in play", header, lines, folded=True)


def boards(insides: Insides) -> Iterator[Chart]:
    inside = baseline_of(insides)
    for board in inside.boards[:MOST_BOARDS]:
        panels: dict[str, dict[tuple[int, int], Square]] = {}
        for name, each in list(insides.items())[:MOST_VARIANTS]:
            for same in (same for same in each.boards if same.verb == board.verb):
                heading = f"{name}: " * (len(insides) > 1)
                panels |= {f"{heading}{USE}": _use(same)} | ({f"{heading}{WORTH}": _worth(same)} if same.worth else {})
        yield Chart(f"squares-{slug(board.verb)}", _title(board), _about(board), Heat(panels), basis(inside))


def _row(card: CardInPlay, is_left: bool) -> PlotRow:
    low, middle, high = card.quartiles
    if not card.per_game:
        return PlotRow(card.card, {"": Cell([], "never played")})
    return PlotRow(
        card.card, {"": Cell([Mark(middle, low, high)], f"{_left(card)} left" * (is_left and card.left.is_known))}
    )


def _title(board: Board) -> str:
    most = max(board.use, key=lambda square: board.use[square].value)
    return f"At {words.term(board.verb)}, {most} is used most, in {roughly(board.use[most].value)} of the choices"


def _about(board: Board) -> str:
    return "Rows go down and columns across, as the rules number them. Orange is more, and blue is less." + (
        " A square's worth is how much more a seat wins by it than by the average option. It is shaded only where "
        "luck cannot explain it." * bool(board.worth)
    )


def _use(board: Board) -> dict[tuple[int, int], Square]:
    usual = sum(each.value for each in board.use.values()) / len(board.use)
    widest = max(usual / 2, *(abs(each.value - usual) for each in board.use.values()))
    return {
        place: Square(Mark(*each[:3]), f"{each.value * 100:.1f}", "", (each.value - usual) / widest)
        for place, each in board.use.items()
    }


def _worth(board: Board) -> dict[tuple[int, int], Square]:
    widest, widening = max(0.05, *(abs(each.value) for each in board.worth.values())), critical(len(board.worth))
    squares = {}
    for place, each in board.worth.items():
        is_shown = abs(each.value) > (each.high - each.value) * widening / critical()
        text = words.signed(round(each.value * 100))
        squares[place] = Square(Mark(*each[:3]), text, "", each.value / widest if is_shown else 0)
    return squares


def _left(card: CardInPlay) -> str:
    return roughly(card.left.value) if card.left.is_known else ""


def _typical(card: CardInPlay) -> str:
    return words.number(card.quartiles[1]) if isfinite(card.quartiles[1]) else ""
