"""Playing on a Dask cluster. Only this module and `remote` need the `cluster` extra."""

import asyncio
import logging
import pickle
import pkgutil
import time
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Future, wait
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import distributed
from distributed.comm import get_address_host_port

from evenhand.runs.chunks import Chunk, ChunkResult
from evenhand.runs.packing import pack_game
from evenhand.runs.remote import RemoteMatch, refusal
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.facade import Game, Match, Stop

CONNECT_SECONDS = 5
COUNT_EVERY_SECONDS = 1
PATIENCE_SECONDS = 60  # with a cluster that has no workers
ANSWER_SECONDS = 60  # for a scheduler that does not answer
SILENCE_SECONDS = 20  # a worker reports to its scheduler every few seconds at the least
MOST_WEIGHTS_KEPT = 16  # on the cluster: `tune` goes through hundreds

GO_ON = "Finished games are kept, and the same command goes on from there."

Result = TypeVar("Result")

log = logging.getLogger("evenhand")
dask_logs = [logging.getLogger(name) for name in list(log.manager.loggerDict) if name.startswith("distributed")]


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        for each in dask_logs:
            each.addFilter(_without_traceback)
        self._games: WeakKeyDictionary[Game, bytes] = WeakKeyDictionary()
        self._sent: dict[str, distributed.Future] = {}  # weights, by their digest
        self._slots, self._counted_at = -1, float("-inf")
        self._staffed_at = time.monotonic()
        # Each worker's last report: by its scheduler's clock, and by ours.
        self._heard: dict[str, tuple[float, float]] = {}
        self._silent: set[str] = set()

    def slots(self) -> int:
        """Workers come and go."""
        if (now := time.monotonic()) - self._counted_at >= COUNT_EVERY_SECONDS:
            try:
                ask = self._client.scheduler.identity
                workers = self._client.sync(ask, n_workers=-1, callback_timeout=ANSWER_SECONDS)["workers"]
            except Exception as error:
                raise self._lost() from error
            slots = sum(each["nthreads"] for each in workers.values())
            self._warn_of_silence(workers, now)
            if self._slots:
                self._staffed_at = now
            if self._slots and not slots:
                log.warning("The cluster has no workers. Start one with: dask worker %s", self._address)
            if not slots and now - self._staffed_at > PATIENCE_SECONDS:
                raise RunError(f"No worker joined the cluster at {self._address} in {PATIENCE_SECONDS} s. {GO_ON}")
            self._slots, self._counted_at = slots, now
        return self._slots

    def compile(self, match: Match) -> list[Future[None]]:
        self._require_evenhand()
        return [self._send(self._pack(match).compile, *self._weights(match)) for _ in range(max(1, self.slots()))]

    def submit(self, chunk: Chunk, stop: Stop) -> Future[ChunkResult]:
        """`stop` cannot reach another machine, where a chunk that has begun runs to its end."""
        match = chunk.order.match
        return self._send(self._pack(match).play, chunk.games, chunk.part_of, *self._weights(match))

    def explain(self, error: Exception) -> Exception:
        if isinstance(error, InputError | RunError):
            return error
        if isinstance(error, distributed.KilledWorker):
            return RunError(f"Every worker that tried some of these games died. Their logs may say why. {GO_ON}")
        if isinstance(error, CancelledError | OSError):
            return self._lost()
        return RunError(f"The cluster at {self._address} failed: {type(error).__name__}: {error}".strip())

    def close(self) -> None:
        self._client.close()
        for each in dask_logs:
            each.removeFilter(_without_traceback)

    def _warn_of_silence(self, workers: Mapping[str, Any], now: float) -> None:
        """A frozen worker keeps its connection, and so its chunks, until the scheduler gives it up."""
        for address, worker in workers.items():
            report, since = self._heard.get(address, (None, now))
            if worker["last_seen"] != report:
                self._heard[address] = worker["last_seen"], now
                self._silent.discard(address)
            elif now - since > SILENCE_SECONDS and address not in self._silent:
                self._silent.add(address)
                log.warning(
                    "The worker at %s has not answered for %s s, and the run waits for it. Stop that worker, and "
                    "the others play its games. Else Dask gives it up, by default after five minutes.",
                    address,
                    SILENCE_SECONDS,
                )

    def _require_evenhand(self) -> None:
        """A worker without it would not fail a chunk, but die of it."""

        async def ask() -> Any:
            return await self._client.run(pkgutil.resolve_name, f"{RemoteMatch.__module__}:SOFTWARE", on_error="return")

        asked = asyncio.run_coroutine_threadsafe(ask(), self._client.loop.asyncio_loop)
        while not wait([asked], COUNT_EVERY_SECONDS).done:
            self.slots()  # which notices a worker that is frozen
        try:
            answers = asked.result()
        except Exception as error:
            raise self.explain(error) from error
        for worker, answer in answers.items():
            if isinstance(answer, ImportError):
                raise refusal(worker, f"it cannot import evenhand ({answer})")

    def _send(self, work: Callable[..., Result], *arguments: object) -> Future[Result]:
        """The result is fetched as soon as it is ready. Dask's own executor fails if its worker dies just then."""
        remote = self._submit(work, *arguments)

        async def fetch() -> Result:
            result: Result = await remote
            return result

        return asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)

    def _submit(self, work: Callable[..., object], *arguments: object) -> distributed.Future:
        try:
            return self._client.submit(work, *arguments, pure=False)
        except Exception as error:
            raise self._lost() from error

    def _weights(self, match: Match) -> list[distributed.Future]:
        """Each is sent once. As the result of a task, unlike scattered data, it outlives the workers that hold it."""
        found = []
        for weights in match.weights.values():
            sent = self._sent.pop(weights.digest, None) or self._submit(pickle.loads, pickle.dumps(weights))
            self._sent[weights.digest] = sent
            found.append(sent)
        self._sent = dict(list(self._sent.items())[-MOST_WEIGHTS_KEPT:])
        return found

    def _pack(self, match: Match) -> RemoteMatch:
        if match.game not in self._games:
            self._games[match.game] = pack_game(match.game)
        return RemoteMatch.of(match, self._games[match.game])

    def _lost(self) -> RunError:
        return RunError(f"The connection to the Dask scheduler at {self._address} was lost. {GO_ON}")


def _without_traceback(record: logging.LogRecord) -> bool:
    """Whichever part of Dask first notices a lost connection logs pages about it, which we put in one sentence."""
    return not record.exc_info


def _connect(address: str) -> distributed.Client:
    try:
        _, port = get_address_host_port(address)
    except (ValueError, NotImplementedError):
        port = 0
    if not 0 < port < 1 << 16:
        raise InputError(f"'{address}' is not a scheduler's address, which looks like tcp://192.0.2.1:8786.")
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="evenhand")
    except (OSError, TypeError) as error:  # the second for tls:// without a certificate
        cause = "" if isinstance(error, OSError) else f" ({error})"
        raise RunError(
            f"No Dask scheduler answers at {address}{cause}. Start one there with `dask scheduler`, "
            "or leave out --scheduler to play on this machine."
        ) from error
