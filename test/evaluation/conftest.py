import json
import logging
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference import backend
from ns_reasoner_ros.observing import Perceiver
from ns_reasoner_ros.world.file import load_world


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(logging.getLogger("ns_reasoner_ros"), "handlers", [])


@pytest.fixture
def cli():
    """cli(*arguments) gives `out`, `err`, `code` and the ReasonerError's message as `error`."""

    def run(*arguments):
        result = CliRunner().invoke(app, [str(argument) for argument in arguments])
        if not isinstance(result.exception, ReasonerError | SystemExit | None):
            raise result.exception
        error = str(result.exception) if isinstance(result.exception, ReasonerError) else ""
        return SimpleNamespace(out=result.stdout, err=result.stderr, code=result.exit_code, error=error)

    return run


@pytest.fixture
def write_world(tmp_path):
    """write_world(name, (verb, noun, start, end[, confidence]), ...) gives the path."""

    def write(name, *actions, sightings=None, **fields):
        nouns = dict.fromkeys(["person", *(action[1] for action in actions if action[1])])
        entities = [
            {"id": noun, "label": noun, "sightings": (sightings or {}).get(noun, [])} for noun in nouns
        ]
        keys = ("verb", "object", "start", "end", "confidence")
        facts = [{"subject": "person", **dict(zip(keys, action, strict=False))} for action in actions]
        content = {"format": "ns-world/1", "entities": entities, "actions": facts, **fields}
        (tmp_path / name).write_text(json.dumps(content))
        return tmp_path / name

    return write


@pytest.fixture
def write_cases(tmp_path):
    """write_cases(source, (question, answer[, further fields]), ...) gives the path. Ids count from 1."""

    def write(source, *cases):
        lines = [
            json.dumps({"id": n, "source": source, "question": question, "answer": answer, **dict(*more)})
            for n, (question, answer, *more) in enumerate(cases, 1)
        ]
        (tmp_path / "cases.jsonl").write_text("\n".join(lines))
        return tmp_path / "cases.jsonl"

    return write


@pytest.fixture
def clip(tmp_path, write_video):
    """Three seconds: red, then green, then blue."""
    colours = np.repeat(np.eye(3, dtype=np.uint8) * 200, 10, axis=0)
    return write_video(
        tmp_path / "clip.mp4", [np.full((48, 64, 3), colour, np.uint8) for colour in colours], fps=10
    )


@pytest.fixture
def perception(monkeypatch, write_world):
    """Stands in for the models: every recording shows `world`, and `calls` lists those perceived."""
    fake = SimpleNamespace(calls=[], world=write_world("seen.json", ("take", "cup", 1, 2)), model="abc123")

    def observe(perceiver, source, *, topic=None, listener=None):
        fake.calls.append((source.name, topic))
        return load_world(fake.world)

    monkeypatch.setattr(Perceiver, "observe", observe)
    monkeypatch.setattr(
        backend, "provenance", lambda _: backend.Provenance("cpu", "int8", {"net": fake.model})
    )
    return fake
