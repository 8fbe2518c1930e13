"""From a run's alignment to the status of each step, and of the whole."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ns_reasoner_ros.procedures.alignment import Run, runs_in
from ns_reasoner_ros.procedures.denial import gap_between, happened
from ns_reasoner_ros.procedures.occurrences import CONDITION_SLACK_SEC, Occurrence, occurrences_of
from ns_reasoner_ros.procedures.procedure import Contents, Step
from ns_reasoner_ros.procedures.reading import Part, Stages
from ns_reasoner_ros.procedures.results import ProcedureCheck, StepCheck, StepStatus
from ns_reasoner_ros.procedures.verdict import verdict_on
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Evidence, Status
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.narration import fact_text, tell
from ns_reasoner_ros.reasoning.values import LIKELY, MAX_EVIDENCE
from ns_reasoner_ros.reasoning.window import seconds

SETTLE_SEC = 8.0
"""A live camera's facts can arrive this late, and so in another order than that of the actions."""
_TOO_CLOSE_SEC = 0.3
"""A camera cannot tell which of two actions began first, if they began nearer than this."""
_MARGIN_SEC = 0.001
_OPENING_SEC = 60.0
"""A gap in watching that is longer ago than this, when a run begins, did not hide its first steps."""
_TOLD_IN_A_REASON = 3
_WORST_FIRST = (StepStatus.OUT_OF_ORDER, StepStatus.SKIPPED, StepStatus.PENDING, StepStatus.UNKNOWN)


class CheckedRun(NamedTuple):
    """A run's check, and the times that a follower needs."""

    check: ProcedureCheck
    since: float | None
    last_time: float | None
    """When the latest of its steps was done."""
    has_ended: bool
    """Whether its last step was reached."""


class _Finding(NamedTuple):
    """What became of one part."""

    status: StepStatus
    confidence: float
    reason: str
    found: Sequence[Occurrence] = ()
    cause: Cause | None = None


def check_runs(contents: Contents, read: Stages, executor: Executor, *, latest: int) -> list[CheckedRun]:
    """The `latest` runs in the executor's window, oldest first. There is always one."""
    context = executor.context
    occurrences = occurrences_of([part for stage in read.stages for part in stage], executor)
    runs = runs_in(read.stages, occurrences, context.settings.min_confidence, context.budget)
    return [
        _RunChecker(contents, read, executor, run).checked(cycle)
        for cycle, run in list(enumerate(runs, 1))[-latest:]
    ]


