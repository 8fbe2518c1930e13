"""Where `save` may write. Anyone on the graph may call it, so they choose a name and never a folder."""

import re
import time
from pathlib import Path

from platformdirs import user_data_path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.results import NotStoredError
from ns_reasoner_ros.nodes.workers import OverLimitError
from ns_reasoner_ros.world.file import load_world, save_world
from ns_reasoner_ros.world.privacy import make_private_folder
from ns_reasoner_ros.world.world import World

MAX_FILES = 100

_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}")
_SUFFIX = ".json"


class SaveFolder:
    def __init__(self, folder: str) -> None:
        self._folder = (
            Path(folder).expanduser().absolute() if folder else user_data_path("ns_reasoner") / "saved"
        )

    def save(self, world: World, name: str, *, overwrite: bool) -> Path:
        path = self._path_for(name or time.strftime("world_%Y%m%d_%H%M%S"))
        try:
            make_private_folder(self._folder)
            self._check_free(path, overwrite)
        except OSError as error:
            raise NotStoredError(f"Cannot use {self._folder}: {error.strerror}. Change save_dir.") from error
        try:
            save_world(world, path)
        except ReasonerError as error:
            raise NotStoredError(str(error)) from error
        return path

    def _path_for(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise ReasonerError(
                'Give a plain name such as "shift_1.json", of up to 100 letters, digits, "_", "-" and ".". '
                f"It is saved in {self._folder}, which the parameter save_dir sets."
            )
        return self._folder / (name.removesuffix(_SUFFIX) + _SUFFIX)

    def _check_free(self, path: Path, overwrite: bool) -> None:
        if not path.exists() and not path.is_symlink():
            if len(list(self._folder.glob(f"*{_SUFFIX}"))) >= MAX_FILES:
                raise OverLimitError(
                    f"{self._folder} holds {MAX_FILES} files. Move some away, or overwrite one."
                )
        elif not _is_saved_world(path):
            raise ReasonerError(f"{path} exists and is not a world file. Choose another name.")
        elif not overwrite:
            raise ReasonerError(f"{path} exists. Choose another name, or set overwrite.")


def _is_saved_world(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    try:
        load_world(path)
    except ReasonerError:
        return False
    return True
