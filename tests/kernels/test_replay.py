import _thread
import signal
import threading

import pytest

from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.replay import replay
from evenhand_kernels.engine.stopping import Stopped
from tests.kernels.games.harness import match_of


@pytest.fixture
def heeding_ctrl_c():
    """A process that is started in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_the_replay_of_a_search_game(monkeypatch, heeding_ctrl_c):
    match, moves, stopped = match_of("savana", bots="search:sims=1000000"), Match.moves, threading.Event()
    match.compile()

    def interrupted(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        _thread.interrupt_main()
        try:
            return moves(*arguments)
        except Stopped:
            stopped.set()
            raise

    monkeypatch.setattr(Match, "moves", interrupted)
    with pytest.raises(KeyboardInterrupt):
        replay(match, 0)
    assert stopped.wait(60)
