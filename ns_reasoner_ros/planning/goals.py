"""From commands to what has to hold in the end."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from ns_reasoner_ros.effects.branching import first_that_fits
from ns_reasoner_ros.effects.edits import features_in
from ns_reasoner_ros.effects.features import Features, Placing, features_of, features_said
from ns_reasoner_ros.effects.geometry import OPPOSITE_WAYS
from ns_reasoner_ros.effects.household import Household
from ns_reasoner_ros.effects.models import ACTOR, ORIGIN, Clause, Form
from ns_reasoner_ros.effects.naming import is_called, name_of
from ns_reasoner_ros.effects.referring import MAX_CHOICES, Choices, Referrer, by_ids
from ns_reasoner_ros.effects.results import Rollout
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import HOLDING, IN, NEAR, ON
from ns_reasoner_ros.language.meanings import EVERY_THING, IT, NounPhrase
from ns_reasoner_ros.language.readings import EDIT, Command, Reading, Steps
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError

Option = tuple[Clause, ...]
Requirement = tuple[Option, ...]
"""It is met if all the clauses of one option hold."""

_Picked = dict[str, tuple[str, ...]]
_THING, _OTHER = "thing", "other"
_MOMENTS = (
    "swap",
    "trade",
    "replace",
    "copy",
    "keep",
    "back",
    "reach",
    "sit",
    "lie",
    "stand",
    "exit",
)


@dataclass(frozen=True, slots=True)
class Goal:
    """What has to hold in the end, and who is to bring it about."""

    requirements: tuple[Requirement, ...]
    actor: str
    confidence: float = 1.0
    unsure: tuple[str, ...] = ()

    @property
    def clauses(self) -> list[Clause]:
        return [clause for options in self.requirements for option in options for clause in option]


class GoalReader:
    """Turns parsed commands into a Goal."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._household = simulator, Household(simulator)
        self._rollout: Rollout = simulator.begin()
        self._goal = Goal((), simulator.present.robot)
        self._stated: list[bool] = []
        """For each requirement, whether it came from a statement and not from an order."""

    def read(self, readings: Iterable[Reading[Steps]], actor: str) -> Goal:
        return first_that_fits(readings, partial(self._read, actor))

    def _read(self, actor: str, reading: Reading[Steps]) -> Goal:
        self._rollout, self._goal, self._stated = (
            self._simulator.begin(),
            Goal((), actor, reading.probability),
            [],
        )
        for command in reading.meaning:
            self._rollout = Referrer(self._simulator, self._rollout).primed(command.named_earlier)
            self._add(command)
        self._check_somewhere_to_pour()
        return self._goal

    def _check_somewhere_to_pour(self) -> None:
        """The planner does not choose where a liquid goes."""
        state, clauses = self._rollout.state, self._goal.clauses
        placed = {clause.subject for clause in clauses if clause.object and clause.holds}
        for clause in clauses:
            leaves = not clause.holds and (clause.word, clause.object) in state.carriers.get(
                clause.subject, ()
            )
            if (
                leaves
                and clause.subject not in placed
                and is_called(state.entities[clause.subject], "liquid")
            ):
                raise NoAnswerError.ambiguous(f"say where {name_of(state, clause.subject)} should go")

    def _anchor_choices(self, phrase: NounPhrase) -> Choices:
        """In "the cup is in the closed box", the box may have yet to be closed."""
        try:
            return self._choices(phrase)
        except NoAnswerError:
            if not _state_named(phrase):
                raise
            return self._choices(replace(phrase, things=phrase.things.child()))

    def _choices(self, phrase: NounPhrase, *, to_move: bool = True) -> Choices:
        choices = Referrer(self._simulator, self._rollout).choices(phrase)
        if to_move and phrase.things == EVERY_THING and phrase.quantifier == "all":
            carried = tuple(
                thing for thing in choices.groups[0] if self._household.can_carry(self._rollout, thing)
            )
            choices = choices._replace(groups=[carried])
        unsure = (*self._goal.unsure, *filter(None, [choices.unsure]))
        self._goal = replace(self._goal, confidence=min(self._goal.confidence, choices.p), unsure=unsure)
        return choices

    def _add(self, command: Command) -> None:
        verb, slots = command.verb.removeprefix(EDIT), dict(command.slots)
        if (doer := slots.pop(ACTOR, None)) and not command.is_a_statement:
            if not doer.may_be_someone:
                raise NotUnderstoodError(f'"{command.text}" is not said of a thing')
            doers = self._choices(doer)
            if doers.undecided or len(doers.groups[0]) != 1:
                raise NoAnswerError.ambiguous(doers.undecided or "name one actor")
            self._goal = replace(self._goal, actor=doers.groups[0][0])
        if verb == "with":
            self._household.check_with(self._rollout, command)
        model = None if command.verb.startswith(EDIT) else self._simulator.library.actions[verb]
        phrases, features = (
            self._parts(command, slots)
            if model is None
            else ({slot: slots[slot] for slot in model.participants}, Features())
        )
        moves = any(effect.object for effect in model.effects) if model else not features.states
        choices = {
            slot: self._anchor_choices(phrase)
            if command.is_a_statement and slot != _THING
            else self._choices(phrase, to_move=moves)
            for slot, phrase in phrases.items()
        }
        if ORIGIN in slots and choices:
            first = next(iter(choices))
            choices[first] = self._household.coming_from(
                self._rollout, choices[first], self._choices(slots[ORIGIN])
            )
        if undecided := next(
            (slot_choices.undecided for slot_choices in choices.values() if slot_choices.undecided), ""
        ):
            raise NoAnswerError.ambiguous(undecided)
        every = product(*(slot_choices.groups for slot_choices in choices.values()))
        picks = [dict(zip(choices, groups, strict=True)) for groups in islice(every, MAX_CHOICES)]
        if any(slot_choices.ranked for slot_choices in choices.values()):
            meant = min(picks, key=lambda pick: self._oddness(command, features, pick))
            picks = [
                pick
                for pick in picks
                if all(pick[slot] == meant[slot] for slot in choices if choices[slot].ranked)
            ]
        options = tuple(dict.fromkeys(self._option(command, features, picked) for picked in picks))
        if not command.is_a_statement:
            options = tuple(map(self._set_down, options))
        earlier = self._goal.requirements
        if len(options) == 1:
            # "Open the box, put the cup in it and close it" leaves it closed. Two statements must both hold.
            earlier = tuple(
                each
                if stated and command.is_a_statement
                else tuple(
                    tuple(clause for clause in option if not self._undone(clause, options[0]))
                    for option in each
                )
                for each, stated in zip(earlier, self._stated, strict=True)
            )
        self._stated.append(command.is_a_statement)
        self._goal = replace(self._goal, requirements=(*earlier, options))
        self._rollout = replace(self._rollout, mentioned=(*picks[0].values(), *self._rollout.mentioned))

    def _parts(
        self, command: Command, slots: dict[str, NounPhrase]
    ) -> tuple[dict[str, NounPhrase], Features]:
        verb, phrase = command.verb.removeprefix(EDIT), slots.get(_THING, NounPhrase(IT))
        if verb in _MOMENTS:
            raise NotUnderstoodError('say how things should be in the end, as in "the cup is in the box"')
        if verb in ("bring", "add to", "there"):
            return {_THING: phrase, _OTHER: slots.get(_OTHER, NounPhrase(IT))}, Features()
        if verb == "take out":
            robot = NounPhrase(by_ids((self._goal.actor,)), definite=True)
            return {_THING: phrase, repr(robot): robot}, Features().placed(HOLDING, robot)
        if verb == "remove" and ORIGIN in slots:
            # "Clear everything off the table" does not wish it out of the world.
            placings = [Placing(link, (slots[ORIGIN],), holds=False) for link in (ON, IN)]
            return {_THING: phrase, repr(slots[ORIGIN]): slots[ORIGIN]}, Features(placings=placings)
        if verb in ("clear", "remove"):
            return {_THING: phrase}, Features(gone=verb == "remove")
        if verb != "add":
            features = features_in(command)
        elif phrase.things.op == "relate":
            # In "there is a cup on the table", the place is what is wanted, and not how the cup is found.
            features = features_of(phrase.things.replace(phrase.things.child(), EVERY_THING))
            phrase = replace(phrase, things=phrase.things.child())
        else:
            features = features_said(command.slots.get("place"))
        if features == Features() and not command.is_a_statement:
            raise NotUnderstoodError(f'"{command.text}" does not say how things should be in the end')
        if features.label or features.name or features.likenesses:
            raise NotUnderstoodError("say which state, place or attribute is wanted")
        anchors = {repr(anchor): anchor for placing in features.placings for anchor in placing.anchors}
        if phrase.quantifier == "no":
            features = features.denied()
        for placing in features.placings:
            for anchor in placing.anchors if not placing.holds else ():
                if not anchor.definite and anchor.things != IT:
                    anchors[repr(anchor)] = replace(anchor, quantifier="all")
        return {_THING: phrase, **anchors}, features

    def _oddness(self, command: Command, features: Features, picked: _Picked) -> tuple[bool, bool, bool]:
        """Lowest for what "it" most likely means: not the cup, in "put the cup in the box and close it"."""
        simulator, state = self._simulator, self._rollout.state
        states = [
            clause
            for clause in self._option(command, features, picked)
            if clause.form is Form.FACT and not clause.object
        ]
        return (
            len(set(picked.values())) < len(picked),
            not all(simulator.traits.can_be(state, clause.subject, clause.word) for clause in states),
            any(simulator.judge.judge(state, clause).assumed for clause in states),
        )

    def _option(self, command: Command, features: Features, picked: _Picked) -> Option:
        state, clauses = self._rollout.state, list[Clause]()
        if not command.verb.startswith(EDIT):
            model = self._simulator.library.actions[command.verb]
            for entities in product(*(picked[slot] for slot in model.participants)):
                self._simulator.check_time()
                ids = {ACTOR: self._goal.actor, **dict(zip(model.participants, entities, strict=True))}
                clauses += [each for effect in model.effects for each in self._wanted(effect.of(ids))]
        for thing in picked[_THING] if command.verb.startswith(EDIT) else ():
            self._simulator.check_time()
            clauses += [Clause(Form.GONE, thing, "gone")] * features.gone
            clauses += [
                Clause(Form.ATTRIBUTE, thing, key, None, holds, value)
                if value != "yes"
                else Clause(Form.FACT, thing, key, None, holds)
                for key, value, holds in features.attributes
            ]
            clauses += [Clause(Form.FACT, thing, word, holds=holds) for word, holds in features.states]
            for relation, phrases, holds in features.placings:
                anchors = [entity for phrase in phrases for entity in picked[repr(phrase)]]
                clauses += [
                    _placed(thing, relation, anchor, holds)
                    for anchor in anchors
                    if anchor != thing or len(picked[_THING]) == 1
                ]
                if holds and command.is_a_statement:
                    wanted = ((phrase, word) for phrase in phrases if (word := _state_named(phrase)))
                    clauses += [
                        Clause(Form.FACT, entity, word) for of, word in wanted for entity in picked[repr(of)]
                    ]
                elif not holds and relation == IN:
                    clauses += self._unpacked(thing, anchors)
            if command.verb == f"{EDIT}clear":
                link = IN if state.borne(thing, IN) else ON
                clauses += [
                    Clause(Form.FACT, load, link, thing, holds=False) for load in state.borne(thing, link)
                ]
            for target in picked.get(_OTHER, ())[:1]:
                clauses.append(_placed(thing, self._household.way_to(self._rollout, target), target, True))
        if len(next(iter(picked.values()), ())) > 1:
            # "Close everything" leaves out what does not close.
            things = next(iter(picked.values()))
            words = {clause.word for clause in clauses if not clause.object}
            unfit = {
                word: set(things).difference(self._simulator.traits.best_for(state, things, word))
                for word in words
            }
            clauses = [
                clause for clause in clauses if clause.object or clause.subject not in unfit[clause.word]
            ]
        return tuple(dict.fromkeys(self._simulator.judge.settled(state, clause) for clause in clauses))

    def _set_down(self, option: Option) -> Option:
        """What one is told to bring to a room is left there."""
        actor, is_place = self._goal.actor, partial(self._simulator.traits.is_place, self._rollout.state)
        brought = (
            clause.subject
            for clause in option
            if clause.word == IN and clause.holds and is_place(clause.object or "")
        )
        return (*option, *(_placed(thing, HOLDING, actor, False) for thing in brought if thing != actor))

    def _unpacked(self, thing: str, containers: list[str]) -> list[Clause]:
        """To be out of a box, it has to leave the case that is in the box too."""
        state, traits = self._rollout.state, self._simulator.traits
        around = {carrier for carrier in state.beneath(thing) if not traits.is_place(state, carrier)}
        if not any(
            container in around and around.intersection(state.borne(container, IN))
            for container in containers
        ):
            return []
        return [
            _placed(thing, link, carrier, False)
            for link, carrier in state.carriers[thing]
            if carrier in around
        ]

    def _wanted(self, effect: Clause) -> list[Clause]:
        if effect.form is not Form.POURED:
            return [effect]
        state, source = self._rollout.state, self._household.vessel(self._rollout, effect.subject)
        if not (contents := state.borne(source, IN)):
            raise NoAnswerError(f"nothing is known to be in {name_of(state, source)}", Cause.NOT_LOOKED_FOR)
        return [Clause(Form.FACT, each, IN, effect.object) for each in contents]

    def _undone(self, earlier: Clause, later: Option) -> bool:
        self._simulator.check_time()
        set_down = {
            clause.subject for clause in later if clause.holds and clause.word in (NEAR, *OPPOSITE_WAYS)
        }
        if earlier.word == HOLDING and earlier.holds and earlier.object in set_down:
            return True
        return any(clash(earlier, each, self._simulator) for each in later)


