"""A statement's clauses, one after another, as changes to a draft."""

from dataclasses import dataclass, replace
from itertools import product

from ns_reasoner_ros.effects.branching import first_that_fits
from ns_reasoner_ros.effects.edits import features_in
from ns_reasoner_ros.effects.features import Features, features_of
from ns_reasoner_ros.effects.models import ORIGIN, Clause, Form, Library
from ns_reasoner_ros.effects.results import Action, RefusalError
from ns_reasoner_ros.effects.state import AT, HOLDING, IN, NEAR, ON, Atom
from ns_reasoner_ros.effects.statements.draft import INSTANT_SEC, Draft
from ns_reasoner_ros.effects.statements.mood import (
    EXAMPLE,
    check_not_a_question,
    check_stated,
    is_a_deed,
    own_words,
)
from ns_reasoner_ros.effects.statements.referents import Ask, Referents, is_another
from ns_reasoner_ros.effects.statements.words import DEED, NAMING, STATE_AFTER, lexicon_for, names_in
from ns_reasoner_ros.effects.supposed import action_fact
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.meanings import NounPhrase
from ns_reasoner_ros.language.parse import Expected, parse
from ns_reasoner_ros.language.readings import ACTOR, EDIT, Command, Reading, Steps
from ns_reasoner_ros.language.requests import MAX_QUESTION_LENGTH
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.reasoning.answer import Answer
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.inflection import base_form, participle, plural
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.reasoning.program import call
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError
from ns_reasoner_ros.reasoning.words import EMPTY, RIVAL_STATES, THING, main_word
from ns_reasoner_ros.world.facts import PERSON, ROBOT, Fact, FactKind
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.telling import Telling

MAX_NEW = 20
"""Things of one kind, in one clause."""

_TIMEOUT_SEC = 10.0
_POSTURES = {"sit": "sit down", "lie": "lie down", "stand": "stand up", "exit": "leave"}
_OWN_VERBS = ("drop", "throw", "steal", "enter")
"""They have another action's effect, but to drop a cup is not to put it down."""
_POSED = {"sit": "sitting on", "lie": "lying on"}


@dataclass(frozen=True, slots=True)
class Statement:
    """What to tell the memory, and each change in words. Both are empty if the memory agrees already."""

    telling: Telling
    changes: tuple[str, ...]


def read_statement(text: str, snapshot: Snapshot, now: float, ask: Ask, library: Library) -> Statement:
    """What English says is so, or was just done, at the stamp `now`. It may raise `ReasonerError`."""
    try:
        if not text.strip() or len(text) > MAX_QUESTION_LENGTH:
            raise NotUnderstoodError(f"it is empty, or over {MAX_QUESTION_LENGTH} characters long; {EXAMPLE}")
        check_not_a_question(text)
        lexicon, budget = lexicon_for(text, snapshot, library), Budget(_TIMEOUT_SEC)
        names = names_in(text, Lexicon.of(snapshot).phrases)

        def ask_untimed(program: str) -> Answer:
            with budget.paused():
                return ask(program)

        def follow(reading: Reading[Steps]) -> Statement:
            check_stated(text, reading)
            draft = Draft(snapshot, library, budget)
            clauses = _Clauses(draft, Referents(draft, ask_untimed, names, words_in(text)[0]), library)
            for place, command in enumerate(reading.meaning, 1 - len(reading.meaning)):
                draft.begin_clause(now + 2 * INSTANT_SEC * place)
                clauses.take(command)
            return Statement(draft.telling(), tuple(draft.lines))

        return first_that_fits(_readings(text, lexicon, budget), follow)
    except NoAnswerError as error:
        raise ReasonerError(f"Nothing was stored. {sentence(error.reason)}") from error


def _readings(text: str, lexicon: Lexicon, budget: Budget) -> list[Reading[Steps]]:
    try:
        return list(parse(text, lexicon, budget, Expected.STEPS))
    except NotUnderstoodError as error:
        # The grammar's own example is an order.
        fault, example, _ = error.reason.partition("; try something like")
        raise NotUnderstoodError(f"{fault}; {EXAMPLE}" if example else fault) from error


def _features_stated(command: Command) -> Features:
    features, words = features_in(command), command.text.split()
    for place, placing in enumerate(features.placings):
        if placing.relation == HOLDING and not all(each.may_be_someone for each in placing.anchors):
            raise NotUnderstoodError(
                f'only a person or a robot holds a thing; say "on" or "in" for "{command.text}"'
            )
        # The grammar keeps a posture only where it knows the subject.
        posed = [word for word in _POSED.values() if word.split()[0] in words]
        if posed and placing.relation == ON and command.slots[THING].may_have_a_posture:
            features.placings[place] = placing._replace(relation=posed[0])
    return features


