"""`ns-reasoner train actions`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices, results, watching
from ns_reasoner_ros.cli.options import Config, Topic
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, check_ready, stages

if TYPE_CHECKING:
    from ns_reasoner_ros.evaluation.cases import Recording
    from ns_reasoner_ros.settings import Settings

_FEW_EXAMPLES = 5


def actions(
    output: Output,
    recordings: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Videos or bags, each with its labels beside it: run.csv or run.truth.json for run.mp4. "
            "With none, the shipped networks are made again from the simulator."
        ),
    ] = None,
    seed: Seed = 0,
    topic: Topic = None,
    config: Config = None,
    force: Force = False,
) -> None:
    """Teach the action parser your own actions, from a few labelled recordings."""
    from ns_reasoner_ros.evaluation.cases import Recording
    from ns_reasoner_ros.learned.videoqa.model_file import PARTS
    from ns_reasoner_ros.settings import load_settings

    settings = load_settings(config)
    check_ready(output, PARTS, force=force)
    if recordings:
        _teach([Recording(path, topic) for path in recordings], settings, seed, output)
    else:
        _pretrain(seed, output)


def _teach(recordings: "list[Recording]", settings: "Settings", seed: int, output: Path) -> None:
    from ns_reasoner_ros.learned.training.model_folder import write_folder
    from ns_reasoner_ros.learned.videoqa.model_file import PARTS
    from ns_reasoner_ros.learned.videoqa.training.parsers import teach
    from ns_reasoner_ros.learned.videoqa.training.recordings import (
        count_examples,
        episode_of,
        namer_of,
        perceive,
        read_truth,
    )
    from ns_reasoner_ros.observing import Perceiver
    from ns_reasoner_ros.perception.settings import ActionSettings

    truths = [read_truth(recording) for recording in recordings]
    namer = namer_of(settings)
    # The settings may already name the model that is about to be made.
    perceiver, episodes = Perceiver(settings.model_copy(update={"actions": ActionSettings()})), []
    for recording, truth in zip(recordings, truths, strict=True):
        with watching(f"Watching {recording.path}") as listener:
            scenes = perceive(perceiver, recording, listener)
        episodes.append(episode_of(recording.name, scenes, truth, namer))
    counts = count_examples(episodes)
    with stages() as progress:
        write_folder(output, PARTS, teach(episodes, seed, settings.actions.max_gap_sec, progress))
    for word, count in sorted(counts.items()):
        results.print(f'Learned "{word}" from {count} example{"s" * (count > 1)}')
        if count < _FEW_EXAMPLES:
            notices.print(
                f'With so few, "{word}" will be confused with other actions. Label more.', style="yellow"
            )
    notices.print(f"To use it, set actions.trained_model to {output.resolve()}")


def _pretrain(seed: int, output: Path) -> None:
    from ns_reasoner_ros.learned.training.model_folder import write_folder
    from ns_reasoner_ros.learned.videoqa.model_file import PARTS
    from ns_reasoner_ros.learned.videoqa.training.comparison import held_out_episodes, score_parser
    from ns_reasoner_ros.learned.videoqa.training.parsers import pretrain
    from ns_reasoner_ros.perception.settings import ActionSettings

    with stages() as progress:
        write_folder(output, PARTS, pretrain(seed, progress))
    episodes = held_out_episodes()
    notices.print(f"Wrote {output}. Scoring it on {len(episodes)} other simulated episodes")
    rules, learned = (score_parser(ActionSettings(trained_model=it), episodes) for it in ("", str(output)))
    results.print(f"{'':12}rules  learned")
    for word in rules:
        results.print(f"{word:12}{rules[word]:5.2f}{learned[word]:9.2f}")
