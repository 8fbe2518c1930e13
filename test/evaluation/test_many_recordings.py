import json
import multiprocessing
import os
import socket
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from ns_reasoner_ros.evaluation import workers
from ns_reasoner_ros.inference import backend
from ns_reasoner_ros.observing import Perceiver

TAKE = "Did the person take the cup?"


def verdicts(name):
    return [case["verdict"] for case in json.loads(Path(name).read_text())["cases"]]


@pytest.fixture
def cases_on(write_world, write_cases):
    """cases_on(source, ...) asks one question of each. The worlds a.json and b.json say yes and no."""
    write_world("a.json", ("take", "cup", 1, 2))
    write_world("a.truth.json", ("take", "cup", 1, 3))
    write_world("b.json", ("open", "cup", 1, 2))
    Path("broken.json").write_text("{")
    return lambda *sources: write_cases("", *((TAKE, "yes", {"source": source}) for source in sources)).name


def kill_the_reader_of(pipe):
    """A named pipe holds up whichever worker opens it."""
    with pipe.open("w"):
        while True:
            for child in multiprocessing.active_children():
                if pipe in map(Path.resolve, Path(f"/proc/{child.pid}/fd").iterdir()):
                    return child.kill()


def test_processes_give_the_same_results_and_outlive_a_bad_source_and_a_crash(cli, cases_on, tmp_path):
    cases = cases_on("crash.json", "a.json", "broken.json", "b.json")
    os.mkfifo("crash.json")
    threading.Thread(target=kill_the_reader_of, args=[tmp_path / "crash.json"], daemon=True).start()
    run = cli("eval", cases, "--jobs", 2, "--results", "spread.json")
    assert "The process that replayed crash.json died" in run.err
    assert "2 of 4 sources" in run.error
    assert not multiprocessing.active_children()
    Path("crash.json").unlink()
    cli("eval", cases, "--results", "alone.json")
    spread, alone = (
        json.loads(Path(name).read_text()) | {"errors": 0} for name in ("spread.json", "alone.json")
    )
    assert spread == alone
    assert verdicts("spread.json") == ["not answered", "right", "not answered", "wrong"]


def test_a_cluster_outlives_a_bad_source_and_clears_those_wrongly_blamed_for_a_crash(
    cli, cases_on, monkeypatch
):
    distributed = pytest.importorskip("distributed")
    replay_cases, blamed = workers.replay_cases, ["crash.json", "crash.json", "b.json"]

    def on_a_worker(observer, recording, cases):
        assert recording.path.is_absolute()
        if recording.path.name in blamed:
            blamed.remove(recording.path.name)
            raise distributed.KilledWorker("task", SimpleNamespace(address="a worker"), 3)
        return replay_cases(observer, recording, cases)

    monkeypatch.setattr(workers, "replay_cases", on_a_worker)
    loopback = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **loopback) as cluster:
        cases = cases_on("a.json", "broken.json", "crash.json", "b.json")
        run = cli("eval", cases, "--scheduler", cluster.scheduler_address, "--results", "r.json")
    assert "Each worker that replayed crash.json died" in run.err
    assert "2 of 4 sources" in run.error
    assert verdicts("r.json") == ["right", "not answered", "not answered", "wrong"]


def test_a_scheduler_that_does_not_answer_is_named(cli, cases_on, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "CONNECT_SEC", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        assert (
            f'No Dask scheduler answers at "{address}"'
            in cli("eval", cases_on("a.json"), "--scheduler", address).error
        )


@pytest.mark.parametrize("fault", [KeyboardInterrupt, ZeroDivisionError])
def test_a_second_run_perceives_only_what_the_first_did_not_finish(
    cli, clip, perception, cases_on, monkeypatch, fault
):
    for extra in "123":
        Path(f"{extra}.mp4").write_bytes(clip.read_bytes() + extra.encode())
    cases, observe = cases_on("1.mp4", "2.mp4", "3.mp4"), Perceiver.observe

    def faulty(perceiver, source, **options):
        if source.name == "2.mp4":
            raise fault
        return observe(perceiver, source, **options)

    monkeypatch.setattr(Perceiver, "observe", faulty)
    assert cli("eval", cases).code != 0
    monkeypatch.setattr(Perceiver, "observe", observe)
    assert cli("eval", cases, "--results", "r.json").code == 0
    assert "".join(name[0] for name, _ in perception.calls) == (
        "123" if fault is KeyboardInterrupt else "132"
    )
    assert verdicts("r.json") == ["right"] * 3


def test_results_name_the_precision_that_tensorrt_really_uses(cli, clip, perception, cases_on, monkeypatch):
    rebuilt, usual = SimpleNamespace(precision="fp32"), SimpleNamespace(precision="fp16")
    engines = SimpleNamespace(detector=usual, appearance=usual, features=rebuilt)
    monkeypatch.setattr(backend, "provenance", lambda _: backend.Provenance("tensorrt", "fp16", {}))
    monkeypatch.setattr(backend, "load_backend", lambda _: engines)
    cli("eval", cases_on("clip.mp4"), "--results", "r.json")
    assert json.loads(Path("r.json").read_text())["perception"]["precision"] == "fp16+fp32"
