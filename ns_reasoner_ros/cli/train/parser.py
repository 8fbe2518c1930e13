"""`ns-reasoner train parser` and `compare-parsers`"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices, results
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, check_ready, check_torch, stages
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.learned.graph2seq.parser.card import Graph
    from ns_reasoner_ros.learned.graph2seq.parser.decoding import Embed
    from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser
    from ns_reasoner_ros.learned.graph2seq.parser.training.examples import Example
    from ns_reasoner_ros.settings import Settings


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
    from ns_reasoner_ros.learned.graph2seq.parser.card import PARTS
    from ns_reasoner_ros.learned.graph2seq.parser.dependencies import pipeline
    from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser
    from ns_reasoner_ros.learned.graph2seq.parser.training.pairs import load_pairs
    from ns_reasoner_ros.learned.training.model_folder import write_folder
    from ns_reasoner_ros.settings import load_settings

    if dependency and pairs:
        raise ReasonerError(
            "Pairs are taught to the shipped parser, whose graph is adaptive. Drop --dependency."
        )
    check_ready(output, PARTS, force=force)
    own, settings = load_pairs(pairs) if pairs else [], load_settings(config)
    if dependency:
        pipeline()
    embed = _embedder(settings)
    from ns_reasoner_ros.learned.graph2seq.parser.training.models import pretrain, teach

    graph: Graph = "dependency" if dependency else "adaptive"
    with stages() as progress:
        files = teach(own, seed, embed, progress) if own else pretrain(graph, seed, embed, progress)
    write_folder(output, PARTS, files)
    if own:
        _report(Parser(output, embed), own, settings.parser.min_confidence)
    notices.print(f"To use it, set parser.trained_model to {output.resolve()}")


def compare_parsers(
    examples: Annotated[
        int, typer.Option(min=1000, max=200_000, help="The size of the larger training set.")
    ] = 15_000,
    steps: Annotated[int, typer.Option(min=1, help="How long to train on it.")] = 1200,
    seed: Seed = 0,
    config: Config = None,
) -> None:
    """Train the parser with each graph, and a BiLSTM parser, and score them on wording that is held out."""
    from ns_reasoner_ros.learned.graph2seq.parser.dependencies import pipeline
    from ns_reasoner_ros.settings import load_settings

    check_torch()
    from ns_reasoner_ros.learned.graph2seq.parser.training.comparison import FEW, compare
    from ns_reasoner_ros.learned.graph2seq.parser.training.models import Course

    graphs: list[Graph] = ["none", "adaptive"]
    try:
        pipeline()
        graphs.append("dependency")
    except ReasonerError as error:
        notices.print(f"Leaving one out. {error}", style="yellow")
    embed = _embedder(load_settings(config))
    with stages() as progress:
        scores = list(compare(graphs, (FEW, Course(examples, steps)), seed, embed, progress))
    results.print(f"{'parser':18}{'examples':>9}{'accuracy':>10}{'BLEU':>7}")
    for score in scores:
        results.print(f"{score.name:18}{score.examples or '':>9}{score.accuracy:10.1%}{score.bleu:7.3f}")


def _embedder(settings: "Settings") -> "Embed":
    from ns_reasoner_ros.inference.words import WordEncoder

    encoder = WordEncoder(settings.inference)
    encoder.prepare()  # A failed download is reported before the questions are written.
    return cache(encoder.embed)


def _report(taught: "Parser", pairs: Sequence["Example"], min_confidence: float) -> None:
    from ns_reasoner_ros.language.understanding import understand
    from ns_reasoner_ros.reasoning.budget import Budget

    learned = 0
    for pair in pairs:
        parse = taught.parse(pair.question, pair.lexicon)
        is_sure = parse and taught.card.confidence(parse.probability) >= min_confidence
        read, why = parse.program if parse and is_sure else None, "It was not learned; add more like it"
        with suppress(ReasonerError):
            read = understand(pair.question, pair.lexicon, Budget(60)).program
            why = f"The grammar comes first, and reads it as {read}"
        if read == pair.program:
            learned += 1
        else:
            notices.print(f'"{pair.question}": {why}.', style="yellow")
    results.print(f"{learned} of the {len(pairs)} questions are now read as given")
