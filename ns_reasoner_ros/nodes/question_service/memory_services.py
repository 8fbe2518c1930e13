"""The services that read and change the memory: `tell`, `get_state`, `get_pictures`, `save` and `reset`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from ns_reasoner_interfaces.msg import Result
from ns_reasoner_interfaces.srv import GetState, Reset, Save, Tell

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import ManagedNode
from ns_reasoner_ros.nodes.messages.basics import from_attributes
from ns_reasoner_ros.nodes.messages.state import to_state
from ns_reasoner_ros.nodes.messages.tellings import from_tell
from ns_reasoner_ros.nodes.question_service.intake import Intake
from ns_reasoner_ros.nodes.question_service.picture_service import PictureService
from ns_reasoner_ros.nodes.question_service.saving import SaveFolder
from ns_reasoner_ros.nodes.services import RefusedError, Workers, serve
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.world.memory import Memory
from ns_reasoner_ros.world.telling import Telling

_MAX_HISTORY_SEC = 3600


class MemoryServices:
    """Offers those services, and calls `on_change` after each change."""

    def __init__(
        self,
        node: ManagedNode,
        memory: Memory,
        intake: Intake,
        settings: AnswerSettings,
        on_change: Callable[[], None],
    ) -> None:
        self._log = node.get_logger()
        self.memory, self._intake, self._settings, self._on_change = memory, intake, settings, on_change
        about_folder = "Where `save` writes. Empty means ns_reasoner/saved in the user's data folder."
        self._folder = SaveFolder(node.fixed_parameter("save_dir", "", about_folder))
        # One worker each: changes keep their order, and a long save holds up neither of the others.
        writer, reader, saver = [Workers(node, 1, name) for name in ("tell", "state", "save")]
        serve(node, Tell, topics.TELL, lambda request: writer.run(self._tell, request, intake.now()))
        serve(node, Reset, topics.RESET, lambda _: writer.run(self._reset))
        serve(node, GetState, topics.GET_STATE, partial(reader.run, self._get_state))
        serve(node, Save, topics.SAVE, partial(saver.run, self._save))
        PictureService(node, memory.world)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            yield
        except ReasonerError as error:
            if self.memory.problem:
                raise RefusedError(Result.NOT_STORED, str(error)) from error
            raise
        finally:
            self._on_change()

    def store(self, telling: Telling, now: float) -> tuple[str, ...]:
        with self._changing():
            return self.memory.tell(telling, now)

    def _tell(self, request: Tell.Request, now: float) -> Tell.Response:
        telling = from_tell(request, now)
        fact_ids = self.store(telling, now)
        return Tell.Response(entity_ids=[entity.id for entity in telling.entities], fact_ids=list(fact_ids))

    def _reset(self) -> Reset.Response:
        with self._changing():
            self.memory.reset()
        self._log.info("The memory was erased by a call to reset")
        return Reset.Response()

    def _get_state(self, request: GetState.Request) -> GetState.Response:
        history_sec = from_attributes(request.extras).get("history_sec", 0.0)
        if isinstance(history_sec, str) or not 0 <= history_sec <= _MAX_HISTORY_SEC:
            raise ReasonerError(
                f"history_sec is {history_sec!r:.40}. Give from 0 to {_MAX_HISTORY_SEC} seconds."
            )
        world, now = self.memory.world, self._intake.now()
        return to_state(world, now, self._settings, with_world=request.with_world, history_sec=history_sec)

    def _save(self, request: Save.Request) -> Save.Response:
        path = self._folder.save(self.memory.world, request.name, overwrite=request.overwrite)
        return Save.Response(path=str(path))
