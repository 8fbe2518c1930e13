"""`ns-reasoner train actions`, `effects`, `parser`, `answers` and `executor`"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices, results, watching
from ns_reasoner_ros.cli.options import Config, Topic
from ns_reasoner_ros.cli.train import shared
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, progress_shown, say_how_to_use, warn
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.training.model_folder import check_folder, write_folder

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
    shared.check_torch()
    from ns_reasoner_ros.evaluation.cases import Recording
    from ns_reasoner_ros.learned.videoqa.networks import PARTS
    from ns_reasoner_ros.learned.videoqa.training import comparison, fitting
    from ns_reasoner_ros.learned.videoqa.training.recordings import read_truth, watch_episodes

    settings = shared.untaught_settings(config)
    check_folder(output, PARTS, may_replace=force)
    if not recordings:
        with progress_shown() as progress:
            write_folder(output, fitting.pretrain(seed, progress))
        notices.print(f"Wrote {output}. Scoring it on other simulated episodes")
        results.print(*comparison.compare(output), sep="\n")
        return
    sources = [Recording(path, topic) for path in recordings]
    episodes = list(watch_episodes([(source, read_truth(source)) for source in sources], settings, watching))
    with progress_shown() as progress:
        models = fitting.train_further(episodes, seed, settings.actions.max_gap_sec, progress)
    write_folder(output, models, PARTS)
    counts = Counter(fact.predicate for episode in episodes for fact in episode.facts)
    for word, count in sorted(counts.items()):
        results.print(f'Learned "{word}" from {count} example{"s" * (count > 1)}')
        if count < _FEW_EXAMPLES:
            warn(f'With so few, "{word}" will be confused with other actions. Label more.')
    say_how_to_use("actions.trained_model", output)


def effects(
    output: Output,
    memories: Annotated[
        list[Path] | None,
        typer.Argument(
            help="World files (.json) or memories (.db) with timed actions. "
            "With none, the shipped model is made again from generated scene edits."
        ),
    ] = None,
    verb: Annotated[
        list[str] | None, typer.Option(help="Learn only this verb. Repeat it for several.")
    ] = None,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Learn what actions do, from how things were before and after them."""
    if verb and not memories:
        raise ReasonerError("--verb chooses among the actions of a memory. Name a .json or .db file too.")
    shared.check_torch()
    from ns_reasoner_ros.learned.dear.predictor import PART
    from ns_reasoner_ros.learned.dear.training.fitting import pretrain, train_on_actions
    from ns_reasoner_ros.learned.dear.training.memories import actions_in, snapshots_in

    check_folder(output, [PART], may_replace=force)
    found = actions_in(snapshots_in(memories), verb or ()) if memories else None
    with progress_shown() as progress:
        model, reports = train_on_actions(found, seed, progress) if found else (pretrain(seed, progress), {})
    write_folder(output, {PART: model})
    for form, report in reports.items():
        results.print(f'Learned "{form}": {report.right} of {report.tried} right when kept back')
        if not report.changes_anything:
            warn("It never changed anything. Check that its effects are recorded.")
    say_how_to_use("effects.trained_model", output)


def parser(
    output: Output,
    pairs: Annotated[
        Path | None,
        typer.Argument(
            help='One JSON object a line, with "question" and "program". '
            "With none, the shipped model is made again from generated questions."
        ),
    ] = None,
    dependency: Annotated[
        bool, typer.Option("--dependency", help="Use a dependency parse as the graph. It needs spaCy.")
    ] = False,
    seed: Seed = 0,
    force: Force = False,
    config: Config = None,
) -> None:
    """Teach the learned parser your own ways of asking."""
    if dependency and pairs:
        raise ReasonerError(
            "Pairs are taught to the shipped parser, whose graph is adaptive. Drop --dependency."
        )
    shared.check_torch()
    from ns_reasoner_ros.learned.graph2seq.parser import card, dependencies, reader
    from ns_reasoner_ros.learned.graph2seq.parser.training import examples, fitting

    check_folder(output, card.PARTS, may_replace=force)
    own, settings = examples.load_pairs(pairs) if pairs else [], shared.untaught_settings(config)
    if dependency:
        dependencies.pipeline()
    embed = shared.word_embedder(settings)
    with progress_shown() as progress:
        if own:
            files = fitting.train_further(own, seed, embed, progress)
        else:
            files = fitting.pretrain("dependency" if dependency else "adaptive", seed, embed, progress)
    write_folder(output, files)
    if own:
        faults = list(fitting.unlearned(reader.Parser(output, embed), own, settings.parser.min_confidence))
        for fault in faults:
            warn(fault)
        results.print(f"{len(own) - len(faults)} of the {len(own)} questions are now read as given")
    say_how_to_use("parser.trained_model", output)


