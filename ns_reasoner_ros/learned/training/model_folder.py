"""Where trained models are written. Every command imports this, so it loads ONNX only when it is used."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError


def check_folder(folder: Path, parts: Sequence[str], *, may_replace: bool) -> None:
    """Refuses a folder that cannot take these parts. Call it first, so that a mistake costs no training."""
    from ns_reasoner_ros.inference.model_file import path_of

    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.exists(path))  # noqa: PTH110
    if not nearest.is_dir():
        raise ReasonerError(f"{nearest} is a file. Give the name of a folder for the model.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ReasonerError(f"This user may not write in {nearest}. Choose another place.")
    if not may_replace and any(path_of(folder, part).exists() for part in parts):
        raise ReasonerError(f"{folder} already holds a model. Add --force to replace it.")


def write_folder(folder: Path, models: Mapping[str, bytes], parts: Sequence[str] = ()) -> None:
    """Writes each model. An older file of one of `parts` is removed even if there is no new one."""
    from ns_reasoner_ros.inference.model_file import path_of
    from ns_reasoner_ros.inference.store import write_atomically

    try:
        for part, content in models.items():
            write_atomically(path_of(folder, part), content)
    except ReasonerError as error:  # Its remedy is for the pretrained models' folder.
        cause = getattr(error.__cause__, "strerror", error)
        raise ReasonerError(
            f"Cannot write in {folder}: {cause}. Free some space, or write elsewhere."
        ) from error
    for part in set(parts) - set(models):
        path_of(folder, part).unlink(missing_ok=True)
