"""Scores the learned effects beside the exact ones, and with parts of their training left out."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.effects.results import Verdict as Status
from ns_reasoner_ros.effects.settings import EffectSettings
from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.evaluation.cases import load_cases
from ns_reasoner_ros.evaluation.scoring import Tally, Verdict
from ns_reasoner_ros.learned.dear.predictor import PART
from ns_reasoner_ros.learned.dear.training.examples import Pair
from ns_reasoner_ros.learned.dear.training.fitting import EDIT_RECIPE, Recipe, pretrain
from ns_reasoner_ros.learned.dear.training.scene_edits import random_edit, random_scene
from ns_reasoner_ros.learned.training.fitting import Progress
from ns_reasoner_ros.learned.training.model_folder import write_folder
from ns_reasoner_ros.learned.training.scoring import score_lines, tally_text, with_worlds
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.world import World

RECIPES = {
    "learned": EDIT_RECIPE,
    # It gets stage 1's steps too, so that it is not merely trained for less.
    "no-stage-1": Recipe(0, EDIT_RECIPE.difference_steps + EDIT_RECIPE.text_steps, trains_decoder=True),
    "no-contrastive-loss": replace(EDIT_RECIPE, contrast_weight=0.0),
}
COMBINATIONS = 200

_TWO_STEPS = "two-step"
_NOWHERE = (np.nan, np.nan, np.nan)
_KINDS = ("remove", "move", "change")


def compare(cases: Path | None, output: Path, seed: int, progress: Progress) -> Iterator[str]:
    """Trains each of `RECIPES` into a folder, and scores them on the cases and on combinations of edits."""
    labelled = with_worlds(load_cases(cases), cases.parent, Settings(), progress) if cases else []
    responders = {"exact": Responder(Settings())}
    for name, recipe in RECIPES.items():
        write_folder(output / name, {PART: pretrain(seed, progress, recipe)})
        effects = EffectSettings(trained_model=str(output / name), learned_only=True)
        responders[name] = Responder(Settings(effects=effects))
    for title, is_two_steps in (("One step", False), ("Two steps", True)):
        of_kind = [(case, world) for case, world in labelled if (case.type == _TWO_STEPS) == is_two_steps]
        if supposed := [(case, world) for case, world in of_kind if case.suppose]:
            yield title
            yield from score_lines(responders, supposed)
    yield "Unseen combinations"
    combinations = list(islice(_combinations(), COMBINATIONS))
    for name, responder in responders.items():
        tally = Tally.of(_verdict(responder, text, pairs) for text, pairs in combinations)
        yield f"  {name:21}{tally_text(tally)}"


def _combinations() -> Iterator[tuple[str, dict[str, Pair]]]:
    """Three kinds of edit in a row, as a text and by kind in its order. Training only ever has one."""
    chance = random.Random("combinations")
    while True:
        state, texts, pairs = random_scene(chance, min_things=6), [], {}
        for kind in chance.sample(_KINDS, len(_KINDS)):
            looks = list(_looks(state).values())
            # An edit needs two things besides the robot, and words that tell each from the rest.
            if len(looks) < 3 or any(looks.count(look) > 1 for look in looks):
                break
            text, pairs[kind] = random_edit(chance, state, kind)
            state = pairs[kind].after
            texts.append(text)
        else:
            yield ", then ".join(texts), pairs


def _verdict(responder: Responder, text: str, pairs: dict[str, Pair]) -> Verdict:
    """Right if every thing is as it should be, and the one that moved is on the right side."""
    first, _, last = pairs.values()
    prediction = responder.predict(World.of(first.before.entities.values()), text, Question(""))
    if prediction.status is not Status.OK or not prediction.state:
        return Verdict.NOT_ANSWERED
    found, truth = State({entity.id: entity for entity in prediction.state.entities}, {}), last.after
    moved, anchor = (min(mention.ids) for mention in pairs["move"].step.mentions)

    def offset(state: State) -> NDArray[np.float64]:
        return np.diff([state.entities[name].position or _NOWHERE for name in (moved, anchor)], axis=0)

    if _looks(found) != _looks(truth):
        return Verdict.WRONG
    is_either_gone = not truth.entities.keys() >= {moved, anchor}
    return Verdict.RIGHT if is_either_gone or np.sum(offset(truth) * offset(found)) > 0 else Verdict.WRONG


def _looks(state: State) -> dict[str, object]:
    return {entity.id: (entity.label, entity.attributes) for entity in state.entities.values()}