def answers(
    cases: Annotated[
        Path, typer.Argument(metavar="CASES", help="One JSON case a line, each with its answer.")
    ],
    output: Output,
    seed: Seed = 0,
    force: Force = False,
    config: Config = None,
) -> None:
    """Learn your own questions from recordings that you have labelled."""
    shared.check_torch()
    from ns_reasoner_ros.evaluation.cases import load_cases
    from ns_reasoner_ros.learned.hostr import card, wordings
    from ns_reasoner_ros.learned.hostr.training import examples, fitting
    from ns_reasoner_ros.learned.training import scoring

    check_folder(output, [card.PART], may_replace=force)
    settings = shared.untaught_settings(config)
    chosen = [case for group in examples.group_cases(load_cases(cases)) for case in group]
    with progress_shown() as progress:
        labelled = scoring.with_worlds(chosen, cases.parent, settings, progress)
        groups = examples.examples_of(labelled, settings.answers)
        reports = fitting.train_answerer(groups, output, seed, progress)
    responder = scoring.responder_with(settings)
    for report, group in zip(reports, groups, strict=True):
        exact, _ = scoring.score_cases(responder, [(example.case, example.world) for example in group])
        results.print(f'"{report.taught.question}" ({report.taught.head})')
        results.print(f"  right when kept back  {report.right}, mean confidence {report.confidence:.2f}")
        results.print(f"  by the question alone {report.question_only}")
        results.print(f"  with no teaching      {exact.right}")
        if not report.taught.has_learned:
            remedy = "Label more cases, and check that the answer shows in the objects' tracks."
            warn(f"  It is not clearly better than a guess, so `ask` will say unknown. {remedy}")
        elif report.confidence < settings.answers.min_confidence:
            warn("  That is under answers.min_confidence, so expect unknown.")
        if exact.right.count >= report.right.count and exact.right.count > report.question_only.count:
            remedy = f"To leave it to the grammar, delete it from {output / wordings.FILE_NAME}."
            warn(f"  Teaching has not made it better. {remedy}")
    say_how_to_use("estimates.trained_model", output)


def executor(
    output: Output,
    cases: Annotated[
        Path | None,
        typer.Argument(
            help="Questions about scenes, with answers. With none, the shipped model is made again."
        ),
    ] = None,
    seed: Seed = 0,
    force: Force = False,
    config: Config = None,
) -> None:
    """Train the graph network that runs programs on a scene (experimental)."""
    shared.check_torch()
    from ns_reasoner_ros.evaluation.cases import load_cases
    from ns_reasoner_ros.learned.graph2seq.executor.runner import PART
    from ns_reasoner_ros.learned.graph2seq.executor.training.fitting import samples_of, train_executor
    from ns_reasoner_ros.learned.training.scoring import responder_with, score_lines, with_worlds

    check_folder(output, [PART], may_replace=force)
    settings = shared.untaught_settings(config)
    exact = responder_with(settings)
    with progress_shown() as progress:
        labelled = with_worlds(load_cases(cases), cases.parent, settings, progress) if cases else []
        own, kept_back, unseen = samples_of(labelled, exact) if cases else ([], [], [])
        write_folder(output, {PART: train_executor(own, kept_back, seed, progress)})
    if cases:
        graph = responder_with(settings, graph_executor="always", executor_model=str(output))
        results.print(f"It can run {len(own + kept_back)} of the {len(labelled)} cases. Of those kept back:")
        results.print(*score_lines({"exact": exact, "graph": graph}, unseen), sep="\n")
    say_how_to_use("estimates.graph_executor, and estimates.executor_model", output)
