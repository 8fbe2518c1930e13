"""Sending a procedure to the `check` action, and waiting for its feedback and its result."""

from dataclasses import dataclass
from typing import Any

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.procedures.results import ProcedureCheck


@dataclass(frozen=True, slots=True)
class FollowedRuns:
    """How the runs of a procedure ended, and the last one as it stood."""

    last: ProcedureCheck


def send_check(*_: Any) -> FollowedRuns:
    """Not built yet."""
    raise ReasonerError("`check` is not built yet.")
