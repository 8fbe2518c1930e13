"""Scores HOSTR beside its baselines, after teaching it on simulated episodes with true labels."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ns_reasoner_ros.evaluation.cases import Case, load_cases
from ns_reasoner_ros.evaluation.scoring import Share, same_answer
from ns_reasoner_ros.learned.hostr.training.examples import examples_of
from ns_reasoner_ros.learned.hostr.training.fitting import commonest, train_answerer
from ns_reasoner_ros.learned.hostr.wordings import gist_of, read_wordings
from ns_reasoner_ros.learned.training import scoring
from ns_reasoner_ros.learned.training.fitting import Progress
from ns_reasoner_ros.learned.training.scoring import Labelled, score_lines
from ns_reasoner_ros.learned.videoqa.training.examples import Episode
from ns_reasoner_ros.learned.videoqa.training.simulator.actors import Actor
from ns_reasoner_ros.learned.videoqa.training.simulator.episodes import simulate
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import Fact, FactKind

TEST_EPISODES = 150
FOLDERS = _HOSTR, _FLAT, _EVERYDAY_FOLDER = "hostr", "no-hierarchy", "everyday"
_PROPER = "Was the warm-up done properly?"
HOW_MANY = "How many rounds of the warm-up were there?"
_FIRST = "Which thing was fetched first?"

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


def compare(
    paths: Sequence[Path], episodes: int, output: Path, seed: int, progress: Progress
) -> Iterator[str]:
    """Scores on a site's simulated questions, and on the everyday questions among the real cases."""
    settings, real = Settings(), {path: load_cases(path) for path in paths}

    def trained(name: str, labelled: Labelled) -> Responder:
        groups = examples_of(labelled, settings.answers)
        train_answerer(groups, output / name, seed, progress, has_hierarchy=name != _FLAT)
        return scoring.responder_with(settings, trained_model=str(output / name))

    taught, tried = site_cases(f"train {seed}", episodes), site_cases("test", TEST_EPISODES)
    models = {name: trained(name, taught) for name in (_HOSTR, _FLAT)}
    for question in sorted({case.question for case, _ in tried}):
        yield question
        asked = [(case, world) for case, world in tried if case.question == question]
        yield from _scores(models, taught, asked)
    if not real:
        return
    taught, tried = everyday_cases(f"train {seed}", episodes), everyday_cases("test", TEST_EPISODES // 2)
    models = {_HOSTR: trained(_EVERYDAY_FOLDER, taught)}
    is_taught = read_wordings(output / _EVERYDAY_FOLDER).find
    yield "Everyday questions, simulated"
    yield from _scores(models, taught, [(case, world) for case, world in tried if is_taught(case.question)])
    for path, cases in real.items():
        known = (case for case in cases if case.answer and is_taught(case.question))
        yield f"Everyday questions in {path}"
        yield from _scores(models, taught, scoring.with_worlds(known, path.parent, settings, progress))


def _scores(models: dict[str, Responder], taught: Labelled, tried: Labelled) -> Iterator[str]:
    forced = {f"{name}, no floor": scoring.with_no_floor(responder) for name, responder in models.items()}
    yield from score_lines({**models, **forced, "no teaching": Responder(Settings())}, tried)
    answers, right = defaultdict(list), 0
    for case, _ in taught:
        answers[gist_of(case.question)].append(case.answer or "")
    for case, _ in tried:
        given = answers[gist_of(case.question)]
        right += same_answer(commonest(given, case.choices or sorted(set(given))), case.answer or "")
    yield f"  question only  {Share(count=right, of=len(tried))} right"


def site_cases(seed: str, count: int) -> Labelled:
    """Cases on a warm-up, which is proper if its stretch comes before its squat. Only the boxes show it."""
    labelled = []
    for number in range(count):
        name = f"{seed} {number}"
        chance = random.Random(f"labels {name}")
        is_proper = chance.random() < 0.5
        moves = ("stretch", "squat") if is_proper else ("squat", "stretch")
        episode = simulate(name, extra_acts=[partial(_round, moves=moves)])
        world, labels = episode.parsed(ActionSettings()), _labels(episode)
        rounds = sum(fact.predicate == _ROUND for fact in episode.facts)
        cases = [_case(name, HOW_MANY, str(rounds))]
        if rounds:
            cases.append(_case(name, _PROPER, "yes" if is_proper else "no"))
        taken = (labels.get(fact.object or "") for fact in episode.facts if fact.predicate == "take")
        if first := next(taken, None):
            choices = [first, *chance.sample([thing for thing in _THINGS if thing != first], 3)]
            cases.append(_case(name, _FIRST, first, choices=tuple(sorted(choices))))
        labelled += [(case, world) for case in cases]
    return labelled


def everyday_cases(seed: str, count: int) -> Labelled:
    """Questions that people also ask of real clips, each with as many of "yes" as of "no"."""
    chance = random.Random(seed)
    found: dict[tuple[str, str | None], Labelled] = {}
    for number in range(count):
        episode = simulate(f"{seed} {number}")
        world = episode.parsed(ActionSettings())
        for until in (None, chance.uniform(5, 20)):
            for case in _everyday(f"{seed} {number}", episode, until):
                found.setdefault((case.question, case.answer), []).append((case, world))
    sides = [[found.get((question, answer), []) for answer in ("yes", "no")] for question in _EVERYDAY]
    return [drawn for both in sides for side in both for drawn in chance.sample(side, min(map(len, both)))]


def _everyday(name: str, episode: Episode, until: float | None) -> Iterator[Case]:
    labels = _labels(episode)
    facts: Sequence[Fact] = [fact for fact in episode.facts if until is None or (fact.start or 0) < until]
    done = {(fact.predicate, thing) for fact in facts for thing in (None, labels.get(fact.object or ""))}
    for question, action in _EVERYDAY.items():
        yield _case(name, question, "yes" if action in done else "no", until=until)


def _case(
    name: str, question: str, answer: str, choices: tuple[str, ...] | None = None, until: float | None = None
) -> Case:
    window = None if until is None else (None, until)
    return Case(id=name, source=name, question=question, answer=answer, choices=choices, window=window)


def _labels(episode: Episode) -> dict[str, str]:
    return {thing.entity.id: thing.entity.label for scene in episode.scenes for thing in scene.things}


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
