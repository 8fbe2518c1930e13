"""The node that owns the memory, and serves all that reads or changes it."""

import threading

from platformdirs import user_data_path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.managed import ERROR, OK, WARN, Health, ManagedNode
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.nodes.question_service.answering import Answering
from ns_reasoner_ros.nodes.question_service.intake import Intake
from ns_reasoner_ros.nodes.question_service.map_service import MapService
from ns_reasoner_ros.nodes.question_service.memory_services import MemoryServices
from ns_reasoner_ros.nodes.question_service.procedure_action import ProcedureAction
from ns_reasoner_ros.nodes.question_service.watches import Watches
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.memory import Memory
from ns_reasoner_ros.world.privacy import make_private_folder
from ns_reasoner_ros.world.settings import AUTO, RAM_ONLY, MemorySettings


class QuestionServiceNode(ManagedNode):
    """Takes the parsers' updates into the memory, and serves questions, watches and changes to it."""

    _procedures: ProcedureAction | None = None
    """rclpy destroys a node even if it failed half way through starting."""

    def __init__(self) -> None:
        super().__init__("question_service")
        self._settings = settings = declare_settings(
            self, "inference", "memory", "answers", "parser", "effects", "estimates"
        )
        self._memory = memory = self._open_memory(settings.memory)
        self.on_stop(memory.close)
        changed = threading.Event()
        self._intake = Intake(self, memory.world, changed.set)
        responder = Responder(settings)
        self._procedures = ProcedureAction(self, responder, memory.world, self._intake)
        self._answering = Answering(self, responder, memory.world, self._intake, self._procedures)
        services = MemoryServices(self, memory, self._intake, settings.answers, changed.set)
        MapService(self, services, self._intake, settings.inference.threads)
        self._watches = Watches(self, memory, self._answering, self._intake, changed)
        place = f"kept in {memory.path}" if memory.path else "in RAM only, and ends with this node"
        self.get_logger().info(f"The memory is {place}")

    def destroy_node(self) -> None:
        if self._procedures:  # rclpy leaves an action's server alive, and with it DDS's shared memory.
            self._procedures.close()
        super().destroy_node()

    def _open_memory(self, settings: MemorySettings) -> Memory:
        # A replay on simulated time is not the robot's own past.
        if settings.file != AUTO or self.get_parameter("use_sim_time").value:
            return Memory(settings)
        # No name in ROS has a dot, so no two namespaces share a file.
        parts = [f"domain{self.context.get_domain_id()}", *filter(None, self.get_namespace().split("/"))]
        folder = user_data_path("ns_reasoner") / "memory"
        remedy = f'Set memory.file to another .db file, or to "{RAM_ONLY}" for RAM only.'
        try:
            make_private_folder(folder)
            return Memory(settings.model_copy(update={"file": str(folder / f"{'.'.join(parts)}.db")}))
        except OSError as error:
            raise ReasonerError(f"Cannot make {folder} for the memory: {error.strerror}. {remedy}") from error
        except ReasonerError as error:
            raise ReasonerError(f"{error} {remedy}") from error

    def health(self) -> Health:
        questions, memory = self._answering.questions, self._memory
        values = self._intake.updates.diagnostics() | {
            "missed_updates": self._intake.missed,
            "questions": questions.count,
            "question_latency_ms": questions.latency_ms,
            "watches": len(self._watches),
            "epoch": memory.world.epoch,
            "pictures_bytes": memory.world.key_frames.size_bytes,
            "memory_file": memory.path,
            "memory_file_bytes": memory.size_bytes if memory.path else None,
        }
        return Health(*self._verdict(), values)

    def _verdict(self) -> tuple[bytes, str]:
        if problem := self._memory.problem:
            return ERROR, problem
        idle_sec = self._intake.updates.idle_sec
        if idle_sec is not None and idle_sec > self._settings.answers.stale_after_sec:
            return ERROR, "Facts have stopped arriving; check the camera and its parsers"
        if names := self._watches.not_understood():
            return WARN, f"These watches are not understood: {', '.join(names)}"
        if idle_sec is None:
            return WARN, self._intake.why_not_watching() or "No facts have arrived yet"
        return OK, "Watching"
