"""What `ns_reasoner_ros` exports, loaded when one of the names is first used."""

from ns_reasoner_ros.effects.results import Action, Plan, PredictedState, Prediction, Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.pictures.picture import EvidencePicture, EvidencePictures
from ns_reasoner_ros.procedures.procedure import Procedure
from ns_reasoner_ros.procedures.results import ProcedureCheck, ProcedureStatus, StepCheck, StepStatus
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import (
    Answer,
    Assumption,
    AssumptionKind,
    Cause,
    Condition,
    Evidence,
    Method,
    Referent,
    Status,
    Step,
)
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind

__all__ = [
    "Action",
    "Answer",
    "Assumption",
    "AssumptionKind",
    "Cause",
    "Condition",
    "Entity",
    "Evidence",
    "EvidencePicture",
    "EvidencePictures",
    "Fact",
    "FactKind",
    "Method",
    "Plan",
    "PredictedState",
    "Prediction",
    "Procedure",
    "ProcedureCheck",
    "ProcedureStatus",
    "Reasoner",
    "ReasonerError",
    "Referent",
    "Status",
    "Step",
    "StepCheck",
    "StepStatus",
    "Verdict",
]
