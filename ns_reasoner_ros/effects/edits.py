"""The scene edits that config/edits.yaml words, as typed steps."""

from dataclasses import replace
from functools import partial
from itertools import product

from ns_reasoner_ros.effects.branching import Picked, branch, those_that_work
from ns_reasoner_ros.effects.changes import LINKS, PLACINGS
from ns_reasoner_ros.effects.features import Features, Placing, features_of, features_said
from ns_reasoner_ros.effects.household import Household
from ns_reasoner_ros.effects.judging import FULL
from ns_reasoner_ros.effects.models import ACTOR, ANIMATE, ORIGIN, Clause, Form
from ns_reasoner_ros.effects.naming import RELATION, STATE, name_of
from ns_reasoner_ros.effects.referring import Choices, NothingFitsError, Referrer
from ns_reasoner_ros.effects.results import Action, Rollout
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import CLOSED, HOLDING, IN, ON, OPEN, Atom, State
from ns_reasoner_ros.language.meanings import ANY_PERSON, EVERY_THING, IT, OTHERS, THE_ROBOT, NounPhrase
from ns_reasoner_ros.language.readings import EDIT, Command
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.program import call
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError
from ns_reasoner_ros.reasoning.words import APPEARANCE, main_word, word_meanings
from ns_reasoner_ros.world.entity_table import LABEL, NAME
from ns_reasoner_ros.world.facts import ROBOT, AttributeValue

MAX_ADDED = 100

_THING, _OTHER = "thing", "other"
_LINKS_SAID = {
    "hold": (HOLDING, True),
    "with": (HOLDING, True),
    "release": (HOLDING, False),
    "contain": (IN, True),
    "bear": (ON, True),
    "outside": (IN, False),
    "off": (ON, False),
}
_POSTURES = {"sit": ("sitting on", True), "lie": ("lying on", True), "stand": ("", True), "exit": (IN, False)}
_RESTING = ("sitting on", "lying on", "sitting", "lying")
_NEW = {"new", "extra", "additional", "more", "other"}


def features_in(command: Command) -> Features:
    """What a command says that its thing is to be."""
    verb, slots = command.verb.removeprefix(EDIT), command.slots
    found = features_said(*(slots.get(slot) for slot in ("property", "quality", "likeness", "place")))
    if verb in ("paint", "set"):
        found.attributes.append((slots.get("key", "color"), slots["word"], True))
    elif verb in ("enlarge", "shrink"):
        found.attributes.append(("size", "large" if verb == "enlarge" else "small", True))
    elif verb in (OPEN, CLOSED):
        found.states.append((verb, True))
    elif verb in _LINKS_SAID:
        relation, holds = _LINKS_SAID[verb]
        anchors = [slots[_OTHER]]
        if anchors[0].quantifier == "no":
            if not holds:
                raise NotUnderstoodError(f'"{command.text}" has two denials; say what is so')
            holds = False
            anchors += [NounPhrase(call("things", ROBOT))] * (anchors[0].things == ANY_PERSON)
        found.placings.append(Placing(relation, tuple(anchors), holds))
    if verb == "state" and (limit := {"only", "exactly"}.intersection(slots[_THING].words)):
        raise NotUnderstoodError(
            f'I cannot use "{min(limit)}" there; say what is to become of the others too'
        )
    if verb == "deny":
        found = found.denied()
    if found == Features():
        raise NotUnderstoodError(f'"{command.text}" does not say what is to change')
    return found


