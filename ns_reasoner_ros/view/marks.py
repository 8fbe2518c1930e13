"""Answers that were marked right or wrong, as lines of a cases file."""

import json
import os
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Case, load_cases
from ns_reasoner_ros.evaluation.files import check_outputs, read_text
from ns_reasoner_ros.evaluation.scoring import same_answer
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.parse import parse
from ns_reasoner_ros.language.readings import AboutSteps
from ns_reasoner_ros.reasoning.answer import Status
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.view.subject import Asked, Subject
from ns_reasoner_ros.world.privacy import make_private_folder, open_private
from ns_reasoner_ros.world.world import World

_READING_SEC = 10.0


class Marks:
    """Appends to a private cases file. The worlds that its cases need go in a private folder beside it."""

    def __init__(self, path: Path) -> None:
        """Refuses at once a file that is not a cases file. Nothing is written until the first mark."""
        if path.suffix != ".jsonl":
            raise ReasonerError(f"{path} is not a name for a cases file. End it in .jsonl.")
        check_outputs([path], [])
        if path.exists() and read_text(path).strip():
            load_cases(path)
        self.path = path
        self._worlds = path.resolve().with_name(f"{path.stem}_worlds")
        self._one_at_a_time = threading.Lock()

    def add(self, subject: Subject, asked: Asked, correction: str | None) -> str:
        """With no correction, the answer was right. Gives a sentence for the user."""
        expected = _expected(asked, correction)
        name = f"{time.strftime('%Y%m%d_%H%M%S')}_{secrets.token_hex(2)}"
        with self._one_at_a_time:
            try:
                make_private_folder(self._worlds)
                source = subject.keep(asked, self._worlds / f"{name}.json")
                window = None if source.until is None else (None, source.until)
                case = Case(
                    id=name,
                    source=self._spelt(source.path),
                    question=asked.question,
                    answer=expected,
                    window=window,
                    topic=source.topic,
                )
                self._append(json.dumps(case.model_dump(exclude_defaults=True)))
            except OSError as error:
                raise ReasonerError(
                    f"Cannot write {error.filename or self.path}: {error.strerror}. Put that right, and mark "
                    "the answer again."
                ) from error
            if not source.note:
                with suppress(OSError):  # It stays only if it holds something.
                    self._worlds.rmdir()
        return f'Added to {self.path}, with the answer "{expected}". {source.note}'.strip()

    def _spelt(self, source: Path) -> str:
        """From the file's folder if it lies under that, so that the two can be moved together."""
        source, folder = source.resolve(), self.path.parent.resolve()
        return str(source.relative_to(folder) if source.is_relative_to(folder) else source)

    def _append(self, line: str) -> None:
        with open(self.path, "a+b", opener=open_private) as file:
            file.seek(max(file.tell() - 1, 0))
            # An editor may have left the last line unended.
            opening = "" if file.read(1) in (b"", b"\n") else "\n"
            file.write(f"{opening}{line}\n".encode())
            file.flush()
            os.fsync(file.fileno())


def _expected(asked: Asked, correction: str | None) -> str:
    answer = asked.answer
    if not answer.program and _is_about_steps(asked.question):
        raise ReasonerError("A case names no procedure, so a question about steps cannot be one.")
    if correction is None:
        if answer.status is not Status.ANSWERED:
            raise ReasonerError("There is no answer to mark as right. Give the right one.")
        return answer.answer
    if not correction.strip():
        raise ReasonerError('Give the right answer, such as "no", "2" or "red cup".')
    if same_answer(correction, answer.answer):
        raise ReasonerError("That is the answer that was given. Mark it as right, or give another.")
    return correction.strip()


def _is_about_steps(question: str) -> bool:
    with suppress(NoAnswerError):
        for reading in parse(question, Lexicon.of(World().snapshot()), Budget(_READING_SEC)):
            return isinstance(reading.meaning, AboutSteps)
    return False
