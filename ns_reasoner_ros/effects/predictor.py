"""One request's work: following some steps from the present, and saying what they change."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path

from ns_reasoner_ros.effects.interpreter import Interpreter
from ns_reasoner_ros.effects.models import Clause, Form, Library, load_library
from ns_reasoner_ros.effects.naming import condition_of, name_of
from ns_reasoner_ros.effects.present import Present
from ns_reasoner_ros.effects.referring import Referrer
from ns_reasoner_ros.effects.results import (
    Action,
    LearnedEffects,
    PredictedState,
    Prediction,
    Rollout,
    Verdict,
    not_understood,
)
from ns_reasoner_ros.effects.settings import EffectSettings
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import Atom, State, state_said
from ns_reasoner_ros.effects.supposed import supposed
from ns_reasoner_ros.effects.wording.sentences import Passage
from ns_reasoner_ros.effects.wording.wordings import wordings_of
from ns_reasoner_ros.language.asking import MAX_QUESTION_LENGTH
from ns_reasoner_ros.language.lexicon import general_lexicon
from ns_reasoner_ros.language.routes import asks_for_route
from ns_reasoner_ros.reasoning.answer import SUPPOSED, Method, Question, Status
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.program import ProgramError
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.world.entity_table import spell
from ns_reasoner_ros.world.facts import PRESENT, Entity, Fact
from ns_reasoner_ros.world.parts import told_part
from ns_reasoner_ros.world.snapshot import Snapshot

MAX_STEPS = 100
MAX_TEXT_LENGTH = 4 * MAX_QUESTION_LENGTH
"""Room for the longest plan, joined."""

_CHANGES_IN_A_REASON = 6


@lru_cache(maxsize=2)
def _learned(folder: str) -> LearnedEffects:
    from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
    from ns_reasoner_ros.learned.dear.predictor import LearnedEffects as Model

    return Model(Path(folder).expanduser() if folder else SHIPPED_DIR)


def prepare(effects: EffectSettings) -> tuple[Library, LearnedEffects | None]:
    """Load all that requests need, before their time runs. Raises `ReasonerError` for a bad file."""
    library = load_library(effects.actions_file)
    general_lexicon()
    wordings_of(library)
    return library, _learned(effects.trained_model) if effects.trained_model or effects.learned_only else None


class Predictor:
    """`request` gives the window at whose end the steps are taken, and the time allowed."""

    def __init__(
        self, snapshot: Snapshot, request: Question, effects: EffectSettings, answers: AnswerSettings
    ) -> None:
        self.settings = effects
        self.library, self._model = prepare(effects)
        self.budget = Budget(request.timeout_sec or answers.timeout_sec)
        window = window_for(snapshot, request, answers)
        if (
            snapshot.told
            and snapshot.coverage.cameras
            and window.present_doubt
            and window.present_doubt.total
        ):
            # What was told does not wait for a camera.
            snapshot = told_part(snapshot).snapshot()
            window = replace(window, coverage=snapshot.coverage)
        self.present = Present(Context(snapshot, window, self.budget, None))
        self.simulator = Simulator(self.present, self.library, effects.hands)
        self._interpreter = Interpreter(self.simulator)

    def passage(self, text: str, rollout: Rollout | None = None) -> Passage:
        if len(text) > MAX_TEXT_LENGTH:
            raise not_understood(f"it is over {MAX_TEXT_LENGTH} characters long; give it in parts")
        snapshot = supposed(self.present, rollout, self.library) if rollout else self.present.context.snapshot
        return Passage(text, snapshot, self.library, self.budget)

    def is_about_a_route(self, text: str) -> bool:
        context = self.present.context
        return asks_for_route(text, context.snapshot, context.budget)

    def one(self, rollout: Rollout, text: str) -> str:
        phrase = self.passage(text, rollout).phrase("Np")
        if phrase is None:
            raise not_understood(f'I cannot read "{text}" as a person or a thing')
        choices = Referrer(self.simulator, rollout).choices(phrase)
        if choices.undecided or len(choices.groups[0]) != 1:
            raise NoAnswerError.ambiguous(choices.undecided or f'"{text}" is not one thing; ask about one')
        return choices.groups[0][0]

    def follow(self, steps: str | Sequence[Action], rollout: Rollout | None = None) -> list[Rollout]:
        """Several rollouts, if the words leave a choice. Raises `NoAnswerError` if there is none."""
        rollout = rollout or self.simulator.begin()
        if isinstance(steps, str):
            return self._follow_text(steps, rollout)
        if not 0 < len(steps) <= MAX_STEPS:
            raise not_understood(f"give between 1 and {MAX_STEPS} steps")
        if (blind := self.present.context.window.present_doubt) and blind.total:
            raise NoAnswerError(blind.reason, blind.cause)
        for action in steps:
            if action.verb:
                rollout = self.simulator.step(rollout, action)
            else:
                rollout = the_one(self._follow_text(action.text, rollout))
        return [rollout]

    def _follow_text(self, text: str, rollout: Rollout) -> list[Rollout]:
        passage = self.passage(text, rollout)
        try:
            if not self.settings.learned_only:
                return self._interpreter.follow(passage.readings(), rollout)
        except (ProgramError, RecursionError) as error:
            raise not_understood("it is nested too deeply; give it in parts") from error
        except NoAnswerError as error:
            if self._model is None or error.status is not Status.NOT_UNDERSTOOD:
                raise
        sentences = passage.sentences()
        if len(sentences) == 1:
            return [self._learned_step(sentences[0], rollout)]
        return self.follow([Action("", text=each) for each in sentences], rollout)

    def _learned_step(self, text: str, rollout: Rollout) -> Rollout:
        from ns_reasoner_ros.learned.dear.steps import AbstainError

        assert self._model is not None
        try:
            after, confidence = self._model.predict(rollout.state, text, self.present.robot)
        except AbstainError as error:
            reason = str(error).removesuffix(".")
            raise NoAnswerError.ambiguous(reason) if error.is_ambiguity else not_understood(reason) from error
        steps = (*rollout.steps, Action("", actor=self.present.robot, text=sentence(text)))
        return replace(
            rollout,
            state=after,
            steps=steps,
            confidence=rollout.confidence * confidence,
            method=Method.LEARNED,
        )

    def prediction(self, rollout: Rollout) -> Prediction:
        before, after = self.present.state, rollout.state
        added, removed = self._difference(after, before, rollout), self._difference(before, after, rollout)
        changed = [
            it
            for key, it in after.entities.items()
            if (it is not (old := before.entities.get(key, it)) and it != old)
            or (key in before.sightings and after.sightings.get(key) is not before.sightings[key])
        ]
        reason = self._told(rollout, added, removed, changed)
        if rollout.assumptions:
            reason += f" ({assuming(rollout)})"
        confidence = round(rollout.confidence, 4)
        return Prediction(
            Verdict.OK,
            sentence(reason),
            confidence,
            rollout.method,
            rollout.steps,
            PredictedState(after),
            added,
            removed,
            tuple(changed),
            rollout.assumptions,
            as_of=self.present.as_of,
        )

    def fate(self, rollout: Rollout, thing: str) -> str:
        """The changes that concern one thing, including that it goes along with what carries it."""
        before, after, whole = self.present.state, rollout.state, self.prediction(rollout)
        added, removed = (
            [it for it in facts if thing in (it.subject, it.object)] for facts in (whole.added, whole.removed)
        )
        if not added and not removed:
            for carrier in before.beneath(thing):
                if before.carriers.get(carrier) != after.carriers.get(carrier):
                    return f"{name_of(before, thing)} would move with {name_of(before, carrier)}"
        return self._told(rollout, added, removed, [it for it in whole.changed if it.id == thing])

    def _difference(self, one: State, other: State, rollout: Rollout) -> tuple[Fact, ...]:
        assumed = {Atom(it.condition.subject, it.condition.predicate) for it in rollout.assumptions}
        source = SUPPOSED if one is rollout.state else None
        there = [Atom(key, PRESENT).as_fact(1.0, source) for key in one.entities if key not in other.entities]
        fresh = () if one.facts is other.facts else filterfalse(other.facts.__contains__, one.facts)
        atoms = (atom for atom in fresh if atom not in assumed)
        return (*there, *(atom.as_fact(one.facts[atom], source) for atom in atoms))

    def _told(
        self, rollout: Rollout, added: Sequence[Fact], removed: Sequence[Fact], changed: list[Entity]
    ) -> str:
        before, after = self.present.state, rollout.state
        gone = before.entities.keys() - after.entities.keys()
        removed = [
            it for it in removed if it.predicate == PRESENT or gone.isdisjoint((it.subject, it.object))
        ]
        told = []
        for facts, state, holds in ((added, after, True), (removed, before, False)):
            for fact in facts[:_CHANGES_IN_A_REASON]:
                if fact.predicate == PRESENT:
                    told.append(f"{name_of(state, fact.subject)} would be {'there' if holds else 'gone'}")
                else:
                    clause = Clause(Form.FACT, fact.subject, fact.predicate, fact.object)
                    text = condition_of(clause, state, self.library).text
                    told.append(text.replace(" is ", " would be " if holds else " would no longer be ", 1))
        for entity in changed[:_CHANGES_IN_A_REASON]:
            old = before.entities[entity.id]
            new = [
                spell(value)
                for key, value in entity.attributes.items()
                if old.attributes.get(key) != value and not state_said(key.lower(), spell(value))
            ]
            new += [f"a {entity.label}"] * (entity.label != old.label)
            if new or not (added or removed):
                told.append(f"{name_of(before, entity.id)} would be {listed(new) or 'elsewhere'}")
        if len(told) > _CHANGES_IN_A_REASON:
            return ", ".join(told[:_CHANGES_IN_A_REASON]) + ", among other changes"
        return listed(told) or "nothing would change"


def the_one(rollouts: list[Rollout]) -> Rollout:
    """Any cup will do for "a cup", but not for "the cup"."""
    if len(rollouts) > 1 and (undecided := next((it.undecided for it in rollouts if it.undecided), "")):
        raise NoAnswerError.ambiguous(undecided)
    return rollouts[0]


def assuming(rollout: Rollout) -> str:
    told = [it.condition.text for it in rollout.assumptions]
    more = ", among others" if len(told) > _CHANGES_IN_A_REASON else ""
    return f"assuming that {listed(told[:_CHANGES_IN_A_REASON])}{more}"