class Editor:
    """Carries out a command that edits the scene, such as "add a cube"."""

    def __init__(self, simulator: Simulator, household: Household) -> None:
        self._simulator, self._household = simulator, household

    def edit(self, command: Command, rollout: Rollout) -> list[Rollout]:
        verb, slots = command.verb.removeprefix(EDIT), command.slots
        referrer = Referrer(self._simulator, rollout)
        phrase: NounPhrase = slots.get(_THING, NounPhrase(IT))
        if verb == "add" and (phrase.definite or phrase.things == IT) and self._exists(referrer, phrase):
            if not command.text.endswith(("floor", "ground")):
                raise NotUnderstoodError(
                    f'"{" ".join(slots[_THING].words)}" is there already; say "another", or where it goes'
                )
            verb = "ground"
        if verb == "there" and not phrase.definite and phrase.things != IT:
            raise NotUnderstoodError(f'say where "{" ".join(slots[_THING].words)}" goes')
        if verb == "there":
            verb, slots = "bring", {**slots, _OTHER: NounPhrase(IT)}
        if verb == "ground":
            rollout = self._simulator.step(rollout, Action("add", values={LABEL: "floor"}))
            referrer = Referrer(self._simulator, rollout)
            verb, slots = "bring", {**slots, _OTHER: NounPhrase(call("things", "floor"))}
        if verb == "clear" and phrase.quantifier == "all" and command.text.startswith("clear"):
            verb = "remove"
        if verb == "add" and phrase.quantifier != "no":
            return self._add_each(rollout, phrase, features_said(slots.get("place")))
        if verb == "add to":
            target = referrer.choices(slots[_OTHER])
            way = self._household.way_to(rollout, target.groups[0][0]) if target.groups[0] else IN
            if self.is_new(command, _THING, referrer) or not phrase.definite:
                return self._add_each(rollout, phrase, Features().placed(way, slots[_OTHER]))
        if verb in ("move", "state", "hold", "with", "contain", "bear"):
            is_new = self.is_new(command, _THING, referrer)
            if verb == "with":
                self._household.check_with(rollout, command, is_new=is_new)
            if is_new:
                return self._add_each(rollout, phrase, features_in(command))
        choices = {} if verb in _POSTURES else {_THING: referrer.choices(phrase)}
        if ORIGIN in slots:
            origins = referrer.choices(slots[ORIGIN])
            choices[_THING] = self._household.coming_from(rollout, choices[_THING], origins)
        if (
            ACTOR in slots
            and verb in ("bring", "move", "take out", "back")
            and slots[ACTOR].things != ANY_PERSON
        ):
            choices[ACTOR] = referrer.choices(slots[ACTOR])
        if verb in _POSTURES:
            doer = referrer.choices(slots.get(ACTOR, NounPhrase(THE_ROBOT)))
            places = {_OTHER: referrer.choices(slots[_OTHER])} if _OTHER in slots else {}
            return branch(rollout, {**places, ACTOR: doer}, partial(self._change_posture, verb))
        if verb == "reach":
            choices |= {ACTOR: referrer.choices(slots[ACTOR])} if ACTOR in slots else {}
            return branch(rollout, choices, self._reach)
        if verb == "replace":
            return self._replace(rollout, choices, slots[_OTHER])
        if verb in ("add", "remove", "take out", "keep", "clear", "copy", "back"):
            everything = referrer.choices(NounPhrase(EVERY_THING, True)).groups[0] if verb == "keep" else ()
            return branch(
                rollout, choices, lambda current, picked: self._simple(verb, current, picked, everything)
            )
        if verb in ("bring", "add to", "swap", "trade"):
            choices |= {_OTHER: referrer.choices(slots[_OTHER])} if _OTHER in slots else {}
            if verb == "trade":
                return branch(rollout, choices, partial(self._trade, slots["key"]))
            return branch(rollout, choices, self._swap if verb == "swap" else self._bring)
        features = features_in(command)
        if verb == "change" and features.label and self._is_someone(rollout, choices[_THING]):
            # "Make Ana a coffee" does not turn her into one.
            raise NotUnderstoodError(
                f'"{command.text}" is no action that I know; add it to effects.actions_file'
            )
        if phrase.quantifier == "no":
            features = features.denied()
        choices |= self._anchors(referrer, features)

        def act(rollout: Rollout, picked: Picked) -> Rollout:
            for thing in picked[_THING]:
                rollout = self._make(rollout, thing, features, picked, by_hand=verb == "move")
            return rollout

        return branch(rollout, choices, act)

    def _is_someone(self, rollout: Rollout, choices: Choices) -> bool:
        things = choices.groups[0]
        return bool(things) and all(
            self._simulator.traits.has(rollout.state, thing, ANIMATE) for thing in things
        )

    def is_new(self, command: Command, slot: str, referrer: Referrer) -> bool:
        """ "Put a cup on the table" takes one if there is one. "A new cup" or "a cube behind it" is made."""
        phrase = command.slots.get(slot, NounPhrase(IT, words=("it",)))
        words = phrase.words
        if phrase.definite or not (words[0] in ("a", "an") or phrase.count) or "of" in words[:2]:
            return False
        if phrase.quantifier == "all":
            return False
        putting = command.verb == f"{EDIT}move" and not command.text.startswith(
            ("mov", "shift", "slid", "push")
        )
        if _NEW.intersection(words) or (putting and ACTOR not in command.slots and not _is_link(command)):
            return True
        return (command.verb != f"{EDIT}move" or putting) and not self._exists(referrer, phrase)

    @staticmethod
    def _exists(referrer: Referrer, phrase: NounPhrase) -> bool:
        try:
            referrer.choices(phrase)
        except NoAnswerError as error:
            if isinstance(error, NothingFitsError) or error.cause is Cause.NOT_LOOKED_FOR:
                return False
            raise
        return True

    def _add_each(self, rollout: Rollout, phrase: NounPhrase, shared: Features) -> list[Rollout]:
        if phrase.conjunction == "and":
            first = self._add_each(rollout, phrase.parts[0], shared)
            return those_that_work(first, lambda current: self._add_each(current, phrase.parts[1], shared))
        return self.add(rollout, phrase, features_of(phrase.things, shared.copy()))

    def add(self, rollout: Rollout, phrase: NounPhrase, features: Features) -> list[Rollout]:
        number = phrase.count if phrase.count is not None else None if phrase.plural else 1
        if number is None or phrase.quantifier not in ("", "equal") or number > MAX_ADDED:
            raise NotUnderstoodError(f"say how many to add, up to {MAX_ADDED}")

        def act(rollout: Rollout, picked: Picked) -> Rollout:
            for _ in range(number):
                values = self.values(rollout, features, picked)
                before = rollout.state.entities
                rollout = self._simulator.step(rollout, Action("add", values=values))
                (new,) = rollout.state.entities.keys() - before.keys()
                rest = Features(states=features.states, placings=features.placings)
                rollout = self._make(rollout, new, rest, picked, by_hand=False)
            return rollout

        return branch(rollout, self._anchors(Referrer(self._simulator, rollout), features), act)

    def _anchors(self, referrer: Referrer, features: Features) -> dict[str, Choices]:
        phrases = [
            *(anchor for placing in features.placings for anchor in placing.anchors),
            *(likeness for _, likeness in features.likenesses),
        ]
        return {
            repr(phrase): referrer.choices(
                replace(phrase, things=EVERY_THING) if phrase.things == OTHERS else phrase
            )
            for phrase in phrases
        }

    def values(self, rollout: Rollout, features: Features, picked: Picked) -> dict[str, AttributeValue]:
        """In the world's own words, where it has any for the same."""
        glossary = self._simulator.present.context.glossary
        values: dict[str, AttributeValue] = {}
        for key, value, holds in features.attributes:
            if not holds and value != "yes":
                raise NotUnderstoodError(f'say what it is instead of "not {value}"')
            known = glossary.values(key, value)
            values[key] = holds if value == "yes" else known[0].value if known else value
        if label := features.label:
            main = main_word("nouns", label)
            own = sorted(
                term.value for term in glossary.labels(label) if main_word("nouns", plain(term.value)) == main
            )
            is_shape = main in word_meanings().nouns and word_meanings().nouns[main].adjectives
            values[LABEL] = label if label in own else own[0] if own else main if is_shape else label
        if features.name:
            values[NAME] = features.name.title()
        for key, phrase in features.likenesses:
            values |= _copied(rollout.state, picked[repr(phrase)][0], key)
        return values

    def _make(
        self, rollout: Rollout, thing: str, features: Features, picked: Picked, *, by_hand: bool
    ) -> Rollout:
        step = self._simulator.step
        if features.gone:
            return self._simple("remove", rollout, {_THING: (thing,)}, ())
        if values := self.values(rollout, features, picked):
            rollout = step(rollout, Action("change", (thing,), values=values))
        for word, holds in features.states:
            self._simulator.check_can_be(rollout, thing, word)
            rollout = step(
                rollout, Action("change", (thing,), values={STATE: word if holds else f"not {word}"})
            )
        for relation, phrases, holds in features.placings:
            anchors = [each for phrase in phrases for each in picked[repr(phrase)]]
            anchors = [each for each in anchors if each != thing] or anchors
            if not anchors:
                raise NothingFitsError(
                    f"there is nothing for {name_of(rollout.state, thing)} to be {relation}"
                )
            if not holds or relation not in PLACINGS:
                for anchor in anchors:
                    subject, other = (anchor, thing) if relation == HOLDING else (thing, anchor)
                    rollout = self._simulator.suppose(
                        rollout, Clause(Form.FACT, subject, relation, other, holds)
                    )
            elif by_hand and relation in LINKS and self._household.can_carry(rollout, thing):
                rollout = self._household.bring(
                    rollout, picked.get(ACTOR, ("",))[0], thing, relation, anchors[0]
                )
            else:
                rollout = step(rollout, Action("move", (thing, *anchors), values={RELATION: relation}))
        return rollout

    def _simple(self, verb: str, rollout: Rollout, picked: Picked, everything: tuple[str, ...]) -> Rollout:
        state, things, actor = rollout.state, picked[_THING], picked.get(ACTOR, ("",))[0]
        if verb == "copy":
            for entity in map(state.entities.__getitem__, things):
                values = {**entity.attributes, LABEL: entity.label}
                rollout = self._simulator.step(rollout, Action("add", values=values))
            return rollout
        if verb == "keep":
            needed = {
                each
                for thing in things
                for each in (thing, *(c for link, c in state.carriers.get(thing, ()) if link != ON))
            }
            things = tuple(each for each in everything if each not in needed)
        elif verb == "clear":
            for vessel in (thing for thing in things if Atom(thing, FULL) in state.facts):
                rollout = self._simulator.suppose(rollout, Clause(Form.FACT, vessel, FULL, holds=False))
            loads = [each for thing in things for each in state.borne(thing, IN) or state.borne(thing, ON)]
            things = tuple(each for load in loads for each in (*reversed(state.carried_by(load)), load))
        for thing in things:
            if verb == "back":
                rollout = self._household.put_back(rollout, actor, thing)
            elif verb == "take out" and self._household.is_inside_something(rollout, thing):
                rollout = self._household.do(rollout, Action("take", (thing,), actor))
            elif thing in rollout.state.entities:
                rollout = self._simulator.step(rollout, Action("remove", (thing,)))
        return rollout

    def _change_posture(self, verb: str, rollout: Rollout, picked: Picked) -> Rollout:
        """Whoever sits, lies, stands up or walks out is no longer where they sat or lay."""
        simulator, places = self._simulator, picked.get(_OTHER, ())
        if verb == "exit" and not all(simulator.traits.is_place(rollout.state, place) for place in places):
            raise NotUnderstoodError("say where it is left")
        for actor in picked[ACTOR]:
            for subject, predicate, other in list(rollout.state.facts):
                if subject == actor and predicate in _RESTING:
                    rollout = simulator.suppose(
                        rollout, Clause(Form.FACT, actor, predicate, other, holds=False)
                    )
            relation, holds = _POSTURES[verb]
            for place in places[:1] if relation else ():
                rollout = simulator.suppose(rollout, Clause(Form.FACT, actor, relation, place, holds))
        return rollout

    def _reach(self, rollout: Rollout, picked: Picked) -> Rollout:
        for actor, thing in product(picked.get(ACTOR, (self._simulator.present.robot,)), picked[_THING]):
            rollout = self._simulator.require(rollout, Clause(Form.REACH, actor, object=thing))
        return rollout

    def _swap(self, rollout: Rollout, picked: Picked) -> Rollout:
        return self._simulator.step(rollout, Action("swap", picked[_THING] + picked.get(_OTHER, ())))

    def _trade(self, key: str, rollout: Rollout, picked: Picked) -> Rollout:
        both, before = picked[_THING] + picked[_OTHER], rollout.state
        if len(both) != 2:
            raise NotUnderstoodError(f"name two things whose {key} is to be swapped")
        for thing, other in (both, both[::-1]):
            rollout = self._simulator.step(
                rollout, Action("change", (thing,), values=_copied(before, other, key))
            )
        return rollout

    def _bring(self, rollout: Rollout, picked: Picked) -> Rollout:
        for target in picked[_OTHER][:1]:
            way = self._household.way_to(rollout, target)
            for thing in picked[_THING]:
                if self._household.can_carry(rollout, thing):
                    rollout = self._household.bring(rollout, picked.get(ACTOR, ("",))[0], thing, way, target)
                else:
                    relation = way if self._simulator.traits.is_place(rollout.state, target) else "near"
                    rollout = self._simulator.step(
                        rollout, Action("move", (thing, target), values={RELATION: relation})
                    )
        return rollout

    def _replace(self, rollout: Rollout, choices: dict[str, Choices], phrase: NounPhrase) -> list[Rollout]:
        if phrase.definite:
            choices[_OTHER] = Referrer(self._simulator, rollout).choices(phrase)
            return branch(rollout, choices, self._swap)
        new = features_of(phrase.things)

        def act(rollout: Rollout, picked: Picked) -> Rollout:
            for old in picked[_THING]:
                before, values = rollout.state.entities, self.values(rollout, new, picked)
                values.setdefault(LABEL, before[old].label)
                rollout = self._simulator.step(rollout, Action("add", values=values))
                (added,) = rollout.state.entities.keys() - before.keys()
                rollout = self._simulator.step(rollout, Action("swap", (added, old)))
                rollout = self._simulator.step(rollout, Action("remove", (old,)))
            return rollout

        return branch(rollout, choices | self._anchors(Referrer(self._simulator, rollout), new), act)


def _copied(state: State, thing: str, key: str) -> dict[str, AttributeValue]:
    entity = state.entities[thing]
    if key in entity.attributes:
        return {key: entity.attributes[key]}
    if key in ("shape", "type", APPEARANCE):
        return {**(entity.attributes if key == APPEARANCE else {}), LABEL: entity.label}
    raise NoAnswerError(f"no {key} is recorded for {name_of(state, thing)}", Cause.NOT_LOOKED_FOR)


def _is_link(command: Command) -> bool:
    return any(placing.relation in LINKS for placing in features_said(command.slots.get("place")).placings)
