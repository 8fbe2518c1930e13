"""From commands to typed steps."""

from dataclasses import replace
from functools import partial
from itertools import product

from ns_reasoner_ros.effects.action_wordings import LEARNED
from ns_reasoner_ros.effects.branching import Picked, branch, those_that_work
from ns_reasoner_ros.effects.edits import Editor
from ns_reasoner_ros.effects.features import features_of, features_said
from ns_reasoner_ros.effects.household import Household
from ns_reasoner_ros.effects.models import ACTOR, ORIGIN, Form
from ns_reasoner_ros.effects.naming import STATE
from ns_reasoner_ros.effects.referring import Choices, NothingFitsError, Referrer
from ns_reasoner_ros.effects.results import Action, LearnedEffects, Rollout
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.language.meanings import ANY_PERSON
from ns_reasoner_ros.language.readings import EDIT, Command, Reading, Steps
from ns_reasoner_ros.reasoning.answer import Method
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.world.entity_table import LABEL
from ns_reasoner_ros.world.facts import PERSON

_PUTTING = {"put on": "on", "put in": "in"}


class Interpreter:
    """Finds the entities that steps in English mean, and has the simulator or the learned model take them."""

    def __init__(self, simulator: Simulator, learned: LearnedEffects | None) -> None:
        self._simulator, self._learned = simulator, learned
        self._household = Household(simulator)
        self._editor = Editor(simulator, self._household)

    def follow(self, rollout: Rollout, reading: Reading[Steps]) -> list[Rollout]:
        rollouts = [replace(rollout, confidence=rollout.confidence * reading.probability)]
        for command in reading.meaning:
            rollouts = those_that_work(rollouts, partial(self._command, command))
        return rollouts

    def _command(self, command: Command, rollout: Rollout) -> list[Rollout]:
        if command.named_earlier:
            rollout = Referrer(self._simulator, rollout).primed(command.named_earlier)
        if self._learned and command.verb.startswith(LEARNED):
            return self._learned_step(self._learned, command, rollout)
        if command.verb.startswith(EDIT):
            return self._editor.edit(command, rollout)
        model = self._simulator.library.actions[command.verb]
        referrer = Referrer(self._simulator, rollout)
        if command.verb in _PUTTING and len(model.participants) == 2:
            thing, anchor = model.participants
            if self._editor.is_new(command, thing, referrer):
                phrase = command.slots[thing]
                features = features_of(phrase.things).placed(_PUTTING[command.verb], command.slots[anchor])
                return self._editor.add(rollout, phrase, features)
        if command.verb == "go to" and ACTOR in command.slots and not command.slots[ACTOR].may_be_someone:
            raise NotUnderstoodError(f'"{command.text}" is not said of a thing')
        if ACTOR in command.slots and command.slots[ACTOR].things == ANY_PERSON:
            try:
                referrer.choices(command.slots[ACTOR])
            except NothingFitsError:
                rollout = self._simulator.step(rollout, Action("add", values={LABEL: PERSON}))
                referrer = Referrer(self._simulator, rollout)
        if command.verb == "take" and "more" in command.slots[model.participants[0]].words:
            raise NotUnderstoodError(f'"{command.text}" names things that are not there yet')
        named = [slot for slot in (*model.participants, ORIGIN, ACTOR) if slot in command.slots]
        slots = {slot: referrer.choices(command.slots[slot]) for slot in named}
        if ORIGIN in slots and model.participants:
            thing = model.participants[0]
            slots[thing] = self._household.coming_from(rollout, slots[thing], slots[ORIGIN])
        if model.participants and ACTOR in slots and command.verb != "take":
            thing = model.participants[0]
            slots[thing] = self._household.held_one(rollout, slots[thing], slots[ACTOR])
        if any(effect.form is Form.POURED for effect in model.effects):
            source = next(effect.subject for effect in model.effects if effect.form is Form.POURED)
            slots |= {source: self._vessels(rollout, slots[source])} if source in slots else {}

        if model.participants and (first := command.slots[model.participants[0]]).plural and not first.parts:
            thing = model.participants[0]
            groups = [self._household.worth_doing(rollout, model, group) for group in slots[thing].groups]
            slots[thing] = slots[thing]._replace(groups=groups)

        def act(rollout: Rollout, picked: Picked) -> Rollout:
            actors = picked.get(ACTOR, ("",))
            for actor, *entities in product(actors, *(picked[slot] for slot in model.participants)):
                rollout = self._household.do(rollout, Action(model.verb, tuple(entities), actor))
            return rollout

        return branch(rollout, slots, act)

    def _learned_step(self, model: LearnedEffects, command: Command, rollout: Rollout) -> list[Rollout]:
        referrer, things, values = Referrer(self._simulator, rollout), {}, {}
        for slot, filler in command.slots.items():
            if slot == ACTOR or slot.startswith("thing"):
                things[slot] = referrer.choices(filler)
                continue
            features = features_of(filler.things) if slot.startswith("new") else features_said(filler)
            is_one_new = slot.startswith("value") or not (filler.definite or filler.plural)
            if not is_one_new or features.placings or features.likenesses or len(features.states) > 1:
                raise NotUnderstoodError(
                    f'"{command.text}" was not learned in that form; name one plain thing'
                )
            values[slot] = self._editor.values(rollout, features, {})
            values[slot].update([(LABEL, features.label)] if features.label else [])
            values[slot].update((STATE, word) for word, _ in features.states)

        def act(before: Rollout, picked: Picked) -> Rollout:
            actor = picked.get(ACTOR, (self._simulator.present.robot,))[0]
            fillers = [values.get(slot) or picked[slot] for slot in command.slots if slot != ACTOR]
            state, confidence = model.predict(
                before.state, command.verb.removeprefix(LEARNED), actor, fillers
            )
            steps = (*before.steps, Action("", actor=actor, text=sentence(command.text)))
            confidence *= before.confidence
            return replace(before, state=state, steps=steps, confidence=confidence, method=Method.LEARNED)

        return branch(rollout, things, act)

    def _vessels(self, rollout: Rollout, choices: Choices) -> Choices:
        """To pour the water is to pour the jug that it is in."""
        groups = (
            tuple(dict.fromkeys(self._household.vessel(rollout, thing) for thing in group))
            for group in choices.groups
        )
        return choices._replace(groups=list(dict.fromkeys(groups)))
