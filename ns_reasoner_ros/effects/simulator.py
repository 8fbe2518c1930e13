"""Carrying out typed steps, one at a time."""

from dataclasses import replace
from itertools import count

from ns_reasoner_ros.effects.changes import LINKS, PLACINGS, Changes, described, having, with_entity
from ns_reasoner_ros.effects.judging import Judge
from ns_reasoner_ros.effects.models import ACTOR, ANIMATE, EDITS, ActionModel, Clause, Form, Library
from ns_reasoner_ros.effects.naming import RELATION, STATE, condition_of, name_of, text_of
from ns_reasoner_ros.effects.present import Present
from ns_reasoner_ros.effects.results import Action, RefusalError, Rollout
from ns_reasoner_ros.effects.state import HOLDING, NEAR, Atom, State, state_said
from ns_reasoner_ros.reasoning.answer import AssumptionKind, Condition
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import main_word
from ns_reasoner_ros.world.entity_table import LABEL, spell
from ns_reasoner_ros.world.facts import PRESENT, Entity


class Simulator:
    """Checks what a step needs, and gives the state after it."""

    def __init__(self, present: Present, library: Library, hands: int = 0) -> None:
        self.present, self.library = present, library
        self.judge = Judge(present, library, hands)
        self.traits = self.judge.traits
        self.changes = Changes(present, library, self.traits)

    def begin(self) -> Rollout:
        return Rollout(self.present.state)

    def check_time(self) -> None:
        """For every loop whose turns each cost in proportion to the world."""
        self.present.context.budget.check()

    def depth_of(self, state: State, thing: str) -> int:
        self.check_time()
        return len(state.beneath(thing))

    def step(self, rollout: Rollout, action: Action) -> Rollout:
        """Raises `RefusalError` if a need is unmet, and `NoAnswerError` if the step is malformed."""
        try:
            return self._step(rollout, action)
        except RefusalError as error:
            error.rollout = rollout
            raise

    def suppose(self, rollout: Rollout, clause: Clause) -> Rollout:
        """A statement that no typed edit makes, such as "the book is not on the tray", is a step in words."""
        text = sentence(condition_of(clause, rollout.state, self.library).text)
        step = Action("", actor=self.present.robot, text=text)
        return replace(self.bring_about(rollout, clause), steps=(*rollout.steps, step))

    def check_can_be(self, rollout: Rollout, thing: str, word: str) -> None:
        """A closed list says what is usual, and not what a speaker may suppose."""
        unusual = any(trait.closed_list and word in trait.states for trait in self.library.traits.values())
        if not unusual and not self.traits.can_be(rollout.state, thing, word):
            raise RefusalError(f"{name_of(rollout.state, thing)} cannot be {word}", unfit=True)

    def _step(self, rollout: Rollout, action: Action) -> Rollout:
        self.check_time()
        state = rollout.state
        action = replace(action, verb=plain(action.verb), actor=action.actor or self.present.robot)
        model = self.library.actions.get(action.verb)
        self._check_form(state, action, model)
        action = replace(action, text=text_of(action, state, self.library))
        for thing in sorted(state.unseen.intersection(action.entities)):
            still = Condition(f"{name_of(state, thing)} is as it was last seen", thing, PRESENT)
            rollout = rollout.assuming(AssumptionKind.OUT_OF_VIEW, still)
            rollout = replace(rollout, state=replace(state, unseen=rollout.state.unseen - {thing}))
        rollout = self._act(rollout, action, model) if model else self._edit(rollout, action)
        entities = [state.entities[each] for each in action.entities]
        sure = (max(entity.confidence, *entity.other_labels.values(), 0) for entity in entities)
        return replace(rollout, steps=(*rollout.steps, action), confidence=min([rollout.confidence, *sure]))

    def _check_form(self, state: State, action: Action, model: ActionModel | None) -> None:
        if model is None and action.verb not in EDITS:
            known = listed([*self.library.actions, *EDITS], "or")
            raise NotUnderstoodError(f'there is no action "{action.verb}"; use {known}')
        if model and len(action.entities) != len(model.participants):
            raise NotUnderstoodError(f'"{action.verb}" takes these entities: {", ".join(model.participants)}')
        if not model:
            anchors = len(action.entities) - (action.verb != "add")
            placed = action.verb == "move" or (
                action.verb == "add" and (anchors or RELATION in action.values)
            )
            if placed and (anchors < 1 or self._relation(action) not in PLACINGS):
                raise NotUnderstoodError(
                    f'"{action.verb}" needs an anchor, and as "relation" {listed([*PLACINGS], "or")}'
                )
            if not placed and anchors != (action.verb == "swap"):
                raise NotUnderstoodError(
                    f'"{action.verb}" takes {"two entities" if action.verb == "swap" else "one entity"}'
                )
            if action.verb == "change" and not action.values:
                raise NotUnderstoodError('"change" needs the values to give')
        for each in (*action.entities, *([action.actor] if model else [])):
            if each not in state.entities:
                raise RefusalError(
                    f'there is no entity "{each}"', Condition(f'"{each}" is there', each, PRESENT)
                )

    @staticmethod
    def _relation(action: Action) -> str:
        return main_word("relations", plain(str(action.values.get(RELATION, ""))))

    def _act(self, rollout: Rollout, action: Action, model: ActionModel) -> Rollout:
        everyone = (action.actor, *action.entities)
        ids = dict(zip((ACTOR, *model.participants), everyone, strict=True))
        if len(set(everyone)) < len(everyone):
            twice = next(each for each in everyone if everyone.count(each) > 1)
            raise RefusalError(f"{name_of(rollout.state, twice)} cannot play two parts in one step")
        for need in model.needs:
            rollout = self.require(rollout, need.of(ids))
        # As in PDDL, what an action denies goes before what it asserts.
        for effect in sorted(model.effects, key=lambda effect: (effect.form is Form.GONE, effect.holds)):
            rollout = self.bring_about(rollout, effect.of(ids))
        return rollout

    def require(self, rollout: Rollout, need: Clause) -> Rollout:
        state = rollout.state
        found = self.judge.judge(state, need)
        if found.obstacle:
            reason = condition_of(found.obstacle, state, self.library).text
            if found.obstacle == need.denied() and need.form is Form.FACT and need.word == HOLDING:
                reason += "" if need.holds else " already"
            unmet = found.obstacle.denied() if need.form is Form.REACH else need
            unfit = need.form in (Form.TRAIT, Form.LABEL)
            raise RefusalError(reason, condition_of(unmet, state, self.library), unfit=unfit)
        if not found.assumed and found.p >= rollout.confidence:
            return rollout
        for clause in found.assumed:
            self.check_time()
            kind = AssumptionKind.ABILITY if clause.form is Form.TRAIT else AssumptionKind.NEVER_OBSERVED
            rollout = rollout.assuming(kind, condition_of(clause, state, self.library))
            if clause.form is Form.FACT and clause.holds:
                # A later step must not assume the opposite.
                state = having(state, Atom(clause.subject, clause.word, clause.object))
        return replace(rollout, state=state, confidence=min(rollout.confidence, found.p))

    def bring_about(self, rollout: Rollout, effect: Clause) -> Rollout:
        state, changes = rollout.state, self.changes
        effect = self.judge.settled(state, effect)
        subject, word, other = effect.subject, effect.word, effect.object
        if subject not in state.entities:
            return rollout
        if effect.form is Form.GONE:
            return self._remove(rollout, subject)
        if effect.form is Form.ATTRIBUTE:
            state = described(state, subject, {word: effect.value})
        elif other is None:
            state = changes.set_state(state, subject, word, holds=effect.holds)
        elif effect.form is Form.POURED:
            self._check_apart(state, subject, [other])
            state = changes.pour(state, subject, other)
        elif not effect.holds:
            state = changes.unlink(state, Atom(subject, word, other))
        elif word in PLACINGS:
            thing, anchor = (other, subject) if word == HOLDING else (subject, other)
            return self._place(rollout, thing, word, [anchor])
        else:
            state = having(state, Atom(subject, word, other))
        return replace(rollout, state=state)

    def _check_apart(self, state: State, thing: str, anchors: list[str]) -> None:
        for anchor in anchors:
            if anchor == thing:
                raise RefusalError(f"{name_of(state, thing)} cannot be placed by itself")
            if thing in state.beneath(anchor):
                raise RefusalError(f"{name_of(state, anchor)} would move with {name_of(state, thing)}")

    def _place(self, rollout: Rollout, thing: str, relation: str, anchors: list[str]) -> Rollout:
        state = rollout.state
        self._check_apart(state, thing, anchors)
        if relation not in LINKS and not (relation == NEAR and self.traits.has(state, thing, ANIMATE)):
            where = f"{relation} {listed([name_of(state, each) for each in anchors])}"
            exactly = Condition(
                f"{name_of(state, thing)} ends up directly {where}", thing, relation, anchors[0]
            )
            rollout = rollout.assuming(AssumptionKind.UNSPECIFIED, exactly)
        return replace(rollout, state=self.changes.place(state, thing, relation, anchors))

    def _remove(self, rollout: Rollout, thing: str) -> Rollout:
        state, settled = self.changes.remove(rollout.state, thing)
        for subject, predicate, base in settled:
            self.check_time()
            rests = condition_of(Clause(Form.FACT, subject, predicate, base), state, self.library)
            rollout = rollout.assuming(AssumptionKind.UNSPECIFIED, rests)
        return replace(rollout, state=state)

    def _edit(self, rollout: Rollout, action: Action) -> Rollout:
        state, entities = rollout.state, list(action.entities)
        if action.verb == "add":
            label = str(action.values.get(LABEL, "object"))
            taken = self.present.context.snapshot.index.numbers.keys() | state.entities.keys()
            new_ids = (f"new{number}" for number in count(1))
            entities.insert(0, next(new_id for new_id in new_ids if new_id not in taken))
            state = with_entity(state, Entity(entities[0], label))
        thing, *others = entities
        if action.verb == "remove":
            return self._remove(rollout, thing)
        if action.verb == "swap":
            self._check_apart(state, thing, others)
            self._check_apart(state, others[0], [thing])
            return replace(rollout, state=self.changes.swap(state, thing, others[0]))
        values = {key: value for key, value in action.values.items() if key not in (RELATION, STATE)}
        state = described(state, thing, values) if values else state
        for key, value in action.values.items():
            if said := state_said(key, spell(value).lower()):
                state = self.changes.set_state(state, thing, said[0], holds=said[1])
        rollout = replace(rollout, state=state)
        return self._place(rollout, thing, self._relation(action), others) if others else rollout
