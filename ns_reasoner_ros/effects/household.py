"""What people leave unsaid when they name an action: to put a cup somewhere, one first takes it."""

from functools import partial
from itertools import chain

from ns_reasoner_ros.effects.models import ACTOR, ANIMATE, HOLLOW, PORTABLE, ActionModel, Clause, Form
from ns_reasoner_ros.effects.naming import condition_of, name_of
from ns_reasoner_ros.effects.referring import Choices, Referrer, by_ids
from ns_reasoner_ros.effects.results import Action, RefusalError, Rollout
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import CLOSED, HOLDING, IN, ON, OPEN, Atom
from ns_reasoner_ros.language.meanings import ANYTHING, EVERY_THING, IT, NounPhrase
from ns_reasoner_ros.language.readings import Command
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.program import call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError, Things


class Household:
    """Does an action together with the steps that it implies."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._traits = simulator, simulator.traits

    def do(self, rollout: Rollout, action: Action) -> Rollout:
        simulator = self._simulator
        actor = action.actor or simulator.present.robot
        model = simulator.library.actions.get(action.verb)
        if (
            model
            and "take" in simulator.library.actions
            and not any(effect.word == HOLDING and not effect.holds for effect in model.effects)
        ):
            ids = dict(zip(model.participants, action.entities, strict=False))
            for need in model.needs:
                if need == Clause(Form.FACT, ACTOR, HOLDING, need.object) and need.object in ids:
                    rollout = self._holding(rollout, actor, ids[need.object])
        return simulator.step(rollout, action)

    def _holding(self, rollout: Rollout, actor: str, thing: str) -> Rollout:
        if Atom(actor, HOLDING, thing) in rollout.state.facts:
            return rollout
        return self._simulator.step(rollout, Action("take", (thing,), actor))

    def held_one(self, rollout: Rollout, things: Choices, actors: Choices) -> Choices:
        """In "Ana puts down the cup", among several, it is the one that she holds."""
        held = {thing for actor in actors.groups[0] for thing in rollout.state.borne(actor, HOLDING)}
        groups = [group for group in things.groups if held.issuperset(group)]
        return (
            things._replace(groups=groups, undecided="") if things.undecided and len(groups) == 1 else things
        )

    def worth_doing(self, rollout: Rollout, model: ActionModel, things: tuple[str, ...]) -> tuple[str, ...]:
        """ "Close everything" is for what closes and is not closed yet, from the inside out."""
        state, (effect, *others) = rollout.state, model.effects
        if others or effect.form is not Form.FACT or effect.object or effect.subject != model.participants[0]:
            return things
        fit = self._traits.best_for(state, things, effect.word)
        left = [
            candidate
            for candidate in fit
            if not self._simulator.judge.is_known(state, effect._replace(subject=candidate))
        ]
        return tuple(
            sorted(left, key=partial(self._simulator.depth_of, state), reverse=effect.word == CLOSED)
        )

    def by_hand(self, rollout: Rollout, steps: tuple[Action, ...]) -> Rollout:
        """Edits need nothing, but whoever is to do one must reach the thing, and be able to lift it."""
        simulator = self._simulator
        removed = {step.entities[0] for step in steps if step.verb == "remove"}
        for action in steps:
            if action.verb in ("", "add", "change"):
                raise NotUnderstoodError(f'no action is known that does this: "{action.text[:-1]}"')
            moved = {"remove": 1, "move": 1, "swap": 2}.get(action.verb, 0)
            for thing in (entity for entity in action.entities[:moved] if entity != action.actor):
                if action.verb == "remove" and removed.intersection(rollout.state.beneath(thing)):
                    continue  # It goes with what carries it.
                rollout = simulator.require(rollout, Clause(Form.TRAIT, thing, PORTABLE))
                rollout = simulator.require(rollout, Clause(Form.REACH, action.actor, object=thing))
            rollout = simulator.step(rollout, action)
        return rollout

    def check_with(self, rollout: Rollout, command: Command, *, is_new: bool = False) -> None:
        """ "The cup is with Ana" says who holds it. "The cup is with the book" and "I am with Ana" do not."""

        def is_someone(phrase: NounPhrase) -> bool:
            meant = chain(*Referrer(self._simulator, rollout).choices(phrase).groups)
            return any(self._traits.has(rollout.state, thing, ANIMATE) for thing in meant)

        thing = command.slots["thing"]
        if not is_someone(command.slots["other"]) or (
            not is_new and thing.things != IT and is_someone(thing)
        ):
            raise NotUnderstoodError(f'"{command.text}" does not say where; say "next to", "on" or "in"')

    def can_carry(self, rollout: Rollout, thing: str) -> bool:
        shipped = {"take", "go to", "put on", "put in", "give"} <= self._simulator.library.actions.keys()
        return shipped and self._traits.has(rollout.state, thing, PORTABLE) is not False

    def way_to(self, rollout: Rollout, target: str) -> str:
        """The relation that "to" stands for."""
        state = rollout.state
        if self._traits.has(state, target, ANIMATE):
            return HOLDING
        flat = state.entities[target].label in ("shelf", "rack", "tray", "plate") or state.borne(target, ON)
        closes = not state.facts.keys().isdisjoint((Atom(target, OPEN), Atom(target, CLOSED)))
        is_hollow = self._traits.has(state, target, HOLLOW)
        return IN if (is_hollow or (is_hollow is None and closes)) and not flat else ON

    def bring(self, rollout: Rollout, actor: str, thing: str, relation: str, target: str) -> Rollout:
        """Going there, if it is in another place."""
        simulator = self._simulator
        actor = actor or simulator.present.robot
        rollout = self._holding(self._near(rollout, actor, thing), actor, thing)
        if target == actor:
            return rollout
        verb = {ON: "put on", IN: "put in", HOLDING: "give"}[relation]
        return simulator.step(self._near(rollout, actor, target), Action(verb, (thing, target), actor))

    def _near(self, rollout: Rollout, actor: str, thing: str) -> Rollout:
        here, there = (self._traits.places_of(rollout.state, each) for each in (actor, thing))
        if there and there[0] not in here:
            return self._simulator.step(rollout, Action("go to", (there[0],), actor))
        return rollout

    def put_back(self, rollout: Rollout, actor: str, thing: str) -> Rollout:
        """Where it was before any of the steps or, if they left it there, where it was last taken from."""
        homes = self._simulator.present.state.carriers.get(thing, [])
        homes = [
            home for home in homes if home[0] != HOLDING and home not in rollout.state.carriers.get(thing, ())
        ]
        for link, home in homes or self._last_taken_from(rollout, thing):
            if home in rollout.state.entities:
                return self.bring(rollout, actor, thing, link, home)
        raise NotUnderstoodError(f"say where {name_of(rollout.state, thing)} goes back to")

    def _last_taken_from(self, rollout: Rollout, thing: str) -> list[tuple[str, str]]:
        context = self._simulator.present.context
        last_take = call("last", call("events", "take", ANYTHING, by_ids((thing,))))
        executor = Executor(context.snapshot, context.window, context.budget)
        found = executor.evaluate(call("fillers", last_take, "from", EVERY_THING))
        homes = [context.entity(number).id for number in found.likely()] if isinstance(found, Things) else []
        return [(self.way_to(rollout, home), home) for home in homes if home in rollout.state.entities]

    def _container_of(self, rollout: Rollout, thing: str) -> str | None:
        around = (carrier for link, carrier in rollout.state.carriers.get(thing, ()) if link == IN)
        return next(
            (carrier for carrier in around if not self._traits.is_place(rollout.state, carrier)), None
        )

    def is_inside_something(self, rollout: Rollout, thing: str) -> bool:
        return self._container_of(rollout, thing) is not None

    def vessel(self, rollout: Rollout, thing: str) -> str:
        is_one = self._traits.has(rollout.state, thing, HOLLOW)
        return thing if is_one else self._container_of(rollout, thing) or thing

    def coming_from(self, rollout: Rollout, things: Choices, origins: Choices) -> Choices:
        """For "the cup from the table": only what the table carries."""
        state = rollout.state
        carried = state.carried_by_any(origin for group in origins.groups for origin in group)
        if len(things.groups) == 1 and len(things.groups[0]) != 1:
            meant = carried.intersection(things.groups[0])
            # What another of them carries comes along by itself.
            inner = state.carried_by_any(meant)
            outer = tuple(each for each in things.groups[0] if each in meant and each not in inner)
            return things._replace(groups=[outer])
        if groups := [group for group in things.groups if carried.issuperset(group)]:
            return things._replace(groups=groups, undecided=things.undecided if groups[1:] else "")
        thing, origin = things.groups[0][0], origins.groups[0][0]
        relation = self.way_to(rollout, origin)
        ends = (origin, HOLDING, thing) if relation == HOLDING else (thing, relation, origin)
        need = Clause(Form.FACT, *ends)
        if self._simulator.present.context.perceived and thing not in state.carriers:
            # A camera often misses what a thing stands on, and the speaker may know better.
            return things._replace(unsure=condition_of(need, state, self._simulator.library).text)
        denial, unmet = (
            condition_of(clause, state, self._simulator.library) for clause in (need.denied(), need)
        )
        raise RefusalError(denial.text, unmet)
