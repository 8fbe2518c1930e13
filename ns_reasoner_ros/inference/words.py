"""MiniLM's features of a word. It is small work, so it is done on the CPU with every back end."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ns_reasoner_ros.inference.catalog import MINILM, QUESTION_TEXT
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore

_MAX_TOKENS = 512


class WordEncoder:
    """Embeds words with MiniLM, which is loaded at its first use."""

    def __init__(self, settings: InferenceSettings) -> None:
        self._store = ModelStore(settings.models_dir)

    @property
    def is_present(self) -> bool:
        """If not, the first use downloads it."""
        return not self._store.missing_files(MINILM)

    def prepare(self) -> None:
        self.embed("ready")

    def embed(self, text: str) -> NDArray[np.float32]:
        """A unit vector, as sentence-transformers gives it."""
        tokens = np.array([self._tokenizer.encode(text).ids], np.int32)
        mean = self._engine.run({"tokens": tokens})["features"][0].mean(0)
        return np.asarray(mean / np.linalg.norm(mean))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._store.checkpoint(MINILM) / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MAX_TOKENS)
        return tokenizer

    @cached_property
    def _engine(self) -> OnnxEngine:
        return OnnxEngine(self._store.graph(QUESTION_TEXT, "int8"), "int8", threads=1)
