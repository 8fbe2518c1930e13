"""Spreads recordings over local processes or a Dask cluster. Replays come in the order that they finish."""

import multiprocessing
import os
import secrets
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Case, Recording, Suite
from ns_reasoner_ros.evaluation.observer import Observer, SetupError
from ns_reasoner_ros.evaluation.run import Replay, failed, replay_cases
from ns_reasoner_ros.perception.settings import EXTERNAL
from ns_reasoner_ros.settings import Settings

Replays = Generator[Replay, None, None]
_Task = Callable[[Recording, list[Case]], Replay]

CONNECT_SEC = 10
_WORKERS_SEC = 60
_PATH_SETTINGS = {
    "inference": ("models_dir",),
    "scene": ("vocabulary", "detector"),
    "space": ("zones",),
    "actions": ("trained_model",),
    "effects": ("actions_file", "trained_model"),
}

_kept = threading.local()


def _replay(run: str, settings: Settings, use_cache: bool, recording: Recording, cases: list[Case]) -> Replay:
    """A worker's thread keeps its models from one recording to the next, but only within a run."""
    if getattr(_kept, "run", None) != run:
        _kept.run, _kept.observer = run, Observer(settings, use_cache=use_cache)
    return replay_cases(_kept.observer, recording, cases).without_worlds()


def replay_in_processes(jobs: int, settings: Settings, suite: Suite, *, use_cache: bool) -> Replays:
    """Replays in `jobs` processes. In a standard pool, one crash ends all and nothing says whose it was."""
    jobs = min(jobs, len(suite))
    threads = settings.inference.threads or max(1, min(8, len(os.sched_getaffinity(0)) // jobs))
    inference = settings.inference.model_copy(update={"threads": threads})
    task = partial(_replay, "local", settings.model_copy(update={"inference": inference}), use_cache)
    waiting = deque(suite.items())
    workers: dict[object, _Worker] = {}
    try:
        while waiting or workers:
            while waiting and len(workers) < jobs:
                worker = _Worker(task)
                workers[worker.pipe] = worker
                worker.begin(*waiting.popleft())
            for pipe in wait([worker.pipe for worker in workers.values()]):
                yield workers[pipe].result()
                if waiting and workers[pipe].process.is_alive():
                    workers[pipe].begin(*waiting.popleft())
                else:
                    workers.pop(pipe).stop()
    finally:
        for worker in workers.values():
            worker.stop()


class _Worker:
    def __init__(self, task: _Task) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would share CUDA and the threads' locks.
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, task), daemon=True)
        self.process.start()
        theirs.close()

    def begin(self, recording: Recording, cases: list[Case]) -> None:
        self._recording, self._cases = recording, cases
        with suppress(ConnectionError):  # `result` tells of its death.
            self.pipe.send((recording, cases))

    def result(self) -> Replay:
        try:
            result: Replay | SetupError = self.pipe.recv()
        except (EOFError, OSError):
            self.process.join()
            path, code = self._recording.path, self.process.exitcode
            death = f"The process that replayed {path} died (exit code {code})."
            return failed(self._recording, self._cases, f"{death} If it ran out of memory, lower --jobs.")
        if isinstance(result, SetupError):
            raise result
        return result

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection, task: _Task) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            try:
                pipe.send(task(*pipe.recv()))
            except SetupError as error:
                pipe.send(error)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def replay_on_cluster(address: str, settings: Settings, suite: Suite, *, use_cache: bool) -> Replays:
    """Replays on Dask workers, which must see the same files under the same paths."""
    task = partial(_replay, secrets.token_hex(8), _with_absolute_paths(settings), use_cache)
    with _connect(address) as client:
        suspects = yield from _submit(client, task, suite)
        for recording, cases in suspects.items():
            # Dask blames all that a dying worker had been given, so each gets a turn of its own.
            if len(suspects) == 1 or (yield from _submit(client, task, {recording: cases})):
                death = f"Each worker that replayed {recording.path} died. Their logs say why."
                yield failed(recording, cases, death)


def _submit(client: Any, task: _Task, suite: Suite) -> Generator[Replay, None, Suite]:
    """Returns those that were given up on because workers died."""
    from distributed import KilledWorker, as_completed

    recordings = {
        client.submit(task, replace(recording, path=recording.path.absolute()), cases, pure=False): recording
        for recording, cases in suite.items()
    }
    suspects = {}
    for future in as_completed(recordings):
        try:
            yield future.result()
        except SetupError:
            raise
        except KilledWorker:
            suspects[recordings[future]] = suite[recordings[future]]
        except Exception as error:
            raise ReasonerError(
                f"The cluster failed ({error!r}). Check that it runs, with this version of ns-reasoner on "
                "every worker, and run again to resume."
            ) from error
    return suspects


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise ReasonerError("--scheduler needs Dask: pip install 'ns_reasoner_ros[cluster]'") from error
    try:
        client = Client(address, timeout=CONNECT_SEC)
    except (OSError, ValueError) as error:
        raise ReasonerError(
            f'No Dask scheduler answers at "{address}". Give the address that `dask scheduler` prints.'
        ) from error
    try:
        client.wait_for_workers(1, timeout=_WORKERS_SEC)
    except Exception as error:  # Its class differs between versions of Python and Dask.
        client.close()
        raise ReasonerError(f"The cluster has no workers. Start some: dask worker {address}") from error
    return client


def _with_absolute_paths(settings: Settings) -> Settings:
    """Workers have working folders of their own."""
    content = settings.model_dump()
    for stage, names in _PATH_SETTINGS.items():
        for name in names:
            if (value := content[stage][name]) not in ("", EXTERNAL):
                content[stage][name] = str(Path(value).expanduser().absolute())
    return Settings.model_validate(content)
