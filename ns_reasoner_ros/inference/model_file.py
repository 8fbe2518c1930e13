"""A trained network on disk: an ONNX file whose metadata has a version, a card and a checksum."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import onnx

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.schema import Schema

FORMAT, VERSION = "ns-learned", 1
SHIPPED_DIR = Path(__file__).parents[1] / "models"

_BLANK_DIGEST = b"0" * 64
_REMEDY = "Copy it again, or make it again with `ns-reasoner train`."


class ModelCard(Schema):
    """Each learned part adds what it needs to read its network's inputs and outputs."""

    part: str
    seed: int


CardT = TypeVar("CardT", bound=ModelCard)


@dataclass(frozen=True)
class ModelFile(Generic[CardT]):
    """A trained network's graph and card, as read from `path`."""

    path: Path
    card: CardT
    graph: onnx.ModelProto


def path_of(folder: Path, part: str) -> Path:
    """Where a learned part's network is in a folder."""
    return folder / f"{part}.onnx"


def model_bytes(graph: onnx.ModelProto, card: ModelCard) -> bytes:
    """A network's file. Its checksum is of the whole, with zeros in the checksum's own place."""
    entries = {"format": f"{FORMAT}/{VERSION}", "card": card.model_dump_json()}
    onnx.helper.set_model_props(graph, entries | {"sha256": _BLANK_DIGEST.decode()})
    digest = hashlib.sha256(graph.SerializeToString()).hexdigest()
    onnx.helper.set_model_props(graph, entries | {"sha256": digest})
    return bytes(graph.SerializeToString())


def read_model(folder: Path, part: str, card_type: type[CardT]) -> ModelFile[CardT]:
    """Read a learned part's network, refusing one that is damaged or of another version."""
    path = path_of(folder, part)
    try:
        content = path.read_bytes()
        graph = onnx.load_model_from_string(content)
    except OSError as error:
        raise ReasonerError(f"Cannot read {path}: {error.strerror}. {_REMEDY}") from error
    except Exception as error:  # Each of protobuf's back ends raises its own.
        raise ReasonerError(f"{path} is damaged: it is not an ONNX file. {_REMEDY}") from error
    entries = {entry.key: str(entry.value) for entry in graph.metadata_props}
    _check_version(path, entries.get("format", ""))
    digest = entries.get("sha256", "missing")
    if hashlib.sha256(content.replace(digest.encode(), _BLANK_DIGEST)).hexdigest() != digest:
        raise ReasonerError(f"{path} is damaged: its checksum does not match. {_REMEDY}")
    try:
        card = json.loads(entries["card"])
        if card["part"] != part:
            raise ReasonerError(
                f"{path} holds the network for {card['part']}. Rename it {card['part']}.onnx."
            )
        return ModelFile(path, card_type.model_validate(card), graph)
    except (KeyError, TypeError, ValueError) as error:
        raise ReasonerError(f"{path} is damaged: its card cannot be read. {_REMEDY}") from error


def _check_version(path: Path, stated: str) -> None:
    name, _, version = stated.partition("/")
    if name != FORMAT or not version.isdecimal():
        raise ReasonerError(f"{path} is damaged, or is not a model of ours: it has no version. {_REMEDY}")
    if int(version) != VERSION:
        remedy = "Update ns_reasoner_ros, or train" if int(version) > VERSION else "Train"
        raise ReasonerError(
            f"{path} has the format {stated}, and this release reads {FORMAT}/{VERSION}. {remedy} it again."
        )
