"""Scores the learned effects beside the exact ones, and with parts of their training left out."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ns_reasoner_ros.effects.results import Verdict as Status
from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.evaluation.cases import Case, Recording
from ns_reasoner_ros.evaluation.scoring import Tally, Verdict, judge
from ns_reasoner_ros.learned.dear.training.examples import Pair
from ns_reasoner_ros.learned.dear.training.models import EDIT_RECIPE
from ns_reasoner_ros.learned.dear.training.scene_edits import random_edit, random_scene
from ns_reasoner_ros.observing import Perceiver
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.facts import Entity
from ns_reasoner_ros.world.world import World

RECIPES = {
    "learned": EDIT_RECIPE,
    # It gets stage 1's steps too, so that it is not merely trained for less.
    "no-stage-1": replace(
        EDIT_RECIPE,
        difference_steps=0,
        text_steps=EDIT_RECIPE.difference_steps + EDIT_RECIPE.text_steps,
        trains_decoder=True,
    ),
    "no-contrastive-loss": replace(EDIT_RECIPE, contrast_weight=0.0),
}
COMBINATIONS = 200

_TWO_STEPS = "two-step"
_NOWHERE = (np.nan, np.nan, np.nan)
_KINDS = ("remove", "move", "change")


@dataclass(frozen=True)
class Combination:
    """Three kinds of edit in a row. Training only ever has one."""

    text: str
    pairs: dict[str, Pair]
    """By kind, in the order of the text."""

    @property
    def before(self) -> State:
        return next(iter(self.pairs.values())).before

    def is_result(self, entities: Iterable[Entity]) -> bool:
        """Whether every thing is as it should be, and the one that moved is on the right side."""
        state, truth = State({it.id: it for it in entities}, {}), list(self.pairs.values())[-1].after
        ids = [min(mention.ids) for mention in self.pairs["move"].step.mentions]
        if _looks(state) != _looks(truth):
            return False
        if not truth.entities.keys() >= set(ids):
            return True
        true, found = (
            np.diff([it.entities[each].position or _NOWHERE for each in ids], axis=0) for it in (truth, state)
        )
        return bool(np.sum(true * found) > 0)


def combinations(count: int) -> Iterator[Combination]:
    chance = random.Random("combinations")
    while count:
        state, texts, pairs = random_scene(chance, min_things=6), [], {}
        for kind in chance.sample(_KINDS, len(_KINDS)):
            looks = list(_looks(state).values())
            # An edit needs two things besides the robot, and words that tell each from the rest.
            if len(looks) < 3 or any(looks.count(it) > 1 for it in looks):
                break
            text, pairs[kind] = random_edit(chance, state, kind)
            state = pairs[kind].after
            texts.append(text)
        else:
            count -= 1
            yield Combination(", then ".join(texts), pairs)


def score_effects(responder: Responder, cases: Mapping[Recording, Sequence[Case]]) -> dict[str, Tally]:
    verdicts: dict[str, list[Verdict]] = {"one step": [], "two steps": [], "unseen combinations": []}
    perceiver = Perceiver(responder.settings)
    for recording, group in cases.items():
        world = perceiver.observe(recording.path, topic=recording.topic)
        for case in (it for it in group if it.suppose):
            verdict = judge(responder.answer(world, case.to_question()), case.answer)
            verdicts["two steps" if case.type == _TWO_STEPS else "one step"].append(verdict)
    for combination in combinations(COMBINATIONS):
        world = World.of(combination.before.entities.values())
        prediction = responder.predict(world, combination.text, Question(""))
        verdict = Verdict.NOT_ANSWERED
        if prediction.status is Status.OK and prediction.state:
            verdict = Verdict.RIGHT if combination.is_result(prediction.state.entities) else Verdict.WRONG
        verdicts["unseen combinations"].append(verdict)
    return {name: Tally.of(each) for name, each in verdicts.items() if each}


def _looks(state: State) -> dict[str, object]:
    return {it.id: (it.label, it.attributes) for it in state.entities.values()}
