"""Where `save` may write. Anyone on the graph may call it, so they choose a name and never a folder."""

import re
import time
from pathlib import Path

from ns_reasoner_interfaces.msg import Result
from platformdirs import user_data_path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.services import RefusedError
from ns_reasoner_ros.world.file import load_world, save_world
from ns_reasoner_ros.world.privacy import make_private_folder
from ns_reasoner_ros.world.world import World

MAX_FILES = 100

_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}")
_SUFFIX = ".json"


class SaveFolder:
    """A private folder of at most MAX_FILES saved worlds."""

    def __init__(self, folder: str) -> None:
        default = user_data_path("ns_reasoner") / "saved"
        self._folder = Path(folder).expanduser().absolute() if folder else default

    def save(self, world: World, name: str, *, overwrite: bool) -> Path:
        path = self._path_for(name or time.strftime("world_%Y%m%d_%H%M%S"))
        try:
            make_private_folder(self._folder)
            self._check_free(path, overwrite)
        except OSError as error:
            reason = f"Cannot use {self._folder}: {error.strerror}. Change save_dir."
            raise RefusedError(Result.NOT_STORED, reason) from error
        try:
            save_world(world, path)
        except ReasonerError as error:
            raise RefusedError(Result.NOT_STORED, str(error)) from error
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
                reason = f"{self._folder} holds {MAX_FILES} files. Move some away, or overwrite one."
                raise RefusedError(Result.OVER_LIMIT, reason)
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
