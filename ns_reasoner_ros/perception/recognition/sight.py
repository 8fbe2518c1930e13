"""The loaded networks, and what they look for."""

from dataclasses import dataclass

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.engine import Device
from ns_reasoner_ros.inference.phrases import AppearancePhrases, DetectorPhrases
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.recognition.budget import Budget
from ns_reasoner_ros.perception.recognition.describer import Describer
from ns_reasoner_ros.perception.recognition.detector import Detector
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.vocabulary import Vocabulary


@dataclass(frozen=True)
class Sight:
    device: Device
    detector: Detector
    describer: Describer
    vocabulary: Vocabulary
    budget: Budget


def load_sight(
    backend: Backend, vocabulary: Vocabulary, inference: InferenceSettings, settings: SceneSettings
) -> Sight:
    budget = Budget(settings.cpu_patches_per_sec if backend.name == "cpu" else None)
    detector = Detector(backend, DetectorPhrases(inference), vocabulary, settings, budget)
    describer = Describer(backend, AppearancePhrases(inference), vocabulary, budget)
    return Sight(backend.device, detector, describer, vocabulary, budget)
