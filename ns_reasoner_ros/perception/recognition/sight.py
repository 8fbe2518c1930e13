"""The loaded networks, and what they look for."""

from dataclasses import dataclass
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
from ns_reasoner_ros.inference.own_network import OwnNetwork
from ns_reasoner_ros.inference.phrases import AppearancePhrases, DetectorPhrases
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.recognition.budget import Budget
from ns_reasoner_ros.perception.recognition.describer import Describer
from ns_reasoner_ros.perception.recognition.detector import Detector
from ns_reasoner_ros.perception.recognition.enrolment import enrol
from ns_reasoner_ros.perception.recognition.look import AnyDetector
from ns_reasoner_ros.perception.recognition.own_detector import OwnDetector
from ns_reasoner_ros.perception.recognition.patches import PersonHead, load_person_head
from ns_reasoner_ros.perception.settings import EXTERNAL, SceneSettings
from ns_reasoner_ros.perception.vocabulary import Vocabulary, vocabulary_of


@dataclass(frozen=True)
class Sight:
    """The networks of one scene parser, with their vocabulary and budget."""

    backend: Backend
    inference: InferenceSettings
    detector: AnyDetector | None
    """None if detections come from outside."""
    describer: Describer
    vocabulary: Vocabulary
    budget: Budget
    person_head: PersonHead


def load_sight(backend: Backend, inference: InferenceSettings, settings: SceneSettings) -> Sight:
    """Sets up the detector, the describer and the person head that the settings name."""
    vocabulary = vocabulary_of(settings)
    person_head = load_person_head(Path(settings.trained_model or SHIPPED_DIR).expanduser())
    budget = Budget(None if backend.has_gpu_profile else settings.cpu_patches_per_sec)
    enrolled = enrol(backend, vocabulary)
    detector: AnyDetector | None = None
    if not settings.detector:
        detector = Detector(backend, DetectorPhrases(inference), vocabulary, enrolled, settings, budget)
    elif settings.detector != EXTERNAL:
        path = Path(settings.detector).expanduser()
        if not path.is_file():
            raise ReasonerError(f'There is no {path}. Set scene.detector to an ONNX file or "{EXTERNAL}".')
        detector = OwnDetector(OwnNetwork(path, backend, inference), settings.labels, vocabulary)
    describer = Describer(backend, AppearancePhrases(inference), vocabulary, enrolled, budget)
    return Sight(backend, inference, detector, describer, vocabulary, budget, person_head)
