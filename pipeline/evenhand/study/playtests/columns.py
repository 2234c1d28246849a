"""What a heading in a sheet of playtests stands for, and what its cells say."""

import re
from typing import NamedTuple

from evenhand.study.sheets.words import plain
from evenhand_kernels.errors import InputError

MEANINGS = {
    "game": "game|game no|game number|game id|game nr|match|match id|session|playtest|test|play|play id|id|no|nr|",
    "date": "date|day|when|played on|timestamp|datum",
    "winner": (
        "winner|winners|won by|who won|victor|winning player|winning seat|winner seat|winner name|gewinner|sieger"
    ),
    "winning role": "(winning|winner|winner s|winners) (role|faction|character|animal|team|side|class)",
    "winning score": "(winning|winner|winner s|winners|top|high|best) (score|points|vp)",
    "won": "won|win|wins|result|outcome|victory|w l|win loss|is winner",
    "rank": "rank|place|placing|placement|finish|finishing position|final position",
    "players": "players|player count|(number|num|no|nr|n) (of )?players|count|seats|spieleranzahl|joueurs",
    "name": "player|player name|name|who|tester|spieler",
    "place": "seat|seat no|seat number|order|turn order|play order|player order|start position|starting position",
    "role": "roles?|factions?|characters?|animals?|class|team|side|rolle",
    "score": "(final |total |end )?(scores?|points|vps?|victory points|pts)|total|punkte",
    "rounds": "((number|num|no|total) (of )?)?rounds?( played)?|runden",
    "turns": "((number|num|no|total) (of )?)?turns( played)?",
    "minutes": (
        "(game |play ?|playing |total )?(minutes|mins?|duration|time|length|dauer)( in)?( minutes| mins?| m| h mm)?"
    ),
    "hours": "((duration|time|length) (in )?)?(hours|hrs|h)",
}
OF_A_SEAT = ("name", "role", "score", "won", "rank")
SEAT = re.compile(r"(?:\b(?:p|player|seat) ?)?(?<!\d)(\d{1,2})\b")
ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8}
YES = {"1", "x", "y", "yes", "true", "w", "win", "won", "winner", "victory", "tie", "tied", "draw", "shared", "ja"}
NO = {"0", "n", "no", "false", "l", "loss", "lost", "lose", "loser", "defeat", "nein"}
UNKNOWN = {"", "n a", "na", "unknown", "tbd", "none"}


class Column(NamedTuple):
    meaning: str
    seat: int | None = None
    owner: str = ""  # a person or a role, whose scores it holds


def column_headed(heading: str) -> Column | None:
    words = "players" if re.fullmatch(r"# ?(of )?players", heading.lower()) else plain(heading)
    for meaning, pattern in MEANINGS.items():
        if re.fullmatch(pattern, words) and (words or heading == "#"):
            return Column(meaning)
    if found := SEAT.search(words):
        rest = " ".join(SEAT.sub(" ", words).split())
        meaning = next((each for each in OF_A_SEAT if re.fullmatch(MEANINGS[each], rest)), "")
        if meaning or (not rest and not words.isdigit()):
            return Column(meaning or "name", int(found[1]))
    return None


def is_blank(cell: str) -> bool:
    return plain(cell) in UNKNOWN and not set(cell) & set("✓✔★*🏆")


def number_in(cell: str) -> float:
    if not (found := re.fullmatch(r"[~≈]? ?([-−+]?\d{1,9}(?:[.,]\d{1,2})?) ?[^\W\d]*\.?\*?", cell)):
        raise InputError(f"'{cell}' is not a number")
    return float(found[1].replace(",", ".").replace("−", "-"))


def minutes_in(cell: str) -> float:
    """A time with one colon is hours and minutes, unless that would be more than nine hours."""
    text = re.sub(r"^(about|approx\.?|ca\.?|[~≈]) ?", "", cell.lower())
    if clock := re.fullmatch(r"(\d+):(\d\d)(?::(\d\d))?", text):
        first, second, third = (int(each or 0) for each in clock.groups())
        return first + second / 60 if first > 9 and not third else 60 * first + second + third / 60
    if spoken := re.fullmatch(r"(\d+(?:[.,]\d+)?) ?(?:h|hrs?|hours?)\.?(?: ?(\d+) ?(?:m|mins?|minutes)?\.?)?", text):
        return 60 * number_in(spoken[1]) + int(spoken[2] or 0)
    if not re.fullmatch(r"[\d.,]+ ?(m|mins?|minutes?|['’])?\.?", text):
        raise InputError(f"'{cell}' is not a length of time, such as 45 or 1:10")
    return number_in(text.rstrip("'’"))


def has_won(cell: str) -> bool:
    if plain(cell) not in YES | NO and not set(cell) & set("✓✔★*🏆"):
        raise InputError(f"'{cell}' is neither a win nor a loss")
    return plain(cell) not in NO


def place_in(cell: str) -> int | None:
    words = re.sub(r"^(player|seat|p) ?| player$", "", plain(cell))
    found = re.fullmatch(r"(\d{1,2})(st|nd|rd|th)?", words)
    return int(found[1]) if found else ORDINALS.get(words)


def parts_of(cell: str) -> list[str]:
    """A cell that lists several players' names, roles or scores."""
    return list(filter(None, map(str.strip, re.split(r"[,;/&+|]| and |(?<=\d) ?[-–:] ?(?=\d)|(?<=\d) (?=\d)", cell))))
