"""`ns-reasoner train compare-effects`"""

from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, check_ready, stages


def compare_effects(
    output: Output,
    cases: Annotated[
        Path | None,
        typer.Argument(help='Cases with a "suppose". Those of the type two-step are scored apart.'),
    ] = None,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Train the model of scene edits whole and with parts left out, and score each beside the exact path."""
    from ns_reasoner_ros.effects.settings import EffectSettings
    from ns_reasoner_ros.evaluation.cases import by_recording, load_cases
    from ns_reasoner_ros.learned.dear.predictor import PART
    from ns_reasoner_ros.learned.training.model_folder import write_folder
    from ns_reasoner_ros.responding import Responder
    from ns_reasoner_ros.settings import Settings

    check_ready(output, [], force=force)
    from ns_reasoner_ros.learned.dear.training.comparison import RECIPES, score_effects
    from ns_reasoner_ros.learned.dear.training.models import pretrain

    for name in RECIPES:
        check_ready(output / name, [PART], force=force)
    groups = by_recording(load_cases(cases), cases.parent) if cases else {}

    def show(name: str, settings: EffectSettings) -> None:
        for kind, tally in score_effects(Responder(Settings(effects=settings)), groups).items():
            misses = f"{tally.wrong.count} wrong, {tally.not_answered.count} not answered"
            results.print(f"{name:21}{kind:21}{tally.right} right, {misses}")

    show("exact", EffectSettings())
    for name, recipe in RECIPES.items():
        with stages() as progress:
            write_folder(output / name, [PART], {PART: pretrain(seed, progress, recipe)})
        show(name, EffectSettings(trained_model=str(output / name), learned_only=True))
