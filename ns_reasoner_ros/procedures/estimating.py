"""What someone will do next, going by what followed before and by what can be done now."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from ns_reasoner_ros.effects.predictor import Predictor
from ns_reasoner_ros.effects.results import Action
from ns_reasoner_ros.procedures.history import actions_of, verb_of
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Evidence, Method, Status
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.narration import fact_text, tell
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import Events, NoAnswerError
from ns_reasoner_ros.reasoning.words import main_word

_LATEST = 2000
_LONGEST_PAUSE_SEC = 600.0
"""What comes after a longer pause did not follow from what came before it."""
_SHOWN = 3


class _Deed(NamedTuple):
    row: int
    doer: int
    verb: str
    thing: int
    label: str
    p: float
    start: float


def estimate_next(executor: Executor, who: Program, predictor: Predictor) -> Answer:
    """The commonest possible sequel of their last one or two actions, whoever did those before."""
    context = executor.context
    if (doubt := context.window.present_doubt) and doubt.total:
        raise NoAnswerError(doubt.reason, doubt.cause)
    own = _deeds(context, actions_of(executor, who))
    if not own or context.window.end - own[-1].start > _LONGEST_PAUSE_SEC:
        raise NoAnswerError("they have done nothing lately to go by", Cause.LOW_CONFIDENCE)
    last = own[-1]
    everyone = _deeds(context, actions_of(executor, call("anything")))
    stories = [[deed for deed in everyone if deed.doer == doer] for doer in {deed.doer for deed in everyone}]
    recent = [deed for deed in own if deed.doer == last.doer]
    answers = []
    for length, likeness in ((2, _same_deed), (1, _same_deed), (1, _same_verb)):
        sequels = [pair for story in stories for pair in _sequels(story, recent[-length:], likeness)]
        options = [(_like(context, before, after, last), after) for before, after in sequels]
        possible = {
            option for option in {option for option, _ in options} if _is_possible(predictor, option, last)
        }
        if options := [(option, after) for option, after in options if option in possible]:
            answers.append(_estimate(context, last, options))
    if not answers:
        reason = f"{tell(context, last.row)}, and nothing that could be done now has followed that before"
        raise NoAnswerError(reason, Cause.LOW_CONFIDENCE)
    # The closest likeness stands, unless it has been seen too seldom to be sure.
    return next(
        (found for found in answers if found.confidence >= context.settings.min_confidence), answers[0]
    )


def _deeds(context: Context, actions: Events) -> list[_Deed]:
    columns = (actions.rows, actions.subjects, actions.objects, actions.p, context.starts(actions.rows))
    return [
        _Deed(row, doer, verb_of(context, row), thing, context.word_for(thing) if thing else "", p, start)
        for row, doer, thing, p, start in zip(
            *(column[-_LATEST:].tolist() for column in columns), strict=True
        )
    ]


def _same_deed(deed: _Deed) -> Hashable:
    return deed.verb, deed.label


def _same_verb(deed: _Deed) -> Hashable:
    return deed.verb


def _sequels(
    story: list[_Deed], recent: list[_Deed], likeness: Callable[[_Deed], Hashable]
) -> list[tuple[_Deed, _Deed]]:
    """Each deed that came right after some like the recent ones, with the last of those."""
    wanted, keys = list(map(likeness, recent)), list(map(likeness, story))
    return [
        (story[at - 1], story[at])
        for at in range(len(wanted), len(story))
        if keys[at - len(wanted) : at] == wanted
        and story[at].start - story[at - 1].start <= _LONGEST_PAUSE_SEC
    ]


def _like(context: Context, before: _Deed, after: _Deed, last: _Deed) -> tuple[str, str]:
    """The sequel's verb and label. What was done to the same thing would be done to the present one."""
    return after.verb, last.label if after.thing and after.thing == before.thing else after.label


def _is_possible(predictor: Predictor, option: tuple[str, str], last: _Deed) -> bool:
    """An action that has no model is not ruled out."""
    (verb, label), context = option, predictor.present.context
    models = predictor.library.actions.values()
    model = next(
        (model for model in models if main_word("verbs", model.verb) == main_word("verbs", verb)), None
    )
    doer = context.entity(last.doer).id if last.doer else ""
    state = predictor.present.state
    if not model or len(model.participants) != 1 or doer not in state.entities:
        return True
    for thing in state.by_label.get(label, ()):
        try:
            predictor.follow([Action(model.verb, (thing.id,), doer)])
        except NoAnswerError as error:
            if error.cause is Cause.IMPOSSIBLE:
                continue
        return True
    return False


def _estimate(context: Context, last: _Deed, options: list[tuple[tuple[str, str], _Deed]]) -> Answer:
    (best, count), *_ = Counter(option for option, _ in options).most_common(1)
    text = " ".join(filter(None, best))
    # One more case that goes otherwise is always allowed for.
    confidence = count / (len(options) + 1) * last.p
    rows = [*[deed.row for option, deed in options if option == best][-_SHOWN:], last.row]
    reason = (
        f'This is an estimate: {tell(context, last.row)}, and "{text}" followed the like of that '
        f"{count} of {len(options)} times, leaving out what cannot be done now."
    )
    evidence = tuple(Evidence(fact_text(context, row), context.fact(row)) for row in dict.fromkeys(rows))
    return Answer(
        Status.ANSWERED, reason, text, round(confidence, 4), evidence=evidence, method=Method.ESTIMATED
    )
