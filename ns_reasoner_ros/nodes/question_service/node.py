"""The node that owns the memory, and serves all that reads or changes it."""

import threading

from ns_reasoner_ros.nodes.managed import ERROR, OK, WARN, Health, ManagedNode
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.nodes.question_service.answering import Answering
from ns_reasoner_ros.nodes.question_service.intake import Intake
from ns_reasoner_ros.nodes.question_service.map_service import MapService
from ns_reasoner_ros.nodes.question_service.memory_place import open_memory
from ns_reasoner_ros.nodes.question_service.memory_services import MemoryServices
from ns_reasoner_ros.nodes.question_service.watches import Watches
from ns_reasoner_ros.responding import Responder


class QuestionServiceNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("question_service")
        self._settings = settings = declare_settings(
            self, "inference", "memory", "answers", "parser", "effects", "estimates"
        )
        self._memory = memory = open_memory(self, settings.memory)
        changed = threading.Event()
        self._intake = Intake(self, memory.world, changed.set)
        self._answering = Answering(self, Responder(settings), memory.world, self._intake)
        self._memory_services = MemoryServices(self, memory, self._intake, settings.answers, changed.set)
        tell, threads = self._memory_services.take, settings.inference.threads
        self._maps = MapService(self, memory.world, self._intake, tell, threads)
        self._watches = Watches(self, memory, self._answering, self._intake, changed)
        place = f"kept in {memory.path}" if memory.path else "in RAM only, and ends with this node"
        self.get_logger().info(f"The memory is {place}")

    def stop(self) -> None:
        for part in (self._watches, self._answering, self._maps, self._memory_services, self._memory):
            part.close()

    def health(self) -> Health:
        updates, questions, memory = self._intake.updates, self._answering.questions, self._memory
        return Health(
            *self._verdict(),
            {
                "input_rate_hz": updates.rate_hz,
                "latency_ms": updates.latency_ms,
                "staleness_sec": updates.idle_sec,
                "missed_updates": self._intake.missed,
                "questions": questions.count,
                "question_latency_ms": questions.latency_ms,
                "watches": len(self._watches),
                "epoch": memory.world.epoch,
                "memory_file": memory.path,
                "memory_file_bytes": memory.size_bytes if memory.path else None,
            },
        )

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
