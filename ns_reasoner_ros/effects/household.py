"""What people leave unsaid when they name an action: to put a cup somewhere, one first takes it."""

from functools import partial
from itertools import chain

from ns_reasoner_ros.effects.models import ACTOR, ANIMATE, HOLLOW, PORTABLE, ActionModel, Clause, Form
from ns_reasoner_ros.effects.naming import condition_of, name_of
from ns_reasoner_ros.effects.referring import Choices, Referrer
from ns_reasoner_ros.effects.results import Action, Course, RefusalError, not_understood
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import CLOSED, HOLDING, IN, ON, Atom
from ns_reasoner_ros.effects.wording.matching import Command
from ns_reasoner_ros.language.meanings import IT, NounPhrase


class Household:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._traits = simulator, simulator.traits

    def do(self, course: Course, action: Action) -> Course:
        simulator = self._simulator
        actor = action.actor or simulator.present.robot
        model = simulator.library.actions.get(action.verb)
        if (
            model
            and "take" in simulator.library.actions
            and not any(it.word == HOLDING and not it.holds for it in model.effects)
        ):
            ids = dict(zip(model.participants, action.entities, strict=False))
            for need in model.needs:
                if need == Clause(Form.FACT, ACTOR, HOLDING, need.object) and need.object in ids:
                    course = self._holding(course, actor, ids[need.object])
        return simulator.step(course, action)

    def _holding(self, course: Course, actor: str, thing: str) -> Course:
        if Atom(actor, HOLDING, thing) in course.state.facts:
            return course
        return self._simulator.step(course, Action("take", (thing,), actor))

    def worth_doing(self, course: Course, model: ActionModel, things: tuple[str, ...]) -> tuple[str, ...]:
        """ "Close everything" is for what closes and is not closed yet, from the inside out."""
        state, (effect, *others) = course.state, model.effects
        if others or effect.form is not Form.FACT or effect.object or effect.subject != model.participants[0]:
            return things
        fit = self._traits.best_for(state, things, effect.word)
        left = [it for it in fit if not self._simulator.judge.is_known(state, effect._replace(subject=it))]
        return tuple(
            sorted(left, key=partial(self._simulator.depth_of, state), reverse=effect.word == CLOSED)
        )

    def by_hand(self, course: Course, steps: tuple[Action, ...]) -> Course:
        """Edits need nothing, but whoever is to do one must reach the thing, and be able to lift it."""
        simulator = self._simulator
        removed = {it.entities[0] for it in steps if it.verb == "remove"}
        for action in steps:
            if action.verb in ("", "add", "change"):
                raise not_understood(f'no action is known that does this: "{action.text[:-1]}"')
            moved = {"remove": 1, "move": 1, "swap": 2}.get(action.verb, 0)
            for thing in (it for it in action.entities[:moved] if it != action.actor):
                if action.verb == "remove" and removed.intersection(course.state.beneath(thing)):
                    continue  # It goes with what carries it.
                course = simulator.require(course, Clause(Form.TRAIT, thing, PORTABLE))
                course = simulator.require(course, Clause(Form.REACH, action.actor, object=thing))
            course = simulator.step(course, action)
        return course

    def check_with(self, course: Course, command: Command, *, is_new: bool = False) -> None:
        """ "The cup is with Ana" says who holds it. "The cup is with the book" and "I am with Ana" do not."""

        def is_someone(phrase: NounPhrase) -> bool:
            meant = chain(*Referrer(self._simulator, course).choices(phrase).groups)
            return any(self._traits.has(course.state, it, ANIMATE) for it in meant)

        thing = command.slots["thing"]
        if not is_someone(command.slots["other"]) or (
            not is_new and thing.things != IT and is_someone(thing)
        ):
            raise not_understood(f'"{command.text}" does not say where; say "next to", "on" or "in"')

    def can_carry(self, course: Course, thing: str) -> bool:
        shipped = {"take", "go to", "put on", "put in", "give"} <= self._simulator.library.actions.keys()
        return shipped and self._traits.has(course.state, thing, PORTABLE) is not False

    def way_to(self, course: Course, target: str) -> str:
        """The relation that "to" stands for."""
        state = course.state
        if self._traits.has(state, target, ANIMATE):
            return HOLDING
        flat = state.entities[target].label in ("shelf", "rack", "tray", "plate") or state.borne(target, ON)
        return IN if self._traits.has(state, target, HOLLOW) and not flat else ON

    def bring(self, course: Course, actor: str, thing: str, relation: str, target: str) -> Course:
        """Going there, if it is in another place."""
        simulator = self._simulator
        actor = actor or simulator.present.robot
        course = self._holding(self._near(course, actor, thing), actor, thing)
        if target == actor:
            return course
        verb = {ON: "put on", IN: "put in", HOLDING: "give"}[relation]
        return simulator.step(self._near(course, actor, target), Action(verb, (thing, target), actor))

    def _near(self, course: Course, actor: str, thing: str) -> Course:
        here, there = (self._traits.places_of(course.state, each) for each in (actor, thing))
        if there and there[0] not in here:
            return self._simulator.step(course, Action("go to", (there[0],), actor))
        return course

    def put_back(self, course: Course, actor: str, thing: str) -> Course:
        """Where it was before any of the steps."""
        for link, home in self._simulator.present.state.carriers.get(thing, ()):
            if link != HOLDING and home in course.state.entities:
                return self.bring(course, actor, thing, link, home)
        raise not_understood(f"say where {name_of(course.state, thing)} goes back to")

    def _container_of(self, course: Course, thing: str) -> str | None:
        around = (it for link, it in course.state.carriers.get(thing, ()) if link == IN)
        return next((it for it in around if not self._traits.is_place(course.state, it)), None)

    def is_inside_something(self, course: Course, thing: str) -> bool:
        return self._container_of(course, thing) is not None

    def vessel(self, course: Course, thing: str) -> str:
        is_one = self._traits.has(course.state, thing, HOLLOW)
        return thing if is_one else self._container_of(course, thing) or thing

    def coming_from(self, course: Course, things: Choices, origins: Choices) -> Choices:
        """For "the cup from the table": only what the table carries."""
        state = course.state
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
        relation = self.way_to(course, origin)
        ends = (origin, HOLDING, thing) if relation == HOLDING else (thing, relation, origin)
        need = Clause(Form.FACT, *ends)
        if self._simulator.present.context.perceived and thing not in state.carriers:
            # A camera often misses what a thing stands on, and the speaker may know better.
            return things._replace(unsure=condition_of(need, state, self._simulator.library).text)
        denial, unmet = (condition_of(it, state, self._simulator.library) for it in (need.denied(), need))
        raise RefusalError(denial.text, unmet)
