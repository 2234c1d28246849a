"""A game from start to end, in the form that `table.js` steps through."""

from dataclasses import asdict
from typing import Any

from evenhand_kernels.facade import Table, Zone

MOST_FRAMES = 400

Film = dict[str, Any]


def film_of(table: Table) -> Film:
    """Most zones stay as they are from move to move, so each is given once."""
    script, scenes = table.as_the_bots_played(MOST_FRAMES)
    zones: dict[Zone, int] = {}
    frames = [
        {
            "made": made,
            "seats": list(map(asdict, scene.seats)),
            "zones": [zones.setdefault(zone, len(zones)) for zone in scene.zones],
            "lines": len(scene.lines),
            "to_move": scene.to_move,
            "ending": scene.ending,
        }
        for made, scene in scenes.items()
    ]
    match = table.match
    about = f"Game {table.index:,} of seed {match.seed}, played by {match.line_up}"
    return {
        "about": about,
        "frames": frames,
        "zones": list(map(asdict, zones)),
        "lines": scenes[len(script)].lines,
    }
