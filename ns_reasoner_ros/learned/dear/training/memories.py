"""Takes before and after pairs from a robot's memory: one for each timed action."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from ns_reasoner_ros.effects.present import state_at
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.dear.graphs import MAX_MENTIONS, MAX_NODES, MAX_TOKENS, involved_in
from ns_reasoner_ros.learned.dear.steps import THING, Mention, Step
from ns_reasoner_ros.learned.dear.training.examples import Pair
from ns_reasoner_ros.reasoning.inflection import base_form, plain
from ns_reasoner_ros.world.database import list_epochs
from ns_reasoner_ros.world.facts import Fact, FactKind
from ns_reasoner_ros.world.file import load_world
from ns_reasoner_ros.world.snapshot import Snapshot

MIN_EXAMPLES, MAX_EXAMPLES = 6, 400
"""Of one form. Past the limit, the latest are kept."""

_MARGIN_SEC = 0.5
"""Perception dates an action and its effects only so closely."""
_PARTICLES = ("up", "down", "on", "off", "in", "out", "away", "back", "over")

logger = logging.getLogger(__name__)


def snapshots_in(paths: Sequence[Path]) -> Iterator[Snapshot]:
    """Each world file, and each epoch of each memory."""
    # A file named twice would be tried on what it had taught.
    for path in {path.resolve(): path for path in paths}.values():
        if path.suffix.lower() == ".db":
            yield from (load_world(path, epoch=epoch.number).snapshot() for epoch in list_epochs(path))
        elif path.suffix.lower() == ".json":
            yield load_world(path).snapshot()
        else:
            raise ReasonerError(
                f"{path} is not a world file or a memory. Make one with `ns-reasoner observe`."
            )


def actions_in(memories: Iterable[Snapshot], verbs: Collection[str] = ()) -> list[list[Pair]]:
    """Each action in all its wordings, the fullest first. With no `verbs`, every verb is taken."""
    wanted = set(map(_verb, verbs))
    by_verb: defaultdict[str, list[list[Pair]]] = defaultdict(list)
    left_out = Counter[tuple[str, str]]()
    for memory in memories:
        actions = [fact for fact in memory.facts() if fact.kind is FactKind.ACTION and fact.confidence >= 0.5]
        actions.sort(key=lambda fact: fact.start or 0.0)
        own = defaultdict(list)
        for fact in actions:
            own[_verb(fact.predicate)].append(fact)
        for verb in wanted & own.keys() if wanted else own:
            for fact in own[verb][-MAX_EXAMPLES:]:
                found = _pairs(memory, fact, actions)
                if isinstance(found, str):
                    left_out[verb, found] += 1
                else:
                    by_verb[verb].append(found)
    for (verb, reason), count in sorted(left_out.items()):
        logger.warning('%d of "%s" left out: %s', count, verb, reason)
    kept = {verb: _common(verb, by_verb[verb][-MAX_EXAMPLES:]) for verb in sorted(wanted or by_verb)}
    lacking = [f' of "{verb}"' for verb in sorted(wanted) if not kept[verb]]
    if lacking or not any(kept.values()):
        raise ReasonerError(
            f"There are not {MIN_EXAMPLES} usable examples{lacking[0] if lacking else ' of any action'}. "
            "Record more, each with a start and an end."
        )
    return [action for actions in kept.values() for action in actions]


def _verb(word: str) -> str:
    return base_form(plain(word))


def _common(verb: str, actions: Sequence[list[Pair]]) -> list[list[Pair]]:
    """Less the wordings that too few of the actions have."""
    counts = Counter(pair.step.form for wordings in actions for pair in wordings)
    kept = [[pair for pair in wordings if counts[pair.step.form] >= MIN_EXAMPLES] for wordings in actions]
    if actions and not any(kept):
        logger.warning('"%s" is left out: it has fewer than %d examples of one form', verb, MIN_EXAMPLES)
    return sorted(filter(None, kept), key=lambda wordings: wordings[0].step.form)


def _pairs(memory: Snapshot, action: Fact, others: Sequence[Fact]) -> list[Pair] | str:
    """Or why there are none."""
    start, end, steps = action.start, action.end, list(_wordings(action))
    if start is None or end is None:
        return "no start or no end"
    things = steps[0].named or {action.subject}
    is_too_long = len(steps[0].mentions) > MAX_MENTIONS or len(steps[0].form.split()) > MAX_TOKENS
    if is_too_long or not _verb(action.predicate):
        return f"the verb must be words, with at most {MAX_MENTIONS - 1} roles"
    # The margins stop short of the actions next to it, whose effects are their own.
    related = (fact for fact in others if fact.subject == action.subject or fact.object in things)
    near = [fact for fact in related if fact is not action]
    ends = [fact.end for fact in near if fact.end is not None and fact.end <= start]
    starts = [fact.start for fact in near if fact.start is not None and fact.start >= end]
    last, following = max(ends, default=-math.inf), min(starts, default=math.inf)
    since, until = max(start - _MARGIN_SEC, (last + start) / 2), min(end + _MARGIN_SEC, (end + following) / 2)
    if (observed := memory.coverage.observed) is not None:
        span = next((watched for watched in observed if watched.start < start and end < watched.end), None)
        if span is None:
            return "not watched from before the start until after the end"
        since, until = max(since, span.start), min(until, span.end)
    before, after = state_at(memory, since), state_at(memory, until)
    if not steps[0].named <= before.entities.keys() or things & (before.unseen | after.unseen):
        return "a thing was not there beforehand, or was out of view"
    if len(involved_in(before, steps[0])) >= MAX_NODES:
        return f"more than {MAX_NODES - 1} things were involved"
    return [Pair(before, step, after) for step in steps]


def _wordings(action: Fact) -> Iterator[Step]:
    """With its roles and without, and "switch the lamp on" beside "switch on the lamp"."""
    verb = _verb(action.predicate)
    first, _, particle = verb.partition(" ")
    heads, objects = [verb], []
    if action.object is not None:
        heads = [f"{verb} {THING}", *([f"{first} {THING} {particle}"] if particle in _PARTICLES else [])]
        objects = [Mention(frozenset([action.object]))]
    roles = [(plain(role), Mention(frozenset(ids))) for role, ids in sorted(action.roles.items())]
    for said in (roles, []) if roles else ([],):
        for head in heads:
            form = " ".join([head, *(f"{role} {THING}" for role, _ in said)])
            yield Step(form, (*objects, *(mention for _, mention in said)), action.subject)
