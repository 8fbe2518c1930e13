"""Writing down the procedure that a good run shows."""

from contextlib import suppress

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.procedures.history import actions_of, as_an_order
from ns_reasoner_ros.procedures.occurrences import occurrences_of
from ns_reasoner_ros.procedures.procedure import MAX_STEPS, Procedure
from ns_reasoner_ros.procedures.reading import read_stages
from ns_reasoner_ros.reasoning.english import capitalised
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.program import call
from ns_reasoner_ros.reasoning.window import seconds


def learned_procedure(executor: Executor, lexicon: Lexicon, title: str) -> str:
    """A numbered list. What is doubtful, or has no words that find it again, is there as a comment."""
    context, actions = executor.context, actions_of(executor, call("anything"))
    if len(actions.rows) > MAX_STEPS:
        raise ReasonerError(f"There are over {MAX_STEPS} actions. Choose one run with --since and --until.")
    lines, count = [f"# {' '.join(title.split())}", ""], 0
    for row in actions.rows.tolist():
        # A camera often misses where a thing came from or went, so that would fail good runs.
        ways = (False,) if context.has_cameras else (True, False)
        texts = [" ".join(as_an_order(context, row, with_roles=way).split()) for way in ways]
        sureness = {text: _probability(text, row, executor, lexicon) for text in texts}
        text = next((text for text in texts if sureness[text] >= context.settings.min_confidence), None)
        if text:
            count += 1
            lines.append(f"{count}. {capitalised(text)}")
        else:
            lines.append(f"# Not sure, at {seconds(context.columns.start.item(row))}: {texts[-1]}")
    if not count:
        why = actions.doubt.reason if actions.doubt else "record a run in which things are plainly handled"
        raise ReasonerError(f"No action was seen surely enough to be a step; {why}.")
    return "\n".join(lines) + "\n"


def _probability(text: str, row: int, executor: Executor, lexicon: Lexicon) -> float:
    """How surely a check would find this fact by these words."""
    with suppress(ReasonerError):
        stages = read_stages(Procedure.parse(f"1. {text}"), lexicon, executor.context.budget).stages
        if len(stages) == 1 == len(stages[0]):
            return max(
                (found.p for found in occurrences_of(stages[0], executor) if found.row == row), default=0
            )
    return 0.0