class _RunChecker:
    def __init__(self, contents: Contents, read: Stages, executor: Executor, run: Run) -> None:
        self._contents, self._read, self._executor, self._run = contents, read, executor, run
        self._context, self._floor = executor.context, executor.context.settings.min_confidence
        self._stage_of = {part: at for at, stage in enumerate(read.stages) for part in stage}
        self._sure = [found for found in run.matched if found.p >= self._floor]
        self._reached = max((self._stage_of[found.part] for found in self._sure), default=-1)
        self._unclaimed = list(run.others)

    def checked(self, cycle: int) -> CheckedRun:
        parts_of: dict[int, list[Part]] = {}
        for part in self._stage_of:
            parts_of.setdefault(id(part.step), []).append(part)
        numbers = _numbers([parts[0].step for parts in parts_of.values()])
        steps = [self._step(*numbered) for numbered in zip(numbers, parts_of.values(), strict=True)]
        required = [not parts[0].step.is_optional for parts in parts_of.values()]
        forbidden = [self._forbidden(number, parts) for number, parts in enumerate(self._read.forbidden, 1)]
        check = verdict_on(self._contents.title, _with_next(steps), required, forbidden, self._overrun(steps))
        last_stage = max((at for part, at in self._stage_of.items() if not part.step.is_optional), default=0)
        closing = [
            step
            for step, parts in zip(steps, parts_of.values(), strict=True)
            if self._stage_of[parts[-1]] == last_stage
        ]
        has_ended = self._reached >= last_stage and all(
            step.status is not StepStatus.PENDING for step in closing
        )
        since = self._run.since if math.isfinite(self._run.since) else self._context.window.since
        last_time = max((found.time for found in (*self._sure, *self._late_ones(steps))), default=None)
        return CheckedRun(replace(check, cycle=cycle), since, last_time, has_ended)

    def _late_ones(self, steps: list[StepCheck]) -> list[Occurrence]:
        shown = {evidence.fact.id for step in steps for evidence in step.evidence}
        return [found for found in self._run.others if self._context.fact(found.row).id in shown]

    def _step(self, number: int, parts: list[Part]) -> StepCheck:
        step, findings = parts[0].step, [self._finding(part) for part in parts]
        status = next(
            (worst for worst in _WORST_FIRST if any(finding.status is worst for finding in findings)),
            StepStatus.DONE,
        )
        deciding = [finding for finding in findings if finding.status is status]
        confidence = (min if status is StepStatus.DONE else max)(finding.confidence for finding in deciding)
        reason = " ".join(dict.fromkeys(finding.reason for finding in deciding))
        found = [occurrence for finding in findings for occurrence in finding.found]
        is_fault = status is StepStatus.OUT_OF_ORDER or (
            status is StepStatus.SKIPPED and not step.is_optional
        )
        if lateness := self._lateness(step, self._stage_of[parts[0]], status, found):
            reason, is_fault = f"{lateness} {reason}", True
        cause = (deciding[0].cause or Cause.LOW_CONFIDENCE) if status is StepStatus.UNKNOWN else None
        evidence = self._shown(found)
        return StepCheck(number, step.text, status, round(confidence, 4), reason, is_fault, evidence, cause)

    def _finding(self, part: Part) -> _Finding:
        matched = [found for found in self._run.matched if found.part is part]
        sure = [found for found in matched if found.p >= self._floor]
        if len(sure) == part.times:
            fitting = [found for found in (*sure, *self._run.others) if found.part is part]
            things = {self._context.fact(found.row).object for found in fitting if found.p >= self._floor}
            if len(things) < part.different_things:
                reason = f"It was done {part.times} times, but I cannot tell that it was to as many things."
                return _Finding(StepStatus.UNKNOWN, 0.0, reason, sure)
            return _Finding(StepStatus.DONE, min(found.p for found in sure), self._told(sure), sure)
        if len([found for found in matched if found.p >= LIKELY]) == part.times:
            reason = f"It may have been done, but with a confidence of only {min(f.p for f in matched):.2f}."
            return _Finding(StepStatus.UNKNOWN, 0.0, reason, matched)
        if strays := self._claim(part, part.times - len(sure)):
            return self._out_of_order(
                part, [*sure, *strays], strays, is_in_place_too=len(matched) > len(sure)
            )
        denial = self._denial(part, sure)
        if denial.truth is not False:
            reason = (
                denial.reason if denial.truth is None else "I cannot tell whether it was done in its turn."
            )
            return _Finding(StepStatus.UNKNOWN, 0.0, reason, matched, denial.cause)
        reason = f"It was done {len(sure)} of {part.times} times." if sure else denial.reason
        later = [found for found in self._sure if self._stage_of[found.part] > self._stage_of[part]]
        if not later:
            return _Finding(StepStatus.PENDING, denial.confidence, reason, sure)
        window = self._context.window
        is_open = window.live and self._context.has_cameras and self._run.until == math.inf
        if is_open and window.now - later[0].time < SETTLE_SEC:
            reason = "A later step has just been done, and this one may yet be made out."
            return _Finding(StepStatus.UNKNOWN, 0.0, reason, sure)
        confidence = min(denial.confidence, max(found.p for found in later))
        return _Finding(StepStatus.SKIPPED, confidence, reason, sure)

    def _claim(self, part: Part, count: int) -> list[Occurrence]:
        """Facts that no step has used and that fit this one, if there are enough.

        Doing another step again is no fault, so one that comes beside that step's own match stays there.
        """
        if part.is_a_condition:
            return []
        repeats = {found.row for found in self._unclaimed if self._is_a_repeat(found, part)}
        fitting = [
            found
            for found in self._unclaimed
            if found.part is part and found.p >= self._floor and found.row not in repeats
        ]
        claimed = fitting[-count:] if len(fitting) >= count else []
        rows = {found.row for found in claimed}
        self._unclaimed = [found for found in self._unclaimed if found.row not in rows]
        return claimed

    def _is_a_repeat(self, found: Occurrence, of_other_than: Part) -> bool:
        before = [match for match in self._sure if match.time <= found.time]
        return found.part is not of_other_than and bool(before) and before[-1].part is found.part

    def _out_of_order(
        self, part: Part, found: list[Occurrence], strays: list[Occurrence], *, is_in_place_too: bool
    ) -> _Finding:
        stage, stray = self._stage_of[part], strays[0]
        crossed = [
            match
            for match in self._sure
            if self._stage_of[match.part] != stage
            and (self._stage_of[match.part] > stage) == (match.time <= stray.time)
        ]
        apart = [match for match in crossed if abs(match.time - stray.time) >= _TOO_CLOSE_SEC]
        if not crossed or (self._context.has_cameras and (is_in_place_too or not apart)):
            reason = f"{self._told(found)} I cannot tell whether that was in its turn."
            return _Finding(StepStatus.UNKNOWN, 0.0, reason, found)
        other = min(apart or crossed, key=lambda match: abs(match.time - stray.time))
        order = "after" if self._stage_of[other.part] > stage else "before"
        reason = sentence(f"{tell(self._context, stray.row)}, {order} {tell(self._context, other.row)}")
        confidence = min(*(occurrence.p for occurrence in found), max(match.p for match in crossed))
        return _Finding(StepStatus.OUT_OF_ORDER, confidence, reason, found)

    def _denial(self, part: Part, done: list[Occurrence]) -> Answer:
        """Whether it happened, in the stretch of the run where no fact that is spoken for would say so."""
        stage = self._stage_of[part]
        own = [found for found in occurrences_of([part], self._executor) if found.p >= LIKELY]
        earlier = [found.time for found in self._sure if self._stage_of[found.part] < stage]
        later = [found.time for found in self._sure if self._stage_of[found.part] > stage]
        turn = max([*earlier, *(found.time for found in done), self._run.since])
        turn_ends = min([*later, self._run.until])
        if part.is_a_condition:
            needed_at = min(turn_ends, self._context.window.end) - CONDITION_SLACK_SEC
            return happened(self._context, part, max(turn + _MARGIN_SEC, needed_at), turn_ends)
        turn_starts = turn_ends - _OPENING_SEC if later and not (earlier or done) else turn
        if self._sure and (gap := gap_between(self._context, turn_starts, turn_ends)):
            return gap
        spoken_for = {found.row for found in self._run.matched if found.p >= self._floor}
        spoken_for |= {found.row for found in self._run.others if found.p >= self._floor}
        is_outside = {found.row: not self._run.since <= found.time < self._run.until for found in own}
        taken = [found for found in own if found.row in spoken_for or is_outside[found.row]]
        since = max(
            [self._run.since, *(found.end + _MARGIN_SEC for found in taken if found.time < turn_ends)]
        )
        until = min(
            [self._run.until, *(found.time - _MARGIN_SEC for found in taken if found.time >= turn_ends)]
        )
        # Done in a gap before its turn, it would still be missing from its turn.
        spans = self._context.window.coverage.observed or ()
        since = max([since, *(span.start for span in spans[1:] if earlier and span.start <= turn)])
        # A step whose turn is over stays missed, though the camera may have stopped since.
        return happened(self._context, part, since, min(until, self._context.window.end) if later else until)

    def _forbidden(self, number: int, parts: list[Part]) -> StepCheck:
        answers = [self._happened_too_often(part) for part in parts]
        text = parts[0].step.text
        if done := next((answer for answer in answers if answer.truth), None):
            return StepCheck(number, text, StepStatus.DONE, done.confidence, done.reason, True, done.evidence)
        least = min(answers, key=lambda answer: answer.confidence)
        if self._sure and least.truth is False:
            has_ended = self._reached == len(self._read.stages) - 1
            until = self._sure[-1].end if has_ended else self._run.until
            least = gap_between(self._context, self._sure[0].time, until) or least
        status = StepStatus.UNKNOWN if least.truth is None else StepStatus.PENDING
        return StepCheck(number, text, status, least.confidence, least.reason, cause=least.cause)

    def _happened_too_often(self, part: Part) -> Answer:
        """For what must not be done at all, or not twice."""
        since, until = self._run.since, self._run.until
        own = occurrences_of([part], self._executor) if part.times > 1 else []
        likely = [found for found in own if since <= found.time < until and found.p >= LIKELY]
        allowed = likely[: part.times - 1]
        if not allowed:
            return happened(self._context, part, since, until)
        answer = happened(self._context, part, allowed[-1].end + _MARGIN_SEC, until)
        is_used_up = len(allowed) == part.times - 1 and all(found.p >= self._floor for found in allowed)
        if answer.truth and not is_used_up:
            return Answer(Status.UNKNOWN, "I cannot tell how often it was done.", cause=Cause.LOW_CONFIDENCE)
        return replace(answer, reason=f"{self._told(allowed)} After that: {answer.reason}")

    def _lateness(self, step: Step, stage: int, status: StepStatus, found: list[Occurrence]) -> str:
        is_overdue = status is StepStatus.PENDING and not step.is_optional and stage <= self._reached + 1
        if not step.within_sec or not (status is StepStatus.DONE or (is_overdue and not found)):
            return ""
        began = min((occurrence.time for occurrence in found), default=self._context.window.end)
        before = {match.part for match in self._sure if self._stage_of[match.part] < stage}
        ends = [
            occurrence.end
            for occurrence in (*self._run.matched, *self._run.others)
            if occurrence.part in before and occurrence.time <= began
        ]
        if not ends or (waited := began - max(ends)) <= step.within_sec:
            return ""
        what = "It began" if found else "It has not begun"
        return f"{what} {seconds(waited)} after the step before, and the limit is {seconds(step.within_sec)}."

    def _overrun(self, steps: list[StepCheck]) -> str:
        limit = self._contents.within_sec
        if not limit or not self._sure:
            return ""
        is_going = any(
            not part.step.is_optional and at > self._reached for part, at in self._stage_of.items()
        ) and any(step.status is StepStatus.PENDING for step in steps)
        end = min(self._context.window.end, self._run.until) if is_going else self._sure[-1].end
        taken = end - self._sure[0].time
        return f"it has taken {seconds(taken)}, and the limit is {seconds(limit)}" if taken > limit else ""

    def _told(self, found: Sequence[Occurrence]) -> str:
        told = [tell(self._context, occurrence.row) for occurrence in found[:_TOLD_IN_A_REASON]]
        return sentence(listed(told) + (", among others" if len(found) > len(told) else ""))

    def _shown(self, found: Iterable[Occurrence]) -> tuple[Evidence, ...]:
        rows = list(dict.fromkeys(occurrence.row for occurrence in sorted(found, key=lambda one: one.time)))
        rows = rows if len(rows) <= MAX_EVIDENCE else [*rows[: MAX_EVIDENCE - 1], rows[-1]]
        return tuple(Evidence(fact_text(self._context, row), self._context.fact(row)) for row in rows)


def _numbers(steps: list[Step]) -> list[int]:
    """As typed, where a forbidden line may have taken one, or else counted."""
    typed = [step.number or 0 for step in steps]
    is_rising = all(earlier < later for earlier, later in pairwise([0, *typed]))
    return typed if is_rising else list(range(1, len(steps) + 1))


def _with_next(steps: list[StepCheck]) -> list[StepCheck]:
    """The first that is still to come is next, unless one before it may or may not have been done."""
    waiting = next((at for at, step in enumerate(steps) if step.status is StepStatus.PENDING), None)
    if waiting is None or (waiting and steps[waiting - 1].status is StepStatus.UNKNOWN):
        return steps
    return [replace(step, status=StepStatus.NEXT) if at == waiting else step for at, step in enumerate(steps)]
