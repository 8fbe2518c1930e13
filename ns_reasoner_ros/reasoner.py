"""The Python API: observe, then ask, check, predict or plan. Times are seconds from the first frame."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from time import time as stamp_now

from ns_reasoner_ros.effects.results import Action, Plan, Prediction
from ns_reasoner_ros.observing import Perceiver
from ns_reasoner_ros.pictures.picture import EvidencePicture, EvidencePictures, check_answer
from ns_reasoner_ros.procedures.procedure import Procedure, ProcedureInUse, as_procedure
from ns_reasoner_ros.procedures.results import ProcedureCheck
from ns_reasoner_ros.reasoning.answer import Answer, Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Config, load_settings
from ns_reasoner_ros.world.file import check_world_output, save_world
from ns_reasoner_ros.world.world import World


class Reasoner:
    """Observes a source, and answers, predicts and plans from what it saw."""

    def __init__(self, config: Config = None, *, world: World | None = None) -> None:
        """`config` is a parameter file, or values by name. `world` and the attributes are not public."""
        self.settings, self.world = load_settings(config), world or World()
        self._perceiver, self._responder = Perceiver(self.settings), Responder(self.settings)
        self._procedure: ProcedureInUse | None = None
        self._began = stamp_now()

    def observe(
        self, source: str | Path, *, topic: str | Sequence[str] | None = None, until: float | None = None
    ) -> None:
        """Replace what is known with a video, bag, camera, picture, world file or memory."""
        self.world = self._perceiver.observe(source, topic=topic, until=until)
        self._began = stamp_now()

    def save(self, path: str | Path) -> None:
        """Write what is known as a world file (.json) or a memory (.db)."""
        check_world_output(Path(path))
        save_world(self.world, path)

    def ask(
        self,
        question: str,
        *,
        since: float | None = None,
        until: float | None = None,
        suppose: str | None = None,
        choices: Sequence[str] = (),
        timeout_sec: float | None = None,
    ) -> Answer:
        """Answer a question in English, with its evidence, or say why there is no answer."""
        asked = Question(question, since, until, suppose, tuple(choices), timeout_sec)
        return replace(self._responder.answer(self.world, asked, self._procedure), _origin=self._began)

    def pictures(self, answer: Answer) -> EvidencePictures:
        """The frames that show an answer's evidence. If there are none, `why_missing` says why."""
        from ns_reasoner_ros.pictures.gallery import Gallery

        check_answer(answer)
        if answer._origin not in (None, self._began):
            return EvidencePictures((), "Another source has been observed since that answer; ask again.")
        return Gallery(self.world).of_answer(answer)

    def picture_at(self, time: float, *, camera: str | None = None) -> EvidencePicture | None:
        """The nearest frame, with what is known outlined, or None if none is within two seconds."""
        from ns_reasoner_ros.pictures.gallery import Gallery

        return next(iter(Gallery(self.world).of_moment(time, camera)), None)

    def check(
        self, procedure: Procedure | str | Path, *, since: float | None = None, until: float | None = None
    ) -> ProcedureCheck:
        """Whether a procedure, or the one in a file, was followed. Later questions may be about it."""
        read = as_procedure(procedure)
        found = self._responder.check(self.world, read, Question("", since, until))
        self._procedure = ProcedureInUse(read, since, until)
        return found

    def predict(
        self,
        action: str | Sequence[Action],
        *,
        question: str | None = None,
        choices: Sequence[str] = (),
        timeout_sec: float | None = None,
    ) -> Prediction:
        """What some steps would change, and the answer to a question afterwards. Nothing is changed."""
        asked = Question(question or "", choices=tuple(choices), timeout_sec=timeout_sec)
        return self._responder.predict(self.world, action, asked)

    def plan(
        self, goal: str, *, actor: str | None = None, timeout_sec: float | None = None, pddl: bool = False
    ) -> Plan:
        """The shortest steps that reach a goal. `actor` is an id or a phrase, and the robot if not given."""
        return self._responder.plan(self.world, Question(goal, timeout_sec=timeout_sec), actor, pddl=pddl)
