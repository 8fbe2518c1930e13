"""One request's work: following some steps from the present, and saying what they change."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ns_reasoner_ros.effects.action_wordings import wordings_of
from ns_reasoner_ros.effects.branching import first_that_fits
from ns_reasoner_ros.effects.differences import assuming, changes_in_words, difference_of
from ns_reasoner_ros.effects.interpreter import Interpreter
from ns_reasoner_ros.effects.models import load_library
from ns_reasoner_ros.effects.present import Present
from ns_reasoner_ros.effects.referring import Referrer
from ns_reasoner_ros.effects.results import (
    Action,
    LearnedEffects,
    PredictedState,
    Prediction,
    RefusalError,
    Rollout,
    Verdict,
    verdict_on,
)
from ns_reasoner_ros.effects.settings import EffectSettings
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.supposed import supposed
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.meanings import NounPhrase
from ns_reasoner_ros.language.parse import Expected, parse
from ns_reasoner_ros.language.requests import MAX_QUESTION_LENGTH
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError
from ns_reasoner_ros.reasoning.window import Window
from ns_reasoner_ros.world.parts import told_part
from ns_reasoner_ros.world.snapshot import Snapshot

MAX_STEPS = 100
MAX_TEXT_LENGTH = 4 * MAX_QUESTION_LENGTH
"""Room for the longest plan, joined."""


class Predictor:
    """Takes steps at the end of `window`. Raises `ReasonerError` for a bad file of actions."""

    def __init__(
        self,
        snapshot: Snapshot,
        window: Window,
        budget: Budget,
        settings: EffectSettings,
        learned: LearnedEffects | None = None,
    ) -> None:
        self.settings, self.budget = settings, budget
        with budget.paused():
            self.library = load_library(settings.actions_file)
            forms = tuple(learned.forms) if learned else ()
            self._wordings = wordings_of(
                self.library, forms, learned_only=bool(forms) and settings.learned_only
            )
        if (
            snapshot.told
            and snapshot.coverage.cameras
            and window.present_doubt
            and window.present_doubt.total
        ):
            # What was told does not wait for a camera.
            snapshot = told_part(snapshot).snapshot()
            window = replace(window, coverage=snapshot.coverage)
        self.present = Present(Context(snapshot, window, budget, None))
        self.simulator = Simulator(self.present, self.library, settings.hands)
        self._interpreter = Interpreter(self.simulator, learned)

    def lexicon(self, rollout: Rollout | None = None) -> Lexicon:
        """With the words of the state after those steps, which may have added a thing or a colour."""
        snapshot = supposed(self.present, rollout or self.simulator.begin(), self.library)
        return Lexicon.of(snapshot, self._wordings)

    def one(self, rollout: Rollout, phrase: NounPhrase) -> str:
        """The id of the one entity that the phrase means."""
        choices = Referrer(self.simulator, rollout).choices(phrase)
        if choices.undecided or len(choices.groups[0]) != 1:
            raise NoAnswerError.ambiguous(choices.undecided or "that is not one thing; ask about one")
        return choices.groups[0][0]

    def follow(self, steps: str | Sequence[Action], rollout: Rollout | None = None) -> list[Rollout]:
        """Several rollouts, if the words leave a choice. Raises `NoAnswerError` if there is none."""
        rollout = rollout or self.simulator.begin()
        if isinstance(steps, str):
            if len(steps) > MAX_TEXT_LENGTH:
                raise NotUnderstoodError(f"it is over {MAX_TEXT_LENGTH} characters long; give it in parts")
            readings = parse(steps, self.lexicon(rollout), self.budget, Expected.STEPS)
            return first_that_fits(readings, partial(self._interpreter.follow, rollout))
        if not 0 < len(steps) <= MAX_STEPS:
            raise NotUnderstoodError(f"give between 1 and {MAX_STEPS} steps")
        if (blind := self.present.context.window.present_doubt) and blind.total:
            raise NoAnswerError(blind.reason, blind.cause)
        for action in steps:
            rollout = (
                self.simulator.step(rollout, action)
                if action.verb
                else _the_one(self.follow(action.text, rollout))
            )
        return [rollout]

    def predict(self, steps: str | Sequence[Action]) -> tuple[Prediction, list[Rollout]]:
        """With no rollouts if the steps cannot be taken. The prediction then shows those that can."""
        try:
            rollouts = self.follow(steps)
            return self._prediction(_the_one(rollouts)), rollouts
        except NoAnswerError as error:
            so_far = Prediction(Verdict.UNKNOWN, "")
            if isinstance(error, RefusalError):
                so_far = replace(self._prediction(error.rollout or self.simulator.begin()), unmet=error.unmet)
            return replace(
                so_far, status=verdict_on(error), reason=sentence(error.reason), cause=error.cause
            ), []

    def _prediction(self, rollout: Rollout) -> Prediction:
        difference = difference_of(self.present.state, rollout)
        reason = changes_in_words(self.simulator, rollout, difference)
        return Prediction(
            Verdict.OK,
            sentence(f"{reason} ({assuming(rollout)})" if rollout.assumptions else reason),
            round(rollout.confidence, 4),
            rollout.method,
            rollout.steps,
            PredictedState(rollout.state),
            *difference,
            rollout.assumptions,
            as_of=self.present.as_of,
        )


def _the_one(rollouts: list[Rollout]) -> Rollout:
    """Any cup will do for "a cup", but not for "the cup"."""
    if len(rollouts) > 1 and (undecided := next((each.undecided for each in rollouts if each.undecided), "")):
        raise NoAnswerError.ambiguous(undecided)
    return rollouts[0]
