"""From the cells of one game's rows to a playtest."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from evenhand.study.playtests.columns import Column, has_won, minutes_in, number_in, parts_of, place_in
from evenhand.study.playtests.records import Player, Playtest
from evenhand.study.sheets.words import card_meant, plain
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.facade import Game

Cells = Mapping[Column, str]

TIES = ("tie", "tied", "draw", "drawn", "shared", "all", "both")
UNFINISHED = ("abandoned", "unfinished", "dnf", "aborted", "nobody", "no one")


def role_meant(text: str, game: Game) -> str | None:
    return card_meant(text.removeprefix("the ").removeprefix("The "), list(game.about.roles))


@dataclass
class GameReader:
    game: Game
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def read(self, rows: Mapping[int, Cells], by_player: bool) -> Playtest | None:
        found = Playtest(min(rows))
        shared = {column: text for row in [*rows.values()][::-1] for column, text in row.items()}
        if plain(shared.get(Column("winner"), shared.get(Column("won"), ""))) in UNFINISHED:
            self.notes.append(f"Row {found.row} is left out, as nobody won that game.")
            return None
        number = found.row
        try:
            for number, row in rows.items() if by_player else ():  # noqa: B007  (a fault names the row)
                found.seats.append(self._player(row))
            number = found.row
            found.seats = found.seats or self._table(shared)
            self._whole_game(found, shared, by_player)
        except InputError as refusal:
            self.faults.append(f"In row {number}, {str(refusal).rstrip('.')}.".replace("?.", "?"))
            return None
        if found.players is not None and found.players not in self.game.player_counts:
            self.notes.append(f"Row {found.row} is left out, as the game does not take {found.players} players.")
            return None
        return found

    def _player(self, row: Cells) -> Player:
        player = Player()
        for column, text in row.items():
            self._set(player, column.meaning, text)
        if player.place is None:
            player.place = place_in(player.name)
        return player

    def _table(self, row: Cells) -> list[Player]:
        """From a game's one row. A cell may list something of each player, in the order of play."""
        seats: dict[int | str, Player] = {}
        for column, text in row.items():
            if column.owner:
                seats[column.owner] = Player(
                    column.owner, role=role_meant(column.owner, self.game), score=number_in(text)
                )
            elif column.seat:
                self._set(seats.setdefault(column.seat, Player(place=column.seat)), column.meaning, text)
            elif column.meaning in ("score", "role", "players") and len(parts := parts_of(text)) > 1:
                for place, part in enumerate(parts, 1):
                    meaning = "name" if column.meaning == "players" else column.meaning
                    self._set(seats.setdefault(place, Player(place=place)), meaning, part)
        return list(seats.values())

    def _set(self, player: Player, meaning: str, text: str) -> None:
        match meaning:
            case "name":
                player.name = text
            case "place":
                player.place = place_in(text)
            case "role":
                player.role = self._role(text)
            case "score":
                player.score = number_in(text)
            case "won":
                player.won = has_won(text)
            case "rank":
                player.won = place_in(text.lstrip("=T")) == 1

    def _role(self, text: str) -> str | None:
        if not (roles := list(self.game.about.roles)):
            return None
        if (role := role_meant(text, self.game)) is None:
            raise InputError(f"{self.game.about.title} has no role '{text}'. {suggestion(text, roles)}")
        return role

    def _whole_game(self, found: Playtest, row: Cells, by_player: bool) -> None:
        cell = {column.meaning: text for column, text in row.items() if not column.seat and not column.owner}
        found.rounds, found.turns = (number_in(cell[each]) if each in cell else None for each in ("rounds", "turns"))
        found.minutes = minutes_in(cell["minutes"]) if "minutes" in cell else None
        found.minutes = 60 * number_in(cell["hours"]) if "hours" in cell else found.minutes
        stated = cell.get("players", "")
        found.players = int(number_in(stated)) if stated[:1].isdigit() else len(found.seats) or None
        if by_player and not stated and len(found.seats) == 1 and 1 not in self.game.player_counts:
            found.players = None
        if len(found.seats) > (found.players or len(found.seats)):
            raise InputError(f"there are {len(found.seats)} players, where it says {found.players}")
        if self.game.about.cooperative or found.players == 1 or list(self.game.player_counts) == [1]:
            result = cell.get("won") or cell.get("winner")
            found.beat_the_game = None if result is None else _players_won(result)
        else:
            self._winners(found, cell, by_player)

    def _winners(self, found: Playtest, cell: Mapping[str, str], by_player: bool) -> None:
        named = cell.get("winner") or ("" if by_player else cell.get("won", ""))
        is_a_mark = by_player and named and not any(self._is(seat, named) for seat in found.seats)
        if named and plain(named) not in TIES and not is_a_mark:
            for text in [named] if any(self._is(seat, named) for seat in found.seats) else parts_of(named):
                self._winner(found, text).won = True
        scores = [seat.score for seat in found.seats if seat.score is not None]
        if not found.winners and len(scores) == found.players:
            best = min(scores) if self.game.about.low_score_wins else max(scores)
            for seat in found.seats:
                seat.won = seat.score == best
        # A lone role or score in a game's row is its winner's.
        lone = {
            each: cell[each] for each in ("role", "score") if not by_player and len(parts_of(cell.get(each, ""))) == 1
        }
        for meaning in ("role", "score"):
            if text := cell.get(f"winning {meaning}") or lone.get(meaning, ""):
                if not found.winners:
                    self._winner(found, text if meaning == "role" else "").won = True
                self._set(found.winners[0], meaning, text)

    def _is(self, seat: Player, text: str) -> bool:
        role, place = role_meant(text, self.game), place_in(text)
        return bool(text) and (
            plain(seat.name) == plain(text) or bool(role and seat.role == role) or bool(place and seat.place == place)
        )

    def _winner(self, found: Playtest, text: str) -> Player:
        if seat := next((each for each in found.seats if self._is(each, text)), None):
            return seat
        role, place = role_meant(text, self.game), place_in(text)
        if place and place > (found.players or self.game.player_counts[-1]):
            raise InputError(f"the winner is seat {place}, and there are not so many players")
        if text and not (role or place) and found.seats and all(each.name for each in found.seats):
            names = [each.name for each in found.seats]
            raise InputError(f"the winner '{text}' is none of the players. {suggestion(text, names)}")
        found.seats.append(Player(text, place, role))
        return found.seats[-1]


def _players_won(result: str) -> bool:
    if plain(result) in ("players", "us", "we", "team", "game", "the game", "board"):
        return plain(result) in ("players", "us", "we", "team")
    return has_won(result)
