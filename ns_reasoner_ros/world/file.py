"""Loading and saving a World: as a world file (.json), or as a memory (.db)."""

import json
import os
import secrets
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.world.database import is_memory, read_epoch
from ns_reasoner_ros.world.document import json_pieces, world_from
from ns_reasoner_ros.world.memory_file import check_replaceable, save_memory
from ns_reasoner_ros.world.picture_folder import erase_pictures, stored_frames
from ns_reasoner_ros.world.privacy import open_private
from ns_reasoner_ros.world.world import World

_NO_FRAMES_IN_A_FILE = "A world file has no frames; ask about the recording itself."
_NO_FRAMES_IN_A_MEMORY = (
    "This memory has no frames on disk; ask the running nodes, or give them memory.pictures_disk_mb."
)


def is_world_file(source: str | Path) -> bool:
    """Whether it names a stored World of either kind, and not something to be perceived."""
    return is_memory(source) or Path(source).suffix.lower() == ".json"


def load_world(path: Path | str, epoch: int | None = None) -> World:
    """Read a world file or a memory. `epoch` picks one of a memory's, in place of its latest."""
    if is_memory(path):
        world = read_epoch(Path(path), epoch)
        world.key_frames.adopt(stored_frames(Path(path), world.snapshot()))
        world.key_frames.why_none = _NO_FRAMES_IN_A_MEMORY
        return world
    if epoch is not None:
        raise ReasonerError(f"{path} is a world file, which holds one epoch only. Leave out the epoch.")
    try:
        world = world_from_json(Path(path).read_bytes(), path)
    except OSError as error:
        raise ReasonerError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    world.key_frames.why_none = _NO_FRAMES_IN_A_FILE
    return world


def check_world_output(path: Path) -> None:
    """Refuse a path that no World could be saved to. Call it before long work."""
    if not is_world_file(path):
        raise ReasonerError(f"{path} is not a name for a world file. End it in .json, or .db for a memory.")
    if not path.parent.is_dir():
        raise ReasonerError(f"There is no folder {path.parent}. Create it, or write somewhere else.")
    if is_memory(path):
        check_replaceable(path)


def save_world(world: World, path: Path | str) -> None:
    """Write a world file or a memory. A reader finds the old file or the new one, never a part."""
    path = Path(path)
    if is_memory(path):
        save_memory(world.snapshot(), path)
        erase_pictures(path)  # They were those of the memory that this one replaces.
        return
    draft = path.parent / f".{secrets.token_hex(6)}.part"
    try:
        with open(draft, "w", encoding="utf-8", opener=open_private) as file:
            file.writelines(json_pieces(world.snapshot(), embeddings=True))
            file.write("\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise ReasonerError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        if draft.exists():
            draft.unlink()


def world_to_json(world: World, *, embeddings: bool = False) -> str:
    """The text of a world file."""
    return "".join(json_pieces(world.snapshot(), embeddings=embeddings))


def world_from_json(text: str | bytes, origin: object = "the world") -> World:
    """The World in a world file's text. `origin` is blamed for a mistake."""
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ReasonerError(f"{origin} is not valid JSON: {error}. Correct it, or observe again.") from error
    if not isinstance(content, dict):
        raise ReasonerError(
            f'Correct {origin}: a world file is one JSON object with "format" and "entities".'
        )
    return world_from(content, origin)
