"""Following every rollout that the words leave open."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice, product
from typing import TypeVar

from ns_reasoner_ros.effects.naming import name_of
from ns_reasoner_ros.effects.referring import MAX_CHOICES, Choices, NothingFitsError
from ns_reasoner_ros.effects.results import RefusalError, Rollout
from ns_reasoner_ros.language.readings import Reading, Steps
from ns_reasoner_ros.reasoning.answer import AssumptionKind, Cause, Condition
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.program import ProgramError
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError

Picked = Mapping[str, tuple[str, ...]]
"""The entities that each slot means."""

MEANT = "meant"
"""The predicate of the assumption that one of several things is the one meant."""

_T = TypeVar("_T")


def first_that_fits(readings: Iterable[Reading[Steps]], follow: Callable[[Reading[Steps]], _T]) -> _T:
    """What comes of the first reading whose things are there."""
    failures: list[NoAnswerError] = []
    for reading in readings:
        try:
            return follow(reading)
        except ProgramError as error:
            raise NotUnderstoodError("it is nested too deeply; give it in parts") from error
        except NoAnswerError as error:
            if (
                not isinstance(error, NothingFitsError | NotUnderstoodError)
                and error.cause is not Cause.NOT_LOOKED_FOR
            ):
                raise
            failures.append(error)
    raise next((error for error in failures if not isinstance(error, NotUnderstoodError)), failures[0])


def those_that_work(options: Iterable[_T], follow: Callable[[_T], list[Rollout]]) -> list[Rollout]:
    """Raises the first option's refusal if all are refused."""
    rollouts: list[Rollout] = []
    refusals = []
    for option in options:
        try:
            rollouts += follow(option)
        except NoAnswerError as error:
            if error.cause is not Cause.IMPOSSIBLE:
                raise
            refusals.append(error)
        if len(rollouts) > MAX_CHOICES:
            break
    if not rollouts:
        raise refusals[0]
    return rollouts[: MAX_CHOICES + 1]


def branch(
    rollout: Rollout, slots: Mapping[str, Choices], act: Callable[[Rollout, Picked], Rollout]
) -> list[Rollout]:
    """One rollout for each choice that works. A pronoun means the first thing that makes sense."""
    for choices in slots.values():
        rollout = replace(rollout, confidence=min(rollout.confidence, choices.p))
        if choices.unsure:
            rollout = rollout.assuming(AssumptionKind.NEVER_OBSERVED, Condition(choices.unsure))
    pronouns = [slot for slot, choices in slots.items() if choices.ranked]
    others = [slot for slot in slots if slot not in pronouns]
    undecided = next(
        (choices.undecided for choices in slots.values() if choices.undecided), rollout.undecided
    )

    def follow(groups: tuple[tuple[str, ...], ...]) -> list[Rollout]:
        picked = dict(zip(others, groups, strict=True))
        start = rollout
        for slot in (slot for slot in others if len(slots[slot].groups) > 1):
            names = listed([name_of(rollout.state, each) for each in picked[slot]])
            meant = Condition(f"it is {names} that is meant", picked[slot][0], MEANT)
            start = replace(start, undecided=undecided).assuming(AssumptionKind.UNSPECIFIED, meant)
        refusals, outcomes = [], []
        for meanings in product(*(slots[slot].groups for slot in pronouns)):
            everything = {**picked, **dict(zip(pronouns, meanings, strict=True))}
            try:
                outcomes.append((act(start, everything), everything))
            except RefusalError as error:
                # In "put the cup in the box and close it", the cup is not something that closes.
                if not outcomes and not error.unfit and len(set(everything.values())) == len(everything):
                    raise
                refusals.append(error)
            if outcomes and not _guesses_a_state(outcomes[-1][0], start):
                break
        if not outcomes:
            raise refusals[0]
        # Nor is a book that was never seen open as likely as a box that was.
        after, everything = outcomes[0 if _guesses_a_state(outcomes[-1][0], start) else -1]
        fresh = tuple(each for each in after.state.entities if each not in rollout.state.entities)
        topics = (*filter(None, [fresh]), *(everything[slot] for slot in slots), *rollout.mentioned)
        return [replace(after, mentioned=tuple(dict.fromkeys(topics)))]

    every = product(*(slots[slot].groups for slot in others))
    return those_that_work(islice(every, MAX_CHOICES * MAX_CHOICES), follow)


def _guesses_a_state(after: Rollout, before: Rollout) -> bool:
    fresh = after.assumptions[len(before.assumptions) :]
    last = after.steps[-1].entities[:1] if after.steps else ()
    return any(
        assumption.kind is AssumptionKind.NEVER_OBSERVED and assumption.condition.subject in last
        for assumption in fresh
    )
