"""Sheets and small games for the tests of studies. No game here is ever compiled."""

import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from evenhand_kernels.errors import InputError

FIXTURES = Path(__file__).parent / "fixtures"

GAME = """
from evenhand_kernels import *

Effect = Names("none", "draw_two")
ABOUT = About(title="Tiny", ends=Names("over"), kinds=Names("wait"), {about})

class Rules(GameRules):
    players: int = option(2, "Seats", between=(1, 4))
    hand: int = option(lambda players: {{1: 9, 2: 7, 3: 6, 4: 5}}[players], "Cards", between=(1, 9))
    steps: Ints = option([1, 2], "Steps", between=(0, 9))
{options}

class State(GameState):
    pass

@rule
def setup(state, rules, chance): pass
@rule
def legal(state, rules, actions): actions.append(0)
@rule
def apply(state, rules, action, chance): end_game(state, rules, 0)
@rule
def kind(state, rules, action): return 0
"""
TWO_DECKS = """
    land: Ints = option({"rivers": 9, "aces": 4}, "Cards", between=(0, 20))
    resources: Ints = option({"boats": 9, "berries": 9, "aces": 2}, "Cards", between=(0, 20))
    crowns: Ints = option({"rivers": -1, "boats": 2}, "Crowns", between=(-9, 9))
"""
CARD_LIST = """
    deck: Ints = card_column("Copies", between=(0, 100))
    cost: Ints = card_column("Cost", between=(-9, 9))
    amount: Ints = card_column("Size of its effect", between=(0, 9))
    effect: Ints = card_column("Effect", choices=Effect)
"""


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
    return path


def two_deck_game(folder, about=""):
    return write(folder / "isles.py", GAME.format(about=f'decks=("land", "resources"), {about}', options=TWO_DECKS))


def card_list_game(folder):
    write(
        folder / "market.csv", "Name,Qty,Cost,Amount,Effect\nSmithy,10,4,3,Draw two\nSt. Anne,5,2,,\nOld,0,1,1,none\n"
    )
    return write(folder / "market.py", GAME.format(about='sheet="market.csv"', options=CARD_LIST))


def write_xlsx(path, tabs, hidden=()):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in tabs.items():
            tab = book.add_worksheet(name)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    tab.write(number, column, *(cell if isinstance(cell, tuple) else (cell,)))
            if name in hidden:
                tab.hide()
    return path


def ods_row(*cells, repeated=1):
    kinds = {
        str: '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>',
        int: '<table:table-cell office:value-type="float" office:value="{}"/>',
        bytes: "{}",
    }
    xml = "".join(kinds[type(each)].format(each.decode() if isinstance(each, bytes) else each) for each in cells)
    return f'<table:table-row table:number-rows-repeated="{repeated}">{xml}</table:table-row>'


def write_ods(path, *rows):
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "table", "text", "calcext")
    )
    table = f'<table:table table:name="Cards">{"".join(rows)}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return path


def refusal(call, *arguments, **keywords):
    with pytest.raises(InputError) as raised:
        call(*arguments, **keywords)
    return str(raised.value)