class _Clauses:
    def __init__(self, draft: Draft, referents: Referents, library: Library) -> None:
        self._draft, self._referents, self._library = draft, referents, library

    def take(self, command: Command) -> None:
        if is_a_deed(command):
            mentioned = self._deed(command)
        elif command.verb == f"{EDIT}add":
            mentioned = [self._there_is(command.slots[THING])]
        elif command.verb == NAMING:
            mentioned = [self._meant(command.slots[THING])]
            self._apply(mentioned[0], Features(name=command.slots["name"]))
        else:
            mentioned = [self._how_it_is(command.slots[THING], _features_stated(command))]
        self._referents.mentioned = mentioned

    def _meant(self, phrase: NounPhrase, *, acts: bool = False) -> tuple[str, ...]:
        return self._referents.meant(phrase, self._make, acts=acts)

    def _make(self, features: Features) -> str:
        if features.gone or not all(holds for *_, holds in features.attributes):
            raise NotUnderstoodError("it says what a new thing is not; say what it is")
        name = features.name and self._referents.spelt(features.name)
        attributes = {key: True if value == "yes" else value for key, value, _ in features.attributes}
        entity_id = self._draft.add(features.label or THING, name, attributes)
        self._apply((entity_id,), replace(features, label=None, name=None, attributes=[]))
        return entity_id

    def _there_is(self, phrase: NounPhrase) -> tuple[str, ...]:
        if phrase.conjunction:
            raise NotUnderstoodError('give each thing a "there is" of its own')
        features = features_of(phrase.things)
        if phrase.quantifier == "no":
            if not features.placings:
                raise NotUnderstoodError('say where there is none, or that "it is gone"')
            self._apply(self._referents.there(phrase), Features(placings=features.placings).denied())
            return ()
        count = 1 if phrase.count is None else phrase.count
        if phrase.quantifier not in ("", "equal") or not 0 < count <= MAX_NEW:
            raise NotUnderstoodError(f"say how many there are, from 1 to {MAX_NEW}")
        if features.name and (
            known := self._referents.known(NounPhrase(call("named", features.name), definite=True))
        ):
            self._draft.arrive(known[0])
            self._apply(known, replace(features, label=None, name=None))
            return known
        if not features.label or (phrase.definite and not features.name):
            raise NotUnderstoodError('say what there is, such as "there is a key in the drawer"')
        found = () if is_another(phrase) else self._referents.there(phrase)
        if phrase.plural and phrase.count is None:
            features.label = plural(features.label)
        return (*found, *(self._make(features) for _ in range(count - len(found))))

    def _how_it_is(self, phrase: NounPhrase, features: Features) -> tuple[str, ...]:
        if phrase.quantifier == "no":
            things, features = self._referents.there(phrase), features.denied()
        elif not (features.states or features.attributes or features.label or features.name) and not any(
            placing.holds for placing in features.placings
        ):
            things = self._referents.known(phrase)  # A denial brings nothing into being.
        else:
            things = self._meant(phrase)
        self._apply(things, features)
        return things

    def _apply(self, things: tuple[str, ...], features: Features) -> None:
        if features.likenesses:
            raise NotUnderstoodError("say what it is, and not what it is the same as")
        for thing in things:
            self._describe(thing, features, is_one=len(things) == 1)
            for state, holds in features.states:
                for load in self._draft.loads(thing) if state == EMPTY and holds else ():
                    self._state(load, holds=False)
                self._state(Atom(thing, state), holds=holds)
            for relation, phrases, holds in features.placings:
                for anchor in self._anchors(relation, phrases, holds=holds):
                    ends = (anchor, thing) if relation == HOLDING else (thing, anchor)
                    self._state(Atom(ends[0], relation, ends[1]), holds=holds)
            if features.gone:
                self._draft.remove(thing)

    def _anchors(self, relation: str, phrases: tuple[NounPhrase, ...], *, holds: bool) -> list[str]:
        if not holds:
            finders = (self._referents.known if each.definite else self._referents.there for each in phrases)
            return [found for find, each in zip(finders, phrases, strict=True) for found in find(each)]
        anchors = [found for each in phrases for found in self._meant(each, acts=relation == HOLDING)]
        if len(anchors) > 1:
            raise NotUnderstoodError("that gives several places at once; name one")
        return anchors

    def _state(self, atom: Atom, *, holds: bool) -> None:
        if holds:
            self._draft.affirm(atom)
        else:
            self._draft.check_unseen(atom)
            self._draft.deny(atom)

    def _describe(self, thing: str, features: Features, *, is_one: bool) -> None:
        draft = self._draft
        for key, value, holds in features.attributes:
            if not holds:
                raise NotUnderstoodError(
                    f'say what it is instead of "not {key if value == "yes" else value}"'
                )
            draft.describe(thing, key, value)
        if features.name:
            bearers = self._referents.known(NounPhrase(call("named", features.name), definite=True))
            if not is_one or features.name.startswith(BY_ID):
                raise NotUnderstoodError("a name is for one person or thing")
            if thing not in bearers and set(bearers) & draft.simulator().present.state.entities.keys():
                raise RefusalError(
                    f"another is called {self._referents.spelt(features.name)}; choose another name"
                )
            draft.describe(thing, "name", self._referents.spelt(features.name))
        label = draft.entity(thing).label
        if features.label and not is_a(label, features.label):
            if label in (PERSON, ROBOT):  # Forgetting and erasing know a person by that label.
                raise RefusalError(f'a {label} keeps the label "{label}"; give a name instead')
            draft.describe(thing, "label", features.label)

    def _deed(self, command: Command) -> list[tuple[str, ...]]:
        if not command.slots[ACTOR].may_be_someone:
            raise NotUnderstoodError(f'"{command.text}" does not say who did it; {EXAMPLE}')
        slots = {slot: self._meant(phrase, acts=slot == ACTOR) for slot, phrase in command.slots.items()}
        for chosen in product(*slots.values()):
            if len(set(chosen)) < len(chosen):
                raise NotUnderstoodError(f'in "{command.text}" one plays two parts')
            self._one_deed(command, dict(zip(slots, chosen, strict=True)))
        return [group for slot, group in slots.items() if slot != ORIGIN]

    def _one_deed(self, command: Command, ids: dict[str, str]) -> None:
        """What a deed needs is never stored, and what it brings about by its definition is."""
        draft, verb, actor = self._draft, command.verb, ids[ACTOR]
        if model := self._library.actions.get(verb):
            action = Action(verb, tuple(ids[slot] for slot in model.participants), actor)
            deed = action_fact(action, self._library, draft.time)
            said = (base_form(word) for word in own_words(command))
            deed = replace(
                deed, predicate=next((word for word in said if word in _OWN_VERBS), deed.predicate)
            )
            draft.record(
                replace(deed, roles={**deed.roles, ORIGIN: (ids[ORIGIN],)}) if ORIGIN in ids else deed
            )
            for effect in sorted(model.effects, key=lambda effect: effect.holds):
                self._bring_about(effect.of(ids))
            return
        verb, other = verb.removeprefix(EDIT).removeprefix(DEED), ids.get(THING) or ids.get("other")
        if verb in _POSED and other:
            draft.record(Fact("", FactKind.ACTION, actor, _POSTURES[verb], roles={ON: (other,)}))
            draft.affirm(Atom(actor, _POSED[verb], other))
            return
        verb = _POSTURES.get(verb, verb)
        if main_word("verbs", verb) == "leave" and other and not self._is_a_room(other):
            raise NotUnderstoodError(f"say where {draft.name(other)} is")
        draft.record(Fact("", FactKind.ACTION, actor, verb, other))
        match main_word("verbs", verb):
            case "stand up":
                draft.rise(actor)
            case "leave" if other:
                draft.deny(Atom(actor, IN, other))
            case "leave":
                draft.remove(actor)
            case "enter":
                draft.arrive(actor)
            case done if other and done in STATE_AFTER:
                self._apply((other,), Features(states=[(STATE_AFTER[done], True)]))
            case _ if other and participle(verb) in {*self._library.opposites}.union(*RIVAL_STATES):
                draft.affirm(Atom(other, participle(verb)))  # "Locked", "broken".

    def _is_a_room(self, entity_id: str) -> bool:
        simulator = self._draft.simulator()
        state = simulator.present.state
        return entity_id in state.entities and simulator.traits.is_place(state, entity_id)

    def _bring_about(self, effect: Clause) -> None:
        draft, (form, subject, word, other, holds, value) = self._draft, effect
        if form is Form.GONE:
            draft.remove(subject, despite_camera=True)
        elif form is Form.ATTRIBUTE:
            draft.describe(subject, word, value)
        elif form is Form.POURED:
            for load in draft.loads(subject):
                draft.affirm(load._replace(object=other))
        elif not holds:
            draft.deny(Atom(subject, word, other))
        elif word == AT and other:
            draft.affirm(Atom(subject, IN if self._is_a_room(other) else NEAR, other))
        else:
            draft.affirm(Atom(subject, word, other))
