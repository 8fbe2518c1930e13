"""Saying which word stood in the way, and what would work."""

import re
from contextlib import suppress

from ns_reasoner_ros.language.chart import Chart
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.references import resolved
from ns_reasoner_ros.language.rephrasing import QUESTION_OPENERS
from ns_reasoner_ros.language.tagging import is_known, is_manner
from ns_reasoner_ros.language.tokens import STOP, tokens_in
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.values import NotUnderstoodError

_STEP_EXAMPLE = 'try something like "put the cup in the box"'


def fault_in_question(text: str, chart: Chart, lexicon: Lexicon, budget: Budget) -> NotUnderstoodError:
    """Blames the first unknown word up to where the parser stopped, or else the word there."""
    words, pauses = chart.text.words, chart.text.pauses
    for at, pause in pauses.items():
        if pause == STOP and words[at] in QUESTION_OPENERS and at in chart.starting("Sentence", 0):
            return NotUnderstoodError("those are two questions; ask one at a time", is_final=True)
    unknown = [word for word in words[: chart.reached + 1] if not is_known(word, lexicon.phrases)]
    if not unknown and chart.reached >= len(words):
        return NotUnderstoodError(
            f'the question stops short at "{words[-1]}"' if words else "the question has no words"
        )
    for word in unknown:
        if shorter := _without(word, text, lexicon, budget):
            remedy = f'try "{shorter}"' if is_manner(word) else "say it in other words"
            return NotUnderstoodError(f'I cannot place the word "{word}"; {remedy}')
    return NotUnderstoodError(
        f'I cannot place the word "{(unknown or words[chart.reached :])[0]}"; say it in other words'
    )


def _without(word: str, text: str, lexicon: Lexicon, budget: Budget) -> str | None:
    """The text as it was typed, less one word, if it then has a meaning."""
    shorter = " ".join(re.sub(rf"\s*\b{re.escape(word)}\b", "", text, flags=re.IGNORECASE).split())
    match = Chart(lexicon.tagged(tokens_in(shorter, lexicon.ids)), budget).whole("Sentence")
    with suppress(NotUnderstoodError):
        return shorter if match and resolved(match.meaning()) else None
    return None


def fault_in_steps(chart: Chart, lexicon: Lexicon) -> NotUnderstoodError:
    """Blames the first unknown word, or else the one where the parser stopped."""
    remedy = _STEP_EXAMPLE
    if not any(
        category.startswith("$verb") and category != "$verb the"
        for tags in chart.text.tags
        for category in tags
    ):
        remedy += ", add the action to effects.actions_file, or teach it with `ns-reasoner train effects`"
    return _fault(chart, lexicon, remedy)


def fault_in_instruction(chart: Chart, lexicon: Lexicon) -> NotUnderstoodError:
    """The same for a line of a procedure."""
    return _fault(chart, lexicon, f"{_STEP_EXAMPLE}, or start the line with # if it is no step")


def _fault(chart: Chart, lexicon: Lexicon, remedy: str) -> NotUnderstoodError:
    words = chart.text.words
    known = lexicon.other_words(words)
    unknown = [word for word in words if word not in known and not is_known(word, lexicon.phrases)]
    if blamed := unknown or words[chart.reached :]:
        return NotUnderstoodError(f'I cannot place the word "{blamed[0]}"; {remedy}')
    return NotUnderstoodError(
        f'it stops short at "{words[-1]}"; {remedy}' if words else f"it has no words; {remedy}"
    )
