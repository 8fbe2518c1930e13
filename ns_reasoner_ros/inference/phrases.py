"""Embeds phrases. This is rare and small work, so it is done on the CPU with every back end."""

import hashlib
import io
import logging
import string
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import APPEARANCE_TEXT, DETECTOR_TEXT, Network, Precision
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore, write_atomically

logger = logging.getLogger(__name__)


class PhraseEncoder(ABC):
    """Embeds phrases with one text network, which is loaded at its first use."""

    network: ClassVar[Network]
    precision: ClassVar[Precision]

    def __init__(self, settings: InferenceSettings) -> None:
        self._store = ModelStore(settings.models_dir)
        self._threads = settings.threads

    @abstractmethod
    def embed(self, phrase: str) -> NDArray[np.float32]:
        """A unit vector. One phrase a run, since int8 results would depend on the rest of a batch."""

    def embed_and_keep(self, phrases: Sequence[str]) -> NDArray[np.float32]:
        """A row for each phrase. They are kept on disk, so that the next start loads no text model."""
        model_hash = self._store.graph_hash(self.network, self.precision)
        folder = self._store.folder / "phrases" / model_hash
        paths = {
            phrase: folder / f"{hashlib.sha256(phrase.encode()).hexdigest()[:24]}.npy" for phrase in phrases
        }
        vectors = {phrase: np.load(path) for phrase, path in paths.items() if path.exists()}
        if new := [phrase for phrase in paths if phrase not in vectors]:
            logger.info("Embedding %d new phrases with %s", len(new), self.network.name)
            vectors |= {phrase: self.embed(phrase) for phrase in new}
            try:
                for phrase in new:
                    content = io.BytesIO()
                    np.save(content, vectors[phrase])
                    write_atomically(paths[phrase], content.getvalue())
            except ReasonerError as error:
                logger.warning("They will be embedded again at the next start. %s", error)
        return np.stack([vectors[phrase] for phrase in phrases])

    @property
    def _checkpoint(self) -> Path:
        return self._store.checkpoint(self.network.checkpoint)

    @cached_property
    def _engine(self) -> OnnxEngine:
        graph = self._store.graph(self.network, self.precision)
        return OnnxEngine(graph, self.precision, threads=self._threads)

    def _run(self, tokens: list[int], length: int, padding: int) -> NDArray[np.float32]:
        padded = np.array([tokens + [padding] * (length - len(tokens))], np.int32)
        embeddings: NDArray[np.float32] = self._engine.run({"tokens": padded})["embeddings"][0]
        return embeddings


class DetectorPhrases(PhraseEncoder):
    """OWL-ViT's embeddings of phrases, for the detector to look for."""

    network = DETECTOR_TEXT
    precision = "fp32"
    _START, _END, _LENGTH = 49406, 49407, 16

    def embed(self, phrase: str) -> NDArray[np.float32]:
        words = self._tokenizer.encode(phrase.lower()).ids[: self._LENGTH - 2]
        return np.array(self._run([self._START, *words, self._END], self._LENGTH, 0)[len(words) + 1])

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        files = (str(self._checkpoint / name) for name in self.network.checkpoint.tokenizer_files)
        tokenizer = Tokenizer(models.BPE.from_file(*files, end_of_word_suffix="</w>"))
        words = Regex(r"'s|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(words, "removed", invert=True),
                pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
            ]
        )
        return tokenizer


class AppearancePhrases(PhraseEncoder):
    """SigLIP's embeddings of phrases, to compare with how things look."""

    network = APPEARANCE_TEXT
    precision = "int8"
    _END, _LENGTH = 1, 64

    def embed(self, phrase: str) -> NDArray[np.float32]:
        plain = phrase.lower().translate(str.maketrans("", "", string.punctuation))
        words = self._tokenizer.encode(plain, add_special_tokens=False).ids[: self._LENGTH - 1]
        return np.array(self._run(words, self._LENGTH, self._END)[0])

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self._checkpoint / "tokenizer.json"))
