"""A game from start to end, in the form that `film.js` steps through."""

from collections.abc import Hashable, Mapping
from typing import Any

from evenhand.report import words
from evenhand.report.card_faces import CardFront
from evenhand_kernels.facade import Game, Scene, Table, Value, Zone, replay

MOST_NUMBERS = 4

Film = dict[str, Any]


class _Numbering(dict[Any, int]):
    def __missing__(self, thing: Hashable) -> int:
        return self.setdefault(thing, len(self))


def filmed(table: Table) -> tuple[str, Film]:
    """Its story, and a frame for each move. Most of a table stays as it is, so each part is given once, by number."""
    seatings, zones, pieces = _Numbering(), _Numbering(), _Numbering()
    frames, scenes = [], list[Scene]()

    def numbered(zone: Zone) -> int:
        numbers = None if zone.pieces is None else tuple(pieces[each] for each in zone.pieces)
        return zones[zone._replace(pieces=None), numbers]

    def watch(scene: Scene) -> None:
        scenes[:] = [scene]
        parts = [seatings[tuple(scene.seats)], list(map(numbered, scene.zones))]
        frames.append([len(scene.lines), scene.to_move, scene.rounds, *parts])

    match = table.match
    story, _ = replay(match, table.index, watch)
    return story, {
        "game": match.game.about.title,
        "goal": goal_of(match.game, match.options),
        "about": f"Game {table.index:,} of seed {match.seed}, played by {words.line_up(match.line_up)}",
        "frames": frames,
        "seatings": as_json(list(seatings)),
        "zones": [as_json(zone) | {"pieces": numbers} for zone, numbers in zones],
        "pieces": as_json(list(pieces)),
        "lines": scenes[0].lines,
        "ending": scenes[0].ending,
        "tie": scenes[0].tie,
    }


def with_fronts(film: Film, fronts: Mapping[str, CardFront]) -> Film:
    shown = {piece["kind"] for piece in film["pieces"]}
    return film | {"fronts": {kind: as_json(front) for kind, front in fronts.items() if kind in shown}}


def goal_of(game: Game, options: Mapping[str, Value]) -> str:
    """With the numbers that the rules go by, such as a target, if they are few."""
    own = (name for name, each in game.options.items() if each.member is None and name != "players")
    numbers = [f"{words.spelt(name)} {options[name]}" for name in own if type(options[name]) is int]
    lowest = " The lowest score wins." if game.about.low_score_wins else ""
    return game.about.summary + lowest + (f" ({', '.join(numbers)})" if 0 < len(numbers) <= MOST_NUMBERS else "")


def as_json(value: Any) -> Any:
    """With each named tuple as an object."""
    if hasattr(value, "_asdict"):
        return {name: as_json(each) for name, each in value._asdict().items()}
    return list(map(as_json, value)) if isinstance(value, list | tuple) else value
