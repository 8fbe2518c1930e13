"""Simulated recordings with labelled questions. The labels are the script's, not perception's."""

import random
from collections.abc import Iterator, Sequence

from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.learned.videoqa.training.episode import Episode
from ns_reasoner_ros.learned.videoqa.training.simulator.episodes import simulate
from ns_reasoner_ros.learned.videoqa.training.simulator.stage import Actor
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import Fact, FactKind
from ns_reasoner_ros.world.world import World

PROPER = "Was the warm-up done properly?"
HOW_MANY = "How many rounds of the warm-up were there?"
FIRST = "Which thing was fetched first?"

Labelled = list[tuple[Case, World]]

_THINGS = ("cup", "bottle", "apple", "box", "book", "bowl", "plate", "phone", "towel")
_EVERYDAY = {
    **{f"Did the person {verb}?": (verb, None) for verb in ("walk", "sit down", "stand up")},
    **{
        f"Did the person {verb} the {thing}?": (predicate, thing)
        for verb, predicate in (("take", "take"), ("put down", "put down"), ("hold", "holding"))
        for thing in _THINGS
    },
    **{f"Did the person sit on the {seat}?": ("sitting on", seat) for seat in ("chair", "sofa")},
}
_ROUND = "round"


def site_cases(seed: str, count: int) -> Labelled:
    """A round of the warm-up is proper if its stretch comes before its squat. Only the boxes show it."""
    labelled = []
    for number in range(count):
        name = f"{seed} {number}"
        chance = random.Random(f"labels {name}")
        is_proper = chance.random() < 0.5
        episode = simulate(name, extra_acts=[_proper_round if is_proper else _reversed_round])
        world, labels = _perceived(episode), _labels(episode)
        rounds = sum(fact.predicate == _ROUND for fact in episode.facts)
        cases = [_case(name, HOW_MANY, str(rounds))]
        if rounds:
            cases.append(_case(name, PROPER, "yes" if is_proper else "no"))
        first = next((labels.get(it.object or "") for it in episode.facts if it.predicate == "take"), None)
        if first:
            choices = [first, *chance.sample([it for it in _THINGS if it != first], 3)]
            cases.append(_case(name, FIRST, first, choices=tuple(sorted(choices))))
        labelled += [(case, world) for case in cases]
    return labelled


def everyday_cases(seed: str, count: int) -> Labelled:
    """Questions that people also ask of real clips, each with as many of "yes" as of "no"."""
    chance = random.Random(seed)
    found: dict[tuple[str, str | None], Labelled] = {}
    for number in range(count):
        episode = simulate(f"{seed} {number}")
        world = _perceived(episode)
        for until in (None, chance.uniform(5, 20)):
            for case in _everyday(f"{seed} {number}", episode, until):
                found.setdefault((case.question, case.answer), []).append((case, world))
    sides = [[found.get((question, answer), []) for answer in ("yes", "no")] for question in _EVERYDAY]
    return [it for both in sides for side in both for it in chance.sample(side, min(map(len, both)))]


def _everyday(name: str, episode: Episode, until: float | None) -> Iterator[Case]:
    labels = _labels(episode)
    facts: Sequence[Fact] = [it for it in episode.facts if until is None or (it.start or 0) < until]
    done = {(it.predicate, thing) for it in facts for thing in (None, labels.get(it.object or ""))}
    for question, deed in _EVERYDAY.items():
        yield _case(name, question, "yes" if deed in done else "no", until=until)


def _case(
    name: str, question: str, answer: str, choices: tuple[str, ...] | None = None, until: float | None = None
) -> Case:
    window = None if until is None else (None, until)
    return Case(id=name, source=name, question=question, answer=answer, choices=choices, window=window)


def _perceived(episode: Episode) -> World:
    parser, world = ActionParser(ActionSettings()), World()
    for scene in episode.scenes:
        world.apply(parser.update(scene))
    return world


def _labels(episode: Episode) -> dict[str, str]:
    return {thing.entity.id: thing.entity.label for scene in episode.scenes for thing in scene.things}


def _proper_round(actor: Actor) -> None:
    _round(actor, ("stretch", "squat"))


def _reversed_round(actor: Actor) -> None:
    _round(actor, ("squat", "stretch"))


def _round(actor: Actor, moves: Sequence[str]) -> None:
    actor.walk_to(actor.random.uniform(0.2, 0.4), actor.pose.floor)
    start, pose, uniform = actor.now, actor.pose, actor.random.uniform
    for move in moves:
        width, height = (uniform(2.0, 3.0), 1.0) if move == "stretch" else (1.0, uniform(0.4, 0.55))
        shape = {"width": width * pose.width, "height": height * pose.height}
        actor.move(0.5, hand_y=pose.floor - 0.5 * shape["height"], **shape)
        actor.move(uniform(0.6, 1.2))
    actor.move(0.5, width=pose.width, height=pose.height, hand_y=pose.hand_y)
    actor.note(FactKind.ACTION, _ROUND, None, start)
