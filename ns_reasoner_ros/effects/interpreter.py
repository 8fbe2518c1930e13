"""From commands to typed steps."""

from functools import partial
from itertools import product

from ns_reasoner_ros.effects.branching import Picked, branch, first_that_fits, those_that_work
from ns_reasoner_ros.effects.edits import Editor
from ns_reasoner_ros.effects.household import Household
from ns_reasoner_ros.effects.models import ACTOR, ORIGIN, Form
from ns_reasoner_ros.effects.referring import Choices, NothingFitsError, Referrer
from ns_reasoner_ros.effects.results import Action, Rollout
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.wording.features import features_of
from ns_reasoner_ros.effects.wording.matching import Command
from ns_reasoner_ros.effects.wording.wordings import EDIT
from ns_reasoner_ros.language.meanings import ANY_PERSON
from ns_reasoner_ros.world.entity_table import LABEL
from ns_reasoner_ros.world.facts import PERSON

_PUTTING = {"put on": "on", "put in": "in"}


class Interpreter:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._household = Household(simulator)
        self._editor = Editor(simulator, self._household)

    def follow(self, readings: list[list[Command]], rollout: Rollout) -> list[Rollout]:
        return first_that_fits(readings, partial(self._commands, rollout))

    def _commands(self, rollout: Rollout, commands: list[Command]) -> list[Rollout]:
        rollouts = [rollout]
        for command in commands:
            rollouts = those_that_work(rollouts, partial(self._command, command))
        return rollouts

    def _command(self, command: Command, rollout: Rollout) -> list[Rollout]:
        if command.ahead:
            rollout = Referrer(self._simulator, rollout).primed(command.ahead)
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
        if ACTOR in command.slots and command.slots[ACTOR].things == ANY_PERSON:
            try:
                referrer.choices(command.slots[ACTOR])
            except NothingFitsError:
                rollout = self._simulator.step(rollout, Action("add", values={LABEL: PERSON}))
                referrer = Referrer(self._simulator, rollout)
        named = [slot for slot in (*model.participants, ORIGIN, ACTOR) if slot in command.slots]
        slots = {slot: referrer.choices(command.slots[slot]) for slot in named}
        if ORIGIN in slots and model.participants:
            thing = model.participants[0]
            slots[thing] = self._household.coming_from(rollout, slots[thing], slots[ORIGIN])
        if any(effect.form is Form.POURED for effect in model.effects):
            source = next(effect.subject for effect in model.effects if effect.form is Form.POURED)
            slots |= {source: self._vessels(rollout, slots[source])} if source in slots else {}

        if model.participants and (first := command.slots[model.participants[0]]).plural and not first.parts:
            thing = model.participants[0]
            groups = [self._household.worth_doing(rollout, model, it) for it in slots[thing].groups]
            slots[thing] = slots[thing]._replace(groups=groups)

        def act(rollout: Rollout, picked: Picked) -> Rollout:
            actors = picked.get(ACTOR, ("",))
            for actor, *entities in product(actors, *(picked[slot] for slot in model.participants)):
                rollout = self._household.do(rollout, Action(model.verb, tuple(entities), actor))
            return rollout

        return branch(rollout, slots, act)

    def _vessels(self, rollout: Rollout, choices: Choices) -> Choices:
        """To pour the water is to pour the jug that it is in."""
        groups = (
            tuple(dict.fromkeys(self._household.vessel(rollout, it) for it in group))
            for group in choices.groups
        )
        return choices._replace(groups=list(dict.fromkeys(groups)))
