"""All that plugs in to the answering of questions. Each part is loaded by the first request that needs it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import ns_reasoner_ros.maps.route_operations  # noqa: F401 (registers them)
from ns_reasoner_ros.language.lexicon import Lexicon, Tagger
from ns_reasoner_ros.learned.graph2seq.parser.fallback import LearnedFallback
from ns_reasoner_ros.learned.hostr.wordings import read_wordings
from ns_reasoner_ros.maps.grammar.tagger import RouteTagger
from ns_reasoner_ros.reasoning.glossary import noun_names
from ns_reasoner_ros.reasoning.grounding import Grounder
from ns_reasoner_ros.reasoning.inflection import gerund
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.effects.results import LearnedEffects
    from ns_reasoner_ros.learned.graph2seq.executor.runner import GraphExecutor
    from ns_reasoner_ros.learned.hostr.answerer import TaughtAnswerer
    from ns_reasoner_ros.perception.recognition.noun_scores import NounScorer
    from ns_reasoner_ros.perception.recognition.phrase_scores import PhraseScorer


class Parts:
    """The networks, the maps' words and the taught questions that some settings call for."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._taught_folder = Path(settings.estimates.trained_model).expanduser()
        self._taught = [read_wordings(self._taught_folder)] if settings.estimates.trained_model else []
        self._fallback = LearnedFallback(settings.parser, settings.inference)

    def lexicon(self, snapshot: Snapshot, *, is_supposed: bool = False) -> Lexicon:
        """For questions. No taught network knows of supposed steps."""
        taggers: list[Tagger] = [*(() if is_supposed else self._taught), RouteTagger(snapshot)]
        return Lexicon.of(snapshot, taggers=taggers, fallback=self._fallback)

    def grounder(self, world: World) -> Grounder | None:
        if not world.snapshot().appearances:
            return None
        from ns_reasoner_ros.perception.grounding import AppearanceGrounder, Words

        return AppearanceGrounder(world, *self._scorers, Words(gerund, noun_names))

    @cached_property
    def _scorers(self) -> "tuple[PhraseScorer, NounScorer]":
        from ns_reasoner_ros.perception.recognition.noun_scores import NounScorer
        from ns_reasoner_ros.perception.recognition.phrase_scores import PhraseScorer

        phrases = PhraseScorer(self._settings.inference)
        return phrases, NounScorer(phrases)

    @cached_property
    def taught_answerer(self) -> "TaughtAnswerer":
        from ns_reasoner_ros.learned.hostr.answerer import TaughtAnswerer

        return TaughtAnswerer(self._taught_folder)

    @cached_property
    def graph_executor(self) -> "GraphExecutor":
        from ns_reasoner_ros.learned.graph2seq.executor.runner import GraphExecutor

        return GraphExecutor(self._settings.estimates.executor_model)

    @cached_property
    def learned_effects(self) -> "LearnedEffects | None":
        effects = self._settings.effects
        if not effects.trained_model and not effects.learned_only:
            return None
        from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
        from ns_reasoner_ros.learned.dear.predictor import EffectModel

        return EffectModel(Path(effects.trained_model).expanduser() if effects.trained_model else SHIPPED_DIR)
