"""`ns-reasoner models`"""

from ns_reasoner_ros.cli.console import notices, progress_bar, results
from ns_reasoner_ros.cli.options import Config


def models(config: Config = None) -> None:
    """Download, export and build the models now, so that nothing later needs a network."""
    from ns_reasoner_ros.inference.backend import choose_backend
    from ns_reasoner_ros.inference.catalog import BLAZE_POSE, DINO, MINILM, OWL_VIT, SIGLIP
    from ns_reasoner_ros.inference.store import ModelStore
    from ns_reasoner_ros.inference.words import WordEncoder
    from ns_reasoner_ros.perception.recognition.noun_scores import NounScorer
    from ns_reasoner_ros.perception.recognition.phrase_scores import PhraseScorer
    from ns_reasoner_ros.perception.scene_parser import load_scene_parser
    from ns_reasoner_ros.settings import load_settings

    settings = load_settings(config)
    choose_backend(settings.inference.backend)  # A missing GPU is reported before a long download.
    store = ModelStore(settings.inference.models_dir)
    for checkpoint in (OWL_VIT, SIGLIP, DINO, BLAZE_POSE, MINILM):
        store.checkpoint(checkpoint)
    with progress_bar() as progress:
        progress.add_task("Preparing the models", total=None)
        load_scene_parser(settings.inference, settings.scene)
        phrases = PhraseScorer(settings.inference)
        phrases.prepare()
        NounScorer(phrases).prepare()
        WordEncoder(settings.inference).prepare()
    notices.print("The models are ready. This folder can be copied to a robot:")
    results.print(str(store.folder))
