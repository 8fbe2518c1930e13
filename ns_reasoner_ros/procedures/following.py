"""Following a procedure as it is done, one run after another."""

from collections import Counter
from dataclasses import replace

from ns_reasoner_ros.procedures.checking import SETTLE_SEC, CheckedRun
from ns_reasoner_ros.procedures.procedure import Procedure, ProcedureInUse
from ns_reasoner_ros.procedures.results import ProcedureCheck, ProcedureStatus, StepStatus

_JUST_AFTER_SEC = 0.001


class Follower:
    """Knows where the run in hand began, and how the earlier ones ended."""

    def __init__(self, procedure: Procedure, since: float, cycles: int) -> None:
        """Zero `cycles` have no end."""
        self.procedure, self.since, self._cycles = procedure, since, cycles
        self.ended: Counter[ProcedureStatus] = Counter()
        self.in_use = ProcedureInUse(procedure, since)
        """The run that questions are about: the last one, until a step of the next is done."""

    @property
    def is_over(self) -> bool:
        return 0 < self._cycles <= self.ended.total()

    def update(self, runs: list[CheckedRun], now: float) -> list[ProcedureCheck]:
        """Takes the runs from `since` on. Gives those that have now ended, and then the one in hand."""
        checks = []
        for run, following in zip(runs, [*runs[1:], None], strict=True):
            check = replace(run.check, cycle=self.ended.total() + 1)
            if following and check.status is ProcedureStatus.UNFINISHED:
                reason = f"It was begun again. {check.reason}"
                check = replace(check, status=ProcedureStatus.NOT_FOLLOWED, reason=reason)
            checks.append(check)
            if run.last_time is not None:
                self.in_use = ProcedureInUse(self.procedure, self.since)
            if run.last_time is None or not (following or _is_settled(run, now - run.last_time)):
                break
            self.ended[check.status] += 1
            until = following.since if following and following.since else run.last_time + _JUST_AFTER_SEC
            self.in_use, self.since = ProcedureInUse(self.procedure, self.since, until), until
            if self.is_over:
                break
        return checks


def _is_settled(run: CheckedRun, quiet_sec: float) -> bool:
    if run.check.status is ProcedureStatus.FOLLOWED:
        is_more_possible = any(step.status is StepStatus.NEXT for step in run.check.steps)
        return not is_more_possible or quiet_sec >= SETTLE_SEC
    # The last step alone, done once more, is no run.
    done = sum(bool(step.evidence) for step in run.check.steps)
    return run.has_ended and quiet_sec >= SETTLE_SEC and done >= min(2, len(run.check.steps))
