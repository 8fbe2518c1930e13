"""Makes the model file: of scene edits from a seed, or of a site's actions from its pairs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.model_file import model_bytes
from ns_reasoner_ros.learned.dear.graphs import Scope, Vocabulary, fixed_inputs
from ns_reasoner_ros.learned.dear.predictor import EffectCard
from ns_reasoner_ros.learned.dear.training.examples import Example, Pair, example_of, vocabulary_of
from ns_reasoner_ros.learned.dear.training.network import EffectReasoner
from ns_reasoner_ros.learned.dear.training.scene_edits import edit_pairs
from ns_reasoner_ros.learned.dear.training.stages import Recipe, judge_examples, train_network
from ns_reasoner_ros.learned.training.export import to_onnx
from ns_reasoner_ros.learned.training.fitting import Progress

EDIT_PAIRS = 4000
EDIT_RECIPE = Recipe(difference_steps=600, text_steps=600)
TEACHING_STEPS = 100
"""Of each stage, for one verb."""
STEPS_FOR_EACH_FURTHER_VERB = 60


@dataclass(frozen=True)
class Report:
    """How a form fared on examples that the network under test had not seen."""

    right: int
    tried: int
    changes_anything: bool

    @property
    def reliability(self) -> float:
        """Laplace's rule: few examples never give certainty."""
        return round((self.right + 1) / (self.tried + 2), 3)


def pretrain(seed: int, progress: Progress, recipe: Recipe = EDIT_RECIPE) -> bytes:
    pairs = edit_pairs(f"train {seed}", EDIT_PAIRS)
    forms = {pair.step.form for pair in pairs}
    vocabulary = Vocabulary(scopes=dict.fromkeys(sorted(forms), Scope()))
    examples = [example_of(pair, vocabulary) for pair in pairs]
    kept_back = [
        example_of(it, vocabulary) for it in edit_pairs(f"check {seed}", EDIT_PAIRS) if it.step.form in forms
    ]
    network = train_network(examples, vocabulary, recipe, seed, progress)
    reports = _reports(examples, judge_examples(network, kept_back, vocabulary))
    return _export(network, examples[0], vocabulary, reports, seed, None)


def teach(
    actions: Sequence[Sequence[Pair]], seed: int, progress: Progress
) -> tuple[bytes, dict[str, Report]]:
    """Each action is one pair in each of its wordings. Those of a verb should be together in the list.

    Two more networks each learn half of the actions and are tried on the rest, to measure the confidence.
    """
    vocabulary = vocabulary_of(pair for wordings in actions for pair in wordings)
    verbs = {wordings[0].step.form for wordings in actions}
    steps = TEACHING_STEPS + STEPS_FOR_EACH_FURTHER_VERB * (len(verbs) - 1)
    # A frozen decoder would be told by the difference what it must here work out from the state.
    recipe = Recipe(steps, steps, trains_decoder=True)
    halves = [[example_of(pair, vocabulary) for it in actions[start::2] for pair in it] for start in range(2)]
    frame_id = _frame_of_moves(actions, vocabulary)
    verdicts: list[tuple[str, bool]] = []
    for learned, kept_back in (halves, halves[::-1]):
        verdicts += judge_examples(
            train_network(learned, vocabulary, recipe, seed, progress), kept_back, vocabulary
        )
    examples = halves[0] + halves[1]
    network, reports = (
        train_network(examples, vocabulary, recipe, seed, progress),
        _reports(examples, verdicts),
    )
    return _export(network, examples[0], vocabulary, reports, seed, frame_id), reports


def _frame_of_moves(actions: Sequence[Sequence[Pair]], vocabulary: Vocabulary) -> str | None:
    frames = {it.before.frame_id for it, *_ in actions if example_of(it, vocabulary).edit.offsets.any()}
    if len(frames) > 1:
        raise ReasonerError(
            "These memories move things in different frames of positions. Train on those of one frame."
        )
    return next(iter(frames), None)


def _reports(examples: Sequence[Example], verdicts: Iterable[tuple[str, bool]]) -> dict[str, Report]:
    counts = Counter(verdicts)
    changing = {it.form for it in examples if it.edit.node_flips.any() or it.edit.edge_flips.any()}
    return {
        form: Report(counts[form, True], counts[form, True] + counts[form, False], form in changing)
        for form in sorted({it.form for it in examples})
    }


def _export(
    network: EffectReasoner,
    sample: Example,
    vocabulary: Vocabulary,
    reports: dict[str, Report],
    seed: int,
    frame_id: str | None,
) -> bytes:
    arrays = fixed_inputs(sample.words, sample.graph.nodes, sample.graph.edges)
    graph = to_onnx(network, {name: torch.from_numpy(it) for name, it in arrays.items()}, network.OUTPUTS)
    forms = {form: report.reliability for form, report in reports.items()}
    return model_bytes(graph, EffectCard(seed=seed, vocabulary=vocabulary, forms=forms, frame_id=frame_id))
