"""The model folder. It holds the checkpoints too, so a copy can make any graph with no network."""

import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import GRAPH_VERSION, Checkpoint, Network, Precision, WheelFile
from ns_reasoner_ros.inference.wheels import download_file, is_intact

logger = logging.getLogger(__name__)


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that after a crash or a power cut it is whole or absent."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if partial.exists():
            partial.unlink()
        raise _unwritable(path, error) from error


def _unwritable(path: Path, error: OSError) -> ReasonerError:
    return ReasonerError(
        f"Cannot write {path}: {error.strerror}. Free some space, or point NS_REASONER_MODELS elsewhere."
    )


class ModelStore:
    """The folder of checkpoints, and of the graphs that are made from them."""

    def __init__(self, folder: str = "") -> None:
        chosen = folder or os.environ.get("NS_REASONER_MODELS")
        self.folder = Path(chosen).expanduser() if chosen else user_cache_path("ns_reasoner") / "models"

    def checkpoint(self, checkpoint: Checkpoint) -> Path:
        """The folder of a checkpoint's files, downloaded if need be."""
        folder = self._folder_of(checkpoint)
        if not (missing := self.missing_files(checkpoint)):
            return folder
        logger.info("Downloading %s to %s", checkpoint.repository, self.folder)
        try:
            if not isinstance(checkpoint, WheelFile):
                from huggingface_hub import hf_hub_download

                for name in missing:
                    hf_hub_download(
                        checkpoint.repository, name, revision=checkpoint.revision, local_dir=folder
                    )
                return folder
            content = download_file(checkpoint)
        except Exception as error:  # The hub raises its HTTP client's errors as well as its own.
            raise ReasonerError(
                f"Cannot download {checkpoint.repository} ({str(error).splitlines()[0]}). Run "
                f"`ns-reasoner models` on a machine with a network, and copy its folder to {self.folder}."
            ) from error
        write_atomically(folder / checkpoint.weights_file, content)
        return folder

    def missing_files(self, checkpoint: Checkpoint) -> list[str]:
        names = (*checkpoint.tokenizer_files, checkpoint.weights_file)
        return [name for name in names if not (self._folder_of(checkpoint) / name).exists()]

    def _folder_of(self, checkpoint: Checkpoint) -> Path:
        return self.folder / "checkpoints" / checkpoint.id.replace("/", "--")

    def graph(self, network: Network, precision: Precision) -> Path:
        """A network's ONNX file, written if need be."""
        name = f"{network.name}-{network.checkpoint.revision[:8]}-v{GRAPH_VERSION}-{precision}.onnx"
        path = self.folder / "graphs" / name
        if not path.exists():
            with self.building():
                if not path.exists():
                    content = self._export(network, precision)
                    digest = hashlib.sha256(content).hexdigest()
                    write_atomically(path.with_suffix(".sha256"), digest.encode())
                    write_atomically(path, content)
        return path

    def graph_hash(self, network: Network, precision: Precision) -> str:
        return self.graph(network, precision).with_suffix(".sha256").read_text()[:16]

    @contextmanager
    def building(self) -> Iterator[None]:
        """Nodes that start together wait for one another's work and do not repeat it."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            held = FileLock(self.folder / ".lock", is_singleton=True).acquire()
        except OSError as error:
            raise _unwritable(self.folder, error) from error
        with held:
            yield

    def _export(self, network: Network, precision: Precision) -> bytes:
        from safetensors import SafetensorError, safe_open

        from ns_reasoner_ros.inference import towers
        from ns_reasoner_ros.inference.graph_writer import GraphWriter

        checkpoint = network.checkpoint
        weights = self.checkpoint(checkpoint) / checkpoint.weights_file
        damaged = ReasonerError(f"{weights} is damaged. Delete it and run `ns-reasoner models`.")
        logger.info("Exporting %s to ONNX in %s", network.name, precision)
        if isinstance(checkpoint, WheelFile):
            from ns_reasoner_ros.inference import tflite_graph

            content = weights.read_bytes()
            if not is_intact(checkpoint, content):
                raise damaged
            graph = getattr(tflite_graph, network.name)(content)
        else:
            try:
                graph = GraphWriter(safe_open(weights, "np").get_tensor, precision)
            except SafetensorError as error:
                raise damaged from error
            getattr(towers, network.name)(graph)
        return bytes(graph.finish(network.name).SerializeToString())