def _state_named(phrase: NounPhrase) -> str | None:
    """ "Closed", for "the closed box"."""
    return str(phrase.things.args[1]) if phrase.things.op == "in_state" else None


def _placed(thing: str, relation: str, anchor: str, holds: bool) -> Clause:
    subject, other = (anchor, thing) if relation == HOLDING else (thing, anchor)
    return Clause(Form.FACT, subject, relation, other, holds)


def link_of(clause: Clause, simulator: Simulator) -> tuple[str, str] | None:
    """The thing and what carries it, if the clause wants one on, in or held by the other."""
    if clause.form is not Form.FACT or not clause.object or not clause.holds:
        return None
    if clause.word == HOLDING:
        return clause.object, clause.subject
    in_thing = clause.word == IN and not simulator.traits.is_place(simulator.present.state, clause.object)
    return (clause.subject, clause.object) if clause.word == ON or in_thing else None


def clash(one: Clause, other: Clause, simulator: Simulator) -> bool:
    """Whether the two can plainly not hold together."""
    if one == other.denied():
        return True
    if one == other or not (one.holds and other.holds):
        return False
    if (first := link_of(one, simulator)) and (second := link_of(other, simulator)):
        return first[0] == second[0] or first == second[::-1]
    if (one.form, one.subject, one.object) != (other.form, other.subject, other.object):
        return False
    opposites = OPPOSITE_WAYS if one.object else simulator.library.opposites
    return one.word == (other.word if one.form is Form.ATTRIBUTE else opposites.get(other.word))
