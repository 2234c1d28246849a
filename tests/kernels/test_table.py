"""A seat is shown what it may see, and no more."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest

from evenhand_kernels.core_games.walk import CoreWalk
from evenhand_kernels.engine.replay import replay
from evenhand_kernels.loading import builtin_ids
from evenhand_kernels.table.table import Table
from tests.examples.commands import EXAMPLES
from tests.kernels.compiler.mistakes import write_game
from tests.kernels.games.harness import match_of, resampled

SECRETS = """
from evenhand.rules import *

class Spy(Player):
    hand = Pile(seen_by="owner")
    pet = secret(["cat", "dog"])

class Secrets(Game):
    players = seats(Spy, 2)
    cards = [Card(name=name) for name in ("Ash", "Birch", "Cedar", "Elm", "Fir", "Oak")]
    deck = Pile(seen_by="nobody")
    kept = None

    def play(self):
        self.deck.fill(self.cards)
        self.deck.shuffle()
        self.deal_roles(["mole", "crow"], seen_by="owner")
        for player in self.players:
            player.hand.draw(self.deck, 2)
        rival = self.players[1]
        rival.pet = rival.choose(["cat", "dog"], "adopt")
        self.kept = rival.choose(rival.hand, "keep")
        rival.look_at(self.deck.top(1))
        self.note(f"The rival keeps {self.kept}")
        self.end_round()
        self.all_choose(lambda player: [1, 2, 3] if player is rival else [], "bid")
        self.players[0].choose(["wait", "spy"], "act")
        self.players[0].look_at(rival.hand)
        self.players[0].choose(["wait", "go"], "act")

    def score_of(self, player):
        return 3 if player.role == "mole" else 0
"""


def names_in(scene, name, seat):
    return [piece.name for zone in scene.zones if (zone.name, zone.seat) == (name, seat) for piece in zone.pieces]


@pytest.mark.parametrize("game", builtin_ids())
def test_a_seat_of_a_built_in_game_sees_the_same_whatever_is_hidden(game):
    match, seen = match_of(game, debug=True), []
    script = Table(match).as_the_bots_played()

    def decide(walk):
        if len(walk.moves) in range(3, len(script), len(script) // 5):
            walk.viewer, real = walk.seat, walk.state
            shown = walk.scene()
            walk.state = resampled(walk.play, len(walk.moves))
            assert walk.scene() == shown
            walk.state, walk.viewer = real, None
            seen.append(shown.zones != walk.scene().zones)
        return script[len(walk.moves)]

    CoreWalk(match.game, match, 0, None).run(decide)
    assert any(seen)


def test_in_savana_a_seat_sees_its_own_hand_and_role_but_no_card_that_is_played_face_down():
    table = Table(match_of("savana"))
    script, seat = table.played_on([], [3])
    for _ in range(3):
        script, seat = table.played_on([*script, 0], [3])
    own, everything = table.scene(script, seat), table.scene(script, None)
    assert names_in(own, "Hand", 3) == names_in(everything, "Hand", 3) and set(names_in(own, "Hand", 0)) == {""}
    assert [each.role for each in own.seats] == ["hidden"] * 3 + [everything.seats[3].role]
    rivals = {line[7:] for line in own.lines if "face down" in line and not line.startswith("Seat 4")}
    assert rivals == {"plays a card face down."} and any("Strengths: " in line for line in own.lines)


def test_in_the_language_hands_roles_secrets_and_what_follows_from_them_stay_hidden(tmp_path):
    (tmp_path / "secrets_game.py").write_text(SECRETS, encoding="utf-8")
    for seed in range(5):
        table = Table(replace(match_of(tmp_path / "secrets_game.py"), seed=seed))
        script, _ = table.played_on([], [0])
        own, everything = table.scene(script, 0), table.scene(script, None)
        hidden = [*names_in(everything, "Hand", 1), *names_in(everything, "Deck", None), everything.seats[1].role]
        own = own._replace(lines=own.lines[2:])  # all know what the deck is filled with
        assert not [word for word in (*hidden, "cat", "dog", "bid: ", "Scores") if word in repr(own).replace("'", " ")]
        assert names_in(own, "Hand", 0) == names_in(everything, "Hand", 0) and own.seats[1].score is None
        assert (own.seats[0][:2], names_in(own, "Hand", 1)) == (everything.seats[0][:2], ["", ""])
        assert names_in(table.scene([*script, 1], 0), "Hand", 1) == names_in(everything, "Hand", 1)


@pytest.mark.parametrize(
    "game", [*builtin_ids(), *sorted(EXAMPLES.glob("*.py"))], ids=lambda game: str(game).split("/")[-1]
)
def test_the_table_follows_the_stored_game_to_its_end(game):
    match = match_of(game, debug=True)
    table = Table(match, 2)
    row, last = match.play(2, 1), table.scene(table.as_the_bots_played(), None)
    assert [(seat.counted_score, seat.won) for seat in last.seats] == [
        (row[f"score_{seat}"][0], row[f"won_{seat}"][0]) for seat in range(1, len(last.seats) + 1)
    ]
    assert last.ending and last.zones


def test_the_last_scene_has_the_order_in_which_the_seats_played(tmp_path):
    path = write_game(tmp_path, "state.turns += 1\nstate.seat = (state.seat + 2) % 3\nif state.turns < 6:\n    return")
    path.write_text(
        path.read_text("utf-8").replace('(2, "Seats", between=(2, 2))', '(3, "Seats", between=(3, 3))'), "utf-8"
    )
    assert Table(match_of(path)).scene([0] * 6, None).order == [0, 2, 1]


@pytest.mark.parametrize("game", builtin_ids())
def test_each_move_is_a_scene_and_each_point_that_is_scored_has_its_reason(game):
    match, scenes = match_of(game, debug=True), []
    replay(match, 1, lambda scene: scenes.append((len(scene.lines), scene)))
    assert len(scenes) == len(Table(match, 1).as_the_bots_played()) + 1
    scoring = [
        after.lines[start:end]
        for (start, before), (end, after) in pairwise(scenes)
        if any(old.score < new.score for old, new in zip(before.seats, after.seats, strict=True))
    ]
    assert scoring and all(any(re.match(r" .*\b(scores|amulet)", line) for line in lines) for lines in scoring)
