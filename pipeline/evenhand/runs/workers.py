"""Shares chunks out, and hands their results back in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Self, TypeVar
from weakref import WeakSet

from evenhand.runs.chunks import Chunk, ChunkResult, ChunkSizer, Order, Pool, play
from evenhand.runs.progress import Doing, Forecast, Meter, Progress
from evenhand.runs.threads import Threads, compiling
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import (
    Experiment,
    Learning,
    Match,
    Stop,
    Training,
    Trials,
    in_background,
    usable_cores,
    work_of,
)

CHUNKS_A_SLOT = 3  # in flight: enough that one slow chunk leaves no slot idle
MOST_EXPERIMENT_GAMES = 500  # in one call
WORTH_SPECIALISING = 20  # CPU seconds of play still to come, of which it saves about a tenth
HEARTBEAT_SECONDS = 0.1  # on Windows, Ctrl-C does not break a wait

Result = TypeVar("Result")


class Workers:
    """`count` threads, or the Dask cluster at `scheduler`. Nothing starts or connects until a game must be played."""

    def __init__(
        self, count: int | None = None, scheduler: str | None = None, progress: Callable[[Progress], None] | None = None
    ) -> None:
        if count is not None and count < 1:
            raise InputError(f"--workers must be at least 1, not {count}.")
        if scheduler is not None and find_spec("distributed") is None:
            raise InputError('--scheduler needs Dask. In a checkout of evenhand, run: pip install ".[cluster]"')
        self.count = count or usable_cores()
        self.forecast = Forecast()
        self.progress = (lambda step: progress(replace(step, share=self.forecast.share))) if progress else None
        self.scheduler = scheduler
        self._started: Pool | None = None
        self._sizer = ChunkSizer()
        self._compiled: set[str] = set()
        self._stops: WeakSet[Stop] = WeakSet()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        if self._started:
            self._started.close()
        self._started = None

    def stop(self) -> None:
        """End the games that are in play. Any thread may call this."""
        for stop in list(self._stops):
            stop.set()

    def compile(self, matches: Iterable[Match], meter: Meter) -> None:
        for match in matches:
            if not (match.debug or match.is_plain) and match.fingerprint not in self._compiled:
                meter.show("compiling")
                for future in self._pool.compile(match):
                    self._result(future, meter, "compiling")
                self._compiled.add(match.fingerprint)

    def measure(self, match: Match) -> float:
        """The work of one of its games, on this machine."""
        return _wait_for(in_background(partial(work_of, match))[0], Meter(self.progress), "compiling")

    def on_this_machine(self, work: Callable[[Stop], Result]) -> Result:
        self._stops.add(stop := Stop())
        try:
            return _wait_for(in_background(partial(work, stop))[0], Meter(self.progress), "telling")
        finally:
            stop.set()

    def play(self, orders: Iterable[Order], meter: Meter) -> Generator[tuple[Chunk, ChunkResult], None, None]:
        """Orders are taken only as slots fall free. Closing the generator stops the games that are in play."""
        self._stops.add(stop := Stop())
        flying: deque[tuple[Chunk, Future[ChunkResult] | None]] = deque()
        try:
            for chunk in self._cut(orders, meter):
                if not flying:
                    meter.show("playing")
                flying.append((chunk, None if chunk.order.match.debug else self._pool.submit(chunk, stop)))
                while len(flying) >= CHUNKS_A_SLOT * self._slots(chunk.order.match):
                    yield self._land(*flying.popleft(), meter)
            while flying:
                yield self._land(*flying.popleft(), meter)
        finally:
            stop.set()

    def learn(self, course: Training, so_far: Learning | None, meter: Meter) -> Generator[Learning, None, None]:
        """What has been learnt after each lesson. Lessons are too short to send out, so a cluster has no part."""

        before = self.forecast.done

        def show(done: int, most: int) -> None:
            meter.done, meter.total = done, most
            self.forecast.done = max(self.forecast.done, before + course.work * done / most)
            meter.show("learning")

        _wait_for(compiling(course), meter, "compiling")
        self._stops.add(stop := Stop())
        try:
            yield from course.lessons(so_far, self.count, stop, show)
            self.forecast.expected -= before + course.work - self.forecast.done  # it may have stopped early
        finally:
            stop.set()

    def experiment(self, experiment: Experiment, games: range, meter: Meter) -> Trials:
        """On this machine's threads, as learning is."""
        _wait_for(compiling(experiment), meter, "compiling")
        self._stops.add(stop := Stop())
        size = min(max(len(games) // (4 * self.count), 1), MOST_EXPERIMENT_GAMES)
        parts = [games[start : start + size] for start in range(0, len(games), size)]
        with ThreadPoolExecutor(1 if experiment.match.is_plain else self.count, "evenhand") as pool:
            try:
                futures = [pool.submit(experiment.play, part.start, len(part), stop) for part in parts]
                for part, future in zip(parts, futures, strict=True):
                    self.forecast.done += self.forecast.cost(
                        experiment.match, _wait_for(future, meter, "playing").playouts
                    )
                    meter.done += len(part)
            except BaseException:
                stop.set()
                pool.shutdown(cancel_futures=True)
                raise
        return Trials.joined([future.result() for future in futures])

    @property
    def _pool(self) -> Pool:
        if self._started is None and self.scheduler is not None:
            from evenhand.runs.cluster import Cluster

            self._started = Cluster(self.scheduler)
        self._started = self._started or Threads(self.count)
        return self._started

    def _slots(self, match: Match) -> int:
        return 1 if match.debug else max(1, self._pool.slots())

    def _cut(self, orders: Iterable[Order], meter: Meter) -> Iterator[Chunk]:
        handed_out = meter.done
        for order in orders:
            rest = order.games
            while rest:
                self._specialise(order.match, len(rest), meter)
                size = self._sizer.size(order.match, (meter.total - handed_out) // self._slots(order.match))
                games, rest = rest[:size], rest[size:]
                handed_out += len(games)
                yield Chunk(order, games)

    def _specialise(self, match: Match, games: int, meter: Meter) -> None:
        """The chunks that are under way play on meanwhile."""
        is_long = self._sizer.seconds(match, games) > WORTH_SPECIALISING and not (self.scheduler or match.is_plain)
        if is_long and match.compiled.can_specialise:
            _wait_for(in_background(match.compiled.specialise)[0], meter, "playing")

    def _land(self, chunk: Chunk, future: Future[ChunkResult] | None, meter: Meter) -> tuple[Chunk, ChunkResult]:
        """A chunk without a future is played here, on the calling thread, where a debugger can reach it."""
        if future:
            played = self._result(future, meter, "playing")
        else:
            played = play(chunk.order.match, chunk.games, chunk.part_of)
        self._sizer.note(chunk, played)
        meter.done += len(chunk.games)
        self.forecast.done += self.forecast.cost(chunk.order.match, len(chunk.games))
        meter.show("playing")
        return chunk, played

    def _result(self, future: Future[Result], meter: Meter, doing: Doing) -> Result:
        while not (future.done() or wait([future], HEARTBEAT_SECONDS).done):
            self._pool.slots()  # by which a cluster notices that it has no workers left
            meter.show(doing)
        try:
            return future.result()
        except Exception as error:
            if (explained := self._pool.explain(error)) is error:
                raise
            raise explained from error


def _wait_for(future: Future[Result], meter: Meter, doing: Doing) -> Result:
    """For work on this machine."""
    while not wait([future], HEARTBEAT_SECONDS).done:
        meter.show(doing)
    return future.result()
