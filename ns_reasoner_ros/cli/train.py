"""`ns-reasoner train`"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices, progress_bar, results, watching
from ns_reasoner_ros.cli.options import Config, Topic
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.evaluation.cases import Recording
    from ns_reasoner_ros.settings import Settings

_FEW_EXAMPLES = 5


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the model.")
    ],
    recordings: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Videos or bags, each with its labels beside it: run.csv or run.truth.json for run.mp4. "
            "With none, the shipped networks are made again from the simulator."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides every random choice.")] = 0,
    topic: Topic = None,
    config: Config = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a model that is in the folder.")] = False,
) -> None:
    """Teach the action parser your own actions, from a few labelled recordings."""
    from ns_reasoner_ros.evaluation.cases import Recording
    from ns_reasoner_ros.settings import load_settings
    from ns_reasoner_ros.training.model_folder import check_folder

    if not find_spec("torch"):
        raise ReasonerError(
            "Training needs PyTorch, though running a model does not. Run `pip install torch`."
        )
    settings = load_settings(config)
    check_folder(output, may_replace=force)
    if recordings:
        _teach([Recording(path, topic) for path in recordings], settings, seed, output)
    else:
        _pretrain(seed, output)


def _teach(recordings: "list[Recording]", settings: "Settings", seed: int, output: Path) -> None:
    from ns_reasoner_ros.perception.settings import ActionSettings
    from ns_reasoner_ros.reasoner import Reasoner
    from ns_reasoner_ros.training.model_folder import write_folder
    from ns_reasoner_ros.training.parsers import teach
    from ns_reasoner_ros.training.recordings import count_examples, episode_of, perceive, read_truth

    truths = [read_truth(recording) for recording in recordings]
    # The settings may already name the model that is about to be made.
    reasoner, episodes = Reasoner(settings.model_copy(update={"actions": ActionSettings()})), []
    for recording, truth in zip(recordings, truths, strict=True):
        with watching(f"Watching {recording.path}") as listener:
            scenes = perceive(reasoner, recording, listener)
        episodes.append(episode_of(recording.name, scenes, truth))
    counts = count_examples(episodes)
    with _stages() as progress:
        write_folder(output, teach(episodes, seed, settings.actions.max_gap_sec, progress))
    for word, count in sorted(counts.items()):
        results.print(f'Learned "{word}" from {count} example{"s" * (count > 1)}')
        if count < _FEW_EXAMPLES:
            notices.print(
                f'With so few, "{word}" will be confused with other actions. Label more.', style="yellow"
            )
    notices.print(f"To use it, set actions.trained_model to {output.resolve()}")


def _pretrain(seed: int, output: Path) -> None:
    from ns_reasoner_ros.perception.settings import ActionSettings
    from ns_reasoner_ros.training.comparison import held_out_episodes, score_parser
    from ns_reasoner_ros.training.model_folder import write_folder
    from ns_reasoner_ros.training.parsers import pretrain

    with _stages() as progress:
        write_folder(output, pretrain(seed, progress))
    episodes = held_out_episodes()
    notices.print(f"Wrote {output}. Scoring it on {len(episodes)} other simulated episodes")
    rules, learned = (score_parser(ActionSettings(trained_model=it), episodes) for it in ("", str(output)))
    results.print(f"{'':12}rules  learned")
    for word in rules:
        results.print(f"{word:12}{rules[word]:5.2f}{learned[word]:9.2f}")


@contextmanager
def _stages() -> Iterator[Callable[[str, int, int], None]]:
    with progress_bar() as bar:
        task = bar.add_task("Preparing", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
